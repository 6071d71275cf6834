//! An experiment's keys as values, some of which may be DataFrames.

use std::collections::BTreeMap;

use market::{Source, polars::prelude::DataFrame};
use toml::Value;

use crate::experiment::Document;

/// Values to lay over an experiment's, as `--set` does. The later one wins.
#[derive(Clone, Default)]
pub struct Settings {
    /// Each with its key, and the place that an error names.
    values: Vec<(String, Value, String)>,
    frames: BTreeMap<String, DataFrame>,
}

impl Settings {
    /// Sets a key such as `split.test`, or with a table, the keys of a section. Errors point at `place`.
    pub fn set(&mut self, key: &str, value: impl Into<Value>, place: &str) {
        self.values.push((key.to_owned(), value.into(), place.to_owned()));
    }

    /// The value that stands for `frame` under `key`, where a file would have a path.
    pub fn frame(&mut self, key: &str, frame: DataFrame) -> Value {
        let name = key.strip_suffix(".source").unwrap_or(key);
        self.frames.insert(name.to_owned(), frame);
        stand_in(name).into()
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.values.iter().any(|(own, ..)| own == key)
    }

    /// `rename` gives each frame its name in the results.
    pub(super) fn apply(&self, document: &mut Document, rename: fn(&str) -> String) {
        for (key, value, place) in &self.values {
            document.set(key, value.clone(), place);
        }
        for (name, frame) in &self.frames {
            document.frames.insert(stand_in(name), Source::Frame(rename(name), frame.clone()));
        }
    }
}

fn stand_in(name: &str) -> String {
    format!("<the frame {name}>")
}
