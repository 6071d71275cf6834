//! Refusing a job that cannot be trained.

use crate::{Architecture, Batch, Error, Job, Loss, MAX_JACOBIAN_WEIGHTS, Samples, Training};

/// Whether such a network can be trained in this way. Training makes the same check.
pub fn check(architecture: &Architecture, training: &Training) -> Result<(), Error> {
    architecture.check()?;
    let (algorithm, weights) = (training.algorithm, architecture.weight_count());
    if algorithm.uses_jacobian() && weights > MAX_JACOBIAN_WEIGHTS {
        return Err(Error::MatrixTooLarge { algorithm, weights });
    }
    if algorithm.default_batch().is_none() && training.batch != Batch::Full {
        return Err(Error::FullBatchOnly(algorithm));
    }
    if algorithm.default_batch().is_none() && training.loss != Loss::Squared {
        return Err(Error::SquaresOnly(algorithm));
    }
    if training.batch == Batch::Samples(0) {
        return Err(Error::OutOfRange { setting: "batch", expected: "at least 1", value: 0.0 });
    }
    if !(0.0..f64::INFINITY).contains(&training.goal) {
        let expected = "a finite number, at least 0";
        return Err(Error::OutOfRange { setting: "goal", expected, value: training.goal });
    }
    Ok(())
}

pub(crate) fn check_job(job: &Job, training: &Samples, validation: Option<&Samples>) -> Result<(), Error> {
    let architecture = job.start.architecture();
    check(architecture, &job.training)?;
    training.check_fit(architecture)?;
    validation.map_or(Ok(()), |samples| samples.check_fit(architecture))
}
