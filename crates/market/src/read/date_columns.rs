//! Which columns give the date.

use std::cmp::Reverse;

use super::dates::DateStyle;
use super::error::{ReadError, Result, setting};
use super::layout::Layout;
use super::names::Role;
use super::numbers::any_number;
use super::survey::Content;

pub(super) struct DateColumns<'a> {
    pub(super) layout: &'a Layout<'a>,
    pub(super) style: &'a DateStyle,
}

impl DateColumns<'_> {
    /// The columns whose cells, joined by spaces, make the date. There are none in a file without dates.
    pub(super) fn find(&self) -> Result<Vec<usize>> {
        if let Some(columns) = self.whole().map(|date| self.with_time(date)).or_else(|| self.in_parts()) {
            return Ok(columns);
        }
        // A lone column of numbers is the series, whatever it looks like.
        let numeric: Vec<usize> = self.holding(Content::Number).collect();
        let beside_numbers = || {
            let packed = numeric.iter().copied().find(|&column| self.is_packed(column, column == numeric[0]));
            packed.or_else(|| {
                [Role::Time, Role::Month, Role::Day].into_iter().find_map(|role| self.named(role))
            })
        };
        let found = (numeric.len() > 1).then(beside_numbers).flatten().or_else(|| self.unreadable());
        if found.is_none() && self.style.has_format() && numeric.len() > 1 {
            let help = format!(
                "correct {}, or name the date column with {}",
                setting("date_format"),
                setting("names")
            );
            return Err(ReadError::new("no column has dates in the format given", help));
        }
        Ok(found.into_iter().collect())
    }

    /// Small numbers that are not all years or months, such as R's 1949.083: they order the rows, but do not date them.
    pub(super) fn is_counter(&self, column: usize) -> bool {
        let is_no_date = |cell| {
            any_number(cell)
                .is_some_and(|number| !(1500.0..2200.0).contains(&number) || !self.style.is_date(cell))
        };
        self.layout.content(column) == Content::Number
            && self.layout.numbers(column).all(|number| number.abs() < 10_000.0)
            && self.layout.cells(column).any(is_no_date)
            && !self.style.has_format()
    }

    fn named(&self, role: Role) -> Option<usize> {
        self.layout.best(role, |_| true)
    }

    fn holding(&self, content: Content) -> impl Iterator<Item = usize> {
        self.layout.columns().filter(move |&column| self.layout.content(column) == content)
    }

    fn is_unnamed(&self, column: usize) -> bool {
        self.layout.name(column).is_none_or(|name| name.role == Role::Other)
    }

    fn has_dates(&self, column: usize) -> bool {
        self.layout.mostly(column, |cell| self.style.is_date(cell))
    }

    fn has_clock_times(&self, column: usize) -> bool {
        self.layout.mostly(column, |cell| self.style.is_date(&format!("2000-01-01 {cell}")))
    }

    fn has_colons(&self, column: usize) -> bool {
        self.layout.mostly(column, |cell| cell.contains(':'))
    }

    /// By its name, or else the most varied column of dates: a listing date hardly changes.
    fn whole(&self) -> Option<usize> {
        let is_clock = |column| self.has_colons(column) && self.has_clock_times(column);
        self.layout
            .best(Role::Date, |column| !is_clock(column))
            .or_else(|| self.named(Role::Time).filter(|&column| self.has_dates(column)))
            .or_else(|| {
                self.holding(Content::Date).min_by_key(|&column| Reverse(self.layout.variety(column)))
            })
    }

    /// Adds the time of day from its own column, or takes that column if it has the date too.
    fn with_time(&self, date: usize) -> Vec<usize> {
        let named = self.named(Role::Time).filter(|&time| time != date);
        let next = Some(date + 1).filter(|&next| self.has_colons(next));
        if let Some(time) = named.into_iter().chain(next).find(|&time| self.has_clock_times(time)) {
            return if self.has_colons(date) { vec![date] } else { vec![date, time] };
        }
        let is_finer =
            |&time: &usize| self.has_dates(time) && self.layout.variety(time) > self.layout.variety(date);
        vec![named.filter(is_finer).unwrap_or(date)]
    }

    /// Year, month, day and time, as far as they go. A month or a day may also be a whole date: 202001.
    fn in_parts(&self) -> Option<Vec<usize>> {
        let parts = [Role::Year, Role::Month, Role::Day].map(|role| self.named(role));
        let is_whole = |&column: &usize| self.has_dates(column) && !self.is_counter(column);
        let whole = parts[1..].iter().rev().flatten().copied().find(is_whole);
        let time = self.named(Role::Time).filter(|&time| self.has_clock_times(time));
        let parts = parts.into_iter().chain([time]).map_while(|part| part);
        let columns: Vec<usize> = whole.map_or_else(|| parts.collect(), |whole| vec![whole]);
        (!columns.is_empty()).then_some(columns)
    }

    /// Unnamed numbers are dates as yyyymmdd, and otherwise only in a first column that runs one way.
    fn is_packed(&self, column: usize, is_first: bool) -> bool {
        let numbers: Vec<f64> = self.layout.numbers(column).collect();
        let nearly_all = |count: usize, of: usize| 10 * count >= 9 * of;
        let steps =
            |test: fn(&f64, &f64) -> bool| numbers.windows(2).filter(|pair| test(&pair[0], &pair[1])).count();
        let (rises, falls) = (steps(f64::lt), steps(f64::gt));
        let runs_one_way = rises + falls > 0 && nearly_all(rises.max(falls), rises + falls);
        let is_leading = is_first && runs_one_way && numbers.iter().all(|number| number.fract() == 0.0);
        let dates = self.layout.cells(column).filter(|cell| self.style.is_date(cell));
        let is_day = |cell: &&str| cell.len() == 8 && (cell.starts_with("19") || cell.starts_with("20"));
        self.is_unnamed(column)
            && !self.is_counter(column)
            && nearly_all(
                dates.filter(|cell| is_leading || self.style.has_format() || is_day(cell)).count(),
                numbers.len(),
            )
    }

    /// Text that changes from row to row and is full of digits is a date in an unknown form. It is
    /// chosen in order to be refused: reading on without it would take a newest-first file as it stands.
    fn unreadable(&self) -> Option<usize> {
        self.holding(Content::Word).find(|&column| {
            self.layout.name(column).is_none_or(|name| name.role < Role::Symbol || name.role == Role::Other)
                && self.layout.mostly(column, |cell| cell.chars().filter(|c| c.is_numeric()).count() >= 2)
                && 2 * self.layout.variety(column) > self.layout.body.len()
        })
    }
}
