//! What training costs, from a model of the kernel. Nothing here allocates, and no result depends on it.

use std::ops::RangeInclusive;

use crate::algorithm::Family;
use crate::layout::Routine;
use crate::monitor::MAX_CURVE_POINTS;
use crate::{Activation, Architecture, CurvePoint, Layout, Precision, Training};

// Costs are in one weight's share of one row's gradient, on a whole vector: about a cycle.
/// A unit's activation and delta.
const UNIT: f64 = 8.0;
/// Moving a lone network's vector of units between its two passes.
const TRANSPOSITION: f64 = 7.0;
/// Starting a layer's passes over a batch.
const BATCH: f64 = 100.0;

/// What is lost as weights and outputs overflow the first-level cache.
const MISSES: f64 = 1.2;

/// A weight's update.
fn update(routine: Routine) -> f64 {
    if matches!(routine, Routine::MiniBatch { is_adam: true, .. }) { 8.0 } else { 2.0 }
}

fn units(architecture: &Architecture) -> f64 {
    architecture.layers().map(|layer| layer.units as f64).sum()
}

/// One row's gradient, for a vector of rows or of networks.
fn gradient(architecture: &Architecture) -> f64 {
    architecture.weight_count() as f64 + UNIT * units(architecture)
}

/// One row with a network in each lane.
fn together(architecture: &Architecture, routine: Routine) -> f64 {
    let (weights, layers) = (architecture.weight_count() as f64, architecture.hidden.len() as f64 + 1.0);
    let starts = if matches!(routine, Routine::PerSample(_)) { 0.0 } else { BATCH * layers };
    MISSES * gradient(architecture) + (update(routine) * weights + starts) / routine.batch() as f64
}

/// One row of a lone network, on vectors of so many `lanes`.
fn alone(architecture: &Architecture, routine: Routine, lanes: usize) -> f64 {
    let (batch, vectors) = (routine.batch(), |count: usize| count.div_ceil(lanes) as f64);
    let forward = gradient(architecture) / 2.0 * (vectors(batch) + 0.4) / batch as f64;
    let backward = architecture.layers().map(|layer| {
        let weights =
            (layer.inputs as f64 * vectors(layer.units)).min(layer.units as f64 * vectors(layer.inputs));
        let each_batch = (update(routine) + 2.0) * weights + 2.0 * BATCH;
        0.6 * weights + (UNIT / 2.0 + TRANSPOSITION) * vectors(layer.units) + each_batch / batch as f64
    });
    forward + backward.sum::<f64>()
}

/// The most networks that train sooner one after another than together in a vector of so many `lanes`.
pub(crate) fn most_alone(architecture: &Architecture, routine: Routine, lanes: usize) -> usize {
    (together(architecture, routine) / alone(architecture, routine, lanes)) as usize
}

/// The lanes of the widest vector. Estimates use these on every CPU, so that they divide work in the same way.
fn widest(precision: Precision) -> usize {
    match precision {
        Precision::F32 => 16,
        Precision::F64 => 8,
    }
}

/// The sums in a row's share of `JᵀJ`, and the size of the matrix to factor.
fn normal_equations(architecture: &Architecture) -> (f64, f64) {
    let last = architecture.layers().last().expect("there is an output layer");
    let is_linear = last.activation == Activation::Linear;
    let solved = if is_linear { last.units.min(last.inputs) } else { last.units } as f64;
    let summed = if is_linear && architecture.hidden.len() == 1 { 1.0 } else { solved };
    let (hidden, unit) = (last.weights().start as f64, last.weights_per_unit() as f64);
    let layers = architecture.layers().take(architecture.hidden.len());
    // Within a layer, pairs of units and pairs of inputs are both unordered.
    let saved: f64 =
        layers.map(|layer| layer.weights().len() as f64).map(|weights| weights * weights / 4.0).sum();
    (hidden * hidden / 2.0 - saved + summed * unit * (hidden + unit / 2.0), hidden + solved * unit)
}

