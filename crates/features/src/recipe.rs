//! What a network sees, and what it forecasts.

use serde::{Deserialize, Serialize};

use crate::{
    extra::Extra,
    formula::{Formula, Source},
    frame::{CENTRE_ROWS, FEWEST_TRAILING_ROWS, Framing},
    target::Target,
};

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
    /// How the series is put on a scale of its own, if it is.
    pub framing: Option<Framing>,
}

impl Features {
    /// The network's number of inputs.
    pub fn input_count(&self) -> usize {
        self.lags + self.extra.iter().map(Extra::input_count).sum::<usize>()
    }

    /// A name for each input: `y(t-1)`, `y(t)` for the lags, and then those of the extras.
    pub fn input_names(&self) -> Vec<String> {
        let lagged = |name: String, count: usize| {
            (0..count)
                .rev()
                .map(move |back| if back == 0 { format!("{name}(t)") } else { format!("{name}(t-{back})") })
        };
        let mut names = Vec::from_iter(lagged("y".into(), self.lags));
        for extra in &self.extra {
            for number in 1..=extra.formulas.len() {
                let name =
                    if extra.formulas.len() == 1 { extra.to_string() } else { format!("{extra} #{number}") };
                if extra.lags == 1 { names.push(name) } else { names.extend(lagged(name + " ", extra.lags)) }
            }
        }
        names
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
        let lags = if self.framing == Some(Framing::Window) { self.lags.min(CENTRE_ROWS) } else { self.lags };
        let extras = self.extra.iter().map(|extra| extra.rows(Formula::reach));
        let rows = extras.fold(lags + usize::from(self.target.is_change()), usize::max);
        rows.max(if self.trails() { FEWEST_TRAILING_ROWS } else { 0 })
    }

    /// How many rows it takes until the inputs no longer depend on where the series begins. A frame is not
    /// counted: it is made to do with a series' first rows.
    pub fn rows_to_settle(&self) -> usize {
        self.extra.iter().map(|extra| extra.rows(Formula::rows_to_settle)).fold(self.reach(), usize::max)
    }

    /// The first input that a rolling forecast could not carry on, if this is one.
    pub fn unknown_future(&self) -> Option<&Extra> {
        let is_foreign = |extra: &&Extra| extra.formulas.iter().any(|formula| formula.source != Source::Own);
        self.extra.iter().filter(|_| self.rolls()).find(is_foreign)
    }

    /// The further columns that they read.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.extra.iter().flat_map(Extra::columns)
    }

    pub(crate) fn rolls(&self) -> bool {
        self.mode == Mode::Rolling
    }

    /// Whether some input has a trailing frame. The extras have one under either framing.
    pub(crate) fn trails(&self) -> bool {
        self.framing.is_some_and(|framing| framing == Framing::Trailing || !self.extra.is_empty())
    }

    /// Each formula of the extras, with how many of its last values are inputs.
    pub(crate) fn formulas(&self) -> impl Iterator<Item = (&Formula, usize)> {
        self.extra.iter().flat_map(|extra| extra.formulas.iter().map(|formula| (formula, extra.lags)))
    }
}
