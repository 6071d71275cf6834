//! An experiment file, checked and with its defaults filled in.

use std::{path::Path, sync::Arc};

use forecast::{Combine, Config, Design, Extra, Key, Refusal, Size, Spec, Split, TestPeriod, Top, limits};
use toml::Value;
use words::{Language, say};

use super::{
    axes,
    data::{self, DataSettings},
    document::{Document, bare},
    values::{choice, count, flag, language, number, seed, text, texts},
};
use crate::error::{Error, Place, Result};

const SECTIONS: [&str; 11] = [
    "data", "features", "forecast", "split", "network", "training", "select", "rivals", "trading", "report",
    "output",
];

/// The cost of trading where `[trading]` gives none.
const USUAL_COST: f64 = 0.001;

/// The keys that are neither under `[data]` nor axes.
const KEYS: [&str; 19] = [
    "title",
    "seed",
    "forecast.horizon",
    "split.validation",
    "split.test",
    "split.folds",
    "split.window",
    "split.retrain",
    "network.pooled",
    "training.repeats",
    "select.top",
    "select.combine",
    "select.by",
    data::RIVALS,
    "trading.cost",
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
    pub(crate) data: DataSettings,
    /// The data's name in the results, which stays when `verify` is pointed at a copy.
    pub(crate) source_name: String,
    pub(crate) design: Arc<Design>,
    /// The keys that were written as lists, and so have a column in the tables.
    pub(crate) swept: Vec<Key>,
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
        let axis_keys = Vec::from_iter(Key::all().map(Key::path));
        let known: Vec<&str> =
            KEYS.into_iter().chain(data::KEYS).chain(axis_keys.iter().map(String::as_str)).collect();
        document.allow_only(&known)?;
        let data = DataSettings::read(&mut document)?;
        let source_name = data.source.name();
        let language = document.read("report.language", "en", language)?;
        let title =
            say!(language, "BP network forecasts of {source_name}", "{source_name} 的 BP 神经网络预测");
        let title = document.read("title", title, text)?;
        let (spec, swept) = read_spec(&mut document, &data)?;
        let design = spec
            .check()
            .map_err(|Refusal { setting, cause, help }| document.place(&setting).error(cause, help))?;
        let formats = choice(&[Format::Csv, Format::Parquet], Format::name);
        Ok(Self {
            png: document.read("report.png", false, flag)?,
            format: document.read("output.format", "csv", formats)?,
            writes_trials: document.read("output.trials", true, flag)?,
            title,
            data,
            source_name,
            design: design.into(),
            swept,
            language,
            document,
        })
    }

    /// The experiment as a TOML file with every default filled in, and files named without their folders.
    pub fn filled_in(&self) -> String {
        self.document.filled_in(&SECTIONS)
    }

    /// The data that was given in memory.
    pub(crate) fn frames(&self) -> impl Iterator<Item = &market::Source> {
        self.document.frames.values()
    }

    /// Where a key was set, for an error to point at.
    pub(crate) fn place(&self, key: &str) -> Place {
        self.document.place(key)
    }

    /// Why a symbol cannot be run, with the line of the setting at fault if there is one.
    pub(crate) fn refusal_on(&self, symbol: &str, Refusal { setting, cause, help }: &Refusal) -> Error {
        let source = &self.source_name;
        let place = if source.contains(symbol) { source.clone() } else { format!("{source}, {symbol}") };
        let error = Error::input(place, cause, help);
        match self.document.entry(setting) {
            Some(entry) => error.because_of(&entry.place),
            None => error,
        }
    }

    /// The `[data]` settings that say how to read a file, and not which rows or symbols of it a run used.
    pub(crate) fn lasting_data_settings(&self) -> toml::Table {
        let lasting = self.document.section("data").filter(|(name, _)| !["end", "symbols"].contains(name));
        lasting.filter_map(|(name, value)| Some((name.to_owned(), value.clone().ok()?))).collect()
    }

    /// Reads the series, with every column that some configuration takes as an input, and the opens for trading.
    pub(crate) fn load(&mut self) -> Result<market::Dataset> {
        Extra::WORDS.into_iter().try_for_each(|word| self.prefer_column(word))?;
        let columns = Vec::from_iter(self.design.columns());
        if self.design.spec().trading_cost.is_some() && !columns.contains(&Spec::OPENS) {
            match self.data.load(&[&columns[..], &[Spec::OPENS]].concat()) {
                Err(error) if error.missing_column.is_some() => {}
                loaded => return Ok(loaded?),
            }
        }
        self.data.load(&columns).map_err(|error| match &error.missing_column {
            // A misspelt function is taken for a column.
            Some(name) if columns.contains(&name.as_str()) => {
                Error::from(error).or_else(format!("or use an indicator: {}", Extra::EXAMPLES))
            }
            _ => error.into(),
        })
    }

    /// An input that is just `word` means the data's own column of that name, if it has one, and not the function.
    fn prefer_column(&mut self, word: &str) -> Result<()> {
        fn quote(value: &mut Value, word: &str) -> bool {
            match value {
                Value::Array(values) => {
                    values.iter_mut().filter_map(|value| quote(value, word).then_some(())).count() > 0
                }
                Value::String(text) if text.trim().eq_ignore_ascii_case(word) => {
                    *text = format!("\"{}\"", text.trim());
                    true
                }
                _ => false,
            }
        }
        let key = Key::Extra.path();
        let Some(mut entry) = self.document.entry(&key).cloned() else { return Ok(()) };
        if quote(&mut entry.value, word) && self.data.load(&[word]).is_ok() {
            let mut document = self.document.unread();
            document.insert(&key, entry);
            let Self { design, document, .. } = Self::read(document)?;
            (self.design, self.document) = (design, document);
        }
        Ok(())
    }
}

