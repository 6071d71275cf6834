//! Which columns hold the series to forecast.

use std::collections::{BTreeSet, HashMap};

use super::layout::{Layout, number};
use crate::read::cell::{Cell, has_digit};
use crate::read::content::{Content, no_rows};
use crate::read::error::{
    COLUMN, NAMES, ReadError, Result, SYMBOLS, if_garbled, quoted, refusal, suggestion,
};
use crate::read::names::{Name, Role, key};

pub(super) struct Columns<'a> {
    pub(super) layout: &'a Layout<'a>,
    /// Those that give neither a date nor the symbol.
    pub(super) usable: Vec<usize>,
    /// The user has asked for symbols, so a column for each is expected.
    pub(super) expects_symbols: bool,
    pub(super) has_dates: bool,
}

impl Columns<'_> {
    /// By header: as typed, else in another case, else with other punctuation or in another header row.
    pub(super) fn headed(&self, wanted: &str, among: &[usize]) -> Vec<usize> {
        let (layout, bare) = (self.layout, key(wanted));
        let labels =
            |column: usize| layout[column].other_labels.iter().copied().chain([&*layout[column].label]);
        let tests: [&dyn Fn(usize) -> bool; 3] = [
            &|column| layout[column].label == wanted,
            &|column| layout[column].label.eq_ignore_ascii_case(wanted),
            &|column| !bare.is_empty() && labels(column).any(|label| key(label) == bare),
        ];
        let mut matches =
            tests.iter().map(|test| among.iter().copied().filter(|&column| test(column)).collect::<Vec<_>>());
        matches.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The columns with the best name for a role, adjusted or not as preferred: those without a qualifier,
    /// or else the best for each. An empty column counts, so that no other stands in for it unseen.
    pub(super) fn with_role(&self, role: Role, prefers_adjusted: bool, among: &[usize]) -> Vec<usize> {
        let ranked = among.iter().filter_map(|&column| {
            let heading = &self.layout[column];
            let name = heading.name.as_ref().filter(|name| name.role == role)?;
            // "Adjusted" may also head a flag that says whether the close is, and "Price source" a remark.
            let is_flag = name.is_adjusted
                && heading.mostly(|cell| matches!(number(cell), Some(0.0 | 1.0)) || !has_digit(&cell.text()));
            let is_remark =
                !name.qualifier.is_empty() && heading.content == Content::Word && !self.has_figures(column);
            (!is_flag && !is_remark).then_some((
                column,
                &*name.qualifier,
                (name.is_adjusted != prefers_adjusted, name.rank),
            ))
        });
        let mut best = HashMap::new();
        ranked.clone().for_each(|(_, qualifier, rank)| {
            _ = best.entry(qualifier).and_modify(|best| *best = rank.min(*best)).or_insert(rank)
        });
        let chosen = ranked.filter(|(_, qualifier, rank)| {
            best[qualifier] == *rank && (qualifier.is_empty() || !best.contains_key(""))
        });
        chosen.map(|(column, ..)| column).collect()
    }

    /// By header, or else by a usual name for what the column holds.
    pub(super) fn find(&self, wanted: &str, among: &[usize]) -> Vec<usize> {
        let headed = self.headed(wanted, among);
        let name = Name::of(wanted).filter(|name| name.qualifier.is_empty() && name.role.is_measure());
        let Some(name) = name.filter(|_| headed.is_empty()) else { return headed };
        let mut columns = self.with_role(name.role, name.is_adjusted, among);
        columns.retain(|&column| {
            !name.is_adjusted || self.layout[column].name.as_ref().is_some_and(|found| found.is_adjusted)
        });
        if key(wanted) == "turnover" {
            // It is said both of the amount traded and of the share of the stock.
            columns.extend(self.with_role(Role::TurnoverRate, false, among));
        }
        columns
    }

    pub(super) fn wanted_values(&self, wanted: &str) -> Result<Vec<usize>> {
        let found = self.find(wanted, &self.usable);
        // "value" is what a series without a name is called, and a bare column may be a close.
        let is_bare = self.usable.iter().all(|&column| self.layout[column].label.is_empty());
        // A symbol's name stands for its close, in a table with several columns for each.
        match self.with_role(Role::Close, true, &found) {
            close if close.len() == 1 => Ok(close),
            _ if !found.is_empty() => Ok(found),
            _ if wanted == "value" || is_bare && key(wanted) == "close" => self.usual_values(),
            _ => Err(self.absent(wanted, &format!("set {COLUMN} to one of"))),
        }
    }

    /// The adjusted close, else the close, else the only column of numbers, else one for each symbol.
    pub(super) fn usual_values(&self) -> Result<Vec<usize>> {
        let layout = self.layout;
        let mut numeric: Vec<usize> =
            self.usable.iter().copied().filter(|&column| layout[column].content == Content::Number).collect();
        let is_key = |&column: &usize| {
            self.counts_rows(column) || layout[column].role().is_some_and(|role| role < Role::Symbol)
        };
        if !numeric.iter().all(is_key) {
            numeric.retain(|column| !is_key(column));
        }
        let named =
            [self.with_role(Role::Close, true, &self.usable), self.with_role(Role::Value, false, &numeric)];
        if let Some(values) = named.into_iter().find(|values| !values.is_empty()) {
            return if self.are_one_bar(&values) { Err(self.undecided(&values)) } else { Ok(values) };
        }
        let (known, mut unknown): (Vec<usize>, Vec<usize>) =
            numeric.iter().partition(|&&column| layout[column].name.is_some());
        unknown.retain(|&column| layout[column].is_unknown());
        let is_price = |&column: &usize| layout[column].name.as_ref().is_some_and(Name::is_price);
        // A column that is empty or unreadable is a symbol too, to be refused by name.
        let is_faulty = |column: usize| {
            layout[column].is_unknown()
                && (layout[column].content == Content::Nothing && unknown.len() > 1
                    || layout[column].content == Content::Word && self.has_figures(column))
        };
        match (&numeric[..], &unknown[..]) {
            ([], _) => Err(no_rows()),
            (_, [_, _, ..]) if !self.has_dates && !self.expects_symbols => {
                let all = layout.titles(unknown);
                Err(refusal!(
                    "without dates, the columns {all} may be different quantities as well as symbols",
                    "choose one with {COLUMN}, or list those that are symbols in {SYMBOLS}"
                ))
            }
            (_, [_, ..]) if known.is_empty() && !self.are_one_bar(&unknown) => {
                let is_symbol = |column: &usize| {
                    unknown.binary_search(column).is_ok() || self.has_dates && is_faulty(*column)
                };
                Ok(self.usable.iter().copied().filter(is_symbol).collect())
            }
            (&[only], _) if layout[only].role() != Some(Role::PreviousClose) => Ok(vec![only]),
            (_, &[only]) if !known.iter().any(is_price) => Ok(vec![only]),
            (_, []) if known.is_empty() => Err(refusal!(
                "there is no header to tell which of the columns of numbers to forecast",
                "name them with {NAMES}, such as date,open,high,low,close; a number with a comma needs quotes"
            )),
            _ => Err(self.undecided(&numeric)),
        }
    }

    /// Words that were meant as numbers, such as "12.5 lb".
    fn has_figures(&self, column: usize) -> bool {
        self.layout[column].mostly(|cell| matches!(cell, Cell::Text(text) if has_digit(text) && !text.starts_with(char::is_alphabetic) && !text.contains(':')))
    }

    /// A first column that goes up or down by one, such as the index of a data frame.
    fn counts_rows(&self, column: usize) -> bool {
        let numbers: Vec<f64> = self.layout[column].numbers().collect();
        let goes_by = |step: f64| numbers.windows(2).all(|pair| pair[1] - pair[0] == step);
        let is_unnamed = matches!(key(&self.layout[column].label).as_str(), "" | "index");
        column == 0 && (goes_by(1.0) || goes_by(-1.0)) && (is_unnamed || numbers.len() >= 10)
    }

    /// Whether the columns are one symbol's prices: a high and a low that are only a few steps apart, with
    /// two columns that cross between them, or with one for a long time.
    fn are_one_bar(&self, columns: &[usize]) -> bool {
        if !(3..=16).contains(&columns.len()) || self.expects_symbols {
            return false;
        }
        let values = |&column: &usize| {
            self.layout.cells[column].all().take(250).map(|cell| number(cell).unwrap_or(f64::NAN)).collect()
        };
        let values: Vec<Vec<f64>> = columns.iter().map(values).collect();
        let gaps = |a: &[f64], b: &[f64]| -> Vec<f64> {
            a.iter().zip(b).map(|(a, b)| a - b).filter(|gap| gap.is_finite()).collect()
        };
        let size = |gaps: &[f64]| gaps.iter().map(|gap| gap.abs()).sum::<f64>() / gaps.len() as f64;
        let is_above = |gaps: &[f64]| {
            20 * gaps.iter().filter(|&&gap| gap < 0.0).count() < gaps.len() && size(gaps) > 0.0
        };
        values.iter().flat_map(|high| values.iter().map(move |low| (high, low))).any(|(high, low)| {
            let range = gaps(high, low);
            let is_inside = |inner: &&Vec<f64>| {
                is_above(&gaps(high, inner))
                    && is_above(&gaps(inner, low))
                    && size(&range) <= 4.0 * size(&gaps(&inner[1..], inner))
            };
            match values.iter().filter(is_inside).collect::<Vec<_>>()[..] {
                [] => false,
                [a, b, ..] if !is_above(&gaps(a, b)) && !is_above(&gaps(b, a)) => true,
                _ => range.len() >= 30 && columns.len() <= 6,
            }
        })
    }

    /// Every column's symbol, from the part of the headers in which the `values` all differ, and whether
    /// that part is the label. A column that belongs to none has an empty one.
    pub(super) fn owners(&self, values: &[usize]) -> Option<(Vec<String>, bool)> {
        let layout = self.layout;
        let qualifiers = layout.headings.iter().map(|heading| heading.qualifier().to_owned()).collect();
        let title = |column| if layout[column].name.is_none() { layout.title(column) } else { String::new() };
        let other_row = |row: usize| {
            // A merged cell has its text in its first column only.
            let mut last = "";
            let labels = layout.headings.iter().map(|heading| {
                last = Some(heading.other_labels[row]).filter(|label| !label.is_empty()).unwrap_or(last);
                last.to_owned()
            });
            (labels.collect(), false)
        };
        let in_labels: [(Vec<String>, bool); 2] =
            [(qualifiers, true), (layout.columns().map(title).collect(), true)];
        in_labels.into_iter().chain((0..layout[0].other_labels.len()).map(other_row)).find(|(owners, _)| {
            let of_values = values.iter().map(|&column| &owners[column]).filter(|owner| !owner.is_empty());
            of_values.collect::<BTreeSet<_>>().len() == values.len()
        })
    }

    pub(super) fn absent(&self, wanted: &str, advice: &str) -> ReadError {
        let nearest = suggestion(wanted, self.usable.iter().map(|&column| &*self.layout[column].label));
        let labelled = self.usable.iter().copied().filter(|&column| !self.layout[column].label.is_empty());
        match (quoted(wanted), self.layout.titles(labelled)) {
            (wanted, all) if all.is_empty() => {
                refusal!("there is no column {wanted}", "there is no header: set {NAMES}")
            }
            (wanted, all) => refusal!("there is no column {wanted}", "{nearest}{advice} {all}"),
        }
    }

    pub(super) fn undecided(&self, candidates: &[usize]) -> ReadError {
        let all = self.layout.titles(candidates.iter().copied());
        let or_encoding = if_garbled(&all);
        refusal!(
            "no one column is plainly the close among {all}",
            "choose one with {COLUMN}, rename them with {NAMES}, or list symbols in {SYMBOLS}{or_encoding}"
        )
    }
}
