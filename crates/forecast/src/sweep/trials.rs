//! Training and scoring one unit, and reading a fold's units back.

use std::sync::Arc;

use bp::{Network, Start, Trained};
use rayon::prelude::*;

use super::{
    scoring::{Pooling, Validation},
    step::Step,
    windowed::{Span, Windowed},
};
use crate::{
    cache::Records,
    error::Result,
    model::{Forecaster, Member},
    outcome::{Outcome, Trial},
    plan::{Pool, SymbolPlan, Unit},
    select::{Sealed, Selected, TestErrors, select},
};

/// A configuration's repeats as training left them, and what they forecast with.
pub(crate) struct Tried {
    pub(crate) starts: Arc<[Start]>,
    pub(crate) repeats: Vec<Trained>,
    /// It fitted no validation row.
    pub(crate) member: Member,
}

/// Trains some configurations of one family. A fold with no complete window gives none. With them comes
/// the number of windows.
pub(crate) fn train(pool: &Pool, Unit { fold, configs }: Unit, step: &Step) -> Result<(Vec<Tried>, usize)> {
    let Some(rows) = Windowed::new(pool, configs[0], fold, Span::Trials, None) else {
        return Ok((Vec::new(), 0));
    };
    let (spec, configs) =
        (pool.design.spec(), Vec::from_iter(configs.iter().map(|&config| pool.config(config))));
    let (jobs, starts) = rows.problem.jobs(&configs, spec.repeats, spec.seed, step)?;
    let (mut trained, windows) = (step.train(&rows, &jobs)?.into_iter(), rows.problem.training.len());
    let shared = rows.member(Vec::new());
    let tried = |starts| {
        let repeats = Vec::from_iter(trained.by_ref().take(spec.repeats));
        let networks = repeats.iter().map(|repeat| repeat.network.clone()).collect();
        Tried { starts, repeats, member: Member { networks, ..shared.clone() } }
    };
    Ok((starts.into_iter().map(tried).collect(), windows))
}

/// One configuration on one symbol.
struct Score {
    outcome: Outcome,
    validation_count: usize,
    test_rmse: Option<f64>,
    compact: Vec<f32>,
}

/// Each of a unit's configurations, scored, with its networks.
pub(crate) fn try_unit(pool: &Pool, unit: Unit, step: &Step) -> Result<(Vec<Sealed>, Vec<Tried>)> {
    let (tried, windows) = train(pool, unit, step)?;
    let Some(Tried { member: shared, .. }) = tried.first() else { return Ok(Default::default()) };
    let scores_of = |symbol: &SymbolPlan| {
        let (inputs, series) = (pool.inputs(&shared.features, symbol), &symbol.series.values);
        let validation = Validation::new(&shared.preprocessor, &inputs, symbol, unit.fold);
        let test = Forecaster::new(
            &shared.preprocessor,
            &inputs,
            symbol.folds[unit.fold].test_origins(shared.features.steps),
        );
        let score = |(&config, Tried { repeats, member, .. }): (&usize, &Tried)| {
            let forecast = |network: &Network| validation.forecast(Some(network));
            let outcome = Outcome::new(config, windows, repeats, &validation.actual, forecast);
            let forecasts =
                outcome.survivor().map(|_| test.mean(&member.networks)).filter(|all| !all.values.is_empty());
            Score {
                outcome,
                validation_count: validation.actual.len(),
                test_rmse: forecasts.as_ref().map(|forecasts| forecasts.rmse(series)),
                compact: forecasts.map_or(Vec::new(), |forecasts| skill::compact_errors(series, &forecasts)),
            }
        };
        Vec::from_iter(unit.configs.iter().zip(&tried).map(score)).into_iter()
    };
    let (mut scores, pooling): (Vec<_>, _) =
        (pool.symbols.par_iter().map(scores_of).collect(), Pooling::new(pool, unit.fold));
    let sealed = Vec::from_iter(
        tried.iter().map(|_| pooled(scores.iter_mut().filter_map(Iterator::next).collect(), &pooling)),
    );
    Ok((sealed, tried))
}

fn pooled(scores: Vec<Score>, pooling: &Pooling) -> Sealed {
    let over = |of: &dyn Fn(&Outcome) -> Option<f64>| {
        pooling.rms(scores.iter().map(|score| (of(&score.outcome), score.validation_count)))
    };
    let trial = |(repeat, trial): (usize, &Trial)| {
        let rmse = over(&|outcome| outcome.trials[repeat].validation_mse.map(f64::sqrt));
        Trial { validation_mse: rmse.map(|rmse| rmse * rmse), ..*trial }
    };
    let first = &scores[0].outcome;
    let trials = first.trials.iter().enumerate().map(trial).collect();
    let outcome = Outcome { trials, validation_rmse: over(&|outcome| outcome.validation_rmse), ..*first };
    let rmse = pooling.rms(scores.iter().map(|score| (score.test_rmse, score.compact.len())));
    Sealed::new(
        outcome,
        TestErrors { rmse, compact: scores.into_iter().map(|score| score.compact).collect() },
    )
}

/// The choice among all of a fold's units, which are in `records`.
pub(crate) fn read_fold(pool: &Pool, records: &(dyn Records + 'static), fold: usize) -> Result<Selected> {
    let mut sealed = Vec::new();
    for configs in pool.bundles() {
        sealed.extend(records.read::<Vec<Sealed>>(&Unit { fold, configs }.name())?);
    }
    Ok(select(pool, fold, sealed))
}
