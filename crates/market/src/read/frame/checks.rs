//! What a series' own values and dates say about it.

use super::track::Measure;
use crate::read::error::{Result, quoted, refusal};
use crate::read::findings::{Finding, a_few};
use crate::read::spacing::{days_between, longest_pause, median, typical_step};
use crate::{Date, Series};

pub(super) fn of_series(series: &Series, measure: Measure) -> Vec<Finding> {
    let Series { dates, values, .. } = series;
    let mut found = Vec::new();
    if measure != Measure::RangeVolatility {
        let is_price = measure != Measure::Unknown;
        found.extend(
            values
                .iter()
                .position(|&value| is_price && value <= 0.0)
                .map(|row| Finding::NotPositive { date: dates[row] }),
        );
        found.extend(a_few(jumps(values, is_price).map(|row| Finding::Jump {
            date: dates[row],
            from: values[row - 1],
            to: values[row],
        })));
    }
    let longest = longest_pause(dates);
    let gaps = dates.windows(2).filter(|pair| days_between(pair[0], pair[1]) > Some(longest));
    found.extend(a_few(gaps.map(|pair| Finding::Gap { from: pair[0], to: pair[1] })));
    found.extend(part_of_period(dates));
    found
}

/// Services end a table of weeks or months with the latest day.
fn part_of_period(dates: &[Date]) -> Option<Finding> {
    let &[_, _, _, .., before, date] = dates else { return None };
    let (days, usual) = (days_between(before, date)?, typical_step(dates, days_between)?);
    (usual >= 7.0 && days < 0.8 * usual).then_some(Finding::PartOfPeriod {
        date,
        days: days as u32,
        usual: usual as u32,
    })
}

/// The rows reached by a factor of 1.3 or more that dwarfs the usual one. The move must also be large in the
/// series' own units, which that of a price near zero is not. A series not known to be a price must be as
/// calm as one, which returns, counts and volatility are not.
fn jumps(values: &[f64], is_price: bool) -> impl Iterator<Item = usize> {
    let growth = |a: f64, b: f64| if a * b > 0.0 { f64::max(a / b, b / a) - 1.0 } else { f64::INFINITY };
    let usual = typical_step(values, |a, b| (a != b).then(|| growth(a, b))).unwrap_or(f64::INFINITY);
    let least = if is_price || usual <= 0.025 { f64::max(0.3, 12.0 * usual) } else { f64::INFINITY };
    (1..values.len()).filter(move |&row| {
        let (a, b) = (values[row - 1], values[row]);
        let around = || {
            values[row.saturating_sub(12)..values.len().min(row + 12)]
                .windows(2)
                .map(|pair| (pair[1] - pair[0]).abs())
        };
        (a - b).abs() > least * a.abs().min(b.abs())
            && growth(a, b) > least
            && (a - b).abs() > 6.0 * median(around()).unwrap_or(0.0)
    })
}

/// Whether a few of a series' latest steps would take it to zero. Its values come newest first.
pub(super) fn is_near_zero(values: impl Iterator<Item = f64>) -> bool {
    let latest: Vec<f64> = values.take(13).collect();
    let step = median(latest.windows(2).map(|pair| (pair[1] - pair[0]).abs()));
    latest.len() > 3 && step.is_some_and(|step| latest[0] <= 5.0 * step)
}

/// The row of a number such as 1.006 beside one such as 992, where all could have been whole.
pub(super) fn lost_thousand(values: &[f64]) -> Option<usize> {
    let is_lost =
        |small: f64, whole: f64| small < 2.0 && whole > 500.0 && small > 1.0 && whole.fract() == 0.0;
    let row = (1..values.len())
        .find_map(|row| {
            [(row, row - 1), (row - 1, row)].into_iter().find(|&(a, b)| is_lost(values[a], values[b]))
        })?
        .0;
    let is_whole = |&value: &f64| {
        value < 1000.0
            && (value.fract() == 0.0 && value >= 100.0
                || (1.0..100.0).contains(&value) && (1000.0 * value).round() / 1000.0 == value)
    };
    values.iter().all(is_whole).then_some(row)
}

pub(super) fn is_outside(close: f64, high: f64, low: f64) -> bool {
    /// Sources round the close and the range differently.
    const SLACK: f64 = 1e-5;
    high > 0.0 && low > 0.0 && (close > high * (1.0 + SLACK) || close < low * (1.0 - SLACK))
}

/// An open or a previous close lies near the close before it, so it shows which way time runs.
pub(super) fn refuse_backwards(
    places: &[usize],
    openings: &[f64],
    closes: &[f64],
    title: &str,
) -> Result<()> {
    let (mut forwards, mut backwards, mut exactly_backwards) = (0, 0, 0);
    for pair in places.windows(2) {
        let ahead = (openings[pair[1]] - closes[pair[0]]).abs();
        let back = (openings[pair[0]] - closes[pair[1]]).abs();
        forwards += usize::from(ahead < back);
        backwards += usize::from(back < ahead);
        exactly_backwards += usize::from(back == 0.0 && ahead > 0.0);
    }
    if backwards <= 2 * forwards || backwards < 10 && exactly_backwards < 2 {
        return Ok(());
    }
    let title = quoted(title);
    Err(refusal!(
        "there are no dates, and {title} shows that the newest row comes first",
        "add the date column, or reverse the rows so that the oldest is first"
    ))
}
