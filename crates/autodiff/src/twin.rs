//! The network as burn tensors. Only the forward pass is written here: burn derives the backward pass.

use std::iter::zip;

use bp::plain::{LayerTrace, Trace};
use bp::{Activation, Derivatives, Layer, Loss, Network, Samples};
use burn::tensor::activation::relu;
use burn::tensor::{DType, Device, Gradients, Tensor, TensorData};

/// The most values in one pass, which bounds memory on any number of rows.
const VALUES_AT_ONCE: usize = 1 << 20;

/// Derivatives by reverse-mode autodiff on burn, in `f64`. No arithmetic is shared with `bp`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Burn;

/// The only place that names a backend.
#[allow(deprecated, reason = "burn 0.23 replaces ndarray with flex")]
fn device() -> Device {
    Device::ndarray()
}

/// `from_floats` would round to `f32`.
fn tensor(values: Vec<f64>, shape: [usize; 3], device: &Device) -> Tensor<3> {
    Tensor::from_data(TensorData::new(values, shape), (device, DType::F64))
}

fn values<const RANK: usize>(tensor: Tensor<RANK>) -> Vec<f64> {
    tensor.into_data().try_into_vec().expect("every tensor here holds f64")
}

fn activate(activation: Activation, net_inputs: Tensor<3>) -> Tensor<3> {
    match activation {
        // burn's own sigmoid works in f32 even on f64 tensors.
        Activation::Sigmoid => net_inputs.mul_scalar(0.5).tanh().mul_scalar(0.5).add_scalar(0.5),
        Activation::Tanh => net_inputs.tanh(),
        Activation::Relu => relu(net_inputs),
        Activation::Linear => net_inputs,
    }
}

struct Dense {
    layer: Layer,
    /// Copies x inputs x units.
    weights: Tensor<3>,
    /// Copies x 1 x units.
    biases: Tensor<3>,
}

/// Copies of a network, each shown its own share of the rows, and so each with its own gradient.
struct Model {
    device: Device,
    copies: usize,
    layers: Vec<Dense>,
}

impl Model {
    fn new(network: &Network, copies: usize, device: Device) -> Self {
        let dense = |layer: Layer| {
            let units = network.weights()[layer.weights()].chunks_exact(layer.weights_per_unit());
            let from = |input: usize| units.clone().map(move |unit| unit[input]);
            let copied =
                |values: Vec<f64>, rows| tensor(values.repeat(copies), [copies, rows, layer.units], &device);
            let weights = copied((0..layer.inputs).flat_map(from).collect(), layer.inputs);
            Dense { layer, weights, biases: copied(from(layer.inputs).collect(), 1) }
        };
        Self { copies, layers: network.architecture().layers().map(dense).collect(), device }
    }

    /// A model whose operations burn records.
    fn recorded(network: &Network, copies: usize) -> Self {
        let model = Self::new(network, copies, device().autodiff());
        let tracked = |Dense { layer, weights, biases }| Dense {
            layer,
            weights: weights.require_grad(),
            biases: biases.require_grad(),
        };
        Self { layers: model.layers.into_iter().map(tracked).collect(), ..model }
    }

    fn rows(&self, values: &[f64], width: usize) -> Tensor<3> {
        tensor(values.to_vec(), [self.copies, values.len() / width / self.copies, width], &self.device)
    }

    /// Equations (1) and (2). `observe` sees each layer's net inputs and outputs.
    fn forward(&self, inputs: &[f64], mut observe: impl FnMut(&Tensor<3>, &Tensor<3>)) -> Tensor<3> {
        self.layers.iter().fold(self.rows(inputs, self.layers[0].layer.inputs), |inputs, dense| {
            let net_inputs = inputs.matmul(dense.weights.clone()) + dense.biases.clone();
            let outputs = activate(dense.layer.activation, net_inputs.clone());
            observe(&net_inputs, &outputs);
            outputs
        })
    }

    /// Summed over the rows.
    fn error(&self, loss: Loss, inputs: &[f64], targets: &[f64]) -> Tensor<1> {
        let outputs = self.forward(inputs, |_, _| {});
        let misses = self.rows(targets, outputs.dims()[2]) - outputs;
        match loss {
            Loss::Squared => (misses.clone() * misses).sum().mul_scalar(0.5),
            Loss::Absolute => misses.abs().sum(),
        }
    }

