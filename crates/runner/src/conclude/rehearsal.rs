//! For `--dry-run`: what concluding a symbol costs, apart from retraining.

use skill::Forecasts;

use super::{check, linear};
use crate::{plan::Plan, sweep::estimate::timed};

/// The test over the grid is timed on this many forecasts, and takes longer in proportion.
const ENOUGH_FORECASTS: usize = 200_000;

/// Times each part on the real series, with a near random walk standing in for every network.
pub(crate) fn seconds_to_test(plan: &Plan, config: usize) -> f64 {
    let (series, steps, seed) = (&plan.series.values, plan.steps(), plan.experiment.seed);
    let origins = plan.folds[0].test_origins(1).start..series.len() - steps;
    let mut forecasts = Forecasts::random_walk(series, origins.clone(), steps);
    forecasts.values.iter_mut().for_each(|value| *value *= 1.001);
    let errors = skill::compact_errors(series, &forecasts);
    let grid =
        vec![errors.as_slice(); plan.configurations().min(ENOUGH_FORECASTS.div_ceil(errors.len().max(1)))];
    let parts = [
        (
            plan.configurations() as f64 / grid.len() as f64,
            timed(|| skill::grid_p_value(series, origins.start, steps, &grid, seed)).0,
        ),
        (plan.folds.len() as f64, timed(|| linear::forecast(plan, &plan.folds[plan.folds.len() / 2])).0),
        (
            1.0 + plan.experiment.groups.labels.len() as f64,
            timed(|| skill::assess(series, &forecasts, Some(&forecasts))).0,
        ),
        (1.0, timed(|| skill::intervals(series, &forecasts, &forecasts)).0),
        (1.0, timed(|| check::gap_to_burn(plan, config)).0),
    ];
    parts.iter().map(|(times, seconds)| times * seconds).sum()
}
