//! Where the table starts, and what its columns are called.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::ReadOptions;
use super::dates::DateStyle;
use super::error::{ReadError, Result, counted, setting};
use super::names::{Name, Role, key};
use super::numbers::{any_number, is_missing};
use super::table::{HeadRow, Width, has_digit};

/// What a cell, or most of a column, holds. A date such as 20200102 counts as a number here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Nothing,
    Number,
    Date,
    Word,
}

impl Content {
    pub(super) fn of(text: &str, style: &DateStyle) -> Self {
        if !has_digit(text) {
            if is_missing(text) { Self::Nothing } else { Self::Word }
        } else if any_number(text).is_some() {
            Self::Number
        } else if style.is_date(text) {
            Self::Date
        } else {
            Self::Word
        }
    }

    fn of_most(cells: impl Iterator<Item = Self>) -> Self {
        let mut counts = [0; 4];
        cells.for_each(|content| counts[content as usize] += 1);
        let most = [Self::Word, Self::Date, Self::Number].into_iter().max_by_key(|&one| counts[one as usize]);
        most.filter(|&most| counts[most as usize] > 0).unwrap_or(Self::Nothing)
    }
}

pub(super) struct Heading {
    /// The cell of the header row; empty without one.
    pub(super) label: String,
    /// The cells of the other rows above the data, one for each.
    pub(super) other_labels: Vec<String>,
    pub(super) name: Option<Name>,
    pub(super) content: Content,
}

impl Heading {
    pub(super) fn role(&self) -> Option<Role> {
        self.name.as_ref().map(|name| name.role)
    }

    /// Whether it is called `wanted`, but for case and punctuation.
    pub(super) fn is_called(&self, wanted: &str) -> bool {
        let wanted = key(wanted);
        !wanted.is_empty() && self.other_labels.iter().chain([&self.label]).any(|label| key(label) == wanted)
    }
}

pub(super) struct Layout<'a> {
    pub(super) headings: Vec<Heading>,
    /// The head's rows of data, of which there is at least one.
    pub(super) body: &'a [HeadRow],
    pub(super) header: Option<&'a HeadRow>,
    /// Titles, units and notes above the data.
    pub(super) skipped_rows: usize,
    pub(super) widths: Widths,
}

/// How many fields a row of text may have.
#[derive(Clone, Copy)]
pub(super) struct Widths {
    header: Option<Width>,
    usual: usize,
}

impl Widths {
    /// A separator at the end of every row, or of the header alone, does no harm. Any other difference
    /// means that cells may have moved to a neighbouring column.
    #[inline]
    pub(super) fn admit(self, row: Width) -> bool {
        let Some(header) = self.header else { return row.fields == self.usual };
        let fits =
            row.fields == header.fields || (row.fields >= header.filled && row.filled <= header.filled);
        (row.fields == self.usual && fits) || row.fields == header.filled
    }

    pub(super) fn refusal(self, row: Width) -> ReadError {
        let (other, fields) = match self.header {
            Some(header) if header.fields != row.fields => ("the header has", header.fields),
            _ => ("most rows have", self.usual),
        };
        let help = if row.fields > fields {
            "put quotes around numbers and text that contain the separator, or save the file with semicolons"
        } else {
            "complete the row or remove it"
        };
        ReadError::new(format!("the row has {}, but {other} {fields}", counted(row.fields, "field")), help)
    }
}

pub(super) fn no_rows() -> ReadError {
    ReadError::new(
        "there are no rows of numbers",
        "give a table with a date and a close, or a column of numbers",
    )
}

/// The head with every cell classified.
struct Survey<'a> {
    head: &'a [HeadRow],
    contents: Vec<Vec<Content>>,
    /// The columns that mostly hold numbers.
    numeric: Vec<usize>,
    dates: Option<usize>,
}

