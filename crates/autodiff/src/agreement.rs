//! How far apart two gradients are, and where.

use std::iter::zip;

use bp::Architecture;

use crate::Place;

/// Two exact gradients agree when no weight's derivatives differ by more than this times `max(1, norm)`,
/// where `norm` is the length of the reference gradient.
pub const TOLERANCE: f64 = 1e-10;

/// A weight on which two versions disagree.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("at {place}: {found:e} in place of {expected:e} (the gap may be {allowed:.1e})")]
pub struct Mismatch {
    /// The weight.
    pub place: Place,
    /// The value under test.
    pub found: f64,
    /// The reference value.
    pub expected: f64,
    /// The largest gap that would have passed.
    pub allowed: f64,
}

/// One layer of a [`Comparison`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LayerGap {
    /// The length of the layer's part of the reference.
    pub norm: f64,
    /// The largest absolute gap; infinite if either side has a NaN.
    pub gap: f64,
    /// The weight with that gap, if it is too large.
    pub mismatch: Option<Mismatch>,
}

/// Two gradients, layer by layer.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// The hidden layers, then the output layer.
    pub layers: Vec<LayerGap>,
    /// `max(1, norm)` for the whole reference.
    pub scale: f64,
}

impl Comparison {
    /// Holds `found` against `expected`, allowing gaps of `tolerance x max(1, norm)`. Each has a value for
    /// every weight, or several rows of them as in a Jacobian.
    ///
    /// # Panics
    /// If their lengths differ.
    pub fn between(architecture: &Architecture, found: &[f64], expected: &[f64], tolerance: f64) -> Self {
        assert_eq!(found.len(), expected.len(), "only gradients of one length can be compared");
        let (count, scale) = (architecture.weight_count(), norm(expected.iter().copied()).max(1.0));
        let layer_gap = |layer: bp::Layer| {
            let rows = (0..expected.len()).step_by(count);
            let indices = rows.flat_map(|row| layer.weights().map(move |weight| row + weight));
            let gaps = indices.clone().map(|index| (gap(found[index], expected[index]), index));
            let (gap, worst) = gaps.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a layer has weights");
            let agrees = gap / scale <= tolerance;
            let mismatch = (!agrees).then(|| Mismatch {
                place: Place::all(architecture).nth(worst % count).expect("every weight has a place"),
                found: found[worst],
                expected: expected[worst],
                allowed: tolerance * scale,
            });
            LayerGap { norm: norm(indices.map(|index| expected[index])), gap, mismatch }
        };
        Self { layers: architecture.layers().map(layer_gap).collect(), scale }
    }

    /// The worst weight of the wrong layer nearest the output. A fault spreads backwards from there.
    pub fn mismatch(&self) -> Option<Mismatch> {
        self.layers.iter().rev().find_map(|layer| layer.mismatch)
    }

    /// Whether every layer is within the tolerance.
    pub fn agrees(&self) -> bool {
        self.mismatch().is_none()
    }

    /// The largest gap, in units of `max(1, norm)`.
    pub fn relative_gap(&self) -> f64 {
        largest(self.layers.iter().map(|layer| layer.gap)) / self.scale
    }
}

/// `|a − b|`, with infinity in place of NaN so that no maximum can lose it.
pub(crate) fn gap(a: f64, b: f64) -> f64 {
    if (a - b).is_nan() { f64::INFINITY } else { (a - b).abs() }
}

pub(crate) fn largest_gap(a: &[f64], b: &[f64]) -> f64 {
    largest(zip(a, b).map(|(&a, &b)| gap(a, b)))
}

/// The largest magnitude; infinite if there is a NaN.
pub(crate) fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.map(|value| gap(value, 0.0)).fold(0.0, f64::max)
}

/// The Euclidean length, free of overflow in the squares.
pub(crate) fn norm(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let unit = largest(values.clone()).max(f64::MIN_POSITIVE);
    unit * values.map(|value| (value / unit) * (value / unit)).sum::<f64>().sqrt()
}
