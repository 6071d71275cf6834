//! How dates are read, decided from their whole column.

use std::ops::ControlFlow;

use super::date_columns::DateColumns;
use super::dates::{DAY, DateStyle, ORDERS, Order, Stamp, iso};
use super::error::{ReadError, Result, if_garbled, quoted, setting};
use super::layout::Layout;
use super::numbers::any_number;
use super::survey::Content;
use super::table::{Field, Table};

/// How a row's place in time is read.
pub(super) struct Calendar {
    /// Their cells, joined by spaces, make the date. There are none in a file without dates.
    pub(super) columns: Vec<usize>,
    /// The column numbers the rows, which orders them but does not date them.
    pub(super) is_counter: bool,
    /// The years have two digits, so their century is a guess.
    pub(super) has_short_years: bool,
    /// The digits of a time that is written as a number, which loses its leading zeros: 5 for 00:05.
    time_digits: usize,
    style: DateStyle,
    /// Those that fit the whole column. Where several do, they must agree on each date.
    orders: Vec<Order>,
}

impl Calendar {
    pub(super) fn new(table: &dyn Table, layout: &Layout, style: DateStyle) -> Result<Self> {
        let finder = DateColumns { layout, style: &style };
        let columns = finder.find()?;
        let is_counter = matches!(columns[..], [column] if finder.is_counter(column));
        let dates = || columns.iter().take(1).flat_map(|&column| layout.cells(column));
        let has_short_years = !is_counter
            && dates().all(|date| date.split(|c: char| !c.is_ascii_digit()).all(|run| run.len() < 4));
        let time_digits = match columns[..] {
            [_, time] | [_, _, _, time] if layout.content(time) == Content::Number => {
                layout.cells(time).map(str::len).max().unwrap_or(0).next_multiple_of(2).min(6)
            }
            _ => 0,
        };
        let style = DateStyle::of_months(dates()).filter(|_| !style.has_format()).unwrap_or(style);
        let mut calendar =
            Self { columns, is_counter, has_short_years, time_digits, style, orders: ORDERS.to_vec() };
        if calendar.has_dates() && !calendar.style.has_format() {
            calendar.settle_order(table, layout)?;
        }
        Ok(calendar)
    }

    pub(super) fn has_dates(&self) -> bool {
        !self.columns.is_empty() && !self.is_counter
    }

