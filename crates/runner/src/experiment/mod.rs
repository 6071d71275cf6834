//! An experiment file, checked and with its defaults filled in.

pub(crate) mod axes;
mod data;
mod document;
mod grid;
mod groups;
pub(crate) mod shipped;
pub(crate) mod values;

use std::{collections::BTreeSet, path::Path};

use features::{Extra, Indicator, MOST_LAGS, Mode, Size, Split, TestPeriod};
use report::Language;
use toml::Value;

pub(crate) use self::{
    data::DataSettings,
    document::Document,
    grid::{Config, Grid, Recipe},
};
use self::{
    grid::MOST_CONFIGURATIONS,
    groups::Groups,
    values::{choice, count, flag, text},
};
use crate::{
    error::{Error, Place, Result},
    model::Combine,
};

const MOST_REPEATS: usize = 10_000;
const MOST_FOLDS: usize = 10_000;
/// Configurations times repeats times folds.
const MOST_NETWORKS_PER_SYMBOL: u64 = 100_000_000;
/// A configuration's repeats are in memory together.
const MOST_WEIGHTS_OVER_REPEATS: usize = 100_000_000;

const SECTIONS: [&str; 9] =
    ["data", "features", "forecast", "split", "network", "training", "select", "report", "output"];

/// The keys that are neither under `[data]` nor axes.
const KEYS: [&str; 16] = [
    "title",
    "seed",
    "forecast.horizon",
    "split.validation",
    "split.test",
    "split.folds",
    "split.window",
    "split.retrain",
    "training.repeats",
    "select.top",
    "select.combine",
    "select.by",
    "report.language",
    "report.png",
    "output.format",
    "output.trials",
];

/// The file format of the large tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Csv,
    Parquet,
}

impl Format {
    /// Its name in an experiment, and its files' ending.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Parquet => "parquet",
        }
    }
}

/// A whole study: data, grid, split and output.
pub struct Experiment {
    pub(crate) title: String,
    pub(crate) seed: u64,
    pub(crate) data: DataSettings,
    /// The data's name in the results, which stays when `verify` is pointed at a copy.
    pub(crate) source_name: String,
    pub(crate) grid: Grid,
    pub(crate) split: Split,
    pub(crate) retrain: bool,
    pub(crate) repeats: usize,
    pub(crate) top: usize,
    pub(crate) combine: Combine,
    pub(crate) groups: Groups,
    pub(crate) language: Language,
    pub(crate) png: bool,
    pub(crate) format: Format,
    pub(crate) writes_trials: bool,
    document: Document,
}

impl Experiment {
    /// Checks the text of an experiment file, whose paths are relative to the working folder.
    ///
    /// ```
    /// let experiment = bpcast::Experiment::parse("data.source = 'builtin:csi300'\nnetwork.hidden = [4, 8]")?;
    /// assert!(experiment.filled_in().contains("epochs = 200"));
    /// # Ok::<(), bpcast::Error>(())
    /// ```
    pub fn parse(text: &str) -> Result<Self> {
        Self::read(Document::parse("experiment", text, Path::new(""))?)
    }

    pub(crate) fn read(mut document: Document) -> Result<Self> {
        let axis_keys = axes::key_names();
        let known: Vec<&str> =
            KEYS.into_iter().chain(data::KEYS).chain(axis_keys.iter().map(String::as_str)).collect();
        document.allow_only(&known)?;
        let data = DataSettings::read(&mut document)?;
        let source_name = data.source.name();
        let languages = [Language::English, Language::Chinese];
        let code = |language| if matches!(language, Language::Chinese) { "zh" } else { "en" };
        let language = document.read("report.language", "en", choice(&languages, code))?;
        let title = match language {
            Language::English => format!("BP network forecasts of {source_name}"),
            Language::Chinese => format!("{source_name} 的 BP 神经网络预测"),
        };
        let grid =
            Grid::read(&mut document, |document| document.read("forecast.horizon", 1, count(1..=MOST_LAGS)))?;
        let experiment = Self {
            title: document.read("title", title, text)?,
            seed: document.read("seed", 1, seed)?,
            split: Split {
                validation: document.read("split.validation", 0.15, size)?,
                test: document.read("split.test", 0.15, test_period)?,
                folds: document.read("split.folds", 1, count(1..=MOST_FOLDS))?,
                window: document.optional("split.window", count(1..=u32::MAX as usize))?,
            },
            retrain: document.read("split.retrain", true, flag)?,
            repeats: document.read("training.repeats", 8, count(1..=MOST_REPEATS))?,
            top: document.read("select.top", 1, count(1..=MOST_CONFIGURATIONS))?,
            combine: document.read("select.combine", "mean", choice(&Combine::ALL, Combine::name))?,
            groups: Groups::read(&mut document, &grid)?,
            png: document.read("report.png", false, flag)?,
            format: document.read(
                "output.format",
                "csv",
                choice(&[Format::Csv, Format::Parquet], Format::name),
            )?,
            writes_trials: document.read("output.trials", true, flag)?,
            data,
            source_name,
            grid,
            language,
            document,
        };
        experiment.refuse_contradictions()?;
        Ok(experiment)
    }

