//! Test values that a network on levels has never seen the like of. These are warnings only:
//! nothing that is trained or chosen depends on them.

use features::{Fold, Target};

use super::Plan;
use crate::{experiment::Recipe, model::Combine, note::Note};

/// Any series sets a new record now and then.
const USUAL_SHARE_OUTSIDE: f64 = 0.02;

impl Plan<'_> {
    /// Before training: the note, if all networks of some target are bounded.
    pub(super) fn range_warning(&self) -> Option<Note> {
        let is_stuck = |target: &Target| {
            let mut recipes = self.recipes().filter(|recipe| recipe.features.target == *target).peekable();
            recipes.peek().is_some() && recipes.all(Recipe::is_bounded)
        };
        self.outside_training_range(Target::ALL.into_iter().find(is_stuck)?)
    }

    /// After selection: the note, if a bounded configuration is in a mean and nobody was warned.
    pub(crate) fn range_note(&self, chosen: impl Iterator<Item = usize>) -> Option<Note> {
        let chosen = chosen.filter(|_| self.experiment.combine == Combine::Mean);
        let bounded = chosen.map(|config| self.recipe(config)).find(|recipe| recipe.is_bounded())?;
        self.outside_training_range(bounded.features.target).filter(|_| self.range_warning().is_none())
    }

    fn outside_training_range(&self, target: Target) -> Option<Note> {
        let values = &self.series.values;
        let outside_in = |fold: &Fold| {
            let learned = if self.experiment.retrain { fold.before_test() } else { fold.training.clone() };
            let [least, most] =
                [f64::min, f64::max].map(|pick| values[learned.range()].iter().copied().reduce(pick));
            values[fold.test.range()]
                .iter()
                .filter(|&&value| Some(value) < least || Some(value) > most)
                .count()
        };
        let outside: usize = self.folds.iter().map(outside_in).sum();
        let rows = values.len() - self.folds[0].test.range().start;
        (outside > 1 && outside as f64 > USUAL_SHARE_OUTSIDE * rows as f64)
            .then(|| Note::outside_training_range(outside, rows, target))
    }
}
