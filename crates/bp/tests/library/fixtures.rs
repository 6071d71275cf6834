//! Seeded networks and samples, and comparisons that NaN fails.

use std::iter::zip;

use bp::{Activation, Algorithm, Architecture, Init, Job, Network, Parameter, Samples, Training};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

pub(crate) struct Random(ChaCha8Rng);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// From `least` to `most`, both included.
    pub(crate) fn count(&mut self, least: usize, most: usize) -> usize {
        least + self.0.next_u32() as usize % (most - least + 1)
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.count(0, choices.len() - 1)]
    }

    /// Uniform within `±bound`.
    pub(crate) fn values(&mut self, count: usize, bound: f64) -> Vec<f64> {
        (0..count).map(|_| bound * (self.0.next_u64() as i64) as f64 / i64::MAX as f64).collect()
    }

    /// Up to four hidden layers, with any activations.
    pub(crate) fn architecture(&mut self, inputs: usize, outputs: usize) -> Architecture {
        let hidden: Vec<usize> = (0..self.count(0, 4)).map(|_| self.count(1, 9)).collect();
        Architecture::new(inputs, &hidden, outputs)
            .with_activations(self.pick(&Activation::ALL), self.pick(&Activation::ALL))
    }

    pub(crate) fn network(&mut self, architecture: &Architecture) -> Network {
        Network::new(architecture.clone(), self.values(architecture.weight_count(), 1.0)).unwrap()
    }

    /// A smooth function of the inputs, plus noise within `±noise`.
    pub(crate) fn samples(&mut self, rows: usize, inputs: usize, outputs: usize, noise: f64) -> Samples {
        let (values, mut targets) = (self.values(rows * inputs, 1.0), self.values(rows * outputs, noise));
        for (row, targets) in zip(values.chunks(inputs), targets.chunks_mut(outputs)) {
            for (output, target) in targets.iter_mut().enumerate() {
                *target += libm::sin(2.0 * row[0] + output as f64) * row[inputs - 1];
            }
        }
        Samples::new(values, targets, inputs, outputs).unwrap()
    }
}

pub(crate) fn training(algorithm: Algorithm, epochs: usize, settings: &[(Parameter, f64)]) -> Training {
    let mut training = Training::new(algorithm);
    training.epochs = epochs;
    settings.iter().fold(training, |training, &(parameter, value)| training.with(parameter, value).unwrap())
}

/// One hidden layer of sigmoids from a Nguyen-Widrow start.
pub(crate) fn job(samples: &Samples, hidden: usize, repeat: u64, training: &Training) -> Job {
    let architecture = Architecture::new(samples.input_count(), &[hidden], samples.output_count());
    Job {
        start: Network::random(&architecture, Init::NguyenWidrow, samples, 1, repeat),
        training: training.clone(),
    }
}

/// Every value is within `tolerance` x max(1, the length of `expected`).
#[track_caller]
pub(crate) fn assert_close(found: &[f64], expected: &[f64], tolerance: f64, context: impl std::fmt::Debug) {
    assert_eq!(found.len(), expected.len(), "{context:?}");
    let allowed = tolerance * expected.iter().map(|value| value * value).sum::<f64>().sqrt().max(1.0);
    for (index, (found, expected)) in zip(found, expected).enumerate() {
        assert!((found - expected).abs() <= allowed, "value {index} is {found}, not {expected}: {context:?}");
    }
}
