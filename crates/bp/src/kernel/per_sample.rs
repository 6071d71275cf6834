//! One network in each lane, updated after every row: the textbook's BP.
//!
//! The speed is that of storing weights, so each is stored once a row: a few units of the first layer at a
//! time finish one row's backward pass, take its update and start the next row's forward pass.
//! Every sum keeps the order that it has in `mini_batch`, and so do the bits.
//! One row is a long chain of dependent steps, so small networks take turns, bundle by bundle.

use std::iter::zip;
use std::ops::Range;
use std::sync::Arc;

use super::activation::{activate, activate_and_sum, activated, times_slope};
use super::bundle::{Bundle, Epoch, FLUSH_INTERVAL};
use super::packed::Rounded;
use super::unroll::{compiled, tile_at, tiles, unrolled};
use super::vector::{Shared, Vector};
use super::weights::Weights;
use crate::layout::Terms;
use crate::{Architecture, Layer, Samples};

/// Bundles take turns only while all their weights fit in a first-level cache.
const CACHE_VECTORS: usize = 800;
const MAX_BUNDLES: usize = 4;

/// Covers the first layer's units with tiles. Storage and arithmetic must agree on these.
macro_rules! first_layer_tiles {
    ($units:expr, |$first:ident, $size:ident| $body:expr) => {
        tiles!(V, $units, [8 if V::REGISTERS > 16, 4, 3, 2], |$first, $size| $body)
    };
}

/// A value for each unit of a bundle's networks, layer by layer.
#[derive(Clone)]
struct Units<V> {
    /// The net input, until the output replaces it.
    outputs: Vec<V>,
    /// `−η δ`. The backward pass is linear in the deltas, so it carries the rate along.
    steps: Vec<V>,
}

/// [`PerSample::learn`], with its constants chosen.
type Learn<V> = fn(&PerSample<V>, &mut [Bundle<V>], &mut [Units<V>], Range<usize>);

pub(super) struct PerSample<V: Vector> {
    zero: V,
    layers: Vec<Layer>,
    samples: Arc<Rounded<V::Real>>,
    learn: Learn<V>,
    bundles_at_once: usize,
}

impl<V: Vector> PerSample<V> {
    /// The network must have a hidden layer.
    pub(super) fn new(zero: V, architecture: &Architecture, samples: &Samples, terms: Terms) -> Self {
        let is_usual =
            const { V::REGISTERS > 0 } && architecture.hidden.len() == 1 && architecture.outputs == 1;
        let lists = if terms == Terms::Gradient { 1 } else { 2 };
        let vectors = lists * architecture.weight_count();
        Self {
            zero,
            layers: architecture.layers().collect(),
            samples: Rounded::of(samples),
            learn: match terms {
                Terms::Gradient if is_usual => Self::learn::<false, false, true>,
                Terms::Gradient => Self::learn::<false, false, false>,
                Terms::Momentum if is_usual => Self::learn::<true, false, true>,
                Terms::Momentum => Self::learn::<true, false, false>,
                Terms::MomentumAndDecay => Self::learn::<true, true, false>,
            },
            bundles_at_once: (CACHE_VECTORS / vectors).clamp(1, MAX_BUNDLES),
        }
    }

    fn rows(&self) -> usize {
        self.samples.inputs.len() / self.layers[0].inputs
    }

    /// Equation (1) in the first layer, for a row that no update leads into.
    fn prime(&self, weights: &[V], row: usize, nets: &mut [V]) {
        let Layer { inputs: width, units, .. } = self.layers[0];
        compiled!(self.zero, {
            first_layer_tiles!(units, |first, SIZE| {
                let tiles = weights[first * (width + 1)..].as_chunks::<SIZE>().0;
                let mut sums = tiles[0];
                for (weights, &Shared(input)) in
                    zip(&tiles[1..], &self.samples.inputs[row * width..][..width])
                {
                    sums = unrolled!(self.zero; SIZE, |unit| weights[unit].mul_add(self.zero.splat(input), sums[unit]));
                }
                *tile_at(nets, first) = sums;
            })
        })
    }

    /// Learns these rows. Before and after, `units` holds the first layer's net inputs for the coming row.
    /// `USUAL` promises one hidden layer and one output, which lets the compiler drop their loops.
    fn learn<const MOMENTUM: bool, const DECAY: bool, const USUAL: bool>(
        &self,
        bundles: &mut [Bundle<V>],
        units: &mut [Units<V>],
        rows: Range<usize>,
    ) {
        compiled!(self.zero, {
            let mut usual = [self.layers[0], self.layers[1]];
            (usual[1].inputs, usual[1].units) = (usual[0].units, 1);
            let layers = if USUAL { &usual[..] } else { &self.layers };
            let (width, output, all_rows) = (layers[0].inputs, layers[layers.len() - 1], self.rows());
            for row in rows {
                let targets = &self.samples.targets[row * output.units..][..output.units];
                for (bundle, units) in zip(&mut *bundles, &mut *units) {
                    let first = forward(layers, &bundle.learner.weights, &mut units.outputs);
                    output_steps(
                        &output,
                        bundle,
                        &units.outputs[first..],
                        &mut units.steps[first..],
                        targets,
                    );
                }
                let next_row = if row + 1 == all_rows { 0 } else { row + 1 };
                let inputs = [
                    &self.samples.inputs[row * width..][..width],
                    &self.samples.inputs[next_row * width..][..width],
                ];
                for (bundle, units) in zip(&mut *bundles, &mut *units) {
                    backward(layers, Weights::<V, MOMENTUM, DECAY>::of(&mut bundle.learner), units, inputs);
                }
            }
        })
    }
}

