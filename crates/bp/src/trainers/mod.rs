//! The training algorithms. Each is a state machine for one network that asks an `Objective` for errors
//! and derivatives, so the same code runs on the kernel, the plain version and autodiff.

mod conjugate_gradient;
mod gradient_descent;
mod marquardt;
mod performance;
mod resilient;
mod stochastic;
pub(crate) mod update;

use crate::algorithm::Family;
use crate::objective::Objective;
use crate::{Job, Stop};

pub(crate) trait Trainer {
    /// The current weights and the error to record for them.
    fn state(&self) -> (&[f64], f64);

    /// Trains for one epoch, or says why no step can be taken.
    fn epoch(&mut self, objective: &mut dyn Objective) -> Result<(), Stop>;
}

/// The job's trainer, at epoch 0.
pub(crate) fn start(job: &Job, objective: &mut dyn Objective) -> Box<dyn Trainer> {
    match job.training.algorithm.family() {
        Family::Stochastic(_) => Box::new(stochastic::Stochastic::new(job, objective)),
        Family::GradientDescent => Box::new(gradient_descent::GradientDescent::new(job, objective)),
        Family::Resilient => Box::new(resilient::Resilient::new(job, objective)),
        Family::ConjugateGradient => Box::new(conjugate_gradient::ConjugateGradient::new(job, objective)),
        Family::Marquardt => Box::new(marquardt::Marquardt::new(job, objective)),
    }
}

/// `from + distance · direction`.
fn moved(from: &[f64], distance: f64, direction: &[f64]) -> Vec<f64> {
    from.iter().zip(direction).map(|(from, direction)| from + distance * direction).collect()
}
