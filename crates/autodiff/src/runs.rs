//! Whole training runs from one start on each gradient, and why they end where they do.

use std::iter::zip;

use bp::plain::Plain;
use bp::{Activation, Algorithm, Derivatives, Job, Network, Precision, Samples, Stop, Trained};

use crate::agreement::{gap, largest, largest_gap};
use crate::check::{Kernel, few_rows};
use crate::fair::{fairly, nudged, with_weights};
use crate::rows::spaced;
use crate::study::gradients;
use crate::{Burn, Comparison, Mismatch};

/// Runs end together when no weight differs by more than this.
pub const RUN_TOLERANCE: f64 = 1e-9;

/// A gap over this many times the control's is more than magnified rounding.
const BEYOND_ROUNDING: f64 = 1e6;
/// An error that has grown this many times is on its way to overflowing.
const BLOWN_UP: f64 = 1e6;
/// The epochs at which the gradients are compared again.
const CHECKPOINTS: usize = 8;
/// A saturated unit's slope is known to about 1e-16, and larger weights than this can magnify that too far.
const LARGEST_CHECKED_WEIGHT: f64 = 1e3;
const MOST_KEPT_EPOCHS: usize = 1024;
const MOST_KEPT_WEIGHTS: usize = 1 << 22;

/// The runs after one epoch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EpochGap {
    /// 0 is the start.
    pub epoch: usize,
    /// The mean squared error on the plain gradient, as in [`bp::CurvePoint`].
    pub plain_mse: f64,
    /// The same on burn's.
    pub burn_mse: f64,
    /// The largest gap between a weight of the two.
    pub weight_gap: f64,
    /// The same between the plain run and the control, if that lasted as long.
    pub control_gap: Option<f64>,
}

impl EpochGap {
    /// The gap between the two mean squared errors.
    pub fn loss_gap(&self) -> f64 {
        gap(self.plain_mse, self.burn_mse)
    }
}

/// How the runs ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// Within [`RUN_TOLERANCE`].
    Together,
    /// Apart, and so did the control: training magnifies any rounding.
    Chaotic,
    /// Apart though the control did not, under a trainer or activation that makes yes-or-no decisions.
    Forked,
    /// The error overflowed, or grew a millionfold.
    Diverged,
    /// Something differs from the plain version by more than rounding: what, and where.
    Mismatch(&'static str, Mismatch),
}

/// Four runs in `f64`: on the plain gradient, on burn's, on the kernel, and a control, which is the plain
/// run again with the last bits of its starting weights changed.
#[derive(Clone, Debug)]
pub struct TwinRuns {
    /// The epochs that the plain run and burn's both completed, evenly thinned past 1,024.
    pub curve: Vec<EpochGap>,
    /// The epochs of the plain run.
    pub epochs: usize,
    /// The largest gap between the last weights of the plain run and of burn's.
    pub burn_gap: f64,
    /// The same for the kernel.
    pub kernel_gap: f64,
    /// The same for the control.
    pub control_gap: f64,
    /// The gap between the last mean squared errors of the plain run and of burn's.
    pub loss_gap: f64,
    /// What the gaps mean.
    pub outcome: Outcome,
}

impl TwinRuns {
    /// Trains `job` four times, without early stopping.
    pub fn of(job: &Job, samples: &Samples) -> Result<Self, bp::Error> {
        let mut job = job.clone();
        job.training.precision = Precision::F64;
        let plain = Run::of(&mut Plain, &job, samples)?;
        let burn = Run::of(&mut Burn, &job, samples)?;
        let control = Run::of(&mut Plain, &Job { start: nudged(&job.start), ..job.clone() }, samples)?;
        let kernel = job.start.train(&job.training, samples, None)?;
        let ends =
            Ends { plain: &plain.trained, burn: &burn.trained, kernel: &kernel, control: &control.trained };
        let point = |(index, ((epoch, weights), (_, burn_weights))): (usize, (&Kept, &Kept))| {
            Some(EpochGap {
                epoch: *epoch,
                plain_mse: plain.mse_at(*epoch)?,
                burn_mse: burn.mse_at(*epoch)?,
                weight_gap: largest_gap(weights, burn_weights),
                control_gap: control.kept.get(index).map(|(_, control)| largest_gap(weights, control)),
            })
        };
        Ok(Self {
            curve: zip(&plain.kept, &burn.kept).enumerate().filter_map(point).collect(),
            epochs: plain.trained.epochs,
            burn_gap: ends.gap(ends.burn),
            kernel_gap: ends.gap(ends.kernel),
            control_gap: ends.gap(ends.control),
            loss_gap: gap(ends.plain.train_mse, ends.burn.train_mse),
            outcome: burn.mismatch_on_the_way(&job, samples).unwrap_or_else(|| ends.outcome(&job)),
        })
    }
}

