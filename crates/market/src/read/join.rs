//! Another series as an input, aligned by date without look-ahead.

use chrono::{Datelike, Months, NaiveDate};

use super::dataset::Dataset;
use super::entry::read;
use super::error::{Result, listed, refusal};
use super::findings::Finding;
use super::notation::{DAY, HOUR, micros, moment};
use super::options::{ReadOptions, Source};
use super::spacing::{longest_pause, median};
use crate::{Column, Date, Series};

/// A bar's length is judged from this many steps before it, so that no later row and no one odd row counts.
const RECENT_STEPS: usize = 11;

/// When another series' value may be used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Known {
    /// Only once its period has ended, and so a day's value from the next day: markets close at different
    /// hours.
    #[default]
    DayBefore,
    /// Also on the last day of its period, and on a row of the same period.
    SameDay,
}

/// Adds the column `name` to every series: the last value of `other` known on each row's date, or NaN
/// before the first. In a source with several symbols, `options.column` may name one of them. The input's
/// warnings, and any long use of one old value, join each series' findings.
pub fn join(
    dataset: &mut Dataset,
    name: &str,
    other: &Source,
    options: &ReadOptions,
    known: Known,
) -> Result<()> {
    refuse_undated(dataset, name)?;
    let input = only_series(other, &ReadOptions { end: options.end.or(dataset.end), ..options.clone() })?;
    refuse_undated(&input, name)?;
    let Series { dates, values, .. } = &input.series[0];
    let (inputs, longest) = (bars(dates, known), longest_pause(dates) as i64 * DAY);
    let mut ready: Vec<i64> = inputs.iter().map(|bar| bar.ready).collect();
    (1..ready.len()).rev().for_each(|row| ready[row - 1] = ready[row - 1].min(ready[row]));
    let latest = |row: &Bar| {
        let now = if known == Known::SameDay { row.end - 1 } else { row.start };
        let begun = inputs.partition_point(|bar| bar.start <= row.stamp);
        ready.partition_point(|&ready| ready <= now).min(begun).checked_sub(1)
    };
    let warnings = input.findings.values().flatten().filter(|finding| finding.is_warning());
    let warnings = warnings.map(|one| Finding::InInput { name: name.into(), finding: one.clone().into() });
    for series in &mut dataset.series {
        let rows = bars(&series.dates, known);
        let is_stale = |row: &Bar| latest(row).is_some_and(|at| row.start - inputs[at].end >= longest);
        let mut stale = series.dates.iter().zip(&rows).filter(|(_, row)| is_stale(row));
        let first = stale.next().map(|(&date, _)| (date, 1 + stale.count()));
        let stale = first.map(|(date, rows)| Finding::StaleInput { name: name.into(), date, rows });
        let findings = dataset.findings.entry(series.symbol.clone()).or_default();
        findings.extend(stale.into_iter().chain(warnings.clone()));
        let values = rows.iter().map(|row| latest(row).map_or(f64::NAN, |at| values[at])).collect();
        series.columns.retain(|column| column.name != name);
        series.columns.push(Column { name: name.to_owned(), values });
    }
    dataset.add_headers(name, [input.column.clone()]);
    dataset.choices.push(("input", format!("{name} from {}", input.name)));
    Ok(())
}

fn refuse_undated(dataset: &Dataset, name: &str) -> Result<()> {
    let error = refusal!("there are no dates by which to align the input {name:?}", "give both files dates");
    let is_undated = dataset.series.iter().any(|series| matches!(series.dates[..], [Date::Row(_), ..]));
    if is_undated { Err(error.in_file(&dataset.name)) } else { Ok(()) }
}

fn only_series(source: &Source, options: &ReadOptions) -> Result<Dataset> {
    let symbol =
        |symbol: &String| ReadOptions { symbols: vec![symbol.clone()], column: None, ..options.clone() };
    let by_symbol = || read(source, &symbol(options.column.as_ref()?)).ok();
    let mut dataset = read(source, options).or_else(|error| by_symbol().ok_or(error))?;
    if dataset.series.len() > 1 {
        let all = listed(dataset.symbols());
        let error = refusal!("an input is one series, but this holds {all}", "name one as its column");
        return Err(error.in_file(&dataset.name));
    }
    dataset.rejected.pop().map_or(Ok(dataset), |rejected| Err(rejected.error))
}

/// The time that a row may cover. Days and longer periods run from midnight to midnight.
struct Bar {
    start: i64,
    end: i64,
    /// The last moment that its stamp may mean.
    stamp: i64,
    /// When its value may be used.
    ready: i64,
}

/// A stamp may be the start of its bar, which then lasts one step, unless it is the end of a week or a month.
fn bars(dates: &[Date], known: Known) -> Vec<Bar> {
    let stamps: Vec<i64> = dates.iter().filter_map(|date| date.moment()).map(micros).collect();
    let (early, midnight) = (i64::from(known == Known::SameDay), |stamp: i64| stamp - stamp.rem_euclid(DAY));
    let bar = |(row, &stamp): (usize, &i64)| {
        let recent = &stamps[row.saturating_sub(RECENT_STEPS)..stamps.len().min(row.max(RECENT_STEPS) + 1)];
        let steps = || recent.windows(2).map(|pair| pair[1] - pair[0]);
        let step = median(steps().map(|step| step as f64)).map_or(DAY, |step| step as i64);
        if step < 20 * HOUR {
            return Bar { start: stamp, end: stamp + step, stamp, ready: stamp + step - early };
        }
        let (start, days) = (midnight(stamp), |step: i64| (step + DAY / 2) / DAY);
        let dates = || recent.iter().map(|&stamp| moment(stamp).date());
        let mostly = |test: fn(&NaiveDate) -> bool| 2 * dates().filter(test).count() > recent.len();
        let end = match days(step) {
            28.. if mostly(|day| day.day() <= 4) => {
                let (first, months) = (moment(start).with_day(1), (days(step) + 15) * 12 / 365);
                first
                    .and_then(|it| it.checked_add_months(Months::new(months as u32)))
                    .map_or(i64::MAX, micros)
            }
            28.. if mostly(|day| day.day() >= 26) => start + DAY,
            7 if mostly(|day| day.weekday().num_days_from_sunday() < 2) => start + 7 * DAY,
            7 | 14 if mostly(|day| day.weekday().num_days_from_sunday() > 4) => start + DAY,
            2.. if known == Known::DayBefore => {
                // Such steps vary with weekends and months, but a bar is over when the next begins on time.
                let longest = steps().filter(|&other| other <= 2 * step).map(days).max().unwrap_or(1);
                let next = stamps.get(row + 1).filter(|&next| 5 * (next - stamp) >= 4 * step);
                next.map_or(i64::MAX, |&next| midnight(next)).min(start + longest * DAY)
            }
            _ => start + DAY,
        };
        Bar { start, end, stamp: start + DAY - 1, ready: end - early * DAY }
    };
    stamps.iter().enumerate().map(bar).collect()
}
