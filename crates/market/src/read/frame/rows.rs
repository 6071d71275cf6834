//! Which rows are observations, and whose.

use std::collections::HashMap;

use super::calendar::{self, not_a_date};
use super::columns::{Columns, Headings};
use super::decimal::not_a_number;
use crate::read::error::{ReadError, Result, refusal};
use crate::read::notation::{Cell, Content, has_digit, is_in, is_missing, key, number, plain};

const MOST_SYMBOLS: usize = 200_000;
/// More lines than this after the data are not a footer.
const LONGEST_FOOTER: usize = 100;
const TOTALS: &str = "total totals sum average mean 合计 总计 平均 平均值 均值";

/// The rows of one symbol, or all rows if no column gives symbols.
#[derive(Default)]
pub(super) struct Group {
    pub(super) symbol: Option<String>,
    pub(super) rows: Vec<u32>,
    /// The first row that could not be placed.
    pub(super) fault: Option<ReadError>,
}

pub(super) struct Rows<'a> {
    columns: &'a Columns<'a>,
    values: Headings<'a>,
    pub(super) groups: Vec<Group>,
    by_spelling: HashMap<String, usize>,
    /// The rows that are no observations: a footer if no data follows them, and faults otherwise.
    pub(super) outsiders: Vec<u32>,
    /// The line of another table's header, where the reading stopped.
    pub(super) second_table: Option<u32>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(columns: &'a Columns, values: Headings<'a>) -> Result<Self> {
        let (groups, by_spelling, outsiders) = Default::default();
        let mut rows = Self { columns, values, groups, by_spelling, outsiders, second_table: None };
        let ids = columns.symbols.map_or(Vec::new(), |symbols| symbols.cells.distinct().ids);
        // For each spelling, its rows and its group. Groups that grew by doubling would waste memory.
        let mut spellings = vec![(0, None); ids.iter().max().map_or(1, |&last| last as usize + 1)];
        ids.iter().for_each(|&id| spellings[id as usize].0 += 1);
        for row in 0..columns.layout.height {
            if rows.second_table.is_some() {
                break;
            } else if !rows.is_data(row) {
                rows.set_aside(row)?;
                continue;
            } else if !rows.outsiders.is_empty() {
                rows.blame_outsiders()?;
            }
            let (count, known) = &mut spellings[ids.get(row as usize).map_or(0, |&id| id as usize)];
            let group = *known.insert(known.map_or_else(|| rows.group(row, *count), Ok)?);
            rows.groups[group].rows.push(row);
        }
        if rows.groups.is_empty() { rows.blame_outsiders().map(|()| rows) } else { Ok(rows) }
    }

    fn content(&self, cell: Cell) -> Content {
        Content::of(cell, &self.columns.layout.style)
    }

    /// Without a date to tell by, a row is data if it has a value and is no total.
    #[inline]
    fn is_data(&self, row: u32) -> bool {
        let Columns { layout, calendar, symbols, .. } = self.columns;
        let has_value = || {
            let first =
                Some(layout.headings[0].cells.get(row)).filter(|_| symbols.is_none_or(|it| it.column > 0));
            let is_total =
                matches!(first, Some(Cell::Text(text)) if !has_digit(text) && is_in(TOTALS, &key(text)));
            let mut values = self.values.iter().map(|one| self.content(one.cells.get(row)));
            !is_total && values.any(|content| matches!(content, Content::Number | Content::Nothing))
        };
        let is_dated = !layout.origin.ragged.contains_key(&row) && calendar.stamp(row).is_some();
        is_dated && (!calendar.columns.is_empty() || has_value())
    }

    /// How a row begins. The first column is where comments and totals show.
    pub(super) fn beginning(&self, row: u32) -> Option<String> {
        let Columns { layout, calendar, symbols, .. } = self.columns;
        let keys = [&0].into_iter().chain(&calendar.columns).map(|&column| &layout.headings[column]);
        let mut cells = keys.chain(*symbols).chain(self.values.clone()).map(|one| one.cells.get(row));
        cells.find(|cell| *cell != Cell::Empty).map(|cell| cell.text().into())
    }

    fn date(&self, row: u32) -> String {
        calendar::text(self.columns.calendar.columns.iter().map(|&at| &self.columns.layout.headings[at]), row)
    }

    /// Skips blank rows, comments and repeated headers, and stops at a second table. Any other row is a
    /// fault, at once if it looks like data, and otherwise when data follows.
    #[cold]
    fn set_aside(&mut self, row: u32) -> Result<()> {
        let is_comment = |text: &str| text.starts_with('#') && !text.starts_with("###") && !is_missing(text);
        if self.beginning(row).is_none_or(|text| is_comment(&text)) {
            return Ok(());
        }
        let (origin, value) = (self.columns.layout.origin, self.values[0]);
        let is_repeat = value.cells.get(row) == Cell::Text(&value.label);
        let has_title = !self.outsiders.is_empty();
        let follows_blank =
            || origin.line(row) > origin.line(row - 1) + 1 || self.beginning(row - 1).is_none();
        let is_apart = !self.groups.is_empty() && (has_title || follows_blank());
        if is_repeat && (!has_title || self.columns.symbols.is_some() || self.continues(row)) {
            self.outsiders.clear();
        } else if is_apart && self.heads_table(row) && !self.continues(row) {
            (self.second_table, self.outsiders) = (Some(origin.line(row)), Vec::new());
        } else if self.looks_like_data(row) || self.outsiders.len() == LONGEST_FOOTER {
            if !origin.ragged.contains_key(&row) && self.looks_like_data(row) {
                self.group(row, 0)?;
            }
            self.outsiders.push(row);
            self.blame_outsiders()?;
        } else {
            self.outsiders.push(row);
        }
        Ok(())
    }

    /// Whether a row has words beyond its first column and no numbers, and the next row has some.
    fn heads_table(&self, row: u32) -> bool {
        let contents =
            |row| self.columns.layout.headings.iter().map(move |one| self.content(one.cells.get(row)));
        let has_numbers =
            |row| row < self.columns.layout.height && contents(row).any(|it| it == Content::Number);
        contents(row).skip(1).any(|content| content == Content::Word)
            && !has_numbers(row)
            && has_numbers(row + 1)
    }

    /// Whether the dates go on after a row in the way that they ran before it.
    fn continues(&self, row: u32) -> bool {
        let (calendar, before) =
            (self.columns.calendar, self.groups.last().map_or(&[][..], |last| &last.rows));
        let Some(&last) = before.last().filter(|_| row + 1 < self.columns.layout.height) else {
            return false;
        };
        let onward = if calendar.runs_backwards(before) { [last, row + 1] } else { [row + 1, last] };
        self.is_data(row + 1) && calendar.runs_backwards(&onward)
    }

    /// Whether a row that is no observation was meant as one, which a footer was not.
    fn looks_like_data(&self, row: u32) -> bool {
        let Columns { layout, calendar, .. } = self.columns;
        let (first, value) = (layout.headings[0].cells.get(row).text(), self.values[0].cells.get(row));
        let (is_dated, is_number) = (calendar.stamp(row).is_some(), number(value).is_some());
        let is_sentence = first.starts_with(char::is_alphabetic) && first.contains([' ', ':', '：']);
        let is_prose = is_sentence && !self.by_spelling.contains_key(&standard(&first));
        let is_figure = value.text().starts_with(|c: char| c.is_numeric() || c == '-');
        match (calendar.columns.first(), layout.origin.ragged.get(&row)) {
            (None, ragged) => is_figure && !is_prose && !(is_number && ragged.is_none()),
            (_, None) => has_digit(&self.date(row)) && has_digit(&value.text()) && (is_number || !is_prose),
            (Some(&date), _) if is_prose => is_dated && date == 0,
            (_, Some(&(fields, _))) => is_dated && fields > 1 || is_number && has_digit(&self.date(row)),
        }
    }

    /// A fault costs only its symbol, if that is known.
    fn blame_outsiders(&mut self) -> Result<()> {
        let Columns { layout, calendar, .. } = self.columns;
        for row in std::mem::take(&mut self.outsiders) {
            let fault = match self.values[0].cells.get(row) {
                _ if !calendar.columns.is_empty() => not_a_date(&self.date(row), &layout.style),
                value if number(value).is_some() => refusal!("a total stands among the rows", "remove it"),
                value => not_a_number(value, &self.values[0].title()),
            };
            let error = layout.origin.refuse_ragged(row).err().unwrap_or(layout.origin.blame(row, fault));
            let group = self.symbol(row).and_then(|symbol| self.by_spelling.get(&standard(&symbol)));
            self.groups[*group.ok_or_else(|| error.clone())?].fault.get_or_insert(error);
        }
        Ok(())
    }

    fn symbol(&self, row: u32) -> Option<String> {
        Some(match self.columns.symbols?.cells.get(row) {
            Cell::Number(code) => format!("{code:00$}", self.columns.layout.origin.code_digits),
            cell => cell.text().into(),
        })
    }

    /// The group of a row's symbol, which may be new, with room for `count` rows.
    #[cold]
    fn group(&mut self, row: u32, count: usize) -> Result<usize> {
        let (symbol, origin) = (self.symbol(row), self.columns.layout.origin);
        let spelling = standard(symbol.as_deref().unwrap_or(""));
        let group = *self.by_spelling.entry(spelling).or_insert(self.groups.len());
        if symbol.as_deref() == Some("") {
            return Err(origin.blame(row, refusal!("the row has no symbol", "fill it in on every row")));
        } else if group == MOST_SYMBOLS {
            return Err(refusal!(
                "there are more symbols than the limit of {MOST_SYMBOLS}",
                "split the file"
            ));
        } else if group == self.groups.len() {
            self.groups.push(Group { symbol, rows: Vec::with_capacity(count), fault: None });
        } else if symbol < self.groups[group].symbol {
            // Capitals and ASCII sort first, whichever spelling came first.
            self.groups[group].symbol = symbol;
        }
        Ok(group)
    }
}

/// A slip in case or width makes no new symbol.
fn standard(symbol: &str) -> String {
    plain(symbol).trim_end_matches('.').to_uppercase()
}
