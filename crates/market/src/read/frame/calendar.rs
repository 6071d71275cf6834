//! Each row's place in time.

use chrono::NaiveDate;

use super::cells::{Cells, Distinct};
use super::date_columns;
use super::layout::{Layout, number};
use super::readings::{self, Form, Reading};
use crate::read::cell::Cell;
use crate::read::clock::{is_digits, split_time, time_of_day};
use crate::read::dates::{DateStyle, Day, ERAS};
use crate::read::error::{DATE_FORMAT, ReadError, Result, TIMEZONE, if_garbled, quoted, refusal};
use crate::read::table::Origin;
use crate::read::time::{DAY, Stamp, Zone};

#[derive(Default)]
pub(super) struct Calendar {
    /// Those of the day, and then that of the time. A table without dates has none.
    pub(super) columns: Vec<usize>,
    /// The column numbers the rows, which orders them but does not date them.
    pub(super) is_counter: bool,
    /// How the days were read, where there was a choice.
    pub(super) remark: String,
    /// For each row, an index into `stamps`.
    ids: Vec<u32>,
    stamps: Vec<Option<Stamp>>,
}

impl Calendar {
    pub(super) fn new(layout: &Layout, style: &DateStyle, origin: &Origin) -> Result<Self> {
        let (parts, time) = date_columns::find(layout, style)?;
        let columns: Vec<usize> = parts.iter().copied().chain(time).collect();
        let each = columns.iter().map(|&column| layout.cells[column].distinct());
        let Some(Distinct { ids, firsts }) = each.reduce(|a, b| Distinct::new(a.ids.iter().zip(&b.ids)))
        else {
            return Ok(Self::default());
        };
        let first_cells = layout.cells[parts[0]].at(firsts.iter().copied());
        if columns.len() == 1 && date_columns::is_counter(&layout[parts[0]], style) {
            let stamps = first_cells.map(|cell| Some(Stamp::at((number(cell)? * 1e6) as i64))).collect();
            return Ok(Self { columns, is_counter: true, ids, stamps, ..Self::default() });
        }

        // A time that is written as a number loses its leading zeros: 5 for 00:05.
        let widths = time.iter().flat_map(|&time| &layout[time].sample).map(|cell| cell.text());
        let digits = widths
            .filter(|text| is_digits(text))
            .map(|text| text.len().next_multiple_of(2))
            .max()
            .unwrap_or(0)
            .min(6);
        let read = |cell, row| {
            let (day, own_time) = match parts.len() {
                1 => style.read(cell)?,
                _ => style.read(Cell::Text(&text(layout.cells, &parts, row)))?,
            };
            match time.map_or(Cell::Empty, |time| layout.cells[time].get(row)) {
                Cell::Empty => Some((day, own_time)),
                Cell::Time(micros) => Some((day, Stamp::at(micros))),
                cell if is_digits(&cell.text()) => {
                    Some((day, time_of_day(&format!("{:0>digits$}", cell.text()))?))
                }
                cell => Some((day, time_of_day(&cell.text())?)),
            }
        };
        let (mut stamps, mut days) = (Vec::with_capacity(firsts.len()), Vec::new());
        let distinct_days = Distinct::new(first_cells.zip(&firsts).map(|(cell, &row)| {
            let (day, time) = read(cell, row).unzip();
            stamps.push(time);
            day.unwrap_or_default()
        }));
        let rows: Vec<u32> = distinct_days.firsts.iter().map(|&first| firsts[first as usize]).collect();
        days.extend(
            rows.iter()
                .map(|&row| read(layout.cells[parts[0]].get(row), row).map_or(Day::default(), |read| read.0)),
        );

        let readings = readings::passing(&days, style);
        let [reading] = &readings[..] else {
            let differs =
                |&at: &usize| readings.iter().any(|reading| reading.days[at] != readings[0].days[at]);
            let at = (0..days.len()).find(differs).unwrap_or(0);
            return Err(
                origin.blame(rows[at], ambiguity(&text(layout.cells, &parts, rows[at]), at, &readings))
            );
        };
        if reading.has_swapped_days() {
            return Err(refusal!(
                "days and months have changed places in some of the dates, as in a spreadsheet that misread them",
                "take the file as it was before it was opened there, or correct {DATE_FORMAT}"
            ));
        }
        for (stamp, &id) in stamps.iter_mut().zip(&distinct_days.ids) {
            let dated = stamp.zip(reading.days[id as usize]);
            *stamp = dated.map(|(time, day)| Stamp { local: i64::from(day) * DAY + time.local, ..time });
        }
        let remark = if days.iter().all(Day::is_plain) { String::new() } else { remark(reading.form) };
        Ok(Self { columns, is_counter: false, remark, ids, stamps })
    }

