//! The one pass over all rows, which shares them out by symbol.

use std::collections::HashMap;
use std::ops::ControlFlow;

use super::ReadOptions;
use super::dates::Stamp;
use super::error::{ReadError, Result, quoted};
use super::names::key;
use super::numbers::Mark;
use super::plan::Plan;
use super::redate::{move_night_sessions, rejoin_century};
use super::table::{Field, Row, Table, has_digit, plain};

const MOST_SYMBOLS: usize = 200_000;
/// More lines than this after the data are not a footer.
const LONGEST_FOOTER: usize = 100;
const TOTALS: [&str; 10] =
    ["total", "totals", "sum", "average", "mean", "合计", "总计", "平均", "平均值", "均值"];

/// A row's place in time and in the file.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) local: i64,
    pub(super) offset: i16,
    pub(super) line: u32,
}

/// The rows of one symbol, or all rows if no column gives symbols.
#[derive(Default)]
pub(super) struct Group {
    pub(super) symbol: Option<String>,
    pub(super) is_wanted: bool,
    pub(super) places: Vec<Place>,
    pub(super) has_night_sessions: bool,
    /// Row by row, one for each of [`Plan::numeric`]; NaN where missing.
    pub(super) numbers: Vec<f64>,
    /// The first cell of each column that is not a number.
    pub(super) strays: Vec<(usize, ReadError)>,
    /// The first row that could not be placed.
    pub(super) fault: Option<ReadError>,
}

pub(super) struct Collected {
    pub(super) groups: Vec<Group>,
    /// The lines after the data, and how each begins.
    pub(super) footer: Vec<(u32, String)>,
}

/// A row that is no observation: a footer if no data follows it, and a fault otherwise.
struct Outsider {
    line: u32,
    text: String,
    symbol: String,
    error: ReadError,
}

struct Collector<'a> {
    plan: &'a Plan,
    options: &'a ReadOptions,
    columns: &'a [usize],
    groups: Vec<Group>,
    by_spelling: HashMap<String, usize>,
    by_standard_spelling: HashMap<String, usize>,
    latest: usize,
    outsiders: Vec<Outsider>,
}

pub(super) fn collect(table: &dyn Table, plan: &Plan, options: &ReadOptions) -> Result<Collected> {
    // The first column is where comments and totals show.
    let mut columns =
        [&[0][..], &plan.numeric, &plan.calendar.columns, plan.symbol_column.as_slice()].concat();
    columns.sort_unstable();
    columns.dedup();
    let mut collector = Collector {
        plan,
        options,
        columns: &columns,
        groups: Vec::new(),
        by_spelling: HashMap::new(),
        by_standard_spelling: HashMap::new(),
        latest: 0,
        outsiders: Vec::new(),
    };
    let mut outcome = Ok(());
    table.scan(plan.first_line, &columns, &mut |row| match collector.add(row) {
        Ok(()) => ControlFlow::Continue(()),
        Err(error) => {
            outcome = Err(error);
            ControlFlow::Break(())
        }
    })?;
    outcome?;
    if collector.groups.is_empty() {
        collector.blame_outsiders()?;
    }
    if plan.calendar.has_short_years {
        rejoin_century(&mut collector.groups);
    }
    for group in collector.groups.iter_mut().filter(|_| plan.calendar.has_dates()) {
        group.has_night_sessions = move_night_sessions(&mut group.places);
    }
    let footer = collector.outsiders.into_iter().map(|outsider| (outsider.line, outsider.text)).collect();
    Ok(Collected { groups: collector.groups, footer })
}

