//! Whether a table is long or wide, and the shapes that cannot be read.

use std::iter::zip;

use super::layout::{Heading, Layout};
use crate::read::error::{NAMES, Result, refusal};
use crate::read::notation::{Cell, Content, Role, key, may_head_symbols, number};

pub(super) fn symbol_column<'a>(
    layout: &'a Layout,
    is_free: impl Fn(&Heading) -> bool,
    has_dates: bool,
) -> Option<&'a Heading<'a>> {
    // Under "stock" or "asset" there may be prices. A code, unlike them, is whole or repeats.
    let is_code = |one: &Heading| !one.has_decimals() || 10 * one.variety() <= one.sample.len();
    let has_more_numbers = layout.holding(Content::Number).count() > 1;
    let holds_symbols = |one: &Heading| one.content == Content::Word || has_more_numbers && is_code(one);
    let words = layout.holding(Content::Word).find(|one| is_free(one) && may_head_symbols(&one.label));
    layout.best(Role::Symbol, |one| is_free(one) && holds_symbols(one)).or(words.filter(|_| has_dates))
}

/// Whether the columns are one symbol's prices: a high and a low that are only a few steps apart, with
/// two columns that cross between them, or with one for a long time.
pub(super) fn are_one_bar(columns: &[&Heading]) -> bool {
    let values =
        |one: &&Heading| one.cells.all().take(250).map(|cell| number(cell).unwrap_or(f64::NAN)).collect();
    let values: Vec<Vec<f64>> = columns.iter().filter(|_| columns.len() <= 16).map(values).collect();
    let gaps =
        |a: &[f64], b: &[f64]| Vec::from_iter(zip(a, b).map(|(a, b)| a - b).filter(|gap| gap.is_finite()));
    let size = |gaps: &[f64]| gaps.iter().map(|gap| gap.abs()).sum::<f64>() / gaps.len() as f64;
    let is_mostly_up = |gaps: &[f64]| 20 * gaps.iter().filter(|&&gap| gap < 0.0).count() < gaps.len();
    let is_above = |a: &[f64], b: &[f64]| is_mostly_up(&gaps(a, b)) && size(&gaps(a, b)) > 0.0;
    values.iter().flat_map(|high| values.iter().map(move |low| (high, low))).any(|(high, low)| {
        let range = gaps(high, low);
        let is_close = |one: &[f64]| size(&range) <= 4.0 * size(&gaps(&one[1..], one));
        let inside = values.iter().filter(|one| is_above(high, one) && is_above(one, low) && is_close(one));
        match Vec::from_iter(inside)[..] {
            [] => false,
            [a, b, ..] if !is_above(a, b) && !is_above(b, a) => true,
            _ => range.len() >= 30 && columns.len() <= 6,
        }
    })
}

/// In these the columns mean nothing, and any later message would mislead.
pub(super) fn refuse_misshapen(layout: &Layout) -> Result<()> {
    if 2 * layout.origin.ragged.len() > layout.height as usize {
        layout.origin.refuse_ragged(0)?;
    }
    let numeric = || layout.holding(Content::Number);
    let is_dated = |one: &&Heading| Content::of(Cell::of_text(&one.label), &layout.style) == Content::Date;
    // A spreadsheet pads the header to the width of rows whose numbers it has cut at their commas.
    let is_cut = numeric().any(|one| one.column + 1 == layout.headings.len() && one.label.is_empty())
        && numeric().any(|one| one.is(|name| name.role.is_measure()))
        && numeric().all(|one| !one.has_decimals());
    if numeric().filter(is_dated).count() > 2 {
        Err(refusal!("the dates run across the columns", "transpose the table, so that each date has a row"))
    } else if is_cut && layout.origin.separator == Some(',') {
        Err(refusal!(
            "whole numbers fill more columns than the header names, as if decimal commas had parted the fields",
            "export the file again with semicolons, or name the last column with {NAMES}"
        ))
    } else {
        Ok(())
    }
}

/// In tables set side by side, the later ones have dates of their own.
pub(super) fn refuse_side_by_side(layout: &Layout, dates: &[usize], values: &[&Heading]) -> Result<()> {
    let Some(date) = dates.first().map(|&date| &layout.headings[date]) else { return Ok(()) };
    let label = |one: &Heading| key(one.label.trim_end_matches(|c: char| c.is_ascii_digit()));
    let is_rival = |one: &&Heading| {
        let has_values = !dates.contains(&one.column) && values.iter().any(|value| value.column > one.column);
        let differs = || zip(one.cells.all(), date.cells.all()).any(|(a, b)| a != b && a != Cell::Empty);
        has_values && (values.len() > 1 || label(one) == label(date)) && differs()
    };
    layout.holding(Content::Date).find(is_rival).map_or(Ok(()), |rival| {
        let (a, b) = (date.column + 1, rival.column + 1);
        Err(refusal!("columns {a} and {b} date tables side by side", "save each as a file, in one folder"))
    })
}
