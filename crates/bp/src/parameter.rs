//! The numeric settings of the trainers.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The values that a setting may take, in words and as a test.
type Allowed = (&'static str, fn(f64) -> bool);

const POSITIVE: Allowed = ("above 0", |value| value > 0.0);
const NOT_NEGATIVE: Allowed = ("at least 0", |value| value >= 0.0);
const MEMORY: Allowed = ("at least 0 and below 1", |value| (0.0..1.0).contains(&value));
const SHARE: Allowed = ("from 0 to 1", |value| (0.0..=1.0).contains(&value));
const SHRINKING: Allowed = ("above 0 and at most 1", |value| value > 0.0 && value <= 1.0);
const GROWING: Allowed = ("at least 1", |value| value >= 1.0);
/// A factor that must end a retry loop in reasonable time.
const ESCAPING: Allowed = ("at least 1.01", |value| value >= 1.01);

macro_rules! parameters {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $allowed:ident;)*) => {
        /// A numeric setting of a trainer. [`Algorithm::default_of`](crate::Algorithm::default_of) says
        /// which trainers use it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Parameter {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        impl Parameter {
            /// Every parameter.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// The key in experiment files.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            fn allowed(self) -> Allowed {
                match self { $(Self::$variant => $allowed,)* }
            }
        }
    };
}

parameters! {
    /// `η` in equation (7); MATLAB's `lr`.
    LearningRate = "learning_rate", POSITIVE;
    /// `α` in equation (8); MATLAB's `mc`.
    Momentum = "momentum", MEMORY;
    /// `λ` in a penalty of `λ/2 · Σ W²` on the mean error of equation (3). Biases count too.
    WeightDecay = "weight_decay", NOT_NEGATIVE;
    /// Multiplies an adaptive rate when the error falls.
    RateIncrease = "lr_inc", GROWING;
    /// Multiplies an adaptive rate when the error rises too far.
    RateDecrease = "lr_dec", SHRINKING;
    /// The ratio of new to old error that is too far.
    MaxErrorIncrease = "max_perf_inc", GROWING;
    /// How much of its mean gradient Adam keeps at each update.
    Beta1 = "beta1", MEMORY;
    /// How much of its mean squared gradient Adam keeps at each update.
    Beta2 = "beta2", MEMORY;
    /// Added to Adam's divisor.
    Epsilon = "epsilon", POSITIVE;
    /// Rprop's starting step.
    InitialStep = "delta0", POSITIVE;
    /// Multiplies an Rprop step while its gradient keeps its sign.
    StepIncrease = "delt_inc", GROWING;
    /// Multiplies an Rprop step when its gradient changes sign.
    StepDecrease = "delt_dec", SHRINKING;
    /// Rprop's largest step.
    MaxStep = "deltamax", POSITIVE;
    /// The distance over which scaled conjugate gradient measures curvature.
    Sigma = "sigma", POSITIVE;
    /// The starting damping of scaled conjugate gradient.
    Lambda = "lambda", POSITIVE;
    /// The starting damping of Levenberg-Marquardt.
    Mu = "mu", POSITIVE;
    /// Multiplies `mu` after a step that lowers the error.
    MuDecrease = "mu_dec", SHRINKING;
    /// Multiplies `mu` after a step that does not.
    MuIncrease = "mu_inc", ESCAPING;
    /// Training stops when `mu` passes this.
    MaxMu = "mu_max", POSITIVE;
    /// Training stops when the gradient of the mean squared error is shorter than this.
    MinGradient = "min_grad", NOT_NEGATIVE;
    /// The share of the learning rate towards which it falls over the epochs, along half a cosine.
    FinalRate = "lr_final", SHARE;
}

impl Parameter {
    /// Accepts `value`, or says what it must be, such as "above 0".
    pub fn check(self, value: f64) -> Result<(), &'static str> {
        let (expected, is_allowed) = self.allowed();
        match (value.is_finite(), is_allowed(value)) {
            (true, true) => Ok(()),
            (true, false) => Err(expected),
            (false, _) => Err("a finite number"),
        }
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}
