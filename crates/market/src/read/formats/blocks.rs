//! The rows of a text table, parsed block by block.
//!
//! polars takes each block as it stands, and counts of separators and lines prove that it was strict CSV.
//! Any other block, such as one with a footer, is cut leniently, which keeps the line of every odd row.

use memchr::memchr_iter;
use polars::io::csv::read::_csv_read_internal::{NullValuesCompiled, read_chunk};
use polars::prelude::{CsvParseOptions, DataFrame, Schema};

use super::grid::{Grid, Head, filled};
use super::records::{LONGEST_SPANNING, Records, SPACES};
use crate::read::error::{Result, refusal};
use crate::read::notation::Cell;
use crate::read::parallel;
use crate::read::table::{Origin, Table};

const BLOCK_BYTES: usize = 1 << 20;
/// How many blocks are parsed before their text is freed.
const BLOCKS_AT_ONCE: usize = 16;

pub(super) struct Body<'a> {
    pub(super) head: &'a Head,
    pub(super) separator: char,
    pub(super) schema: Schema,
    /// The file's word for a missing number.
    pub(super) missing: &'a str,
}

impl Body<'_> {
    pub(super) fn parse(&self, mut text: String) -> Result<Table> {
        let mut records = Records::new(&text, self.separator);
        while records.line < self.head.body[0].line && records.next().is_some() {}
        let mut shift = records.line - 1;
        let starts = self.block_starts(text.as_bytes(), text.len() - records.rest.len());
        // From the end, so that the text shrinks as the frame grows.
        let mut blocks = Vec::new();
        for starts in starts.rchunks(BLOCKS_AT_ONCE) {
            let ends = starts[1..].iter().copied().chain([text.len()]);
            let texts = starts.iter().zip(ends).map(|(&start, end)| &text[start..end]).collect();
            blocks.extend(parallel::map(texts, text.len(), |block| self.block(block)).into_iter().rev());
            text.truncate(starts[0]);
            text.shrink_to_fit();
        }
        let mut table = Table::default();
        for block in blocks.into_iter().rev() {
            let (rows, lines) = block?;
            table.append(rows, shift)?;
            shift = shift.saturating_add(lines);
        }
        Ok(table)
    }

    /// A block ends with a line, and not within quotes.
    fn block_starts(&self, text: &[u8], first: usize) -> Vec<usize> {
        // polars has a fixed cost for each column of a block.
        let size = BLOCK_BYTES.max(2000 * self.schema.len());
        let next = |&start: &usize| {
            let from = start + size;
            let mut ends = memchr_iter(b'\n', text.get(from..)?).map(|at| from + at + 1).peekable();
            let nearest = *ends.peek()?;
            let mut near = ends.take_while(|&end| end < nearest + LONGEST_SPANNING);
            near.find(|&end| count(b'"', &text[start..end]).is_multiple_of(2)).or(Some(nearest))
        };
        std::iter::successors(Some(first), next).collect()
    }

    /// Its rows, and its number of lines.
    fn block(&self, text: &str) -> Result<(Table, u32)> {
        let Some(frame) = self.strictly(text) else { return self.leniently(text) };
        let lines = frame.height() as u32;
        let origin = Origin { lines: vec![(0, 1)], ..Origin::default() };
        Ok((Table { frame, origin, ..Table::default() }, lines))
    }

    fn strictly(&self, text: &str) -> Option<DataFrame> {
        let (has_blanks, text) = (self.schema.len() == 1 && text.lines().any(str::is_empty), text.as_bytes());
        let separator = u8::try_from(self.separator).ok().filter(|_| self.separator != SPACES)?;
        let (lines, columns) = (count(b'\n', text), Vec::from_iter(0..self.schema.len()));
        // polars refuses a row that is too long, so with the right sum none is too short.
        let is_strict = text.ends_with(b"\n")
            && !has_blanks
            && [0, lines].contains(&count(b'\r', text))
            && unquoted(separator, text)? == lines * (columns.len() - 1);
        let options = &is_strict.then(|| CsvParseOptions::default().with_separator(separator))?;
        let words = self.schema.iter_values().map(|it| if it.is_float() { self.missing } else { "" }.into());
        let nulls = (!self.missing.is_empty()).then(|| NullValuesCompiled::Columns(words.collect()));
        let (schema, nulls, end) = (&self.schema, nulls.as_ref(), text.len());
        // Unlike polars' readers of whole files, this runs on the caller's thread.
        let read = read_chunk(text, options, schema, false, &columns, 0, lines, nulls, end, end, Some(0));
        let frame = read.ok()?;
        let filled = frame.columns().iter().rposition(|column| column.null_count() < lines)? + 1;
        (frame.height() == lines && self.right_width(columns.len(), filled).is_none()).then_some(frame)
    }

    fn leniently(&self, text: &str) -> Result<(Table, u32)> {
        let (mut records, mut grid) = (Records::new(text, self.separator), Grid::new(&self.schema));
        for (line, fields) in records.by_ref().filter(|(_, fields)| filled(fields) > 0) {
            let (ragged, width) = (&mut grid.table.origin.ragged, self.schema.len());
            let right = self.right_width(fields.len(), filled(&fields));
            ragged.extend(right.map(|right| (grid.rows, (fields.len(), right))));
            if ragged.len() * width > 30 * text.len() + 1_000_000 {
                return Err(refusal!("most rows have far fewer fields than {width}", "complete the rows"));
            }
            let text = |column: usize| Cell::of_text(fields.get(column).map_or("", |field| field));
            grid.push(line, |column, dtype| match text(column) {
                Cell::Text(text) if dtype.is_float() => text.parse().map_or(Cell::Text(text), Cell::Number),
                cell => cell,
            });
        }
        Ok((grid.finish()?, records.line - 1))
    }

    /// The number of fields that a row should have, if it has another. A separator at the end of every row,
    /// or of the header alone, does no harm. Any other difference may have moved cells to the next column.
    fn right_width(&self, fields: usize, filled_fields: usize) -> Option<usize> {
        let (labels, usual) = (&self.head.header.labels, self.head.usual_width);
        let named = filled(labels);
        let fits = named == 0 || fields == labels.len() || (filled_fields..=fields).contains(&named);
        let right = if named == 0 || fields == labels.len() { usual } else { labels.len() };
        (fields != named && !(fields == usual && fits)).then_some(right)
    }
}

fn count(byte: u8, text: &[u8]) -> usize {
    memchr_iter(byte, text).count()
}

/// The number of separators outside quotes, or `None` if a quote opens in the middle of a field.
fn unquoted(separator: u8, text: &[u8]) -> Option<usize> {
    let (mut quotes, mut separators) = (memchr_iter(b'"', text), count(separator, text));
    while let Some(open) = quotes.next() {
        let starts_field = open == 0 || [separator, b'\n', b'"'].contains(&text[open - 1]);
        separators -= count(separator, &text[open..quotes.next().filter(|_| starts_field)?]);
    }
    Some(separators)
}
