//! What a table's columns are called, and what they hold.

use std::collections::{BTreeSet, HashMap};

use super::cells::Cells;
use crate::read::cell::{Cell, has_digit};
use crate::read::content::Content;
use crate::read::dates::DateStyle;
use crate::read::error::{NAMES, Result, listed, refusal, suggestion};
use crate::read::names::{Name, Role, key};
use crate::read::numbers::{any_number, is_missing};
use crate::read::table::{Header, TextRow};

/// How many rows around the header may add to its names.
const MOST_HEADER_ROWS: usize = 12;

pub(super) struct Heading<'a> {
    /// The cell of the header row; empty without one.
    pub(super) label: String,
    /// The cells of the other rows above the data, one for each.
    pub(super) other_labels: Vec<&'a str>,
    pub(super) name: Option<Name>,
    pub(super) content: Content,
    /// The first cells that are not missing.
    pub(super) sample: Vec<Cell<'a>>,
}

impl Heading<'_> {
    pub(super) fn role(&self) -> Option<Role> {
        self.name.as_ref().map(|name| name.role)
    }

    pub(super) fn qualifier(&self) -> &str {
        self.name.as_ref().map_or("", |name| &name.qualifier)
    }

    /// It has a label, but none of the usual names.
    pub(super) fn is_unknown(&self) -> bool {
        self.name.is_none() && !self.label.is_empty()
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = f64> {
        self.sample.iter().filter_map(|&cell| number(cell))
    }

    pub(super) fn has_decimals(&self) -> bool {
        self.numbers().any(|number| number.fract() != 0.0)
    }

    /// Whether most of its first cells pass a test.
    pub(super) fn mostly(&self, test: impl Fn(Cell) -> bool) -> bool {
        2 * self.sample.iter().take(100).filter(|&&cell| test(cell)).count() > self.sample.len().min(100)
    }

    /// The number of different cells in the sample.
    pub(super) fn variety(&self) -> usize {
        self.sample.iter().map(|cell| cell.text()).collect::<BTreeSet<_>>().len()
    }
}

/// Under either decimal mark.
pub(super) fn number(cell: Cell) -> Option<f64> {
    match cell {
        Cell::Number(number) => Some(number),
        Cell::Text(text) => any_number(text),
        _ => None,
    }
}

pub(super) struct Layout<'a> {
    pub(super) headings: Vec<Heading<'a>>,
    pub(super) cells: &'a [Cells],
}

impl<'a> std::ops::Index<usize> for Layout<'a> {
    type Output = Heading<'a>;

    fn index(&self, column: usize) -> &Heading<'a> {
        &self.headings[column]
    }
}

impl<'a> Layout<'a> {
    pub(super) fn new(header: &'a Header, cells: &'a [Cells], style: &DateStyle) -> Self {
        let near = &header.others[header.others.len().saturating_sub(MOST_HEADER_ROWS)..];
        let below: Vec<&TextRow> =
            near.iter().filter(|row| header.line.is_some_and(|line| row.line > line)).collect();
        let mut headings: Vec<Heading> = Vec::new();
        for column in 0..cells.len() {
            let mut label = header.labels.get(column).cloned().unwrap_or_default();
            // A merged cell has its text in its first column only.
            if label.is_empty() && column > 1 && below.iter().any(|row| !row.cell(column).is_empty()) {
                label.clone_from(&headings[column - 1].label);
            }
            let is_present = |cell: &Cell| match cell {
                Cell::Text(text) => has_digit(text) || !is_missing(text),
                cell => *cell != Cell::Empty,
            };
            let sample: Vec<Cell> = cells[column]
                .all()
                .filter(is_present)
                .take((100_000 / cells.len()).clamp(50, 1000))
                .collect();
            let contents: Vec<Content> = sample.iter().map(|&cell| Content::of(cell, style)).collect();
            let count = |content: &Content| contents.iter().filter(|other| *other == content).count();
            headings.push(Heading {
                name: name_from(&label, below.iter().map(|row| row.cell(column))),
                label,
                other_labels: near.iter().map(|row| row.cell(column)).collect(),
                content: [Content::Word, Content::Date, Content::Number]
                    .into_iter()
                    .max_by_key(count)
                    .filter(|_| !sample.is_empty())
                    .unwrap_or(Content::Nothing),
                sample,
            });
        }
        Self { headings, cells }
    }

