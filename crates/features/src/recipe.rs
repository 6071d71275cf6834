//! What a network sees, and what it forecasts.

use serde::{Deserialize, Serialize};

use crate::{Extra, Target};

/// How a network forecasts beyond the next row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// It does not: one step, from observed values only.
    SingleStep,
    /// With one output for each step.
    MultiStep,
    /// By taking its own forecasts as inputs.
    Rolling,
}

impl Mode {
    /// Every mode.
    pub const ALL: [Self; 3] = [Self::SingleStep, Self::MultiStep, Self::Rolling];

    /// Its name in an experiment file.
    pub fn name(self) -> &'static str {
        match self {
            Self::SingleStep => "single-step",
            Self::MultiStep => "multi-step",
            Self::Rolling => "rolling",
        }
    }
}

/// What a network sees at an origin, and what it forecasts from there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Features {
    /// The form of the lags and of the outputs.
    pub target: Target,
    /// How many of the series' last values are inputs, oldest first.
    pub lags: usize,
    /// The inputs that follow the lags.
    pub extra: Vec<Extra>,
    /// How later steps are forecast.
    pub mode: Mode,
    /// How many steps are forecast.
    pub steps: usize,
}

impl Features {
    /// The network's number of inputs.
    pub fn input_count(&self) -> usize {
        self.lags + self.extra.iter().map(Extra::input_count).sum::<usize>()
    }

    /// The network's number of outputs.
    pub fn output_count(&self) -> usize {
        if self.mode == Mode::MultiStep { self.steps } else { 1 }
    }

    /// Those two together.
    pub fn shape(&self) -> (usize, usize) {
        (self.input_count(), self.output_count())
    }

    /// How many rows one window of inputs needs, the origin included.
    pub fn reach(&self) -> usize {
        let own = self.lags + usize::from(self.target.is_change());
        self.extra.iter().map(Extra::reach).fold(own, usize::max)
    }

    /// How many rows it takes until the inputs no longer depend on where the series begins.
    pub fn rows_to_settle(&self) -> usize {
        let settled = |extra: &Extra| {
            if let Extra::Indicator(indicator) = extra { indicator.rows_to_settle() } else { 0 }
        };
        self.extra.iter().map(settled).fold(self.reach(), usize::max)
    }

    /// The first input that a rolling forecast could not carry on, if this is one.
    pub fn unknown_future(&self) -> Option<&Extra> {
        self.extra.iter().find(|extra| self.mode == Mode::Rolling && extra.column().is_some())
    }

    /// The inputs in words, in their order.
    pub fn input_names(&self) -> Vec<String> {
        let own = format!("lags({}, {})", self.target.name(), self.lags);
        std::iter::once(own).chain(self.extra.iter().map(Extra::to_string)).collect()
    }
}
