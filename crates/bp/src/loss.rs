//! What training makes small.

use serde::{Deserialize, Serialize};

/// The error of one row. Curves, goals and early stopping go by the mean squared error under either.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    /// `½ Σₖ (dₖ − Oₖ)²`, equation (3). It is least at the targets' mean.
    Squared,
    /// `Σₖ |dₖ − Oₖ|`. It is least at their median, so a wild target counts no more than any other.
    Absolute,
}

impl Loss {
    /// Both losses.
    pub const ALL: [Self; 2] = [Self::Squared, Self::Absolute];

    /// The name used in experiment files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Squared => "squared",
            Self::Absolute => "absolute",
        }
    }
}
