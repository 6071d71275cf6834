//! What a reading produced, and its description for the terminal.

use std::collections::BTreeMap;
use std::iter::{repeat, zip};

use features::Rival;
use words::{Language, Language::English, count, counted, say};

use super::error::ReadError;
use super::findings::{Finding, Omission};
use crate::{Date, Series};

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
    /// Other models' forecasts of these series.
    pub rivals: Vec<Rival>,
    /// The header of the value column, or `value`.
    pub column: String,
    pub(crate) name: String,
    /// Choices made on the way, as (topic, choice).
    pub(crate) choices: Vec<(&'static str, String)>,
    pub(crate) findings: BTreeMap<String, Vec<Finding>>,
    /// The headers of each extra column, by the name that it was asked for by.
    pub(crate) headers: BTreeMap<String, String>,
    /// An input is read no further.
    pub(crate) end: Option<Date>,
}

/// A dataset that may yet be empty.
#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) dataset: Dataset,
    /// The symbols that the options left out.
    pub(crate) passed_over: Vec<String>,
    /// What to say of each extra column, should no symbol have it.
    pub(crate) lacking: BTreeMap<String, ReadError>,
}

impl Dataset {
    /// What was dropped from a symbol's rows, and what looks wrong in the rest.
    pub fn findings(&self, symbol: &str) -> &[Finding] {
        self.findings.get(symbol).map_or(&[], Vec::as_slice)
    }

    /// The real header of the extra column or joined input called `name`. Where symbols have columns of their
    /// own, it is the first of them and an ellipsis.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }

    pub(crate) fn add_headers(&mut self, name: &str, headers: impl IntoIterator<Item = String>) {
        for header in headers {
            let first = self.headers.entry(name.to_owned()).or_insert_with(|| header.clone());
            if *first != header && !first.ends_with('…') {
                first.push_str(", …");
            }
        }
    }

    /// Gives a lone series another symbol, as when its file has been renamed.
    pub fn rename_lone_series(&mut self, symbol: &str) {
        if let [series] = self.series.as_mut_slice() {
            let findings = self.findings.remove(&std::mem::replace(&mut series.symbol, symbol.to_owned()));
            self.findings.extend(findings.map(|findings| (symbol.to_owned(), findings)));
        }
    }

    /// One line: the source, column, rows and dates, and counts of what needs attention.
    pub fn summary(&self, language: Language) -> String {
        let number = |number: usize, noun: &str, verb: &str, chinese: &str| {
            (number > 0)
                .then(|| language.pick(counted(number, noun) + verb, format!("{} {chinese}", count(number))))
        };
        let (name, column, symbols) = (&self.name, &self.column, self.series.len());
        let warnings = self.findings.values().flatten().filter(|finding| finding.is_warning()).count();
        let footer = self.choices.iter().filter(|(topic, _)| *topic == "footer").count();
        let parts = [
            Some(say!(language, "{name}: {column}", "{name}：{column}")),
            number(symbols, "symbol", "", "个标的").filter(|_| symbols > 1),
            Some(extent(&self.series, language)),
            number(self.dropped().values().sum(), "row", " dropped", "行已剔除"),
            number(footer, "footer line", " skipped", "行表尾已跳过"),
            number(warnings, "warning", "", "条警告"),
            number(self.rejected.len(), "symbol", " rejected", "个标的无法读取"),
        ];
        let headers = self
            .headers
            .iter()
            .map(|(name, header)| say!(language, "{name} is {header:?}", "{name} 取自 {header:?}"));
        Vec::from_iter(parts.into_iter().flatten().chain(headers)).join(language.pick(", ", "，"))
    }

    /// Several lines: the columns chosen, each symbol's rows, what was dropped and why, and the first
    /// findings.
    pub fn details(&self) -> String {
        self.describe(20)
    }

    /// The [`details`](Self::details) with every symbol and every finding.
    pub fn all_details(&self) -> String {
        self.describe(usize::MAX)
    }

    fn describe(&self, most_listed: usize) -> String {
        let mut lines = vec![self.summary(English)];
        let mut section = |topic: &str, items: &mut dyn Iterator<Item = String>| {
            lines.extend(items.take(most_listed).map(|item| format!("  {topic:<9} {item}")));
            if let more @ 1.. = items.count() {
                lines.push(format!("  {topic:<9} and {more} more; -v lists all"));
            }
        };
        for group in self.choices.chunk_by(|a, b| a.0 == b.0) {
            section(group[0].0, &mut group.iter().map(|(_, choice)| choice.clone()));
        }
        section("series", &mut self.series.iter().map(outline));
        let dropped = |(why, rows): (Omission, _)| format!("{} {}", counted(rows, "row"), why.text(English));
        section("dropped", &mut self.dropped().into_iter().map(dropped));
        for (topic, are_warnings) in [("note", false), ("warning", true)] {
            let each = |finding| items(finding, most_listed == usize::MAX);
            let all =
                self.findings.iter().flat_map(|(name, all)| zip(repeat(name), all.iter().flat_map(each)));
            let some = all.filter(|(_, finding)| finding.is_warning() == are_warnings);
            section(topic, &mut some.map(|(symbol, finding)| format!("{symbol}: {}", finding.text(English))));
        }
        let errors = self.rejected.iter().map(|Rejected { symbol, error }| format!("{symbol}: {error}"));
        section("rejected", &mut errors.map(|error| error.replace("\n help:", ";")));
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

    /// Those that were read, and those that were rejected.
    pub(crate) fn symbols(&self) -> impl Iterator<Item = &String> {
        self.series.iter().map(|series| &series.symbol).chain(self.rejected.iter().map(|bad| &bad.symbol))
    }
}

/// The lines that a finding takes. Dropped rows have a section of their own.
fn items(finding: &Finding, unfold: bool) -> &[Finding] {
    match finding {
        Finding::More(rest) if unfold => rest,
        Finding::Dropped { .. } => &[],
        _ => std::slice::from_ref(finding),
    }
}

fn extent(series: &[Series], language: Language) -> String {
    let rows = series.iter().map(|series| series.values.len()).sum();
    let rows = language.pick(counted(rows, "row"), format!("{} 行", count(rows)));
    let ends = || series.iter().flat_map(|series| [series.dates.first(), series.dates.last()]).flatten();
    let dated = || ends().filter(|date| date.day().is_some());
    match dated().min_by_key(|date| date.moment()).zip(dated().max_by_key(|date| date.moment())) {
        Some((first, last)) => {
            say!(language, "{rows} from {first} to {last}", "{rows}，自 {first} 至 {last}")
        }
        None => say!(
            language,
            "{rows} without dates, taken as oldest first",
            "{rows}，没有日期，视为由早到晚排列"
        ),
    }
}

fn outline(series: &Series) -> String {
    let extent = extent(std::slice::from_ref(series), English);
    let ends = series.values.first().zip(series.values.last());
    let values = ends.map_or_else(String::new, |(first, last)| format!("; first {first}, last {last}"));
    format!("{}: {extent}{values}", series.symbol)
}
