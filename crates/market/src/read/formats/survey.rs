//! Which of a table's first rows is the header, and where its data begins.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::read::error::{ReadError, Result, no_rows, quoted};
use crate::read::notation::Content::{Date, Nothing, Number, Word};
use crate::read::notation::{Cell, Content, DateStyle, Name, Role, any_number, has_digit};
use crate::read::table::TextRow;

/// The head with every cell classified. Rows are indices into it.
pub(super) struct Survey<'a> {
    head: &'a [TextRow],
    contents: Vec<Vec<Content>>,
    /// The columns that mostly hold numbers.
    numeric: Vec<usize>,
    /// The first column that mostly holds dates.
    pub(super) dates: Option<usize>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(head: &'a [TextRow], style: &DateStyle) -> Self {
        let classify = |cell: &String| Content::of(Cell::of_text(cell), style);
        let contents = Vec::from_iter(head.iter().map(|row| Vec::from_iter(row.cells.iter().map(classify))));
        let width = contents.iter().map(Vec::len).max().unwrap_or(0);
        let rows: Vec<_> = contents.iter().filter(|row| row.contains(&Number)).collect();
        let count = |at: usize, content| rows.iter().filter(|row| row.get(at) == Some(&content)).count();
        let is_numeric = |&at: &usize| count(at, Number) >= count(at, Word).max(count(at, Date)).max(1);
        let numeric = (0..width).filter(is_numeric).collect();
        let dates = (0..width).find(|&column| 2 * count(column, Date) >= rows.len().max(1));
        Self { head, contents, numeric, dates }
    }

    /// The header, if there is one, and the first row of data.
    pub(super) fn divide(&self) -> Result<(Option<usize>, usize)> {
        let floor = self.plain_header().map_or(0, |header| header + 1);
        let first = (floor..self.head.len()).find(|&row| self.is_data(row)).ok_or_else(|| self.no_data())?;
        // Faulty rows at the top go to the body, to be refused there rather than skipped here.
        let extend = |first: usize, floor: usize, test: &dyn Fn(usize) -> bool| {
            let belongs = |row: &usize| !self.is_comment(*row) && test(*row);
            (floor..first).rev().take_while(belongs).last().unwrap_or(first)
        };
        let first = extend(first, floor, &|row| self.is_surely_data(row));
        let header = self.best_header(first);
        let first = header.map_or(first, |header| extend(first, header + 1, &|row| self.is_no_heading(row)));
        Ok((header, first))
    }

    fn content(&self, row: usize, column: usize) -> Content {
        self.contents[row].get(column).copied().unwrap_or(Nothing)
    }

    /// How many of a row's cells in the numeric columns hold `content`.
    fn count(&self, row: usize, content: Content) -> usize {
        self.numeric.iter().filter(|&&column| self.content(row, column) == content).count()
    }

    /// The cell that shows best whether a row is data: its date, or else its first number.
    fn key_cell(&self, row: usize) -> &str {
        self.dates.or(self.numeric.first().copied()).map_or("", |column| self.head[row].cell(column))
    }

    fn is_comment(&self, row: usize) -> bool {
        self.head[row].cell(0).starts_with('#') && self.content(row, 0) == Word
    }

    fn words(&self, row: usize) -> impl Iterator<Item = &String> {
        self.head[row].cells.iter().zip(&self.contents[row]).filter(|it| *it.1 == Word).map(|(cell, _)| cell)
    }

    fn roles(&self, row: usize) -> BTreeSet<Role> {
        self.words(row).take(200).filter_map(|word| Some(Name::of(word)?.role)).collect()
    }

    /// A row of known names with only labelled rows above it, whose figures are then not data.
    fn plain_header(&self) -> Option<usize> {
        let is_labelled = |row: &usize| self.contents[*row].iter().find(|&&it| it != Nothing) == Some(&Word);
        let mut rows = (0..self.head.len().min(30)).take_while(is_labelled);
        rows.find(|&row| self.count(row, Number) == 0 && self.roles(row).len() >= 2)
    }

    fn is_data(&self, row: usize) -> bool {
        match self.dates {
            Some(dates) => self.content(row, dates) == Date && self.count(row, Number) > 0,
            // pandas heads an unnamed series with ",0", so the first number must be there.
            None => self.count(row, Word) + self.count(row, Date) == 0 && !self.key_cell(row).is_empty(),
        }
    }

    /// Of a row just above data: it is dated, or it has numbers where a header has none.
    fn is_surely_data(&self, row: usize) -> bool {
        let key = self.key_cell(row);
        let is_broken_number = key.split_once('.').is_some_and(|(whole, fraction)| {
            whole.parse::<i64>().is_ok() && fraction.starts_with(|c: char| c.is_ascii_digit())
        });
        match self.dates {
            Some(dates) if self.content(row, dates) == Date => self.contents[row].len() > 1,
            None if is_broken_number => true,
            _ => has_digit(key) && self.count(row, Number) > 0,
        }
    }

    /// Of a row between the header and the data. Units and tickers have no decimals and no date.
    fn is_no_heading(&self, row: usize) -> bool {
        let cells = self.numeric.iter().map(|&column| self.head[row].cell(column));
        let mut numbers = cells.filter(|cell| any_number(cell).is_some());
        has_digit(self.key_cell(row)) && (self.dates.is_some() || self.numeric.len() == 1)
            || numbers.any(|number| self.dates.is_none() || number.contains(['.', ',']))
    }

    /// The row above the data with the most telling names, then the one that names most columns.
    fn best_header(&self, first_data: usize) -> Option<usize> {
        // A figure in a long title makes no column.
        let width = self.contents[first_data..].iter().map(Vec::len).max().unwrap_or(0);
        let numeric = &self.numeric[..self.numeric.partition_point(|&column| column < width)];
        let named =
            |row: usize| numeric.iter().filter(|&&column| self.content(row, column) != Nothing).count();
        let rows = (first_data.saturating_sub(100)..first_data).filter(|&row| named(row) > 0);
        rows.max_by_key(|&row| {
            let roles = self.roles(row);
            let is_title = named(row) == 1 && numeric.len() > 2;
            let measures = if is_title { 0 } else { roles.iter().filter(|role| role.is_measure()).count() };
            let keys = roles.range(..Role::Day).count();
            let follows_blank = row > 0 && self.head[row].line > self.head[row - 1].line + 1;
            (measures, named(row), keys, !self.is_comment(row), follows_blank, Reverse(row))
        })
    }

    /// Points at a cell that was probably meant as a number.
    fn no_data(&self) -> ReadError {
        let mut words = (1..self.head.len()).flat_map(|row| self.words(row).map(move |word| (row, word)));
        words.find(|(_, word)| has_digit(word)).map_or_else(no_rows, |(row, word)| {
            let cause = format!("there are no rows of numbers: {} is not one", quoted(word));
            ReadError { cause, ..no_rows().on_line(self.head[row].line) }
        })
    }
}
