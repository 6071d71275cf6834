//! What a reading produced, and its description for the terminal.

use std::collections::BTreeMap;

use super::error::{ReadError, counted};
use super::findings::{Finding, Omission};
use crate::Series;

/// The most symbols, or findings, that a description lists one by one.
const MOST_LISTED: usize = 20;

/// A symbol, or a file of a folder, that could not be read while others could.
#[derive(Clone, Debug, PartialEq)]
pub struct Rejected {
    /// The ticker, or else the file's name without its ending.
    pub symbol: String,
    /// Why.
    pub error: ReadError,
}

/// All that was read from one source.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dataset {
    /// Sorted by symbol, unique, and at least one.
    pub series: Vec<Series>,
    /// Sorted by symbol.
    pub rejected: Vec<Rejected>,
    /// The header of the value column, or `value`.
    pub column: String,
    pub(super) name: String,
    /// Choices made on the way, as (topic, choice).
    pub(super) choices: Vec<(&'static str, String)>,
    pub(super) findings: BTreeMap<String, Vec<Finding>>,
}

impl Dataset {
    /// What was dropped from a symbol's rows, and what looks wrong in the rest.
    pub fn findings(&self, symbol: &str) -> &[Finding] {
        self.findings.get(symbol).map_or(&[], Vec::as_slice)
    }

    /// Gives a lone series another symbol, as when its file has been renamed.
    pub fn rename_lone_series(&mut self, symbol: &str) {
        if let [series] = self.series.as_mut_slice() {
            let findings = self.findings.remove(&std::mem::replace(&mut series.symbol, symbol.to_owned()));
            self.findings.extend(findings.map(|findings| (symbol.to_owned(), findings)));
        }
    }

    /// One line: the source, column, rows and dates, and counts of what needs attention.
    pub fn summary(&self) -> String {
        let mut parts = vec![format!("{}: {}", self.name, self.column)];
        if self.series.len() > 1 {
            parts.push(counted(self.series.len(), "symbol"));
        }
        parts.push(extent(&self.series));
        let dropped: usize = self.dropped().values().sum();
        let warnings = self.warnings().count();
        let footer = self.choices.iter().filter(|(topic, _)| *topic == "footer").count();
        for (count, noun, verb) in [
            (dropped, "row", " dropped"),
            (footer, "footer line", " skipped"),
            (warnings, "warning", ""),
            (self.rejected.len(), "symbol", " rejected"),
        ] {
            if count > 0 {
                parts.push(counted(count, noun) + verb);
            }
        }
        parts.join(", ")
    }

    /// Several lines: the columns chosen, each symbol's rows, what was dropped and why, and the findings.
    pub fn details(&self) -> String {
        let mut lines = vec![self.summary()];
        let mut section = |topic: &str, items: &mut dyn Iterator<Item = String>| {
            lines.extend(items.take(MOST_LISTED).map(|item| format!("  {topic:<9} {item}")));
            if let more @ 1.. = items.count() {
                lines.push(format!("  {topic:<9} and {more} more"));
            }
        };
        for group in self.choices.chunk_by(|a, b| a.0 == b.0) {
            section(group[0].0, &mut group.iter().map(|(_, choice)| choice.clone()));
        }
        section("series", &mut self.series.iter().map(outline));
        let mut dropped = self.dropped().into_iter().map(|(why, rows)| why.english(rows));
        section("dropped", &mut dropped);
        section("warning", &mut self.warnings().map(|(symbol, finding)| format!("{symbol}: {finding}")));
        let mut rejected = self.rejected.iter().map(|Rejected { symbol, error }| {
            format!("{symbol}: {}: {}; {}", error.place, error.cause, error.help)
        });
        section("rejected", &mut rejected);
        lines.join("\n")
    }

    fn dropped(&self) -> BTreeMap<Omission, usize> {
        let mut totals = BTreeMap::new();
        for finding in self.findings.values().flatten() {
            if let Finding::Dropped { why, rows } = finding {
                *totals.entry(*why).or_default() += rows;
            }
        }
        totals
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = (&String, &Finding)> {
        let all = self.findings.iter().flat_map(|(symbol, found)| found.iter().map(move |one| (symbol, one)));
        all.filter(|(_, finding)| !matches!(finding, Finding::Dropped { .. }))
    }
}

fn extent(series: &[Series]) -> String {
    let rows = counted(series.iter().map(|series| series.values.len()).sum(), "row");
    let ends = || series.iter().flat_map(|series| [series.dates.first(), series.dates.last()]).flatten();
    let dated = || ends().filter(|date| date.day().is_some());
    match dated().min_by_key(|date| date.moment()).zip(dated().max_by_key(|date| date.moment())) {
        Some((first, last)) => format!("{rows} from {first} to {last}"),
        None => format!("{rows} without dates, taken as oldest first"),
    }
}

fn outline(series: &Series) -> String {
    let extent = extent(std::slice::from_ref(series));
    let ends = series.values.first().zip(series.values.last());
    let values = ends.map_or_else(String::new, |(first, last)| format!("; first {first}, last {last}"));
    format!("{}: {extent}{values}", series.symbol)
}
