//! What a table's columns are called, and what they hold.

use std::collections::{HashMap, HashSet};

use super::cells::Cells;
use crate::read::error::{NAMES, Result, listed, refusal, suggestion};
use crate::read::notation::{Cell, Content, DateStyle, Name, Role, has_digit, is_missing, key, number};
use crate::read::table::{Header, Origin, TextRow};

pub(super) struct Heading<'a> {
    /// Its place, from 0.
    pub(super) column: usize,
    /// The cell of the header row; empty without one.
    pub(super) label: String,
    /// The cells of the nearest other rows above the data, one for each.
    pub(super) other_labels: Vec<&'a str>,
    pub(super) name: Option<Name>,
    pub(super) content: Content,
    pub(super) cells: &'a Cells,
    /// The first cells that are not missing.
    pub(super) sample: Vec<Cell<'a>>,
}

impl Heading<'_> {
    /// Its name, for the user.
    pub(super) fn title(&self) -> String {
        match &*self.label {
            "" => format!("column {}", self.column + 1),
            label => label.split_whitespace().collect::<Vec<_>>().join(" "),
        }
    }

    pub(super) fn is(&self, test: impl Fn(&Name) -> bool) -> bool {
        self.name.as_ref().is_some_and(test)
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
        HashSet::<&Cell>::from_iter(&self.sample).len()
    }
}

pub(super) fn titles<'a>(headings: impl IntoIterator<Item = &'a Heading<'a>>) -> String {
    listed(headings.into_iter().map(Heading::title))
}

pub(super) struct Layout<'a> {
    pub(super) headings: Vec<Heading<'a>>,
    pub(super) origin: &'a Origin,
    pub(super) style: DateStyle,
    pub(super) height: u32,
}

impl<'a> Layout<'a> {
    pub(super) fn new(header: &'a Header, all: &'a [Cells], origin: &'a Origin, style: DateStyle) -> Self {
        let near = &header.others[header.others.len().saturating_sub(12)..];
        let below = Vec::from_iter(near.iter().filter(|row| header.line.is_some_and(|line| row.line > line)));
        let is_present =
            |cell: &Cell| !matches!(cell, Cell::Text(text) if !has_digit(text) && is_missing(text));
        let mut headings: Vec<Heading> = Vec::new();
        for (column, cells) in all.iter().enumerate() {
            let mut label = header.labels.get(column).cloned().unwrap_or_default();
            // A merged cell has its text in its first column only.
            if label.is_empty() && column > 1 && below.iter().any(|row| !row.cell(column).is_empty()) {
                label.clone_from(&headings[column - 1].label);
            }
            let present = cells.all().filter(|cell| *cell != Cell::Empty && is_present(cell));
            let sample: Vec<Cell> = present.take((100_000 / all.len()).clamp(50, 1000)).collect();
            let content = Content::most(sample.iter().map(|&cell| Content::of(cell, &style)));
            let other_labels = near.iter().map(|row| row.cell(column)).collect();
            let name = name_from(&label, &below, column);
            headings.push(Heading { column, label, other_labels, name, content, cells, sample });
        }
        Self { headings, origin, style, height: all.first().map_or(0, Cells::height) }
    }

    /// Each name is for the column in its place, or is `old=new`, where `old` is a header or a column's
    /// number.
    pub(super) fn rename(&mut self, names: &[String]) -> Result<()> {
        let mut renamed = HashMap::new();
        for (place, name) in (1..).zip(names).filter(|(_, name)| !name.trim().is_empty()) {
            let (place, all) = (format!("{place}"), || self.headings.iter());
            let (old, new) = name.rsplit_once('=').unwrap_or((&place, name));
            let by_header = all().find(|one| name.contains('=') && key(&one.label) == key(old));
            let heading = by_header.or(all().find(|one| old.trim().parse() == Ok(one.column + 1)));
            let heading = heading.ok_or_else(|| {
                let (nearest, all) = (suggestion(old, all().map(|one| &*one.label)), titles(all()));
                refusal!("there is no column {old} to call {new}", "{nearest}give {NAMES} only these: {all}")
            })?;
            renamed.insert(heading.column, new.trim());
        }
        // A name that the user gives outranks any header that means the same.
        let roles: Vec<Role> = renamed.values().filter_map(|name| Some(Name::of(name)?.role)).collect();
        for heading in &mut self.headings {
            if let Some(&name) = renamed.get(&heading.column) {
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
        let has_symbols = self.best(Role::Symbol, |one| !one.has_decimals()).is_some();
        let prices =
            self.headings.iter_mut().skip(1).filter(|one| !one.label.is_empty() && one.has_decimals());
        let (unknown, known): (Vec<_>, Vec<_>) = prices.partition(|one| one.is_unknown());
        let is_ticker = |label: &str| label.len() <= 4 && label.bytes().all(|byte| byte.is_ascii_uppercase());
        let has_close = known.iter().any(|one| one.is(|name| name.role == Role::Close));
        let are_few = unknown.len() >= known.len() * if has_close { 4 } else { 1 };
        if !has_symbols && are_few && known.iter().all(|one| is_ticker(&one.label)) {
            known.into_iter().for_each(|one| one.name = None);
        }
    }

    /// Beside other series, "Copper price" and "Money supply" are titles, and no close or amount. A true name
    /// stands alone, has only a unit in brackets, or shares its qualifier, as in `AAPL.Open` and
    /// `AAPL.Close`.
    pub(super) fn forget_names_in_titles(&mut self) {
        let mut sharers: HashMap<String, usize> = HashMap::new();
        self.headings.iter().for_each(|one| *sharers.entry(one.qualifier().into()).or_default() += 1);
        let is_loose = |name: &Name| !name.is_bracketed && (sharers[&name.qualifier] == 1 || name.is_weak());
        let numeric = self.headings.iter_mut().filter(|one| one.content == Content::Number);
        let (titles, rest): (Vec<_>, Vec<_>) =
            numeric.partition(|one| !one.qualifier().is_empty() && one.is(is_loose));
        if rest.iter().any(|one| one.is_unknown()) && !rest.iter().any(|one| one.is(Name::is_price)) {
            titles.into_iter().for_each(|one| one.name = None);
        }
    }

    pub(super) fn holding(&self, content: Content) -> impl Iterator<Item = &Heading<'a>> {
        self.headings.iter().filter(move |one| one.content == content)
    }

    /// The best-ranked column of a role that is not empty, among those that `admit` lets through.
    pub(super) fn best(&self, role: Role, admit: impl Fn(&Heading) -> bool) -> Option<&Heading<'a>> {
        let named = self.headings.iter().filter(|one| one.is(|name| name.role == role));
        let admitted = named.filter(|one| one.content != Content::Nothing && admit(one));
        admitted.min_by_key(|one| one.name.as_ref().map(|name| name.rank))
    }
}

/// Rows below the header may name the date, or repeat the names in another language. They also give
/// units and frequencies, where 日 means daily and is no name.
fn name_from(label: &str, below: &[&TextRow], column: usize) -> Option<Name> {
    let names =
        || below.iter().filter_map(|row| Name::of(row.cell(column)).filter(|name| name.qualifier.is_empty()));
    let translated = names().find(|name| name.is_price() || matches!(name.role, Role::Symbol | Role::Volume));
    names().find(|name| name.role == Role::Date).or_else(|| Name::of(label)).or(translated)
}
