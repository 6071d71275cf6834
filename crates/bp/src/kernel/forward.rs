//! The forward pass over a block of rows, whether lanes are rows or networks.

use super::activation::{activate, activate_and_sum, with_constant};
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
        let (before, [own, after @ ..]) = outputs.split_at_mut(index) else {
            unreachable!("each layer has room")
        };
        let (line, shape) = (padded(layer.units), [lines, layer.units, layer.inputs]);
        let (out, start) = (&mut own[..lines * line], Start::Biases(&weights[layer.biases * scale..]));
        let (own_weights, stride) = (&weights[layer.weights * scale..], layer.stride * scale);
        let right = if layer.has_line_per_input {
            Lines::columns(own_weights, stride)
        } else {
            Lines::rows(own_weights, stride)
        };
        if let Some(below) = before.last() {
            // A single unit's net inputs came with the activations below it.
            if layer.units > 1 {
                let left = Lines::rows(below, padded(layer.inputs));
                Product { shape, left, right, start }.write::<V, false>(zero, out, line);
            }
        } else {
            let product = Product { shape, left: Lines::rows(inputs, layer.inputs), right, start };
            // With a network in each lane it is always so, which spares the build the other kind.
            if const { W::PER_VECTOR == 1 } || layer.has_line_per_input {
                product.write::<V, true>(zero, out, line);
            } else {
                product.write::<V, false>(zero, out, line);
            }
        }
        if let Some(next) = placement.layers.get(index + 1).filter(|next| next.units == 1) {
            let unit = (&weights[next.weights * scale..][..layer.units], weights[next.biases * scale]);
            activate_into_one(zero, layer.activation, out, unit, &mut after[0][..lines]);
        } else if layer.activation != Activation::Linear {
            activate_all(zero, layer.activation, out);
        }
    }
}

fn activate_all<V: Vector>(zero: V, activation: Activation, values: &mut [V]) {
    compiled!(zero, activate(activation, values))
}

fn activate_into_one<V: Vector, W: Operand<V>>(
    zero: V,
    activation: Activation,
    values: &mut [V],
    (weights, bias): (&[W], W),
    nets: &mut [V],
) {
    compiled!(zero, {
        let (line, bias) = (padded(weights.len()), bias.vector(zero));
        with_constant!(activation, |ACTIVATION| for (index, net) in nets.iter_mut().enumerate() {
            *net = activate_and_sum(ACTIVATION, &mut values[index * line..][..weights.len()], weights, bias);
        })
    })
}
