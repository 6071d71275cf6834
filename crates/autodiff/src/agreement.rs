//! How far apart two gradients are, and where.

use std::iter::zip;

use bp::Architecture;

use crate::Place;

/// Two exact gradients agree when no weight's derivatives differ by more than this times `max(1, norm)`,
/// where `norm` is the length of the reference gradient.
pub const TOLERANCE: f64 = 1e-10;

/// A weight on which two gradients disagree.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the gradients disagree at {place}: {found:e} in place of {expected:e} (allowed gap {allowed:.1e})")]
pub struct Mismatch {
    /// The weight.
    pub place: Place,
    /// The derivative under test.
    pub found: f64,
    /// The reference derivative.
    pub expected: f64,
    /// The largest gap that would have passed.
    pub allowed: f64,
}

/// `|a − b|`, with infinity in place of NaN so that no maximum can lose it.
pub(crate) fn gap(a: f64, b: f64) -> f64 {
    if (a - b).is_nan() { f64::INFINITY } else { (a - b).abs() }
}

/// The Euclidean length, free of overflow.
pub(crate) fn norm(values: &[f64]) -> f64 {
    let largest = values.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    largest * values.iter().map(|value| (value / largest) * (value / largest)).sum::<f64>().sqrt()
}

/// The largest gap in units of `max(1, norm)`, or the worst weight if that passes `tolerance`.
pub(crate) fn agree(
    architecture: &Architecture,
    found: &[f64],
    expected: &[f64],
    tolerance: f64,
) -> Result<f64, Mismatch> {
    let scale = norm(expected).max(1.0);
    let (place, (&found, &expected)) = zip(Place::all(architecture), zip(found, expected))
        .max_by(|(_, a), (_, b)| gap(*a.0, *a.1).total_cmp(&gap(*b.0, *b.1)))
        .expect("a network has weights");
    let gap = gap(found, expected) / scale;
    if gap <= tolerance {
        Ok(gap)
    } else {
        Err(Mismatch { place, found, expected, allowed: tolerance * scale })
    }
}
