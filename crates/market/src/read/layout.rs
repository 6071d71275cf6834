//! What a table's columns are called, what they hold, and how wide a row may be.

use std::collections::BTreeSet;

use super::ReadOptions;
use super::dates::DateStyle;
use super::error::{ReadError, Result, counted, setting};
use super::names::{Name, Role, key};
use super::numbers::{any_number, is_missing};
use super::survey::{Content, Survey};
use super::table::{HeadRow, Width, has_digit};

/// How many rows around the header may add to its names.
const MOST_HEADER_ROWS: usize = 12;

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

    /// Whether any of its labels is `wanted`, but for case and punctuation.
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
    /// The other rows above the data: titles, units, tickers.
    pub(super) above: Vec<&'a HeadRow>,
    pub(super) widths: Widths,
}

impl<'a> Layout<'a> {
    pub(super) fn find(head: &'a [HeadRow], style: &DateStyle, options: &ReadOptions) -> Result<Self> {
        let survey = Survey::new(head, style);
        let (header, first) = survey.divide()?;
        let above: Vec<&HeadRow> =
            (0..first).filter(|&row| Some(row) != header).map(|row| &head[row]).collect();
        let (header, body) = (header.map(|header| &head[header]), &head[first..]);
        let usual = most_common(body.iter().map(|row| row.cells.len()).collect());
        let mut labels = header.map(|header| header.cells.clone()).unwrap_or_default();
        // R writes no name above its row names.
        let is_numbered = body.iter().zip(1..).all(|(row, number)| row.cell(0).parse() == Ok(number));
        let has_row_names = match labels.first().and_then(|label| Name::of(label)).map(|name| name.role) {
            Some(Role::Date) => survey.dates == Some(1),
            role => role.is_some_and(Role::is_measure) && (survey.dates == Some(0) || is_numbered),
        };
        if labels.len() + 1 == usual && has_row_names {
            labels.insert(0, String::new());
        }
        let widths = Widths { header: header.map(|_| Width::of(&labels)), usual };
        labels.resize(survey.width, String::new());

        let near = &above[above.len().saturating_sub(MOST_HEADER_ROWS)..];
        let below: Vec<_> =
            near.iter().filter(|row| header.is_some_and(|header| row.line > header.line)).collect();
        let mut headings: Vec<Heading> = Vec::new();
        for (column, mut label) in labels.into_iter().enumerate() {
            // A merged cell has its text in its first column only.
            if label.is_empty() && column > 1 && below.iter().any(|row| !row.cell(column).is_empty()) {
                label.clone_from(&headings[column - 1].label);
            }
            headings.push(Heading {
                name: name_from(&label, below.iter().map(|row| row.cell(column))),
                label,
                other_labels: near.iter().map(|row| row.cell(column).to_owned()).collect(),
                content: survey.column_content(column, first),
            });
        }
        let mut layout = Self { headings, body, header, above, widths };
        if options.names.is_empty() {
            layout.forget_names_of_tickers();
        } else {
            layout.rename(&options.names)?;
        }
        Ok(layout)
    }

    fn rename(&mut self, names: &[String]) -> Result<()> {
        if names.len() > self.headings.len() {
            let columns = counted(self.headings.len(), "column");
            let help = format!("give {} no more names than there are columns", setting("names"));
            return Err(ReadError::new(format!("there are {} names for {columns}", names.len()), help));
        }
        for (column, heading) in self.headings.iter_mut().enumerate() {
            heading.label = names.get(column).map_or("", |name| name.trim()).to_owned();
            heading.name = Name::of(&heading.label);
            heading.other_labels.clear();
        }
        Ok(())
    }

    /// Among other tickers, LOW is not a low, T not a time, and NAV not a close. A table with a
    /// column of symbols has none in its header.
    fn forget_names_of_tickers(&mut self) {
        let has_decimals = |column: usize| self.numbers(column).any(|number| number.fract() != 0.0);
        let prices = (1..self.headings.len())
            .filter(|&column| !self.headings[column].label.is_empty() && has_decimals(column));
        let (known, unknown): (Vec<usize>, Vec<usize>) =
            prices.partition(|&column| self.headings[column].name.is_some());
        let is_ticker = |label: &str| label.len() <= 4 && label.bytes().all(|byte| byte.is_ascii_uppercase());
        let has_close = known.iter().any(|&column| self.headings[column].role() == Some(Role::Close));
        if self.best(Role::Symbol, |column| !has_decimals(column)).is_none()
            && known.iter().all(|&column| is_ticker(&self.headings[column].label))
            && unknown.len() >= known.len() * if has_close { 4 } else { 1 }
        {
            known.into_iter().for_each(|column| self.headings[column].name = None);
        }
    }

    pub(super) fn line_after_head(&self) -> u32 {
        self.body[self.body.len() - 1].line.saturating_add(1)
    }

    pub(super) fn columns(&self) -> std::ops::Range<usize> {
        0..self.headings.len()
    }

    pub(super) fn content(&self, column: usize) -> Content {
        self.headings[column].content
    }

    pub(super) fn label(&self, column: usize) -> &str {
        &self.headings[column].label
    }

    pub(super) fn name(&self, column: usize) -> Option<&Name> {
        self.headings[column].name.as_ref()
    }

    /// Its name, for the user.
    pub(super) fn title(&self, column: usize) -> String {
        match self.label(column) {
            "" => format!("column {}", column + 1),
            label => label.split_whitespace().collect::<Vec<_>>().join(" "),
        }
    }

    /// A column's cells in the head, but for the missing ones.
    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.body.iter().map(move |row| row.cell(column)).filter(|cell| has_digit(cell) || !is_missing(cell))
    }

    pub(super) fn numbers(&self, column: usize) -> impl Iterator<Item = f64> + use<'a> {
        self.cells(column).filter_map(any_number)
    }

    /// Whether most of a column's first cells pass a test.
    pub(super) fn mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        let sample = self.cells(column).take(100);
        2 * sample.clone().filter(|cell| test(cell)).count() > sample.count()
    }

    /// The number of different cells in a column of the head.
    pub(super) fn variety(&self, column: usize) -> usize {
        self.cells(column).collect::<BTreeSet<_>>().len()
    }

    /// The best-ranked column of a role that is not empty, among those that `admit` lets through.
    pub(super) fn best(&self, role: Role, admit: impl Fn(usize) -> bool) -> Option<usize> {
        let named = self.columns().filter(|&column| self.headings[column].role() == Some(role));
        let admitted = named.filter(|&column| self.content(column) != Content::Nothing && admit(column));
        admitted.min_by_key(|&column| self.name(column).map(|name| name.rank))
    }
}

/// Rows below the header may name the date, or repeat the names in another language. They also give
/// units and frequencies, where 日 means daily and is no name.
fn name_from<'a>(label: &str, below: impl Iterator<Item = &'a str>) -> Option<Name> {
    let below: Vec<Name> = below.filter_map(Name::of).filter(|name| name.qualifier.is_empty()).collect();
    let date = below.iter().find(|name| name.role == Role::Date).cloned();
    let translated =
        below.into_iter().find(|name| name.is_price() || matches!(name.role, Role::Symbol | Role::Volume));
    date.or_else(|| Name::of(label)).or(translated)
}

/// On a tie, the first.
fn most_common(mut values: Vec<usize>) -> usize {
    let first = values.first().copied();
    values.sort_unstable();
    let runs = values.chunk_by(|a, b| a == b);
    runs.max_by_key(|run| (run.len(), Some(run[0]) == first)).map_or(0, |run| run[0])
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
