//! `trainscg`: scaled conjugate gradient (Møller, 1993). The comments number the paper's steps.

use super::performance::{Performance, Point};
use super::trainer::{Trainer, moved};
use crate::matrix::dot;
use crate::objective::Objective;
use crate::{Job, Parameter, Stop};

pub(super) struct ConjugateGradient {
    performance: Performance,
    point: Point,
    sigma: f64,
    /// The damping `λ`.
    lambda: f64,
    /// The search direction `p`.
    direction: Vec<f64>,
    /// `pᵀHp`, kept after a failed step since the direction has not changed.
    curvature: Option<f64>,
    epoch: usize,
}

fn downhill(point: &Point) -> Vec<f64> {
    point.gradient.iter().map(|slope| -slope).collect()
}

impl ConjugateGradient {
    pub(super) fn new(job: &Job, objective: &mut dyn Objective) -> Self {
        let (performance, point) = Performance::start(job, objective);
        Self {
            sigma: job.training.value(Parameter::Sigma),
            lambda: job.training.value(Parameter::Lambda),
            direction: downhill(&point),
            curvature: None,
            epoch: 0,
            performance,
            point,
        }
    }

    /// Step 2: `pᵀHp`, from the change in the gradient a short way along `p`.
    fn measure_curvature(&self, length: f64, objective: &mut dyn Objective) -> f64 {
        let distance = self.sigma / length;
        let near = self.performance.at(moved(&self.point.weights, distance, &self.direction), objective);
        dot(&self.direction, &moved(&near.gradient, -1.0, &self.point.gradient)) / distance
    }

    /// Step 7: moves to `next`, and restarts downhill once in as many epochs as there are weights.
    fn accept(&mut self, next: Point, descent: f64) {
        let mut direction = downhill(&next);
        if !self.epoch.is_multiple_of(direction.len()) {
            let beta =
                (dot(&next.gradient, &next.gradient) - dot(&next.gradient, &self.point.gradient)) / descent;
            direction = moved(&direction, beta, &self.direction);
        }
        (self.point, self.direction, self.curvature) = (next, direction, None);
    }
}

impl Trainer for ConjugateGradient {
    fn state(&self) -> (&[f64], f64) {
        (&self.point.weights, self.point.mse)
    }

    fn epoch(&mut self, objective: &mut dyn Objective) -> Result<(), Stop> {
        self.performance.check_slope(&self.point)?;
        self.epoch += 1;
        let length_squared = dot(&self.direction, &self.direction);
        let descent = -dot(&self.direction, &self.point.gradient);
        if descent * descent == 0.0 {
            return Err(Stop::Gradient);
        }
        let curvature =
            self.curvature.unwrap_or_else(|| self.measure_curvature(length_squared.sqrt(), objective));
        self.curvature = Some(curvature);

        // Steps 3 and 4: damp the curvature, by enough to make it positive.
        let mut damped = curvature + self.lambda * length_squared;
        if damped <= 0.0 {
            self.lambda = -2.0 * curvature / length_squared;
            damped = -curvature;
        }

        // Steps 5 and 6: go to the minimum of the parabola, and compare the gain with its promise.
        let trial =
            self.performance.at(moved(&self.point.weights, descent / damped, &self.direction), objective);
        let agreement = 2.0 * damped * (self.point.performance - trial.performance) / (descent * descent);
        if agreement >= 0.0 {
            self.accept(trial, descent);
        }

        // Steps 7 and 8: trust the parabola more or less.
        if !agreement.is_finite() {
            self.lambda *= 4.0;
        } else if agreement >= 0.75 {
            self.lambda = (self.lambda / 4.0).max(f64::MIN_POSITIVE);
        } else if agreement < 0.25 {
            self.lambda += damped * (1.0 - agreement) / length_squared;
        }
        // Unbounded damping means that rounding hides whatever slope is left.
        if self.lambda.is_finite() { Ok(()) } else { Err(Stop::Gradient) }
    }
}
