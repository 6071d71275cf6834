//! `traingd`, `traingdm`, `traingda` and `traingdx`.

use std::iter::zip;

use super::performance::{Performance, Point};
use super::trainer::{Trainer, moved};
use crate::objective::Objective;
use crate::rate::AdaptiveRate;
use crate::update::Number;
use crate::{Job, Parameter, Stop};

/// `ΔW = mc · ΔW − (1 − mc) · lr · g`. With an adaptive rate, a step that raises the error too far is undone.
pub(super) struct GradientDescent {
    performance: Performance,
    point: Point,
    rate: f64,
    momentum: f64,
    adaptive: Option<AdaptiveRate>,
    /// The last `ΔW`; `None` at the start and after an undo, when the next step is `−lr · g`.
    step: Option<Vec<f64>>,
}

impl GradientDescent {
    pub(super) fn new(job: &Job, objective: &mut dyn Objective) -> Self {
        let (performance, point) = Performance::start(job, objective);
        Self {
            performance,
            point,
            rate: job.training.value(Parameter::LearningRate),
            momentum: job.training.value(Parameter::Momentum),
            adaptive: AdaptiveRate::of(&job.training),
            step: None,
        }
    }
}

impl Trainer for GradientDescent {
    fn state(&self) -> (&[f64], f64) {
        (&self.point.weights, self.point.mse)
    }

    fn epoch(&mut self, objective: &mut dyn Objective) -> Result<(), Stop> {
        self.performance.check_slope(&self.point)?;
        let mut step: Vec<f64> = self.point.gradient.iter().map(|slope| -self.rate * slope).collect();
        for (step, last) in zip(&mut step, self.step.take().unwrap_or_default()) {
            *step = (self.momentum * last + (1.0 - self.momentum) * *step).flushed(f64::TINY);
        }
        let trial = self.performance.at(moved(&self.point.weights, 1.0, &step), objective);
        if let Some(adaptive) = &self.adaptive {
            self.rate *= adaptive.factor(self.point.performance, trial.performance);
            if adaptive.rose_too_far(self.point.performance, trial.performance) {
                return Ok(());
            }
        }
        (self.point, self.step) = (trial, Some(step));
        Ok(())
    }
}
