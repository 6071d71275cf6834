//! Text tables. polars parses them piece by piece, with every column as text.

use std::borrow::Cow;
use std::io::Cursor;
use std::sync::{Arc, mpsc};
use std::thread;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use polars::prelude::{CsvReadOptions, DataFrame, DataType, PolarsResult, Schema, SerReader};

use super::ReadOptions;
use super::dates::DateStyle;
use super::error::{ReadError, Result, setting};
use super::records::{SPACES, records, strict_separator};
use super::survey::Content;
use super::table::{Field, HeadRow, MOST_COLUMNS, Row, Table, Visit, Width, has_digit, head_of, trimmed};

/// Bounds the memory that parsing takes beside the text.
const PIECE_CELLS: usize = 200_000;

/// In order of preference, since commas and spaces also occur inside cells.
const SEPARATORS: [(char, &str); 6] = [
    ('\t', "tabs"),
    (';', "semicolons"),
    ('|', "bars"),
    (',', "commas"),
    ('，', "full-width commas"),
    (SPACES, "spaces"),
];

pub(super) struct Delimited {
    text: String,
    encoding: &'static Encoding,
    separator: (char, &'static str),
    head: Vec<HeadRow>,
}

impl Delimited {
    pub(super) fn open(bytes: Vec<u8>, options: &ReadOptions) -> Result<Self> {
        let (text, encoding) = decode(bytes, options.encoding.as_deref())?;
        refuse_other_formats(&text)?;
        let separator = find_separator(&text, &DateStyle::new(options)?);
        let head = head_of(head_rows(&text, separator.0).map(split_at_tabs))?;
        Ok(Self { text, encoding, separator, head })
    }
}

/// The text of a file in any usual encoding.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    guess_encoding(bytes).decode(bytes).0
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let sample = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + (16 << 10));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..sample], sample == bytes.len());
    detector.guess(Some(b"cn"), Utf8Detection::Allow)
}

fn decode(bytes: Vec<u8>, label: Option<&str>) -> Result<(String, &'static Encoding)> {
    let encoding = match label {
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            let help = format!("set {} to utf-8, gbk, big5, utf-16le or the like", setting("encoding"));
            ReadError::new(format!("{label:?} is not a known encoding"), help)
        })?,
        None => guess_encoding(&bytes),
    };
    let (text, encoding, _) = encoding.decode(&bytes);
    // Text that is UTF-8 already keeps its buffer, which halves the peak memory.
    let text = match text {
        Cow::Owned(text) => text,
        Cow::Borrowed(_) => String::from_utf8(bytes).unwrap_or_default(),
    };
    Ok((text, encoding))
}

fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

fn refuse_other_formats(text: &str) -> Result<()> {
    let start: String = without_mark(text).trim_start().chars().take(400).collect::<String>().to_lowercase();
    let help = "save the table as CSV, xlsx or Parquet";
    if ["<html", "<table", "<!doctype", "<?xml", "<meta"].iter().any(|tag| start.contains(tag)) {
        Err(ReadError::new("this is a web page or XML, not a table", help))
    } else if ["{\"", "[{", "[[", "{\n", "[\n", "{\r", "[\r"].iter().any(|opening| start.starts_with(opening))
    {
        Err(ReadError::new("this is JSON, not a table", help))
    } else if start.starts_with(['\u{1f}', '\0']) || start.matches('\0').count() > 4 {
        let help =
            format!("unpack it if it is compressed, set {} if it is text, or {help}", setting("encoding"));
        Err(ReadError::new("this is binary data, not a table", help))
    } else {
        Ok(())
    }
}

fn head_rows(text: &str, separator: char) -> impl Iterator<Item = HeadRow> {
    records(without_mark(text), separator).map(|record| HeadRow {
        line: record.line,
        cells: record.fields().take(MOST_COLUMNS + 1).map(|field| trimmed(&field).to_owned()).collect(),
    })
}

/// Some programs part the header with tabs, whatever separator was chosen for the data.
fn split_at_tabs(row: HeadRow) -> HeadRow {
    match &row.cells[..] {
        [line] if !has_digit(line) => {
            let cells =
                line.split('\t').take(MOST_COLUMNS + 1).map(|cell| trimmed(cell).to_owned()).collect();
            HeadRow { cells, ..row }
        }
        _ => row,
    }
}

