//! Whether a table is long or wide, and the shapes that cannot be read.

use super::layout::Layout;
use crate::read::cell::Cell;
use crate::read::content::Content;
use crate::read::dates::DateStyle;
use crate::read::error::{Result, refusal};
use crate::read::names::{Role, key, may_head_symbols};
use crate::read::table::Origin;

pub(super) fn symbol_column(
    layout: &Layout,
    is_free: impl Fn(usize) -> bool,
    has_dates: bool,
) -> Option<usize> {
    // Under "stock" or "asset" there may be prices. A code, unlike them, is whole or repeats.
    let holds_symbols = |column: usize| {
        let is_code =
            !layout[column].has_decimals() || 10 * layout[column].variety() <= layout[column].sample.len();
        layout[column].content == Content::Word
            || is_code
                && layout.columns().any(|other| other != column && layout[other].content == Content::Number)
    };
    layout.best(Role::Symbol, |column| is_free(column) && holds_symbols(column)).or_else(|| {
        let mut words = layout.columns().filter(|&column| layout[column].content == Content::Word);
        words.find(|&column| is_free(column) && has_dates && may_head_symbols(&layout[column].label))
    })
}

/// In these the columns mean nothing, and any later message would mislead.
pub(super) fn refuse_misshapen(
    layout: &Layout,
    origin: &Origin,
    style: &DateStyle,
    height: u32,
) -> Result<()> {
    if 2 * origin.ragged.len() > height as usize {
        origin.refuse_ragged(0)?;
    }
    let numeric = || layout.headings.iter().filter(|heading| heading.content == Content::Number);
    if numeric().filter(|heading| Content::of(Cell::of_text(&heading.label), style) == Content::Date).count()
        > 2
    {
        return Err(refusal!(
            "the dates run across the columns",
            "transpose the table, so that each date has a row"
        ));
    }
    // A spreadsheet pads the header to the width of rows whose numbers it has cut at their commas.
    let is_cut =
        layout.headings.last().is_some_and(|last| last.label.is_empty() && last.content == Content::Number)
            && numeric().any(|heading| heading.role().is_some_and(Role::is_measure))
            && numeric().all(|heading| !heading.has_decimals());
    if is_cut && origin.separator == Some(',') {
        return Err(refusal!(
            "whole numbers fill more columns than the header names, as if decimal commas had parted the fields",
            "put quotes around the numbers, or export the file again with semicolons"
        ));
    }
    Ok(())
}

/// In tables set side by side, the later ones have dates of their own.
pub(super) fn refuse_side_by_side(layout: &Layout, dates: &[usize], values: &[usize]) -> Result<()> {
    let Some((&date, &last)) = dates.first().zip(values.last()) else { return Ok(()) };
    let label = |column: usize| key(layout[column].label.trim_end_matches(|c: char| c.is_ascii_digit()));
    let is_rival = |&column: &usize| {
        !dates.contains(&column)
            && layout[column].content == Content::Date
            && (values.len() > 1 || label(column) == label(date))
            && layout.cells[column]
                .all()
                .zip(layout.cells[date].all())
                .any(|(own, first)| own != first && own != Cell::Empty)
    };
    let Some([first, second]) = (0..last).find(is_rival).map(|rival| [date + 1, rival + 1]) else {
        return Ok(());
    };
    Err(refusal!(
        "columns {first} and {second} hold different dates, like tables side by side",
        "put each table in a file of its own, all in one folder"
    ))
}