impl Collector<'_> {
    #[inline]
    fn add(&mut self, row: &Row) -> Result<()> {
        let plan = self.plan;
        let is_regular = plan.widths.is_none_or(|widths| widths.admit(row.width));
        let stamp = plan
            .calendar
            .stamp(row.cells)
            .filter(|_| is_regular && (!plan.calendar.columns.is_empty() || self.is_undated_data(row)));
        let Some(Stamp { local, offset }) = stamp else { return self.set_aside(row, is_regular) };
        if !self.outsiders.is_empty() {
            self.blame_outsiders()?;
        }
        let group = self.group(row)?;
        if !group.is_wanted {
            return Ok(());
        }
        group.places.push(Place { local, offset, line: row.line });
        for &column in &plan.numeric {
            let number = plan.mark.value(row.cells[column]);
            group.numbers.push(number.unwrap_or(f64::NAN));
            if number.is_none()
                && let Err(at) = group.strays.binary_search_by_key(&column, |(stray, _)| *stray)
            {
                group.strays.insert(at, (column, not_a_number(plan, row, column)));
            }
        }
        Ok(())
    }

    /// Without a date to tell by, a row is data if it has a value and is no total.
    fn is_undated_data(&self, row: &Row) -> bool {
        let is_total = matches!(row.cells[0], Field::Text(text) if self.plan.symbol_column != Some(0) && !has_digit(text) && TOTALS.contains(&key(text).as_str()));
        let has_value =
            self.plan.tracks.iter().any(|track| self.plan.mark.value(row.cells[track.value]).is_some());
        has_value && !is_total && self.first_text(row).is_some()
    }

    fn first_text(&self, row: &Row) -> Option<String> {
        self.columns
            .iter()
            .map(|&column| row.cells[column])
            .find(|cell| !cell.is_empty())
            .map(|cell| cell.text().into_owned())
    }

    /// Skips blank rows, comments and repeated headers. Any other row is a fault, at once if it looks
    /// like data, and otherwise when data follows.
    #[cold]
    fn set_aside(&mut self, row: &Row, is_regular: bool) -> Result<()> {
        let plan = self.plan;
        let value_column = plan.tracks[0].value;
        let value = row.cells[value_column].text();
        let is_comment = |text: &String| {
            text.starts_with('#') && plan.mark.value(Field::Text(text)).is_none() && !text.starts_with("###")
        };
        let Some(text) =
            self.first_text(row).filter(|text| !is_comment(text) && value != plan.titles[value_column])
        else {
            return Ok(());
        };
        let date = plan.calendar.text(row.cells);
        let is_undated = plan.calendar.columns.is_empty();
        let error = match plan.widths {
            Some(widths) if !is_regular => widths.refusal(row.width),
            _ if !is_undated => plan.calendar.refusal(&date),
            _ if plan.mark.parse(&value).is_some() => {
                ReadError::new(format!("{} stands among the rows", quoted(&text)), "remove the row")
            }
            _ => not_a_number(plan, row, value_column),
        };
        let looks_like_data = self.looks_like_data(row, is_regular);
        let symbol =
            plan.symbol_column.map(|column| row.cells[column].text().into_owned()).unwrap_or_default();
        if looks_like_data && is_regular {
            self.group(row)?;
        }
        self.outsiders.push(Outsider { line: row.line, text, symbol, error: error.on_line(row.line) });
        if looks_like_data || self.outsiders.len() > LONGEST_FOOTER { self.blame_outsiders() } else { Ok(()) }
    }

    /// Whether a row that is no observation was meant as one, which a footer was not.
    fn looks_like_data(&self, row: &Row, is_regular: bool) -> bool {
        let Plan { calendar, mark, tracks, .. } = self.plan;
        let (first, value) = (row.cells[0].text(), row.cells[tracks[0].value].text());
        let (is_dated, is_number) = (calendar.stamp(row.cells).is_some(), mark.parse(&value).is_some());
        let is_prose = first.starts_with(char::is_alphabetic)
            && first.contains([' ', ':', '：'])
            && !self.by_spelling.contains_key(&*first);
        if calendar.columns.is_empty() {
            value.starts_with(|c: char| c.is_numeric() || c == '-') && !is_prose && !(is_number && is_regular)
        } else if is_regular {
            has_digit(&calendar.text(row.cells)) && has_digit(&value) && (is_number || !is_prose)
        } else if is_prose {
            is_dated && calendar.columns[0] == 0
        } else {
            is_dated && row.width.fields > 1 || is_number && has_digit(&calendar.text(row.cells))
        }
    }

    /// A fault costs only its symbol, if that is known.
    fn blame_outsiders(&mut self) -> Result<()> {
        for Outsider { symbol, error, .. } in self.outsiders.drain(..) {
            let Some(&group) = self.by_spelling.get(&symbol) else { return Err(error) };
            self.groups[group].fault.get_or_insert(error);
        }
        Ok(())
    }

    #[inline]
    fn group(&mut self, row: &Row) -> Result<&mut Group> {
        let Some(column) = self.plan.symbol_column else {
            if self.groups.is_empty() {
                self.groups.push(Group { is_wanted: true, ..Group::default() });
            }
            return Ok(&mut self.groups[0]);
        };
        let symbol = row.cells[column].text();
        // Rows come symbol by symbol or date by date, so a lookup is rarely needed.
        let is_it = |&group: &usize| {
            self.groups.get(group).is_some_and(|group| group.symbol.as_deref() == Some(&symbol))
        };
        let guess = [self.latest, self.latest + 1].into_iter().find(is_it);
        self.latest = match guess.or_else(|| self.by_spelling.get(&*symbol).copied()) {
            Some(known) => known,
            None => self.admit(&symbol).map_err(|error| error.on_line(row.line))?,
        };
        Ok(&mut self.groups[self.latest])
    }

    /// The group of a spelling not seen before. A slip in case or width makes no new symbol.
    #[cold]
    fn admit(&mut self, symbol: &str) -> Result<usize> {
        if symbol.is_empty() {
            return Err(ReadError::new("the row has no symbol", "fill in the symbol on every row"));
        }
        if self.groups.len() == MOST_SYMBOLS {
            let cause = format!("there are more symbols than the limit of {MOST_SYMBOLS}");
            return Err(ReadError::new(cause, "split the file"));
        }
        let standard = plain(symbol).trim_end_matches('.').to_uppercase();
        let is_wanted = self.options.wants(symbol) || self.options.wants(&standard);
        let group = *self.by_standard_spelling.entry(standard).or_insert(self.groups.len());
        self.by_spelling.insert(symbol.to_owned(), group);
        if group == self.groups.len() {
            self.groups.push(Group { is_wanted, ..Group::default() });
        }
        // Capitals and ASCII sort first, whichever spelling came first.
        let spelling = &mut self.groups[group].symbol;
        if spelling.as_deref().is_none_or(|spelling| symbol < spelling) {
            *spelling = Some(symbol.to_owned());
        }
        Ok(group)
    }
}

#[cold]
fn not_a_number(plan: &Plan, row: &Row, column: usize) -> ReadError {
    let text = row.cells[column].text();
    let (cell, title) = (quoted(&text), quoted(&plan.titles[column]));
    let error = match Mark::proved_by(&text) {
        Some(_) => ReadError::new(
            format!("{cell} in {title} has another decimal mark than the numbers before it"),
            "write all numbers with the same mark",
        ),
        None => ReadError::new(
            format!("{cell} in {title} is not a number"),
            "correct it, or empty the cell to drop the row",
        ),
    };
    error.on_line(row.line)
}
