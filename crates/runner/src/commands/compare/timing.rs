//! The time of one epoch on each version.

use std::time::Instant;

use autodiff::Burn;
use bp::{Algorithm, Batch, Derivatives, Job, Parameter, Precision, Samples, Training, plain::Plain};

/// The first warms up, and the fastest of the rest counts.
pub(super) const EPOCHS: usize = 4;
/// The networks that share the kernel, as a configuration's repeats do by default.
pub(super) const SHARED: usize = 8;
/// The kernel gets about this much of [`bp::work_per_epoch`], so that setting up costs little beside it.
const KERNEL_WORK: f64 = 1e7;

/// Seconds for one epoch of one network; none where training ended too soon to tell.
pub(super) struct Timing {
    pub(super) config: usize,
    pub(super) network: String,
    pub(super) algorithm: Algorithm,
    /// The rows behind each update.
    pub(super) batch: usize,
    pub(super) rows: usize,
    pub(super) burn: Option<f64>,
    pub(super) plain: Option<f64>,
    /// Like for like: one network, in `f64`.
    pub(super) kernel: Option<f64>,
    /// As in a sweep: one of [`SHARED`] networks, in the trainer's default precision.
    pub(super) sweep: Option<f64>,
}

/// A training whose rate is too small to diverge at, since the rate does not change an epoch's time.
pub(super) fn training(algorithm: Algorithm, batch: Batch) -> Training {
    let training = Training::new(algorithm);
    let mut training = training.clone().with(Parameter::LearningRate, 1e-5).unwrap_or(training);
    (training.batch, training.epochs) = (batch, EPOCHS);
    training
}

impl Timing {
    pub(super) fn measure(config: usize, job: &Job, samples: &Samples) -> Self {
        let Training { algorithm, batch, .. } = job.training;
        Self {
            config,
            network: super::case::shape(job.start.architecture()),
            algorithm,
            batch: batch.size(samples.len()),
            rows: samples.len(),
            burn: on_derivatives(&mut Burn, job, samples),
            plain: on_derivatives(&mut Plain, job, samples),
            kernel: on_kernel(job, samples, 1, Precision::F64),
            sweep: on_kernel(job, samples, SHARED, algorithm.default_precision()),
        }
    }
}

fn on_derivatives(derivatives: &mut dyn Derivatives, job: &Job, samples: &Samples) -> Option<f64> {
    let mut ends = Vec::new();
    bp::train_with(derivatives, job, samples, None, &mut |_, _| ends.push(Instant::now())).ok()?;
    ends.windows(2).map(|pair| (pair[1] - pair[0]).as_secs_f64()).reduce(f64::min)
}

fn on_kernel(job: &Job, samples: &Samples, networks: usize, precision: Precision) -> Option<f64> {
    let mut job = job.clone();
    job.training.precision = precision;
    let work = bp::work_per_epoch(job.start.architecture(), &job.training, samples.len());
    job.training.epochs = ((KERNEL_WORK / work) as usize).clamp(EPOCHS, 1000);
    let jobs = vec![job; networks];
    let once = |_| {
        let began = Instant::now();
        let epochs: usize =
            bp::train_many(&jobs, samples, None).ok()?.iter().map(|trained| trained.epochs).sum();
        (epochs > 0).then(|| began.elapsed().as_secs_f64() / epochs as f64)
    };
    (1..EPOCHS).filter_map(once).reduce(f64::min)
}
