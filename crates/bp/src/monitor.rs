//! What happens between epochs, whatever the trainer: the curve, the best weights and the decision to stop.

use serde::{Deserialize, Serialize};

use crate::objective::{Objective, Part};
use crate::{Job, Layout, Network};

/// A longer learning curve keeps every second epoch, then every fourth, and so on.
pub(crate) const MAX_CURVE_POINTS: usize = 2048;

/// Why training ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    /// The epoch limit was reached.
    Epochs,
    /// The training error reached the goal.
    Goal,
    /// The validation error had not improved within the patience.
    Validation,
    /// The gradient was shorter than `min_grad`.
    Gradient,
    /// No step lowered the error before `mu` passed `mu_max`.
    Mu,
    /// An error or a weight was not finite.
    Diverged,
}

impl Stop {
    /// The name used in result files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Epochs => "epochs",
            Self::Goal => "goal",
            Self::Validation => "validation",
            Self::Gradient => "gradient",
            Self::Mu => "mu",
            Self::Diverged => "diverged",
        }
    }
}

/// The errors at one epoch, in the training's precision.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CurvePoint {
    /// The epoch; 0 is the untrained network.
    pub epoch: usize,
    /// The mean squared error on the training rows after this epoch. With batches smaller than all rows
    /// it is the error met during the epoch, each row's from just before its update, as that costs nothing.
    pub train_mse: f64,
    /// The mean squared error on the validation rows after this epoch, under early stopping.
    pub validation_mse: Option<f64>,
}

/// The outcome of training one network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trained {
    /// The weights after `best_epoch` epochs. They are finite even if training then diverged.
    pub network: Network,
    /// The epochs completed. One that diverged or found no step is not counted.
    pub epochs: usize,
    /// The epoch with the least validation error under early stopping, and otherwise `epochs`.
    pub best_epoch: usize,
    /// Why training ended.
    pub stop: Stop,
    /// The mean squared error of `network` over the training rows and outputs, in `f64`.
    /// It can be infinite only after [`Stop::Diverged`].
    pub train_mse: f64,
    /// The errors from epoch 0 to the last, thinned evenly once there are more than 2,048.
    pub curve: Vec<CurvePoint>,
}

/// Follows one job from epoch 0 to its end.
pub(crate) struct Monitor<'a> {
    job: &'a Job,
    stops_early: bool,
    latest: Option<CurvePoint>,
    best_weights: Vec<f64>,
    best_epoch: usize,
    best_validation_mse: f64,
    failures: usize,
    curve: Vec<CurvePoint>,
    curve_spacing: usize,
}

impl<'a> Monitor<'a> {
    pub(crate) fn new(job: &'a Job, objective: &dyn Objective) -> Self {
        Self {
            job,
            stops_early: job.training.patience > 0 && objective.samples(Part::Validation).is_some(),
            latest: None,
            best_weights: job.start.weights.clone(),
            best_epoch: 0,
            best_validation_mse: f64::INFINITY,
            failures: 0,
            curve: Vec::new(),
            curve_spacing: 1,
        }
    }

    /// The epochs completed.
    pub(crate) fn epochs(&self) -> usize {
        self.latest.map_or(0, |point| point.epoch)
    }

    /// Takes the start, and then the outcome of each epoch. `Err` ends training.
    pub(crate) fn record(
        &mut self,
        weights: &[f64],
        train_mse: f64,
        objective: &mut dyn Objective,
    ) -> Result<(), Stop> {
        if !weights.iter().fold(train_mse.is_finite(), |finite, weight| finite & weight.is_finite()) {
            return Err(Stop::Diverged);
        }
        let validation_mse = self.stops_early.then(|| objective.mse(weights, Part::Validation));
        if validation_mse.is_some_and(|mse| !mse.is_finite()) {
            return Err(Stop::Diverged);
        }
        let epoch = self.latest.map_or(0, |point| point.epoch + 1);
        self.extend_curve(CurvePoint { epoch, train_mse, validation_mse });
        match validation_mse {
            Some(mse) if mse >= self.best_validation_mse => {
                self.failures += usize::from(mse > self.best_validation_mse);
            }
            _ => {
                self.best_weights.copy_from_slice(weights);
                self.best_validation_mse = validation_mse.unwrap_or(f64::INFINITY);
                (self.best_epoch, self.failures) = (epoch, 0);
            }
        }
        if self.meets_goal(weights, train_mse, objective) {
            Err(Stop::Goal)
        } else if epoch >= self.job.training.epochs {
            Err(Stop::Epochs)
        } else if self.stops_early && self.failures >= self.job.training.patience {
            Err(Stop::Validation)
        } else {
            Ok(())
        }
    }

    fn meets_goal(&self, weights: &[f64], train_mse: f64, objective: &mut dyn Objective) -> bool {
        /// Covers the rounding in `f32`, so that the slower exact error is needed only near the goal.
        const MARGIN: f64 = 1.01;
        let training = &self.job.training;
        if training.goal == 0.0 {
            return false;
        }
        let mse = match Layout::of(training, objective.rows()) {
            Layout::FullBatch => train_mse,
            _ => objective.mse(weights, Part::Training),
        };
        mse <= MARGIN * training.goal && objective.exact_mse(weights) <= training.goal
    }

    fn extend_curve(&mut self, point: CurvePoint) {
        self.latest = Some(point);
        if point.epoch.is_multiple_of(self.curve_spacing) {
            self.curve.push(point);
        }
        if self.curve.len() > MAX_CURVE_POINTS {
            self.curve_spacing *= 2;
            self.curve.retain(|point| point.epoch.is_multiple_of(self.curve_spacing));
        }
    }

    pub(crate) fn finish(mut self, stop: Stop, objective: &mut dyn Objective) -> Trained {
        if self.curve.last() != self.latest.as_ref() {
            self.curve.extend(self.latest);
        }
        let mse = objective.exact_mse(&self.best_weights);
        // The bits of a NaN differ between CPUs, so none is returned.
        let (stop, train_mse) = if mse.is_finite() { (stop, mse) } else { (Stop::Diverged, f64::INFINITY) };
        Trained {
            epochs: self.epochs(),
            network: Network {
                architecture: self.job.start.architecture.clone(),
                weights: self.best_weights,
            },
            best_epoch: self.best_epoch,
            stop,
            train_mse,
            curve: self.curve,
        }
    }
}
