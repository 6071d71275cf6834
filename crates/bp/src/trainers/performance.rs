//! What MATLAB's gradient trainers minimise: the mean squared error, plus any weight decay.

use std::iter::zip;

use crate::matrix::dot;
use crate::objective::Objective;
use crate::{Job, Parameter, Stop};

/// Weights, with the performance and its gradient there.
pub(super) struct Point {
    pub(super) weights: Vec<f64>,
    pub(super) mse: f64,
    pub(super) performance: f64,
    pub(super) gradient: Vec<f64>,
}

/// `2 / outputs` times the mean of `E` plus `λ/2 · Σ W²`, so that `λ` means the same as under `bp`.
pub(super) struct Performance {
    weight_decay: f64,
    min_gradient: f64,
}

impl Performance {
    /// The job's measure of performance, and its starting point.
    pub(super) fn start(job: &Job, objective: &mut dyn Objective) -> (Self, Point) {
        let performance = Self {
            weight_decay: job.training.value(Parameter::WeightDecay),
            min_gradient: job.training.value(Parameter::MinGradient),
        };
        let point = performance.at(job.start.weights.clone(), objective);
        (performance, point)
    }

    pub(super) fn at(&self, weights: Vec<f64>, objective: &mut dyn Objective) -> Point {
        let mut gradient = vec![0.0; weights.len()];
        let mse = objective.gradient(&weights, 0..objective.rows(), &mut gradient);
        let scale = 2.0 / objective.outputs() as f64;
        for (slope, weight) in zip(&mut gradient, &weights) {
            *slope = scale * (*slope + self.weight_decay * weight);
        }
        let performance = mse + scale * self.weight_decay / 2.0 * dot(&weights, &weights);
        Point { weights, mse, performance, gradient }
    }

    /// Stops training where the gradient has vanished or overflowed.
    pub(super) fn check_slope(&self, point: &Point) -> Result<(), Stop> {
        check_gradient(dot(&point.gradient, &point.gradient).sqrt(), self.min_gradient)
    }
}

pub(super) fn check_gradient(length: f64, min_gradient: f64) -> Result<(), Stop> {
    if !length.is_finite() {
        Err(Stop::Diverged)
    } else if length < min_gradient {
        Err(Stop::Gradient)
    } else {
        Ok(())
    }
}