/// With the swept keys.
fn read_spec(document: &mut Document, data: &DataSettings) -> Result<(Spec, Vec<Key>)> {
    let (default, horizon) =
        (Spec::default(), document.entry("forecast.horizon").map(|entry| count(limits::STEPS)(&entry.value)));
    let pooled = document.entry("network.pooled").is_some_and(|entry| flag(&entry.value) == Ok(true));
    let implied = Config::implied(horizon.and_then(Result::ok).unwrap_or(default.horizon), pooled);
    let (grid, swept) = axes::read(document, &implied)?;
    let spec = Spec {
        grid,
        horizon: document.read("forecast.horizon", default.horizon as i64, count(limits::STEPS))?,
        pooled: document.read("network.pooled", default.pooled, flag)?,
        is_volatility: data.options.volatility().is_some(),
        seed: document.read("seed", default.seed as i64, seed)?,
        split: Split {
            validation: document.read("split.validation", Spec::SHARE, size)?,
            test: document.read("split.test", Spec::SHARE, test_period)?,
            folds: document.read("split.folds", default.split.folds as i64, count(limits::REPEATS))?,
            window: document.optional("split.window", count(1..=u32::MAX as usize))?,
        },
        retrain: document.read("split.retrain", default.retrain, flag)?,
        repeats: document.read("training.repeats", default.repeats as i64, count(limits::REPEATS))?,
        top: document.read("select.top", 1, top)?,
        combine: document.read(
            "select.combine",
            default.combine.name(),
            choice(&Combine::ALL, Combine::name),
        )?,
        by: group_keys(document, &swept)?,
        trading_cost: document
            .has_section("trading")
            .then(|| document.read("trading.cost", USUAL_COST, number))
            .transpose()?,
    };
    Ok((spec, swept))
}

fn group_keys(document: &mut Document, swept: &[Key]) -> Result<Vec<Key>> {
    let names = document.read("select.by", Vec::<String>::new(), texts)?;
    let key_of = |name: &String| {
        swept.iter().copied().find(|key| key.name() == bare(name)).ok_or_else(|| {
            let help = match Vec::from_iter(swept.iter().map(|key| key.name())).as_slice() {
                [] => "give that key a list of values to compare".to_owned(),
                swept => format!("give that key a list of values, or group by one of {}", swept.join(", ")),
            };
            document
                .place("select.by")
                .error(format!("`select.by` names \"{name}\", which is not swept"), help)
        })
    };
    names.iter().map(key_of).collect()
}

fn top(value: &Value) -> Result<Top, String> {
    let count = count(limits::CONFIGURATIONS)(value).map(Top::Best);
    choice(&[Top::Auto], |_| "auto")(value).or(count.map_err(|expected| expected + ", or \"auto\""))
}

pub(crate) fn size(value: &Value) -> Result<Size, String> {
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
        _ => size(value).ok().map(TestPeriod::Last),
    };
    period.ok_or_else(|| {
        "a share of the rows between 0 and 1, a number of rows, 0 for no test, or the first test date".into()
    })
}
