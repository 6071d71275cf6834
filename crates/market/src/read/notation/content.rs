//! What a cell looks like.

use super::cell::{Cell, has_digit};
use super::dates::DateStyle;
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

    /// What most of them are, leaving out the empty ones.
    pub(crate) fn most(contents: impl Iterator<Item = Self>) -> Self {
        let mut counts = [0; 4];
        contents.for_each(|content| counts[content as usize] += 1);
        let kinds =
            [Self::Word, Self::Date, Self::Number].into_iter().filter(|&kind| counts[kind as usize] > 0);
        kinds.max_by_key(|&kind| counts[kind as usize]).unwrap_or(Self::Nothing)
    }
}
