//! The backward pass over a block of rows, whether lanes are rows, networks or units.
//!
//! No sum crosses lanes: deltas are summed over the next layer's units, and gradients over lines, in order.

use std::iter::zip;
use std::ops::Range;

use super::activation::{below_one, times_slope, with_constant};
use super::forward::Values;
use super::placement::{Placed, Placement};
use super::product::{Lines, Product, Start};
use super::unroll::{compiled, tile_at, tiles, unrolled};
use super::vector::{Operand, Vector};
use crate::Loss;

/// So many vectors of each line of a block fit in a first-level cache, with room to spare.
const PANEL: usize = 8;

/// A block after its forward pass.
#[derive(Clone, Copy)]
pub(super) struct Block<'a, V> {
    pub(super) placement: &'a Placement,
    pub(super) outputs: &'a [Vec<V>],
    /// The block's first line in `outputs`, and how many it has.
    pub(super) first: usize,
    pub(super) lines: usize,
}

impl<'a, V> Block<'a, V> {
    #[inline(always)]
    pub(super) fn outputs(&self, layer: usize) -> &'a [V] {
        let line = self.placement.layers[layer].line;
        &self.outputs[layer][self.first * line..][..self.lines * line]
    }
}

/// A block's inputs, in the form that the placement of the first layer asks for.
#[derive(Clone, Copy)]
pub(super) enum Inputs<'a, V, X> {
    /// Each input by itself, to multiply a line of deltas.
    Each(&'a [X]),
    /// Lines like those of a layer's outputs.
    Lines(&'a [V]),
}

/// Each weight's gradient, summed over the blocks so far.
pub(super) struct Sums<'a, V> {
    pub(super) values: &'a mut [V],
    /// If so, the values are stale, and are replaced.
    pub(super) is_first: bool,
}

impl<V: Vector> Sums<'_, V> {
    fn start<'r, R>(&self) -> Start<'r, R> {
        if self.is_first { Start::Zero } else { Start::Kept }
    }

    #[inline(always)]
    fn tile<const SIZE: usize>(&mut self, first: usize) -> [V; SIZE] {
        let tile = tile_at(self.values, first);
        if self.is_first { [tile[0].constant(-0.0); SIZE] } else { *tile }
    }
}

/// Room for a block's deltas. `D` is the form in which a delta multiplies a line of the layer below.
pub(super) struct Backward<V, D> {
    zero: V,
    pub(super) deltas: Values<V>,
    room: Vec<D>,
}

impl<V: Vector, D: Operand<V>> Backward<V, D> {
    pub(super) fn new(zero: V, placement: &Placement, lines: usize) -> Self {
        let deltas = placement.layers.iter().map(|layer| vec![zero; lines * layer.line]).collect();
        Self { zero, deltas, room: Vec::new() }
    }

    /// Equation (4), times `gain`; also adds `(d − O)²` to each output's `squares`. In the last line, only
    /// the lanes count where `presence` is 1.
    pub(super) fn start<T: Operand<V>>(
        &mut self,
        block: Block<V>,
        targets: &[T],
        loss: Loss,
        [gain, presence]: [V; 2],
        squares: &mut [V],
    ) {
        let (zero, last) = (self.zero, self.deltas.len() - 1);
        let (outputs, deltas) = (block.outputs(last), &mut self.deltas[last][..]);
        let (Placed { width, line, activation, .. }, lines) = (*block.placement.output(), block.lines);
        compiled!(zero, {
            // A sum stays in its register for a run of lines. Long lines are far apart, and get short runs.
            let run = if width > PANEL { 2 } else { lines };
            with_constant!(activation, |ACTIVATION| for first in (0..lines).step_by(run) {
                for (unit, squares) in squares.iter_mut().enumerate() {
                    let mut sum = *squares;
                    for row in first..lines.min(first + run) {
                        let output = outputs[row * line + unit];
                        let target = targets[row * width + unit].vector(zero);
                        let mut miss = (output - target).only_where_known(target);
                        if row + 1 == lines {
                            miss = miss * presence;
                        }
                        // Not fused, since an addition waits less for the one before.
                        sum = miss * miss + sum;
                        let slope = match loss {
                            Loss::Squared => gain * miss,
                            Loss::Absolute => {
                                gain.only_where_less(zero, miss) - gain.only_where_less(miss, zero)
                            }
                        };
                        [deltas[row * line + unit]] = times_slope(ACTIVATION, [slope], &[output]);
                    }
                    *squares = sum;
                }
            })
        })
    }

