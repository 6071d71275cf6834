//! One track of one symbol to a series: without what is no observation, and checked.

use std::collections::BTreeMap;
use std::f64::consts::LN_2;

use super::cells::Cells;
use super::rows::not_a_number;
use super::timeline::{Timeline, bad_bound};
use super::track::{Input, Measure, Track};
use super::{checks, decimal};
use crate::read::error::{BOUNDS, COLUMN, NAMES, Result, quoted, refusal};
use crate::read::findings::{Finding, Omission, a_few};
use crate::read::names::has_minus_as_flag;
use crate::read::numbers::Mark;
use crate::read::options::ReadOptions;
use crate::read::table::Origin;
use crate::read::time::moment;
use crate::{Column, Date, Series};

/// What all series of a table share. A place is an index into a [`Timeline`].
pub(super) struct Assembler<'a> {
    pub(super) cells: Vec<Cells>,
    pub(super) titles: Vec<String>,
    pub(super) origin: &'a Origin,
    pub(super) options: &'a ReadOptions,
    pub(super) mark: Mark,
    pub(super) has_dates: bool,
    /// By dates, or by numbers that count the rows.
    pub(super) is_ordered: bool,
}

impl Assembler<'_> {
    pub(super) fn series(
        &self,
        symbol: &str,
        timeline: &Timeline,
        track: &Track,
    ) -> Result<(Series, Vec<Finding>)> {
        let (mut values, flagged) = self.numbers(track.value, timeline)?;
        // Stray words do no harm in the columns that only adjust or check.
        let lenient = |column| self.lenient(column, timeline);
        let raw_close = track.raw_close.map(lenient);
        let adjusted = |input: Input, mut numbers: Vec<f64>| {
            if let Some(raw) = raw_close.as_ref().filter(|_| input.needs_adjusting) {
                let ratios = values.iter().zip(raw).map(|(adjusted, raw)| adjusted / raw);
                numbers.iter_mut().zip(ratios).for_each(|(number, ratio)| {
                    *number = Some(*number * ratio).filter(|number| number.is_finite()).unwrap_or(f64::NAN)
                });
            }
            numbers
        };
        let range = track.range.map(|bounds| bounds.map(|bound| adjusted(bound, lenient(bound.column))));
        let extra = |input: &Option<Input>| match *input {
            Some(input) => Ok(adjusted(input, self.numbers(input.column, timeline)?.0)),
            None => Ok(vec![f64::NAN; values.len()]),
        };
        let extras: Vec<Vec<f64>> = track.extras.iter().map(extra).collect::<Result<_>>()?;

        let mut dropped = BTreeMap::new();
        let mut places = observations(&values, range.as_ref(), track, &mut dropped);
        if let (Measure::RangeVolatility, Some([_, low])) = (track.measure, track.range) {
            // Parkinson's estimate is `ln(high / low) / √(4 ln 2)`.
            let lows = self.numbers(low.column, timeline)?.0;
            values
                .iter_mut()
                .zip(lows)
                .for_each(|(value, low)| *value = libm::log(*value / low) / (4.0 * LN_2).sqrt());
        }
        if self.is_ordered {
            let columns =
                track.extras.iter().zip(&extras).filter_map(|(input, extra)| Some(((*input)?.column, extra)));
            let repeats = self.drop_repeats(
                &mut places,
                timeline,
                &Vec::from_iter([(track.value, &values)].into_iter().chain(columns)),
            )?;
            dropped.extend((repeats > 0).then_some((Omission::Duplicate, repeats)));
        } else if let Some(opening) = track.opening {
            let closes = raw_close.as_ref().unwrap_or(&values);
            checks::refuse_backwards(&places, &lenient(opening), closes, &self.titles[opening])?;
        }
        let dates = if self.has_dates { timeline.dates(&places) } else { self.number_rows(&mut places)? };
        let pick = |numbers: &Vec<f64>| Vec::from_iter(places.iter().map(|&place| numbers[place]));
        let columns = self
            .options
            .extra_columns
            .iter()
            .zip(&extras)
            .map(|(name, extra)| Column { name: name.clone(), values: pick(extra) });
        let series =
            Series { symbol: symbol.to_owned(), dates, values: pick(&values), columns: columns.collect() };

        let title = quoted(&self.titles[track.value]);
        if places.is_empty() {
            return Err(refusal!(
                "the column {title} is empty for {symbol}, or has only zeros",
                "choose another with {COLUMN}; a sheet's formulas must be saved with their results"
            ));
        }
        if let Some(at) = checks::lost_thousand(&series.values)
            .filter(|_| self.options.decimal.is_none() && self.mark == Mark::Point)
        {
            return Err(self
                .origin
                .blame(timeline.rows[places[at]], decimal::ambiguity(&format!("{:.3}", series.values[at]))));
        }
        let mut found = Vec::from_iter(dropped.into_iter().map(|(why, rows)| Finding::Dropped { why, rows }));
        found.extend(
            timeline
                .findings
                .iter()
                .cloned()
                .chain((flagged > 0).then_some(Finding::Midpoints { rows: flagged })),
        );
        found.extend(checks::of_series(&series, track.measure));
        if let Some([high, low]) = range.filter(|_| track.measure == Measure::Close) {
            let outside =
                Vec::from_iter((0..places.len()).filter(|&row| {
                    checks::is_outside(series.values[row], high[places[row]], low[places[row]])
                }));
            if 2 * outside.len() > places.len().max(9) && self.options.column.is_none() {
                return Err(refusal!(
                    "most values of {title} lie outside their high and low, as if the columns had moved",
                    "correct the header with {NAMES}, or confirm the column with {COLUMN}"
                ));
            }
            found.extend(a_few(
                outside.into_iter().map(|row| Finding::OutsideRange { date: series.dates[row] }),
            ));
        }
        Ok((series, found))
    }

    /// With NaN for a missing number, and the count of those whose minus was only a flag.
    fn numbers(&self, column: usize, timeline: &Timeline) -> Result<(Vec<f64>, usize)> {
        let (mut numbers, title) = (Vec::with_capacity(timeline.rows.len()), &self.titles[column]);
        for (cell, &row) in self.cells[column].at(timeline.rows.iter().copied()).zip(&timeline.rows) {
            numbers.push(
                self.mark.value(cell).ok_or_else(|| self.origin.blame(row, not_a_number(cell, title)))?,
            );
        }
        let flags = if has_minus_as_flag(title) { &mut numbers[..] } else { &mut [] };
        let flagged =
            flags.iter_mut().filter(|number| **number < 0.0).map(|number| *number = -*number).count();
        Ok((numbers, flagged))
    }

    fn lenient(&self, column: usize, timeline: &Timeline) -> Vec<f64> {
        let cells = self.cells[column].at(timeline.rows.iter().copied());
        let is_flagged = has_minus_as_flag(&self.titles[column]);
        cells
            .map(|cell| {
                self.mark
                    .value(cell)
                    .map_or(f64::NAN, |number| if is_flagged { number.abs() } else { number })
            })
            .collect()
    }

    /// Drops the rows that repeat another, and counts them. One that contradicts another is refused.
    fn drop_repeats(
        &self,
        places: &mut Vec<usize>,
        timeline: &Timeline,
        columns: &[(usize, &Vec<f64>)],
    ) -> Result<usize> {
        let coincide = |a: usize, b: usize| timeline.stamps[a].instant() == timeline.stamps[b].instant();
        for pair in places.windows(2).filter(|pair| coincide(pair[0], pair[1])) {
            let mut all = columns
                .iter()
                .map(|(column, values)| (&self.titles[*column], values[pair[0]], values[pair[1]]));
            if let Some((title, a, b)) = all.find(|(_, a, b)| a != b && !(a.is_nan() && b.is_nan())) {
                let (stamp, line) = (timeline.stamps[pair[0]], self.origin.line(timeline.rows[pair[0]]));
                let date = if self.has_dates {
                    moment(stamp.local).to_string().replace(" 00:00:00", "")
                } else {
                    (stamp.local as f64 / 1e6).to_string()
                };
                let error = refusal!(
                    "{date} appears twice, with {title} {a} (line {line}) and {b}",
                    "remove one of the rows; if a column tells them apart, call it symbol or time with {NAMES}"
                );
                return Err(self.origin.blame(timeline.rows[pair[1]], error));
            }
        }
        let count = places.len();
        places.dedup_by(|a, b| coincide(*a, *b));
        Ok(count - places.len())
    }

    /// Numbers the rows from 1, and keeps those between the start and the end.
    fn number_rows(&self, places: &mut Vec<usize>) -> Result<Vec<Date>> {
        let number = |bound: Option<Date>| bound.map(Date::row_number).transpose().map_err(bad_bound);
        let count = places.len() as u32;
        let (start, end) = (
            number(self.options.start)?.unwrap_or(1).max(1),
            number(self.options.end)?.map_or(count, |end| end.min(count)),
        );
        if start > end && count > 0 {
            return Err(refusal!(
                "no row lies between the start and the end; there are {count}",
                "widen {BOUNDS}"
            ));
        }
        *places = (start..=end).map(|row| places[row as usize - 1]).collect();
        Ok((start..=end).map(Date::Row).collect())
    }
}

