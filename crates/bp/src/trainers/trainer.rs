//! What the trainers have in common.

use crate::Stop;
use crate::objective::Objective;

pub(super) trait Trainer {
    /// The current weights and the error to record for them.
    fn state(&self) -> (&[f64], f64);

    /// Trains for one epoch, or says why no step can be taken.
    fn epoch(&mut self, objective: &mut dyn Objective) -> Result<(), Stop>;
}

/// `from + distance · direction`.
pub(super) fn moved(from: &[f64], distance: f64, direction: &[f64]) -> Vec<f64> {
    from.iter().zip(direction).map(|(from, direction)| from + distance * direction).collect()
}
