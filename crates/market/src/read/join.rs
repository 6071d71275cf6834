//! Another series as an input, aligned by date without look-ahead.

use chrono::{Datelike, Months, NaiveDate};

use super::dataset::Dataset;
use super::entry::read;
use super::error::{Result, listed, refusal};
use super::findings::Finding;
use super::options::{ReadOptions, Source};
use super::spacing::{longest_pause, median};
use super::time::{DAY, HOUR, micros, moment};
use crate::{Column, Date, Series};

/// A bar's length is judged from this many steps before it, so that no later row and no one odd row counts.
const RECENT_STEPS: usize = 11;

/// When another series' value may be used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Known {
    /// Only once its period has ended, and a day's value only from the next day: markets close at different hours.
    #[default]
    DayBefore,
    /// Also on the last day of its period, and on a row of the same period.
    SameDay,
}

/// Adds the column `name` to every series: the last value of `other` known on each row's date, or NaN
/// before the first. In a source with several symbols, `options.column` may name one of them. The input's
/// warnings, and any long use of one old value, join each series' findings.
///
/// A stamp may be the start of its bar, so a value is known one step of its own series later, unless the
/// stamp is the end of a week or a month.
pub fn join(
    dataset: &mut Dataset,
    name: &str,
    other: &Source,
    options: &ReadOptions,
    known: Known,
) -> Result<()> {
    let refuse_undated = |series: &Series, place: &str| {
        let error = || {
            refusal!(
                "there are no dates by which to align the input {name:?}",
                "give both files dates, or put the input in the main file"
            )
        };
        series.dates.first().and_then(|date| date.day()).ok_or_else(|| error().in_file(place))
    };
    dataset.series.iter().try_for_each(|series| refuse_undated(series, &dataset.name).map(drop))?;
    let input = only_series(other, &ReadOptions { end: options.end.or(dataset.end), ..options.clone() })?;
    let Series { dates, values, .. } = &input.series[0];
    refuse_undated(&input.series[0], &input.name)?;
    let (bars, longest) = (bars(dates, known), longest_pause(dates) as i64 * DAY);
    // Under `SameDay` a long bar counts from the start of its last day.
    let ready = |bar: &Bar| {
        bar.end
            - if known == Known::DayBefore {
                0
            } else if bar.is_intraday {
                1
            } else {
                DAY
            }
    };
    let mut ready: Vec<i64> = bars.iter().map(ready).collect();
    (1..ready.len()).rev().for_each(|row| ready[row - 1] = ready[row - 1].min(ready[row]));
    for series in &mut dataset.series {
        let latest = |row: &Bar| {
            let now = if known == Known::SameDay { row.end - 1 } else { row.start };
            let stamped = if row.is_intraday { row.start } else { row.start + DAY - 1 };
            let latest = ready
                .partition_point(|&ready| ready <= now)
                .min(bars.partition_point(|bar| bar.start <= stamped));
            latest.checked_sub(1).map(|latest| (values[latest], row.start - bars[latest].end >= longest))
        };
        let joined: Vec<_> = self::bars(&series.dates, known).iter().map(latest).collect();
        let mut stale =
            series.dates.iter().zip(&joined).filter(|(_, joined)| matches!(joined, Some((_, true))));
        let findings = dataset.findings.entry(series.symbol.clone()).or_default();
        findings.extend(stale.next().map(|(&date, _)| Finding::StaleInput {
            name: name.into(),
            date,
            rows: 1 + stale.count(),
        }));
        let warnings = input.all_findings().filter(|(_, finding)| finding.is_warning());
        findings.extend(
            warnings.map(|(_, found)| Finding::InInput { name: name.into(), finding: found.clone().into() }),
        );
        series.columns.retain(|column| column.name != name);
        let values = joined.iter().map(|joined| joined.map_or(f64::NAN, |(value, _)| value)).collect();
        series.columns.push(Column { name: name.to_owned(), values });
    }
    dataset.add_headers(name, [input.column.clone()]);
    dataset.choices.push(("input", format!("{name} from {}", input.name)));
    Ok(())
}

fn only_series(source: &Source, options: &ReadOptions) -> Result<Dataset> {
    let by_symbol =
        ReadOptions { symbols: options.column.iter().cloned().collect(), column: None, ..options.clone() };
    let mut dataset = read(source, options).or_else(|error| {
        if by_symbol.symbols.is_empty() { Err(error) } else { read(source, &by_symbol).or(Err(error)) }
    })?;
    if dataset.series.len() > 1 {
        let symbols = listed(dataset.series.iter().map(|series| &series.symbol));
        let error =
            refusal!("an input is one series, but this holds {symbols}", "name one as the input's column");
        return Err(error.in_file(&dataset.name));
    }
    dataset.rejected.pop().map_or(Ok(dataset), |rejected| Err(rejected.error))
}

/// The time that a row may cover. Days and longer periods run from midnight to midnight.
struct Bar {
    start: i64,
    end: i64,
    is_intraday: bool,
}

fn bars(dates: &[Date], known: Known) -> Vec<Bar> {
    let stamps: Vec<i64> = dates.iter().filter_map(|date| date.moment()).map(micros).collect();
    let bar = |row: usize| {
        let recent = &stamps[row.saturating_sub(RECENT_STEPS)..stamps.len().min(row.max(RECENT_STEPS) + 1)];
        let steps = || recent.windows(2).map(|pair| pair[1] - pair[0]);
        let step = median(steps().map(|step| step as f64)).map_or(DAY, |step| step as i64);
        if step < 20 * HOUR {
            return Bar { start: stamps[row], end: stamps[row] + step, is_intraday: true };
        }
        let days = |step: i64| (step + DAY / 2) / DAY;
        let (day, start) = (moment(stamps[row]).date(), stamps[row] - stamps[row].rem_euclid(DAY));
        let mostly = |test: fn(NaiveDate) -> bool| {
            2 * recent.iter().filter(|&&stamp| test(moment(stamp).date())).count() > recent.len()
        };
        let end = match days(step) {
            28.. if mostly(|day| day.day() <= 4) => {
                let months = Months::new(((days(step) + 15) * 12 / 365) as u32);
                day.with_day(1).and_then(|first| first.checked_add_months(months)).map_or(i64::MAX, micros)
            }
            7 if mostly(|day| day.weekday().num_days_from_sunday() < 2) => start + 7 * DAY,
            28.. if mostly(|day| day.day() >= 26) => start + DAY,
            7 | 14 if mostly(|day| day.weekday().num_days_from_sunday() > 4) => start + DAY,
            2.. if known == Known::DayBefore => {
                // Such steps vary with weekends and months, but a bar is over when the next begins on time.
                let longest =
                    start + DAY * steps().filter(|&other| other <= 2 * step).map(days).max().unwrap_or(1);
                let next = stamps.get(row + 1).map(|next| next - next.rem_euclid(DAY));
                next.filter(|next| 5 * (next - start) >= 4 * step).map_or(longest, |next| next.min(longest))
            }
            _ => start + DAY,
        };
        Bar { start, end, is_intraday: false }
    };
    (0..stamps.len()).map(bar).collect()
}
