//! What a network is asked to forecast, and the way back to the series' own units.

use serde::{Deserialize, Serialize};

/// The form in which a series `y` enters and leaves a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    /// `yₜ`
    Level,
    /// `ln yₜ`
    Log,
    /// `yₜ − yₜ₋₁`
    Difference,
    /// `ln(yₜ / yₜ₋₁)`
    LogReturn,
}

impl Target {
    /// Every target.
    pub const ALL: [Self; 4] = [Self::Level, Self::Log, Self::Difference, Self::LogReturn];

    /// Its name in an experiment file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Level => "level",
            Self::Log => "log",
            Self::Difference => "difference",
            Self::LogReturn => "log-return",
        }
    }

    /// Whether it takes positive values only.
    pub fn is_logarithmic(self) -> bool {
        matches!(self, Self::Log | Self::LogReturn)
    }

    /// Whether it is a change from the row before, and so uses up one row.
    pub fn is_change(self) -> bool {
        matches!(self, Self::Difference | Self::LogReturn)
    }

    /// `value` in this form; NaN where a logarithm cannot take it.
    pub(crate) fn encode(self, previous: f64, value: f64) -> f64 {
        match self {
            Self::Level => value,
            Self::Log if value > 0.0 => libm::log(value),
            Self::Difference => value - previous,
            Self::LogReturn if value > 0.0 && previous > 0.0 => libm::log(value / previous),
            Self::Log | Self::LogReturn => f64::NAN,
        }
    }

    /// The inverse of [`Self::encode`].
    pub(crate) fn decode(self, previous: f64, encoded: f64) -> f64 {
        match self {
            Self::Level => encoded,
            Self::Log => libm::exp(encoded),
            Self::Difference => previous + encoded,
            Self::LogReturn => previous * libm::exp(encoded),
        }
    }

    /// Every row of `values` in this form. The first row's change is NaN.
    pub(crate) fn encode_all(self, values: &[f64]) -> Vec<f64> {
        let previous = std::iter::once(&f64::NAN).chain(values);
        previous.zip(values).map(|(&previous, &value)| self.encode(previous, value)).collect()
    }
}
