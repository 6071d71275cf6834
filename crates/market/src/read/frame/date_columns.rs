//! Which columns give the date.

use std::cmp::Reverse;

use super::layout::{Heading, Layout, number};
use crate::read::cell::Cell;
use crate::read::clock::time_of_day;
use crate::read::content::Content;
use crate::read::dates::DateStyle;
use crate::read::error::{DATE_FORMAT, NAMES, Result, quoted, refusal};
use crate::read::names::Role;

/// The columns whose cells make the day, and one with the time of day. A table without dates has neither.
pub(super) fn find(layout: &Layout, style: &DateStyle) -> Result<(Vec<usize>, Option<usize>)> {
    let named = |role| layout.best(role, |_| true);
    let has_dates = |&column: &usize| layout[column].mostly(|cell| style.is_date(cell));
    let has_times = |&column: &usize| layout[column].mostly(|cell| time_of_day(&cell.text()).is_some());
    let has_colons = |&column: &usize| layout[column].mostly(|cell| cell.text().contains(':'));
    let holding = |content| layout.columns().filter(move |&column| layout[column].content == content);

    // By its name, or else the most varied column of dates: a listing date hardly changes.
    let whole = layout
        .best(Role::Date, |column| !(has_colons(&column) && has_times(&column)))
        .or_else(|| named(Role::Time).filter(has_dates))
        .or_else(|| holding(Content::Date).min_by_key(|&column| Reverse(layout[column].variety())));
    if let Some(date) = whole {
        let named = named(Role::Time).filter(|&time| time != date);
        let time = named.into_iter().chain(layout.columns().nth(date + 1).filter(has_colons)).find(has_times);
        let is_timed = layout[date].mostly(|cell| style.read(cell).is_some_and(|(_, time)| time.local != 0));
        let is_finer = |&time: &usize| has_dates(&time) && layout[time].variety() > layout[date].variety();
        let finer = named.filter(|_| time.is_none()).filter(is_finer);
        return Ok((vec![finer.unwrap_or(date)], time.filter(|_| !is_timed)));
    }

    // Year, month, day and time, as far as they go. A month or a day may also be a whole date: 202001.
    let parts = [Role::Year, Role::Month, Role::Day].map(named);
    let is_whole = |&column: &usize| has_dates(&column) && !is_counter(&layout[column], style);
    let whole = parts[1..].iter().rev().flatten().copied().find(is_whole);
    let parts: Vec<usize> =
        whole.map_or_else(|| parts.into_iter().map_while(|part| part).collect(), |whole| vec![whole]);
    if !parts.is_empty() {
        let time = named(Role::Time).filter(|time| parts.len() == 3 && has_times(time));
        return Ok((parts, time));
    }

    // A lone column of numbers is the series, whatever it looks like.
    let numeric: Vec<usize> = holding(Content::Number).collect();
    let packed =
        numeric.iter().copied().find(|&column| is_packed(&layout[column], column == numeric[0], style));
    let counter = || [Role::Time, Role::Month, Role::Day].into_iter().find_map(named);
    let unreadable = || holding(Content::Word).find(|&column| is_unreadable(&layout[column]));
    let empty = layout
        .headings
        .iter()
        .find(|heading| heading.role() == Some(Role::Date) && heading.sample.is_empty());
    match (packed.or_else(counter).filter(|_| numeric.len() > 1).or_else(unreadable), empty) {
        (None, Some(heading)) => {
            let label = quoted(&heading.label);
            Err(refusal!(
                "the column {label} is empty",
                "fill it in or remove it; formulas must be saved with results"
            ))
        }
        (None, _) if style.is_given() && numeric.len() > 1 => Err(refusal!(
            "no column has dates in the format given",
            "correct {DATE_FORMAT}, or name the date column with {NAMES}"
        )),
        (found, _) => Ok((found.into_iter().collect(), None)),
    }
}

/// Small numbers that are not all years or months, such as R's 1949.083: they order the rows, but do not date them.
pub(super) fn is_counter(heading: &Heading, style: &DateStyle) -> bool {
    let is_year = |cell: Cell| number(cell).is_some_and(|number| (1500.0..2700.0).contains(&number));
    let is_date = |cell: Cell| (is_year(cell) || cell.text().len() == 6) && style.is_date(cell);
    heading.content == Content::Number
        && heading.numbers().all(|number| number.abs() < 10_000.0)
        && heading.sample.iter().any(|&cell| number(cell).is_some() && !is_date(cell))
        && !style.is_given()
}

/// Unnamed numbers are dates as yyyymmdd, and otherwise only in a first column that runs one way.
fn is_packed(heading: &Heading, is_first: bool, style: &DateStyle) -> bool {
    let numbers: Vec<f64> = heading.numbers().collect();
    let steps =
        |test: fn(&f64, &f64) -> bool| numbers.windows(2).filter(|pair| test(&pair[0], &pair[1])).count();
    let (rises, falls) = (steps(f64::lt), steps(f64::gt));
    let is_leading = is_first && 9 * rises.min(falls) < rises.max(falls) && !heading.has_decimals();
    let is_day = |cell: Cell| number(cell).is_some_and(|number| (19e6..21e6).contains(&number));
    let dates = heading
        .sample
        .iter()
        .filter(|&&cell| (is_leading || style.is_given() || is_day(cell)) && style.is_date(cell));
    heading.role().is_none_or(|role| role == Role::Other)
        && 10 * dates.count() >= 9 * numbers.len()
        && !is_counter(heading, style)
}

/// Text that changes from row to row and is full of digits is a date in an unknown form. It is
/// chosen in order to be refused: reading on without it would take a newest-first file as it stands.
fn is_unreadable(heading: &Heading) -> bool {
    heading.role().is_none_or(|role| role < Role::Symbol || role == Role::Other)
        && heading.mostly(|cell| cell.text().chars().filter(|c| c.is_numeric()).count() >= 2)
        && 2 * heading.variety() > heading.sample.len()
}
