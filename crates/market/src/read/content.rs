//! What a cell looks like.

use super::cell::{Cell, has_digit};
use super::dates::DateStyle;
use super::error::{ReadError, refusal};
use super::numbers::{any_number, is_missing};

/// What a cell, or most of a column, holds. A date such as 20200102 counts as a number here.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Nothing,
    Number,
    Date,
    Word,
}

impl Content {
    pub(crate) fn of(cell: Cell, style: &DateStyle) -> Self {
        match cell {
            Cell::Empty => Self::Nothing,
            Cell::Number(_) => Self::Number,
            Cell::Moment(_) => Self::Date,
            Cell::Text(text) if any_number(text).is_some() => Self::Number,
            Cell::Text(text) if has_digit(text) && style.is_date(cell) => Self::Date,
            Cell::Text(text) if is_missing(text) => Self::Nothing,
            // Infinity is a fault among the data, and no heading.
            Cell::Text(text) if text.parse::<f64>().is_ok() => Self::Number,
            Cell::Text(_) | Cell::Time(_) => Self::Word,
        }
    }
}

pub(crate) fn no_rows() -> ReadError {
    refusal!("there are no rows of numbers", "give a table with a date and a close, or a column of numbers")
}
