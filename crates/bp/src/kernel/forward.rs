//! The forward pass over a block of rows, whether lanes are rows or networks.

use super::activation::activate;
use super::placement::{Placement, padded};
use super::product::{Lines, Product, Start};
use super::unroll::compiled;
use super::vector::{Operand, Vector};
use crate::Activation;

/// For each layer, a value for each unit on each line of a block. A line is a row, or a vector of rows.
pub(super) type Values<V> = Vec<Vec<V>>;

/// Room for `lines` lines of a vector for each unit.
pub(super) fn room<V: Vector>(zero: V, placement: &Placement, lines: usize) -> Values<V> {
    placement.layers.iter().map(|layer| vec![zero; lines * padded(layer.units)]).collect()
}

/// Equations (1) and (2), from the first layer to the last. Every sum starts at the bias and takes the
/// inputs in order: saved models rely on that for their last bits.
#[inline(always)]
pub(super) fn forward<V: Vector, W: Operand<V>, X: Operand<V>>(
    zero: V,
    placement: &Placement,
    weights: &[W],
    inputs: &[X],
    lines: usize,
    outputs: &mut [Vec<V>],
) {
    let scale = placement.units_per_vector;
    for (index, layer) in placement.layers.iter().enumerate() {
        let (before, rest) = outputs.split_at_mut(index);
        let (line, shape) = (padded(layer.units), [lines, layer.units, layer.inputs]);
        let start = Start::Biases(&weights[layer.biases * scale..]);
        let (weights, stride) = (&weights[layer.weights * scale..], layer.stride * scale);
        let outputs = &mut rest[0][..lines * line];
        let (out, inputs) = (&mut *outputs, Lines::rows(inputs, layer.inputs));
        if layer.has_line_per_input {
            Product { shape, left: inputs, right: Lines::columns(weights, stride), start }
                .write::<V, true>(zero, out, line);
        } else if let Some(below) = before.last() {
            let left = Lines::rows(below, padded(layer.inputs));
            Product { shape, left, right: Lines::rows(weights, stride), start }
                .write::<V, false>(zero, out, line);
        } else if X::PER_VECTOR == 1 {
            Product { shape, left: inputs, right: Lines::rows(weights, stride), start }
                .write::<V, false>(zero, out, line);
        }
        if layer.activation != Activation::Linear {
            activate_all(zero, layer.activation, outputs);
        }
    }
}

fn activate_all<V: Vector>(zero: V, activation: Activation, values: &mut [V]) {
    compiled!(zero, activate(activation, values))
}
