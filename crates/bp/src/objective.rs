//! The questions that a trainer may ask. The kernel answers them, and so does any `Derivatives`.

use std::ops::Range;

use crate::{NormalEquations, Samples};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Part {
    Training,
    Validation,
}

impl Part {
    pub(crate) fn of<T>(self, training: T, validation: Option<T>) -> Option<T> {
        match self {
            Self::Training => Some(training),
            Self::Validation => validation,
        }
    }
}

/// The error of one architecture on fixed samples, as a function of the weights.
pub(crate) trait Objective {
    fn samples(&self, part: Part) -> Option<&Samples>;

    /// The mean squared error in the working precision; NaN if there is no such part.
    fn mse(&mut self, weights: &[f64], part: Part) -> f64;

    /// The mean squared error on the training rows, in `f64`.
    fn exact_mse(&mut self, weights: &[f64]) -> f64;

    /// Writes the gradient of the mean loss over these training rows, and returns their mean squared error.
    fn gradient(&mut self, weights: &[f64], rows: Range<usize>, gradient: &mut [f64]) -> f64;

    /// The normal equations over all training rows.
    fn normal_equations(&mut self, weights: &[f64]) -> NormalEquations;

    /// The number of training rows.
    fn rows(&self) -> usize {
        self.samples(Part::Training).map_or(0, Samples::len)
    }

    /// The number of outputs.
    fn outputs(&self) -> usize {
        self.samples(Part::Training).map_or(0, Samples::output_count)
    }
}
