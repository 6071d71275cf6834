//! What is too large to train, and what the rest costs. Nothing here allocates.

use std::ops::RangeInclusive;

use crate::algorithm::Family;
use crate::monitor::MAX_CURVE_POINTS;
use crate::{Architecture, Batch, CurvePoint, Error, Layout, Precision, Training};

/// The most weights in one network, biases included.
pub const MAX_WEIGHTS: usize = 1_000_000;
/// The most weights under `trainlm` and `trainbr`, whose memory grows with the square of this.
pub const MAX_JACOBIAN_WEIGHTS: usize = 4_096;
/// The most hidden layers in one network.
pub const MAX_HIDDEN_LAYERS: usize = 64;

pub(crate) fn check_architecture(architecture: &Architecture) -> Result<(), Error> {
    if architecture.hidden.len() > MAX_HIDDEN_LAYERS {
        return Err(Error::TooManyLayers(architecture.hidden.len()));
    }
    if architecture.layers().any(|layer| layer.inputs == 0 || layer.units == 0) {
        return Err(Error::EmptyLayer);
    }
    match architecture.weight_count() {
        ..=MAX_WEIGHTS => Ok(()),
        weights => Err(Error::TooManyWeights(weights)),
    }
}

/// Whether such a network can be trained in this way. Training makes the same check.
pub fn check(architecture: &Architecture, training: &Training) -> Result<(), Error> {
    check_architecture(architecture)?;
    let (algorithm, weights) = (training.algorithm, architecture.weight_count());
    if algorithm.uses_jacobian() && weights > MAX_JACOBIAN_WEIGHTS {
        return Err(Error::MatrixTooLarge { algorithm, weights });
    }
    if algorithm.default_batch().is_none() && training.batch != Batch::Full {
        return Err(Error::FullBatchOnly(algorithm));
    }
    if training.batch == Batch::Samples(0) {
        return Err(Error::OutOfRange { setting: "batch", expected: "at least 1", value: 0.0 });
    }
    if !(0.0..f64::INFINITY).contains(&training.goal) {
        let expected = "a finite number, at least 0";
        return Err(Error::OutOfRange { setting: "goal", expected, value: training.goal });
    }
    Ok(())
}

/// The rough cost of one epoch on `rows` rows, for progress bars and load balancing.
/// The unit is one weight's share of one row's gradient in `f32`.
pub fn work_per_epoch(architecture: &Architecture, training: &Training, rows: usize) -> f64 {
    /// A unit's activation and delta cost about as much as this many weights.
    const UNIT: f64 = 6.0;
    let weights = architecture.weight_count() as f64;
    let units: f64 = architecture.layers().map(|layer| layer.units as f64).sum();
    let gradient = (weights + UNIT * units) * rows as f64;
    let work = match training.algorithm.family() {
        Family::Stochastic(_) => gradient * (1.0 + 0.5 / training.batch.size(rows).max(1) as f64),
        Family::GradientDescent | Family::Resilient => gradient,
        Family::ConjugateGradient => 2.0 * gradient,
        Family::Marquardt => 2.0 * gradient + weights * weights * (rows as f64 + 1.5 * weights) / 5.0,
    };
    match training.precision {
        Precision::F32 => work,
        Precision::F64 => 2.3 * work,
    }
}

/// About the most bytes that training one such network on `rows` rows takes, its result included.
/// Networks trained in one call share the larger part of this.
pub fn memory_per_network(architecture: &Architecture, training: &Training, rows: usize) -> usize {
    const VECTOR: f64 = 32.0;
    const F64: f64 = 8.0;
    let weights = architecture.weight_count() as f64;
    let units: f64 = architecture.layers().map(|layer| layer.units as f64).sum();
    let vectors_per_weight = if Layout::of(training, rows) == Layout::FullBatch { 1.0 } else { 5.0 };
    let passes = VECTOR * (vectors_per_weight * weights + 32.0 * units) + 10.0 * F64 * weights;
    let matrices = if training.algorithm.uses_jacobian() { 5.0 * F64 * weights * weights } else { 0.0 };
    let samples = 5.0 * F64 * rows as f64 * (architecture.inputs as f64 + architecture.outputs as f64);
    let curve = (training.epochs.min(MAX_CURVE_POINTS) + 1) * size_of::<CurvePoint>();
    (passes + matrices + samples + curve as f64) as usize
}

/// How many such networks to give to one call of [`train_many`](crate::train_many), when there are threads
/// to share them: from the fewest that keep the CPU busy, to the most that are worth waiting for together.
/// It is the same on every CPU, and no result depends on it.
pub fn networks_per_call(
    architecture: &Architecture,
    training: &Training,
    rows: usize,
) -> RangeInclusive<usize> {
    /// Enough networks to keep the lanes full while some stop early.
    const PLENTY: usize = 64;
    /// From this many weights on, one vector's worth of networks keeps the CPU busy; below, two do.
    const LARGE_NETWORK: usize = 500;
    /// Plenty of networks of this much work take a few seconds, which an interruption would lose.
    const SLOW_NETWORK: f64 = 4e8;
    if Layout::of(training, rows) == Layout::FullBatch {
        return 1..=1;
    }
    let likely_epochs = match training.patience {
        0 => training.epochs,
        patience => training.epochs.min(patience.saturating_mul(10)),
    };
    let fewest = if architecture.weight_count() >= LARGE_NETWORK { 8 } else { 16 };
    let is_slow = work_per_epoch(architecture, training, rows) * likely_epochs as f64 > SLOW_NETWORK;
    fewest..=if is_slow { 16 } else { PLENTY }
}
