//! One network in each lane, updated after every row: the textbook's BP.
//!
//! The speed is that of storing weights, so each is loaded and stored once a row. The first layer's update
//! for one row waits for the forward pass of the next; a later layer's is made during the backward pass.
//! One row is a long chain of dependent steps, so several bundles take each step in turn.

use std::iter::zip;

use super::activation::{activate, times_slope};
use super::lanes::{Bundle, Epoch, FLUSH_INTERVAL};
use super::vector::{Real, Vector, compiled, tiles, unrolled};
use crate::trainers::update::Learner;
use crate::{Activation, Architecture, Layer, Samples};

/// Bundles take turns only while all their weights fit in a first-level cache.
const CACHE_BYTES: usize = 24 << 10;
const MAX_BUNDLES: usize = 8;

/// Equations (7) and (8) for one weight, with only the terms that are switched on.
#[derive(Clone, Copy)]
struct Rule<V, const MOMENTUM: bool, const DECAY: bool> {
    momentum: V,
    /// `−η λ`.
    shrinkage: V,
}

impl<V: Vector, const MOMENTUM: bool, const DECAY: bool> Rule<V, MOMENTUM, DECAY> {
    #[inline(always)]
    fn of(learner: &Learner<V>) -> Self {
        Self { momentum: learner.momentum, shrinkage: -(learner.rate * learner.weight_decay) }
    }

    /// The new weight, for a unit whose `step` is `−η δ`.
    #[inline(always)]
    fn apply(self, weight: V, change: &mut V, step: V, input: V) -> V {
        if !MOMENTUM {
            return step.mul_add(input, weight);
        }
        let mut kept = self.momentum * *change;
        if DECAY {
            kept = self.shrinkage.mul_add(weight, kept);
        }
        let fresh = step.mul_add(input, kept);
        *change = fresh;
        weight + fresh
    }
}

/// A layer's values for the current row, bundle by bundle.
struct Units<V> {
    layer: Layer,
    outputs: Vec<V>,
    /// `−η δ`. The backward pass is linear in the deltas, so it carries the rate along.
    steps: Vec<V>,
}

pub(super) struct PerSample<V: Vector, const MOMENTUM: bool, const DECAY: bool> {
    zero: V,
    layers: Vec<Units<V>>,
    inputs: Vec<V::Real>,
    targets: Vec<V::Real>,
    bundles_at_once: usize,
}

impl<V: Vector, const MOMENTUM: bool, const DECAY: bool> PerSample<V, MOMENTUM, DECAY> {
    pub(super) fn new(zero: V, architecture: &Architecture, samples: &Samples) -> Self {
        let bundle_bytes = architecture.weight_count() * size_of::<V>() * if MOMENTUM { 2 } else { 1 };
        let rounded = |values: &[f64]| values.iter().map(|&value| Real::round_from(value)).collect();
        let units = |layer| Units { layer, outputs: Vec::new(), steps: Vec::new() };
        Self {
            zero,
            layers: architecture.layers().map(units).collect(),
            inputs: rounded(samples.inputs()),
            targets: rounded(samples.targets()),
            bundles_at_once: (CACHE_BYTES / bundle_bytes).clamp(1, MAX_BUNDLES),
        }
    }

    #[inline(always)]
    fn run_together(&mut self, bundles: &mut [Bundle<V>]) {
        let zero = self.zero;
        for units in &mut self.layers {
            units.outputs.resize(bundles.len() * units.layer.units, zero);
            units.steps.resize(units.outputs.len(), zero);
        }
        let (width, outputs) = (self.layers[0].layer.inputs, self.layers[self.layers.len() - 1].layer.units);
        let rows = self.targets.len() / outputs;
        let input = |row: usize| &self.inputs[row * width..][..width];
        for bundle in bundles.iter().enumerate() {
            first_net_inputs(zero, &mut self.layers[0], bundle, input(0));
        }
        for row in 0..rows {
            forward(&mut self.layers, bundles);
            let last = self.layers.len() - 1;
            output_steps(zero, &mut self.layers[last], bundles, &self.targets[row * outputs..][..outputs]);
            backward::<V, MOMENTUM, DECAY>(zero, &mut self.layers, bundles);
            let (done, next) = (input(row), input((row + 1).min(rows - 1)));
            update_first_layer::<V, MOMENTUM, DECAY>(zero, &mut self.layers[0], bundles, done, next);
            if (row + 1).is_multiple_of(FLUSH_INTERVAL) || row + 1 == rows {
                for bundle in &mut *bundles {
                    bundle.flush();
                }
            }
        }
    }
}

