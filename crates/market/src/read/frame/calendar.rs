//! Each row's place in time.

use chrono::NaiveDate;

use super::cells::Distinct;
use super::date_columns;
use super::layout::{Heading, Layout};
use super::readings::{self, Reading};
use crate::read::error::{DATE_FORMAT, ReadError, Result, TIMEZONE, if_garbled, quoted, refusal};
use crate::read::notation::{Cell, DAY, DateStyle, Day, Stamp, Zone, is_digits, number, time_of_day};

#[derive(Default)]
pub(super) struct Calendar {
    /// Those of the day, and then that of the time.
    pub(super) columns: Vec<usize>,
    /// A column that only numbers the rows orders them, but gives no dates.
    pub(super) has_dates: bool,
    /// The format in which the days were read, where there was a choice.
    pub(super) format: Option<String>,
    /// For each row, an index into `stamps`.
    ids: Vec<u32>,
    stamps: Vec<Option<Stamp>>,
}

impl Calendar {
    pub(super) fn new(layout: &Layout) -> Result<Self> {
        let ((parts, time), style) = (date_columns::find(layout)?, &layout.style);
        let columns: Vec<usize> = parts.iter().chain(&time).map(|one| one.column).collect();
        let each = parts.iter().chain(&time).map(|one| one.cells.distinct());
        let combined = each.reduce(|a, b| Distinct::new(a.ids.iter().zip(&b.ids)));
        let Some(Distinct { ids, firsts }) = combined else { return Ok(Self::default()) };
        if columns.len() == 1 && date_columns::is_counter(parts[0], style) {
            let stamp = |&row: &u32| Some(Stamp::at((number(parts[0].cells.get(row))? * 1e6) as i64));
            return Ok(Self { columns, ids, stamps: firsts.iter().map(stamp).collect(), ..Self::default() });
        }

        // A time that is written as a number loses its leading zeros: 5 for 00:05.
        let times = time.iter().flat_map(|time| time.numbers());
        let digits = times.map(|time| time.to_string().len().next_multiple_of(2)).max().unwrap_or(0).min(6);
        let read = |row| {
            let (day, own_time) = match parts[..] {
                [whole] => style.read(whole.cells.get(row))?,
                _ => style.read(Cell::Text(&text(parts.iter().copied(), row)))?,
            };
            let time = match time.map_or(Cell::Empty, |time| time.cells.get(row)) {
                Cell::Empty => own_time,
                Cell::Time(micros) => Stamp::at(micros),
                cell if is_digits(&cell.text()) => time_of_day(&format!("{:0>digits$}", cell.text()))?,
                cell => time_of_day(&cell.text())?,
            };
            Some((day, time))
        };
        let mut stamps = Vec::with_capacity(firsts.len());
        let each = firsts.iter().map(|&row| read(row).unzip()).inspect(|(_, time)| stamps.push(*time));
        let distinct_days = Distinct::new(each.map(|(day, _)| day));
        let rows: Vec<u32> = distinct_days.firsts.iter().map(|&first| firsts[first as usize]).collect();
        let days: Vec<Day> = rows.iter().map(|&row| read(row).unwrap_or_default().0).collect();

        let readings = readings::passing(&days, style);
        let differs = |&at: &usize| readings.iter().any(|reading| reading.days[at] != readings[0].days[at]);
        if let Some(at) = (0..days.len()).find(differs) {
            return Err(layout.origin.blame(rows[at], ambiguity(&text(parts, rows[at]), at, &readings)));
        }
        readings[0].refuse_swapped_days()?;
        for (stamp, &id) in stamps.iter_mut().zip(&distinct_days.ids) {
            let dated = stamp.zip(readings[0].days[id as usize]);
            *stamp = dated.map(|(time, day)| Stamp { local: i64::from(day) * DAY + time.local, ..time });
        }
        let open = days.iter().position(|day| !day.is_plain());
        let format = open.map(|at| readings[0].format(&text(parts, rows[at])));
        Ok(Self { columns, has_dates: true, format, ids, stamps })
    }

    /// Plain dates belong to no zone, and stay.
    pub(super) fn move_to(&mut self, name: &str) -> Result<()> {
        let unknown = || refusal!("{name:?} is not a time zone", "set {TIMEZONE} to one like Asia/Shanghai");
        let zone = Zone::parse(name).ok_or_else(unknown)?;
        if self.has_dates && self.stamps.iter().flatten().any(|one| one.time() != 0 || one.offset.is_some()) {
            self.stamps.iter_mut().flatten().for_each(|stamp| *stamp = zone.stamp(stamp.instant()));
        }
        Ok(())
    }

    /// `None` if the row has no date that can be read.
    #[inline]
    pub(super) fn stamp(&self, row: u32) -> Option<Stamp> {
        self.ids.get(row as usize).map_or(Some(Stamp::default()), |&id| self.stamps[id as usize])
    }

    /// Whether the first of the rows is later than the last.
    pub(super) fn runs_backwards(&self, rows: &[u32]) -> bool {
        let time = |row: Option<&u32>| Some(self.stamp(*row?)?.local);
        time(rows.first()) > time(rows.last())
    }
}

/// The cells of a row, parted by spaces.
pub(super) fn text<'a>(columns: impl IntoIterator<Item = &'a Heading<'a>>, row: u32) -> String {
    Vec::from_iter(columns.into_iter().map(|one| one.cells.get(row).text())).join(" ").trim().into()
}

/// Why a row has no stamp.
pub(super) fn not_a_date(text: &str, style: &DateStyle) -> ReadError {
    let cause = match style.read(Cell::of_text(text)).map(|(day, _)| day) {
        _ if text.is_empty() => return refusal!("the row has no date", "give it one, or remove the row"),
        _ if style.is_given() => "does not fit the format",
        Some(day) if !day.is_plain() && day.by_order[..3] != [None; 3] => {
            "is no date in the same order as the rest"
        }
        _ => "is not a date",
    };
    let (date, or_encoding) = (quoted(text), if_garbled(text));
    refusal!("{date} {cause}", "correct or remove the row, or set {DATE_FORMAT}{or_encoding}")
}

/// Of the date `text`, which is the column's day `at`.
fn ambiguity(text: &str, at: usize, readings: &[Reading]) -> ReadError {
    let days = readings.iter().filter_map(|one| Some(NaiveDate::from_epoch_days(one.days[at]?)?.to_string()));
    let formats = Vec::from_iter(readings.iter().map(|reading| reading.format(text))).join(" or ");
    let (date, days) = (quoted(text), Vec::from_iter(days).join(" or "));
    refusal!("the date {date} could be {days}, and no other tells which", "set {DATE_FORMAT} to {formats}")
}
