//! The table of trainers: their names, their defaults and the code that runs each.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Parameter::{self, *};
use crate::{Batch, Precision};

/// A training algorithm. Those named `Train…` are MATLAB's, and always take the full batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Algorithm {
    /// Standard back-propagation, equation (7), with optional momentum, equation (8).
    Bp,
    /// [`Bp`](Self::Bp) with the adaptive rate of equation (9).
    BpAdaptive,
    /// Adam (Kingma and Ba, 2015).
    Adam,
    /// Gradient descent.
    Traingd,
    /// Gradient descent with momentum.
    Traingdm,
    /// Gradient descent with an adaptive rate, which undoes a bad step.
    Traingda,
    /// Gradient descent with both.
    Traingdx,
    /// Resilient back-propagation.
    Trainrp,
    /// Scaled conjugate gradient.
    Trainscg,
    /// Levenberg-Marquardt.
    Trainlm,
    /// Levenberg-Marquardt with Bayesian regularisation.
    Trainbr,
}

/// Algorithms that share their code, and differ in the parameters that they have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// An update after each batch of the given default size.
    Stochastic(usize),
    GradientDescent,
    Resilient,
    ConjugateGradient,
    Marquardt,
}

type Defaults = &'static [(Parameter, f64)];

const RATE: Defaults = &[(LearningRate, 0.01)];
const DECAY: Defaults = &[(WeightDecay, 0.0)];
const STEADY: Defaults = &[(FinalRate, 1.0)];
const NO_MOMENTUM: Defaults = &[(Momentum, 0.0)];
const MOMENTUM: Defaults = &[(Momentum, 0.9)];
const ADAPTIVE: Defaults = &[(RateIncrease, 1.05), (RateDecrease, 0.7), (MaxErrorIncrease, 1.04)];
const ADAM: Defaults = &[(LearningRate, 0.001), (Beta1, 0.9), (Beta2, 0.999), (Epsilon, 1e-8)];
const FIRST_ORDER: Defaults = &[(WeightDecay, 0.0), (MinGradient, 1e-5)];
const RESILIENT: Defaults = &[(InitialStep, 0.07), (StepIncrease, 1.2), (StepDecrease, 0.5), (MaxStep, 50.0)];
const CONJUGATE: Defaults = &[(Sigma, 5e-5), (Lambda, 5e-7), (MinGradient, 1e-6)];
const MARQUARDT: Defaults = &[(MuDecrease, 0.1), (MuIncrease, 10.0), (MaxMu, 1e10), (MinGradient, 1e-7)];

impl Algorithm {
    /// Every algorithm.
    pub const ALL: [Self; 11] = [
        Self::Bp,
        Self::BpAdaptive,
        Self::Adam,
        Self::Traingd,
        Self::Traingdm,
        Self::Traingda,
        Self::Traingdx,
        Self::Trainrp,
        Self::Trainscg,
        Self::Trainlm,
        Self::Trainbr,
    ];

    fn entry(self) -> (&'static str, Family, &'static [Defaults]) {
        use Family::*;
        match self {
            Self::Bp => ("bp", Stochastic(1), &[RATE, NO_MOMENTUM, DECAY, STEADY]),
            Self::BpAdaptive => ("bp-adaptive", Stochastic(1), &[RATE, NO_MOMENTUM, DECAY, ADAPTIVE]),
            Self::Adam => ("adam", Stochastic(32), &[ADAM, DECAY, STEADY]),
            Self::Traingd => ("traingd", GradientDescent, &[RATE, FIRST_ORDER]),
            Self::Traingdm => ("traingdm", GradientDescent, &[RATE, MOMENTUM, FIRST_ORDER]),
            Self::Traingda => ("traingda", GradientDescent, &[RATE, ADAPTIVE, FIRST_ORDER]),
            Self::Traingdx => ("traingdx", GradientDescent, &[RATE, MOMENTUM, ADAPTIVE, FIRST_ORDER]),
            Self::Trainrp => ("trainrp", Resilient, &[RESILIENT, FIRST_ORDER]),
            Self::Trainscg => ("trainscg", ConjugateGradient, &[CONJUGATE, DECAY]),
            Self::Trainlm => ("trainlm", Marquardt, &[&[(Mu, 0.001)], MARQUARDT, DECAY]),
            Self::Trainbr => ("trainbr", Marquardt, &[&[(Mu, 0.005)], MARQUARDT]),
        }
    }

    /// The name used in experiment files.
    pub fn name(self) -> &'static str {
        self.entry().0
    }

    pub(crate) fn family(self) -> Family {
        self.entry().1
    }

    /// The default value of `parameter`, or `None` if this algorithm does not use it.
    pub fn default_of(self, parameter: Parameter) -> Option<f64> {
        let mut defaults = self.entry().2.iter().copied().flatten();
        defaults.find(|(used, _)| *used == parameter).map(|&(_, value)| value)
    }

    /// The default batch, or `None` if this algorithm always takes the full batch.
    pub fn default_batch(self) -> Option<Batch> {
        match self.family() {
            Family::Stochastic(samples) => Some(Batch::Samples(samples)),
            _ => None,
        }
    }

    /// `F64` for the algorithms that estimate curvature, which `F32` would drown in rounding.
    pub fn default_precision(self) -> Precision {
        match self.family() {
            Family::ConjugateGradient | Family::Marquardt => Precision::F64,
            _ => Precision::F32,
        }
    }

    /// Whether this algorithm needs the Jacobian, and so a matrix of weights x weights.
    pub fn uses_jacobian(self) -> bool {
        self.family() == Family::Marquardt
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}
