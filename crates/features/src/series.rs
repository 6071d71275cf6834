//! One symbol's observations, oldest first.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use serde::{Deserialize, Serialize};

/// When an observation was made. All dates of one series are of the same variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Date {
    /// The row's number, from 1, in a series without dates.
    Row(u32),
    /// A day. A year or a month alone is its first day.
    Day(NaiveDate),
    /// A moment, in a series with several rows a day.
    Time(NaiveDateTime),
}

impl Date {
    /// The calendar day, if there is one.
    pub fn day(self) -> Option<NaiveDate> {
        self.moment().map(|moment| moment.date())
    }

    /// The moment at which it begins.
    pub fn moment(self) -> Option<NaiveDateTime> {
        match self {
            Self::Row(_) => None,
            Self::Day(day) => Some(day.and_time(NaiveTime::MIN)),
            Self::Time(time) => Some(time),
        }
    }

    /// The moments that it covers as a bound on a dated series, where an integer is a year or `yyyymmdd`.
    pub fn period(self) -> Result<RangeInclusive<NaiveDateTime>, String> {
        let day = |year: u32, month, day| NaiveDate::from_ymd_opt(year as i32, month, day);
        let days = match self {
            Self::Time(time) => return Ok(time..=time),
            Self::Day(day) => Some((day, day)),
            Self::Row(year @ 1000..=9999) => day(year, 1, 1).zip(day(year, 12, 31)),
            Self::Row(digits @ 10_000_000..=99_999_999) => {
                day(digits / 10_000, digits / 100 % 100, digits % 100).map(|day| (day, day))
            }
            Self::Row(_) => None,
        };
        days.and_then(|(first, last)| {
            Some(first.and_time(NaiveTime::MIN)..=last.and_hms_micro_opt(23, 59, 59, 999_999)?)
        })
        .ok_or_else(|| format!("{self} is neither a date nor a year, and the series has dates"))
    }

    /// Its meaning as a bound on a series without dates.
    pub fn row_number(self) -> Result<u32, String> {
        match self {
            Self::Row(number) => Ok(number),
            _ => Err(format!("the series has no dates, so {self} is not in it")),
        }
    }
}

/// Reads `2020-01-02`, `2020/1/2`, either with a time, or an integer as a [`Date::Row`].
impl FromStr for Date {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let iso = text.replace('/', "-").replace(' ', "T");
        let time = |format| NaiveDateTime::parse_from_str(&iso, format).map(Self::Time);
        let year_first = iso.find('-') == Some(4);
        let dated = NaiveDate::parse_from_str(&iso, "%Y-%m-%d")
            .map(Self::Day)
            .or_else(|_| time("%Y-%m-%dT%H:%M:%S%.f"))
            .or_else(|_| time("%Y-%m-%dT%H:%M"));
        text.parse().map(Self::Row).ok().or(dated.ok().filter(|_| year_first)).ok_or_else(|| {
            format!("{text:?} is not a date such as 2020-01-31 or 2020-01-31T09:30, a year, or a row number")
        })
    }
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

impl TryFrom<String> for Date {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Date> for String {
    fn from(date: Date) -> Self {
        date.to_string()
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

/// The series lacks a column that the features read.
#[derive(Debug, thiserror::Error)]
#[error("there is no column \"{0}\"")]
pub struct MissingColumn(pub String);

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

impl Series {
    /// A series without dates, whose rows are numbered from 1.
    pub fn numbered(symbol: &str, values: Vec<f64>) -> Self {
        let dates = (1..).map(Date::Row).take(values.len()).collect();
        Self { symbol: symbol.to_owned(), dates, values, columns: Vec::new() }
    }

    /// The values of a further column.
    pub fn column(&self, name: &str) -> Result<&[f64], MissingColumn> {
        let found = self.columns.iter().find(|column| column.name == name);
        found.map(|column| column.values.as_slice()).ok_or_else(|| MissingColumn(name.to_owned()))
    }
}
