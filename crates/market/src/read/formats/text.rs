//! Text tables: their encoding, their separator, and the types of their columns.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use polars::prelude::DataType;

use super::blocks::Body;
use super::grid::{Head, filled, schema};
use super::records::{Records, SPACES};
use crate::read::cell::{Cell, has_digit, trimmed};
use crate::read::content::Content;
use crate::read::dates::DateStyle;
use crate::read::error::{ENCODING, Result, refusal};
use crate::read::numbers::{Mark, is_missing};
use crate::read::options::ReadOptions;
use crate::read::table::{MOST_COLUMNS, Table, TextRow};

/// In order of preference, since commas and spaces also occur inside cells.
const SEPARATORS: [(char, &str); 6] = [
    ('\t', "tabs"),
    (';', "semicolons"),
    ('|', "bars"),
    (',', "commas"),
    ('，', "full-width commas"),
    (SPACES, "spaces"),
];

pub(super) fn open(bytes: Vec<u8>, options: &ReadOptions) -> Result<Table> {
    let (text, encoding) = decode(bytes, options.encoding.as_deref())?;
    refuse_other_formats(&text)?;
    let style = DateStyle::new(options)?;
    let (separator, separators) = find_separator(&text, &style);
    let head = Head::new(rows(&text, separator).map(split_at_tabs), &style)?;
    let width = head.usual_width.max(filled(&head.header.labels));
    let cells = || head.body.iter().flat_map(|row| &row.cells);
    let is_point_usual = separator != ';' && !cells().any(|cell| cell.contains(','));
    let types = (0..width).map(|column| {
        let cells =
            head.body.iter().filter(|row| row.cells.len() == head.usual_width).map(|row| row.cell(column));
        let is_typed = options.decimal != Some(Mark::Comma) && holds_decimals(cells, &style, is_point_usual);
        if is_typed { DataType::Float64 } else { DataType::String }
    });
    let missing = cells().find(|cell| !has_digit(cell) && !cell.is_empty() && is_missing(cell));
    let mut table = Body::new(&head, separator, schema(types), missing).parse(text)?;
    let parted = if width > 1 { format!(", separated by {separators}") } else { String::new() };
    (table.origin.format, table.origin.separator) =
        (format!("{} text{parted}", encoding.name()), Some(separator));
    Ok(Table { header: head.header, ..table })
}

/// Whether a column loses nothing as floats. Codes and dates would lose zeros, and 1.006 beside 992 its mark.
fn holds_decimals<'a>(cells: impl Iterator<Item = &'a str>, style: &DateStyle, is_point_usual: bool) -> bool {
    let (numbers, others): (Vec<_>, Vec<_>) =
        cells.partition(|cell| cell.parse::<f64>().is_ok_and(f64::is_finite));
    let is_proved = || numbers.iter().any(|cell| cell.contains('.') && Mark::proved_by(cell).is_some());
    10 * others.into_iter().filter(|cell| !is_missing(cell)).count() < numbers.len()
        && !numbers.iter().all(|cell| style.is_date(Cell::Text(cell)))
        && (is_point_usual && numbers.iter().all(|cell| cell.contains('.')) || is_proved())
}

/// The text of a file in any usual encoding.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    guess_encoding(bytes).decode(bytes).0
}

/// From the first kilobyte that tells anything: further on, rows would outvote the header.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let first = Encoding::ascii_valid_up_to(bytes);
    let end = bytes.len().min(first + 1024);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[first.saturating_sub(16)..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

fn decode(bytes: Vec<u8>, label: Option<&str>) -> Result<(String, &'static Encoding)> {
    let encoding = match label {
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            refusal!("{label:?} is not a known encoding", "set {ENCODING} to utf-8, gbk, big5 or the like")
        })?,
        None => guess_encoding(&bytes),
    };
    // Text that is UTF-8 already keeps its buffer, which halves the peak memory.
    Ok(match encoding.decode(&bytes) {
        (Cow::Owned(text), encoding, _) => (text, encoding),
        (Cow::Borrowed(_), encoding, _) => (String::from_utf8(bytes).unwrap_or_default(), encoding),
    })
}

fn refuse_other_formats(text: &str) -> Result<()> {
    let start =
        text.trim_start_matches('\u{feff}').trim_start().chars().take(400).collect::<String>().to_lowercase();
    let is_json =
        ["{\"", "[{", "[[", "{\n", "[\n", "{\r", "[\r"].iter().any(|opening| start.starts_with(opening));
    if is_json || ["<html", "<table", "<!doctype", "<?xml", "<meta"].iter().any(|tag| start.contains(tag)) {
        let format = if is_json { "JSON" } else { "a web page or XML" };
        Err(refusal!("this is {format}, not a table", "save the table as CSV, xlsx or Parquet"))
    } else if start.starts_with(['\u{1f}', '\0']) || start.matches('\0').count() > 4 {
        Err(refusal!("this is binary data", "unpack it, save it as CSV, or set {ENCODING} if it is text"))
    } else {
        Ok(())
    }
}

fn rows(text: &str, separator: char) -> impl Iterator<Item = TextRow> {
    let cells = |fields: Vec<Cow<str>>| fields.iter().map(|field| trimmed(field).to_owned()).collect();
    Records::new(text, separator).map(move |(line, fields)| TextRow { line, cells: cells(fields) })
}

/// Some programs part the header with tabs, whatever separator was chosen for the data.
fn split_at_tabs(mut row: TextRow) -> TextRow {
    if let [line] = &row.cells[..]
        && !has_digit(line)
    {
        row.cells = line.split('\t').take(MOST_COLUMNS + 1).map(|cell| trimmed(cell).to_owned()).collect();
    }
    row
}

/// Of the separators that part most lines with data, the one that leaves the most dates and numbers.
fn find_separator(text: &str, style: &DateStyle) -> (char, &'static str) {
    let sample = &text[..text.floor_char_boundary(1 << 20)];
    let score = |separator: char| {
        let (mut telling, mut parted, mut score) = (0, 0, 0);
        for row in rows(sample, separator).filter(|row| filled(&row.cells) > 0).take(100) {
            let worth =
                row.cells.iter().take(100).map(|cell| match Content::of(Cell::of_text(cell), style) {
                    Content::Date => 3,
                    content => usize::from(content == Content::Number),
                });
            let worth: usize = worth.sum();
            telling += usize::from(worth > 0);
            parted += usize::from(worth > 0 && row.cells.len() > 1);
            score += worth;
        }
        // Spaces occur in dates, times and grouped digits, so they must do far better to win.
        (2 * parted > telling).then_some(if separator == SPACES { score } else { 3 * score })
    };
    let present = SEPARATORS.into_iter().rev().filter(|(separator, _)| sample.contains(*separator));
    let best =
        present.filter_map(|separator| Some((score(separator.0)?, separator))).max_by_key(|best| best.0);
    best.map_or(SEPARATORS[if sample.contains(',') { 3 } else { 0 }], |(_, separator)| separator)
}