    /// Each name is for the column in its place, or is `old=new`, where `old` is a header or a column's number.
    pub(super) fn rename(&mut self, names: &[String]) -> Result<()> {
        let mut renamed = HashMap::new();
        for (place, name) in names.iter().enumerate().filter(|(_, name)| !name.trim().is_empty()) {
            let place = (place + 1).to_string();
            let (old, new) = name.rsplit_once('=').unwrap_or((&place, name));
            let by_header =
                self.columns().find(|&column| name.contains('=') && key(&self[column].label) == key(old));
            let by_number =
                old.trim().parse().ok().and_then(|number: usize| self.columns().nth(number.checked_sub(1)?));
            let column = by_header.or(by_number).ok_or_else(|| {
                let nearest = suggestion(old, self.headings.iter().map(|heading| &*heading.label));
                let (all, count) = (self.titles(self.columns()), self.headings.len());
                refusal!(
                    "there is no column {old} to call {new}",
                    "{nearest}give {NAMES} only these {count}: {all}"
                )
            })?;
            renamed.insert(column, new.trim());
        }
        // A name that the user gives outranks any header that means the same.
        let roles: Vec<Role> = renamed.values().filter_map(|name| Some(Name::of(name)?.role)).collect();
        for (column, heading) in self.headings.iter_mut().enumerate() {
            if let Some(&name) = renamed.get(&column) {
                (heading.label, heading.name) = (name.into(), Name::of(name));
            } else if let Some(name) = heading.name.as_mut().filter(|name| roles.contains(&name.role)) {
                name.role = Role::Other;
            }
        }
        Ok(())
    }

    /// Among other tickers, LOW is not a low, T not a time, and NAV not a close. A table with a
    /// column of symbols has none in its header.
    pub(super) fn forget_names_of_tickers(&mut self) {
        let prices = self
            .columns()
            .skip(1)
            .filter(|&column| !self[column].label.is_empty() && self[column].has_decimals());
        let (unknown, known): (Vec<usize>, Vec<usize>) =
            prices.partition(|&column| self[column].is_unknown());
        let is_ticker = |label: &str| label.len() <= 4 && label.bytes().all(|byte| byte.is_ascii_uppercase());
        let has_close = known.iter().any(|&column| self[column].role() == Some(Role::Close));
        if self.best(Role::Symbol, |column| !self[column].has_decimals()).is_none()
            && known.iter().all(|&column| is_ticker(&self[column].label))
            && unknown.len() >= known.len() * if has_close { 4 } else { 1 }
        {
            known.into_iter().for_each(|column| self.headings[column].name = None);
        }
    }

    /// Beside other series, "Copper price" and "Money supply" are titles, and no close or amount. A true name
    /// stands alone, has only a unit in brackets, or shares its qualifier, as in `AAPL.Open` and `AAPL.Close`.
    pub(super) fn forget_names_in_titles(&mut self) {
        let numeric: Vec<usize> =
            self.columns().filter(|&column| self[column].content == Content::Number).collect();
        let mut sharers: HashMap<&str, usize> = HashMap::new();
        numeric.iter().for_each(|&column| *sharers.entry(self[column].qualifier()).or_default() += 1);
        let is_title = |&column: &usize| {
            let name =
                self[column].name.as_ref().filter(|name| !name.qualifier.is_empty() && !name.is_bracketed);
            name.is_some_and(|name| sharers[&*name.qualifier] == 1 || name.is_weak())
        };
        let (titles, others): (Vec<usize>, Vec<usize>) = numeric.into_iter().partition(is_title);
        let is_price = |&column: &usize| self[column].name.as_ref().is_some_and(Name::is_price);
        if others.iter().any(|&column| self[column].is_unknown()) && !others.iter().any(is_price) {
            titles.into_iter().for_each(|column| self.headings[column].name = None);
        }
    }

    pub(super) fn columns(&self) -> std::ops::Range<usize> {
        0..self.headings.len()
    }

    /// Its name, for the user.
    pub(super) fn title(&self, column: usize) -> String {
        match &*self[column].label {
            "" => format!("column {}", column + 1),
            label => label.split_whitespace().collect::<Vec<_>>().join(" "),
        }
    }

    pub(super) fn titles(&self, columns: impl IntoIterator<Item = usize>) -> String {
        listed(columns.into_iter().map(|column| self.title(column)))
    }

    /// The best-ranked column of a role that is not empty, among those that `admit` lets through.
    pub(super) fn best(&self, role: Role, admit: impl Fn(usize) -> bool) -> Option<usize> {
        let named = self.columns().filter(|&column| self[column].role() == Some(role));
        let admitted = named.filter(|&column| self[column].content != Content::Nothing && admit(column));
        admitted.min_by_key(|&column| self[column].name.as_ref().map(|name| name.rank))
    }
}

/// Rows below the header may name the date, or repeat the names in another language. They also give
/// units and frequencies, where 日 means daily and is no name.
fn name_from<'a>(label: &str, below: impl Iterator<Item = &'a str>) -> Option<Name> {
    let below: Vec<Name> = below.filter_map(Name::of).filter(|name| name.qualifier.is_empty()).collect();
    let date = below.iter().find(|name| name.role == Role::Date).cloned();
    let translated =
        below.into_iter().find(|name| name.is_price() || matches!(name.role, Role::Symbol | Role::Volume));
    date.or_else(|| Name::of(label)).or(translated)
}
