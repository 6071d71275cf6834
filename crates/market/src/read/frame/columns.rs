//! Which columns hold the series to forecast.

use std::collections::{BTreeSet, HashMap};

use super::calendar::Calendar;
use super::layout::{Heading, Layout, titles};
use super::shape::{are_one_bar, symbol_column};
use crate::read::error::{
    COLUMN, NAMES, ReadError, Result, SYMBOLS, if_garbled, no_rows, refusal, suggestion,
};
use crate::read::notation::{Cell, Content, Name, Role, has_digit, key, may_be_a_rate, number};

pub(super) type Headings<'a> = Vec<&'a Heading<'a>>;

pub(super) struct Columns<'a> {
    pub(super) layout: &'a Layout<'a>,
    pub(super) calendar: &'a Calendar,
    pub(super) symbols: Option<&'a Heading<'a>>,
    /// Those that give neither a date nor the symbol.
    pub(super) usable: Headings<'a>,
}

/// By header: as typed, else in another case, else with other punctuation or in another header row.
pub(super) fn headed<'a>(wanted: &str, among: &[&'a Heading]) -> Headings<'a> {
    let bare = Some(key(wanted)).filter(|bare| !bare.is_empty());
    let tests: [&dyn Fn(&Heading) -> bool; 3] =
        [&|one| one.label == wanted, &|one| one.label.eq_ignore_ascii_case(wanted), &|one| {
            one.other_labels.iter().chain([&&*one.label]).any(|label| Some(key(label)) == bare)
        }];
    let mut matches = tests.iter().map(|test| Vec::from_iter(among.iter().copied().filter(|one| test(one))));
    matches.find(|found| !found.is_empty()).unwrap_or_default()
}

/// The columns with the best name for a role, adjusted or not as preferred: those without a qualifier,
/// or else the best for each. An empty column counts, so that no other stands in for it unseen.
pub(super) fn with_role<'a>(role: Role, prefers_adjusted: bool, among: &[&'a Heading]) -> Headings<'a> {
    let rank = |one: &Heading| {
        let name = one.name.as_ref().filter(|name| name.role == role)?;
        // "Adjusted" may also head a flag that says whether the close is, and "Price source" a remark.
        let is_flag = name.is_adjusted && one.mostly(|cell| matches!(number(cell), Some(0.0 | 1.0)));
        let may_be_words = key(&one.label) == "adjusted" || !name.qualifier.is_empty();
        let is_remark = may_be_words && one.content == Content::Word && !has_figures(one);
        (!is_flag && !is_remark).then_some((name.is_adjusted != prefers_adjusted, name.rank))
    };
    let mut ranked = Vec::from_iter(among.iter().filter_map(|&one| Some((one, rank(one)?))));
    let mut best = HashMap::new();
    for &(one, rank) in &ranked {
        best.entry(one.qualifier()).and_modify(|best| *best = rank.min(*best)).or_insert(rank);
    }
    ranked.retain(|(one, rank)| best[one.qualifier()] == *rank);
    ranked
        .into_iter()
        .map(|(one, _)| one)
        .filter(|one| one.qualifier().is_empty() || !best.contains_key(""))
        .collect()
}

/// By header, or else by a usual name for what the column holds.
pub(super) fn find<'a>(wanted: &str, among: &[&'a Heading]) -> Headings<'a> {
    let headed = headed(wanted, among);
    let name = Name::of(wanted).filter(|name| name.qualifier.is_empty() && name.role.is_measure());
    let Some(name) = name.filter(|_| headed.is_empty()) else { return headed };
    let mut found = with_role(name.role, name.is_adjusted, among);
    found.retain(|one| !name.is_adjusted || one.is(|found| found.is_adjusted));
    // "Turnover" is said both of the amount traded and of the share of the stock.
    found.extend(
        with_role(Role::TurnoverRate, false, among).into_iter().filter(|_| key(wanted) == "turnover"),
    );
    found
}

impl<'a> Columns<'a> {
    pub(super) fn new(layout: &'a Layout, calendar: &'a Calendar) -> Self {
        let is_free = |one: &Heading| !calendar.columns.contains(&one.column) && one.content != Content::Date;
        let symbols = symbol_column(layout, is_free, calendar.has_dates);
        let is_usable = |one: &&Heading| is_free(one) && symbols.is_none_or(|it| it.column != one.column);
        Self { layout, calendar, symbols, usable: layout.headings.iter().filter(is_usable).collect() }
    }

