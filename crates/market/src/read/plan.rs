//! All that is decided from a table's head: which columns to read, and as what.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::ReadOptions;
use super::calendar::Calendar;
use super::columns::Columns;
use super::dates::DateStyle;
use super::error::{ReadError, Result, listed, quoted};
use super::findings::Finding;
use super::layout::{Layout, Widths};
use super::names::{Role, key, may_head_symbols};
use super::numbers::{Mark, any_number};
use super::survey::Content;
use super::table::{Table, Width};
use super::track::{Measure, Track, tracks};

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

impl Plan {
    pub(super) fn new(table: &dyn Table, options: &ReadOptions) -> Result<Self> {
        let style = DateStyle::new(options)?;
        let layout = Layout::find(table.head(), &style, options)?;
        let widths = table.separator().map(|_| layout.widths);
        widths.map_or(Ok(()), |widths| refuse_mostly_ragged(&layout, widths))?;
        refuse_transposed(&layout, &style)?;
        let calendar = Calendar::new(table, &layout, style)?;
        let is_free =
            |column: usize| !calendar.columns.contains(&column) && layout.content(column) != Content::Date;
        let symbol_column = layout
            .best(Role::Symbol, |column| is_free(column) && holds_symbols(&layout, column))
            .or_else(|| {
                let mut words = layout.columns().filter(|&column| layout.content(column) == Content::Word);
                words.find(|&column| {
                    is_free(column) && calendar.has_dates() && may_head_symbols(layout.label(column))
                })
            });
        let usable =
            layout.columns().filter(|&column| is_free(column) && Some(column) != symbol_column).collect();
        let columns = Columns { layout: &layout, usable, expects_symbols: !options.symbols.is_empty() };
        let (mut tracks, column) = tracks(&columns, options, symbol_column.is_none())?;
        if !calendar.columns.is_empty() {
            tracks.iter_mut().for_each(|track| track.opening = None);
        }
        let (mark, mark_doubt) = decimal_mark(table, &columns, &tracks)?;
        let mut plan = Self {
            first_line: layout.body[0].line,
            widths,
            symbol_column,
            numeric: tracks.iter().flat_map(Track::columns).collect::<BTreeSet<_>>().into_iter().collect(),
            mark,
            mark_doubt,
            titles: layout.columns().map(|column| layout.title(column)).collect(),
            column,
            choices: vec![("format", table.describe())],
            calendar,
            tracks,
        };
        plan.refuse_side_by_side(&layout)?;
        plan.choices.extend(plan.describe(&layout));
        Ok(plan)
    }

    /// In tables set side by side, the later ones have dates of their own.
    fn refuse_side_by_side(&self, layout: &Layout) -> Result<()> {
        let Some((&date, last)) = self.calendar.columns.first().zip(self.tracks.last()) else {
            return Ok(());
        };
        let label = |column: usize| key(layout.label(column).trim_end_matches(|c: char| c.is_ascii_digit()));
        let is_rival = |&column: &usize| {
            !self.calendar.columns.contains(&column)
                && layout.content(column) == Content::Date
                && (self.tracks.len() > 1 || label(column) == label(date))
                && layout.body.iter().any(|row| row.cell(column) != row.cell(date))
        };
        (0..last.value).find(is_rival).map_or(Ok(()), |rival| {
            let cause = format!(
                "columns {} and {} hold different dates, like tables side by side",
                date + 1,
                rival + 1
            );
            Err(ReadError::new(cause, "put each table in a file of its own, all in one folder"))
        })
    }

    fn describe(&self, layout: &Layout) -> Vec<(&'static str, String)> {
        let titles = |columns: &[usize]| listed(columns.iter().map(|&column| &self.titles[column]));
        let track = &self.tracks[0];
        let values = titles(&self.tracks.iter().map(|track| track.value).collect::<Vec<_>>());
        let extras = titles(&track.extras.iter().map(|input| input.column).collect::<Vec<_>>());
        let date = match &self.calendar.columns[..] {
            [] => "none: the rows are taken in the file's order".to_owned(),
            columns if self.calendar.is_counter => {
                format!("none: the rows are ordered by {}", titles(columns))
            }
            columns => titles(columns) + self.calendar.order_in_words(),
        };
        let value = match (track.measure, track.range) {
            (Measure::RangeVolatility, Some((high, low))) => {
                format!("Parkinson volatility from {}", titles(&[high.column, low.column]))
            }
            _ if track.raw_close.is_some() => values + ", with open, high and low adjusted to match",
            _ => values,
        };
        let mut choices = vec![
            ("date", date),
            ("symbol", titles(self.symbol_column.as_slice())),
            ("value", value),
            ("extra", extras),
            ("numbers", if self.mark == Mark::Comma { "with decimal commas" } else { "" }.to_owned()),
        ];
        choices.retain(|(_, choice)| !choice.is_empty());
        choices.extend(layout.above.iter().map(|row| {
            let cells: Vec<&str> =
                row.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty()).collect();
            ("above", format!("line {}: {}", row.line, quoted(&cells.join(" "))))
        }));
        choices
    }
}

