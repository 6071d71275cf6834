//! Which columns hold the series to forecast.

use std::collections::BTreeSet;

use super::error::{ReadError, Result, if_garbled, listed, quoted, setting, suggestion};
use super::layout::Layout;
use super::names::{Name, Role, key};
use super::numbers::any_number;
use super::survey::{Content, no_rows};
use super::table::HeadRow;

pub(super) struct Columns<'a> {
    pub(super) layout: &'a Layout<'a>,
    /// Those that give neither a date nor the symbol.
    pub(super) usable: Vec<usize>,
    /// The user has asked for symbols, so a column for each is expected.
    pub(super) expects_symbols: bool,
}

impl Columns<'_> {
    /// By header: as typed, else in another case, else with other punctuation or in another header row.
    pub(super) fn headed(&self, wanted: &str, among: &[usize]) -> Vec<usize> {
        let tests: [&dyn Fn(usize) -> bool; 3] = [
            &|column| self.layout.label(column) == wanted,
            &|column| self.layout.label(column).eq_ignore_ascii_case(wanted),
            &|column| self.layout.headings[column].is_called(wanted),
        ];
        let mut matches =
            tests.iter().map(|test| among.iter().copied().filter(|&column| test(column)).collect::<Vec<_>>());
        matches.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// All columns that share the best name for a role, adjusted or not as preferred.
    pub(super) fn with_role(&self, role: Role, prefers_adjusted: bool, among: &[usize]) -> Vec<usize> {
        let ranked = among.iter().filter_map(|&column| {
            // "Adjusted" may also head a flag that says whether the close is.
            let is_flag = || {
                self.layout.content(column) != Content::Nothing
                    && self.layout.numbers(column).all(|number| number == 0.0 || number == 1.0)
            };
            let name = self
                .layout
                .name(column)
                .filter(|name| name.role == role && !(name.is_adjusted && is_flag()))?;
            Some((column, (!name.qualifier.is_empty(), name.is_adjusted != prefers_adjusted, name.rank)))
        });
        // An empty column cannot set the best name, but may share it: its symbol may be listed later.
        let best = ranked
            .clone()
            .map(|(column, rank)| (self.layout.content(column) == Content::Nothing, rank))
            .min();
        ranked
            .filter(|(_, rank)| best.is_some_and(|best| best.1 == *rank))
            .map(|(column, _)| column)
            .collect()
    }

    /// By header, or else by a usual name for what the column holds.
    pub(super) fn find(&self, wanted: &str, among: &[usize]) -> Vec<usize> {
        let headed = self.headed(wanted, among);
        let name = Name::of(wanted).filter(|name| name.qualifier.is_empty() && name.role.is_measure());
        let Some(name) = name.filter(|_| headed.is_empty()) else { return headed };
        let mut columns = self.with_role(name.role, name.is_adjusted, among);
        columns.retain(|&column| {
            !name.is_adjusted || self.layout.name(column).is_some_and(|found| found.is_adjusted)
        });
        columns
    }

    pub(super) fn wanted_values(&self, wanted: &str) -> Result<Vec<usize>> {
        let found = self.find(wanted, &self.usable);
        // A symbol's name stands for its close, in a table with several columns for each.
        if let close @ [_] = &self.with_role(Role::Close, true, &found)[..] {
            return Ok(close.to_vec());
        }
        // "value" is what a series without a name is called, and a bare column may be a close.
        let is_bare = self.usable.iter().all(|&column| self.layout.label(column).is_empty());
        match found.is_empty() {
            false => Ok(found),
            true if wanted == "value" || is_bare && key(wanted) == "close" => self.usual_values(),
            true => Err(self.absent(wanted, &format!("set {} to one of", setting("column")))),
        }
    }

    /// The adjusted close, else the close, else the only column of numbers, else one for each symbol.
    pub(super) fn usual_values(&self) -> Result<Vec<usize>> {
        let layout = self.layout;
        let holding =
            |content| self.usable.iter().copied().filter(move |&column| layout.content(column) == content);
        let mut numeric: Vec<usize> = holding(Content::Number).collect();
        if numeric.len() > 1 && self.counts_rows(numeric[0]) {
            numeric.remove(0);
        }
        let named =
            [self.with_role(Role::Close, true, &self.usable), self.with_role(Role::Value, false, &numeric)];
        if let Some(values) = named.into_iter().find(|values| !values.is_empty()) {
            return Ok(values);
        }
        let is_unknown = |&column: &usize| layout.name(column).is_none() && !layout.label(column).is_empty();
        let unknown: Vec<usize> = numeric.iter().copied().filter(is_unknown).collect();
        let known: Vec<&Name> = numeric.iter().filter_map(|&column| layout.name(column)).collect();
        // A symbol may be listed only after the head ends.
        let late = || {
            holding(Content::Nothing)
                .filter(is_unknown)
                .filter(|_| layout.body.len() > 100 || unknown.len() > 1)
        };
        match (&numeric[..], &unknown[..]) {
            ([], _) => Err(no_rows()),
            (_, [_, ..]) if known.is_empty() && !self.are_one_bar(&unknown) => {
                Ok(unknown.iter().copied().chain(late()).collect::<BTreeSet<_>>().into_iter().collect())
            }
            (&[only], _) if layout.headings[only].role() != Some(Role::PreviousClose) => Ok(vec![only]),
            (_, &[only]) if !known.iter().any(|name| name.is_price()) => Ok(vec![only]),
            (_, []) if known.is_empty() => Err(ReadError::new(
                format!(
                    "there is no header to tell which of {} columns of numbers to forecast",
                    numeric.len()
                ),
                format!(
                    "name the columns with {}, such as date,open,high,low,close,volume; \
                     a number that contains a comma needs quotes",
                    setting("names")
                ),
            )),
            _ => Err(self.undecided(&numeric)),
        }
    }

    /// A first column that goes up or down by one, such as the index of a data frame.
    fn counts_rows(&self, column: usize) -> bool {
        let numbers: Vec<f64> = self.layout.numbers(column).collect();
        let goes_by = |step: f64| numbers.windows(2).all(|pair| pair[1] - pair[0] == step);
        let is_unnamed = matches!(key(self.layout.label(column)).as_str(), "" | "index");
        column == 0 && (goes_by(1.0) || goes_by(-1.0)) && (is_unnamed || numbers.len() >= 10)
    }

    /// Whether columns with unknown names are one symbol's prices: two that cross, like an open and a
    /// close, with one just above both and one just below.
    fn are_one_bar(&self, columns: &[usize]) -> bool {
        if !(4..=16).contains(&columns.len()) || self.expects_symbols {
            return false;
        }
        let numbers = |row: &HeadRow| columns.iter().map(|&column| any_number(row.cell(column))).collect();
        let rows: Vec<Vec<Option<f64>>> = self.layout.body.iter().take(100).map(numbers).collect();
        let count = |test: fn(f64, f64) -> bool, a: usize, b: usize| {
            rows.iter().filter_map(|row| row[a].zip(row[b])).filter(|&(a, b)| test(a, b)).count()
        };
        let is_just_above =
            |a, b| a != b && 10 * count(|a, b| a >= b && a < 1.25 * b, a, b) >= 9 * rows.len();
        let crosses = |a, b| 10 * count(|a, b| a > b, a, b).min(count(|a, b| a < b, a, b)) > rows.len();
        let all = || 0..columns.len();
        all().flat_map(|a| (0..a).map(move |b| (a, b))).any(|(a, b)| {
            crosses(a, b)
                && all().any(|high| is_just_above(high, a) && is_just_above(high, b))
                && all().any(|low| is_just_above(a, low) && is_just_above(b, low))
        })
    }

    /// Every column's symbol, from the part of the headers in which the `values` all differ.
    pub(super) fn symbols(&self, values: &[usize]) -> Option<Vec<String>> {
        let layout = self.layout;
        let qualifier = |column| layout.name(column).map_or_else(String::new, |name| name.qualifier.clone());
        let label = |column| if layout.name(column).is_none() { layout.title(column) } else { String::new() };
        // A merged cell has its text in its first column only.
        let other_row = |row: usize| {
            let carry = |last: &mut String, label: &String| {
                if !label.is_empty() {
                    last.clone_from(label);
                }
                Some(last.clone())
            };
            layout
                .headings
                .iter()
                .map(|heading| &heading.other_labels[row])
                .scan(String::new(), carry)
                .collect()
        };
        let own: [Vec<String>; 2] =
            [layout.columns().map(qualifier).collect(), layout.columns().map(label).collect()];
        own.into_iter().chain((0..layout.headings[0].other_labels.len()).map(other_row)).find(|symbols| {
            let of_values = values.iter().map(|&column| &symbols[column]).filter(|symbol| !symbol.is_empty());
            of_values.collect::<BTreeSet<_>>().len() == values.len()
        })
    }

    pub(super) fn labels(&self, columns: &[usize]) -> String {
        let labelled = columns.iter().filter(|&&column| !self.layout.label(column).is_empty());
        listed(labelled.map(|&column| self.layout.title(column)))
    }

    pub(super) fn absent(&self, wanted: &str, advice: &str) -> ReadError {
        let nearest = suggestion(wanted, self.usable.iter().map(|&column| self.layout.label(column)));
        let help = match self.labels(&self.usable) {
            all if all.is_empty() => {
                format!("the file has no header: name its columns with {}", setting("names"))
            }
            all => format!("{nearest}{advice} {all}"),
        };
        ReadError::new(format!("there is no column {}", quoted(wanted)), help)
    }

    pub(super) fn undecided(&self, candidates: &[usize]) -> ReadError {
        let cause = format!("no one column is plainly the close among {}", self.labels(candidates));
        let help = format!("choose one with {}, or rename them with {}", setting("column"), setting("names"))
            + &if_garbled(&cause);
        ReadError::new(cause, help)
    }
}
