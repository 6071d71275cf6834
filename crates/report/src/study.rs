//! What a report is made from: the finished results of one run.

use std::ops::Range;

use chrono::{NaiveDate, NaiveDateTime};
use skill::{Assessment, Forecasts, Intervals};

use crate::Language;

/// How many symbols get their own figures and tables. The rest appear in the table over all symbols.
pub const DETAILED_SYMBOLS: usize = 3;

/// The finished results of one run.
#[derive(Clone, Debug)]
pub struct Study {
    /// The heading of the report.
    pub title: String,
    /// The language of every word in the report.
    pub language: Language,
    /// Whether each figure is also drawn as a PNG at 300 dpi.
    pub png: bool,
    /// Where the data came from, without folders.
    pub source: String,
    /// The name of the series that was forecast.
    pub column: String,
    /// The settings, from which the methods section is written.
    pub method: Method,
    /// The bare names of the grid's axes, such as `hidden`.
    pub swept_keys: Vec<String>,
    /// How many networks the search trained.
    pub networks: usize,
    /// How many of them diverged.
    pub diverged: usize,
    /// Every symbol that was forecast.
    pub symbols: Vec<SymbolRow>,
    /// Each symbol that could not be forecast, and the reason.
    pub rejected: Vec<(String, String)>,
    /// The first of `symbols` in full, at most [`DETAILED_SYMBOLS`].
    pub details: Vec<Detail>,
    /// The version of the program.
    pub version: String,
}

/// The settings of a run.
#[derive(Clone, Debug)]
pub struct Method {
    /// Each key that applies, by its bare name, with its one or several values.
    pub settings: Vec<(String, Vec<String>)>,
    /// The seed of the starting weights.
    pub seed: u64,
    /// How many steps ahead the forecasts reach.
    pub horizon: usize,
    /// Random starts for each configuration.
    pub repeats: usize,
    /// The size of the grid.
    pub configurations: usize,
    /// Blocks in the test period.
    pub folds: usize,
    /// The rows that a fold learns from, if not all earlier ones.
    pub window: Option<usize>,
    /// Whether the choice was retrained on the training and validation rows.
    pub retrain: bool,
    /// How many of the best configurations were chosen.
    pub top: usize,
    /// Whether their forecasts were joined by a median that leaves out those beyond their range, not a mean.
    pub is_robust: bool,
}

impl Method {
    /// The values of a setting: none if it does not apply.
    pub(crate) fn values(&self, key: &str) -> &[String] {
        self.settings.iter().find(|(name, _)| name == key).map_or(&[], |(_, values)| values)
    }
}

/// The outcome for one symbol. Its p-values are corrected for the number of symbols.
#[derive(Clone, Debug)]
pub struct SymbolRow {
    /// The symbol's name.
    pub symbol: String,
    /// The length of its series.
    pub rows: usize,
    /// The scores of the chosen forecast.
    pub assessment: Assessment,
    /// The test of the choice against the naive baselines.
    pub p_value: Option<f64>,
    /// The test of the whole grid against the naive baselines.
    pub p_value_grid: Option<f64>,
    /// The test of the choice against the linear model.
    pub p_value_linear: Option<f64>,
    /// The share of test values inside their intervals.
    pub coverage: Option<f64>,
    /// Diagnoses and findings about the data, in the study's language.
    pub notes: Vec<String>,
}

/// When each value of a series was observed, in rising order.
#[derive(Clone, Debug)]
pub enum Timeline {
    /// Row numbers, for a series without dates.
    Rows(Vec<u32>),
    /// Dates.
    Days(Vec<NaiveDate>),
    /// Dates with a time of day.
    Times(Vec<NaiveDateTime>),
}

impl Timeline {
    /// The row's number or ISO date.
    pub(crate) fn label(&self, row: usize) -> String {
        match self {
            Self::Rows(numbers) => numbers[row].to_string(),
            Self::Days(days) => days[row].to_string(),
            Self::Times(times) => {
                let time = times[row].to_string();
                time.strip_suffix(":00").unwrap_or(&time).to_owned()
            }
        }
    }
}

/// Everything that is drawn for one symbol.
#[derive(Clone, Debug)]
pub struct Detail {
    /// The symbol's name.
    pub symbol: String,
    /// One entry for each of `values`.
    pub timeline: Timeline,
    /// The whole series. Folds and forecasts index into it.
    pub values: Vec<f64>,
    /// The split of each fold.
    pub folds: Vec<FoldRows>,
    /// The inputs of the best configuration.
    pub inputs: Vec<String>,
    /// The configurations of the last fold, best first; single-step ones last if others reach further.
    pub configs: Vec<ConfigRow>,
    /// The choice over the whole grid.
    pub choice: Choice,
    /// The choice within each group, if groups were asked for.
    pub groups: Vec<Choice>,
    /// The intervals around the forecasts of `choice`.
    pub intervals: Intervals,
    /// The linear baseline's forecasts of the test period.
    pub linear: Option<Forecasts>,
    /// The forecasts past the last date.
    pub next: Vec<NextRow>,
}

/// The rows of one fold.
#[derive(Clone, Debug)]
pub struct FoldRows {
    /// The rows that set the weights.
    pub training: Range<usize>,
    /// The rows that chose the configuration; may be empty.
    pub validation: Range<usize>,
    /// The rows that were forecast.
    pub test: Range<usize>,
    /// The labels of the chosen configurations, best first.
    pub chosen: Vec<String>,
}

/// One point of the grid.
#[derive(Clone, Debug)]
pub struct ConfigRow {
    /// Its place in the grid's order.
    pub number: usize,
    /// Its value of each swept key; `None` where the key does not apply to its algorithm.
    pub values: Vec<Option<String>>,
    /// The error of its repeats' averaged forecast; `None` if it diverged or had no validation rows.
    pub validation_rmse: Option<f64>,
    /// The validation error of each repeat.
    pub repeat_rmses: Vec<f64>,
    /// The test error before retraining.
    pub test_rmse: Option<f64>,
    /// Whether it is part of the choice.
    pub chosen: bool,
}

/// What was chosen on validation, from the whole grid or from one group, and how it did.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The group, such as `algorithm=trainlm`; empty for the whole grid.
    pub label: String,
    /// The label of its best configuration.
    pub best: String,
    /// The validation error of its best configuration.
    pub validation_rmse: Option<f64>,
    /// Its forecasts of the test period, over all folds.
    pub forecasts: Forecasts,
    /// Their scores.
    pub assessment: Assessment,
    /// The test against the naive baselines, corrected for the number of tests.
    pub p_value: Option<f64>,
    /// One for each repeat of its best configuration, in the last fold.
    pub curves: Vec<Curve>,
}

/// The learning curve of one network.
#[derive(Clone, Debug)]
pub struct Curve {
    /// The epoch, and the training and validation MSE in scaled units.
    pub points: Vec<(usize, f64, Option<f64>)>,
    /// The epoch whose weights were kept.
    pub best_epoch: usize,
}

/// A forecast past the last date.
#[derive(Clone, Debug)]
pub struct NextRow {
    /// Steps ahead, from 1.
    pub step: usize,
    /// In the series' units.
    pub forecast: f64,
    /// The lower and upper ends of its interval.
    pub bounds: Option<(f64, f64)>,
}