impl<V: Vector, const MOMENTUM: bool, const DECAY: bool> Epoch<V> for PerSample<V, MOMENTUM, DECAY> {
    fn run(&mut self, bundles: &mut [Bundle<V>]) {
        let turns = bundles.len().div_ceil(self.bundles_at_once);
        for bundles in bundles.chunks_mut(bundles.len().div_ceil(turns)) {
            compiled!(self.zero, self.run_together(bundles));
        }
    }
}

/// Equation (1) in the first layer for an epoch's first row, which has no update to share its pass with.
#[inline(always)]
fn first_net_inputs<V: Vector>(
    zero: V,
    first: &mut Units<V>,
    (index, bundle): (usize, &Bundle<V>),
    input: &[V::Real],
) {
    let nets = &mut first.outputs[index * first.layer.units..][..first.layer.units];
    for (net, unit) in zip(nets, bundle.learner.weights.chunks_exact(input.len() + 1)) {
        *net = unit[input.len()];
        for (weight, &input) in zip(unit, input) {
            *net = weight.mul_add(zero.splat(input), *net);
        }
    }
}

/// From the first layer's net inputs to every layer's outputs.
#[inline(always)]
fn forward<V: Vector>(layers: &mut [Units<V>], bundles: &[Bundle<V>]) {
    let mut inputs: &[V] = &[];
    for Units { layer, outputs, .. } in layers {
        let (width, units) = (layer.inputs, layer.units);
        if !inputs.is_empty() {
            for (index, bundle) in bundles.iter().enumerate() {
                let (inputs, weights) =
                    (&inputs[index * width..][..width], &bundle.learner.weights[layer.weights()]);
                for (unit, net) in outputs[index * units..][..units].iter_mut().enumerate() {
                    *net = net_input(&weights[unit * (width + 1)..][..width + 1], inputs);
                }
            }
        }
        activate(layer.activation, outputs);
        inputs = outputs;
    }
}

/// Equation (1) for one unit, in four interleaved sums so that the additions overlap.
#[inline(always)]
fn net_input<V: Vector>(unit: &[V], inputs: &[V]) -> V {
    let (weights, bias) = (&unit[..inputs.len()], unit[inputs.len()]);
    let ((weights, odd_weights), (inputs, odd_inputs)) = (weights.as_chunks::<4>(), inputs.as_chunks::<4>());
    let zero = bias.constant(0.0);
    let mut sums = [bias, zero, zero, zero];
    for (weights, inputs) in zip(weights, inputs) {
        sums = unrolled!(zero; 4, |index| weights[index].mul_add(inputs[index], sums[index]));
    }
    for (weight, &input) in zip(odd_weights, odd_inputs) {
        sums[0] = weight.mul_add(input, sums[0]);
    }
    (sums[0] + sums[1]) + (sums[2] + sums[3])
}

/// Equations (3) and (4).
#[inline(always)]
fn output_steps<V: Vector>(zero: V, last: &mut Units<V>, bundles: &mut [Bundle<V>], targets: &[V::Real]) {
    let (outputs, steps) = (&last.outputs[..], &mut last.steps[..]);
    for (index, bundle) in bundles.iter_mut().enumerate() {
        for (unit, &target) in zip(index * targets.len().., targets) {
            let miss = zero.splat(target) - outputs[unit];
            bundle.recent_squares = miss.mul_add(miss, bundle.recent_squares);
            [steps[unit]] =
                times_slope(last.layer.activation, [bundle.learner.rate * miss], &[outputs[unit]]);
        }
    }
}

