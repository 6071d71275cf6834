//! Which mark parts the decimals of a table's numbers.

use super::cells::Cells;
use crate::read::error::{DECIMAL, ReadError, Result, if_garbled, quoted, refusal};
use crate::read::notation::{Cell, Mark, any_number};
use crate::read::table::Origin;

/// Only the oldest rows may overturn the usual reading of 1.006. Any run needs more than these, so no row of
/// its test period can change how the others are read.
const OPENING_ROWS: usize = 30;

/// The columns that are used, and then all with numbers.
pub(super) type Numerals<'a> = [Vec<&'a Cells>; 2];

/// `rows` run symbol by symbol, oldest first.
pub(super) fn mark(
    columns: &Numerals,
    rows: impl Iterator<Item = u32> + Clone,
    origin: &Origin,
) -> Result<Mark> {
    if let Some(mark) = evidence(columns, rows.clone().take(OPENING_ROWS), origin) {
        return Ok(mark);
    }
    let written = columns[0].iter().filter(|cells| cells.has_text());
    let cells = written.flat_map(|cells| cells.at(rows.clone()).zip(rows.clone()));
    let first =
        cells.filter_map(|(cell, row)| Some((marked(cell)?, row))).find(|it| any_number(it.0).is_some());
    let is_usual = |text: &str| Mark::Point.parse(text).is_some() && !text.contains(',');
    match first.filter(|(text, _)| !is_usual(text) || origin.separator == Some(';')) {
        Some((text, row)) => {
            evidence(columns, rows, origin).ok_or_else(|| origin.blame(row, ambiguity(text)))
        }
        None => Ok(Mark::Point),
    }
}

/// The mark that most of the first telling cells prove, or else that their neighbours suggest.
fn evidence(columns: &Numerals, rows: impl Iterator<Item = u32> + Clone, origin: &Origin) -> Option<Mark> {
    let proof = |cell: Cell| match cell {
        // Text was typed as floats only where it has decimal points.
        Cell::Number(_) => origin.separator.map(|_| Mark::Point),
        cell => Mark::proved_by(marked(cell)?),
    };
    let proved =
        |all: &Vec<&Cells>| majority(all.iter().flat_map(|it| it.at(rows.clone())).filter_map(proof));
    let pairs =
        columns[0].iter().flat_map(|cells| cells.at(rows.clone()).zip(cells.at(rows.clone().skip(1))));
    let suggested = || majority(pairs.filter_map(|(a, b)| by_neighbour(a, b).or_else(|| by_neighbour(b, a))));
    columns.iter().find_map(proved).or_else(suggested)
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

/// Such neighbours may also come too late to decide. Gives the place of the 1.006, with its refusal.
pub(super) fn lost_thousand(values: &[f64]) -> Option<(usize, ReadError)> {
    let is_lost = |small: f64, whole: f64| whole > 500.0 && whole < 1000.0 && 1.0 < small && small < 2.0;
    let mut pairs = (1..values.len()).flat_map(|at| [(at, at - 1), (at - 1, at)]);
    let (at, _) = pairs.find(|&(a, b)| is_lost(values[a], values[b]) && values[b].fract() == 0.0)?;
    let could_be_whole =
        |&value: &f64| value.fract() == 0.0 || (1000.0 * value).round() / 1000.0 == value && value < 100.0;
    values.iter().all(could_be_whole).then(|| (at, ambiguity(&format!("{:.3}", values[at]))))
}

fn ambiguity(text: &str) -> ReadError {
    let help = format!("set {DECIMAL} to point for 1,234.5 or to comma for 1.234,5");
    refusal!("the mark in {text:?} could be for decimals or for thousands", "{help}")
}

pub(super) fn not_a_number(cell: Cell, title: &str) -> ReadError {
    let (text, or_encoding) = (quoted(&cell.text()), if_garbled(&cell.text()));
    match Mark::proved_by(&cell.text()) {
        Some(_) => refusal!("{text} in {title:?} has another decimal mark", "correct it, or set {DECIMAL}"),
        None => refusal!("{text} in {title:?} is not a number", "correct or empty the cell{or_encoding}"),
    }
}