    /// Equation (5), from the output layer's deltas back to the first layer's.
    #[inline(always)]
    pub(super) fn propagate<W: Operand<V>>(&mut self, block: Block<V>, weights: &[W]) {
        for next in (1..self.deltas.len()).rev() {
            let (before, rest) = self.deltas.split_at_mut(next);
            let next_deltas = D::from_vectors(&rest[0], &mut self.room);
            send_back(self.zero, block, next, weights, next_deltas, &mut before[next - 1]);
        }
    }

    /// Equations (5) and (6): adds each weight's `δⱼ Oᵢ` to its sum.
    #[inline(always)]
    pub(super) fn add_gradient<W: Operand<V>, X: Operand<V>>(
        &mut self,
        block: Block<V>,
        weights: &[W],
        inputs: Inputs<V, X>,
        mut sums: Sums<V>,
    ) {
        let (zero, layers, lines) = (self.zero, &block.placement.layers[..], block.lines);
        let first_layer = |inputs, deltas: &[V], line, units: Range<usize>, sums: &mut Sums<V>| {
            let Placed { inputs: count, stride, .. } = layers[0];
            let (left, right) = (Lines::columns(inputs, count), Lines::columns(deltas, line));
            let product = Product { shape: [count, units.len(), lines], left, right, start: sums.start() };
            product.write::<V, true>(zero, &mut sums.values[units.start..], stride);
        };
        for (index, layer) in layers.iter().enumerate().rev() {
            let (before, rest) = self.deltas.split_at_mut(index);
            let deltas = &rest[0][..lines * layer.line];
            if layers.get(index + 1).is_none_or(|next| next.units > 1) {
                add_to_biases(zero, layer, deltas, &mut sums);
            }
            let below = match (index.checked_sub(1), inputs) {
                (Some(below), _) => block.outputs(below),
                (None, Inputs::Lines(lines)) => lines,
                (None, Inputs::Each(inputs)) => {
                    return first_layer(inputs, deltas, layer.line, 0..layer.width, &mut sums);
                }
            };
            let deltas = D::from_vectors(deltas, &mut self.room);
            match (before, layer.units, inputs) {
                // The first layer's deltas are used at once, a panel at a time, while they are in the cache.
                ([panel], 1, Inputs::Each(inputs)) => {
                    for first in (0..layers[0].width).step_by(PANEL) {
                        let units = first..layers[0].width.min(first + PANEL);
                        below_one_unit(
                            block,
                            index,
                            weights,
                            deltas,
                            units.clone(),
                            (panel, units.len()),
                            &mut sums,
                        );
                        first_layer(inputs, panel, units.len(), units, &mut sums);
                    }
                    return;
                }
                ([.., room], 1, _) => {
                    let Placed { width, line, .. } = layers[index - 1];
                    below_one_unit(block, index, weights, deltas, 0..width, (room, line), &mut sums);
                }
                (before, ..) => {
                    let left = Lines::columns(deltas, layer.line * D::PER_VECTOR);
                    let shape = [layer.units, layer.inputs.div_ceil(D::PER_VECTOR), lines];
                    let product = Product {
                        shape,
                        left,
                        right: Lines::columns(below, layer.stride),
                        start: sums.start(),
                    };
                    product.write::<V, true>(zero, &mut sums.values[layer.weights..], layer.stride);
                    if let Some(room) = before.last_mut() {
                        send_back(zero, block, index, weights, deltas, room);
                    }
                }
            }
        }
    }
}

