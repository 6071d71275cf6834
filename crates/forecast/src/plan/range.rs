//! A plain network on levels cannot follow a series out of its training range. These are warnings only:
//! nothing that is trained or chosen depends on them.

use features::{Fold, Target};
use skill::moments::extent;

use super::symbol::SymbolPlan;
use crate::{
    note::Note,
    spec::{Config, Spec},
};

/// Any series sets a new record now and then.
const USUAL_SHARE_OUTSIDE: f64 = 0.02;

/// Before training: the note, if all networks of some target are bounded.
pub(super) fn warning<'a>(
    spec: &Spec,
    symbol: &SymbolPlan,
    tried: impl Iterator<Item = &'a Config> + Clone,
) -> Option<Note> {
    let is_stuck = |target: &Target| {
        let mut configs = tried.clone().filter(|config| config.features.target == *target).peekable();
        configs.peek().is_some() && configs.all(Config::is_bounded)
    };
    note(spec, symbol, Target::ALL.into_iter().find(is_stuck)?)
}

/// The note, if more test values than usual lie outside the rows that were learnt from.
pub(super) fn note(
    spec: &Spec,
    SymbolPlan { series, folds, .. }: &SymbolPlan,
    target: Target,
) -> Option<Note> {
    let values = &series.values;
    let outside_in = |fold: &Fold| {
        let learned = if spec.retrain { fold.before_test() } else { fold.training.clone() };
        let (least, most) = extent(values[learned.range()].iter().copied())?;
        Some(values[fold.test.range()].iter().filter(|value| !(least..=most).contains(value)).count())
    };
    let outside: usize = folds.iter().filter_map(outside_in).sum();
    let rows = values.len() - folds[0].test.range().start;
    (outside > 1 && outside as f64 > USUAL_SHARE_OUTSIDE * rows as f64)
        .then_some(Note::OutsideTrainingRange { outside, rows, target })
}
