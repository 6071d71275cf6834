//! One generation of starts with their errors, and the best that any generation has had.

use std::iter::zip;
use std::ops::ControlFlow;

use rand_chacha::ChaCha8Rng;

use super::Start;
use crate::init::{stream, uniform};
use crate::objective::{Objective, Part};
use crate::{Architecture, Init, Network, Precision, Samples, Simd};

/// Weights with their mean squared error, which is infinite if it is no number.
#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) weights: Vec<f64>,
    pub(super) error: f64,
}

pub(super) struct Flock<'a> {
    architecture: &'a Architecture,
    samples: &'a Samples,
    objective: Box<dyn Objective + 'a>,
    progress: &'a mut dyn FnMut() -> ControlFlow<()>,
    pub(super) random: ChaCha8Rng,
    pub(super) members: Vec<Candidate>,
    pub(super) best: Candidate,
    errors: Vec<f64>,
}

impl<'a> Flock<'a> {
    /// With no members yet. Until one has a finite error, the best is the ordinary start.
    pub(super) fn new(
        simd: Simd,
        architecture: &'a Architecture,
        samples: &'a Samples,
        (seed, repeat): (u64, u64),
        progress: &'a mut dyn FnMut() -> ControlFlow<()>,
    ) -> Self {
        let weights = Network::random(architecture, Init::NguyenWidrow, samples, seed, repeat).weights;
        // As validation rows they are packed once, however many they are.
        let objective =
            simd.kernels().of(Precision::F32).objective(architecture, samples, Some(samples), None);
        let (best, random) = (Candidate { weights, error: f64::INFINITY }, stream(seed, repeat));
        Self {
            architecture,
            samples,
            objective,
            progress,
            random,
            members: Vec::new(),
            best,
            errors: Vec::new(),
        }
    }

    /// A generation of ordinary starts.
    pub(super) fn draw(&mut self, count: usize) -> ControlFlow<()> {
        let mut start =
            |_| Network::drawn(self.architecture, Init::NguyenWidrow, self.samples, &mut self.random);
        self.members =
            (0..count).map(|at| Candidate { weights: start(at).weights, error: f64::NAN }).collect();
        self.evaluate()
    }

    /// Ends a generation, by finding each error that is NaN.
    pub(super) fn evaluate(&mut self) -> ControlFlow<()> {
        for member in self.members.iter_mut().filter(|member| member.error.is_nan()) {
            let error = self.objective.mse(&member.weights, Part::Validation);
            let is_usable = error.is_finite() && member.weights.iter().all(|weight| weight.is_finite());
            member.error = if is_usable { error } else { f64::INFINITY };
            if member.error < self.best.error {
                self.best = member.clone();
            }
            (self.progress)()?;
        }
        self.errors.push(self.best.error);
        ControlFlow::Continue(())
    }

    /// The width of each weight's range over the members: the unit of a move, whatever the inputs' scale.
    pub(super) fn ranges(&self) -> Vec<f64> {
        let mut ends = vec![(f64::INFINITY, f64::NEG_INFINITY); self.best.weights.len()];
        for member in &self.members {
            zip(&mut ends, &member.weights)
                .for_each(|(ends, &weight)| *ends = (ends.0.min(weight), ends.1.max(weight)));
        }
        ends.into_iter().map(|(least, greatest)| greatest - least).collect()
    }

    pub(super) fn into_best(self) -> Start {
        let network = Network { architecture: self.architecture.clone(), weights: self.best.weights };
        Start { network, errors: self.errors }
    }
}

/// Uniform on (0, 1).
pub(super) fn chance(random: &mut ChaCha8Rng) -> f64 {
    uniform(random).abs()
}