    /// Plain dates belong to no zone, and stay.
    pub(super) fn move_to(&mut self, zone: &str) -> Result<()> {
        let zone = Zone::parse(zone).ok_or_else(|| {
            refusal!(
                "{zone:?} is not a time zone",
                "set {TIMEZONE} to one such as Asia/Shanghai, UTC or +08:00"
            )
        })?;
        if self.has_dates()
            && self.stamps.iter().flatten().any(|stamp| stamp.time() != 0 || stamp.offset.is_some())
        {
            self.stamps.iter_mut().flatten().for_each(|stamp| *stamp = zone.stamp(stamp.instant()));
        }
        Ok(())
    }

    /// As they stand, or backwards.
    pub(super) fn oldest_first<'a>(&self, rows: &'a [u32]) -> impl Iterator<Item = u32> + Clone + use<'a> {
        let time = |row: Option<&u32>| Some(self.stamp(*row?)?.local);
        let is_backwards = time(rows.first()) > time(rows.last());
        (0..rows.len()).map(move |at| rows[if is_backwards { rows.len() - 1 - at } else { at }])
    }

    pub(super) fn has_dates(&self) -> bool {
        !self.columns.is_empty() && !self.is_counter
    }

    /// `None` if the row has no date that can be read.
    #[inline]
    pub(super) fn stamp(&self, row: u32) -> Option<Stamp> {
        self.ids.get(row as usize).map_or(Some(Stamp::default()), |&id| self.stamps[id as usize])
    }
}

/// The cells of a row, parted by spaces.
pub(super) fn text(cells: &[Cells], columns: &[usize], row: u32) -> String {
    columns.iter().map(|&column| cells[column].get(row).text()).collect::<Vec<_>>().join(" ").trim().into()
}

/// Why a row has no stamp.
pub(super) fn not_a_date(text: &str, style: &DateStyle) -> ReadError {
    let (date, or_encoding) = (quoted(text), if_garbled(text));
    let reading = style.read(Cell::of_text(text)).map(|(day, _)| day);
    match reading.filter(|day| !day.is_plain() && day.by_order[..3] != [None; 3]) {
        _ if text.is_empty() => refusal!("the row has no date", "give it one, or remove the row"),
        _ if style.is_given() => {
            refusal!("the date {date} does not fit the format", "correct it, or {DATE_FORMAT}")
        }
        Some(_) => {
            refusal!("{date} is no date in the same order as the others", "correct it, or set {DATE_FORMAT}")
        }
        None => {
            refusal!("{date} is not a date", "correct or remove the row, or set {DATE_FORMAT}{or_encoding}")
        }
    }
}

fn remark(form: Form) -> String {
    match form {
        Form::Counted(program) => format!(", as day numbers of {program}"),
        Form::Written { order, era } => {
            let order = [", day first", ", month first", ", year first", ", as months"][order];
            format!("{order}{}", ["", "", ", in Thai years", ", in Taiwanese years"][era])
        }
    }
}

/// Gives the format of each reading, after the pattern of the date `text`, which is the column's day `at`.
fn ambiguity(text: &str, at: usize, readings: &[Reading]) -> ReadError {
    let date = split_time(text).0.trim();
    let mark = date.chars().find(|c| !c.is_alphanumeric()).map_or(String::new(), String::from);
    let is_long = !mark.is_empty() && date.split(|c: char| !c.is_ascii_digit()).any(|run| run.len() == 4);
    let month = if date.contains(char::is_alphabetic) { "%b" } else { "%m" };
    let format = |reading: &Reading| match reading.form {
        Form::Counted(program) => program.to_owned(),
        Form::Written { order, era } => {
            let year = if is_long { "%Y" } else { ERAS[era].0 };
            let orders: [&[&str]; 4] =
                [&["%d", month, year], &[month, "%d", year], &[year, month, "%d"], &["%Y", month]];
            orders[order].join(&mark)
        }
    };
    let day = |reading: &Reading| Some(NaiveDate::from_epoch_days(reading.days[at]?)?.to_string());
    let days = readings.iter().filter_map(day).collect::<Vec<_>>().join(" or ");
    let (formats, date) = (readings.iter().map(format).collect::<Vec<_>>().join(" or "), quoted(text));
    refusal!(
        "the date {date} could be {days}, and the other dates do not tell which",
        "set {DATE_FORMAT} to {formats}"
    )
}
