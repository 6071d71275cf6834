//! What the whole grid shows: whether anything in it won, and whether its ranking means much.

use std::collections::BTreeMap;

use skill::moments::{mean, standard_deviation};

use crate::{note::Note, outcome::Outcome, plan::SymbolPlan, select::Selected, spec::Key};

/// Hansen's SPA over the configurations whose `errors` cover every fold. Those of one step and those of
/// several are two tests.
pub(super) fn p_value(plan: &SymbolPlan, errors: &BTreeMap<usize, Vec<f32>>) -> Option<f64> {
    let series = &plan.series.values;
    let first_origin = plan.folds[0].test_origins(1).start;
    let mut by_steps: BTreeMap<usize, Vec<&[f32]>> = BTreeMap::new();
    for (&config, errors) in errors {
        let steps = plan.features(config).steps;
        if errors.len() == (series.len() - steps - first_origin) * steps {
            by_steps.entry(steps).or_default().push(errors);
        }
    }
    let test = |(&steps, errors): (&usize, &Vec<&[f32]>)| {
        skill::grid_p_value(series, plan.season, first_origin, steps, errors, plan.design.spec().seed)
    };
    skill::holm(&by_steps.iter().map(test).collect::<Vec<_>>()).into_iter().flatten().reduce(f64::min)
}

/// Notes on the ranking in one fold.
pub(super) fn diagnose(plan: &SymbolPlan, fold: &Selected) -> Vec<Note> {
    let outcomes = || fold.configs.iter().map(|tested| &tested.outcome);
    let at_edge = |&key: &Key| {
        // When several configurations are averaged, a value is the best only if they all have it.
        let mut chosen = fold.selection.overall.iter().map(|each| plan.config(each.config).setting(key));
        let best = chosen.next()?.filter(|best| chosen.all(|other| other.as_ref() == Some(best)))?;
        let tried = outcomes().filter_map(|outcome| plan.config(outcome.config).setting(key)?.number());
        is_at_edge(best.number()?, tried.collect(), key).then_some(Note::AtEdge(best))
    };
    let comparable = outcomes().filter(|outcome| plan.features(outcome.config).steps == plan.steps);
    let chance = repeats_differ_more(comparable).then_some(Note::RepeatsDifferMore);
    plan.design.grid().varied.iter().filter_map(at_edge).chain(chance).collect()
}

fn is_at_edge(best: f64, mut tried: Vec<f64>, key: Key) -> bool {
    tried.sort_by(f64::total_cmp);
    tried.dedup();
    let least_possible = if matches!(key, Key::Hidden | Key::Lags | Key::Batch) { 1.0 } else { 0.0 };
    // Of two values, both are edges.
    tried.len() > 2 && (best == tried[tried.len() - 1] || best == tried[0] && best > least_possible)
}

fn repeats_differ_more<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> bool {
    let (means, spreads): (Vec<f64>, Vec<f64>) = outcomes
        .filter_map(|outcome| Some((mean(outcome.repeat_rmses().into_iter()), outcome.validation_spread()?)))
        .unzip();
    standard_deviation(&means).is_some_and(|between| between < mean(spreads.into_iter()))
}
