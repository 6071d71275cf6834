//! Where the passes keep a network's weights.
//!
//! A layer has a line of inputs for each unit, which suits the backward pass. The first layer sends nothing
//! back, and has a line of units for each input unless that would leave more lanes empty.

use crate::{Activation, Architecture};

/// The room for a line of so many vectors. Lines a large power of two apart would evict each other.
pub(super) fn padded(width: usize) -> usize {
    width + usize::from(width.is_multiple_of(32))
}

/// One layer. Widths and places are counted in vectors.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub(super) inputs: usize,
    pub(super) units: usize,
    pub(super) activation: Activation,
    /// What a value for each unit takes, and the same with padding.
    pub(super) width: usize,
    pub(super) line: usize,
    pub(super) has_line_per_input: bool,
    /// The first line of weights, and the distance to the next.
    pub(super) weights: usize,
    pub(super) stride: usize,
    pub(super) biases: usize,
}

pub(super) struct Placement {
    pub(super) layers: Vec<Placed>,
    /// The units in a vector: one, unless lanes are units.
    pub(super) units_per_vector: usize,
    /// The vectors that all weights take.
    pub(super) len: usize,
}

impl Placement {
    pub(super) fn new(architecture: &Architecture, units_per_vector: usize) -> Self {
        let (mut layers, mut len) = (Vec::<Placed>::new(), 0);
        for crate::Layer { inputs, units, activation, .. } in architecture.layers() {
            let width = units.div_ceil(units_per_vector);
            let line = padded(width);
            let input_width = inputs.div_ceil(units_per_vector);
            let has_line_per_input = layers.is_empty() && inputs * width <= units * input_width;
            let (lines, stride) =
                if has_line_per_input { (inputs, line) } else { (units, padded(input_width)) };
            let biases = len + lines * stride;
            layers.push(Placed {
                inputs,
                units,
                activation,
                width,
                line,
                has_line_per_input,
                weights: len,
                stride,
                biases,
            });
            len = biases + width;
        }
        Self { layers, units_per_vector, len }
    }

    pub(super) fn output(&self) -> &Placed {
        &self.layers[self.layers.len() - 1]
    }

    /// The place of each of [`Network::weights`](crate::Network::weights), counted in units.
    pub(super) fn places(&self) -> Vec<usize> {
        let mut places = Vec::new();
        for layer in &self.layers {
            let [weights, stride, biases] =
                [layer.weights, layer.stride, layer.biases].map(|vectors| vectors * self.units_per_vector);
            let (by_input, by_unit) = if layer.has_line_per_input { (stride, 1) } else { (1, stride) };
            for unit in 0..layer.units {
                places.extend((0..layer.inputs).map(|input| weights + input * by_input + unit * by_unit));
                places.push(biases + unit);
            }
        }
        places
    }
}