    pub(super) fn order_in_words(&self) -> &'static str {
        match self.orders[..] {
            [Order::Day] => ", day first",
            [Order::Month] => ", month first",
            _ => "",
        }
    }

    pub(super) fn text(&self, cells: &[Field]) -> String {
        let mut parts: Vec<_> = self.columns.iter().map(|&column| cells[column].text()).collect();
        if let Some(time) = parts.last_mut().filter(|time| (1..self.time_digits).contains(&time.len())) {
            *time = format!("{time:0>0$}", self.time_digits).into();
        }
        parts.join(" ").trim().to_owned()
    }

    /// `None` if the row has no date that can be read.
    #[inline]
    pub(super) fn stamp(&self, cells: &[Field]) -> Option<Stamp> {
        match self.columns[..] {
            [] => Some(Stamp { local: 0, offset: 0 }),
            [column] if self.is_counter => {
                Some(Stamp { local: (any_number(&cells[column].text())? * 1e6) as i64, offset: 0 })
            }
            [column] => {
                let text = cells[column].text();
                iso(&text).filter(|_| !self.style.has_format()).or_else(|| self.parse(&text))
            }
            _ => self.parse(&self.text(cells)),
        }
    }

    fn parse(&self, text: &str) -> Option<Stamp> {
        let reading = |order| self.style.parse(text, order);
        if self.style.has_format()
            || text.as_bytes().first_chunk::<4>().is_some_and(|year| year.iter().all(u8::is_ascii_digit))
        {
            return reading(Order::Year);
        }
        let mut readings = self.orders.iter().filter_map(|&order| reading(order));
        readings.next().filter(|&first| readings.all(|other| other == first))
    }

    pub(super) fn refusal(&self, text: &str) -> ReadError {
        let format = setting("date_format");
        if text.is_empty() {
            ReadError::new("the row has no date", "give it one, or remove the row")
        } else if self.style.has_format() {
            ReadError::new(
                format!("the date {} does not fit the format", quoted(text)),
                format!("correct the date, or {format}"),
            )
        } else if self.style.is_date(text) {
            let cause = format!("the date {} is not written in the same order as the others", quoted(text));
            ReadError::new(cause, format!("write all dates alike, or set {format}"))
        } else {
            ReadError::new(
                format!("{} is not a date", quoted(text)),
                format!("correct or remove the row, or set {format}{}", if_garbled(text)),
            )
        }
    }

    fn readings(&self, text: &str) -> [Option<Stamp>; 3] {
        ORDERS.map(|order| self.style.parse(text, order))
    }

    /// Narrows the orders to one, from as many rows as that takes.
    fn settle_order(&mut self, table: &dyn Table, layout: &Layout) -> Result<()> {
        let mut evidence = Evidence { fits: [true; 3], ..Evidence::default() };
        for row in layout.body {
            let cells: Vec<Field> = layout.columns().map(|column| Field::Text(row.cell(column))).collect();
            let text = self.text(&cells);
            evidence.add(row.line, &text, self.readings(&text));
        }
        if evidence.doubt().is_some() {
            let mut columns = self.columns.clone();
            columns.sort_unstable();
            table.scan(layout.line_after_head(), &columns, &mut |row| {
                let text = self.text(row.cells);
                evidence.add(row.line, &text, self.readings(&text));
                if evidence.doubt().is_some() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
        }
        if let Some((line, text)) = evidence.doubt() {
            return Err(ambiguity(text, &evidence.orders()).on_line(*line));
        }
        self.orders = evidence.orders();
        Ok(())
    }
}

/// What a column has shown about each of [`ORDERS`].
#[derive(Default)]
struct Evidence {
    fits: [bool; 3],
    /// The first date on which each order differs from the next, cyclically.
    differences: [Option<(u32, String)>; 3],
    /// The days travelled from row to row. With the year in the wrong place they are far more.
    travel: [i64; 3],
    previous: [Option<Stamp>; 3],
    /// The first and last date if the year leads. Within one month, that reading proves nothing.
    year_first_span: Option<(i64, i64)>,
}

impl Evidence {
    fn add(&mut self, line: u32, text: &str, readings: [Option<Stamp>; 3]) {
        // A date that fits no remaining order is refused later, with its line.
        if !(0..3).any(|order| self.fits[order] && readings[order].is_some()) {
            return;
        }
        for order in 0..3 {
            self.fits[order] &= readings[order].is_some();
            if let Some((now, before)) = readings[order].zip(self.previous[order]) {
                self.travel[order] += (now.local - before.local).abs() / DAY;
            }
            if readings[order] != readings[(order + 1) % 3] {
                self.differences[order].get_or_insert_with(|| (line, text.trim().to_owned()));
            }
        }
        if let Some(Stamp { local, .. }) = readings[Order::Year as usize] {
            let (first, last) = self.year_first_span.unwrap_or((local, local));
            self.year_first_span = Some((first.min(local), last.max(local)));
        }
        self.previous = readings;
    }

    /// Travel settles where the year is, but never whether the day or the month leads.
    fn orders(&self) -> Vec<Order> {
        let mut fits = self.fits;
        let year_last = (0..2).filter(|&order| fits[order]).map(|order| self.travel[order]).min();
        if let Some(year_last) = year_last.filter(|_| fits[2]) {
            let spans_months = self.year_first_span.is_some_and(|(first, last)| last - first > 31 * DAY);
            if self.travel[2] > 4 * year_last {
                fits[2] = false;
            } else if year_last > 4 * self.travel[2] && spans_months {
                fits = [false, false, true];
            }
        }
        ORDERS.into_iter().filter(|&order| fits[order as usize]).collect()
    }

    /// A date on which two remaining orders disagree.
    fn doubt(&self) -> Option<&(u32, String)> {
        let orders = self.orders();
        let remains = |order: usize| orders.contains(&ORDERS[order % 3]);
        (0..3)
            .filter(|&order| remains(order) && remains(order + 1))
            .find_map(|order| self.differences[order].as_ref())
    }
}

fn ambiguity(text: &str, orders: &[Order]) -> ReadError {
    let mark = text.chars().find(|c| !c.is_ascii_digit()).unwrap_or('/');
    let year = if text.split(|c: char| !c.is_ascii_digit()).any(|run| run.len() == 4) { "%Y" } else { "%y" };
    let described = orders.iter().map(|order| match order {
        Order::Day => ("day first", ["%d", "%m", year]),
        Order::Month => ("month first", ["%m", "%d", year]),
        Order::Year => ("year first", [year, "%m", "%d"]),
    });
    let (names, formats): (Vec<_>, Vec<_>) =
        described.map(|(name, parts)| (name, parts.join(&mark.to_string()))).unzip();
    ReadError::new(
        format!("the date {} could be {}, and no other date tells which", quoted(text), names.join(" or ")),
        format!("set {} to {}", setting("date_format"), formats.join(" or ")),
    )
}
