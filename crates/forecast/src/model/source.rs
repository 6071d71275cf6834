//! The data that a model was made from, and whether other data is like it.

use features::{Series, usual_step};
use serde::{Deserialize, Serialize};
use skill::moments::mean;

use crate::error::Refusal;

/// Steps this many times longer or shorter are another frequency. Months differ by less.
const OTHER_FREQUENCY: f64 = 1.4;
/// Values this many times larger or smaller are on another scale.
const OTHER_SCALE: f64 = 4.0;
/// A series' size is that of so many of its latest rows.
const SIZE_ROWS: usize = 250;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Source {
    pub(super) rows: usize,
    /// The usual time between rows; none without dates.
    step_seconds: Option<f64>,
    /// The mean absolute value of the latest rows.
    size: f64,
}

impl Source {
    pub(crate) fn of(series: &Series) -> Self {
        let size = mean(series.values.iter().rev().take(SIZE_ROWS).map(|value| value.abs()));
        Self { rows: series.values.len(), step_seconds: usual_step(&series.dates), size }
    }

    /// Of a pool: its longest series, with the rows of its shortest.
    pub(crate) fn of_all<'a>(pool: impl Iterator<Item = &'a Series> + Clone) -> Option<Self> {
        let rows = pool.clone().map(|series| series.values.len()).min()?;
        Some(Self { rows, ..Self::of(pool.max_by_key(|series| series.values.len())?) })
    }

    pub(super) fn check_frequency(&self, other: &Self) -> Result<(), Refusal> {
        match self.step_seconds.zip(other.step_seconds) {
            Some((own, found)) if own.max(found) > OTHER_FREQUENCY * own.min(found) => {
                let (own, found) = (duration(own), duration(found));
                let cause = format!("another frequency: the model steps by {own}, and these rows by {found}");
                Err(Refusal::new(
                    "data.source",
                    cause,
                    "give data at the model's frequency, or train on this data",
                ))
            }
            _ => Ok(()),
        }
    }

    /// How many times as large `other`'s values are, if that puts them on another scale.
    pub(super) fn other_scale(&self, other: &Self) -> Option<f64> {
        let (small, large) = (self.size.min(other.size), self.size.max(other.size));
        (large > OTHER_SCALE * small).then(|| other.size / self.size)
    }
}

fn duration(seconds: f64) -> String {
    let units = [(86_400.0, "day"), (3_600.0, "hour"), (60.0, "minute"), (1.0, "second")];
    let (length, unit) =
        units.into_iter().find(|(length, _)| seconds >= *length).unwrap_or((1e-6, "microsecond"));
    words::counted((seconds / length).round() as usize, unit)
}
