//! The training algorithms. Each is a state machine for one network that asks an `Objective` for errors
//! and derivatives, so the same code runs on the kernel, the plain version and autodiff.

mod conjugate_gradient;
mod gradient_descent;
mod marquardt;
mod performance;
mod resilient;
mod stochastic;
mod trainer;

use self::trainer::Trainer;
use crate::algorithm::Family;
use crate::matrix::Algebra;
use crate::monitor::Monitor;
use crate::objective::Objective;
use crate::{Job, Trained};

/// Runs the job's trainer until it or its monitor stops. `observer` sees each completed epoch.
pub(crate) fn train_alone(
    job: &Job,
    objective: &mut dyn Objective,
    algebra: &dyn Algebra,
    observer: &mut dyn FnMut(usize, &[f64]),
) -> Trained {
    let mut monitor = Monitor::new(job, objective);
    let mut trainer = start(job, objective, algebra);
    loop {
        let (weights, mse) = trainer.state();
        let completed = monitor.epochs();
        let verdict = monitor.record(weights, mse, objective);
        if monitor.epochs() > completed {
            observer(monitor.epochs(), weights);
        }
        if let Err(stop) = verdict.and_then(|()| trainer.epoch(objective)) {
            return monitor.finish(stop, objective);
        }
    }
}

/// The job's trainer, at epoch 0.
fn start(job: &Job, objective: &mut dyn Objective, algebra: &dyn Algebra) -> Box<dyn Trainer> {
    match job.training.algorithm.family() {
        Family::Stochastic(_) => Box::new(stochastic::Stochastic::new(job, objective)),
        Family::GradientDescent => Box::new(gradient_descent::GradientDescent::new(job, objective)),
        Family::Resilient => Box::new(resilient::Resilient::new(job, objective)),
        Family::ConjugateGradient => Box::new(conjugate_gradient::ConjugateGradient::new(job, objective)),
        Family::Marquardt => Box::new(marquardt::Marquardt::new(job, objective, algebra)),
    }
}
