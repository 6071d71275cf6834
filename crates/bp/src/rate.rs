//! How the learning rate changes from epoch to epoch.

use std::f64::consts::FRAC_PI_2;

use crate::{Parameter, Training};

/// The rule for the rate of `bp`, `bp-adaptive` or `adam`.
pub(crate) enum RateRule {
    Adaptive(AdaptiveRate),
    /// Along half a cosine, towards `last` times the first rate.
    Falling {
        last: f64,
        epochs: usize,
        done: usize,
    },
}

impl RateRule {
    /// `None` if the rate is fixed.
    pub(crate) fn of(training: &Training) -> Option<Self> {
        let last = training.get(Parameter::FinalRate).filter(|&last| last < 1.0);
        let falling = last.map(|last| Self::Falling { last, epochs: training.epochs, done: 0 });
        AdaptiveRate::of(training).map(Self::Adaptive).or(falling)
    }

    /// The factor on the rate after an epoch that met this error.
    pub(crate) fn after_epoch(&mut self, error: f64) -> f64 {
        match self {
            Self::Adaptive(adaptive) => adaptive.after_epoch(error),
            Self::Falling { last, epochs, done } => {
                // `(1 + cos 2x) / 2`, in the form that never rounds to zero.
                let share = |done: usize| {
                    let cosine = libm::cos(FRAC_PI_2 * done as f64 / *epochs as f64);
                    *last + (1.0 - *last) * cosine * cosine
                };
                *done += 1;
                share(*done) / share(*done - 1)
            }
        }
    }
}

/// Equation (9): the rate grows when the error falls, and shrinks when it rises too far.
pub(crate) struct AdaptiveRate {
    increase: f64,
    decrease: f64,
    max_error_increase: f64,
    last_error: Option<f64>,
}

impl AdaptiveRate {
    /// `None` if the algorithm's rate is fixed.
    pub(crate) fn of(training: &Training) -> Option<Self> {
        Some(Self {
            increase: training.get(Parameter::RateIncrease)?,
            decrease: training.get(Parameter::RateDecrease)?,
            max_error_increase: training.get(Parameter::MaxErrorIncrease)?,
            last_error: None,
        })
    }

    pub(crate) fn rose_too_far(&self, old_error: f64, new_error: f64) -> bool {
        new_error.is_nan() || new_error > self.max_error_increase * old_error
    }

    pub(crate) fn factor(&self, old_error: f64, new_error: f64) -> f64 {
        if self.rose_too_far(old_error, new_error) {
            self.decrease
        } else if new_error < old_error {
            self.increase
        } else {
            1.0
        }
    }

    /// The factor after an epoch that met this error. The first has nothing to compare with.
    fn after_epoch(&mut self, error: f64) -> f64 {
        self.last_error.replace(error).map_or(1.0, |last| self.factor(last, error))
    }
}
