//! Networks of one shape side by side, one in each lane. No sum crosses lanes, so neither a network's
//! place nor its neighbours can change its result.

use std::iter::zip;

use super::mini_batch::MiniBatch;
use super::packed::Operand;
use super::per_sample::PerSample;
use super::vector::{Vector, compiled};
use crate::trainers::update::Learner;
use crate::{Algorithm, Architecture, Job, Layout, Parameter, Samples, Training};

/// The updates between two calls of [`Bundle::flush`].
pub(super) const FLUSH_INTERVAL: usize = 256;

/// The code that an epoch runs. Jobs can share vectors if they agree in this, in shape and in precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Routine {
    PerSample,
    PerSampleWithMomentum,
    PerSampleWithDecay,
    MiniBatch { rows: usize, is_adam: bool },
}

impl Routine {
    /// `None` for the full batch, where lanes are rows.
    pub(crate) fn of(training: &Training, rows: usize) -> Option<Self> {
        let uses = |parameter| training.value(parameter) != 0.0;
        Some(match Layout::of(training, rows) {
            Layout::FullBatch => return None,
            Layout::MiniBatch => Self::MiniBatch {
                rows: training.batch.size(rows),
                is_adam: training.algorithm == Algorithm::Adam,
            },
            Layout::PerSample if uses(Parameter::WeightDecay) => Self::PerSampleWithDecay,
            Layout::PerSample if uses(Parameter::Momentum) => Self::PerSampleWithMomentum,
            Layout::PerSample => Self::PerSample,
        })
    }
}

/// A vector's worth of networks.
pub(super) struct Bundle<V> {
    pub(super) learner: Learner<V>,
    /// The squared errors met since the last flush.
    pub(super) recent_squares: V,
    /// Those met earlier in this epoch, for each lane. A long sum in `f32` would lose its digits.
    squares: Vec<f64>,
}

impl<V: Vector> Bundle<V> {
    pub(super) fn flush(&mut self) {
        compiled!(self.recent_squares, self.learner.flush());
        for (lane, squares) in self.squares.iter_mut().enumerate() {
            *squares += self.recent_squares[lane].into();
        }
        self.recent_squares = self.recent_squares.constant(0.0);
    }
}

pub(super) trait Epoch<V> {
    /// The network's index of each of a bundle's weights, if they are stored in another order.
    fn order(&self) -> Option<Vec<usize>> {
        None
    }

    /// Shows every row to each bundle, and flushes it at the end.
    fn run(&mut self, bundles: &mut [Bundle<V>]);
}

/// Numbered slots that each hold a network under training.
pub(crate) trait Lanes {
    /// Starts a job in a slot that is in use, or in the first one that is not.
    fn load(&mut self, slot: usize, job: &Job);
    /// Moves a network, with all that its trainer remembers.
    fn relocate(&mut self, from: usize, to: usize);
    /// Trains the first `slots` networks for one epoch.
    fn epoch(&mut self, slots: usize);
    /// Writes a network's weights, and returns the sum of the squared errors that it met in the last epoch.
    fn read(&self, slot: usize, weights: &mut [f64]) -> f64;
    /// The last `ΔW` of a network with momentum.
    fn last_changes(&self, slot: usize) -> Vec<f64>;
    fn scale_rate(&mut self, slot: usize, factor: f64);
}

pub(super) struct Bundles<V> {
    zero: V,
    bundles: Vec<Bundle<V>>,
    order: Vec<usize>,
    epoch: Box<dyn Epoch<V>>,
}

impl<V: Vector> Bundles<V> {
    pub(super) fn new(zero: V, architecture: &Architecture, routine: Routine, samples: &Samples) -> Self {
        let epoch: Box<dyn Epoch<V>> = match routine {
            Routine::MiniBatch { rows, .. } => Box::new(MiniBatch::new(zero, architecture, samples, rows)),
            _ if architecture.hidden.is_empty() => Box::new(MiniBatch::new(zero, architecture, samples, 1)),
            Routine::PerSample => Box::new(PerSample::new::<false, false>(zero, architecture, samples)),
            Routine::PerSampleWithMomentum => {
                Box::new(PerSample::new::<true, false>(zero, architecture, samples))
            }
            Routine::PerSampleWithDecay => {
                Box::new(PerSample::new::<true, true>(zero, architecture, samples))
            }
        };
        let order = epoch.order().unwrap_or_else(|| (0..architecture.weight_count()).collect());
        Self { zero, bundles: Vec::new(), order, epoch }
    }

    /// One lane of a value for each weight, in the network's order.
    fn extract(&self, vectors: &[V], lane: usize, values: &mut [f64]) {
        zip(&self.order, vectors).for_each(|(&index, vector)| values[index] = vector[lane].into());
    }
}

impl<V: Vector> Lanes for Bundles<V> {
    fn load(&mut self, slot: usize, job: &Job) {
        let weights: Vec<f64> = self.order.iter().map(|&index| job.start.weights()[index]).collect();
        if slot / V::LANES == self.bundles.len() {
            let learner = Learner::new(job.training.algorithm, weights.len(), self.zero);
            self.bundles.push(Bundle { learner, recent_squares: self.zero, squares: vec![0.0; V::LANES] });
        }
        let learner = &mut self.bundles[slot / V::LANES].learner;
        learner.load(&weights, &job.training, |vector, value| vector.set(slot % V::LANES, value));
    }

    fn relocate(&mut self, from: usize, to: usize) {
        let source = self.bundles[from / V::LANES].learner.numbers();
        let numbers: Vec<V::Real> = source.map(|vector| vector[from % V::LANES]).collect();
        for (vector, number) in zip(self.bundles[to / V::LANES].learner.numbers(), numbers) {
            vector[to % V::LANES] = number;
        }
    }

    fn epoch(&mut self, slots: usize) {
        let bundles = &mut self.bundles[..slots.div_ceil(V::LANES)];
        bundles.iter_mut().for_each(|bundle| bundle.squares.fill(0.0));
        self.epoch.run(bundles);
    }

    fn read(&self, slot: usize, weights: &mut [f64]) -> f64 {
        let (bundle, lane) = (&self.bundles[slot / V::LANES], slot % V::LANES);
        self.extract(&bundle.learner.weights, lane, weights);
        bundle.squares[lane]
    }

    fn last_changes(&self, slot: usize) -> Vec<f64> {
        let mut changes = vec![0.0; self.order.len()];
        self.extract(&self.bundles[slot / V::LANES].learner.velocities, slot % V::LANES, &mut changes);
        changes
    }

    fn scale_rate(&mut self, slot: usize, factor: f64) {
        let (rate, lane) = (&mut self.bundles[slot / V::LANES].learner.rate, slot % V::LANES);
        rate.set(lane, rate[lane].into() * factor);
    }
}