    fn refuse_contradictions(&self) -> Result<()> {
        let Grid { configs, recipes, .. } = &self.grid;
        let has_horizon = self
            .document
            .entry("forecast.horizon")
            .is_some_and(|entry| values::number(&entry.value) != Ok(1.0));
        if has_horizon && recipes.iter().all(|recipe| recipe.features.mode == Mode::SingleStep) {
            let help = "set forecast.mode to \"multi-step\" or \"rolling\", or leave the horizon out";
            return Err(self
                .place("forecast.horizon")
                .error("a single-step forecast has a horizon of 1", help));
        }
        if self.split.validation == Size::Count(0) && (configs.len() > 1 || configs[0].training.patience > 0)
        {
            return Err(self.place("split.validation").error(
                "without validation rows there is nothing to choose a configuration by, or to stop early on",
                "keep some validation rows, or give one configuration with training.patience = 0",
            ));
        }
        let (repeats, folds) = (self.repeats, self.split.folds);
        if configs.len() as u64 * repeats as u64 * folds as u64 > MOST_NETWORKS_PER_SYMBOL {
            let cause = format!(
                "the grid is too large: {} configurations, {repeats} repeats and {folds} fold(s) pass the limit of {MOST_NETWORKS_PER_SYMBOL} networks for each symbol",
                configs.len()
            );
            let key = if folds > repeats { "split.folds" } else { "training.repeats" };
            return Err(self.place(key).error(cause, "use fewer repeats, folds or values"));
        }
        let weights =
            configs.iter().map(|config| config.architecture(&recipes[config.recipe]).weight_count()).max();
        if weights.unwrap_or(0).saturating_mul(self.repeats) > MOST_WEIGHTS_OVER_REPEATS {
            let cause = format!(
                "the largest network's repeats pass the limit of {MOST_WEIGHTS_OVER_REPEATS} weights in all"
            );
            return Err(self
                .place("training.repeats")
                .error(cause, "use fewer repeats or a smaller network"));
        }
        Ok(())
    }

    /// The experiment as a TOML file with every default filled in, and files named without their folders.
    pub fn filled_in(&self) -> String {
        self.document.filled_in(&SECTIONS)
    }

    /// Where a key was set, for an error to point at.
    pub(crate) fn place(&self, key: &str) -> Place {
        self.document.place(key)
    }

    /// `error`, which is about the data, with the line that sets `key` if there is one.
    pub(crate) fn blame(&self, error: Error, key: &str) -> Error {
        match self.document.entry(key) {
            Some(entry) => error.because_of(&entry.place),
            None => error,
        }
    }

    /// The most steps that any configuration forecasts.
    pub(crate) fn horizon(&self) -> usize {
        self.grid.recipes.iter().map(|recipe| recipe.features.steps).max().unwrap_or(1)
    }

    /// Reads the series, with every column that some configuration takes as an input.
    pub(crate) fn load(&self) -> Result<market::Dataset> {
        let extras = self.grid.recipes.iter().flat_map(|recipe| &recipe.features.extra);
        let columns: BTreeSet<&str> = extras.filter_map(Extra::column).collect();
        let columns = Vec::from_iter(columns);
        // A misspelt indicator is taken for a column.
        self.data.load(&columns).map_err(|error| {
            match columns.iter().any(|column| error.cause().contains(&format!("column {column:?}"))) {
                true => error.or_else(format!("or use an indicator: {}", Indicator::EXAMPLES)),
                false => error,
            }
        })
    }
}

pub(crate) fn seed(value: &Value) -> Result<u64, String> {
    value
        .as_integer()
        .and_then(|seed| u64::try_from(seed).ok())
        .ok_or_else(|| "a whole number, 0 or more".into())
}

fn size(value: &Value) -> Result<Size, String> {
    match value.as_float() {
        Some(share) if 0.0 < share && share < 1.0 => Ok(Size::Share(share)),
        // 1.0 more likely means all rows than one.
        Some(1.0) => Err(()),
        _ => count(0..=u32::MAX as usize)(value).map(Size::Count).map_err(drop),
    }
    .map_err(|()| "a share of the rows between 0 and 1, such as 0.15, or a number of rows".into())
}

fn test_period(value: &Value) -> Result<TestPeriod, String> {
    let period = match value {
        Value::String(_) => data::date(value).ok().map(TestPeriod::From),
        _ => size(value).ok().filter(|size| *size != Size::Count(0)).map(TestPeriod::Last),
    };
    period.ok_or_else(|| {
        "a share of the rows between 0 and 1, a number of rows above 0, or the first test date".into()
    })
}