    /// Each copy's gradient, in the order of [`Network::weights`].
    fn gradients(&self, mut recorded: Gradients) -> Vec<Vec<f64>> {
        let mut take = |leaf: &Tensor<3>| {
            values(leaf.grad_remove(&mut recorded).expect("every weight leads to the outputs"))
        };
        let mut gradients = vec![Vec::new(); self.copies];
        for Dense { layer, weights, biases } in &self.layers {
            let (weights, biases) = (take(weights), take(biases));
            let copies = zip(weights.chunks(layer.inputs * layer.units), biases.chunks(layer.units));
            for (gradient, (weights, biases)) in zip(&mut gradients, copies) {
                for (unit, bias) in biases.iter().enumerate() {
                    gradient.extend(weights[unit..].iter().step_by(layer.units).chain([bias]));
                }
            }
        }
        gradients
    }
}

pub(crate) fn rows_at_once(network: &Network) -> usize {
    let width: usize = network.architecture().layers().map(|layer| layer.inputs + layer.units).sum();
    (VALUES_AT_ONCE / width).max(1)
}

impl Burn {
    pub(crate) fn gradient_on(mut self, network: &Network, samples: &Samples) -> Vec<f64> {
        self.gradient(network, samples.inputs(), samples.targets()).1
    }

    /// Each layer's net inputs and outputs, row by row. The deltas are left empty.
    pub(crate) fn forward(self, network: &Network, inputs: &[f64]) -> Vec<LayerTrace> {
        let mut layers = Vec::new();
        let _outputs = Model::new(network, 1, device()).forward(inputs, |net_inputs, outputs| {
            let (net_inputs, outputs) = (values(net_inputs.clone()), values(outputs.clone()));
            layers.push(LayerTrace { net_inputs, outputs, deltas: Vec::new() });
        });
        layers
    }

    /// burn's value for every number of [`bp::plain::trace`].
    pub fn trace(mut self, network: &Network, input: &[f64], target: &[f64]) -> Trace {
        let (error, gradient) = self.gradient(network, input, target);
        let mut layers = self.forward(network, input);
        for (trace, layer) in zip(&mut layers, network.architecture().layers()) {
            // A bias moves its unit's net input one for one, so its derivative is the unit's delta.
            let units = gradient[layer.weights()].chunks_exact(layer.weights_per_unit());
            trace.deltas = units.map(|unit| unit[layer.inputs]).collect();
        }
        Trace { layers, error, gradient }
    }
}

fn mean_and_gradient(loss: Loss, network: &Network, inputs: &[f64], targets: &[f64]) -> (f64, Vec<f64>) {
    let (shape, block) = (network.architecture(), rows_at_once(network));
    let rows = (targets.len() / shape.outputs) as f64;
    let (mut mean_error, mut gradient) = (0.0, vec![0.0; network.weights().len()]);
    let blocks = zip(inputs.chunks(block * shape.inputs), targets.chunks(block * shape.outputs));
    for (inputs, targets) in blocks {
        let model = Model::recorded(network, 1);
        let error = model.error(loss, inputs, targets);
        let summed = model.gradients(error.backward()).remove(0);
        zip(&mut gradient, summed).for_each(|(mean, sum)| *mean += sum / rows);
        mean_error += values(error)[0] / rows;
    }
    (mean_error, gradient)
}

impl Derivatives for Burn {
    fn gradient(&mut self, network: &Network, inputs: &[f64], targets: &[f64]) -> (f64, Vec<f64>) {
        mean_and_gradient(Loss::Squared, network, inputs, targets)
    }

    fn absolute_gradient(&mut self, network: &Network, inputs: &[f64], targets: &[f64]) -> Vec<f64> {
        mean_and_gradient(Loss::Absolute, network, inputs, targets).1
    }

    fn outputs(&mut self, network: &Network, inputs: &[f64]) -> Vec<f64> {
        let model = Model::new(network, 1, device());
        let blocks = inputs.chunks(rows_at_once(network) * network.architecture().inputs);
        blocks.flat_map(|inputs| values(model.forward(inputs, |_, _| {}))).collect()
    }

    /// With a copy of the network for each row, one backward pass gives an output's slopes on all rows.
    fn jacobian(&mut self, network: &Network, inputs: &[f64]) -> Vec<f64> {
        let shape = network.architecture();
        let mut jacobian = Vec::new();
        for inputs in inputs.chunks((VALUES_AT_ONCE / shape.weight_count()).max(1) * shape.inputs) {
            let rows = inputs.len() / shape.inputs;
            let slopes_of = |output: usize| {
                let model = Model::recorded(network, rows);
                model.gradients(model.forward(inputs, |_, _| {}).narrow(2, output, 1).sum().backward())
            };
            let slopes: Vec<_> = (0..shape.outputs).map(slopes_of).collect();
            jacobian.extend((0..rows).flat_map(|row| slopes.iter().flat_map(move |output| &output[row])));
        }
        jacobian
    }
}
