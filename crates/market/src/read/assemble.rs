//! One symbol's rows to a series: sorted, without what is no observation, and checked.

use std::collections::BTreeMap;
use std::f64::consts::LN_2;

use chrono::{NaiveDate, NaiveDateTime};

use super::collect::{Collected, Group, Place};
use super::dates::{DAY, SECOND, moment};
use super::error::{ReadError, Result, quoted, setting};
use super::findings::{self, Finding, Omission};
use super::plan::Plan;
use super::track::{Input, Measure, Track};
use super::{ReadOptions, Reading, Rejected};
use crate::{Column, Date, Series};

pub(super) fn assemble(
    collected: Collected,
    plan: &Plan,
    file: &str,
    stem: &str,
    options: &ReadOptions,
) -> Reading {
    let mut reading = Reading::default();
    let dataset = &mut reading.dataset;
    dataset.column.clone_from(&plan.column);
    dataset.choices.clone_from(&plan.choices);
    let footer = collected.footer.iter().map(|(line, text)| format!("line {line}: {}", quoted(text)));
    dataset.choices.extend(footer.map(|line| ("footer", line)));
    // Each group is freed as soon as its series exist, which keeps the peak memory low.
    for group in collected.groups {
        for track in &plan.tracks {
            let symbol = track.symbol.as_deref().or(group.symbol.as_deref()).unwrap_or(stem).to_owned();
            if !options.wants(&symbol) {
                reading.passed_over.push(symbol);
                continue;
            }
            match (Rows { plan, group: &group, track, options, dropped: BTreeMap::new() }).series(&symbol) {
                Ok((series, findings)) => {
                    dataset.series.push(series);
                    dataset.findings.insert(symbol, findings);
                }
                Err(error) => dataset.rejected.push(Rejected { symbol, error: error.in_file(file) }),
            }
        }
    }
    reading
}

/// One track of one group. A row is an index into the group.
struct Rows<'a> {
    plan: &'a Plan,
    group: &'a Group,
    track: &'a Track,
    options: &'a ReadOptions,
    dropped: BTreeMap<Omission, usize>,
}

impl Place {
    fn instant(self) -> i64 {
        self.local.saturating_sub(i64::from(self.offset) * 60 * SECOND)
    }
}

impl<'a> Rows<'a> {
    fn series(mut self, symbol: &str) -> Result<(Series, Vec<Finding>)> {
        let strays = &self.group.strays;
        let stray = |column| Some(&strays[strays.binary_search_by_key(&column, |(stray, _)| *stray).ok()?].1);
        if let Some(error) = self.group.fault.as_ref().or_else(|| self.track.needed().find_map(stray)) {
            return Err(error.clone());
        }
        let values = self.values();
        let mut rows = self.observations(&values)?;
        let unordered = self.first_out_of_order(&rows);
        if self.plan.calendar.columns.is_empty() {
            self.refuse_backwards(&rows)?;
        } else {
            self.sort(&mut rows, &values)?;
        }
        let mut dates = self.dates(&rows);
        if !self.plan.calendar.has_dates() {
            let number = |bound: Option<Date>| bound.map(Date::row_number).transpose().map_err(bad_bound);
            let end = number(self.options.end)?.map_or(rows.len(), |end| rows.len().min(end as usize));
            let start =
                number(self.options.start)?.map_or(0, |start| end.min(start.saturating_sub(1) as usize));
            (rows, dates) = (rows[start..end].to_vec(), dates[start..end].to_vec());
        }
        if rows.is_empty() {
            return Err(self.nothing_left(symbol));
        }
        let column = |(name, &input): (&String, &Input)| {
            let value = self.input(input);
            Column { name: name.clone(), values: rows.iter().map(|&row| value(row)).collect() }
        };
        let series = Series {
            symbol: symbol.to_owned(),
            dates,
            values: rows.iter().map(|&row| values[row]).collect(),
            columns: self.options.extra_columns.iter().zip(&self.track.extras).map(column).collect(),
        };
        let mut found: Vec<Finding> =
            self.dropped.iter().map(|(&why, &rows)| Finding::Dropped { why, rows }).collect();
        found.extend(unordered.into_iter().chain(self.plan.mark_doubt.clone()));
        found.extend(self.group.has_night_sessions.then_some(Finding::NightSessions));
        if self.track.measure != Measure::RangeVolatility {
            found.extend(findings::jumps(&series, self.track.measure != Measure::Unknown));
        }
        found.extend(findings::gaps(&series.dates));
        found.extend(self.outside_range(&rows, &series));
        Ok((series, found))
    }