/// An epoch with its weights.
type Kept = (usize, Vec<f64>);

struct Run {
    trained: Trained,
    kept: Vec<Kept>,
}

impl Run {
    fn of(derivatives: &mut dyn Derivatives, job: &Job, samples: &Samples) -> Result<Self, bp::Error> {
        let most = (MOST_KEPT_WEIGHTS / job.start.weights().len()).min(MOST_KEPT_EPOCHS);
        // A power of two, so that these epochs are among those of bp's thinned curve.
        let spacing = job.training.epochs.div_ceil(most).next_power_of_two();
        let mut kept = vec![(0, job.start.weights().to_vec())];
        let trained = bp::train_with(derivatives, job, samples, None, &mut |epoch, weights| {
            kept.extend(epoch.is_multiple_of(spacing).then(|| (epoch, weights.to_vec())));
        })?;
        Ok(Self { trained, kept })
    }

    fn mse_at(&self, epoch: usize) -> Option<f64> {
        let curve = &self.trained.curve;
        curve.binary_search_by_key(&epoch, |point| point.epoch).ok().map(|index| curve[index].train_mse)
    }

    /// Runs that drift apart prove nothing, so the gradients are compared at shared weights along this one.
    fn mismatch_on_the_way(&self, job: &Job, samples: &Samples) -> Option<Outcome> {
        let (kernel, rows) = (Kernel::of(&job.training, samples), few_rows(&job.start, samples));
        let test = |network: &Network, rows: &Samples| {
            let versions = gradients(network, rows, &kernel);
            let mut named = versions.named().into_iter();
            named.find_map(|(name, comparison)| Some(Outcome::Mismatch(name, comparison.mismatch()?)))
        };
        spaced(self.kept.len(), CHECKPOINTS)
            .map(|index| &self.kept[index].1)
            .filter(|weights| largest(weights.iter().copied()) <= LARGEST_CHECKED_WEIGHT)
            .find_map(|weights| {
                fairly(&with_weights(&job.start, weights.clone()), &rows, test, Option::is_none).0
            })
    }
}

struct Ends<'a> {
    plain: &'a Trained,
    burn: &'a Trained,
    kernel: &'a Trained,
    control: &'a Trained,
}

impl Ends<'_> {
    fn gap(&self, other: &Trained) -> f64 {
        largest_gap(self.plain.network.weights(), other.network.weights())
    }

    fn outcome(&self, job: &Job) -> Outcome {
        let (architecture, weights) = (job.start.architecture(), self.plain.network.weights());
        let first_mse = self.plain.curve.first().map_or(0.0, |point| point.train_mse);
        let gap = self.gap(self.burn).max(self.gap(self.kernel));
        let rounding = BEYOND_ROUNDING * self.gap(self.control);
        if self.plain.stop == Stop::Diverged || self.plain.train_mse > BLOWN_UP * first_mse.max(1.0) {
            return Outcome::Diverged;
        } else if gap <= RUN_TOLERANCE {
            return Outcome::Together;
        } else if gap <= rounding {
            return Outcome::Chaotic;
        }
        let is_smooth =
            matches!(job.training.algorithm, Algorithm::Bp | Algorithm::Traingd | Algorithm::Traingdm)
                && architecture.layers().all(|layer| layer.activation != Activation::Relu);
        // With no decision to go the other way, a kernel that leaves while burn stays has a wrong update.
        if is_smooth && BEYOND_ROUNDING * self.gap(self.burn) < gap && self.kernel.stop == self.plain.stop {
            let found = self.kernel.network.weights();
            let comparison = Comparison::between(architecture, found, weights, RUN_TOLERANCE * 1e3);
            if let Some(mismatch) = comparison.mismatch().filter(|_| self.kernel.epochs == self.plain.epochs)
            {
                return Outcome::Mismatch("the kernel's trained network", mismatch);
            }
        }
        Outcome::Forked
    }
}

#[cfg(test)]
mod tests {
    use bp::{Architecture, Init, Parameter, Training};

    use super::*;

    #[test]
    fn a_kernel_with_a_wrong_update_is_not_excused_as_chaos() {
        let samples = Samples::from_rows([([0.0], [1.0]), ([1.0], [3.0])]).unwrap();
        let start = Network::random(&Architecture::new(1, &[2], 1), Init::Xavier, &samples, 1, 0);
        let mut training = Training::new(Algorithm::Bp);
        training.epochs = 20;
        let right = start.train(&training, &samples, None).unwrap();
        let too_fast = training.clone().with(Parameter::LearningRate, 0.0101).unwrap();
        let wrong = start.train(&too_fast, &samples, None).unwrap();
        let ends = Ends { plain: &right, burn: &right, kernel: &wrong, control: &right };
        assert!(matches!(ends.outcome(&Job { start, training }), Outcome::Mismatch(..)));
    }
}
