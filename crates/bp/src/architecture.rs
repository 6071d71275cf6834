//! The shape of a network, and where each layer's weights lie.

use std::iter::once;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Activation, Error, MAX_HIDDEN_LAYERS, MAX_WEIGHTS};

/// The shape of a fully connected network.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Architecture {
    /// The number of inputs.
    pub inputs: usize,
    /// The units in each hidden layer; empty for none.
    pub hidden: Vec<usize>,
    /// The number of outputs.
    pub outputs: usize,
    /// The activation of the hidden layers.
    pub activation: Activation,
    /// The activation of the output layer.
    pub output: Activation,
}

impl Architecture {
    /// Sigmoid hidden layers and a linear output layer.
    pub fn new(inputs: usize, hidden: &[usize], outputs: usize) -> Self {
        let (activation, output) = (Activation::Sigmoid, Activation::Linear);
        Self { inputs, hidden: hidden.to_vec(), outputs, activation, output }
    }

    /// The same shape with other activations in the hidden layers and the output layer.
    pub fn with_activations(self, activation: Activation, output: Activation) -> Self {
        Self { activation, output, ..self }
    }

    /// The number of weights, biases included; `usize::MAX` if it is larger than that.
    pub fn weight_count(&self) -> usize {
        self.layers().last().map_or(0, |layer| layer.weights().end)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.hidden.len() > MAX_HIDDEN_LAYERS {
            return Err(Error::TooManyLayers(self.hidden.len()));
        }
        if self.layers().any(|layer| layer.inputs == 0 || layer.units == 0) {
            return Err(Error::EmptyLayer);
        }
        match self.weight_count() {
            ..=MAX_WEIGHTS => Ok(()),
            weights => Err(Error::TooManyWeights(weights)),
        }
    }

    /// The hidden layers, then the output layer.
    pub fn layers(&self) -> impl Iterator<Item = Layer> {
        let hidden = self.hidden.iter().map(|&units| (units, self.activation));
        let (mut inputs, mut first_weight) = (self.inputs, 0);
        hidden.chain(once((self.outputs, self.output))).map(move |(units, activation)| {
            let layer = Layer { inputs, units, activation, first_weight };
            (inputs, first_weight) = (units, layer.weights().end);
            layer
        })
    }
}

/// One layer of an [`Architecture`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layer {
    /// The number of values that feed each unit.
    pub inputs: usize,
    /// The number of units.
    pub units: usize,
    /// The activation of every unit.
    pub activation: Activation,
    first_weight: usize,
}

impl Layer {
    /// The weights of one unit: one for each input, then its bias.
    #[inline]
    pub fn weights_per_unit(&self) -> usize {
        self.inputs.saturating_add(1)
    }

    /// The index, among the network's weights, of a unit's weight on an input. The bias is one past the last.
    #[inline]
    pub fn weight(&self, unit: usize, input: usize) -> usize {
        self.first_weight + unit * (self.inputs + 1) + input
    }

    /// This layer's place among the network's weights.
    #[inline]
    pub fn weights(&self) -> Range<usize> {
        let count = self.units.saturating_mul(self.weights_per_unit());
        self.first_weight..self.first_weight.saturating_add(count)
    }
}
