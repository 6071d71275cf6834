//! The transfer functions.

use serde::{Deserialize, Serialize};

/// The function `f` that turns a unit's net input into its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Activation {
    /// The logistic function `1 / (1 + e⁻ˣ)`; MATLAB's `logsig`.
    Sigmoid,
    /// The hyperbolic tangent; MATLAB's `tansig`.
    Tanh,
    /// `max(0, x)`; MATLAB's `poslin`. Its slope at 0 is taken as 0.
    Relu,
    /// `x`; MATLAB's `purelin`.
    Linear,
}

impl Activation {
    /// Every activation.
    pub const ALL: [Self; 4] = [Self::Sigmoid, Self::Tanh, Self::Relu, Self::Linear];

    /// Our name, then MATLAB's.
    fn names(self) -> [&'static str; 2] {
        match self {
            Self::Sigmoid => ["sigmoid", "logsig"],
            Self::Tanh => ["tanh", "tansig"],
            Self::Relu => ["relu", "poslin"],
            Self::Linear => ["linear", "purelin"],
        }
    }

    /// The name used in experiment files.
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// The activation with this name, ours or MATLAB's.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|activation| activation.names().contains(&name))
    }

    /// Where to scale the targets of such an output layer: inside its range, clear of the flat ends.
    /// `None` if any scale will do.
    pub fn target_range(self) -> Option<(f64, f64)> {
        match self {
            Self::Sigmoid | Self::Relu => Some((0.1, 0.9)),
            Self::Tanh => Some((-0.8, 0.8)),
            Self::Linear => None,
        }
    }

    /// Equation (2): `O = f(I)`.
    pub fn apply(self, net_input: f64) -> f64 {
        match self {
            Self::Sigmoid => 1.0 / (1.0 + libm::exp(-net_input)),
            Self::Tanh => libm::tanh(net_input),
            Self::Relu if net_input < 0.0 => 0.0,
            Self::Relu | Self::Linear => net_input,
        }
    }

    /// `f′(I)`, from the unit's output `O = f(I)`.
    pub fn slope(self, output: f64) -> f64 {
        match self {
            Self::Sigmoid => output * (1.0 - output),
            Self::Tanh => 1.0 - output * output,
            Self::Relu => f64::from(output > 0.0),
            Self::Linear => 1.0,
        }
    }
}
