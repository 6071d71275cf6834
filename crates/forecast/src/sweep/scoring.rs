//! Errors on the validation rows, and over a pool's symbols.

use features::Inputs;
use skill::moments::rms;

use crate::{
    model::Forecaster,
    plan::{Pool, SymbolPlan},
    regressor::Preprocessor,
};

/// Every forecast of a validation row from the rows before it. The paths from the last origins run on
/// past those rows, and are cut short: a few rows may be all that a short series can spare.
pub(crate) struct Validation<'a> {
    forecaster: Forecaster<'a>,
    /// The steps that count of each origin's path.
    lengths: Vec<usize>,
    pub(crate) actual: Vec<f64>,
}

impl<'a> Validation<'a> {
    pub(crate) fn new(
        preprocessor: &'a Preprocessor,
        inputs: &'a Inputs,
        symbol: &SymbolPlan,
        fold: usize,
    ) -> Self {
        let (rows, steps) = (&symbol.folds[fold].validation, inputs.features().steps);
        let lengths = Vec::from_iter(rows.origins(1).map(|origin| steps.min(rows.range().end - 1 - origin)));
        let paths = rows
            .origins(1)
            .zip(&lengths)
            .flat_map(|(origin, length)| &symbol.series.values[origin + 1..][..*length]);
        let actual = paths.copied().collect();
        Self { forecaster: Forecaster::new(preprocessor, inputs, rows.origins(1)), lengths, actual }
    }

    /// The forecasts of [`Self::actual`] by `network`, or without one, by the linear part alone.
    pub(crate) fn forecast(&self, network: Option<&bp::Network>) -> Vec<f64> {
        let forecasts = self.forecaster.forecast(network);
        let paths = forecasts.values.chunks(forecasts.steps).zip(&self.lengths);
        paths.flat_map(|(path, length)| &path[..*length]).copied().collect()
    }
}

/// One root mean square of a pool's, each given with its number of errors. A lone symbol's stays in its own
/// units; in a pool of several, each counts in units of its usual move before the fold's test.
pub(crate) struct Pooling(Vec<f64>);

impl Pooling {
    pub(crate) fn new(pool: &Pool, fold: usize) -> Self {
        let unit = |SymbolPlan { series, folds, .. }: &SymbolPlan| {
            rms(series.values[folds[fold].before_test().range()].windows(2).map(|pair| pair[1] - pair[0]))
        };
        Self(if pool.symbols.len() == 1 { vec![1.0] } else { pool.symbols.iter().map(unit).collect() })
    }

    pub(crate) fn rms(&self, mut by_symbol: impl Iterator<Item = (Option<f64>, usize)>) -> Option<f64> {
        if self.0.len() == 1 {
            return by_symbol.next()?.0;
        }
        let (mut squares, mut total) = (0.0, 0);
        for ((error, count), unit) in
            by_symbol.zip(&self.0).filter(|((_, count), unit)| *count > 0 && **unit > 0.0)
        {
            let scaled = error? / unit;
            (squares, total) = (squares + count as f64 * scaled * scaled, total + count);
        }
        (total > 0).then(|| (squares / total as f64).sqrt())
    }
}