impl<'a> Layout<'a> {
    pub(super) fn find(head: &'a [HeadRow], style: &DateStyle, options: &ReadOptions) -> Result<Self> {
        let survey = Survey::new(head, style);
        let mut first =
            (survey.named_header()..head.len()).find(|&row| survey.is_data(row)).ok_or_else(no_rows)?;
        let header = survey.best_header(first);
        while first > header.map_or(0, |header| header + 1)
            && survey.is_faulty_data(first - 1, header.is_some())
        {
            first -= 1;
        }
        let (above, body) = head.split_at(first);
        let usual = most_common(body.iter().map(|row| row.cells.len()));
        let width = head.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        // R writes no name above its row names.
        let shift = usize::from(header.is_some_and(|header| {
            head[header].cells.len() + 1 == usual && survey.dates == Some(0) && survey.lacks_date_name(header)
        }));
        let others: Vec<&HeadRow> =
            (0..first).filter(|&row| Some(row) != header).map(|row| &above[row]).collect();
        let others = &others[others.len().saturating_sub(8)..];
        let header = header.map(|header| &head[header]);
        let heading = |column: usize| {
            let label =
                header.zip(column.checked_sub(shift)).map_or("", |(header, column)| header.cell(column));
            let other_labels: Vec<String> = others.iter().map(|row| row.cell(column).to_owned()).collect();
            let content = Content::of_most((first..head.len()).map(|row| survey.content(row, column)));
            let below = others.iter().filter(|row| header.is_some_and(|header| row.line > header.line));
            let name = Name::of(label).or_else(|| {
                // Rows below the header give units and frequencies, which are no names: 日 there is "daily".
                let mut names = below.filter_map(|row| Name::of(row.cell(column)));
                names.find(|name| {
                    name.qualifier.is_empty()
                        && (name.is_price() || name.role <= Role::Date || name.role == Role::Symbol)
                })
            });
            Heading { label: label.to_owned(), other_labels, name, content }
        };
        let header_width = header.map(|header| header.width());
        let shifted =
            header_width.map(|width| Width { fields: width.fields + shift, filled: width.filled + shift });
        let mut layout = Self {
            headings: (0..width).map(heading).collect(),
            body,
            header,
            skipped_rows: first - usize::from(header.is_some()),
            widths: Widths { header: shifted, usual },
        };
        layout.rename(&options.names)?;
        Ok(layout)
    }

    fn rename(&mut self, names: &[String]) -> Result<()> {
        if names.len() > self.headings.len() {
            let columns = counted(self.headings.len(), "column");
            let help = format!("give {} no more names than there are columns", setting("names"));
            return Err(ReadError::new(format!("there are {} names for {columns}", names.len()), help));
        }
        if !names.is_empty() {
            for (column, heading) in self.headings.iter_mut().enumerate() {
                heading.label = names.get(column).map_or("", |name| name.trim()).to_owned();
                heading.name = Name::of(&heading.label);
                heading.other_labels.clear();
            }
        }
        Ok(())
    }

    /// A column's cells in the head, but for the missing ones.
    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.body.iter().map(move |row| row.cell(column)).filter(|cell| has_digit(cell) || !is_missing(cell))
    }

    pub(super) fn numbers(&self, column: usize) -> Vec<f64> {
        self.cells(column).filter_map(any_number).collect()
    }

    /// The best-ranked column of a role among those that `admit` lets through.
    pub(super) fn best(&self, role: Role, admit: impl Fn(usize) -> bool) -> Option<usize> {
        let columns = (0..self.headings.len()).filter(|&column| self.headings[column].role() == Some(role));
        columns
            .filter(|&column| admit(column))
            .min_by_key(|&column| self.headings[column].name.as_ref().map(|name| name.rank))
    }

    /// Its name, for the user.
    pub(super) fn title(&self, column: usize) -> String {
        match self.headings[column].label.as_str() {
            "" => format!("column {}", column + 1),
            label => label.split_whitespace().collect::<Vec<_>>().join(" "),
        }
    }
}

fn most_common(values: impl Iterator<Item = usize>) -> usize {
    let mut values: Vec<usize> = values.collect();
    let first = values.first().copied();
    values.sort_unstable();
    let runs = values.chunk_by(|a, b| a == b);
    runs.max_by_key(|run| (run.len(), Some(run[0]) == first)).map_or(0, |run| run[0])
}

impl<'a> Survey<'a> {
    fn new(head: &'a [HeadRow], style: &DateStyle) -> Self {
        let classify = |row: &HeadRow| row.cells.iter().map(|cell| Content::of(cell, style)).collect();
        let mut survey =
            Self { head, contents: head.iter().map(classify).collect(), numeric: Vec::new(), dates: None };
        let width = head.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let with_numbers: Vec<&Vec<Content>> =
            survey.contents.iter().filter(|row| row.contains(&Content::Number)).collect();
        let count = |column: usize, content| {
            with_numbers.iter().filter(|row| row.get(column) == Some(&content)).count()
        };
        let mostly = |column: usize, content| 2 * count(column, content) >= with_numbers.len().max(1);
        let is_numeric =
            |&column: &usize| count(column, Content::Number) >= count(column, Content::Word).max(1);
        (survey.numeric, survey.dates) = (
            (0..width).filter(is_numeric).collect(),
            (0..width).find(|&column| mostly(column, Content::Date)),
        );
        survey
    }

