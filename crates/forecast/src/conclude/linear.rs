//! The linear baselines: least squares on the grid's own inputs, chosen and refitted as the networks are;
//! and for volatility, HAR.

use std::collections::BTreeSet;

use features::{Features, Inputs, Mode, PanelMeans, Target, Windows};
use rayon::prelude::*;
use skill::{Forecasts, moments::rms};

use crate::{
    model::Forecaster,
    plan::{Pool, SymbolPlan},
    regressor::{Preprocessor, Problem},
    spec::Recipe,
    sweep::{Pooling, Span, Validation, Windowed},
};

/// A hybrid without its network is such a model.
fn recipe() -> Recipe {
    Recipe { hybrid: true, ..Recipe::default() }
}

/// Least squares, ready for one fold's test block.
pub(super) struct Linear<'a>(pub(super) &'a Features, Preprocessor);

impl<'a> Linear<'a> {
    /// None if nothing can be fitted.
    pub(super) fn new(pool: &'a Pool, fold: usize) -> Option<Self> {
        let fit = |features, span| {
            Some(Windowed::of(pool, features, recipe(), (fold, span), None)?.problem.preprocessor)
        };
        let pooling = Pooling::new(pool, fold);
        let validation_rmse = |&features: &&'a Features| {
            let linear = fit(features, Span::Trials)?;
            let of_symbol = |symbol: &SymbolPlan| {
                let inputs = pool.inputs(features, symbol);
                let rows = Validation::new(&linear, &inputs, symbol, fold);
                let forecasts = rows.forecast(None);
                (
                    Some(rms(rows.actual.iter().zip(&forecasts).map(|(actual, own)| actual - own))),
                    forecasts.len(),
                )
            };
            Some((pooling.rms(pool.symbols.iter().map(of_symbol))?, features))
        };
        let candidates =
            Vec::from_iter(BTreeSet::from_iter(pool.all_features().filter(|each| each.steps == pool.steps)));
        let scored = candidates.par_iter().with_min_len(pool.at_a_time()).filter_map(validation_rmse);
        let best = match candidates[..] {
            // Without validation rows, the fewest inputs.
            [first, ..] if candidates.len() == 1 || pool.folds[fold].validation.range().is_empty() => first,
            _ => scored.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1)))?.1,
        };
        Some(Self(best, fit(best, if pool.design.spec().retrain { Span::BeforeTest } else { Span::Trials })?))
    }

    pub(super) fn forecast(&self, pool: &Pool, symbol: &SymbolPlan, fold: usize) -> Forecasts {
        let Self(features, linear) = self;
        let origins = symbol.folds[fold].test_origins(features.steps);
        Forecaster::new(linear, &pool.inputs(features, symbol), origins)
            .forecast(None)
            .floored(&skill::floors(&symbol.series.values))
    }
}

/// Corsi's regression on the means of the last 1, 5 and 22 rows, fitted to this symbol alone before each
/// fold's test. Where it has too few rows for that, the random walk stands in.
pub(super) fn har(symbol: &SymbolPlan, steps: usize) -> Forecasts {
    let extra = ["ma(5)", "ma(22)"].map(|mean| mean.parse().expect("it is well formed")).to_vec();
    let features =
        Features { target: Target::Level, lags: 1, extra, mode: Mode::MultiStep, steps, framing: None };
    let inputs = Inputs::new(&features, symbol.series, &PanelMeans::default()).expect("it reads no column");
    let block = |fold: &features::Fold| {
        let (mut windows, origins) = (Windows::with_capacity(&features, 0), fold.test_origins(steps));
        inputs.add_training(&fold.before_test(), &mut windows);
        match Some(windows)
            .filter(|all| !Pool::are_too_few(&features, all.count()))
            .and_then(|all| Problem::new(recipe(), 0, None, all, None))
        {
            Some(problem) => Forecaster::new(&problem.preprocessor, &inputs, origins).forecast(None),
            None => Forecasts::random_walk(&symbol.series.values, origins, steps),
        }
    };
    Forecasts::joined(symbol.folds.iter().map(block)).floored(&skill::floors(&symbol.series.values))
}
