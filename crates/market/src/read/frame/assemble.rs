//! One track of one symbol to a series: without what is no observation, and checked.

use std::collections::BTreeMap;
use std::iter::zip;

use super::calendar::Calendar;
use super::cells::Cells;
use super::checks;
use super::decimal::{lost_thousand, not_a_number};
use super::timeline::{Timeline, number_rows};
use super::track::{Measure, Track};
use crate::read::error::{NAMES, Result, empty_column, refusal};
use crate::read::findings::{Finding, Omission};
use crate::read::notation::{Mark, has_minus_as_flag, moment};
use crate::read::options::ReadOptions;
use crate::read::table::Origin;
use crate::{Column, Date, Series};

/// What all series of a table share.
pub(super) struct Shared<'a> {
    pub(super) cells: Vec<Cells>,
    pub(super) titles: Vec<String>,
    pub(super) mark: Mark,
    pub(super) calendar: &'a Calendar,
    pub(super) origin: &'a Origin,
    pub(super) options: &'a ReadOptions,
}

/// A place is an index into the timeline.
pub(super) struct Assembler<'a> {
    pub(super) shared: &'a Shared<'a>,
    pub(super) timeline: &'a Timeline,
    pub(super) track: &'a Track,
}

impl Assembler<'_> {
    pub(super) fn series(&self, symbol: &str) -> Result<(Series, Vec<Finding>)> {
        let (Shared { calendar, options, titles, origin, mark, .. }, track) = (self.shared, self.track);
        let range = track.range.map(|range| range.map(|bound| self.numbers(bound)));
        let mut values = self.checked(track.value)?;
        let missing = || Ok(vec![f64::NAN; values.len()]);
        let extras =
            track.extras.iter().map(|extra| extra.map_or_else(missing, |column| self.checked(column)));
        let extras: Vec<Vec<f64>> = extras.collect::<Result<_>>()?;
        let (mut places, mut found) = self.observations(&values, range.as_ref());
        if let (Measure::Volatility(volatility), Some([_, low])) = (track.measure, track.range) {
            values = zip(&values, self.checked(low)?).map(|(&high, low)| volatility.of(high, low)).collect();
        }
        if places.is_empty() {
            return Err(empty_column(&titles[track.value]));
        } else if !calendar.columns.is_empty() {
            found.extend(self.drop_repeats(&mut places, &values, &extras)?);
        } else if let Some(opening) = track.opening {
            let closes = self.numbers(track.raw_close.unwrap_or(track.value));
            checks::refuse_backwards(&places, &self.raw(opening), &closes, &titles[opening])?;
        }
        let dates = if calendar.has_dates {
            self.timeline.dates(&places)
        } else {
            number_rows(&mut places, options)?
        };
        let pick = |numbers: &Vec<f64>| Vec::from_iter(places.iter().map(|&place| numbers[place]));
        let column = |(name, extra): (&String, _)| Column { name: name.clone(), values: pick(extra) };
        let columns = zip(&options.extra_columns, &extras).map(column).collect();
        let series = Series { symbol: symbol.to_owned(), dates, values: pick(&values), columns };

        let is_guess = options.decimal.is_none() && *mark == Mark::Point;
        if let Some((at, error)) = lost_thousand(&series.values).filter(|_| is_guess) {
            return Err(origin.blame(self.timeline.rows[places[at]], error));
        }
        found.extend(self.timeline.findings.iter().cloned().chain(self.midpoints()));
        found.extend(checks::of_series(&series, track.measure));
        if let Some(range) = range.filter(|_| track.measure == Measure::Close) {
            found.extend(checks::outside(&series, range.each_ref().map(pick), options.column.is_some())?);
        }
        Ok((series, found))
    }

    /// As they are written, with NaN for any cell that is no number.
    fn raw(&self, column: usize) -> Vec<f64> {
        let cells = self.shared.cells[column].at(self.timeline.rows.iter().copied());
        cells.map(|cell| self.shared.mark.value(cell).unwrap_or(f64::NAN)).collect()
    }

    /// Without a minus that is only a flag. A raw price is multiplied by the adjusted close over the raw one.
    fn numbers(&self, column: usize) -> Vec<f64> {
        let mut numbers = self.raw(column);
        if has_minus_as_flag(&self.shared.titles[column]) {
            numbers.iter_mut().for_each(|number| *number = number.abs());
        }
        let Some(raw) = self.track.raw_close.filter(|_| self.track.raw_prices.contains(&column)) else {
            return numbers;
        };
        let ratios =
            zip(self.numbers(self.track.value), self.numbers(raw)).map(|(adjusted, raw)| adjusted / raw);
        zip(numbers, ratios)
            .map(|(price, ratio)| price * ratio)
            .map(|it| if it.is_finite() { it } else { f64::NAN })
            .collect()
    }

    /// Refuses a stray word, which does no harm in the columns that only adjust or check.
    fn checked(&self, column: usize) -> Result<Vec<f64>> {
        let (Shared { cells, titles, origin, mark, .. }, numbers) = (self.shared, self.numbers(column));
        let gaps =
            || zip(&numbers, &self.timeline.rows).filter(|(number, _)| number.is_nan()).map(|(_, &row)| row);
        let stray = cells[column].at(gaps()).zip(gaps()).find(|&(cell, _)| mark.value(cell).is_none());
        stray.map_or(Ok(numbers), |(cell, row)| Err(origin.blame(row, not_a_number(cell, &titles[column]))))
    }

    fn midpoints(&self) -> Option<Finding> {
        let value = Some(self.track.value).filter(|&value| has_minus_as_flag(&self.shared.titles[value]))?;
        let rows = self.raw(value).into_iter().filter(|&number| number < 0.0).count();
        (rows > 0).then_some(Finding::Midpoints { rows })
    }

    /// The places that have a value, and what was dropped. Each is judged by its own row and those before it.
    fn observations(&self, values: &[f64], range: Option<&[Vec<f64>; 2]>) -> (Vec<usize>, Vec<Finding>) {
        // In a wide table, a symbol is empty before its listing and after its end.
        let is_listed = |value: &f64| self.track.symbol.is_none() || !value.is_nan();
        let end = values.iter().rposition(is_listed).map_or(0, |last| last + 1);
        let (mut places, mut dropped) = (Vec::with_capacity(end), BTreeMap::new());
        let is_range = matches!(self.track.measure, Measure::Volatility(_));
        let mut may_be_zero = self.track.measure == Measure::Unknown;
        for place in values.iter().position(is_listed).unwrap_or(0)..end {
            let [high, low] = range.map_or([f64::NAN; 2], |range| [range[0][place], range[1][place]]);
            let is_near_zero = || checks::is_near_zero(places.iter().rev().map(|&place| values[place]));
            let why = match values[place] {
                value if value.is_nan() || is_range && low.is_nan() => Omission::Missing,
                _ if is_range && (high == 0.0 || low == 0.0) => Omission::ZeroPrice,
                _ if is_range && !(low > 0.0 && high >= low && (high / low).is_finite()) => {
                    Omission::ImpossibleRange
                }
                _ if is_range && high == low => Omission::NoRange,
                0.0 if !may_be_zero && ([high, low] == [0.0; 2] || !is_near_zero()) => Omission::ZeroPrice,
                value => {
                    may_be_zero |= value <= 0.0;
                    places.push(place);
                    continue;
                }
            };
            *dropped.entry(why).or_default() += 1;
        }
        (places, dropped.into_iter().map(|(why, rows)| Finding::Dropped { why, rows }).collect())
    }

    /// Drops the rows that repeat another. One that contradicts another is refused.
    fn drop_repeats(
        &self,
        places: &mut Vec<usize>,
        values: &[f64],
        extras: &[Vec<f64>],
    ) -> Result<Option<Finding>> {
        let (Shared { calendar, titles, origin, .. }, Timeline { rows, stamps, .. }) =
            (self.shared, self.timeline);
        let coincide = |a: usize, b: usize| stamps[a].instant() == stamps[b].instant();
        for (first, second) in places.windows(2).map(|it| (it[0], it[1])).filter(|&(a, b)| coincide(a, b)) {
            let others =
                zip(&self.track.extras, extras).filter_map(|(&column, extra)| Some((column?, &extra[..])));
            let columns = [(self.track.value, values)].into_iter().chain(others);
            let mut pairs = columns.map(|(column, values)| (&titles[column], values[first], values[second]));
            let Some((title, a, b)) = pairs.find(|(_, a, b)| a != b && !(a.is_nan() && b.is_nan())) else {
                continue;
            };
            let (local, line) = (stamps[first].local, origin.line(rows[first]));
            let date = Date::Time(moment(local)).to_string().replace("T00:00:00", "");
            let date = if calendar.has_dates { date } else { (local as f64 / 1e6).to_string() };
            let help =
                format!("remove one; if a column tells them apart, call it symbol or time with {NAMES}");
            let error = refusal!("{date} appears twice, with {title} {a} (line {line}) and {b}", "{help}");
            return Err(origin.blame(rows[second], error));
        }
        let count = places.len();
        places.dedup_by(|a, b| coincide(*a, *b));
        Ok((count > places.len())
            .then_some(Finding::Dropped { why: Omission::Duplicate, rows: count - places.len() }))
    }
}
