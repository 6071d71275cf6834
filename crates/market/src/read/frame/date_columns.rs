//! Which columns give the date.

use std::cmp::Reverse;

use super::layout::{Heading, Layout};
use crate::read::error::{DATE_FORMAT, NAMES, Result, empty_column, refusal};
use crate::read::notation::{Cell, Content, DateStyle, Role, number, time_of_day};

/// The columns whose cells make the day, and one with the time of day. A table without dates has neither.
pub(super) fn find<'a>(layout: &'a Layout) -> Result<(Vec<&'a Heading<'a>>, Option<&'a Heading<'a>>)> {
    let (style, named) = (&layout.style, |role| layout.best(role, |_| true));
    let has_dates = |one: &&Heading| one.mostly(|cell| style.is_date(cell));
    let has_times = |one: &&Heading| one.mostly(|cell| time_of_day(&cell.text()).is_some());
    let has_colons = |one: &&Heading| one.mostly(|cell| cell.text().contains(':'));

    // By its name, or else the most varied column of dates: a listing date hardly changes.
    let by_name = layout.best(Role::Date, |one| !(has_colons(&one) && has_times(&one)));
    let most_varied = || layout.holding(Content::Date).min_by_key(|one| Reverse(one.variety()));
    if let Some(date) = by_name.or_else(|| named(Role::Time).filter(has_dates)).or_else(most_varied) {
        let named = named(Role::Time).filter(|time| time.column != date.column);
        let next = layout.headings.get(date.column + 1).filter(has_colons);
        let time = named.into_iter().chain(next).find(has_times);
        let is_timed = date.mostly(|cell| style.read(cell).is_some_and(|(_, time)| time.local != 0));
        let finer = named.filter(|one| time.is_none() && has_dates(one) && one.variety() > date.variety());
        return Ok((vec![finer.unwrap_or(date)], time.filter(|_| !is_timed)));
    }

    // Year, month, day and time, as far as they go. A month or a day may also be a whole date: 202001.
    let parts = [Role::Year, Role::Month, Role::Day].map(named);
    let whole = parts[1..].iter().rev().flatten().find(|one| has_dates(one) && !is_counter(one, style));
    let parts = whole.map_or_else(|| parts.iter().map_while(|&part| part).collect(), |&whole| vec![whole]);
    if !parts.is_empty() {
        let time = named(Role::Time).filter(|time| parts.len() == 3 && has_times(time));
        return Ok((parts, time));
    }

    // A lone column of numbers is the series, whatever it looks like.
    let numeric: Vec<&Heading> = layout.holding(Content::Number).collect();
    let packed = numeric.iter().copied().find(|one| is_packed(one, one.column == numeric[0].column, style));
    let counter = || [Role::Time, Role::Month, Role::Day].into_iter().find_map(named);
    let unreadable = || layout.holding(Content::Word).find(|one| is_unreadable(one));
    let empty = layout.holding(Content::Nothing).find(|one| one.is(|name| name.role == Role::Date));
    match (packed.or_else(counter).filter(|_| numeric.len() > 1).or_else(unreadable), empty) {
        (None, Some(empty)) => Err(empty_column(&empty.label)),
        (None, _) if style.is_given() && numeric.len() > 1 => {
            Err(refusal!("no column has dates in the format given", "correct {DATE_FORMAT} or {NAMES}"))
        }
        (found, _) => Ok((found.into_iter().collect(), None)),
    }
}

/// Small numbers that are not all years or months, such as R's 1949.083: they order the rows, but do not date
/// them.
pub(super) fn is_counter(heading: &Heading, style: &DateStyle) -> bool {
    let is_year = |cell: Cell| number(cell).is_some_and(|number| (1500.0..2700.0).contains(&number));
    let is_date = |cell: Cell| (is_year(cell) || cell.text().len() == 6) && style.is_date(cell);
    let is_small = heading.content == Content::Number && heading.numbers().all(|number| number.abs() < 1e4);
    is_small
        && !style.is_given()
        && heading.sample.iter().any(|&cell| number(cell).is_some() && !is_date(cell))
}

/// Unnamed numbers are dates as yyyymmdd, and otherwise only in a first column that runs one way.
fn is_packed(heading: &Heading, is_first: bool, style: &DateStyle) -> bool {
    let steps = || heading.numbers().zip(heading.numbers().skip(1));
    let (rises, falls) = (steps().filter(|(a, b)| a < b).count(), steps().filter(|(a, b)| a > b).count());
    let is_leading = is_first && 9 * rises.min(falls) < rises.max(falls) && !heading.has_decimals();
    let is_day = |cell: Cell| number(cell).is_some_and(|number| (19e6..21e6).contains(&number));
    let is_date = |cell: Cell| (is_leading || style.is_given() || is_day(cell)) && style.is_date(cell);
    let are_dates = 10 * heading.sample.iter().filter(|&&cell| is_date(cell)).count() > 9 * steps().count();
    are_dates && !heading.is(|name| name.role != Role::Other) && !is_counter(heading, style)
}

/// Text that changes from row to row and is full of digits is a date in an unknown form. It is
/// chosen in order to be refused: reading on without it would take a newest-first file as it stands.
fn is_unreadable(heading: &Heading) -> bool {
    !heading.is(|name| (Role::Symbol..Role::Other).contains(&name.role))
        && heading.mostly(|cell| cell.text().chars().filter(|c| c.is_numeric()).count() >= 2)
        && 2 * heading.variety() > heading.sample.len()
}
