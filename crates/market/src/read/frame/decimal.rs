//! Which mark parts the decimals of a table's numbers.

use super::cells::Cells;
use crate::read::cell::Cell;
use crate::read::error::{DECIMAL, ReadError, Result, quoted, refusal};
use crate::read::numbers::{Mark, any_number};
use crate::read::table::Origin;

/// Only the oldest rows may overturn the usual reading of 1.006. Any run needs more than these, so no row of
/// its test period can change how the others are read.
const OPENING_ROWS: usize = 30;

/// From the columns that are used, or else all with numbers. `rows` run symbol by symbol, oldest first.
pub(super) fn mark(
    columns: &[Vec<&Cells>; 2],
    rows: impl Iterator<Item = u32> + Clone,
    origin: &Origin,
) -> Result<Mark> {
    if let Some(mark) = evidence(columns, rows.clone().take(OPENING_ROWS), origin) {
        return Ok(mark);
    }
    let written = columns[0].iter().filter(|cells| cells.has_text());
    let cells = written.flat_map(|cells| cells.at(rows.clone()).zip(rows.clone()));
    let mut marked = cells.filter_map(|(cell, row)| Some((marked(cell)?, row)));
    let Some((text, row)) = marked.find(|(text, _)| any_number(text).is_some()) else {
        return Ok(Mark::Point);
    };
    if Mark::Point.parse(text).is_some() && !text.contains(',') && origin.separator != Some(';') {
        return Ok(Mark::Point);
    }
    evidence(columns, rows.clone(), origin).ok_or_else(|| origin.blame(row, ambiguity(text)))
}

/// The mark that most of the first telling cells prove, or else that their neighbours suggest.
fn evidence(
    [used, numeric]: &[Vec<&Cells>; 2],
    rows: impl Iterator<Item = u32> + Clone,
    origin: &Origin,
) -> Option<Mark> {
    let proof = |cell: Cell| match cell {
        // Text was typed as floats only where it has decimal points.
        Cell::Number(_) => origin.separator.map(|_| Mark::Point),
        cell => Mark::proved_by(marked(cell)?),
    };
    let proved = |columns: &[&Cells]| {
        majority(columns.iter().flat_map(|cells| cells.at(rows.clone())).filter_map(proof))
    };
    let pairs = used.iter().flat_map(|cells| cells.at(rows.clone()).zip(cells.at(rows.clone()).skip(1)));
    let suggested = || majority(pairs.filter_map(|(a, b)| by_neighbour(a, b).or_else(|| by_neighbour(b, a))));
    proved(used).or_else(|| proved(numeric)).or_else(suggested)
}

fn majority(votes: impl Iterator<Item = Mark>) -> Option<Mark> {
    let (commas, points): (Vec<_>, Vec<_>) = votes.take(100).partition(|&mark| mark == Mark::Comma);
    if commas.len() > points.len() { Some(Mark::Comma) } else { points.first().copied() }
}

fn marked(cell: Cell<'_>) -> Option<&str> {
    let Cell::Text(text) = cell else { return None };
    text.contains(['.', ',', '．', '，']).then_some(text)
}

/// 1.006 is 1006 beside 992, and a little over one beside 1.
fn by_neighbour(cell: Cell, neighbour: Cell) -> Option<Mark> {
    let (text, Cell::Text(whole)) = (marked(cell)?, neighbour) else { return None };
    let whole = any_number(whole).filter(|&number| marked(neighbour).is_none() && number.abs() < 1000.0)?;
    let is_near = |mark: &Mark| mark.parse(text).is_some_and(|number| (0.5..2.0).contains(&(number / whole)));
    [Mark::Point, Mark::Comma].into_iter().find(is_near)
}

pub(super) fn ambiguity(text: &str) -> ReadError {
    let text = quoted(text);
    refusal!(
        "the mark in {text} could be for decimals or for thousands",
        "set {DECIMAL} to point for 1,234.5 or to comma for 1.234,5"
    )
}