    fn column(&self, column: usize) -> impl Fn(usize) -> f64 + use<'a> {
        let (numbers, stride) = (&self.group.numbers, self.plan.numeric.len());
        let position = self.plan.numeric.partition_point(|&other| other < column);
        move |row| numbers[row * stride + position]
    }

    /// A column as an input: a price is multiplied by the adjusted close over the raw one.
    fn input(&self, input: Input) -> impl Fn(usize) -> f64 + use<'a> {
        let (number, adjusted) = (self.column(input.column), self.column(self.track.value));
        let raw = self.track.raw_close.filter(|_| input.needs_adjusting).map(|raw| self.column(raw));
        move |row| {
            let value = raw.as_ref().map_or(number(row), |raw| number(row) * (adjusted(row) / raw(row)));
            if value.is_finite() { value } else { f64::NAN }
        }
    }

    /// For every row. Parkinson's range volatility is `ln(high / low) / √(4 ln 2)`.
    fn values(&self) -> Vec<f64> {
        let (value, all) = (self.column(self.track.value), 0..self.group.places.len());
        match self.track.range.filter(|_| self.track.measure == Measure::RangeVolatility) {
            Some((_, low)) => {
                let low = self.column(low.column);
                all.map(|row| libm::log(value(row) / low(row)) / (4.0 * LN_2).sqrt()).collect()
            }
            None => all.map(value).collect(),
        }
    }

    /// The rows within the bounds that have a value.
    fn observations(&mut self, values: &[f64]) -> Result<Vec<usize>> {
        let places = &self.group.places;
        let mut rows: Vec<usize> = (0..places.len()).collect();
        if self.plan.calendar.has_dates() {
            let period = |bound: Option<Date>| bound.map(Date::period).transpose().map_err(bad_bound);
            let micros = |moment: &NaiveDateTime| moment.and_utc().timestamp_micros();
            let start = period(self.options.start)?.map_or(i64::MIN, |period| micros(period.start()));
            let end = period(self.options.end)?.map_or(i64::MAX, |period| micros(period.end()));
            rows.retain(|&row| (start..=end).contains(&places[row].local));
        }
        if self.track.symbol.is_some() {
            // In a wide table, a symbol is empty before its listing and after its end.
            let has_value = |row: &usize| !values[*row].is_nan();
            rows.truncate(rows.iter().rposition(has_value).map_or(0, |last| last + 1));
            rows.drain(..rows.iter().position(has_value).unwrap_or(0));
        }
        let is_range = self.track.measure == Measure::RangeVolatility;
        let first = self.column(self.track.value);
        let second = self
            .column(self.track.range.filter(|_| is_range).map_or(self.track.value, |(_, low)| low.column));
        // A price that goes below zero, as oil and spreads have, can also be zero.
        let zero_is_no_price =
            self.track.measure != Measure::Unknown && (is_range || !values.iter().any(|&value| value < 0.0));
        rows.retain(|&row| {
            let why = match [first(row), second(row)] {
                [a, b] if a.is_nan() || b.is_nan() => Omission::Missing,
                [0.0, _] | [_, 0.0] if zero_is_no_price => Omission::ZeroPrice,
                [_, low] if is_range && !(low > 0.0 && (0.0..f64::INFINITY).contains(&values[row])) => {
                    Omission::ImpossibleRange
                }
                _ => return true,
            };
            *self.dropped.entry(why).or_default() += 1;
            false
        });
        Ok(rows)
    }

    fn first_out_of_order(&self, rows: &[usize]) -> Option<Finding> {
        let places = &self.group.places;
        let steps =
            rows.windows(2).map(|pair| (places[pair[1]].instant().cmp(&places[pair[0]].instant()), pair[1]));
        let mut moves = steps.filter(|(step, _)| step.is_ne());
        let (direction, _) = moves.next()?;
        moves
            .find(|(step, _)| *step != direction)
            .map(|(_, row)| Finding::Unordered { line: places[row].line })
    }

    /// Sorts by time, drops a row that repeats another, and refuses one that contradicts it.
    fn sort(&mut self, rows: &mut Vec<usize>, values: &[f64]) -> Result<()> {
        let places = &self.group.places;
        rows.sort_by_key(|&row| places[row].instant());
        let extras: Vec<_> =
            self.track.extras.iter().map(|input| (input.column, self.column(input.column))).collect();
        let coincide = |a: usize, b: usize| places[a].instant() == places[b].instant();
        for pair in rows.windows(2).filter(|pair| coincide(pair[0], pair[1])) {
            let others = extras
                .iter()
                .map(|(column, value)| (&self.plan.titles[*column], value(pair[0]), value(pair[1])));
            let mut all = [(&self.plan.column, values[pair[0]], values[pair[1]])].into_iter().chain(others);
            if let Some((name, a, b)) = all.find(|(_, a, b)| a != b && !(a.is_nan() && b.is_nan())) {
                let (first, second) = (places[pair[0]], places[pair[1]]);
                let date = match self.plan.calendar.is_counter {
                    true => (first.local as f64 / 1e6).to_string(),
                    false => self.dates_at(&[first.local], first.local % DAY != 0)[0].to_string(),
                };
                let cause = format!("{date} appears twice, with {name} {a} (line {}) and {b}", first.line);
                let mut help = "remove one of the rows".to_owned();
                if self.group.symbol.is_none() {
                    help += &format!(
                        "; if a column tells them apart, call it symbol or time with {}",
                        setting("names")
                    );
                }
                return Err(ReadError::new(cause, help).on_line(second.line));
            }
        }
        let count = rows.len();
        rows.dedup_by(|a, b| coincide(*a, *b));
        if count > rows.len() {
            self.dropped.insert(Omission::Duplicate, count - rows.len());
        }
        Ok(())
    }

    /// An open or a previous close lies near the close before it, so it shows which way time runs.
    fn refuse_backwards(&self, rows: &[usize]) -> Result<()> {
        let Some(column) = self.track.opening else { return Ok(()) };
        let (opening, close) =
            (self.column(column), self.column(self.track.raw_close.unwrap_or(self.track.value)));
        let (mut forwards, mut backwards, mut exactly_backwards) = (0, 0, 0);
        for pair in rows.windows(2) {
            let ahead = (opening(pair[1]) - close(pair[0])).abs();
            let back = (opening(pair[0]) - close(pair[1])).abs();
            forwards += usize::from(ahead < back);
            backwards += usize::from(back < ahead);
            exactly_backwards += usize::from(back == 0.0 && ahead > 0.0);
        }
        if backwards <= 2 * forwards || backwards < 10 && exactly_backwards < 2 {
            return Ok(());
        }
        let cause = format!(
            "there are no dates, and {} shows that the newest row comes first",
            quoted(&self.plan.titles[column])
        );
        Err(ReadError::new(cause, "add the date column, or reverse the rows so that the oldest is first"))
    }

    fn dates(&self, rows: &[usize]) -> Vec<Date> {
        if !self.plan.calendar.has_dates() {
            return (1..=rows.len() as u32).map(Date::Row).collect();
        }
        let places = &self.group.places;
        let mut clock: Vec<i64> = rows.iter().map(|&row| places[row].local).collect();
        // When summer time ends, a market that never closes writes one hour twice. Only those rows move:
        // shifting the rest would let an input be known an hour early.
        for row in 1..clock.len() {
            clock[row] = clock[row].max(clock[row - 1] + 1);
        }
        self.dates_at(&clock, !clock.is_sorted_by(|a, b| a.div_euclid(DAY) < b.div_euclid(DAY)))
    }

    fn dates_at(&self, clock: &[i64], is_intraday: bool) -> Vec<Date> {
        let date = |&local: &i64| {
            if is_intraday {
                Date::Time(moment(local))
            } else {
                Date::Day(NaiveDate::from_epoch_days(local.div_euclid(DAY) as i32).unwrap_or_default())
            }
        };
        clock.iter().map(date).collect()
    }

    fn outside_range(&self, rows: &[usize], series: &Series) -> Vec<Finding> {
        /// Sources round the close and the range differently.
        const SLACK: f64 = 1e-5;
        let Some((high, low)) = self.track.range.filter(|_| self.track.measure == Measure::Close) else {
            return Vec::new();
        };
        let (high, low) = (self.input(high), self.input(low));
        let is_outside = |row: usize, close: f64| {
            high(row) > 0.0
                && low(row) > 0.0
                && (close > high(row) * (1.0 + SLACK) || close < low(row) * (1.0 - SLACK))
        };
        let outside = (0..rows.len()).filter(|&index| is_outside(rows[index], series.values[index]));
        findings::a_few(outside.map(|index| Finding::OutsideRange { date: series.dates[index] }))
    }

    fn nothing_left(&self, symbol: &str) -> ReadError {
        if self.options.start.or(self.options.end).is_none() {
            let cause = format!(
                "{symbol} has no row with a value in {}",
                quoted(&self.plan.titles[self.track.value])
            );
            return ReadError::new(cause, format!("choose another {}", setting("column")));
        }
        let days = || self.group.places.iter().map(|place| moment(place.local).date());
        let extent = match days().min().zip(days().max()).filter(|_| self.plan.calendar.has_dates()) {
            Some((first, last)) => format!("it runs from {first} to {last}"),
            None => format!("it has {} rows", self.group.places.len()),
        };
        let cause = format!("{symbol} has no values between the start and the end; {extent}");
        ReadError::new(cause, format!("widen {} and {}", setting("start"), setting("end")))
    }
}

fn bad_bound(cause: String) -> ReadError {
    let help = format!(
        "set {} and {} to dates, or to row numbers if there are none",
        setting("start"),
        setting("end")
    );
    ReadError::new(cause, help)
}