/// Equation (5) from the last layer to the first, updating each weight on the way once it has been used.
#[inline(always)]
fn backward<V: Vector, const MOMENTUM: bool, const DECAY: bool>(
    zero: V,
    layers: &mut [Units<V>],
    bundles: &mut [Bundle<V>],
) {
    for index in (1..layers.len()).rev() {
        let [before, after] = &mut layers[index - 1..=index] else { unreachable!("a range of two") };
        let (width, units, activation) = (after.layer.inputs, after.layer.units, before.layer.activation);
        for (index, Bundle { learner, .. }) in bundles.iter_mut().enumerate() {
            let rule = Rule::<V, MOMENTUM, DECAY>::of(learner);
            let weights = &mut learner.weights[after.layer.weights()];
            let changes = &mut learner.velocities[after.layer.weights()];
            let next_steps = &after.steps[index * units..][..units];
            let inputs = &before.outputs[index * width..][..width];
            let steps = &mut before.steps[index * width..][..width];
            tiles!(V, width, [4], |first, INPUTS| {
                let tile = first..first + INPUTS;
                let inputs = &inputs[tile.clone()];
                let inputs = unrolled!(zero; INPUTS, |input| inputs[input]);
                let blame = blame_and_update(
                    rule,
                    weights,
                    changes,
                    first,
                    width + 1,
                    next_steps,
                    inputs,
                    activation,
                );
                steps[tile].copy_from_slice(&blame);
            });
            for (unit, &step) in next_steps.iter().enumerate() {
                let bias = unit * (width + 1) + width;
                weights[bias] = rule.apply(weights[bias], &mut changes[bias], step, zero.constant(1.0));
            }
        }
    }
}

#[inline(always)]
#[allow(clippy::too_many_arguments)]
fn blame_and_update<V: Vector, const MOMENTUM: bool, const DECAY: bool, const INPUTS: usize>(
    rule: Rule<V, MOMENTUM, DECAY>,
    weights: &mut [V],
    changes: &mut [V],
    first: usize,
    stride: usize,
    steps: &[V],
    inputs: [V; INPUTS],
    activation: Activation,
) -> [V; INPUTS] {
    let mut blame = [inputs[0].constant(0.0); INPUTS];
    for (unit, &step) in steps.iter().enumerate() {
        let span = unit * stride + first..unit * stride + first + INPUTS;
        let (weights, changes) = (&mut weights[span.clone()], &mut changes[span]);
        for input in 0..INPUTS {
            let weight = weights[input];
            blame[input] = step.mul_add(weight, blame[input]);
            weights[input] = rule.apply(weight, &mut changes[input], step, inputs[input]);
        }
    }
    times_slope(activation, blame, &inputs)
}

/// Updates the first layer for the row that is `done`, and with the new weights forms the `next` row's net inputs.
#[inline(always)]
fn update_first_layer<V: Vector, const MOMENTUM: bool, const DECAY: bool>(
    zero: V,
    first: &mut Units<V>,
    bundles: &mut [Bundle<V>],
    done: &[V::Real],
    next: &[V::Real],
) {
    let (width, units) = (done.len(), first.layer.units);
    let next = &next[..width];
    for (index, Bundle { learner, .. }) in bundles.iter_mut().enumerate() {
        let rule = Rule::<V, MOMENTUM, DECAY>::of(learner);
        let (steps, nets) =
            (&first.steps[index * units..][..units], &mut first.outputs[index * units..][..units]);
        let (mut weights_left, mut changes_left) = (&mut learner.weights[..], &mut learner.velocities[..]);
        tiles!(V, units, [4, 3, 2], |first, UNITS| {
            let (mut weights, mut changes): ([&mut [V]; UNITS], [&mut [V]; UNITS]) = Default::default();
            for unit in 0..UNITS {
                (weights[unit], weights_left) = weights_left.split_at_mut(width + 1);
                (changes[unit], changes_left) = changes_left.split_at_mut(width + 1);
            }
            let steps = unrolled!(zero; UNITS, |unit| steps[first + unit]);
            let mut sums = [zero; UNITS];
            for unit in 0..UNITS {
                sums[unit] = rule.apply(
                    weights[unit][width],
                    &mut changes[unit][width],
                    steps[unit],
                    zero.constant(1.0),
                );
                weights[unit][width] = sums[unit];
            }
            for input in 0..width {
                let (done, next) = (zero.splat(done[input]), zero.splat(next[input]));
                for unit in 0..UNITS {
                    let weight =
                        rule.apply(weights[unit][input], &mut changes[unit][input], steps[unit], done);
                    weights[unit][input] = weight;
                    sums[unit] = weight.mul_add(next, sums[unit]);
                }
            }
            nets[first..first + UNITS].copy_from_slice(&sums);
        });
    }
}