    fn content(&self, row: usize, column: usize) -> Content {
        self.contents[row].get(column).copied().unwrap_or(Content::Nothing)
    }

    fn numeric_cells(&self, row: usize, content: Content) -> usize {
        self.numeric.iter().filter(|&&column| self.content(row, column) == content).count()
    }

    fn roles(&self, row: usize) -> BTreeSet<Role> {
        let is_word = |column: &usize| self.content(row, *column) == Content::Word;
        let words = (0..self.head[row].cells.len()).filter(is_word).take(200);
        words.filter_map(|column| Some(Name::of(self.head[row].cell(column))?.role)).collect()
    }

    /// The row after one that is plainly a header, or else 0. Labelled figures above it are not data.
    fn named_header(&self) -> usize {
        let is_labelled = |row: &usize| {
            self.contents[*row].iter().find(|&&one| one != Content::Nothing) == Some(&Content::Word)
        };
        let mut rows = (0..self.head.len().min(30)).take_while(is_labelled);
        rows.find(|&row| self.numeric_cells(row, Content::Number) == 0 && self.roles(row).len() >= 2)
            .map_or(0, |row| row + 1)
    }

    fn is_data(&self, row: usize) -> bool {
        let (numbers, words) =
            (self.numeric_cells(row, Content::Number), self.numeric_cells(row, Content::Word));
        match (self.dates, self.numeric.first()) {
            (Some(dates), _) => {
                self.content(row, dates) == Content::Date && (numbers > 0 || words == 0 && self.is_full(row))
            }
            // pandas heads an unnamed series with ",0", so the first number must be there.
            (None, Some(&first)) => {
                words == 0
                    && !self.head[row].cell(first).is_empty()
                    && self.content(row, first) != Content::Date
            }
            (None, None) => false,
        }
    }

    /// Whether a dated row without numbers is an observation with its values missing, not a title.
    fn is_full(&self, row: usize) -> bool {
        let is_word = |content: &Content| *content == Content::Word;
        let next_is_dated = self
            .dates
            .is_some_and(|dates| row + 1 < self.head.len() && self.content(row + 1, dates) == Content::Date);
        next_is_dated
            && self.contents[row].iter().filter(|one| is_word(one)).count()
                <= self.contents[row + 1].iter().filter(|one| is_word(one)).count()
    }

    /// A row that was meant as data. It goes to the body, to be refused there rather than skipped here.
    fn is_faulty_data(&self, row: usize, is_below_header: bool) -> bool {
        let Some(key) = self.dates.or(self.numeric.first().copied()) else { return false };
        let has_number = self.numeric_cells(row, Content::Number) > 0;
        let cell = self.head[row].cell(key);
        let is_comment = self.head[row].cell(0).starts_with('#');
        !is_comment
            && if is_below_header {
                has_number && (has_digit(cell) || cell.is_empty()) || self.dates.is_none() && has_digit(cell)
            } else {
                has_digit(cell) && has_number
            }
    }

    /// The row above the data with the most telling names, then the one that names most columns.
    fn best_header(&self, first_data: usize) -> Option<usize> {
        let named = |row: usize| self.numeric.len() - self.numeric_cells(row, Content::Nothing);
        let rows = (first_data.saturating_sub(100)..first_data)
            .filter(|&row| named(row) > 0 && !self.is_faulty_data(row, false));
        rows.max_by_key(|&row| {
            let roles = self.roles(row);
            let measures = roles.range(Role::Close..Role::Other).count();
            let follows_blank = row > 0 && self.head[row].line > self.head[row - 1].line + 1;
            let is_comment = self.head[row].cell(0).starts_with('#');
            (
                measures * usize::from(2 * named(row) >= self.numeric.len().min(8)),
                named(row),
                roles.range(..Role::Day).count(),
                !is_comment,
                follows_blank,
                Reverse(row),
            )
        })
    }

    fn lacks_date_name(&self, header: usize) -> bool {
        Name::of(self.head[header].cell(0)).is_some_and(|name| name.role >= Role::Close)
    }
}
