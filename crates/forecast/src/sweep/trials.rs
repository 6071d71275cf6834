//! Training and scoring one unit, and reading a fold's units back.

use bp::{Network, Trained};

use super::{step::Step, windowed::Windowed};
use crate::{
    cache::Records,
    error::Result,
    model::Forecaster,
    outcome::Outcome,
    plan::{SymbolPlan, Unit},
    select::{Sealed, Selected, TestErrors, select},
};

/// Each of a unit's configurations, scored, with its repeats. A fold with no complete window gives nothing.
pub(crate) fn try_unit(plan: &SymbolPlan, unit: Unit, step: &Step) -> Result<Vec<(Sealed, Vec<Trained>)>> {
    let (fold, series) = (&plan.folds[unit.fold], &plan.series.values);
    let Some(rows) = Windowed::for_trials(plan, unit.configs[0], fold) else { return Ok(Vec::new()) };
    let jobs = Vec::from_iter(unit.configs.iter().flat_map(|&config| rows.jobs(config)));
    let mut trained = step.train(&rows, &jobs)?.into_iter();

    let steps = rows.inputs.features().steps;
    let origins = fold.validation.origins(steps);
    let actual =
        Vec::from_iter(origins.clone().flat_map(|origin| &series[origin + 1..=origin + steps]).copied());
    let [validation, test] = [origins, fold.test_origins(steps)]
        .map(|origins| Forecaster::new(&rows.problem.preprocessor, &rows.inputs, origins));
    let scored = |&config: &usize| {
        let repeats: Vec<Trained> = trained.by_ref().take(plan.design.spec().repeats).collect();
        let forecast = |network: &Network| validation.forecast(Some(network)).values;
        let outcome = Outcome::new(config, rows.problem.training.len(), &repeats, &actual, forecast);
        let errors = outcome.survivor().map(|_| {
            let forecasts = test.mean(repeats.iter().map(|repeat| &repeat.network));
            TestErrors { rmse: forecasts.rmse(series), compact: skill::compact_errors(series, &forecasts) }
        });
        (Sealed::new(outcome, errors), repeats)
    };
    Ok(unit.configs.iter().map(scored).collect())
}

/// The choice among all of a fold's units, which are in `records`.
pub(crate) fn read_fold(
    plan: &SymbolPlan,
    records: &(dyn Records + 'static),
    fold: usize,
) -> Result<Selected> {
    let mut sealed = Vec::new();
    for configs in plan.bundles() {
        sealed.extend(records.read::<Vec<Sealed>>(&Unit { fold, configs }.name())?);
    }
    Ok(select(plan, fold, sealed))
}
