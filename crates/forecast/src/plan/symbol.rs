//! One symbol's rows within its pool.

use std::ops::Range;

use features::{Fold, Series};
use skill::Forecasts;

use crate::{
    error::Refusal,
    spec::{Design, Spec, limits::LARGEST_VALUE},
};

/// A series with its share of each fold.
pub struct SymbolPlan<'a> {
    /// What is forecast.
    pub series: &'a Series,
    /// Oldest first. In a pool of several, any part may be empty.
    pub folds: Vec<Fold>,
    /// The rows in a season, if the dates before the test give one.
    pub season: Option<usize>,
    /// Forecasts from elsewhere, by name, from the origins of the test.
    pub rivals: Vec<(String, Forecasts)>,
}

impl<'a> SymbolPlan<'a> {
    pub(super) fn new(series: &'a Series, folds: Vec<Fold>) -> Self {
        Self {
            season: features::season(&series.dates[..folds[0].test.range().start - 1]),
            series,
            folds,
            rivals: Vec::new(),
        }
    }

    /// The origins of the test forecasts of so many steps, over all folds.
    pub(crate) fn test_origins(&self, steps: usize) -> Range<usize> {
        let first = self.folds[0].test_origins(steps).start;
        first..first + self.folds.iter().map(|fold| fold.test_origins(steps).len()).sum::<usize>()
    }

    /// Refuses a series that breaks the rules of its type, or lacks a column of the design.
    pub(super) fn check(design: &Design, series: &Series) -> Result<(), Refusal> {
        let rows = series.values.len();
        let is_whole = rows > 0
            && series.dates.len() == rows
            && series.dates.is_sorted_by(|earlier, later| earlier < later)
            && series.values.iter().all(|value| value.is_finite())
            && series.columns.iter().all(|column| column.values.len() == rows);
        if !is_whole {
            let help = "give rising dates, and for each a finite value and a cell of every column";
            return Err(Refusal::new("data.source", "this is not a whole series", help));
        }
        if let Some(missing) = design.columns().into_iter().find_map(|name| series.column(name).err()) {
            return Err(Refusal::new("features.extra", missing, "add it"));
        }
        let mut traded =
            series.dates.iter().zip(&series.values).filter(|_| design.spec().trading_cost.is_some());
        if let Some((date, value)) = traded.find(|(_, value)| **value <= 0.0) {
            let cause = format!("trading needs prices, but the value at {date} is {value}");
            return Err(Refusal::new(
                "trading.cost",
                cause,
                "leave [trading] out, or start the data after it",
            ));
        }
        if design.spec().trading_cost.is_some() && !is_like_its_opens(series) {
            let cause = "trading needs prices, and this column is far from the opens beside it";
            return Err(Refusal::new("trading.cost", cause, "forecast the close, or leave [trading] out"));
        }
        let columns =
            std::iter::once(&series.values).chain(series.columns.iter().map(|column| &column.values));
        let mut cells = columns.flat_map(|values| series.dates.iter().zip(values));
        if let Some((date, value)) = cells.find(|(_, value)| value.abs() > LARGEST_VALUE) {
            let cause = format!("a value at {date} is {value:e}, and the limit is {LARGEST_VALUE:e}");
            return Err(Refusal::new(
                "data.column",
                cause,
                "correct the value, or give the series in larger units",
            ));
        }
        Ok(())
    }
}

/// Whether nine in ten of its opens, if it has any, lie within a quarter of the value on their row.
fn is_like_its_opens(series: &Series) -> bool {
    let opens = series.column(Spec::OPENS).unwrap_or_default();
    let ratios =
        || opens.iter().zip(&series.values).map(|(open, value)| open / value).filter(|&ratio| ratio > 0.0);
    10 * ratios().filter(|ratio| !(0.75..1.25).contains(ratio)).count() <= ratios().count()
}
