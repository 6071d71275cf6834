//! The linear baseline: least squares on the grid's own inputs, chosen and refitted as the networks are.

use std::{collections::BTreeSet, ops::Range};

use bp::Activation;
use features::{Fold, Rows, Scale, Training};
use rayon::prelude::*;
use skill::Forecasts;

use crate::{experiment::Recipe, model::Adapter, plan::Plan};

/// Its forecasts of a fold's test block; none if nothing can be fitted.
pub(super) fn forecast(plan: &Plan, fold: &Fold) -> Option<Forecasts> {
    let steps = plan.steps();
    let features = plan.recipes().map(|recipe| &recipe.features).filter(|features| features.steps == steps);
    // A hybrid's adapter is this model.
    let as_linear = |features: &features::Features| Recipe {
        features: features.clone(),
        scale: Scale::Zscore,
        hybrid: true,
        output: Activation::Linear,
    };
    let recipes: Vec<Recipe> = BTreeSet::from_iter(features).into_iter().map(as_linear).collect();
    let validation_rmse = |recipe| {
        let forecasts = fit_and_forecast(plan, recipe, &fold.training, fold.validation.origins(steps))?;
        Some((forecasts.rmse(&plan.series.values), recipe))
    };
    let best = match recipes.as_slice() {
        [only] => only,
        several => {
            several
                .par_iter()
                .filter_map(validation_rmse)
                .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1)))?
                .1
        }
    };
    let rows = if plan.experiment.retrain { fold.before_test() } else { fold.training.clone() };
    fit_and_forecast(plan, best, &rows, fold.test_origins(steps))
}

fn fit_and_forecast(
    plan: &Plan,
    recipe: &Recipe,
    rows: &Rows<Training>,
    origins: Range<usize>,
) -> Option<Forecasts> {
    let inputs = plan.inputs(recipe);
    let (adapter, _) = Adapter::fit(recipe, plan.training_windows(&inputs, rows))?;
    Some(adapter.forecaster(&inputs, origins).forecast(None))
}
