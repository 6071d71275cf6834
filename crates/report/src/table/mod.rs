//! One table, written for a terminal, Markdown, a spreadsheet or LaTeX.

mod latex;

use std::iter::once;

use unicode_width::UnicodeWidthStr;

use crate::number::{self, DIGITS, MISSING};
use crate::text::{markdown_text, printable, spreadsheet_text};

/// One entry of a [`Table`]. A number that is not finite is shown as missing.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Any text. It stays text in every format.
    Text(String),
    /// A whole number.
    Count(u64),
    /// A measurement, with about five digits and the same decimals as the rest of its column.
    Number(f64),
    /// The same with decimals of its own, in a column of unlike measurements.
    Significant(f64),
    /// A number with this many decimals.
    Fixed(f64, usize),
    /// A number with an exponent, such as `1.2e-15`.
    Scientific(f64),
    /// A ratio to a baseline.
    Ratio(f64),
    /// A share of 1, shown as a percentage.
    Percent(f64),
    /// The same with three decimals, for errors that differ by little.
    FinePercent(f64),
    /// A p-value.
    PValue(f64),
    /// Nothing to show.
    Missing,
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl From<f64> for Cell {
    fn from(value: f64) -> Self {
        Self::Number(value)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}

impl Cell {
    fn shown(&self, typical: f64) -> String {
        match *self {
            Self::Text(ref text) => printable(text),
            Self::Count(count) => count.to_string(),
            Self::Number(value) => number::like(value, typical, DIGITS),
            Self::Significant(value) => number::significant(value, DIGITS),
            Self::Fixed(value, decimals) => number::fixed(value, decimals),
            Self::Scientific(value) => number::scientific(value, 1),
            Self::Ratio(value) => number::ratio(value),
            Self::Percent(share) => number::percent(share),
            Self::FinePercent(share) => number::percent_to(share, 3),
            Self::PValue(value) => number::p_value(value),
            Self::Missing => MISSING.to_owned(),
        }
    }

    /// For a spreadsheet, which gets every digit.
    fn exact(&self) -> String {
        match *self {
            Self::Text(ref text) => spreadsheet_text(text).into_owned(),
            Self::Count(count) => count.to_string(),
            Self::Number(value)
            | Self::Significant(value)
            | Self::Fixed(value, _)
            | Self::Scientific(value)
            | Self::Ratio(value)
            | Self::Percent(value)
            | Self::FinePercent(value)
            | Self::PValue(value)
                if number::is_known(value) =>
            {
                format!("{value:?}")
            }
            _ => String::new(),
        }
    }
}

/// A header and rows of cells. Columns of text are set left, and columns of numbers right.
///
/// ```
/// use report::{Cell, Table};
///
/// let mut table = Table::new(["Symbol", "RMSE"]);
/// table.push([Cell::from("沪深300"), Cell::from(41.25)]);
/// assert_eq!(table.plain(), "Symbol     RMSE\n沪深300  41.250\n");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    header: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

/// A column as the reader sees it.
pub(crate) struct Column {
    pub(crate) heading: String,
    pub(crate) cells: Vec<String>,
    pub(crate) numeric: bool,
    /// Whether its text is too long to be kept on one line.
    pub(crate) wraps: bool,
}

impl Column {
    /// The heading and the cells, all of one width.
    fn padded(&self, escape: fn(&str) -> String) -> Vec<String> {
        let lines: Vec<String> = once(&self.heading).chain(&self.cells).map(|line| escape(line)).collect();
        let width = lines.iter().map(|line| line.width()).max().unwrap_or(0);
        let pad = |line: String| {
            let space = " ".repeat(width - line.width());
            if self.numeric { space + &line } else { line + &space }
        };
        lines.into_iter().map(pad).collect()
    }
}

impl Table {
    /// A table with these column headings and no rows.
    pub fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { header: header.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// Adds a row, cut or filled with [`Cell::Missing`] to the length of the header.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        let mut row: Vec<Cell> = row.into_iter().collect();
        row.resize(self.header.len(), Cell::Missing);
        self.rows.push(row);
    }

    /// Aligned text for a terminal, each line ending in a newline.
    pub fn plain(&self) -> String {
        let columns: Vec<_> = self.columns().iter().map(|column| column.padded(str::to_owned)).collect();
        (0..=self.rows.len()).map(|line| across(&columns, line, "  ").trim_end().to_owned() + "\n").collect()
    }

    /// A GitHub-flavoured Markdown table.
    pub fn markdown(&self) -> String {
        let ruled = |column: &Column| {
            let mut lines = column.padded(markdown_text);
            let rule = "-".repeat(lines[0].width().max(2) - 1);
            lines.insert(1, if column.numeric { rule + ":" } else { rule + "-" });
            lines
        };
        let columns: Vec<_> = self.columns().iter().map(ruled).collect();
        (0..self.rows.len() + 2).map(|line| format!("| {} |\n", across(&columns, line, " | "))).collect()
    }

    /// UTF-8 with a byte-order mark, without which Excel misreads Chinese.
    pub(crate) fn csv(&self) -> Result<Vec<u8>, csv::Error> {
        let mut bytes = "\u{feff}".as_bytes().to_vec();
        let mut writer = csv::Writer::from_writer(&mut bytes);
        writer.write_record(self.header.iter().map(|heading| spreadsheet_text(heading).into_owned()))?;
        for row in &self.rows {
            writer.write_record(row.iter().map(Cell::exact))?;
        }
        writer.flush()?;
        drop(writer);
        Ok(bytes)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Drops the columns in which every cell is missing.
    pub(crate) fn without_empty_columns(self) -> Self {
        let used: Vec<usize> = (0..self.header.len())
            .filter(|&at| self.rows.iter().any(|row| row[at] != Cell::Missing))
            .collect();
        Self {
            header: used.iter().map(|&at| self.header[at].clone()).collect(),
            rows: self.rows.iter().map(|row| used.iter().map(|&at| row[at].clone()).collect()).collect(),
        }
    }

    pub(crate) fn columns(&self) -> Vec<Column> {
        let column = |(at, heading): (usize, &String)| {
            let cells = || self.rows.iter().map(|row| &row[at]);
            let sizes = cells().filter_map(|cell| match cell {
                Cell::Number(value) if *value != 0.0 => Some(value.abs()),
                _ => None,
            });
            let typical = number::median(sizes).unwrap_or(1.0);
            let shown: Vec<String> = cells().map(|cell| cell.shown(typical)).collect();
            Column {
                heading: printable(heading),
                wraps: shown.iter().any(|text| text.width() > 20),
                cells: shown,
                numeric: !cells().any(|cell| matches!(cell, Cell::Text(_))),
            }
        };
        self.header.iter().enumerate().map(column).collect()
    }
}

/// One line of a table that is held as columns.
fn across(columns: &[Vec<String>], line: usize, separator: &str) -> String {
    columns.iter().map(|column| column[line].as_str()).collect::<Vec<_>>().join(separator)
}
