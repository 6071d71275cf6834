//! One symbol's observations, oldest first.

use std::fmt;

use chrono::{NaiveDate, NaiveDateTime};

/// When an observation was made. All dates of one series are of the same variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Date {
    /// The row's number, from 1, in a series without dates.
    Row(u32),
    /// A day. A year or a month alone is its first day.
    Day(NaiveDate),
    /// A moment, in a series with several rows a day.
    Time(NaiveDateTime),
}

impl fmt::Display for Date {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(number) => number.fmt(formatter),
            Self::Day(day) => day.fmt(formatter),
            Self::Time(time) => write!(formatter, "{}T{}", time.date(), time.time()),
        }
    }
}

/// A further column, or another series, with one value for each row of the [`Series`] that holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// The name that it was asked for by.
    pub name: String,
    /// What was known on each row's date; NaN where nothing was.
    pub values: Vec<f64>,
}

/// One symbol's observations.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// The ticker, or else the file's name without its ending.
    pub symbol: String,
    /// Strictly increasing.
    pub dates: Vec<Date>,
    /// The values to forecast, all finite.
    pub values: Vec<f64>,
    /// What else the inputs may draw on.
    pub columns: Vec<Column>,
}
