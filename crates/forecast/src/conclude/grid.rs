//! What the whole grid shows: whether its ranking means much.

use skill::moments::{mean, standard_deviation};

use crate::{note::Note, outcome::Outcome, plan::Pool, select::Selected, spec::Key};

/// Notes on the ranking in one fold.
pub(super) fn diagnose(pool: &Pool, fold: &Selected) -> Vec<Note> {
    let outcomes = || fold.configs.iter().map(|tested| &tested.outcome);
    let at_edge = |&key: &Key| {
        // When several configurations are averaged, a value is the best only if they all have it.
        let mut chosen = fold.selection.overall.iter().map(|each| pool.config(each.config).setting(key));
        let best = chosen.next()?.filter(|best| chosen.all(|other| other.as_ref() == Some(best)))?;
        let tried = outcomes().filter_map(|outcome| pool.config(outcome.config).setting(key)?.number());
        is_at_edge(best.number()?, tried.collect(), key).then_some(Note::AtEdge(best))
    };
    let comparable = outcomes().filter(|outcome| pool.features(outcome.config).steps == pool.steps);
    let chance = repeats_differ_more(comparable).then_some(Note::RepeatsDifferMore);
    pool.design.grid().varied.iter().filter_map(at_edge).chain(chance).collect()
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
