//! A student's back-propagation with a classic mistake, caught by burn, and then put right.
//!
//! `cargo run --release -p bpcast-autodiff --example wrong_gradient`

use autodiff::check_gradient;
use bp::{Activation, Architecture, Network, Samples};

fn sigmoid(net_input: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-net_input))
}

/// The gradient of a 2-2-1 network on one sample. `output_delta` gets the output and the target.
fn by_hand(network: &Network, sample: &Samples, output_delta: fn(f64, f64) -> f64) -> Vec<f64> {
    let (w, x, target) = (network.weights(), sample.inputs(), sample.targets()[0]);
    let hidden = [sigmoid(w[0] * x[0] + w[1] * x[1] + w[2]), sigmoid(w[3] * x[0] + w[4] * x[1] + w[5])];
    let output = sigmoid(w[6] * hidden[0] + w[7] * hidden[1] + w[8]);

    let delta = output_delta(output, target);
    let [first, second] = [0, 1].map(|j| hidden[j] * (1.0 - hidden[j]) * delta * w[6 + j]);
    [
        [first * x[0], first * x[1], first],
        [second * x[0], second * x[1], second],
        [delta * hidden[0], delta * hidden[1], delta],
    ]
    .concat()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let architecture =
        Architecture::new(2, &[2], 1).with_activations(Activation::Sigmoid, Activation::Sigmoid);
    let network = Network::new(architecture, vec![0.5, -0.4, 0.1, 0.9, 1.0, -0.2, -1.2, 1.1, 0.3])?;
    let sample = Samples::from_rows([([0.8, 0.3], [1.0])])?;

    println!("With δ = −(d − O):");
    let careless = |network: &Network, sample: &Samples| by_hand(network, sample, |o, d| -(d - o));
    let fault = check_gradient(&network, &sample, careless).err().ok_or("the mistake went unnoticed")?;
    println!("{fault}");

    println!("\nWith δ = −(d − O) O (1 − O):");
    let careful =
        |network: &Network, sample: &Samples| by_hand(network, sample, |o, d| -(d - o) * o * (1.0 - o));
    let comparison = check_gradient(&network, &sample, careful)?;
    println!("the gradient agrees with burn's to {:.1e}", comparison.relative_gap());
    Ok(())
}
