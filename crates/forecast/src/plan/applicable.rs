//! Which features a series can bear, judged by its rows before the test alone.

use std::{collections::BTreeSet, sync::Arc};

use features::{Features, Fold, Inputs, Series};

use crate::{
    error::Refusal,
    note::{Note, Obstacle},
};

/// The fewest training windows for any network. It also needs more windows than it has inputs.
const FEWEST_WINDOWS: usize = 8;
/// Values beyond this are refused, so that no sum of squared errors can overflow.
const LARGEST_VALUE: f64 = 1e60;
/// Rows x (inputs + steps). A few copies of that many numbers are in memory on each thread.
const MOST_WINDOW_VALUES: usize = 100_000_000;
const MOST_SKIP_NOTES: usize = 8;

pub(super) fn fewest_windows(features: &Features) -> usize {
    FEWEST_WINDOWS.max(features.input_count() + 1)
}

/// Refuses a series that breaks the rules of its type, or lacks one of `columns`.
pub(super) fn check_shape(series: &Series, columns: &BTreeSet<&str>) -> Result<(), Refusal> {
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
    match columns.iter().find(|name| series.columns.iter().all(|column| column.name != **name)) {
        Some(name) => Err(Refusal::new("features.extra", format!("there is no column \"{name}\""), "add it")),
        None => Ok(()),
    }
}

/// Refuses a series that no configuration at all could forecast.
pub(super) fn check_values(series: &Series, first: &Fold) -> Result<(), Refusal> {
    let training = &series.values[first.training.range()];
    if training.len() > 1 && is_constant(training) {
        let cause =
            format!("the series is constant: all {} training rows are {}", training.len(), training[0]);
        return Err(Refusal::new(
            "data.column",
            cause,
            "name a column that varies in data.column (--column)",
        ));
    }
    let columns = std::iter::once(&series.values).chain(series.columns.iter().map(|column| &column.values));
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

/// A note for each distinct obstacle, up to a few.
pub(super) fn skip_notes<'a>(obstacles: impl Iterator<Item = &'a Obstacle>) -> Vec<Note> {
    let mut seen = BTreeSet::new();
    let mut distinct = obstacles.filter(|obstacle| seen.insert(format!("{obstacle:?}")));
    let mut notes: Vec<Note> = distinct.by_ref().take(MOST_SKIP_NOTES).cloned().map(Note::Skipped).collect();
    notes.extend(Some(distinct.count()).filter(|&more| more > 0).map(Note::MoreSkipped));
    notes
}

/// The further columns that hold one value, or none, over the training rows.
pub(super) fn constant_columns<'a>(series: &'a Series, first: &Fold) -> BTreeSet<&'a str> {
    let constant = series.columns.iter().filter(|column| is_constant(&column.values[first.training.range()]));
    constant.map(|column| column.name.as_str()).collect()
}

fn is_constant(values: &[f64]) -> bool {
    let mut known = values.iter().filter(|value| value.is_finite());
    known.next().is_none_or(|first| known.all(|value| value == first))
}

/// `features` as they apply to `series`: without its `constant` columns.
pub(super) fn adapt(
    mut features: Arc<Features>,
    series: &Series,
    first: &Fold,
    constant: &BTreeSet<&str>,
) -> Result<Arc<Features>, Obstacle> {
    if let Some(extra) = features.unknown_future() {
        return Err(Obstacle::UnknownFuture(extra.clone()));
    }
    if !constant.is_empty() {
        let extra = &mut Arc::make_mut(&mut features).extra;
        extra.retain(|extra| extra.column().is_none_or(|column| !constant.contains(column)));
    }
    if features.target.is_logarithmic()
        && let Some(row) = first.before_test().range().find(|&row| series.values[row] <= 0.0)
    {
        return Err(Obstacle::NotPositive { date: series.dates[row], value: series.values[row] });
    }
    let (rows, width) = (series.values.len(), features.input_count() + features.steps);
    if rows.saturating_mul(width) > MOST_WINDOW_VALUES {
        return Err(Obstacle::TooManyValues { rows, width, limit: MOST_WINDOW_VALUES });
    }
    let needed = fewest_windows(&features);
    if !Inputs::new(&features, series).is_ok_and(|inputs| inputs.has_windows(&first.training, needed)) {
        return Err(Obstacle::too_few_windows(&features, first.training.range().len(), needed));
    }
    Ok(features)
}
