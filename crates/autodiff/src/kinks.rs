//! Rows on which rounding decides the slope of a ReLU, so that two right gradients may differ.

use std::iter::zip;

use bp::{Activation, Network, Samples};

use crate::Burn;
use crate::rows::pick;
use crate::twin::rows_at_once;

/// The rows that are on no kink; `None` if all are. A net input is on the kink when it is below a share
/// `width` of the terms that it sums.
pub(crate) fn rows_off_kinks(network: &Network, samples: &Samples, width: f64) -> Option<Samples> {
    let blocks = samples.inputs().chunks(rows_at_once(network) * samples.input_count());
    let on_kink: Vec<bool> = blocks.flat_map(|inputs| on_kink(network, inputs, width)).collect();
    pick(samples, (0..samples.len()).filter(|&row| !on_kink[row]))
}

fn on_kink(network: &Network, inputs: &[f64], width: f64) -> Vec<bool> {
    let architecture = network.architecture();
    let mut on_kink = vec![false; inputs.len() / architecture.inputs];
    if architecture.layers().all(|layer| layer.activation != Activation::Relu) {
        return on_kink;
    }
    // The size to which each value's rounding error is proportional.
    let mut sizes: Vec<f64> = inputs.iter().map(|input| input.abs()).collect();
    for (layer, trace) in zip(architecture.layers(), Burn.forward(network, inputs)) {
        let units = network.weights()[layer.weights()].chunks_exact(layer.weights_per_unit());
        let rows = zip(sizes.chunks_exact(layer.inputs), trace.net_inputs.chunks_exact(layer.units));
        for (on_kink, (sizes, net_inputs)) in zip(&mut on_kink, rows) {
            // A sum of zeros is exact everywhere, and stays in: there every version takes the slope 0.
            let is_near_zero = |(unit, net_input): (&[f64], &f64)| {
                let terms = zip(unit, sizes.iter().chain(&[1.0])).map(|(weight, size)| weight.abs() * size);
                net_input.abs() < width * terms.sum::<f64>()
            };
            *on_kink |=
                layer.activation == Activation::Relu && zip(units.clone(), net_inputs).any(is_near_zero);
        }
        let size = |output: &f64| match layer.activation {
            Activation::Relu if *output == 0.0 => 0.0,
            _ => output.abs().max(1.0),
        };
        sizes = trace.outputs.iter().map(size).collect();
    }
    on_kink
}
