//! The time of one epoch on each version.
//!
//! Other processes can only add time, and seldom to a short piece of work. So pieces are timed many times
//! over, and each counts at its fastest.

use std::{cell::RefCell, time::Instant};

use autodiff::Burn;
use bp::{
    Algorithm, Batch, Derivatives, Job, Network, Parameter, Precision, Samples, Training, plain::Plain,
};

/// The first warms up, and the fastest of the rest counts.
pub(super) const EPOCHS: usize = 4;
/// The networks that share the kernel, as a configuration's repeats do by default.
pub(super) const SHARED: usize = 8;
/// The kernel gets about this much of [`bp::work_per_epoch`], which is a millisecond or so.
const KERNEL_WORK: f64 = 3e7;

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

/// Notes the time after each call.
struct Stopwatch<'a> {
    derivatives: &'a mut dyn Derivatives,
    mark: &'a dyn Fn(),
}

impl Stopwatch<'_> {
    fn marked<T>(&mut self, call: impl FnOnce(&mut dyn Derivatives) -> T) -> T {
        let result = call(self.derivatives);
        (self.mark)();
        result
    }
}

impl Derivatives for Stopwatch<'_> {
    fn gradient(&mut self, network: &Network, inputs: &[f64], targets: &[f64]) -> (f64, Vec<f64>) {
        self.marked(|derivatives| derivatives.gradient(network, inputs, targets))
    }

    fn absolute_gradient(&mut self, network: &Network, inputs: &[f64], targets: &[f64]) -> Vec<f64> {
        self.marked(|derivatives| derivatives.absolute_gradient(network, inputs, targets))
    }

    fn outputs(&mut self, network: &Network, inputs: &[f64]) -> Vec<f64> {
        self.marked(|derivatives| derivatives.outputs(network, inputs))
    }

    fn jacobian(&mut self, network: &Network, inputs: &[f64]) -> Vec<f64> {
        self.marked(|derivatives| derivatives.jacobian(network, inputs))
    }
}

fn on_derivatives(derivatives: &mut dyn Derivatives, job: &Job, samples: &Samples) -> Option<f64> {
    let (began, marks, mut epochs) = (Instant::now(), RefCell::new(Vec::new()), Vec::new());
    let mark = || marks.borrow_mut().push(began.elapsed().as_secs_f64());
    let mut end_epoch = |_, _: &[f64]| {
        mark();
        epochs.push(marks.take());
        mark();
    };
    bp::train_with(&mut Stopwatch { derivatives, mark: &mark }, job, samples, None, &mut end_epoch).ok()?;
    fastest_pieces(epochs.get(1..)?)
}

/// An epoch's seconds, from the times at which each epoch began and ended its pieces. Epochs with extra
/// pieces retried a step, and are left out.
fn fastest_pieces(epochs: &[Vec<f64>]) -> Option<f64> {
    let marks = epochs.iter().map(Vec::len).min()?;
    let alike = || epochs.iter().filter(|epoch| epoch.len() == marks);
    (1..marks).map(|mark| alike().map(|epoch| epoch[mark] - epoch[mark - 1]).reduce(f64::min)).sum()
}

fn on_kernel(job: &Job, samples: &Samples, networks: usize, precision: Precision) -> Option<f64> {
    let mut job = job.clone();
    job.training.precision = precision;
    let work = bp::work_per_epoch(job.start.architecture(), &job.training, samples.len());
    job.training.epochs = ((KERNEL_WORK / work) as usize).clamp(2 * EPOCHS, 200);
    let (began, mut ends) = (Instant::now(), Vec::new());
    let mut note = |network, _| ends.push((network, began.elapsed().as_secs_f64()));
    bp::train_many_with(&vec![job; networks], samples, None, &mut note).ok()?;
    fastest_epoch(&ends)
}

/// From which network ended an epoch when. Between two ends of one network, each that shares its vectors
/// also ends one.
fn fastest_epoch(ends: &[(usize, f64)]) -> Option<f64> {
    let since_last = |index: usize| {
        let (network, time) = ends[index];
        let last = ends[..index].iter().rposition(|end| end.0 == network)?;
        Some((time - ends[last].1) / (index - last) as f64)
    };
    (0..ends.len()).filter_map(since_last).reduce(f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interruption_in_every_epoch_and_a_retried_step_add_no_time() {
        let epochs = [vec![0.0, 51.0, 53.0], vec![53.0, 54.0, 96.0], vec![96.0, 96.5, 97.0, 97.5]];
        assert_eq!(fastest_pieces(&epochs), Some(3.0));
        assert_eq!(fastest_pieces(&[]), None);
    }

    #[test]
    fn networks_that_train_together_share_an_epochs_time() {
        let together = [(1, 4.0), (0, 4.0), (1, 50.0), (0, 50.0), (1, 54.0), (0, 54.0)];
        let in_turn = [(0, 2.0), (0, 30.0), (1, 31.0), (1, 33.0)];
        assert_eq!([fastest_epoch(&together), fastest_epoch(&in_turn)], [Some(2.0); 2]);
        assert_eq!(fastest_epoch(&[(0, 1.0), (1, 2.0)]), None);
    }
}
