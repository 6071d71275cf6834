//! The numeric settings of the trainers, and of the searches for starting weights.

use std::fmt;
use std::ops::RangeInclusive;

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
const PULL: Allowed = ("from 0 to 10", |value| (0.0..=10.0).contains(&value));
const POPULATION: Allowed = ("whole, from 2 to 10,000", |value| is_count(value, 2.0..=1e4));
const GENERATIONS: Allowed = ("whole, from 1 to 100,000", |value| is_count(value, 1.0..=1e5));

fn is_count(value: f64, range: RangeInclusive<f64>) -> bool {
    value.fract() == 0.0 && range.contains(&value)
}

macro_rules! parameters {
    ($(#[$about:meta])* enum $type:ident; $($(#[$doc:meta])* $variant:ident = $name:literal, $allowed:ident;)*) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum $type {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        impl $type {
            /// Every parameter.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// The key in experiment files.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// Accepts `value`, or says what it must be, such as "above 0".
            pub fn check(self, value: f64) -> Result<(), &'static str> {
                check(match self { $(Self::$variant => $allowed,)* }, value)
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.pad(self.name())
            }
        }
    };
}

parameters! {
    /// A numeric setting of a trainer. [`Algorithm::default_of`](crate::Algorithm::default_of) says which
    /// trainers use it.
    enum Parameter;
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

parameters! {
    /// A numeric setting of a [`Search`](crate::Search).
    enum SearchParameter;
    /// The starts that are tried in each generation.
    Population = "population", POPULATION;
    /// How many times; the first generation is drawn at random.
    Generations = "generations", GENERATIONS;
    /// The chance that two parents are blended.
    Crossover = "crossover", SHARE;
    /// The chance that a weight mutates.
    Mutation = "mutation", SHARE;
    /// The share of its speed that a particle keeps, at first.
    Inertia = "inertia", SHARE;
    /// The same in the last generation.
    FinalInertia = "inertia_final", SHARE;
    /// The pull towards a particle's own best place.
    OwnPull = "c1", PULL;
    /// The pull towards the swarm's best place.
    SwarmPull = "c2", PULL;
    /// The most that a weight moves in a generation, as a share of its range in the first.
    MaxSpeed = "max_speed", SHRINKING;
}

fn check((expected, is_allowed): Allowed, value: f64) -> Result<(), &'static str> {
    match (value.is_finite(), is_allowed(value)) {
        (true, true) => Ok(()),
        (true, false) => Err(expected),
        (false, _) => Err("a finite number"),
    }
}