/// The rough cost of one epoch on `rows` rows, for progress bars and load balancing, when there are enough
/// such networks to fill the lanes. The unit is one weight's share of one row's gradient in `f32`.
pub fn work_per_epoch(architecture: &Architecture, training: &Training, rows: usize) -> f64 {
    /// A full-batch trainer's own arithmetic for each weight, which is not on vectors.
    const TRAINER: f64 = 100.0;
    /// Adding up the lanes of a weight's gradient.
    const TOTAL: f64 = 50.0;
    let lanes = widest(training.precision);
    let (count, weights) = (rows as f64, architecture.weight_count() as f64);
    let full_batch = count * MISSES * gradient(architecture) + TRAINER * weights;
    let work = match (Routine::of(training, rows), training.algorithm.family()) {
        (Some(routine), _) if routine.has_rows_in_lanes(architecture) => {
            count * (MISSES * gradient(architecture) + TOTAL * weights / routine.batch() as f64)
        }
        (Some(routine), _) => {
            count * together(architecture, routine).min(lanes as f64 * alone(architecture, routine, lanes))
        }
        (None, Family::ConjugateGradient) => 2.0 * full_batch,
        (None, Family::Marquardt) => {
            let (sums, size) = normal_equations(architecture);
            2.0 * full_batch + 0.85 * count * sums + size * size * (size / 4.0 + 60.0)
        }
        (None, _) => full_batch,
    };
    work * (widest(Precision::F32) / lanes) as f64
}

/// About the most bytes that training one such network on `rows` rows takes, its result included.
/// Networks trained in one call share the larger part of this.
pub fn memory_per_network(architecture: &Architecture, training: &Training, rows: usize) -> usize {
    const VECTOR: f64 = 64.0;
    const F64: f64 = 8.0;
    /// Outputs and deltas, for a block of 32 lines in each of the two precisions, and for the lanes.
    const VECTORS_PER_UNIT: f64 = 192.0;
    let weights = architecture.weight_count() as f64;
    let (inputs, outputs) = (architecture.inputs as f64, architecture.outputs as f64);
    // A lone network's inputs and targets are padded to whole vectors.
    let (vectors_per_weight, padding) =
        if Layout::of(training, rows) == Layout::FullBatch { (1.0, 0.0) } else { (4.0, 2.0 * VECTOR) };
    let passes = VECTOR * (vectors_per_weight * weights + VECTORS_PER_UNIT * units(architecture))
        + 12.0 * F64 * weights;
    let size = if training.algorithm.uses_jacobian() { normal_equations(architecture).1 } else { 0.0 };
    let samples = rows as f64 * (5.0 * F64 * (inputs + outputs) + padding);
    let curve = (training.epochs.min(MAX_CURVE_POINTS) + 1) * size_of::<CurvePoint>();
    (passes + 4.5 * F64 * size * size + samples + curve as f64) as usize
}

/// How many such networks to give to one call of [`train_many`](crate::train_many), when there are threads
/// to share them: from the fewest that keep the CPU busy, to the most that are worth waiting for together.
/// It is the same on every CPU.
pub fn networks_per_call(
    architecture: &Architecture,
    training: &Training,
    rows: usize,
) -> RangeInclusive<usize> {
    /// Enough networks to keep the lanes full while some stop early.
    const PLENTY: usize = 64;
    /// Below this many weights, a row is mostly waiting, and a second vector of networks runs meanwhile.
    const TINY_NETWORK: usize = 150;
    /// Plenty of networks of this much work take a few seconds, which an interruption would lose.
    const SLOW_NETWORK: f64 = 1e9;
    let lanes = widest(training.precision);
    let fewest = match Routine::of(training, rows) {
        None => return 1..=1,
        Some(routine) if routine.has_rows_in_lanes(architecture) => 1,
        // The lanes would gain less than a quarter.
        Some(routine) if 5 * most_alone(architecture, routine, lanes) >= 4 * lanes => 1,
        Some(Routine::PerSample(_)) if architecture.weight_count() < TINY_NETWORK => 2 * lanes,
        Some(_) => lanes,
    };
    let likely_epochs = match training.patience {
        0 => training.epochs,
        patience => training.epochs.min(patience.saturating_mul(10)),
    };
    let is_slow = work_per_epoch(architecture, training, rows) * likely_epochs as f64 > SLOW_NETWORK;
    fewest..=if is_slow { fewest } else { PLENTY }
}