/// Equation (5) for the layer below `next`.
fn send_back<V: Vector, W: Operand<V>, D: Operand<V>>(
    zero: V,
    block: Block<V>,
    next: usize,
    weights: &[W],
    next_deltas: &[D],
    deltas: &mut [V],
) {
    let (outputs, layer, next) =
        (block.outputs(next - 1), &block.placement.layers[next - 1], &block.placement.layers[next]);
    let left = Lines::rows(next_deltas, next.line * D::PER_VECTOR);
    let right = Lines::columns(&weights[next.weights..], next.stride);
    let product = Product { shape: [block.lines, layer.width, next.units], left, right, start: Start::Zero };
    product.write::<V, true>(zero, deltas, layer.line);
    compiled!(zero, {
        with_constant!(layer.activation, |ACTIVATION| for (delta, &output) in zip(deltas, outputs) {
            [*delta] = times_slope(ACTIVATION, [*delta], &[output]);
        })
    })
}

/// The gradient of the biases, whose input is 1.
fn add_to_biases<V: Vector>(zero: V, layer: &Placed, deltas: &[V], sums: &mut Sums<V>) {
    compiled!(zero, {
        tiles!(V, layer.width, [4], |first, SIZE| {
            let (mut tile, mut at, line) = (sums.tile::<SIZE>(layer.biases + first), first, layer.line);
            while let Some(deltas) = deltas.get(at..at + SIZE) {
                (tile, at) = (unrolled!(zero; SIZE, |unit| tile[unit] + deltas[unit]), at + line);
            }
            *tile_at(sums.values, layer.biases + first) = tile;
        })
    })
}

/// Most networks end in a single unit, where a product would have one term. For some `units` below it, this
/// forms the deltas, on lines of their own, and the gradients of their biases and of the weights from them.
fn below_one_unit<V: Vector, W: Operand<V>, D: Operand<V>>(
    block: Block<V>,
    next: usize,
    weights: &[W],
    next_deltas: &[D],
    units: Range<usize>,
    (deltas, line): (&mut [V], usize),
    sums: &mut Sums<V>,
) {
    let (outputs, layer, next) = (
        &block.outputs(next - 1)[units.start..],
        block.placement.layers[next - 1],
        block.placement.layers[next],
    );
    compiled!(outputs[0], {
        let (zero, deltas, next_deltas) =
            (outputs[0], &mut *deltas, &next_deltas[..block.lines * D::PER_VECTOR]);
        with_constant!(layer.activation, |ACTIVATION| tiles!(V, units.len(), [4, 2], |first, SIZE| {
            let places = [next.weights + units.start + first, layer.biases + units.start + first];
            let weights = unrolled!(zero; SIZE, |unit| weights[places[0] + unit].vector(zero));
            let (mut by_weight, mut by_bias) = (sums.tile::<SIZE>(places[0]), sums.tile::<SIZE>(places[1]));
            for (row, next_delta) in next_deltas.chunks_exact(D::PER_VECTOR).enumerate() {
                let next_delta = next_delta[0].vector(zero);
                let outputs =
                    outputs[row * layer.line + first..].first_chunk().expect("a tile lies within its layer");
                let tile = below_one(ACTIVATION, next_delta, weights, outputs);
                by_weight = unrolled!(zero; SIZE, |unit| by_weight[unit] + next_delta * outputs[unit]);
                by_bias = unrolled!(zero; SIZE, |unit| by_bias[unit] + tile[unit]);
                *tile_at(deltas, row * line + first) = tile;
            }
            *tile_at(sums.values, places[0]) = by_weight;
            *tile_at(sums.values, places[1]) = by_bias;
        }))
    })
}
