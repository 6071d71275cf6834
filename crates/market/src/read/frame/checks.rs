//! What a series' own values and dates say about it.

use super::track::Measure;
use crate::Series;
use crate::read::error::{COLUMN, NAMES, Result, refusal};
use crate::read::findings::{Finding, a_few};
use crate::read::spacing::{days_between, longest_pause, median, typical_step};

pub(super) fn of_series(Series { dates, values, .. }: &Series, measure: Measure) -> Vec<Finding> {
    let (mut found, is_price) = (Vec::new(), measure != Measure::Unknown);
    if !matches!(measure, Measure::Volatility(_)) {
        let zero = values.iter().position(|&value| is_price && value <= 0.0);
        found.extend(zero.map(|row| Finding::NotPositive { date: dates[row] }));
        let jump = |row: usize| Finding::Jump { date: dates[row], from: values[row - 1], to: values[row] };
        found.extend(a_few(jumps(values, is_price).map(jump)));
    }
    let longest = longest_pause(dates);
    let gaps = dates.windows(2).filter(|pair| days_between(pair[0], pair[1]) > Some(longest));
    found.extend(a_few(gaps.map(|pair| Finding::Gap { from: pair[0], to: pair[1] })));
    // Services end a table of weeks or months with the latest day.
    if let (&[_, _, _, .., before, date], Some(usual @ 7.0..)) =
        (&dates[..], typical_step(dates, days_between))
    {
        let days = days_between(before, date).filter(|&days| days < 0.8 * usual);
        found.extend(days.map(|days| Finding::PartOfPeriod { date, days: days as u32, usual: usual as u32 }));
    }
    found
}

/// The rows reached by a factor of 1.3 or more that dwarfs the usual one. The move must also be large in the
/// series' own units, which that of a price near zero is not. A series not known to be a price must be as
/// calm as one, which returns, counts and volatility are not.
fn jumps(values: &[f64], is_price: bool) -> impl Iterator<Item = usize> {
    let growth = |a: f64, b: f64| if a * b > 0.0 { (a - b).abs() / a.abs().min(b.abs()) } else { f64::MAX };
    let usual = typical_step(values, |a, b| (a != b).then(|| growth(a, b))).unwrap_or(f64::INFINITY);
    let least = if is_price || usual <= 0.025 { f64::max(0.3, 12.0 * usual) } else { f64::INFINITY };
    let step = |row: usize| (values[row] - values[row - 1]).abs();
    let around = move |row: usize| median((row.max(12) - 11..values.len().min(row + 12)).map(step));
    let large = (1..values.len()).filter(move |&row| growth(values[row - 1], values[row]) > least);
    large.filter(move |&row| around(row).is_some_and(|usual| step(row) > 6.0 * usual))
}

/// Whether a few of a series' latest steps would take it to zero. Its values come newest first.
pub(super) fn is_near_zero(values: impl Iterator<Item = f64>) -> bool {
    let latest: Vec<f64> = values.take(13).collect();
    let step = median(latest.windows(2).map(|pair| (pair[1] - pair[0]).abs()));
    latest.len() > 3 && step.is_some_and(|step| latest[0] <= 5.0 * step)
}

/// The closes outside their high and low. If most are, the column is the wrong one, unless the user chose it.
pub(super) fn outside(series: &Series, [high, low]: [Vec<f64>; 2], is_chosen: bool) -> Result<Vec<Finding>> {
    /// Sources round the close and the range differently.
    const SLACK: f64 = 1e-5;
    let is_inside =
        |row: usize| (low[row] * (1.0 - SLACK)..=high[row] * (1.0 + SLACK)).contains(&series.values[row]);
    let rows =
        Vec::from_iter((0..high.len()).filter(|&row| high[row] > 0.0 && low[row] > 0.0 && !is_inside(row)));
    if 2 * rows.len() > high.len().max(9) && !is_chosen {
        let cause = "most closes lie outside their high and low, as if the columns had moved";
        return Err(refusal!(
            "{cause}",
            "correct the header with {NAMES}, or confirm the close with {COLUMN}"
        ));
    }
    Ok(a_few(rows.into_iter().map(|row| Finding::OutsideRange { date: series.dates[row] })))
}

/// An open or a previous close lies near the close before it, so it shows which way time runs.
pub(super) fn refuse_backwards(places: &[usize], opens: &[f64], closes: &[f64], title: &str) -> Result<()> {
    let gap = |open: usize, close: usize| (opens[open] - closes[close]).abs();
    let gaps = || places.windows(2).map(|pair| (gap(pair[1], pair[0]), gap(pair[0], pair[1])));
    let count = |test: fn(f64, f64) -> bool| gaps().filter(|&(ahead, back)| test(ahead, back)).count();
    let (forwards, backwards) = (count(|ahead, back| ahead < back), count(|ahead, back| back < ahead));
    if backwards <= 2 * forwards || backwards < 10 && count(|ahead, back| back == 0.0 && ahead > 0.0) < 2 {
        return Ok(());
    }
    let help = "add the date column, or reverse the rows so that the oldest is first";
    Err(refusal!("there are no dates, and {title:?} shows that the newest row comes first", "{help}"))
}
