//! Forecasts that were made elsewhere.

use std::collections::BTreeMap;

use crate::series::Date;

/// Another model's forecasts.
#[derive(Clone, Debug, PartialEq)]
pub struct Rival {
    /// What the tables call it.
    pub name: String,
    /// By symbol, in any order. For a lone series, any symbol will do.
    pub predictions: BTreeMap<String, Vec<Prediction>>,
}

/// One of those.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The date that it is for.
    pub date: Date,
    /// How many rows before that it was made.
    pub step: usize,
    /// In the series' units.
    pub value: f64,
}
