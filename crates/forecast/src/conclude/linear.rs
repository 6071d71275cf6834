//! The linear baseline: least squares on the grid's own inputs, chosen and refitted as the networks are.

use std::{collections::BTreeSet, ops::Range};

use bp::Activation;
use features::{Features, Fold, Rows, Scale, Training};
use rayon::prelude::*;
use skill::Forecasts;

use crate::{model::Forecaster, plan::SymbolPlan, regressor::Problem, spec::Recipe};

/// A hybrid without its network is this model.
const LINEAR: Recipe = Recipe { scale: Scale::Zscore, hybrid: true, output: Activation::Linear };

/// Its forecasts of a fold's test block; none if nothing can be fitted.
pub(super) fn forecast(plan: &SymbolPlan, fold: &Fold) -> Option<Forecasts> {
    let forecast_from = |features: &Features, rows: &Rows<Training>, origins: Range<usize>| {
        let inputs = plan.inputs(features);
        let problem = Problem::new(LINEAR, plan.training_windows(&inputs, rows), None)?;
        Some(
            Forecaster::new(&problem.preprocessor, &inputs, origins)
                .forecast(None)
                .floored(&plan.series.values),
        )
    };
    let candidates = BTreeSet::from_iter(plan.all_features().filter(|features| features.steps == plan.steps));
    let validation_rmse = |&features: &_| {
        let forecasts = forecast_from(features, &fold.training, fold.validation.origins(plan.steps))?;
        Some((forecasts.rmse(&plan.series.values), features))
    };
    let best = match candidates.len() {
        1 => *candidates.first()?,
        _ => {
            candidates
                .par_iter()
                .filter_map(validation_rmse)
                .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1)))?
                .1
        }
    };
    let rows = if plan.design.spec().retrain { fold.before_test() } else { fold.training.clone() };
    forecast_from(best, &rows, fold.test_origins(plan.steps))
}
