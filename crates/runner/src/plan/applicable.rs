//! Which recipes a series can bear, judged by its rows before the test alone.

use std::collections::BTreeSet;

use features::{Features, Fold, Inputs, Series};

use crate::{experiment::Recipe, note::Note};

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

/// The cause and the fix, if no recipe at all could forecast the series.
pub(super) fn check_values(series: &Series, first: &Fold) -> Result<(), (String, &'static str)> {
    let training = &series.values[first.training.range()];
    if training.len() > 1 && is_constant(training) {
        let cause =
            format!("the series is constant: all {} training rows are {}", training.len(), training[0]);
        return Err((cause, "name a column that varies in data.column (--column)"));
    }
    let columns = std::iter::once(&series.values).chain(series.columns.iter().map(|column| &column.values));
    let mut cells = columns.flat_map(|values| series.dates.iter().zip(values));
    if let Some((date, value)) = cells.find(|(_, value)| value.abs() > LARGEST_VALUE) {
        let cause = format!("a value at {date} is {value:e}, and the limit is {LARGEST_VALUE:e}");
        return Err((cause, "correct the value, or give the series in larger units"));
    }
    Ok(())
}

/// A note for each distinct reason, up to a few.
pub(super) fn skip_notes<'a>(obstacles: impl Iterator<Item = &'a Obstacle>) -> Vec<Note> {
    let mut seen = BTreeSet::new();
    let mut reasons =
        obstacles.map(|obstacle| &obstacle.reason).filter(|reason| seen.insert(&reason.english));
    let mut notes: Vec<Note> = reasons.by_ref().take(MOST_SKIP_NOTES).map(Note::as_skip).collect();
    notes.extend(Some(reasons.count()).filter(|&more| more > 0).map(Note::more_skips));
    notes
}

/// Why a recipe cannot apply.
pub(super) struct Obstacle {
    pub(super) key: &'static str,
    pub(super) reason: Note,
    pub(super) help: &'static str,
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

/// `recipe` as it applies to `series`: without its `constant` columns.
pub(super) fn adapt(
    recipe: &Recipe,
    series: &Series,
    first: &Fold,
    constant: &BTreeSet<&str>,
) -> Result<Recipe, Obstacle> {
    if let Some(extra) = recipe.features.unknown_future() {
        let help = "leave that input out, or use mode = \"multi-step\"";
        return Err(Obstacle { key: "features.extra", reason: Note::unknown_future(extra), help });
    }
    let mut recipe = recipe.clone();
    let features = &mut recipe.features;
    features.extra.retain(|extra| extra.column().is_none_or(|column| !constant.contains(column)));
    if features.target.is_logarithmic()
        && let Some(row) = first.before_test().range().find(|&row| series.values[row] <= 0.0)
    {
        let reason = Note::not_positive(series.dates[row], series.values[row]);
        let help = "set features.target to \"difference\" or \"level\", or correct the value";
        return Err(Obstacle { key: "features.target", reason, help });
    }
    let width = features.input_count() + features.steps;
    if series.values.len().saturating_mul(width) > MOST_WINDOW_VALUES {
        let reason = Note::too_many_values(series.values.len(), width, MOST_WINDOW_VALUES);
        return Err(Obstacle {
            key: "features.lags",
            reason,
            help: "use fewer lags or steps, or a later data.start",
        });
    }
    let (rows, needed) = (first.training.range().len(), fewest_windows(features));
    let windows = Inputs::new(features, series).map_or(0, |inputs| inputs.training_count(&first.training));
    if windows < needed {
        let extras = features.extra.iter().map(|extra| format!(", {extra}"));
        let inputs = format!("lags = {}{}", features.lags, extras.collect::<String>());
        let reason = Note::too_few_windows(&inputs, rows, needed);
        let help = "use a longer series, fewer lags or extra inputs, or fewer validation and test rows";
        return Err(Obstacle { key: "features.lags", reason, help });
    }
    Ok(recipe)
}
