//! `bp`, `bp-adaptive` and `adam`, for one network at a time.

use super::trainer::Trainer;
use crate::objective::{Objective, Part};
use crate::rate::RateRule;
use crate::update::Learner;
use crate::{Job, Stop};

pub(super) struct Stochastic {
    learner: Learner<f64>,
    rule: Option<RateRule>,
    batch: usize,
    /// With the full batch, this and `mse` belong to the current weights between epochs.
    gradient: Vec<f64>,
    mse: f64,
}

impl Stochastic {
    pub(super) fn new(job: &Job, objective: &mut dyn Objective) -> Self {
        let (weights, rows) = (job.start.weights(), objective.rows());
        let batch = job.training.batch.size(rows);
        let mut gradient = vec![0.0; weights.len()];
        let mse = if batch == rows {
            objective.gradient(weights, 0..rows, &mut gradient)
        } else {
            objective.mse(weights, Part::Training)
        };
        Self { learner: Learner::new(job), rule: RateRule::of(&job.training), batch, gradient, mse }
    }

    fn update(&mut self) {
        let gain = self.learner.gain(1);
        self.gradient.iter_mut().for_each(|slope| *slope *= gain);
        self.learner.update(&self.gradient);
    }

    /// Updates once, and returns the error from before the update.
    fn full_batch(&mut self, objective: &mut dyn Objective) -> f64 {
        self.update();
        self.learner.flush();
        let mse = objective.gradient(&self.learner.weights, 0..self.batch, &mut self.gradient);
        std::mem::replace(&mut self.mse, mse)
    }

    /// Updates after each batch, and returns the error met on the way.
    fn batches(&mut self, objective: &mut dyn Objective) -> f64 {
        let rows = objective.rows();
        let mut squares = 0.0;
        for first in (0..rows).step_by(self.batch) {
            let batch = first..rows.min(first + self.batch);
            squares +=
                batch.len() as f64 * objective.gradient(&self.learner.weights, batch, &mut self.gradient);
            self.update();
        }
        self.learner.flush();
        self.mse = squares / rows as f64;
        self.mse
    }
}

impl Trainer for Stochastic {
    fn state(&self) -> (&[f64], f64) {
        (&self.learner.weights, self.mse)
    }

    fn epoch(&mut self, objective: &mut dyn Objective) -> Result<(), Stop> {
        let error =
            if self.batch == objective.rows() { self.full_batch(objective) } else { self.batches(objective) };
        if let Some(rule) = &mut self.rule {
            self.learner.rate *= rule.after_epoch(error);
        }
        Ok(())
    }
}
