//! Rows of cells, as text and sheets have them, to a header and a typed DataFrame.

use std::iter::zip;

use polars::prelude::*;

use super::survey::Survey;
use crate::read::error::{Result, refusal};
use crate::read::notation::{Cell, DateStyle, Name, Role, has_digit, is_missing};
use crate::read::table::{Header, MOST_COLUMNS, Table, TextRow};

/// The header is found from at most this many rows with values, and this many cells.
const HEAD_ROWS: usize = 1000;
const HEAD_CELLS: usize = 100_000;

/// The first rows of a table, without the blank ones.
pub(super) struct Head {
    pub(super) header: Header,
    /// At least one row of data.
    pub(super) body: Vec<TextRow>,
    /// The number of cells in most of the first rows of data.
    pub(super) usual_width: usize,
}

impl Head {
    pub(super) fn new(rows: impl Iterator<Item = TextRow>, style: &DateStyle) -> Result<Self> {
        let mut rows = first_rows(rows)?;
        let survey = Survey::new(&rows, style);
        let ((header, first), dates) = (survey.divide()?, survey.dates);
        let body = rows.split_off(first);
        let (line, mut labels) = header.map(|row| rows.remove(row)).map(|row| (row.line, row.cells)).unzip();
        let widths: Vec<usize> = body.iter().take(25).map(|row| row.cells.len()).collect();
        let count = |width: &usize| widths.iter().filter(|other| *other == width).count();
        let usual_width = widths.iter().copied().rev().max_by_key(count).unwrap_or(0);
        // R writes no name above its row names.
        if let Some(labels) = labels.as_mut().filter(|labels| labels.len() + 1 == usual_width) {
            let is_numbered = body.iter().zip(1..).all(|(row, number)| row.cell(0).parse() == Ok(number));
            let has_row_names = match Name::of(&labels[0]).map(|name| name.role) {
                Some(Role::Date) => dates == Some(1),
                role => role.is_some_and(Role::is_measure) && (dates == Some(0) || is_numbered),
            };
            labels.splice(..0, has_row_names.then(String::new));
        }
        let header = Header { labels: labels.unwrap_or_default(), others: rows, line };
        Ok(Self { header, body, usual_width })
    }
}

fn first_rows(rows: impl Iterator<Item = TextRow>) -> Result<Vec<TextRow>> {
    let (mut head, mut widest, mut telling) = (Vec::new(), 0, 0);
    for row in rows.filter(|row| filled(&row.cells) > 0) {
        widest = widest.max(row.cells.len());
        if widest > MOST_COLUMNS {
            let error = refusal!("there are more columns than the limit of {MOST_COLUMNS}", "use fewer");
            return Err(error.on_line(row.line));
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

/// The number of cells up to the last that is not empty.
pub(super) fn filled(cells: &[impl AsRef<str>]) -> usize {
    cells.iter().rposition(|cell| !cell.as_ref().trim_ascii().is_empty()).map_or(0, |last| last + 1)
}

/// Builds a table a row at a time. Its columns are of text, floats, times, or datetimes in microseconds.
pub(super) struct Grid<'a> {
    schema: &'a Schema,
    columns: Vec<Values>,
    pub(super) table: Table,
    pub(super) rows: u32,
}

enum Values {
    Texts(Box<StringChunkedBuilder>),
    Floats(Vec<Option<f64>>),
    Ticks(Vec<Option<i64>>),
}

/// The columns are named by their numbers, since labels may repeat.
pub(super) fn schema(types: impl Iterator<Item = DataType>) -> Schema {
    types.enumerate().map(|(column, dtype)| Field::new(column.to_string().into(), dtype)).collect()
}

impl<'a> Grid<'a> {
    pub(super) fn new(schema: &'a Schema) -> Self {
        let columns = schema.iter().map(|(name, dtype)| match dtype {
            DataType::String => Values::Texts(StringChunkedBuilder::new(name.clone(), 0).into()),
            DataType::Float64 => Values::Floats(Vec::new()),
            _ => Values::Ticks(Vec::new()),
        });
        Self { schema, columns: columns.collect(), table: Table::default(), rows: 0 }
    }

    pub(super) fn push<'c>(&mut self, line: u32, cell_of: impl Fn(usize, &DataType) -> Cell<'c>) {
        if self.table.origin.line(self.rows) != line {
            self.table.origin.lines.push((self.rows, line));
        }
        for (column, (values, dtype)) in self.columns.iter_mut().zip(self.schema.iter_values()).enumerate() {
            let cell = cell_of(column, dtype);
            let (number, ticks) = match cell {
                Cell::Number(number) if dtype.is_float() => (Some(number), None),
                Cell::Moment(stamp) if dtype.is_datetime() => (None, Some(stamp.local)),
                Cell::Time(micros) if *dtype == DataType::Time => (None, Some(1000 * micros)),
                _ => (None, None),
            };
            match values {
                Values::Texts(texts) => texts.append_value(cell.text()),
                Values::Floats(floats) => floats.push(number),
                Values::Ticks(all) => all.push(ticks),
            }
            if !dtype.is_string() && (number, ticks) == (None, None) && !is_missing(&cell.text()) {
                self.table.misfits.insert((column, self.rows), cell.text().into());
            }
        }
        self.rows += 1;
    }

    pub(super) fn finish(self) -> Result<Table> {
        let column = |(values, field): (Values, Field)| match values {
            Values::Texts(texts) => Ok(texts.finish().into_column()),
            Values::Floats(floats) => Ok(Column::new(field.name, floats)),
            Values::Ticks(ticks) => Column::new(field.name, ticks).cast(&field.dtype),
        };
        let columns: PolarsResult<_> = zip(self.columns, self.schema.iter_fields()).map(column).collect();
        let frame = columns.and_then(|columns| DataFrame::new(self.rows as usize, columns));
        let frame = frame.map_err(|error| refusal!("the rows make no table: {error}", "save them as CSV"))?;
        Ok(Table { frame, ..self.table })
    }
}
