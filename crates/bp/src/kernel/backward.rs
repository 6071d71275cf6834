//! The backward pass over a block of rows, whether lanes are rows, networks or units.
//!
//! No sum crosses lanes: deltas are summed over the next layer's units, and gradients over lines, in order.

use std::iter::zip;

use super::activation::{times_slope, with_constant};
use super::forward::Values;
use super::placement::{Placed, Placement};
use super::product::{Lines, Product, Start};
use super::unroll::{compiled, tile_at, tiles, unrolled};
use super::vector::{Operand, Vector};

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
        [gain, presence]: [V; 2],
        squares: &mut [V],
    ) {
        let (zero, last) = (self.zero, self.deltas.len() - 1);
        let (outputs, deltas) = (block.outputs(last), &mut self.deltas[last][..]);
        let (Placed { width, line, activation, .. }, lines) = (*block.placement.output(), block.lines);
        compiled!(zero, {
            with_constant!(activation, |ACTIVATION| for (unit, squares) in squares.iter_mut().enumerate() {
                let mut sum = *squares;
                for row in 0..lines {
                    let output = outputs[row * line + unit];
                    let mut miss = output - targets[row * width + unit].vector(zero);
                    if row + 1 == lines {
                        miss = miss * presence;
                    }
                    // Not fused, since an addition waits less for the one before.
                    sum = miss * miss + sum;
                    [deltas[row * line + unit]] = times_slope(ACTIVATION, [gain * miss], &[output]);
                }
                *squares = sum;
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

    /// Equations (5) and (6): adds each weight's `δⱼ Oᵢ` to its sum, or if `is_first` replaces the sum.
    #[inline(always)]
    pub(super) fn add_gradient<W: Operand<V>, X: Operand<V>>(
        &mut self,
        block: Block<V>,
        weights: &[W],
        inputs: Inputs<V, X>,
        sums: &mut [V],
        is_first: bool,
    ) {
        let (zero, layers, lines) = (self.zero, &block.placement.layers[..], block.lines);
        let start = if is_first { Start::Zero } else { Start::Kept };
        let mut has_biases = false;
        for (index, layer) in layers.iter().enumerate().rev() {
            let (before, rest) = self.deltas.split_at_mut(index);
            let deltas = &rest[0][..lines * layer.line];
            if !has_biases {
                add_lines(zero, deltas, layer.line, &mut sums[layer.biases..][..layer.width], is_first);
            }
            let below = match (index.checked_sub(1), inputs) {
                (Some(below), _) => block.outputs(below),
                (None, Inputs::Lines(lines)) => lines,
                (None, Inputs::Each(inputs)) => {
                    let (left, right) =
                        (Lines::columns(inputs, layer.inputs), Lines::columns(deltas, layer.line));
                    let product = Product { shape: [layer.inputs, layer.width, lines], left, right, start };
                    return product.write::<V, true>(zero, sums, layer.stride);
                }
            };
            let deltas = D::from_vectors(deltas, &mut self.room);
            has_biases = index > 0 && layer.units == 1;
            if has_biases {
                below_one_unit(zero, block, index, weights, deltas, &mut before[index - 1], sums, is_first);
                continue;
            }
            let (left, right) =
                (Lines::columns(deltas, layer.line * D::PER_VECTOR), Lines::columns(below, layer.stride));
            let shape = [layer.units, layer.inputs.div_ceil(D::PER_VECTOR), lines];
            Product { shape, left, right, start }.write::<V, true>(
                zero,
                &mut sums[layer.weights..],
                layer.stride,
            );
            if let Some(below_deltas) = before.last_mut() {
                send_back(zero, block, index, weights, deltas, below_deltas);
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
fn add_lines<V: Vector>(zero: V, deltas: &[V], line: usize, sums: &mut [V], is_first: bool) {
    compiled!(zero, {
        tiles!(V, sums.len(), [4], |first, SIZE| {
            let sums = tile_at::<V, SIZE>(sums, first);
            let mut tile = if is_first { [zero.constant(-0.0); SIZE] } else { *sums };
            let mut at = first;
            while let Some(deltas) = deltas.get(at..at + SIZE) {
                (tile, at) = (unrolled!(zero; SIZE, |unit| tile[unit] + deltas[unit]), at + line);
            }
            *sums = tile;
        })
    })
}

/// Most networks end in a single unit, where a product would have one term. This forms the deltas below
/// it, the gradient of their biases and that of the unit's weights in one pass, with the same bits.
#[expect(clippy::too_many_arguments, reason = "it stands for three functions")]
fn below_one_unit<V: Vector, W: Operand<V>, D: Operand<V>>(
    zero: V,
    block: Block<V>,
    next: usize,
    weights: &[W],
    next_deltas: &[D],
    deltas: &mut [V],
    sums: &mut [V],
    is_first: bool,
) {
    let (outputs, layer, next) =
        (block.outputs(next - 1), block.placement.layers[next - 1], block.placement.layers[next]);
    compiled!(zero, {
        let (deltas, next_deltas) =
            (&mut deltas[..outputs.len()], &next_deltas[..block.lines * D::PER_VECTOR]);
        with_constant!(layer.activation, |ACTIVATION| tiles!(V, layer.width, [4, 2], |first, SIZE| {
            let places = [next.weights + first, layer.biases + first];
            let weights = unrolled!(zero; SIZE, |unit| weights[places[0] + unit].vector(zero));
            let fresh = [zero.constant(-0.0); SIZE];
            let [mut by_weight, mut by_bias] =
                unrolled!(fresh; 2, |part| if is_first { fresh } else { *tile_at(sums, places[part]) });
            for (row, next_delta) in next_deltas.chunks_exact(D::PER_VECTOR).enumerate() {
                let (next_delta, at) = (next_delta[0].vector(zero), row * layer.line + first);
                let outputs: &[V; SIZE] = outputs[at..].first_chunk().expect("a tile lies within its layer");
                let tile = times_slope(
                    ACTIVATION,
                    unrolled!(zero; SIZE, |unit| next_delta * weights[unit]),
                    outputs,
                );
                by_weight = unrolled!(zero; SIZE, |unit| next_delta.mul_add(outputs[unit], by_weight[unit]));
                by_bias = unrolled!(zero; SIZE, |unit| by_bias[unit] + tile[unit]);
                *tile_at(deltas, at) = tile;
            }
            *tile_at(sums, places[0]) = by_weight;
            *tile_at(sums, places[1]) = by_bias;
        }))
    })
}
