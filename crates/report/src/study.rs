//! What a report is made from: the findings of one run.

use std::sync::Arc;

use forecast::{Design, Detail, Summary};
use words::Language;

/// How many symbols get their own figures and tables. The rest appear in the table over all symbols.
pub const DETAILED_SYMBOLS: usize = 3;

/// The findings of one run, and how to present them.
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
    pub design: Arc<Design>,
    /// How many networks the search trained.
    pub networks: usize,
    /// How many of them diverged.
    pub diverged: usize,
    /// Every symbol that was forecast.
    pub symbols: Vec<Summary>,
    /// For each of those, all that was found in its data, grid and forecast, in the study's language.
    pub notes: Vec<Vec<String>>,
    /// Each symbol that could not be forecast, and the reason.
    pub rejected: Vec<(String, String)>,
    /// The first of `symbols` in full, at most [`DETAILED_SYMBOLS`].
    pub details: Vec<Detail>,
    /// The version of the program.
    pub version: String,
}
