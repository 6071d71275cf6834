//! Which rows are observations, and whose.

use std::collections::HashMap;

use super::calendar::{self, Calendar, not_a_date};
use super::layout::{Layout, number};
use crate::read::cell::{Cell, has_digit, is_in, plain};
use crate::read::content::Content;
use crate::read::dates::DateStyle;
use crate::read::error::{DECIMAL, ReadError, Result, if_garbled, quoted, refusal};
use crate::read::names::key;
use crate::read::numbers::Mark;
use crate::read::table::Origin;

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

#[derive(Default)]
pub(super) struct Rows {
    pub(super) groups: Vec<Group>,
    /// The rows that are no observations: a footer if no data follows them, and faults otherwise.
    pub(super) outsiders: Vec<u32>,
    /// The line of another table's header, where the reading stopped.
    pub(super) second_table: Option<u32>,
    by_spelling: HashMap<String, usize>,
}

pub(super) struct Sorter<'a> {
    pub(super) layout: &'a Layout<'a>,
    pub(super) origin: &'a Origin,
    pub(super) calendar: &'a Calendar,
    pub(super) style: &'a DateStyle,
    pub(super) symbols: Option<usize>,
    pub(super) values: Vec<usize>,
    pub(super) height: u32,
}

impl Sorter<'_> {
    pub(super) fn sort(&self) -> Result<Rows> {
        let spellings = self.symbols.map(|column| self.layout.cells[column].distinct());
        let mut groups = vec![None; spellings.as_ref().map_or(1, |spellings| spellings.firsts.len())];
        let mut rows = Rows::default();
        for row in 0..self.height {
            if !self.is_data(row) {
                self.set_aside(row, &mut rows)?;
                if rows.second_table.is_some() {
                    break;
                }
                continue;
            } else if !rows.outsiders.is_empty() {
                self.blame_outsiders(&mut rows)?;
            }
            let known =
                &mut groups[spellings.as_ref().map_or(0, |spellings| spellings.ids[row as usize] as usize)];
            let group = match *known {
                Some(group) => group,
                None => *known.insert(self.group(row, &mut rows)?),
            };
            rows.groups[group].rows.push(row);
        }
        if rows.groups.is_empty() {
            self.blame_outsiders(&mut rows)?;
        }
        Ok(rows)
    }

    fn cell(&self, column: usize, row: u32) -> Cell<'_> {
        self.layout.cells[column].get(row)
    }

    /// Without a date to tell by, a row is data if it has a value and is no total.
    #[inline]
    fn is_data(&self, row: u32) -> bool {
        let is_total = || matches!(self.cell(0, row), Cell::Text(text) if self.symbols != Some(0) && !has_digit(text) && is_in(TOTALS, &key(text)));
        let is_value = |&column: &usize| {
            matches!(Content::of(self.cell(column, row), self.style), Content::Number | Content::Nothing)
        };
        !self.origin.ragged.contains_key(&row)
            && self.calendar.stamp(row).is_some()
            && (!self.calendar.columns.is_empty() || self.values.iter().any(is_value) && !is_total())
    }

    /// How a row begins. The first column is where comments and totals show.
    pub(super) fn beginning(&self, row: u32) -> Option<String> {
        let columns = [0]
            .into_iter()
            .chain(self.calendar.columns.iter().chain(&self.symbols).chain(&self.values).copied());
        columns
            .map(|column| self.cell(column, row))
            .find(|cell| *cell != Cell::Empty)
            .map(|cell| cell.text().into())
    }

    /// Skips blank rows, comments and repeated headers, and stops at a second table. Any other row is a fault,
    /// at once if it looks like data, and otherwise when data follows.
    #[cold]
    fn set_aside(&self, row: u32, rows: &mut Rows) -> Result<()> {
        let is_comment = |text: &String| {
            text.starts_with('#') && !text.starts_with("###") && Mark::Point.value(Cell::Text(text)).is_none()
        };
        if self.beginning(row).is_none_or(|text| is_comment(&text)) {
            return Ok(());
        }
        let is_repeat = self.cell(self.values[0], row).text() == self.layout[self.values[0]].label
            && !self.layout[self.values[0]].label.is_empty();
        let has_title = !rows.outsiders.is_empty();
        let is_apart = has_title
            || row > 0 && self.origin.line(row) > self.origin.line(row - 1) + 1
            || row > 0 && self.beginning(row - 1).is_none();
        if is_repeat && (!has_title || self.symbols.is_some() || self.continues(row, rows)) {
            rows.outsiders.clear();
        } else if is_apart && !rows.groups.is_empty() && self.heads_table(row) && !self.continues(row, rows) {
            rows.second_table = Some(self.origin.line(row));
            rows.outsiders.clear();
        } else {
            let looks_like_data = self.looks_like_data(row, rows);
            if looks_like_data && !self.origin.ragged.contains_key(&row) {
                self.group(row, rows)?;
            }
            rows.outsiders.push(row);
            if looks_like_data || rows.outsiders.len() > LONGEST_FOOTER {
                self.blame_outsiders(rows)?;
            }
        }
        Ok(())
    }

    /// Whether a row has words beyond its first column and no numbers, and the next row has some.
    fn heads_table(&self, row: u32) -> bool {
        let has = |row, content, first| {
            self.layout
                .columns()
                .skip(first)
                .any(|column| Content::of(self.cell(column, row), self.style) == content)
        };
        row + 1 < self.height
            && has(row, Content::Word, 1)
            && !has(row, Content::Number, 0)
            && has(row + 1, Content::Number, 0)
    }

    /// Whether the dates go on after a row in the way that they ran before it.
    fn continues(&self, row: u32, rows: &Rows) -> bool {
        let stamp = |row: Option<&u32>| Some(self.calendar.stamp(*row?)?.local);
        let ends =
            rows.groups.last().and_then(|group| stamp(group.rows.first()).zip(stamp(group.rows.last())));
        let next = stamp(Some(&(row + 1)).filter(|&&next| next < self.height && self.is_data(next)));
        ends.zip(next).is_some_and(|((first, last), next)| next != last && (next > last) == (last >= first))
    }

    /// Whether a row that is no observation was meant as one, which a footer was not.
    fn looks_like_data(&self, row: u32, rows: &Rows) -> bool {
        let (first, value) = (self.cell(0, row).text(), self.cell(self.values[0], row));
        let (is_dated, is_number) = (self.calendar.stamp(row).is_some(), number(value).is_some());
        let is_prose = first.starts_with(char::is_alphabetic)
            && first.contains([' ', ':', '：'])
            && !rows.by_spelling.contains_key(&standard(&first));
        let has_date = has_digit(&calendar::text(self.layout.cells, &self.calendar.columns, row));
        match (self.calendar.columns.first(), self.origin.ragged.get(&row)) {
            (None, ragged) => {
                value.text().starts_with(|c: char| c.is_numeric() || c == '-')
                    && !is_prose
                    && !(is_number && ragged.is_none())
            }
            (_, None) => has_date && has_digit(&value.text()) && (is_number || !is_prose),
            (Some(&date), _) if is_prose => is_dated && date == 0,
            (_, Some(&(fields, _))) => is_dated && fields > 1 || is_number && has_date,
        }
    }

    /// A fault costs only its symbol, if that is known.
    fn blame_outsiders(&self, rows: &mut Rows) -> Result<()> {
        for row in rows.outsiders.drain(..) {
            let value = self.cell(self.values[0], row);
            let error =
                self.origin.refuse_ragged(row).err().unwrap_or_else(|| match &self.calendar.columns[..] {
                    [] if number(value).is_some() => {
                        refusal!("a total stands among the rows", "remove the row")
                    }
                    [] => not_a_number(value, &self.layout.title(self.values[0])),
                    columns => not_a_date(&calendar::text(self.layout.cells, columns, row), self.style),
                });
            let error = if error.place.is_empty() { self.origin.blame(row, error) } else { error };
            let group = self.symbol(row).and_then(|symbol| rows.by_spelling.get(&standard(&symbol)));
            let Some(&group) = group else { return Err(error) };
            rows.groups[group].fault.get_or_insert(error);
        }
        Ok(())
    }

    fn symbol(&self, row: u32) -> Option<String> {
        Some(match self.cell(self.symbols?, row) {
            Cell::Number(code) => format!("{code:00$}", self.origin.code_digits),
            cell => cell.text().into(),
        })
    }

    /// The group of a row's symbol, which may be new.
    #[cold]
    fn group(&self, row: u32, rows: &mut Rows) -> Result<usize> {
        let symbol = self.symbol(row);
        if symbol.as_deref() == Some("") {
            return Err(self.origin.blame(row, refusal!("the row has no symbol", "fill it in on every row")));
        }
        let group =
            *rows.by_spelling.entry(standard(symbol.as_deref().unwrap_or(""))).or_insert(rows.groups.len());
        if group == MOST_SYMBOLS {
            return Err(refusal!(
                "there are more symbols than the limit of {MOST_SYMBOLS}",
                "split the file"
            ));
        } else if group == rows.groups.len() {
            rows.groups.push(Group { symbol, ..Group::default() });
        } else if symbol < rows.groups[group].symbol {
            // Capitals and ASCII sort first, whichever spelling came first.
            rows.groups[group].symbol = symbol;
        }
        Ok(group)
    }
}

/// A slip in case or width makes no new symbol.
fn standard(symbol: &str) -> String {
    plain(symbol).trim_end_matches('.').to_uppercase()
}

pub(super) fn not_a_number(cell: Cell, title: &str) -> ReadError {
    let (text, title) = (quoted(&cell.text()), quoted(title));
    let or_encoding = if_garbled(&text);
    match Mark::proved_by(&cell.text()) {
        Some(_) => refusal!(
            "{text} in {title} has another decimal mark than the other numbers",
            "write all alike, or set {DECIMAL}"
        ),
        None => refusal!("{text} in {title} is not a number", "correct or empty the cell{or_encoding}"),
    }
}
