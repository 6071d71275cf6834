//! The forward and backward passes over a block of rows, whether lanes are rows or networks.

use std::iter::zip;

use super::activation::{activate, times_slope};
use super::layer::{BelowOneUnit, add_columns, add_gradient, hidden_deltas, net_inputs};
use super::packed::{Block, COLUMNS, Chunk, Operand};
use super::vector::{Vector, compiled, unrolled};
use crate::{Activation, Architecture, Layer};

/// The bytes of outputs and deltas in a block. Past this, cache misses cost more than long loops save.
const BLOCK_BYTES: usize = 64 << 10;

/// Room for one block's outputs and deltas.
pub(super) struct Passes<V> {
    zero: V,
    pub(super) layers: Vec<Layer>,
    /// The most chunks in a block. It follows from the shape alone, as squared errors are summed by block.
    pub(super) block_size: usize,
    /// For each layer, the last block's values chunk by chunk.
    pub(super) outputs: Vec<Vec<Chunk<V>>>,
    pub(super) deltas: Vec<Vec<Chunk<V>>>,
}

impl<V: Vector> Passes<V> {
    pub(super) fn new(zero: V, architecture: &Architecture) -> Self {
        let layers: Vec<Layer> = architecture.layers().collect();
        let units: usize = layers.iter().map(|layer| layer.units).sum();
        let block_size = 1 << (BLOCK_BYTES / (2 * units * size_of::<Chunk<V>>())).clamp(2, 8).ilog2();
        let empty = vec![Vec::new(); layers.len()];
        Self { zero, layers, block_size, outputs: empty.clone(), deltas: empty }
    }

    /// Equations (1) and (2), from the first layer to the last, whose outputs it returns.
    #[inline(always)]
    pub(super) fn forward<W: Operand<V>, X: Operand<V>>(
        &mut self,
        weights: &[W],
        inputs: &[Chunk<X>],
    ) -> &[Chunk<V>] {
        let chunks = inputs.len() / self.layers[0].inputs;
        for (index, layer) in self.layers.iter().enumerate() {
            let (before, rest) = self.outputs.split_at_mut(index);
            let (outputs, weights) = (&mut rest[0], &weights[layer.weights()]);
            if outputs.len() != chunks * layer.units {
                outputs.resize(chunks * layer.units, [self.zero; COLUMNS]);
                self.deltas[index].resize(outputs.len(), [self.zero; COLUMNS]);
            }
            match before.last() {
                None => net_inputs(self.zero, layer, weights, inputs, outputs),
                Some(previous) => net_inputs(self.zero, layer, weights, previous, outputs),
            }
            if layer.activation != Activation::Linear {
                activate_all(self.zero, layer.activation, outputs);
            }
        }
        &self.outputs[self.layers.len() - 1]
    }

    /// The forward pass and equation (4). Returns each lane's sum of `(d − O)²`.
    #[inline(always)]
    pub(super) fn errors<W: Operand<V>, X: Operand<V>>(&mut self, weights: &[W], block: Block<X>) -> V {
        self.forward(weights, block.inputs);
        let (zero, last) = (self.zero, self.layers.len() - 1);
        let Layer { units, activation, .. } = self.layers[last];
        let (outputs, deltas) = (&self.outputs[last][..], &mut self.deltas[last][..]);
        compiled!(zero, {
            let mut squares = [zero; COLUMNS];
            for (chunk, presence) in block.presence.iter().enumerate() {
                for index in chunk * units..(chunk + 1) * units {
                    let (output, target) = (outputs[index], block.targets[index]);
                    let misses = unrolled!(zero; COLUMNS, |column| {
                        (output[column] - target[column].vector(zero)) * presence[column].vector(zero)
                    });
                    squares = unrolled!(zero; COLUMNS, |column| misses[column].mul_add(misses[column], squares[column]));
                    deltas[index] = times_slope(activation, misses, &output);
                }
            }
            (squares[0] + squares[1]) + (squares[2] + squares[3])
        })
    }

    /// Equation (5), from the output layer's deltas back to the first layer's.
    #[inline(always)]
    pub(super) fn backward<W: Operand<V>>(&mut self, weights: &[W]) {
        for next in (1..self.layers.len()).rev() {
            let (before, rest) = self.deltas.split_at_mut(next);
            let (index, next_weights) = (next - 1, &weights[self.layers[next].weights()]);
            hidden_deltas(
                self.zero,
                &self.layers[index],
                &self.outputs[index],
                next_weights,
                &rest[0],
                &mut before[index],
            );
        }
    }

    /// Both passes. Adds each lane's gradient of `E` to `sums`, and returns its sum of `(d − O)²`.
    #[inline(always)]
    pub(super) fn add_gradient<W: Operand<V>, X: Operand<V>>(
        &mut self,
        weights: &[W],
        block: Block<X>,
        sums: &mut [V],
    ) -> V {
        let squares = self.errors(weights, block);
        if let [hidden, output @ Layer { units: 1, .. }] = &self.layers[..] {
            let (sums, next_sums) = sums.split_at_mut(output.weight(0, 0));
            for &deltas in &self.deltas[1] {
                add_columns(&mut next_sums[hidden.units], deltas);
            }
            let next_weights = &weights[sums.len()..];
            let deltas = BelowOneUnit {
                outputs: &self.outputs[0],
                next_deltas: &self.deltas[1],
                next_weights,
                next_sums,
            };
            add_gradient(self.zero, hidden, block.inputs, deltas, sums);
            return squares;
        }
        self.backward(weights);
        for (index, (layer, deltas)) in zip(&self.layers, &self.deltas).enumerate() {
            let (deltas, sums) = (&deltas[..], &mut sums[layer.weights()]);
            match index.checked_sub(1) {
                None => add_gradient(self.zero, layer, block.inputs, deltas, sums),
                Some(previous) => add_gradient(self.zero, layer, &self.outputs[previous], deltas, sums),
            }
        }
        squares
    }
}

fn activate_all<V: Vector>(zero: V, activation: Activation, chunks: &mut [Chunk<V>]) {
    compiled!(zero, activate(activation, chunks.as_flattened_mut()))
}
