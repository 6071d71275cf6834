//! Slots for networks of one shape. Neither a network's slot nor its neighbours can change its result.

use std::iter::zip;

use super::alone::{ByRows, ByUnits};
use super::bundle::{Bundle, Epoch, Lane};
use super::mini_batch::{MiniBatch, Together};
use super::per_sample::PerSample;
use super::vector::{Real, Vector};
use crate::layout::Routine;
use crate::update::Learner;
use crate::{Architecture, Samples};

/// Numbered slots that each hold a network under training.
pub(crate) trait Lanes {
    /// Puts a network into a slot that is in use, or into the first one that is not.
    fn load(&mut self, slot: usize, learner: &Learner<f64>);
    /// A network, with all that its trainer remembers.
    fn save(&self, slot: usize) -> Learner<f64>;
    /// Trains the first `slots` networks for one epoch.
    fn epoch(&mut self, slots: usize);
    /// Writes a network's weights, and returns the sum of the squared errors that it met in the last epoch.
    fn read(&self, slot: usize, weights: &mut [f64]) -> f64;
    fn scale_rate(&mut self, slot: usize, factor: f64);
}

pub(super) struct Bundles<V> {
    zero: V,
    lane: Lane,
    outputs: usize,
    bundles: Vec<Bundle<V>>,
    vectors: usize,
    places: Vec<usize>,
    epoch: Box<dyn Epoch<V>>,
}

impl<V: Vector> Bundles<V> {
    pub(super) fn new(
        zero: V,
        architecture: &Architecture,
        routine: Routine,
        lane: Lane,
        samples: &Samples,
    ) -> Self {
        let in_batches = |passes| Box::new(MiniBatch::new(zero, passes, samples.len(), routine.batch()));
        let epoch: Box<dyn Epoch<V>> = match routine {
            _ if lane == Lane::Unit => in_batches(Box::new(ByUnits::new(zero, architecture, samples))),
            _ if lane == Lane::Row => {
                in_batches(Box::new(ByRows::new(zero, architecture, samples, routine.batch())))
            }
            Routine::PerSample(terms) if !architecture.hidden.is_empty() => {
                Box::new(PerSample::new(zero, architecture, samples, terms))
            }
            _ => in_batches(Box::new(Together::new(zero, architecture, samples))),
        };
        let (vectors, places) = epoch.places();
        Self { zero, lane, outputs: architecture.outputs, bundles: Vec::new(), vectors, places, epoch }
    }

    /// A slot's bundle, and its number among the networks there.
    fn find(&self, slot: usize) -> (usize, usize) {
        (slot / self.lane.networks::<V>(), slot % self.lane.networks::<V>())
    }

    /// One network's value for each weight.
    fn extract(&self, vectors: &[V], network: usize, values: &mut [f64]) {
        for (value, &place) in zip(values, &self.places) {
            let (vector, lane) = self.lane.find::<V>(network, place);
            *value = vectors[vector][lane].into();
        }
    }
}

impl<V: Vector> Lanes for Bundles<V> {
    fn load(&mut self, slot: usize, learner: &Learner<f64>) {
        let (bundle, network) = self.find(slot);
        if bundle == self.bundles.len() {
            let width = self.lane.find::<V>(0, self.outputs - 1).0 + 1;
            self.bundles.push(Bundle {
                learner: learner.blank(self.vectors, self.zero),
                recent_squares: vec![self.zero; width],
                squares: vec![0.0; width * V::LANES],
            });
        }
        let target = &mut self.bundles[bundle].learner;
        for (vectors, values) in zip(target.lists_mut(), learner.lists()) {
            if self.lane != Lane::Network {
                // The padding of a network that diverged is no longer 0.
                vectors.fill(self.zero);
            }
            for (&value, &place) in zip(values, &self.places) {
                let (vector, lane) = self.lane.find::<V>(network, place);
                vectors[vector][lane] = Real::round_from(value);
            }
        }
        for (vector, value) in zip(target.settings_mut(), learner.settings()) {
            self.lane.all_of::<V>(network).for_each(|lane| vector[lane] = Real::round_from(value));
        }
    }

    fn save(&self, slot: usize) -> Learner<f64> {
        let (bundle, network) = self.find(slot);
        let source = &self.bundles[bundle].learner;
        let mut learner = source.blank(self.places.len(), 0.0);
        zip(source.lists(), learner.lists_mut()).for_each(|(from, to)| self.extract(from, network, to));
        zip(source.settings(), learner.settings_mut()).for_each(|(from, to)| *to = from[network].into());
        learner
    }

    fn epoch(&mut self, slots: usize) {
        let bundles = &mut self.bundles[..slots.div_ceil(self.lane.networks::<V>())];
        bundles.iter_mut().for_each(|bundle| bundle.squares.fill(0.0));
        self.epoch.run(bundles);
    }

    fn read(&self, slot: usize, weights: &mut [f64]) -> f64 {
        let (bundle, network) = self.find(slot);
        let Bundle { learner, squares, .. } = &self.bundles[bundle];
        self.extract(&learner.weights, network, weights);
        let places = (0..self.outputs).map(|output| self.lane.find::<V>(network, output));
        places.map(|(vector, lane)| squares[vector * V::LANES + lane]).sum()
    }

    fn scale_rate(&mut self, slot: usize, factor: f64) {
        let (bundle, network) = self.find(slot);
        let rate = &mut self.bundles[bundle].learner.rate;
        self.lane
            .all_of::<V>(network)
            .for_each(|lane| rate[lane] = Real::round_from(rate[lane].into() * factor));
    }
}