    /// Unless the user lists symbols, several columns must look like several symbols.
    pub(super) fn values(&self, wanted: Option<&str>, expects_symbols: bool) -> Result<Headings<'a>> {
        if let Some(wanted) = wanted {
            let found = find(wanted, &self.usable);
            // "value" is what a series without a name is called, and a bare column may be a close.
            let is_bare = key(wanted) == "close" && self.usable.iter().all(|one| one.label.is_empty());
            // A symbol's name stands for its close, in a table with several columns for each.
            match with_role(Role::Close, true, &found) {
                close if close.len() == 1 => return Ok(close),
                _ if !found.is_empty() => return Ok(found),
                _ if wanted == "value" || is_bare => {}
                _ => return Err(self.absent(wanted, &format!("set {COLUMN} to one of"))),
            }
        }
        let values = self.usual_values()?;
        let are_closes = values.iter().all(|one| one.is(|name| name.role == Role::Close && !name.is_weak()));
        let doubt = match values.len() > 1 && !expects_symbols {
            true if are_one_bar(&values) => "these behave as the prices of one symbol",
            true if !self.calendar.has_dates && !are_closes => "without dates, these need not be symbols",
            _ => return Ok(values),
        };
        Err(undecided(doubt, &values))
    }

    /// The adjusted close, else the close, else the only column of numbers, else one for each symbol.
    fn usual_values(&self) -> Result<Headings<'a>> {
        let mut numeric = self.usable.clone();
        numeric.retain(|one| one.content == Content::Number);
        let is_key = |one: &&Heading| counts_rows(one) || one.is(|name| name.role < Role::Symbol);
        if !numeric.iter().all(is_key) {
            numeric.retain(|one| !is_key(one));
        }
        let named = [with_role(Role::Close, true, &self.usable), with_role(Role::Value, false, &numeric)];
        if let Some(values) = named.into_iter().find(|values| !values.is_empty()) {
            let is_alone = numeric.len() > 1 && numeric.iter().filter(|one| !one.is_unknown()).count() == 1;
            let is_doubtful = is_alone && may_be_a_rate(&values[0].label);
            return if is_doubtful { Err(undecided(NO_CLOSE, &numeric)) } else { Ok(values) };
        }
        let mut unknown = Vec::from_iter(numeric.iter().copied().filter(|one| one.is_unknown()));
        let has = |test: fn(&Name) -> bool| numeric.iter().any(|one| one.is(test));
        match (&numeric[..], unknown.len()) {
            ([], _) => Err(no_rows()),
            (_, count @ 1..) if !has(|_| true) => {
                // A column that is empty or unreadable is a symbol too, to be refused by name.
                let is_faulty =
                    |one: &Heading| one.content == Content::Nothing && count > 1 || has_figures(one);
                unknown.extend(self.usable.iter().filter(|one| one.is_unknown() && is_faulty(one)));
                Ok(unknown)
            }
            ([only], _) if !only.is(|name| name.role == Role::PreviousClose) => Ok(numeric),
            (_, 1) if !has(Name::is_price) => Ok(unknown),
            (_, 0) if !has(|_| true) => Err(refusal!(
                "there is no header to tell which of the columns of numbers to forecast",
                "name them with {NAMES}, such as date,open,high,low,close; a number with a comma needs quotes"
            )),
            _ => Err(undecided(NO_CLOSE, &numeric)),
        }
    }

    /// Every column's symbol, from the part of the headers in which the `values` all differ, and whether
    /// that part is the label. A column that belongs to none has an empty one.
    pub(super) fn owners(&self, values: &[&Heading]) -> Option<(Vec<String>, bool)> {
        let all = &self.layout.headings;
        let qualifiers = all.iter().map(|one| one.qualifier().to_owned()).collect();
        let titles = all.iter().map(|one| if one.name.is_none() { one.title() } else { "".into() }).collect();
        let other_rows = (0..all[0].other_labels.len()).map(|row| {
            // A merged cell has its text in its first column only.
            let mut labels = Vec::from_iter(all.iter().map(|one| one.other_labels[row].to_owned()));
            for at in (1..all.len()).filter(|&at| all[at].other_labels[row].is_empty()) {
                labels[at] = labels[at - 1].clone();
            }
            (labels, false)
        });
        [(qualifiers, true), (titles, true)].into_iter().chain(other_rows).find(|(owners, _)| {
            let of_values = values.iter().map(|one| &owners[one.column]).filter(|owner| !owner.is_empty());
            BTreeSet::from_iter(of_values).len() == values.len()
        })
    }

    pub(super) fn absent(&self, wanted: &str, advice: &str) -> ReadError {
        let nearest = suggestion(wanted, self.usable.iter().map(|one| &*one.label));
        let help = match titles(self.usable.iter().copied().filter(|one| !one.label.is_empty())) {
            all if all.is_empty() => format!("the file has no header: name its columns with {NAMES}"),
            all => format!("{nearest}{advice} {all}"),
        };
        ReadError {
            missing_column: Some(wanted.into()),
            ..refusal!("there is no column {wanted:?}", "{help}")
        }
    }
}

pub(super) const NO_CLOSE: &str = "no one column is plainly the close";

pub(super) fn undecided(doubt: &str, candidates: &[&Heading]) -> ReadError {
    let all = titles(candidates.iter().copied());
    let or_encoding = if_garbled(&all);
    refusal!("{doubt}: {all}", "choose one with {COLUMN}, or set {NAMES} or {SYMBOLS}{or_encoding}")
}

/// Words that were meant as numbers, such as "12.5 lb".
fn has_figures(heading: &Heading) -> bool {
    let is_figure =
        |text: &str| has_digit(text) && !text.starts_with(char::is_alphabetic) && !text.contains(':');
    heading.content == Content::Word
        && heading.mostly(|cell| matches!(cell, Cell::Text(text) if is_figure(text)))
}

/// A first column that goes up or down by one, such as the index of a data frame.
fn counts_rows(heading: &Heading) -> bool {
    let goes_by = |step: f64| heading.numbers().zip(heading.numbers().skip(1)).all(|(a, b)| b - a == step);
    let is_unnamed = matches!(key(&heading.label).as_str(), "" | "index");
    heading.column == 0 && (goes_by(1.0) || goes_by(-1.0)) && (is_unnamed || heading.sample.len() >= 10)
}
