//! Back-propagation as the textbook writes it: one sample at a time, in `f64`.
//!
//! The equation numbers are those of `docs/backpropagation.md`. The SIMD kernel is tested against
//! this module. Slices of inputs and targets are row-major, and must fit the network.
//!
//! ```
//! use bp::{Architecture, Network, plain};
//!
//! // One linear unit, O = 2x + 1, shown x = 3 with the target 5.
//! let network = Network::new(Architecture::new(1, &[], 1), vec![2.0, 1.0])?;
//! let trace = plain::trace(&network, &[3.0], &[5.0]);
//! assert_eq!(trace.layers[0].outputs, [7.0]);
//! assert_eq!(trace.layers[0].deltas, [2.0]);
//! assert_eq!(trace.gradient, [6.0, 2.0]);
//! # Ok::<(), bp::Error>(())
//! ```

use std::iter::zip;

use crate::{Layer, Network};

/// Every number in one sample's forward and backward pass.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// The hidden layers, then the output layer.
    pub layers: Vec<LayerTrace>,
    /// The error `E`, equation (3).
    pub error: f64,
    /// `∂E/∂W`, equation (6), in the order of [`Network::weights`].
    pub gradient: Vec<f64>,
}

/// One layer of a [`Trace`], with a value for each unit.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerTrace {
    /// `I`, equation (1).
    pub net_inputs: Vec<f64>,
    /// `O`, equation (2).
    pub outputs: Vec<f64>,
    /// `δ = ∂E/∂I`, equation (4) or (5).
    pub deltas: Vec<f64>,
}

/// Equation (1): `Iⱼ = Σᵢ Wᵢⱼ Oᵢ + bⱼ`. `unit` is the unit's weights, then its bias `bⱼ = −θⱼ`.
fn net_input(unit: &[f64], inputs: &[f64]) -> f64 {
    zip(unit, inputs).map(|(weight, input)| weight * input).sum::<f64>() + unit[inputs.len()]
}

/// Equation (3): `E = ½ Σₖ (dₖ − Oₖ)²`.
pub(crate) fn error(outputs: &[f64], targets: &[f64]) -> f64 {
    zip(outputs, targets).map(|(output, target)| (target - output) * (target - output)).sum::<f64>() / 2.0
}

/// Equation (4): `δₖ = −(dₖ − Oₖ) f′(Iₖ)`, given each `dₖ − Oₖ`.
fn output_deltas(layer: &Layer, outputs: &[f64], misses: &[f64]) -> Vec<f64> {
    zip(outputs, misses).map(|(&output, miss)| -miss * layer.activation.slope(output)).collect()
}

/// Equation (5): `δⱼ = f′(Iⱼ) Σₘ δₘ Wⱼₘ`, over the units `m` of the next layer.
fn hidden_deltas(layer: &Layer, outputs: &[f64], next_deltas: &[f64], next_weights: &[f64]) -> Vec<f64> {
    let next_units = || next_weights.chunks_exact(layer.units + 1);
    let blame = |j: usize| zip(next_deltas, next_units()).map(|(delta, unit)| delta * unit[j]).sum::<f64>();
    outputs.iter().enumerate().map(|(j, &output)| layer.activation.slope(output) * blame(j)).collect()
}

/// Equation (6): `∂E/∂Wᵢⱼ = δⱼ Oᵢ`, where a bias has the input 1.
fn weight_gradient(layers: &[LayerTrace], input: &[f64]) -> Vec<f64> {
    let mut gradient = Vec::new();
    let mut inputs = input;
    for layer in layers {
        for delta in &layer.deltas {
            gradient.extend(inputs.iter().chain(&[1.0]).map(|input| delta * input));
        }
        inputs = &layer.outputs;
    }
    gradient
}

/// Equations (1) and (2), from the first layer to the last. The deltas are left empty.
fn forward(network: &Network, input: &[f64]) -> Vec<LayerTrace> {
    let mut layers: Vec<LayerTrace> = Vec::new();
    for layer in network.architecture.layers() {
        let inputs = layers.last().map_or(input, |previous| &previous.outputs);
        let units = network.weights[layer.weights()].chunks_exact(layer.weights_per_unit());
        let net_inputs: Vec<f64> = units.map(|unit| net_input(unit, inputs)).collect();
        let outputs = net_inputs.iter().map(|&net_input| layer.activation.apply(net_input)).collect();
        layers.push(LayerTrace { net_inputs, outputs, deltas: Vec::new() });
    }
    layers
}

/// Equations (4) and (5), from the last layer to the first.
fn backward(network: &Network, traces: &mut [LayerTrace], misses: &[f64]) {
    let layers: Vec<Layer> = network.architecture.layers().collect();
    for (index, layer) in layers.iter().enumerate().rev() {
        let outputs = &traces[index].outputs;
        traces[index].deltas = match layers.get(index + 1) {
            None => output_deltas(layer, outputs, misses),
            Some(next) => {
                hidden_deltas(layer, outputs, &traces[index + 1].deltas, &network.weights[next.weights()])
            }
        };
    }
}

fn last_outputs(layers: &[LayerTrace]) -> &[f64] {
    layers.last().map_or(&[], |layer| &layer.outputs)
}

/// One sample's forward and backward pass.
pub fn trace(network: &Network, input: &[f64], target: &[f64]) -> Trace {
    let mut layers = forward(network, input);
    let outputs = last_outputs(&layers);
    let error = error(outputs, target);
    let misses: Vec<f64> = zip(target, outputs).map(|(target, output)| target - output).collect();
    backward(network, &mut layers, &misses);
    Trace { error, gradient: weight_gradient(&layers, input), layers }
}

/// The network's outputs for each row.
pub fn outputs(network: &Network, inputs: &[f64]) -> Vec<f64> {
    let rows = inputs.chunks_exact(network.architecture.inputs);
    rows.flat_map(|input| last_outputs(&forward(network, input)).to_vec()).collect()
}

/// The mean of `E` over the rows, and its gradient.
pub fn gradient(network: &Network, inputs: &[f64], targets: &[f64]) -> (f64, Vec<f64>) {
    let architecture = &network.architecture;
    let rows = zip(inputs.chunks_exact(architecture.inputs), targets.chunks_exact(architecture.outputs));
    let count = rows.len() as f64;
    let (mut error, mut gradient) = (0.0, vec![0.0; network.weights.len()]);
    for (input, target) in rows {
        let sample = trace(network, input, target);
        error += sample.error;
        zip(&mut gradient, sample.gradient).for_each(|(sum, term)| *sum += term);
    }
    (error / count, gradient.into_iter().map(|sum| sum / count).collect())
}

/// `∂Oₖ/∂W`: for each row and each of its outputs `k`, a value for every weight.
pub fn jacobian(network: &Network, inputs: &[f64]) -> Vec<f64> {
    let output_count = network.architecture.outputs;
    let mut jacobian = Vec::new();
    for input in inputs.chunks_exact(network.architecture.inputs) {
        let mut layers = forward(network, input);
        for k in 0..output_count {
            // With dₖ − Oₖ = −1 and no other miss, ∂E/∂W is ∂Oₖ/∂W.
            let misses: Vec<f64> = (0..output_count).map(|output| -f64::from(output == k)).collect();
            backward(network, &mut layers, &misses);
            jacobian.extend(weight_gradient(&layers, input));
        }
    }
    jacobian
}

/// This module as a source of [`Derivatives`](crate::Derivatives).
#[derive(Clone, Copy, Debug, Default)]
pub struct Plain;
