//! One layer's arithmetic over a block of rows, whether lanes are rows or networks.
//!
//! Inputs, outputs and deltas lie chunk by chunk, with a layer's units side by side in each chunk.

use std::iter::zip;

use super::activation::{times_slope, with_constant};
use super::packed::{COLUMNS, Chunk, Operand};
use super::vector::{Vector, compiled, tiles, unrolled};
use crate::Layer;

/// Three units take every register. That pays on long rows of inputs, unless each has to be broadcast.
#[inline(always)]
fn suits_three<V: Vector, X: Operand<V>>(width: usize) -> bool {
    X::WIDTH > 1 && width > 20
}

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
        tiles!(V, units, [3 if suits_three::<V, X>(width), 2], |first, UNITS| {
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

/// Where [`add_gradient`] gets a layer's deltas.
pub(super) trait Deltas<V> {
    /// Those of the units from `first` on, in one chunk. Each is asked for once.
    fn tile<const UNITS: usize>(&mut self, layer: &Layer, chunk: usize, first: usize) -> [Chunk<V>; UNITS];
}

impl<V: Vector> Deltas<V> for &[Chunk<V>] {
    #[inline(always)]
    fn tile<const UNITS: usize>(&mut self, layer: &Layer, chunk: usize, first: usize) -> [Chunk<V>; UNITS] {
        *self[chunk * layer.units + first..].first_chunk().expect("a tile lies within its layer")
    }
}

/// A hidden layer that feeds a single unit, as most do. Its deltas are formed when they are needed, and
/// while its outputs are at hand they also go into the gradient of that unit's weights.
pub(super) struct BelowOneUnit<'a, V, W> {
    pub(super) outputs: &'a [Chunk<V>],
    pub(super) next_deltas: &'a [Chunk<V>],
    pub(super) next_weights: &'a [W],
    pub(super) next_sums: &'a mut [V],
}

impl<V: Vector, W: Operand<V>> Deltas<V> for BelowOneUnit<'_, V, W> {
    #[inline(always)]
    fn tile<const UNITS: usize>(&mut self, layer: &Layer, chunk: usize, first: usize) -> [Chunk<V>; UNITS] {
        let (next, outputs) = (self.next_deltas[chunk], self.outputs.tile::<UNITS>(layer, chunk, first));
        let (weights, sums) = (&self.next_weights[first..][..UNITS], &mut self.next_sums[first..][..UNITS]);
        let zero = next[0].constant(0.0);
        with_constant!(layer.activation, |ACTIVATION| unrolled!(next; UNITS, |unit| {
            add_columns(&mut sums[unit], unrolled!(zero; COLUMNS, |column| next[column] * outputs[unit][column]));
            let (weight, sloped) = (weights[unit].vector(zero), times_slope(ACTIVATION, next, &outputs[unit]));
            unrolled!(zero; COLUMNS, |column| weight * sloped[column])
        }))
    }
}

#[inline(always)]
pub(super) fn add_columns<V: Vector>(sum: &mut V, [a, b, c, d]: Chunk<V>) {
    *sum = *sum + ((a + b) + (c + d));
}

/// Equation (6): adds `δⱼ Oᵢ` to each weight's sum, column by column.
pub(super) fn add_gradient<V: Vector, X: Operand<V>>(
    zero: V,
    layer: &Layer,
    inputs: &[Chunk<X>],
    deltas: impl Deltas<V>,
    sums: &mut [V],
) {
    compiled!(zero, {
        // Copies, which no store can be suspected of changing.
        let (layer, mut deltas) = (*layer, deltas);
        let (width, units) = (layer.inputs, layer.units);
        let chunks = inputs.len() / width;
        tiles!(V, units, [3 if suits_three::<V, X>(width), 2], |first, UNITS| {
            let mut rest = &mut sums[first * (width + 1)..];
            let mut rows: [&mut [V]; UNITS] = Default::default();
            let mut biases: [&mut [V]; UNITS] = Default::default();
            for unit in 0..UNITS {
                (rows[unit], rest) = rest.split_at_mut(width);
                (biases[unit], rest) = rest.split_at_mut(1);
            }
            for chunk in 0..chunks {
                let deltas = deltas.tile::<UNITS>(&layer, chunk, first);
                for unit in 0..UNITS {
                    add_columns(&mut biases[unit][0], deltas[unit]);
                }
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
