//! Random starting weights.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::{Activation, Architecture, Layer, Network, Samples};

/// How starting weights are drawn, or [searched for](crate::Search).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Init {
    /// Spreads the units' active regions over the range of their inputs; MATLAB's `initnw`.
    /// A linear layer is drawn as by [`Init::Uniform`]. MATLAB does that for ReLU layers too; here they are spread.
    NguyenWidrow,
    /// Uniform within `±√(6 / (inputs + units))`, with biases of 0.
    Xavier,
    /// Uniform on (-1, 1); MATLAB's `rands`.
    Uniform,
    /// The best of as many Nguyen-Widrow starts as the other searches try: their fair control.
    BestRandom,
    /// A genetic algorithm, as in "GA-BP".
    Ga,
    /// A particle swarm, as in "PSO-BP".
    Pso,
}

impl Init {
    /// Every initialiser.
    pub const ALL: [Self; 6] =
        [Self::NguyenWidrow, Self::Xavier, Self::Uniform, Self::BestRandom, Self::Ga, Self::Pso];

    /// The name used in experiment files.
    pub fn name(self) -> &'static str {
        match self {
            Self::NguyenWidrow => "nguyen-widrow",
            Self::Xavier => "xavier",
            Self::Uniform => "uniform",
            Self::BestRandom => "best-random",
            Self::Ga => "ga",
            Self::Pso => "pso",
        }
    }
}

impl Network {
    /// An untrained network; MATLAB's `newff` and `init`. Each `seed` and `repeat` gives its own start,
    /// the same on any machine. Of `samples`, only the range of each input is used. For a search, this is the
    /// first start that it tries.
    ///
    /// This allocates every weight, so [`check`](crate::check) an untrusted architecture first.
    pub fn random(
        architecture: &Architecture,
        init: Init,
        samples: &Samples,
        seed: u64,
        repeat: u64,
    ) -> Self {
        Self::drawn(architecture, init, samples, &mut stream(seed, repeat))
    }

    pub(crate) fn drawn(
        architecture: &Architecture,
        init: Init,
        samples: &Samples,
        random: &mut ChaCha8Rng,
    ) -> Self {
        let mut weights: Vec<f64> = (0..architecture.weight_count()).map(|_| uniform(random)).collect();
        let mut ranges = samples.input_ranges().to_vec();
        for layer in architecture.layers() {
            let weights = &mut weights[layer.weights()];
            match init {
                Init::NguyenWidrow | Init::BestRandom | Init::Ga | Init::Pso => {
                    nguyen_widrow(&layer, &ranges, weights)
                }
                Init::Xavier => xavier(&layer, weights),
                Init::Uniform => {}
            }
            ranges = vec![output_range(layer.activation); layer.units];
        }
        if let Some(output) =
            architecture.layers().last().filter(|layer| layer.activation == Activation::Relu)
        {
            start_alive(&output, &mut weights[output.weights()]);
        }
        Self { architecture: architecture.clone(), weights }
    }
}

/// One repeat's random numbers.
pub(crate) fn stream(seed: u64, repeat: u64) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(repeat);
    random
}

/// An odd multiple of 2⁻⁵² in (-1, 1), so never 0.
pub(crate) fn uniform(random: &mut ChaCha8Rng) -> f64 {
    (random.next_u64() >> 11 | 1) as f64 * f64::EPSILON - 1.0
}

/// The outputs that the next layer should expect.
fn output_range(activation: Activation) -> (f64, f64) {
    match activation {
        Activation::Sigmoid | Activation::Relu => (0.0, 1.0),
        Activation::Tanh | Activation::Linear => (-1.0, 1.0),
    }
}

/// A ReLU output that is off on every row has no gradient, and nor has anything behind it. So such a
/// layer starts with small weights, in the middle of the targets' range.
fn start_alive(layer: &Layer, weights: &mut [f64]) {
    for unit in weights.chunks_exact_mut(layer.weights_per_unit()) {
        unit.iter_mut().for_each(|weight| *weight *= 0.1 / layer.inputs as f64);
        unit[layer.inputs] = 0.5;
    }
}

fn xavier(layer: &Layer, weights: &mut [f64]) {
    let bound = (6.0 / (layer.inputs + layer.units) as f64).sqrt();
    for unit in weights.chunks_exact_mut(layer.weights_per_unit()) {
        unit.iter_mut().for_each(|weight| *weight *= bound);
        unit[layer.inputs] = 0.0;
    }
}

/// Gives each of `S` units on `R` inputs weights of length `0.7 S^(1/R)` and an evenly spaced bias,
/// then stretches both from inputs and net inputs in [-1, 1] to their real ranges.
fn nguyen_widrow(layer: &Layer, ranges: &[(f64, f64)], weights: &mut [f64]) {
    let active_net_input = match layer.activation {
        Activation::Sigmoid => 4.0,
        Activation::Tanh => 2.0,
        Activation::Relu => 1.0,
        Activation::Linear => return,
    };
    let length = active_net_input * 0.7 * libm::pow(layer.units as f64, 1.0 / layer.inputs as f64);
    for (index, unit) in weights.chunks_exact_mut(layer.weights_per_unit()).enumerate() {
        let position =
            if layer.units > 1 { 2.0 * index as f64 / (layer.units - 1) as f64 - 1.0 } else { 0.0 };
        let mut bias = length * position * unit[0].signum();
        let drawn = &mut unit[..layer.inputs];
        let drawn_length = drawn.iter().map(|weight| weight * weight).sum::<f64>().sqrt();
        for (weight, &(least, greatest)) in drawn.iter_mut().zip(ranges) {
            let half_width = greatest / 2.0 - least / 2.0;
            let centre = least + half_width;
            let is_constant = half_width < 1e-100;
            *weight *= length / drawn_length / if is_constant { centre.abs().max(1.0) } else { half_width };
            bias -= *weight * centre;
        }
        unit[layer.inputs] = bias;
    }
}