/// Of the separators that part most lines with data, the one that leaves the most dates and numbers.
fn find_separator(text: &str, style: &DateStyle) -> (char, &'static str) {
    let sample = &text[..text.floor_char_boundary(1 << 20)];
    let score = |separator: char| {
        let (mut rows, mut parted, mut score) = (0, 0, 0);
        for row in head_rows(sample, separator).take(100) {
            let worth = row.cells.iter().map(|cell| match Content::of(cell, style) {
                Content::Date => 3,
                Content::Number => 1,
                _ => 0,
            });
            let worth: usize = worth.sum();
            rows += usize::from(worth > 0);
            parted += usize::from(worth > 0 && row.cells.len() > 1);
            score += worth;
        }
        if 2 * parted > rows { score } else { 0 }
    };
    let present = SEPARATORS.into_iter().filter(|(separator, _)| sample.contains(*separator));
    let mut scores: Vec<_> = present.map(|separator| (score(separator.0), separator)).collect();
    scores.retain(|(score, _)| *score > 0);
    // Spaces occur in dates, times and grouped digits, so they must do far better to win.
    let weight =
        |&(score, (separator, _)): &(usize, (char, _))| if separator == SPACES { score } else { 3 * score };
    let best = scores.into_iter().rev().max_by_key(weight);
    best.map_or(if sample.contains(',') { (',', "commas") } else { ('\t', "tabs") }, |(_, separator)| {
        separator
    })
}

impl Table for Delimited {
    fn head(&self) -> &[HeadRow] {
        &self.head
    }

    fn separator(&self) -> Option<char> {
        Some(self.separator.0)
    }

    fn describe(&self) -> String {
        let text = format!("{} text", self.encoding.name());
        let is_parted = self.head.iter().any(|row| row.cells.len() > 1);
        if is_parted { format!("{text}, separated by {}", self.separator.1) } else { text }
    }

    /// The next piece is cut and parsed while this one is visited. The order of rows stays fixed.
    fn scan(&self, first_line: u32, columns: &[usize], visit: &mut Visit) -> Result<()> {
        thread::scope(|scope| {
            let (sender, pieces) = mpsc::sync_channel(1);
            let cut =
                move || self.pieces(first_line, columns).try_for_each(|piece| sender.send(piece)).is_ok();
            thread::Builder::new().spawn_scoped(scope, cut).map_err(|error| {
                ReadError::new(
                    format!("cannot start a thread: {error}"),
                    "raise the limit on processes or memory",
                )
            })?;
            for (shapes, frame) in pieces {
                let go_on =
                    frame.and_then(|frame| walk(&frame, &shapes, columns, visit)).map_err(|error| {
                        let cause = format!("the rows from here on are not a table: {error}");
                        ReadError::new(cause, "look for an unmatched quote").on_line(shapes[0].0)
                    })?;
                if !go_on {
                    break;
                }
            }
            Ok(())
        })
    }
}

/// Each row's line and width, and the cells of the wanted columns.
type Piece = (Vec<(u32, Width)>, PolarsResult<DataFrame>);

impl Delimited {
    fn pieces(&self, first_line: u32, columns: &[usize]) -> impl Iterator<Item = Piece> {
        let separator = strict_separator(self.separator.0);
        let names: Vec<String> = (0..=columns[columns.len() - 1]).map(|column| column.to_string()).collect();
        let header = names.join(&char::from(separator).to_string()) + "\n";
        let schema: Schema = names.iter().map(|name| (name.into(), DataType::String)).collect();
        let options = CsvReadOptions::default()
            .with_schema(Some(Arc::new(schema)))
            .with_infer_schema_length(Some(0))
            .with_n_threads(Some(1))
            .with_projection(Some(Arc::new(columns.to_vec())))
            .map_parse_options(|parse| parse.with_separator(separator).with_truncate_ragged_lines(true));
        // polars has a fixed cost for each column of a piece, so wide tables take more cells at once.
        let most_rows = (PIECE_CELLS / columns.len()).max(500);
        let all = records(without_mark(&self.text), self.separator.0);
        let mut records = all.skip_while(move |record| record.line < first_line);
        let mut piece = String::new();
        std::iter::from_fn(move || {
            piece.clone_from(&header);
            let rows = records.by_ref().take(most_rows);
            let shapes: Vec<_> = rows.map(|record| (record.line, record.write_strict(&mut piece))).collect();
            let reader = options.clone().into_reader_with_file_handle(Cursor::new(&piece));
            (!shapes.is_empty()).then(|| (shapes, reader.finish()))
        })
    }
}

/// Visits the rows of one piece, and tells whether more are wanted.
fn walk(
    frame: &DataFrame,
    shapes: &[(u32, Width)],
    columns: &[usize],
    visit: &mut Visit,
) -> PolarsResult<bool> {
    polars::error::polars_ensure!(frame.height() == shapes.len(), ComputeError: "rows were lost");
    let mut texts = Vec::new();
    for column in frame.columns() {
        texts.push(column.str()?.downcast_iter().flat_map(|array| array.values_iter()));
    }
    let mut cells = vec![Field::EMPTY; columns[columns.len() - 1] + 1];
    Ok(shapes.iter().all(|&(line, width)| {
        for (&column, texts) in columns.iter().zip(&mut texts) {
            cells[column] = Field::Text(trimmed(texts.next().unwrap_or_default()));
        }
        visit(&Row { line, width, cells: &cells }).is_continue()
    }))
}
