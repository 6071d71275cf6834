//! `trainrp`: resilient back-propagation (Riedmiller and Braun, 1993), without backtracking.

use std::iter::zip;

use super::performance::{Performance, Point};
use super::trainer::Trainer;
use crate::objective::Objective;
use crate::{Job, Parameter, Stop};

/// Each weight moves against its gradient by a step of its own, which grows while the sign holds.
pub(super) struct Resilient {
    performance: Performance,
    point: Point,
    increase: f64,
    decrease: f64,
    max_step: f64,
    /// Each weight's step, and the sign of its last gradient.
    steps: Vec<(f64, f64)>,
}

fn sign(value: f64) -> f64 {
    f64::from(value > 0.0) - f64::from(value < 0.0)
}

impl Resilient {
    pub(super) fn new(job: &Job, objective: &mut dyn Objective) -> Self {
        let (performance, point) = Performance::start(job, objective);
        let initial_step = job.training.value(Parameter::InitialStep);
        Self {
            increase: job.training.value(Parameter::StepIncrease),
            decrease: job.training.value(Parameter::StepDecrease),
            max_step: job.training.value(Parameter::MaxStep),
            // As in MATLAB, the first gradient agrees with itself, so the first step has already grown.
            steps: point.gradient.iter().map(|&slope| (initial_step, sign(slope))).collect(),
            performance,
            point,
        }
    }
}

impl Trainer for Resilient {
    fn state(&self) -> (&[f64], f64) {
        (&self.point.weights, self.point.mse)
    }

    fn epoch(&mut self, objective: &mut dyn Objective) -> Result<(), Stop> {
        self.performance.check_slope(&self.point)?;
        let mut weights = std::mem::take(&mut self.point.weights);
        for ((weight, &slope), (step, last_sign)) in
            zip(zip(&mut weights, &self.point.gradient), &mut self.steps)
        {
            let factor = match sign(slope) * *last_sign {
                1.0 => self.increase,
                -1.0 => self.decrease,
                _ => 1.0,
            };
            (*step, *last_sign) = ((*step * factor).min(self.max_step), sign(slope));
            *weight -= *step * sign(slope);
        }
        self.point = self.performance.at(weights, objective);
        Ok(())
    }
}