/// The places that have a value. Each is judged by its own row and those before it.
fn observations(
    values: &[f64],
    range: Option<&[Vec<f64>; 2]>,
    track: &Track,
    dropped: &mut BTreeMap<Omission, usize>,
) -> Vec<usize> {
    // In a wide table, a symbol is empty before its listing and after its end.
    let is_listed = |value: &f64| track.symbol.is_none() || !value.is_nan();
    let listed = values.iter().position(is_listed).unwrap_or(0)
        ..values.iter().rposition(is_listed).map_or(0, |last| last + 1);
    let (mut places, mut has_reached_zero) =
        (Vec::with_capacity(listed.len()), track.measure == Measure::Unknown);
    for place in listed {
        let [high, low] = range.map_or([f64::NAN; 2], |range| [range[0][place], range[1][place]]);
        let why = match (values[place], track.measure) {
            (value, _) if value.is_nan() => Omission::Missing,
            (_, Measure::RangeVolatility) if low.is_nan() => Omission::Missing,
            (_, Measure::RangeVolatility) if high == 0.0 || low == 0.0 => Omission::ZeroPrice,
            (_, Measure::RangeVolatility) if !(low > 0.0 && (1.0..f64::INFINITY).contains(&(high / low))) => {
                Omission::ImpossibleRange
            }
            (0.0, _) if high == 0.0 && low == 0.0 && !has_reached_zero => Omission::ZeroPrice,
            (0.0, _)
                if !has_reached_zero
                    && !checks::is_near_zero(places.iter().rev().map(|&place| values[place])) =>
            {
                Omission::ZeroPrice
            }
            (value, _) => {
                has_reached_zero |= value <= 0.0;
                places.push(place);
                continue;
            }
        };
        *dropped.entry(why).or_default() += 1;
    }
    places
}
