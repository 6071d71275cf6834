//! Which features a pool can bear, judged by its rows before the test alone.

use std::{collections::BTreeSet, sync::Arc};

use features::{Extra, Features, Inputs, PanelMeans};
use words::Language;

use super::symbol::SymbolPlan;
use crate::{
    error::Refusal,
    note::{Note, Obstacle},
};

/// The fewest training windows for any network. It also needs more windows than it has inputs.
const FEWEST_WINDOWS: usize = 8;
/// Rows x (inputs + steps).
const MOST_WINDOW_VALUES: usize = 400_000_000;
const MOST_SKIP_NOTES: usize = 8;

pub(super) fn fewest_windows(features: &Features) -> usize {
    FEWEST_WINDOWS.max(features.input_count() + 1)
}

/// Each of the grid's features as it applies to a pool, or none where it is skipped.
pub(super) type Adapted = Vec<Option<Arc<Features>>>;

/// With what to say of the changes.
pub(super) fn adapted(
    grid: &[Arc<Features>],
    symbols: &[SymbolPlan],
    means: &PanelMeans,
) -> Result<(Adapted, Vec<Note>), Refusal> {
    let training = |symbol: &SymbolPlan| symbol.folds[0].training.range();
    let first = &symbols[0].series.values[training(&symbols[0])];
    if first.len() > 1 && symbols.iter().all(|symbol| is_constant(&symbol.series.values[training(symbol)])) {
        let cause = format!("the series is constant: all {} training rows are {}", first.len(), first[0]);
        return Err(Refusal::new(
            "data.column",
            cause,
            "name a column that varies in data.column (--column)",
        ));
    }
    let never_varies = |name: &&str| {
        symbols.iter().all(|symbol| {
            symbol.series.column(name).is_ok_and(|values| is_constant(&values[training(symbol)]))
        })
    };
    let mut constant = BTreeSet::from_iter(grid.iter().flat_map(|features| features.columns()));
    constant.retain(never_varies);
    let is_undated = symbols[0].series.dates[0].day().is_none();
    let is_idle = |extra: &Extra| {
        is_undated && extra.reads_the_dates() || extra.columns().any(|name| constant.contains(name))
    };
    let mut notes = Vec::from_iter(constant.iter().map(|&column| Note::ConstantColumn(column.into())));
    let mut extras = grid.iter().flat_map(|features| &features.extra);
    notes.extend(
        extras
            .find(|extra| is_undated && extra.reads_the_dates())
            .map(|extra| Note::ConstantColumn(extra.to_string())),
    );

    let without_idle = |features: &Arc<Features>| {
        let mut features = features.clone();
        if features.extra.iter().any(is_idle) {
            Arc::make_mut(&mut features).extra.retain(|extra| !is_idle(extra));
        }
        features
    };
    let check = |features: &Arc<Features>| match features.unknown_future() {
        Some(extra) => Err(Obstacle::UnknownFuture(extra.clone())),
        None => bearable(without_idle(features), symbols, means),
    };
    let mut adapted = Vec::from_iter(grid.iter().map(check));
    if let (Err(obstacle), true) = (adapted[0].clone(), adapted.iter().all(Result::is_err)) {
        for (features, result) in grid.iter().zip(&mut adapted) {
            if let Err(Obstacle::TooFewWindows { .. }) = result {
                *result = with_fewer_lags(without_idle(features), symbols, means).map_or(result.clone(), Ok);
            }
        }
        let (setting, help) = obstacle.remedy();
        let lags = adapted.iter().flatten().map(|features| features.lags).max();
        notes.push(Note::FewerLags(
            lags.ok_or_else(|| Refusal::new(setting, obstacle.text(Language::English), help))?,
        ));
    }
    notes.extend(skip_notes(adapted.iter().filter_map(|features| features.as_ref().err())));
    Ok((adapted.into_iter().map(Result::ok).collect(), notes))
}

/// A note for each distinct obstacle, up to a few.
fn skip_notes<'a>(obstacles: impl Iterator<Item = &'a Obstacle>) -> Vec<Note> {
    let mut seen = BTreeSet::new();
    let mut distinct = obstacles.filter(|obstacle| seen.insert(format!("{obstacle:?}")));
    let mut notes: Vec<Note> = distinct.by_ref().take(MOST_SKIP_NOTES).cloned().map(Note::Skipped).collect();
    notes.extend(Some(distinct.count()).filter(|&more| more > 0).map(Note::MoreSkipped));
    notes
}

fn is_constant(values: &[f64]) -> bool {
    let mut known = values.iter().filter(|value| value.is_finite());
    known.next().is_none_or(|first| known.all(|value| value == first))
}

fn bearable(
    features: Arc<Features>,
    symbols: &[SymbolPlan],
    means: &PanelMeans,
) -> Result<Arc<Features>, Obstacle> {
    let not_positive = |SymbolPlan { series, folds, .. }: &SymbolPlan| {
        let row = folds[0].before_test().range().find(|&row| series.values[row] <= 0.0)?;
        Some(Obstacle::NotPositive { date: series.dates[row], value: series.values[row] })
    };
    // A few such symbols lose some windows, and do not cost the others their target.
    let mut obstacles = symbols.iter().filter(|_| features.target.is_logarithmic()).filter_map(not_positive);
    if let Some(first) = obstacles.next().filter(|_| 2 * (1 + obstacles.count()) > symbols.len()) {
        return Err(first);
    }
    let rows: usize = symbols.iter().map(|symbol| symbol.series.values.len()).sum();
    let width = features.input_count() + features.steps;
    if rows.saturating_mul(width) > MOST_WINDOW_VALUES {
        return Err(Obstacle::TooManyValues { rows, width, limit: MOST_WINDOW_VALUES });
    }
    let (needed, mut found) = (fewest_windows(&features), 0);
    for SymbolPlan { series, folds, .. } in symbols {
        if found < needed {
            found += Inputs::new(&features, series, means)
                .map_or(0, |inputs| inputs.count_training(&folds[0].training, needed));
        }
    }
    let rows = symbols.iter().map(|symbol| symbol.folds[0].training.range().len()).sum();
    if found < needed { Err(Obstacle::too_few_windows(&features, rows, needed)) } else { Ok(features) }
}

/// With the most lags that leave enough windows, if any number does.
fn with_fewer_lags(
    features: Arc<Features>,
    symbols: &[SymbolPlan],
    means: &PanelMeans,
) -> Option<Arc<Features>> {
    let with = |lags: usize| bearable(Features { lags, ..(*features).clone() }.into(), symbols, means).ok();
    let most = Vec::from_iter(1..features.lags).partition_point(|&lags| with(lags).is_some());
    with(Some(most).filter(|&lags| lags > 0)?)
}
