//! Training one network or many.

use crate::monitor::Monitor;
use crate::objective::Objective;
use crate::{Error, Job, Network, Samples, Simd, Trained, Training, check, trainers};

impl Network {
    /// Trains a copy of this network on `samples`; MATLAB's `train`. With `validation` rows and a patience
    /// above 0 it stops early, and returns the weights that did best on them.
    pub fn train(
        &self,
        training: &Training,
        samples: &Samples,
        validation: Option<&Samples>,
    ) -> Result<Trained, Error> {
        let job = Job { start: self.clone(), training: training.clone() };
        Ok(train_many(&[job], samples, validation)?.remove(0))
    }
}

/// Trains any mix of networks on the calling thread, and returns the results in the order of `jobs`.
///
/// Jobs of one shape that update per sample or in mini-batches share SIMD vectors, so eight cost about
/// as much as one. No result depends, even in its last bit, on the other jobs or on the CPU.
pub fn train_many(
    jobs: &[Job],
    training: &Samples,
    validation: Option<&Samples>,
) -> Result<Vec<Trained>, Error> {
    train_many_with(jobs, training, validation, &mut |_, _| {})
}

/// [`train_many`], calling `progress` with a job's index and the number of epochs that it has just added.
pub fn train_many_with(
    jobs: &[Job],
    training: &Samples,
    validation: Option<&Samples>,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Vec<Trained>, Error> {
    Simd::best().train_many_with(jobs, training, validation, progress)
}

pub(crate) fn check_job(job: &Job, training: &Samples, validation: Option<&Samples>) -> Result<(), Error> {
    let architecture = job.start.architecture();
    check(architecture, &job.training)?;
    training.check_fit(architecture)?;
    validation.map_or(Ok(()), |samples| samples.check_fit(architecture))
}

/// Runs the job's trainer until it or its monitor stops. `observer` sees each completed epoch.
pub(crate) fn train_alone(
    job: &Job,
    objective: &mut dyn Objective,
    observer: &mut dyn FnMut(usize, &[f64]),
) -> Trained {
    let mut monitor = Monitor::new(job, objective);
    let mut trainer = trainers::start(job, objective);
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
