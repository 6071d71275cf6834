//! Text tables: their encoding, their separator, and the types of their columns.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use polars::prelude::DataType;

use super::blocks::Body;
use super::grid::{Head, filled, schema};
use super::records::{Records, SPACES};
use crate::read::error::{ENCODING, Result, refusal};
use crate::read::notation::{Cell, Content, DateStyle, Mark, has_digit, is_missing, trimmed};
use crate::read::options::ReadOptions;
use crate::read::table::{Table, TextRow};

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
    let regular = || head.body.iter().filter(|row| row.cells.len() == head.usual_width);
    let is_typed = |column| holds_decimals(regular().map(|row| row.cell(column)), &style, is_point_usual);
    let types = (0..width).map(|column| options.decimal != Some(Mark::Comma) && is_typed(column));
    let schema = schema(types.map(|is_typed| if is_typed { DataType::Float64 } else { DataType::String }));
    let missing = cells().find(|cell| !has_digit(cell) && !cell.is_empty() && is_missing(cell));
    let mut table =
        Body { head: &head, separator, schema, missing: missing.map_or("", |it| it) }.parse(text)?;
    let parted = if width > 1 { format!(", separated by {separators}") } else { String::new() };
    table.origin.format = format!("{} text{parted}", encoding.name());
    table.origin.separator = Some(separator);
    Ok(Table { header: head.header, ..table })
}

/// Whether a column loses nothing as floats. Codes and dates would lose zeros, and 1.006 beside 992 its mark.
fn holds_decimals<'a>(cells: impl Iterator<Item = &'a str>, style: &DateStyle, is_point_usual: bool) -> bool {
    let (numbers, others): (Vec<_>, Vec<_>) = cells.partition(|cell| cell.parse().is_ok_and(f64::is_finite));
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
    let named = label.map(|label| Encoding::for_label_no_replacement(label.as_bytes()).ok_or(label));
    let unknown = |label| refusal!("{label:?} is no known encoding", "set {ENCODING} to gbk or the like");
    let encoding = named.transpose().map_err(unknown)?.unwrap_or_else(|| guess_encoding(&bytes));
    // Text that is UTF-8 already keeps its buffer, which halves the peak memory.
    Ok(match encoding.decode(&bytes) {
        (Cow::Owned(text), encoding, _) => (text, encoding),
        (Cow::Borrowed(_), encoding, _) => (String::from_utf8(bytes).unwrap_or_default(), encoding),
    })
}

fn refuse_other_formats(text: &str) -> Result<()> {
    let start = text[..text.floor_char_boundary(400)].trim_start_matches('\u{feff}').trim().to_lowercase();
    let is_json = matches!(
        start.as_bytes(),
        [b'{', b'"' | b'\n' | b'\r', ..] | [b'[', b'{' | b'[' | b'\n' | b'\r', ..]
    );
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
    if row.cells.len() == 1 && !has_digit(&row.cells[0]) {
        row.cells = rows(&row.cells[0], '\t').flat_map(|row| row.cells).collect();
    }
    row
}

/// Of the separators that part most lines with data, the one that leaves the most dates and numbers.
fn find_separator(text: &str, style: &DateStyle) -> (char, &'static str) {
    let sample = &text[..text.floor_char_boundary(1 << 20)];
    let worth = |cell: &String| match Content::of(Cell::of_text(cell), style) {
        Content::Date => 3,
        content => usize::from(content == Content::Number),
    };
    let score = |&(separator, _): &(char, _)| {
        let rows = rows(sample, separator).filter(|row| filled(&row.cells) > 0).take(100);
        let worths = rows.map(|row| (row.cells.iter().take(100).map(worth).sum::<usize>(), row.cells.len()));
        let (worths, widths): (Vec<_>, Vec<_>) = worths.filter(|&(worth, _)| worth > 0).unzip();
        let is_parted = 2 * widths.iter().filter(|&&width| width > 1).count() > widths.len();
        // Spaces occur in dates, times and grouped digits, so they must do far better to win.
        is_parted.then(|| worths.iter().sum::<usize>() * if separator == SPACES { 1 } else { 3 })
    };
    let present = SEPARATORS.into_iter().rev().filter(|(separator, _)| sample.contains(*separator));
    let best = present.filter_map(|one| Some((score(&one)?, one))).max_by_key(|(score, _)| *score);
    best.map_or(SEPARATORS[if sample.contains(',') { 3 } else { 0 }], |(_, separator)| separator)
}
