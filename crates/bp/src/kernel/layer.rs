//! One layer's arithmetic over a block of rows, whether lanes are rows or networks.
//!
//! Inputs, outputs and deltas lie chunk by chunk, with a layer's units side by side in each chunk.

use std::iter::zip;

use super::activation::times_slope;
use super::packed::{COLUMNS, Chunk, Operand};
use super::vector::{Vector, compiled, tiles, unrolled};
use crate::Layer;

/// Equation (1), for every unit and row.
pub(super) fn net_inputs<V: Vector, W: Operand<V>, X: Operand<V>>(
    zero: V,
    layer: &Layer,
    weights: &[W],
    inputs: &[Chunk<X>],
    nets: &mut [Chunk<V>],
) {
    compiled!(zero, {
        let (width, units) = (layer.inputs, layer.units);
        let chunks = nets.len() / units;
        tiles!(V, units, [2], |first, UNITS| {
            let rows =
                unrolled!(weights; UNITS, |unit| &weights[(first + unit) * (width + 1)..][..width + 1]);
            for chunk in 0..chunks {
                let sums = weighted_sums(zero, rows, &inputs[chunk * width..][..width]);
                nets[chunk * units + first..][..UNITS].copy_from_slice(&sums);
            }
        });
    })
}

#[inline(always)]
fn weighted_sums<V: Vector, W: Operand<V>, X: Operand<V>, const UNITS: usize>(
    zero: V,
    rows: [&[W]; UNITS],
    inputs: &[Chunk<X>],
) -> [Chunk<V>; UNITS] {
    let mut sums = unrolled!([zero; COLUMNS]; UNITS, |unit| [rows[unit][inputs.len()].vector(zero); COLUMNS]);
    for (index, input) in inputs.iter().enumerate() {
        let weights = unrolled!(zero; UNITS, |unit| rows[unit][index].vector(zero));
        for column in 0..COLUMNS {
            let input = input[column].vector(zero);
            for unit in 0..UNITS {
                sums[unit][column] = weights[unit].mul_add(input, sums[unit][column]);
            }
        }
    }
    sums
}

/// Equation (5): the `deltas` of `layer`, from its `outputs` and from the layer that it feeds.
pub(super) fn hidden_deltas<V: Vector, W: Operand<V>>(
    zero: V,
    layer: &Layer,
    outputs: &[Chunk<V>],
    next_weights: &[W],
    next_deltas: &[Chunk<V>],
    deltas: &mut [Chunk<V>],
) {
    compiled!(zero, {
        let (units, activation) = (layer.units, layer.activation);
        let next_units = next_weights.len() / (units + 1);
        let chunks = zip(outputs.chunks_exact(units), deltas.chunks_exact_mut(units));
        for ((outputs, deltas), next_deltas) in zip(chunks, next_deltas.chunks_exact(next_units)) {
            if let [next] = *next_deltas {
                // A single output is the usual case, and needs no sum.
                for ((delta, output), weight) in zip(zip(deltas, outputs), next_weights) {
                    let blame = unrolled!(zero; COLUMNS, |column| next[column] * weight.vector(zero));
                    *delta = times_slope(activation, blame, output);
                }
                continue;
            }
            tiles!(V, units, [2], |first, UNITS| {
                let mut blame = [[zero; COLUMNS]; UNITS];
                for (index, next) in next_deltas.iter().enumerate() {
                    let weights = &next_weights[index * (units + 1) + first..][..UNITS];
                    for unit in 0..UNITS {
                        let weight = weights[unit].vector(zero);
                        blame[unit] = unrolled!(zero; COLUMNS, |column| next[column].mul_add(weight, blame[unit][column]));
                    }
                }
                for unit in 0..UNITS {
                    deltas[first + unit] = times_slope(activation, blame[unit], &outputs[first + unit]);
                }
            });
        }
    })
}

/// Equation (6): adds `δⱼ Oᵢ` to each weight's sum, column by column.
pub(super) fn add_gradient<V: Vector, X: Operand<V>>(
    zero: V,
    layer: &Layer,
    inputs: &[Chunk<X>],
    deltas: &[Chunk<V>],
    sums: &mut [V],
) {
    compiled!(zero, {
        let (width, units) = (layer.inputs, layer.units);
        let chunks = deltas.len() / units;
        tiles!(V, units, [2], |first, UNITS| {
            let mut rest = &mut sums[first * (width + 1)..];
            let mut rows: [&mut [V]; UNITS] = Default::default();
            for row in &mut rows {
                (*row, rest) = rest.split_at_mut(width + 1);
            }
            for chunk in 0..chunks {
                let deltas = &deltas[chunk * units + first..][..UNITS];
                let deltas = unrolled!([zero; COLUMNS]; UNITS, |unit| deltas[unit]);
                add_products(zero, deltas, &inputs[chunk * width..][..width], &mut rows);
            }
        });
    })
}

#[inline(always)]
fn add_products<V: Vector, X: Operand<V>, const UNITS: usize>(
    zero: V,
    deltas: [Chunk<V>; UNITS],
    inputs: &[Chunk<X>],
    rows: &mut [&mut [V]; UNITS],
) {
    for unit in 0..UNITS {
        let ([a, b, c, d], bias) = (deltas[unit], &mut rows[unit][inputs.len()]);
        *bias = *bias + ((a + b) + (c + d));
    }
    for (index, input) in inputs.iter().enumerate() {
        let mut sums = unrolled!(zero; UNITS, |unit| rows[unit][index]);
        for column in 0..COLUMNS {
            let input = input[column].vector(zero);
            sums = unrolled!(zero; UNITS, |unit| deltas[unit][column].mul_add(input, sums[unit]));
        }
        for unit in 0..UNITS {
            rows[unit][index] = sums[unit];
        }
    }
}
