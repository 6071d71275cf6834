//! Rows of cells, whatever the file's format.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::error::{ReadError, Result};
use super::numbers::is_missing;

/// The layout is decided from at most this many rows with values, and this many cells.
const HEAD_ROWS: usize = 1000;
const HEAD_CELLS: usize = 200_000;
pub(super) const MOST_COLUMNS: usize = 20_000;

pub(super) trait Table {
    /// The first rows that are not blank.
    fn head(&self) -> &[HeadRow];

    /// Visits the rows from `first_line` on. Only the cells of `columns`, which ascend, are filled in.
    fn scan(&self, first_line: u32, columns: &[usize], visit: &mut Visit) -> Result<()>;

    /// What parts the cells, in text. Only there can a row be ragged.
    fn separator(&self) -> Option<char> {
        None
    }

    /// The format, in words.
    fn describe(&self) -> String;
}

pub(super) type Visit<'v> = dyn FnMut(&Row) -> ControlFlow<()> + 'v;

pub(super) struct Row<'a> {
    pub(super) line: u32,
    pub(super) width: Width,
    pub(super) cells: &'a [Field<'a>],
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Width {
    pub(super) fields: usize,
    /// The fields up to the last that is not empty.
    pub(super) filled: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Field<'a> {
    /// Already [`trimmed`].
    Text(&'a str),
    Number(f64),
}

impl<'a> Field<'a> {
    pub(super) const EMPTY: Self = Self::Text("");

    pub(super) fn text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text.into(),
            Self::Number(number) => number.to_string().into(),
        }
    }

    pub(super) fn is_empty(self) -> bool {
        matches!(self, Self::Text(""))
    }
}

pub(super) struct HeadRow {
    pub(super) line: u32,
    pub(super) cells: Vec<String>,
}

impl HeadRow {
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

impl Width {
    pub(super) fn of(cells: &[String]) -> Self {
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        Self { fields: cells.len(), filled }
    }
}

/// Takes the head from a table's rows.
pub(super) fn head_of(rows: impl Iterator<Item = HeadRow>) -> Result<Vec<HeadRow>> {
    let mut head = Vec::new();
    let (mut widest, mut telling) = (0, 0);
    for row in rows.filter(|row| Width::of(&row.cells).filled > 0) {
        widest = widest.max(row.cells.len());
        if widest > MOST_COLUMNS {
            let cause = format!("there are more columns than the limit of {MOST_COLUMNS}");
            return Err(ReadError::new(cause, "write one row for each date and symbol").on_line(row.line));
        }
        // The years before a listing may be nothing but dates and symbols, which come first.
        let mut values = row.cells.iter().skip(widest.div_ceil(2));
        telling += usize::from(widest == 1 || values.any(|cell| has_digit(cell) || !is_missing(cell)));
        head.push(row);
        if telling == HEAD_ROWS || head.len() >= 50 && head.len() * widest > HEAD_CELLS {
            break;
        }
    }
    Ok(head)
}

/// Without the spaces and invisible characters around it, or the `'…` and `="…"` that keep a spreadsheet
/// from eating leading zeros.
#[inline]
pub(super) fn trimmed(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if first.is_ascii_alphanumeric() && last.is_ascii_graphic() => text,
        _ => {
            let text = text.trim_matches(|c: char| {
                c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}')
            });
            let formula = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
            formula.unwrap_or(text).trim_matches('\'')
        }
    }
}

/// With full-width forms, typographic dashes and special spaces as their ASCII counterparts, and
/// without accents that are stored apart from their letters.
pub(super) fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let ascii = |c: char| match c {
        '！'..='～' => char::from((c as u32 - 0xFEE0) as u8),
        '\u{2010}'..='\u{2015}' | '−' => '-',
        '’' => '\'',
        '。' => '.',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    text.chars().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).map(ascii).collect()
}

pub(super) fn has_digit(text: &str) -> bool {
    text.chars().any(|c| matches!(c, '0'..='9' | '０'..='９'))
}
