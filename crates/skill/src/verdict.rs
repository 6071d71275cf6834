//! From p-values to an answer.

use serde::{Deserialize, Serialize};

/// A p-value below this is a win.
pub const SIGNIFICANCE: f64 = 0.05;

/// Does the forecast beat the random walk?
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// It beats the walk and every other naive baseline by more than luck explains.
    BeatsRandomWalk,
    /// At least one naive baseline may be as good.
    NoBetter,
    /// The test period is too short; see [`minimum_origins`](crate::minimum_origins).
    CannotTell,
}

impl Verdict {
    /// The verdict for a p-value that is already corrected for the number of tests.
    pub fn of(p_value: Option<f64>) -> Self {
        match p_value {
            Some(p_value) if p_value < SIGNIFICANCE => Self::BeatsRandomWalk,
            Some(_) => Self::NoBetter,
            None => Self::CannotTell,
        }
    }
}

/// Holm's correction for several tests: of `m` p-values the smallest is multiplied by `m`, the next by
/// `m − 1`, and so on, keeping their order. A test that could not be made stays `None` and is not counted.
pub fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let mut tests: Vec<(usize, f64)> = p_values
        .iter()
        .enumerate()
        .filter_map(|(index, p)| Some((index, p.filter(|p| !p.is_nan())?)))
        .collect();
    tests.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut corrected = vec![None; p_values.len()];
    let mut largest = 0.0_f64;
    for (rank, &(index, p_value)) in tests.iter().enumerate() {
        largest = largest.max((tests.len() - rank) as f64 * p_value).min(1.0);
        corrected[index] = Some(largest);
    }
    corrected
}

/// Whether a test was made and passed.
pub fn is_win(p_value: Option<f64>) -> bool {
    Verdict::of(p_value) == Verdict::BeatsRandomWalk
}

/// The least of several tests' p-values, after Holm's correction.
pub fn smallest_corrected(p_values: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    holm(&p_values.collect::<Vec<_>>()).into_iter().flatten().reduce(f64::min)
}
