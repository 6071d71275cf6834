//! What the whole grid shows: whether anything in it won, and whether its ranking means much.

use std::collections::BTreeMap;

use crate::{
    note::Note,
    plan::Plan,
    select::Selection,
    sweep::{Outcome, standard_deviation},
};

/// Every configuration's test errors, gathered fold by fold.
#[derive(Default)]
pub(super) struct GridErrors(BTreeMap<usize, Vec<f32>>);

impl GridErrors {
    pub(super) fn add_fold(&mut self, outcomes: &[Outcome], selection: &Selection) {
        for outcome in outcomes {
            if let Some(test) = &outcome.test {
                self.0.entry(outcome.config).or_default().extend(&test.open(selection).compact);
            }
        }
    }

    /// Hansen's SPA over the configurations that survived every fold. Those of one step and those
    /// of several are two tests.
    pub(super) fn p_value(&self, plan: &Plan) -> Option<f64> {
        let series = &plan.series.values;
        let first_origin = plan.folds[0].test_origins(1).start;
        let mut by_steps: BTreeMap<usize, Vec<&[f32]>> = BTreeMap::new();
        for (&config, errors) in &self.0 {
            let steps = plan.recipe(config).features.steps;
            if errors.len() == (series.len() - steps - first_origin) * steps {
                by_steps.entry(steps).or_default().push(errors);
            }
        }
        let test = |(&steps, errors): (&usize, &Vec<&[f32]>)| {
            skill::grid_p_value(series, first_origin, steps, errors, plan.experiment.seed)
        };
        skill::holm(&by_steps.iter().map(test).collect::<Vec<_>>()).into_iter().flatten().reduce(f64::min)
    }
}

/// Notes on the ranking in one fold.
pub(super) fn diagnose(plan: &Plan, outcomes: &[Outcome], selection: &Selection) -> Vec<Note> {
    let grid = &plan.experiment.grid;
    let at_edge = grid.varied_columns().into_iter().filter_map(|column| {
        // When several configurations are averaged, a value is the best only if they all have it.
        let mut labels =
            selection.overall.iter().map(|standing| plan.config(standing.config).labels[column].as_deref());
        let label = labels.next()?.filter(|&best| labels.all(|label| label == Some(best)))?;
        let tried = outcomes
            .iter()
            .filter_map(|outcome| plan.config(outcome.config).labels[column].as_deref()?.parse().ok());
        is_at_edge(label.parse().ok()?, tried, &grid.swept_keys[column])
            .then(|| Note::at_edge(&grid.swept_keys[column], label))
    });
    let comparable =
        outcomes.iter().filter(|outcome| plan.recipe(outcome.config).features.steps == plan.steps());
    at_edge.chain(repeats_differ_more(comparable).then(Note::repeats_differ_more)).collect()
}

fn is_at_edge(best: f64, tried: impl Iterator<Item = f64>, key: &str) -> bool {
    let mut tried: Vec<f64> = tried.collect();
    tried.sort_by(f64::total_cmp);
    tried.dedup();
    let least_possible = if ["hidden", "lags", "batch"].contains(&key) { 1.0 } else { 0.0 };
    // Of two values, both are edges.
    tried.len() > 2 && (best == tried[tried.len() - 1] || best == tried[0] && best > least_possible)
}

fn repeats_differ_more<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> bool {
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let (means, spreads): (Vec<f64>, Vec<f64>) = outcomes
        .filter_map(|outcome| Some((mean(&outcome.repeat_rmses()), outcome.validation_spread()?)))
        .unzip();
    standard_deviation(&means).is_some_and(|between| between < mean(&spreads))
}
