//! Another series as an input, aligned by date without look-ahead.

use chrono::{Datelike, Days, Months, Weekday};

use super::error::{ReadError, Result, listed};
use super::findings::{Finding, days_between, longest_pause, typical_step};
use super::{Dataset, ReadOptions, Source, read};
use crate::{Column, Date, Series};

/// When another series' value may be used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Known {
    /// Only after its date, since markets close at different hours.
    #[default]
    DayBefore,
    /// On its date.
    SameDay,
}

/// Adds the column `name` to every series: the last value of `other` known on each row's date, or NaN
/// before the first. In a source with several symbols, `options.column` may name one of them. The input's
/// warnings, and any long use of one old value, join each series' findings.
///
/// Two intraday series are compared by time, any others by day. A week, month or year that is dated by
/// its first day counts as known to a finer series only when it has ended.
pub fn join(
    dataset: &mut Dataset,
    name: &str,
    other: &Source,
    options: &ReadOptions,
    known: Known,
) -> Result<()> {
    let (input, warnings) = only_series(other, options)?;
    let undated = |series: &Series| series.dates.iter().take(1).any(|date| date.day().is_none());
    for (lacks_dates, place) in
        [(undated(&input), other.name()), (dataset.series.iter().any(undated), dataset.name.clone())]
    {
        if lacks_dates {
            let cause = format!("there are no dates by which to align the input {name:?}");
            let help = "give both files a date column, or put the input in a column of the main file";
            return Err(ReadError::new(cause, help).in_file(&place));
        }
    }
    let ends = period_ends(&input.dates);
    let step = |dates: &[Date]| typical_step(dates, days_between).unwrap_or(0.0);
    let input_step = step(&input.dates);
    let longest = longest_pause(&input.dates);
    for series in &mut dataset.series {
        let is_finer = 2.0 * step(&series.dates) < input_step;
        let published = ends.as_ref().filter(|_| is_finer).unwrap_or(&input.dates);
        let latest = |date| published.partition_point(|&then| is_known(then, date, known)).checked_sub(1);
        let values =
            series.dates.iter().map(|&date| latest(date).map_or(f64::NAN, |row| input.values[row])).collect();
        let age = |date| days_between(published[latest(date)?], date);
        let mut stale = series.dates.iter().filter(|&&date| age(date) > Some(longest));
        let findings = dataset.findings.entry(series.symbol.clone()).or_default();
        if let Some(&date) = stale.next() {
            findings.push(Finding::StaleInput { name: name.into(), date, rows: 1 + stale.count() });
        }
        findings.extend(
            warnings
                .iter()
                .map(|found| Finding::InInput { name: name.into(), finding: found.clone().into() }),
        );
        series.columns.retain(|column| column.name != name);
        series.columns.push(Column { name: name.to_owned(), values });
    }
    dataset.choices.push(("input", format!("{name} from {}", other.name())));
    Ok(())
}

/// With its warnings.
fn only_series(source: &Source, options: &ReadOptions) -> Result<(Series, Vec<Finding>)> {
    let by_symbol =
        ReadOptions { symbols: options.column.iter().cloned().collect(), column: None, ..options.clone() };
    let mut dataset = read(source, options).or_else(|error| {
        if by_symbol.symbols.is_empty() { Err(error) } else { read(source, &by_symbol).or(Err(error)) }
    })?;
    if let Some(rejected) = dataset.rejected.pop() {
        return Err(rejected.error);
    }
    if dataset.series.len() > 1 {
        let symbols = listed(dataset.series.iter().map(|series| &series.symbol));
        let cause = format!("an input is one series, but this holds {symbols}");
        return Err(ReadError::new(cause, "name one of them as the input's column").in_file(&source.name()));
    }
    let warnings = dataset.warnings().map(|(_, finding)| finding.clone()).collect();
    Ok((dataset.series.remove(0), warnings))
}

fn is_known(published: Date, date: Date, known: Known) -> bool {
    let order = match (published, date) {
        (Date::Time(published), Date::Time(time)) => published.cmp(&time),
        _ => published.day().cmp(&date.day()),
    };
    if known == Known::SameDay { order.is_le() } else { order.is_lt() }
}

/// The last day of each period, if the dates are the first days of weeks, months, quarters or years.
fn period_ends(dates: &[Date]) -> Option<Vec<Date>> {
    let step = typical_step(dates, days_between)?;
    let days = || dates.iter().filter_map(|date| date.day());
    let most = |count: usize| 2 * count > dates.len();
    let ends: Option<Vec<_>> = if step >= 28.0 && most(days().filter(|day| day.day() <= 4).count()) {
        let months = Months::new((step / 30.4).round() as u32);
        days().map(|day| day.with_day(1)?.checked_add_months(months)?.pred_opt()).collect()
    } else if step == 7.0
        && most(days().filter(|day| [Weekday::Sun, Weekday::Mon].contains(&day.weekday())).count())
    {
        days().map(|day| day.checked_add_days(Days::new(6))).collect()
    } else {
        None
    };
    Some(ends?.into_iter().map(Date::Day).collect())
}
