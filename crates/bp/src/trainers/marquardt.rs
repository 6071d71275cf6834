//! `trainlm` and `trainbr`: Levenberg-Marquardt, plain and with Bayesian regularisation
//! (Foresee and Hagan, 1997).

use std::iter::zip;

use super::performance::check_gradient;
use super::trainer::{Trainer, moved};
use crate::matrix::{Algebra, dot};
use crate::normal_equations::{NormalEquations, Solver};
use crate::objective::{Objective, Part};
use crate::{Algorithm, Job, Parameter, Stop, Training};

const MIN_MU: f64 = 1e-20;

/// Minimises `β · SSE + α · Σ W²` by solving `(β JᵀJ + (μ + α) I) ΔW = β Jᵀe − α W`.
/// `trainlm` fixes `β` at `1 / N` and `α` by the weight decay; `trainbr` estimates both after each step.
pub(super) struct Marquardt {
    training: Training,
    weights: Vec<f64>,
    mse: f64,
    /// `N`: rows x outputs.
    errors: f64,
    mu: f64,
    alpha: f64,
    beta: f64,
    solver: Solver,
}

impl Marquardt {
    pub(super) fn new(job: &Job, objective: &mut dyn Objective, algebra: &dyn Algebra) -> Self {
        let errors = (objective.rows() * objective.outputs()) as f64;
        let mut trainer = Self {
            training: job.training.clone(),
            weights: job.start.weights.clone(),
            mse: objective.mse(&job.start.weights, Part::Training),
            errors,
            mu: job.training.value(Parameter::Mu),
            alpha: job.training.value(Parameter::WeightDecay) / objective.outputs() as f64,
            beta: 1.0 / errors,
            solver: Solver::new(algebra),
        };
        if trainer.is_bayesian() {
            trainer.balance(trainer.weights.len() as f64);
        }
        trainer
    }

    fn is_bayesian(&self) -> bool {
        self.training.algorithm == Algorithm::Trainbr
    }

    fn cost(&self, weights: &[f64], mse: f64) -> f64 {
        self.beta * self.errors * mse + self.alpha * dot(weights, weights)
    }

    /// `α = γ / (2 Σ W²)` and `β = (N − γ) / (2 SSE)`, for `γ` effective parameters.
    fn balance(&mut self, gamma: f64) {
        let usable = |value: f64| if value > 0.0 && value.is_finite() { value } else { 1.0 };
        self.alpha = usable(gamma / (2.0 * dot(&self.weights, &self.weights)));
        self.beta = usable((self.errors - gamma) / (2.0 * self.errors * self.mse));
    }

    /// `γ = P − α tr((β JᵀJ + α I)⁻¹)`, unless rounding has left that matrix singular.
    fn effective_parameters(&mut self, equations: &NormalEquations) -> Option<f64> {
        let ridge = self.alpha / self.beta;
        Some(self.weights.len() as f64 - ridge * self.solver.trace_of_inverse(equations, ridge)?)
    }

    /// The weights that the current `μ` leads to, with their error, if they cost less.
    fn try_step(
        &mut self,
        equations: &NormalEquations,
        pull: &[f64],
        objective: &mut dyn Objective,
    ) -> Option<(Vec<f64>, f64)> {
        let step = self.solver.solve(equations, (self.mu + self.alpha) / self.beta, pull)?;
        let weights = moved(&self.weights, 1.0, &step);
        let mse = objective.mse(&weights, Part::Training);
        (self.cost(&weights, mse) < self.cost(&self.weights, self.mse)).then_some((weights, mse))
    }
}

impl Trainer for Marquardt {
    fn state(&self) -> (&[f64], f64) {
        (&self.weights, self.mse)
    }

    fn epoch(&mut self, objective: &mut dyn Objective) -> Result<(), Stop> {
        // Both sides of the equation are divided by β, which leaves JᵀJ as it comes.
        let equations = objective.normal_equations(&self.weights);
        let ridge = self.alpha / self.beta;
        let pull: Vec<f64> =
            zip(equations.vector(), &self.weights).map(|(pull, weight)| pull - ridge * weight).collect();
        let gradient_length = 2.0 * dot(&pull, &pull).sqrt() / self.errors;
        check_gradient(gradient_length, self.training.value(Parameter::MinGradient))?;
        (self.weights, self.mse) = loop {
            if self.mu > self.training.value(Parameter::MaxMu) {
                return Err(Stop::Mu);
            }
            match self.try_step(&equations, &pull, objective) {
                Some(better) => break better,
                None => self.mu = (self.mu * self.training.value(Parameter::MuIncrease)).max(MIN_MU),
            }
        };
        self.mu = (self.mu * self.training.value(Parameter::MuDecrease)).max(MIN_MU);
        if self.is_bayesian()
            && let Some(gamma) = self.effective_parameters(&equations)
        {
            self.balance(gamma);
        }
        Ok(())
    }
}
