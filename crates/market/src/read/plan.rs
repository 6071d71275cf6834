//! Which columns to read, and as what.

use std::collections::BTreeSet;

use super::ReadOptions;
use super::calendar::Calendar;
use super::dates::DateStyle;
use super::error::{ReadError, Result, counted, listed};
use super::findings::Finding;
use super::layout::{Content, Layout, Widths};
use super::names::{Role, key};
use super::numbers::{Mark, any_number};
use super::table::Table;

pub(super) struct Plan {
    pub(super) first_line: u32,
    /// Only text has rows to measure.
    pub(super) widths: Option<Widths>,
    pub(super) calendar: Calendar,
    pub(super) symbol_column: Option<usize>,
    /// One for each symbol of a wide table, or else just one.
    pub(super) tracks: Vec<Track>,
    /// The columns that the tracks use, ascending.
    pub(super) numeric: Vec<usize>,
    pub(super) mark: Mark,
    pub(super) mark_doubt: Option<Finding>,
    /// Each column's name, for messages.
    pub(super) titles: Vec<String>,
    /// The name of what is forecast.
    pub(super) column: String,
    pub(super) choices: Vec<(&'static str, String)>,
}

/// The columns of one series.
pub(super) struct Track {
    /// In a wide table.
    pub(super) symbol: Option<String>,
    /// Under range volatility this is the high.
    pub(super) value: usize,
    pub(super) measure: Measure,
    /// The high and the low.
    pub(super) range: Option<(Input, Input)>,
    /// The close before adjustment, where the value is the adjusted one.
    pub(super) raw_close: Option<usize>,
    /// A previous close or an open, which shows which way an undated file runs.
    pub(super) opening: Option<usize>,
    pub(super) extras: Vec<Input>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Measure {
    Close,
    OtherPrice,
    RangeVolatility,
    Unknown,
}

#[derive(Clone, Copy)]
pub(super) struct Input {
    pub(super) column: usize,
    /// An unadjusted price beside an adjusted close.
    pub(super) needs_adjusting: bool,
}

impl Plan {
    pub(super) fn new(table: &dyn Table, options: &ReadOptions) -> Result<Self> {
        let style = DateStyle::new(options)?;
        let layout = Layout::find(table.head(), &style, options)?;
        let widths = table.separator().map(|_| layout.widths);
        // With most rows ragged, nothing that follows could be trusted.
        let is_ragged =
            |row: &&super::table::HeadRow| widths.is_some_and(|widths| !widths.admit(row.width()));
        if let Some(first) = layout
            .body
            .first()
            .filter(is_ragged)
            .filter(|_| 2 * layout.body.iter().filter(is_ragged).count() > layout.body.len())
        {
            return Err(layout.widths.refusal(first.width()).on_line(first.line));
        }
        if let Some(header) = layout.header.filter(|row| {
            row.cells.iter().filter(|cell| Content::of(cell, &style) == Content::Date).count() > 2
        }) {
            let help = "transpose the table, so that each date has a row";
            return Err(ReadError::new("the dates run across the columns", help).on_line(header.line));
        }
        let calendar = Calendar::new(table, &layout, style)?;
        let is_free = |column: usize| !calendar.columns.contains(&column);
        let is_used = |column: usize| is_free(column) && layout.headings[column].content != Content::Nothing;
        let symbol_column =
            layout.best(Role::Symbol, |column| is_used(column) && names_things(&layout, column));
        let is_usable = |&column: &usize| {
            is_free(column)
                && Some(column) != symbol_column
                && layout.headings[column].content != Content::Date
        };
        let chooser = super::columns::Chooser {
            layout: &layout,
            usable: (0..layout.headings.len()).filter(is_usable).collect(),
            options,
        };
        let (tracks, column) = chooser.tracks(symbol_column.is_some())?;
        let numeric: BTreeSet<usize> = tracks.iter().flat_map(Track::columns).collect();
        let (mark, mark_doubt) = decimal_mark(&layout, &tracks, &chooser.usable, table.separator());
        let mut plan = Self {
            first_line: layout.body[0].line,
            widths,
            symbol_column,
            numeric: numeric.into_iter().collect(),
            mark,
            mark_doubt,
            titles: (0..layout.headings.len()).map(|column| layout.title(column)).collect(),
            column,
            choices: vec![("format", table.describe())],
            calendar,
            tracks,
        };
        plan.refuse_side_by_side(&layout)?;
        plan.describe(&layout);
        Ok(plan)
    }

