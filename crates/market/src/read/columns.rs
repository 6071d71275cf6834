//! From the headings to the columns of each series.

use std::collections::BTreeSet;

use super::ReadOptions;
use super::error::{ReadError, Result, listed, quoted, setting, suggestion};
use super::layout::{Content, Layout};
use super::names::{Name, Role, key};
use super::numbers::any_number;
use super::plan::{Input, Measure, Track};

const RANGE_VOLATILITY: &str = "range-volatility";

pub(super) struct Chooser<'a> {
    pub(super) layout: &'a Layout<'a>,
    /// The columns that give neither the date nor the symbol.
    pub(super) usable: Vec<usize>,
    pub(super) options: &'a ReadOptions,
}

impl Chooser<'_> {
    /// The series that the table holds, and the name of what they measure.
    pub(super) fn tracks(&self, has_symbol_column: bool) -> Result<(Vec<Track>, String)> {
        let wanted = self.options.column.as_deref();
        let is_range = wanted.is_some_and(|wanted| {
            key(wanted) == key(RANGE_VOLATILITY) && self.headed(wanted, &self.usable).is_empty()
        });
        let values = match wanted {
            Some(_) if is_range => Some(self.with_role(Role::High, None, &self.usable))
                .filter(|highs| !highs.is_empty())
                .ok_or_else(|| self.no_range())?,
            Some(wanted) => self.wanted(wanted)?,
            None => self.usual_values()?,
        };
        let symbols = if values.len() > 1 {
            Some(
                self.symbols(&values)
                    .filter(|_| !has_symbol_column)
                    .ok_or_else(|| self.undecided(&values))?,
            )
        } else {
            None
        };
        let mut tracks = Vec::new();
        for &value in &values {
            let symbol = symbols.as_ref().map(|symbols| symbols[value].clone());
            let family: Vec<usize> = match (&symbols, self.name(value)) {
                (Some(_), None) => vec![value],
                (Some(symbols), _) => self
                    .usable
                    .iter()
                    .copied()
                    .filter(|&column| symbols[column] == symbols[value] || symbols[column].is_empty())
                    .collect(),
                (None, _) => self.usable.clone(),
            };
            tracks.push(self.track(value, symbol, &family, is_range)?);
        }
        let label = &self.layout.headings[values[0]].label;
        let column = match self.name(values[0]) {
            _ if is_range => RANGE_VOLATILITY.to_owned(),
            _ if label.is_empty() => "value".to_owned(),
            _ if values.iter().all(|&value| self.layout.headings[value].label == *label) => {
                self.layout.title(values[0])
            }
            Some(name) if name.role == Role::Close && wanted.is_none() => "close".to_owned(),
            _ => wanted.unwrap_or("value").to_owned(),
        };
        Ok((tracks, column))
    }

    fn name(&self, column: usize) -> Option<&Name> {
        self.layout.headings[column].name.as_ref()
    }

    fn content(&self, column: usize) -> Content {
        self.layout.headings[column].content
    }

    fn headed(&self, wanted: &str, among: &[usize]) -> Vec<usize> {
        let matching = |test: &dyn Fn(usize) -> bool| {
            among.iter().copied().filter(|&column| test(column)).collect::<Vec<_>>()
        };
        let exact = matching(&|column| self.layout.headings[column].label == wanted);
        if exact.is_empty() {
            matching(&|column| self.layout.headings[column].is_called(wanted))
        } else {
            exact
        }
    }

    /// The columns with the best name for a role. The adjusted win unless `adjusted` says otherwise.
    fn with_role(&self, role: Role, adjusted: Option<bool>, among: &[usize]) -> Vec<usize> {
        let named = among
            .iter()
            .filter_map(|&column| Some((column, self.name(column).filter(|name| name.role == role)?)));
        let preference = |(column, name): (usize, &Name)| {
            let is_empty = self.content(column) == Content::Nothing;
            (is_empty, !name.qualifier.is_empty(), name.is_adjusted != adjusted.unwrap_or(true), name.rank)
        };
        let Some((_, qualified, unwanted, rank)) = named.clone().map(preference).min() else {
            return Vec::new();
        };
        // A symbol of a wide table may be empty throughout the head.
        named
            .filter(
                |&one| matches!(preference(one), (_, a, b, c) if (a, b, c) == (qualified, unwanted, rank)),
            )
            .map(|(column, _)| column)
            .collect()
    }

    /// By header, or else by a usual name for what the column holds.
    fn find(&self, wanted: &str, among: &[usize]) -> Vec<usize> {
        let headed = self.headed(wanted, among);
        let name = Name::of(wanted)
            .filter(|name| name.qualifier.is_empty() && (Role::Close..Role::Other).contains(&name.role));
        let Some(name) = name.filter(|_| headed.is_empty()) else { return headed };
        let mut columns = self.with_role(name.role, Some(name.is_adjusted), among);
        columns
            .retain(|&column| !name.is_adjusted || self.name(column).is_some_and(|found| found.is_adjusted));
        columns
    }

    fn wanted(&self, wanted: &str) -> Result<Vec<usize>> {
        let found = self.find(wanted, &self.usable);
        if !found.is_empty() {
            // One symbol's name in a table with several columns for each.
            let closes = self.with_role(Role::Close, None, &found);
            return Ok(if closes.len() == 1 { closes } else { found });
        }
        // A bare column is whatever it is said to be.
        let is_bare = self.usable.iter().all(|&column| self.layout.headings[column].label.is_empty());
        if is_bare && Name::of(wanted).is_some_and(|name| matches!(name.role, Role::Close | Role::Value)) {
            return self.usual_values();
        }
        Err(self.no_column(wanted, &format!("set {} to one of", setting("column"))))
    }

    /// The adjusted close, else the close, else the only column of numbers, else one for each symbol.
    fn usual_values(&self) -> Result<Vec<usize>> {
        let is_counter = |column: usize| {
            let numbers = self.layout.numbers(column);
            let steps = |step: f64| numbers.windows(2).all(|pair| pair[1] - pair[0] == step);
            let is_unnamed = self.layout.headings[column].label.is_empty()
                || key(&self.layout.headings[column].label) == "index";
            column == 0
                && (steps(1.0) || steps(-1.0))
                && (is_unnamed || numbers.len() > 9 && numbers[0] <= 1.0)
        };
        let mut numeric: Vec<usize> =
            self.usable.iter().copied().filter(|&column| self.content(column) == Content::Number).collect();
        if numeric.len() > 1 {
            numeric.retain(|&column| !is_counter(column));
        }
        let is_labelled = |column: &usize| !self.layout.headings[*column].label.is_empty();
        let is_unknown = |column: &usize| self.name(*column).is_none();
        let unknown: Vec<usize> = numeric.iter().copied().filter(is_unknown).collect();
        let closes = self.with_role(Role::Close, None, &self.usable);
        let values = if closes.is_empty() { self.with_role(Role::Value, None, &numeric) } else { closes };
        // Among many tickers, LOW or OPEN is one more.
        let are_tickers = unknown.iter().filter(|column| is_labelled(column)).count() >= 2
            && numeric.iter().filter(|&&column| !is_unknown(&column)).all(|&column| {
                let label = &self.layout.headings[column].label;
                label.len() <= 4 && label.bytes().all(|byte| byte.is_ascii_uppercase())
            });
        let has_prices = numeric.iter().any(|&column| self.name(column).is_some_and(Name::is_price));
        match (&numeric[..], &unknown[..]) {
            _ if !values.is_empty() => Ok(values),
            ([], _) => Err(super::layout::no_rows()),
            (&[only], _) if !has_prices || self.layout.headings.len() == 1 => Ok(vec![only]),
            _ if !numeric.iter().any(is_labelled) => Err(ReadError::new(
                format!(
                    "there is no header, so which of the {} columns of numbers to forecast is unknown",
                    numeric.len()
                ),
                format!(
                    "name the columns with {}, such as date,open,high,low,close,volume; put quotes around numbers with commas",
                    setting("names")
                ),
            )),
            (_, &[only]) if !has_prices && is_labelled(&only) => Ok(vec![only]),
            _ if are_tickers && !self.are_one_bar(&numeric) => {
                let is_symbol = |&column: &usize| {
                    is_labelled(&column)
                        && (numeric.binary_search(&column).is_ok()
                            || self.content(column) == Content::Nothing && is_unknown(&column))
                };
                Ok(self.usable.iter().copied().filter(is_symbol).collect())
            }
            _ => Err(self.undecided(&numeric)),
        }
    }

    /// Whether columns with unknown names move as one symbol's high, low, open and close.
    fn are_one_bar(&self, columns: &[usize]) -> bool {
        if columns.len() > 16 || !self.options.symbols.is_empty() {
            return false;
        }
        let numbers = |row: &super::table::HeadRow| {
            columns.iter().map(|&column| any_number(row.cell(column))).collect::<Vec<_>>()
        };
        let rows: Vec<Vec<Option<f64>>> = self.layout.body.iter().take(100).map(numbers).collect();
        let count = |test: &dyn Fn(f64, f64) -> bool, a: usize, b: usize| {
            rows.iter().filter(|row| row[a].zip(row[b]).is_some_and(|(a, b)| test(a, b))).count()
        };
        let is_just_above =
            |a, b| a != b && 10 * count(&|a, b| a >= b && a < 1.25 * b, a, b) >= 9 * rows.len();
        let all = 0..columns.len();
        let crosses = |a, b| count(&|a, b| a > b, a, b) > 0 && count(&|a, b| a < b, a, b) > 0;
        let mut pairs = all.clone().flat_map(|a| (0..a).map(move |b| (a, b))).filter(|&(a, b)| crosses(a, b));
        pairs.any(|(a, b)| {
            all.clone().any(|high| is_just_above(high, a) && is_just_above(high, b))
                && all.clone().any(|low| is_just_above(a, low) && is_just_above(b, low))
        })
    }

    /// Every column's symbol, from the part of the headers in which the `values` all differ.
    fn symbols(&self, values: &[usize]) -> Option<Vec<String>> {
        let headings = &self.layout.headings;
        let qualifiers = (0..headings.len())
            .map(|column| self.name(column).map_or_else(String::new, |name| name.qualifier.clone()))
            .collect();
        let labels = (0..headings.len()).map(|column| self.layout.title(column)).collect();
        // A merged cell has its text in its first column only.
        let other_row = |row: usize| {
            let carry = |last: &mut String, label: &String| {
                if !label.is_empty() {
                    last.clone_from(label);
                }
                Some(last.clone())
            };
            headings
                .iter()
                .map(|heading| &heading.other_labels[row])
                .scan(String::new(), carry)
                .collect::<Vec<String>>()
        };
        let mut candidates =
            [qualifiers, labels].into_iter().chain((0..headings[0].other_labels.len()).map(other_row));
        let is_one_measure =
            values.iter().all(|&column| self.name(column).is_some_and(|name| name.qualifier.is_empty()));
        candidates.find(|symbols: &Vec<String>| {
            let distinct: BTreeSet<&String> =
                values.iter().map(|&column| &symbols[column]).filter(|symbol| !symbol.is_empty()).collect();
            let are_mere_names =
                is_one_measure && values.iter().all(|&column| symbols[column] == self.layout.title(column));
            distinct.len() == values.len() && !are_mere_names
        })
    }

    fn track(&self, value: usize, symbol: Option<String>, family: &[usize], is_range: bool) -> Result<Track> {
        let is_ticker = symbol.as_ref().is_some_and(|symbol| *symbol == self.layout.title(value));
        let name = self.name(value).filter(|_| !is_ticker);
        let measure = match name {
            _ if is_range => Measure::RangeVolatility,
            Some(name) if name.role == Role::Close => Measure::Close,
            Some(name) if name.is_price() => Measure::OtherPrice,
            _ => Measure::Unknown,
        };
        let is_adjusted = name.is_some_and(|name| name.is_adjusted);
        let is_raw_price =
            |column: usize| self.name(column).is_some_and(|name| name.is_price() && !name.is_adjusted);
        let relatives: Vec<usize> =
            family.iter().copied().filter(|&column| self.is_related(column, value)).collect();
        let companion = |role, adjusted| self.with_role(role, Some(adjusted), &relatives).first().copied();
        let raw_close = companion(Role::Close, false)
            .filter(|&close| measure == Measure::Close && is_adjusted && is_raw_price(close));
        let input = |column: usize| Input {
            column,
            needs_adjusting: raw_close.is_some_and(|close| close != column) && is_raw_price(column),
        };
        let range = companion(Role::High, is_adjusted).zip(companion(Role::Low, is_adjusted));
        let is_comparable = |&(high, low): &(usize, usize)| {
            raw_close.is_some() || [high, low].iter().all(|&column| is_raw_price(column) != is_adjusted)
        };
        let range = range
            .filter(|_| matches!(measure, Measure::Close | Measure::RangeVolatility))
            .filter(is_comparable);
        if is_range && range.is_none() {
            return Err(self.no_range());
        }
        let extra = |wanted: &String| {
            let mut places =
                [&relatives[..], family, &self.usable[..]].into_iter().map(|among| self.find(wanted, among));
            let column = places.find(|found| !found.is_empty()).filter(|found| found.len() == 1);
            column.map(|found| input(found[0])).ok_or_else(|| self.no_column(wanted, "the inputs may use"))
        };
        let has_dates = self.usable.len() < self.layout.headings.len()
            && self
                .layout
                .headings
                .iter()
                .any(|heading| heading.content == Content::Date || heading.role() == Some(Role::Date));
        let opening = companion(Role::PreviousClose, is_adjusted).or(companion(Role::Open, is_adjusted));
        Ok(Track {
            symbol,
            value,
            measure,
            range: range.map(|(high, low)| (input(high), input(low))),
            raw_close,
            opening: opening.filter(|&opening| !has_dates && opening != value && measure != Measure::Unknown),
            extras: self.options.extra_columns.iter().map(extra).collect::<Result<_>>()?,
        })
    }

    /// Whether two columns are of the same symbol, as far as their own headers say.
    fn is_related(&self, column: usize, value: usize) -> bool {
        let qualifier = |column| self.name(column).map_or("", |name| name.qualifier.as_str());
        qualifier(column).is_empty() || qualifier(column) == qualifier(value)
    }

    fn labelled(&self, columns: &[usize]) -> String {
        listed(
            columns
                .iter()
                .filter(|&&column| !self.layout.headings[column].label.is_empty())
                .map(|&column| self.layout.title(column)),
        )
    }

    fn no_column(&self, wanted: &str, advice: &str) -> ReadError {
        let labels = self.usable.iter().map(|&column| self.layout.headings[column].label.as_str());
        let help = match self.labelled(&self.usable) {
            all if all.is_empty() => {
                format!("the file has no header: name its columns with {}", setting("names"))
            }
            all => format!("{}{advice} {all}", suggestion(wanted, labels)),
        };
        ReadError::new(format!("there is no single column {}", quoted(wanted)), help)
    }

    fn no_range(&self) -> ReadError {
        let cause = format!(
            "{RANGE_VOLATILITY} needs a high and a low, but the columns are {}",
            self.labelled(&self.usable)
        );
        ReadError::new(
            cause,
            format!("name them with {}, or choose another {}", setting("names"), setting("column")),
        )
    }

    fn undecided(&self, candidates: &[usize]) -> ReadError {
        let cause = format!("no one column is plainly the close among {}", self.labelled(candidates));
        ReadError::new(
            cause,
            format!("choose one with {}, or rename them with {}", setting("column"), setting("names")),
        )
    }
}