impl<V: Vector> Epoch<V> for PerSample<V> {
    /// Each tile of the first layer has its biases together, and then its weights on each input.
    fn places(&self) -> (usize, Vec<usize>) {
        let layer = self.layers[0];
        let mut places: Vec<usize> = self.layers.iter().flat_map(Layer::weights).collect();
        first_layer_tiles!(layer.units, |first, SIZE| {
            let inputs = [layer.inputs].into_iter().chain(0..layer.inputs);
            let indices =
                inputs.flat_map(|input| (first..first + SIZE).map(move |unit| layer.weight(unit, input)));
            zip(indices, layer.weight(first, 0)..).for_each(|(index, place)| places[index] = place);
        });
        (places.len(), places)
    }

    fn run(&mut self, bundles: &mut [Bundle<V>]) {
        let (turns, rows) = (bundles.len().div_ceil(self.bundles_at_once), self.rows());
        let values = vec![self.zero; self.layers.iter().map(|layer| layer.units).sum()];
        let mut units = vec![Units { outputs: values.clone(), steps: values }; self.bundles_at_once];
        for bundles in bundles.chunks_mut(bundles.len().div_ceil(turns)) {
            for first in (0..rows).step_by(FLUSH_INTERVAL) {
                for (bundle, units) in zip(&*bundles, &mut units) {
                    self.prime(&bundle.learner.weights, first, &mut units.outputs);
                }
                (self.learn)(self, bundles, &mut units, first..rows.min(first + FLUSH_INTERVAL));
                bundles.iter_mut().for_each(Bundle::flush);
            }
        }
    }
}

/// Equations (1) and (2), from the first layer's net inputs to the last layer's, whose place it returns.
#[inline(always)]
fn forward<V: Vector>(layers: &[Layer], weights: &[V], values: &mut [V]) -> usize {
    let mut first = 0;
    for [layer, next] in layers.array_windows() {
        let (outputs, nets) = values[first..].split_at_mut(layer.units);
        first += layer.units;
        if next.units == 1 {
            let weights = &weights[next.weight(0, 0)..][..=outputs.len()];
            nets[0] = activate_and_sum(layer.activation, outputs, weights, weights[outputs.len()]);
            continue;
        }
        activate(layer.activation, outputs);
        tiles!(V, next.units, [8, 4, 2], |first, SIZE| {
            let units =
                unrolled!(weights; SIZE, |unit| &weights[next.weight(first + unit, 0)..][..=outputs.len()]);
            let mut sums = unrolled!(weights[0]; SIZE, |unit| units[unit][outputs.len()]);
            for (input, output) in outputs.iter().enumerate() {
                sums = unrolled!(*output; SIZE, |unit| output.mul_add(units[unit][input], sums[unit]));
            }
            *tile_at(nets, first) = sums;
        });
    }
    first
}

/// Equations (2), (3) and (4) in the output layer.
#[inline(always)]
fn output_steps<V: Vector>(
    layer: &Layer,
    bundle: &mut Bundle<V>,
    nets: &[V],
    steps: &mut [V],
    targets: &[Shared<V::Real>],
) {
    for (unit, &Shared(target)) in targets.iter().enumerate() {
        let output = activated(layer.activation, nets[unit]);
        let target = output.splat(target);
        let miss = (target - output).only_where_known(target);
        bundle.recent_squares[unit] = miss * miss + bundle.recent_squares[unit];
        [steps[unit]] = times_slope(layer.activation, [bundle.learner.rate * miss], &[output]);
    }
}

/// Equations (5) to (8) from the last layer to the first, which also takes in the next row's inputs.
#[inline(always)]
fn backward<V: Vector, const MOMENTUM: bool, const DECAY: bool>(
    layers: &[Layer],
    mut weights: Weights<V, MOMENTUM, DECAY>,
    units: &mut Units<V>,
    inputs: [&[Shared<V::Real>]; 2],
) {
    let mut end: usize = layers[..layers.len() - 1].iter().map(|layer| layer.units).sum();
    for index in (0..layers.len() - 1).rev() {
        let (layer, next) = (&layers[index], &layers[index + 1]);
        let own = end - layer.units..end;
        let (steps, next_steps) = units.steps.split_at_mut(end);
        let (outputs, next_steps) = (&mut units.outputs[own.clone()], &next_steps[..next.units]);
        let (mut incoming, mut outgoing) = weights.split(next.weight(0, 0));
        outgoing.update_biases(layer.units, next_steps);
        if index == 0 {
            first_layer_tiles!(layer.units, |first, SIZE| {
                let tile = tile_at::<V, SIZE>(outputs, first);
                let steps = outgoing.send_back(layer, first, *tile, next_steps);
                *tile = incoming.update_and_sum(first, steps, inputs);
            });
        } else {
            tiles!(V, layer.units, [4], |first, SIZE| {
                let tile = tile_at::<V, SIZE>(outputs, first);
                *tile_at(steps, own.start + first) = outgoing.send_back(layer, first, *tile, next_steps);
            });
        }
        (weights, end) = (incoming, own.start);
    }
}