    /// In tables set side by side, the later ones have dates of their own.
    fn refuse_side_by_side(&self, layout: &Layout) -> Result<()> {
        let (Some(&date), Some(last)) = (self.calendar.columns.first(), self.tracks.last()) else {
            return Ok(());
        };
        let label =
            |column: usize| key(layout.headings[column].label.trim_end_matches(|c: char| c.is_ascii_digit()));
        let is_rival = |&column: &usize| {
            !self.calendar.columns.contains(&column)
                && layout.headings[column].content == Content::Date
                && (self.tracks.len() > 1 || label(column) == label(date))
                && layout.body.iter().any(|row| row.cell(column) != row.cell(date))
        };
        match (date..last.value).find(is_rival) {
            None => Ok(()),
            Some(rival) => Err(ReadError::new(
                format!(
                    "column {} holds other dates than column {}, as if tables stood side by side",
                    rival + 1,
                    date + 1
                ),
                "put each table in a file of its own, all in one folder",
            )),
        }
    }

    fn describe(&mut self, layout: &Layout) {
        let titles = |columns: &[usize]| listed(columns.iter().map(|&column| &self.titles[column]));
        let track = &self.tracks[0];
        let mut choices = vec![match &self.calendar.columns[..] {
            [] => ("date", "none: the rows are taken in the file's order".to_owned()),
            columns if self.calendar.is_counter => {
                ("date", format!("none: the rows are ordered by {}", titles(columns)))
            }
            columns => ("date", titles(columns)),
        }];
        choices.extend(self.symbol_column.map(|column| ("symbol", titles(&[column]))));
        let values = titles(&self.tracks.iter().map(|track| track.value).collect::<Vec<_>>());
        choices.push(match (track.measure, track.range) {
            (Measure::RangeVolatility, Some((high, low))) => {
                ("value", format!("Parkinson volatility from {}", titles(&[high.column, low.column])))
            }
            _ if track.raw_close.is_some() => {
                ("value", values + ", with open, high and low adjusted to match")
            }
            _ => ("value", values),
        });
        if !track.extras.is_empty() {
            choices
                .push(("extra", titles(&track.extras.iter().map(|input| input.column).collect::<Vec<_>>())));
        }
        if self.mark == Mark::Comma {
            choices.push(("numbers", "with decimal commas".into()));
        }
        if layout.skipped_rows > 0 {
            choices.push((
                "skipped",
                format!("{} above the data, beside the header", counted(layout.skipped_rows, "row")),
            ));
        }
        self.choices.extend(choices);
    }
}

/// A ticker is a word or a whole number. Under "stock" or "asset" there may be prices instead.
fn names_things(layout: &Layout, column: usize) -> bool {
    let numbers = layout.numbers(column);
    let others = layout.headings.iter().filter(|heading| heading.content == Content::Number).count() > 1;
    layout.headings[column].content == Content::Word
        || others && numbers.iter().all(|number| number.fract() == 0.0)
}

impl Track {
    /// The columns in which a stray word is an error. The others only serve checks.
    pub(super) fn needed(&self) -> impl Iterator<Item = usize> {
        let low = self.range.filter(|_| self.measure == Measure::RangeVolatility).map(|(_, low)| low.column);
        [self.value].into_iter().chain(low).chain(self.extras.iter().map(|input| input.column))
    }

    fn columns(&self) -> impl Iterator<Item = usize> {
        let range = self.range.into_iter().flat_map(|(high, low)| [high.column, low.column]);
        self.needed().chain(range).chain(self.raw_close).chain(self.opening)
    }
}

/// The mark that most cells prove, in the value columns or else in any. Where none does, the
/// separator's usual companion, with a finding if that could be wrong.
fn decimal_mark(
    layout: &Layout,
    tracks: &[Track],
    usable: &[usize],
    separator: Option<char>,
) -> (Mark, Option<Finding>) {
    let values: Vec<usize> = tracks.iter().map(|track| track.value).collect();
    let cells = |columns: &[usize]| -> Vec<&str> {
        columns
            .iter()
            .flat_map(|&column| {
                layout.cells(column).filter(|cell| cell.contains(['.', ',', '．', '，'])).take(100)
            })
            .collect()
    };
    for columns in [&values, usable] {
        let proofs: Vec<Mark> = cells(columns).into_iter().filter_map(Mark::proved_by).collect();
        let commas = proofs.iter().filter(|&&mark| mark == Mark::Comma).count();
        if !proofs.is_empty() {
            return (if 2 * commas > proofs.len() { Mark::Comma } else { Mark::Point }, None);
        }
    }
    let ambiguous: Vec<&str> = cells(&values).into_iter().filter(|cell| any_number(cell).is_some()).collect();
    let with_comma = ambiguous.iter().find(|cell| cell.contains(','));
    let mark = if separator == Some(';') && with_comma.is_some() { Mark::Comma } else { Mark::Point };
    let doubtful = with_comma.or(ambiguous.first().filter(|_| separator == Some(';')));
    (
        mark,
        doubtful
            .and_then(|&text| Some(Finding::AmbiguousNumber { text: text.into(), value: mark.parse(text)? })),
    )
}