/// Then the columns mean nothing, and any later message would mislead.
fn refuse_mostly_ragged(layout: &Layout, widths: Widths) -> Result<()> {
    let rows = layout.body.iter().map(|row| (row.line, Width::of(&row.cells)));
    let ragged: Vec<_> = rows.filter(|(_, width)| !widths.admit(*width)).collect();
    match ragged.first() {
        Some(&(line, width)) if line == layout.body[0].line && 2 * ragged.len() > layout.body.len() => {
            Err(widths.refusal(width).on_line(line))
        }
        _ => Ok(()),
    }
}

fn refuse_transposed(layout: &Layout, style: &DateStyle) -> Result<()> {
    let is_date = |&column: &usize| {
        layout.content(column) == Content::Number && Content::of(layout.label(column), style) == Content::Date
    };
    match layout.header.filter(|_| layout.columns().filter(is_date).count() > 2) {
        Some(header) => {
            let help = "transpose the table, so that each date has a row";
            Err(ReadError::new("the dates run across the columns", help).on_line(header.line))
        }
        None => Ok(()),
    }
}

/// Under "stock" or "asset" there may be prices. A code, unlike them, is whole or repeats.
fn holds_symbols(layout: &Layout, column: usize) -> bool {
    let has_other_numbers =
        layout.columns().any(|other| other != column && layout.content(other) == Content::Number);
    let is_code = || {
        layout.numbers(column).all(|number| number.fract() == 0.0)
            || 10 * layout.variety(column) <= layout.body.len()
    };
    layout.content(column) == Content::Word || has_other_numbers && is_code()
}

/// The mark that most of the head's cells prove, in the value columns or else in any, or else that a later
/// value proves. Where none does, the separator's usual companion, with a finding if that could be wrong.
fn decimal_mark(table: &dyn Table, columns: &Columns, tracks: &[Track]) -> Result<(Mark, Option<Finding>)> {
    let separator = table.separator();
    let values: Vec<usize> = tracks.iter().map(|track| track.value).collect();
    let marked =
        |&column: &usize| columns.layout.cells(column).filter(|cell| cell.contains(['.', ',', '．', '，']));
    for among in [&values, &columns.usable] {
        let proofs: Vec<Mark> = among.iter().flat_map(marked).filter_map(Mark::proved_by).take(100).collect();
        let commas = proofs.iter().filter(|&&mark| mark == Mark::Comma).count();
        if !proofs.is_empty() {
            return Ok((if 2 * commas > proofs.len() { Mark::Comma } else { Mark::Point }, None));
        }
    }
    let ambiguous = || values.iter().flat_map(marked).filter(|cell| any_number(cell).is_some());
    let with_comma = ambiguous().find(|cell| cell.contains(','));
    // Between commas, numbers without one are not worth a second pass.
    if with_comma.is_some() || separator.is_some_and(|separator| separator != ',') {
        let mut proof = None;
        table.scan(columns.layout.line_after_head(), &values, &mut |row| {
            proof = values.iter().find_map(|&column| Mark::proved_by(&row.cells[column].text()));
            if proof.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        if let Some(mark) = proof {
            return Ok((mark, None));
        }
    }
    let mark = if separator == Some(';') && with_comma.is_some() { Mark::Comma } else { Mark::Point };
    let doubtful = with_comma.or(ambiguous().next().filter(|_| separator == Some(';')));
    let finding = |text: &str| Some(Finding::AmbiguousNumber { text: text.into(), value: mark.parse(text)? });
    Ok((mark, doubtful.and_then(finding)))
}
