//! Seeded networks and samples.

use bp::{Activation, Architecture, Network, Samples};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

pub(crate) struct Cases(ChaCha8Rng);

impl Cases {
    pub(crate) fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// From 1 to `most`.
    pub(crate) fn count(&mut self, most: usize) -> usize {
        1 + self.0.next_u32() as usize % most
    }

    /// Between -1 and 1.
    fn values(&mut self, count: usize) -> Vec<f64> {
        (0..count).map(|_| self.0.next_u64() as i64 as f64 / i64::MAX as f64).collect()
    }

    /// A random shape for every pair of activations at each depth from one to four hidden layers.
    pub(crate) fn every_kind(&mut self, widest: usize) -> Vec<Architecture> {
        let mut architectures = Vec::new();
        for depth in 1..=4 {
            for (activation, output) in
                Activation::ALL.into_iter().flat_map(|a| Activation::ALL.map(|b| (a, b)))
            {
                let hidden: Vec<usize> = (0..depth).map(|_| self.count(widest)).collect();
                let shape = Architecture::new(self.count(widest), &hidden, self.count(4));
                architectures.push(shape.with_activations(activation, output));
            }
        }
        architectures
    }

    pub(crate) fn problem(&mut self, architecture: &Architecture, rows: usize) -> (Network, Samples) {
        let Architecture { inputs, outputs, .. } = *architecture;
        let network = Network::new(architecture.clone(), self.values(architecture.weight_count()));
        let samples = Samples::new(self.values(rows * inputs), self.values(rows * outputs), inputs, outputs);
        (network.unwrap(), samples.unwrap())
    }
}

/// The network with each weight passed through `change`.
pub(crate) fn changed(network: &Network, change: impl Fn(autodiff::Place, f64) -> f64) -> Network {
    let places = autodiff::Place::all(network.architecture());
    let weights = places.zip(network.weights()).map(|(place, &weight)| change(place, weight));
    Network::new(network.architecture().clone(), weights.collect()).unwrap()
}

/// Written apart from the crate's own comparison, which it is used to test.
#[track_caller]
pub(crate) fn assert_agrees(found: &[f64], expected: &[f64], tolerance: f64, case: &dyn std::fmt::Debug) {
    let allowed = tolerance * expected.iter().map(|value| value * value).sum::<f64>().sqrt().max(1.0);
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= allowed, "value {index} is {found}, not {expected}, in {case:?}");
    }
}
