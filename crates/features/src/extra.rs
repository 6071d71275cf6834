//! Inputs beside the series' own lags, as they are written in `features.extra`.
//!
//! An input is a column's name, or `function(input, period)`. Without an input, a function takes the
//! series itself. A function of several values, such as `kdj`, is applied to each.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{
    formula::{Formula, Source},
    function::Function,
};

/// The most lags, the longest period of a function, and the longest horizon.
pub const MOST_LAGS: usize = 10_000;
const DEEPEST: usize = 8;

/// One entry of `features.extra`. It is made by parsing its text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Extra {
    /// As it is written, tidied.
    text: String,
    pub(crate) formulas: Vec<Formula>,
    /// How many of each formula's last values are inputs.
    pub(crate) lags: usize,
}

impl Extra {
    /// One use of each function.
    pub const EXAMPLES: &str = "ma(5), ema(12), rsi(14), macd, volatility(20), boll(20), kdj(9), obv, weekday, \
                                ma(volume, 22), lags(volume, 5), return(close), log(volume), negative(return(close)), panel(ma(5))";

    /// The functions whose bare names are also usual headers.
    pub const WORDS: [&str; 2] = ["obv", "weekday"];

    /// The further columns that it reads.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.formulas.iter().flat_map(Formula::columns)
    }

    /// Whether it reads the other symbols.
    pub fn reads_the_panel(&self) -> bool {
        self.formulas.iter().any(|formula| matches!(formula.source, Source::Panel(_)))
    }

    /// Whether it is made of the dates.
    pub fn reads_the_dates(&self) -> bool {
        self.formulas.iter().any(|formula| matches!(formula.source, Source::Weekday(_)))
    }

    pub(crate) fn input_count(&self) -> usize {
        self.formulas.len() * self.lags
    }

    /// The most rows that any of its formulas needs by `measure`, with its lags.
    pub(crate) fn rows(&self, measure: fn(&Formula) -> usize) -> usize {
        self.formulas.iter().map(measure).max().unwrap_or(1).saturating_add(self.lags - 1)
    }

    fn from_sources(text: String, sources: impl IntoIterator<Item = Source>) -> Self {
        Self { text, formulas: sources.into_iter().map(Formula::of).collect(), lags: 1 }
    }

    fn column(text: &str) -> Self {
        let name = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
        Self::from_sources(text.to_owned(), [Source::Column(name.to_owned())])
    }

    fn parse(text: &str, depth: usize) -> Option<Self> {
        let text = Some(text.trim()).filter(|text| !text.is_empty() && depth <= DEEPEST)?;
        let call = text.strip_suffix(')').and_then(|call| call.split_once('('));
        let (name, arguments) = call.map_or((text, ""), |(name, arguments)| (name.trim(), arguments.trim()));
        let name = name.to_lowercase();
        let (subject, period) = split_period(arguments);
        let counted = || period?.parse().ok().filter(|rows| (1..=MOST_LAGS).contains(rows));
        let of = |subject: &str| match subject {
            "" => Some(Self::from_sources(String::new(), [Source::Own])),
            // Here a bare word is a column even if a function has its name, which `macd()` then calls.
            _ if !subject.ends_with(')') && ["lags", "return"].contains(&name.as_str()) => {
                Some(Self::column(subject))
            }
            _ => Self::parse(subject, depth + 1),
        };
        let (mut extra, period, functions) = match name.as_str() {
            "weekday" if arguments.is_empty() => {
                return Some(Self::word("weekday", call, (0..5).map(Source::Weekday)));
            }
            "obv" if arguments.is_empty() => return Some(Self::word("obv", call, [Source::Obv])),
            "macd" if arguments.is_empty() => {
                let mut extra = Self::word("macd", call, [Source::Own]);
                extra.formulas[0].functions.push(Function::Macd);
                return Some(extra);
            }
            _ if call.is_none() => return Some(Self::column(text)),
            // Numbers are no input, so this is a header, as trading programs write them: "MACD(12,26,9)".
            "macd" | "boll" | "kdj" if is_numbers(subject) => {
                return Some(Self::column(text));
            }
            "kdj" if subject.is_empty() => {
                let rows = counted()?;
                return Some(Self::from_sources(
                    format!("kdj({rows})"),
                    (0..3).map(|line| Source::Kdj(rows, line)),
                ));
            }
            "lags" if !subject.is_empty() => (of(subject)?, Some(counted()?), Vec::new()),
            "ma" => (of(subject)?, counted(), vec![Function::Ma(counted()?)]),
            "ema" => (of(subject)?, counted(), vec![Function::Ema(counted()?)]),
            "rsi" => (of(subject)?, counted(), vec![Function::Rsi(counted()?)]),
            "volatility" => (of(subject)?, counted(), vec![Function::Volatility(counted()?)]),
            "boll" => {
                let rows = counted()?;
                (
                    of(subject)?,
                    Some(rows),
                    [2, 0, -2].map(|deviations| Function::Band(rows, deviations)).to_vec(),
                )
            }
            "return" if period.is_some() && !subject.is_empty() => {
                (of(subject)?, counted(), vec![Function::Return(counted()?)])
            }
            "return" if !arguments.is_empty() => (of(arguments)?, None, vec![Function::Return(1)]),
            "macd" => (of(arguments)?, None, vec![Function::Macd]),
            "log" => (of(arguments)?, None, vec![Function::Log]),
            "negative" => (of(arguments)?, None, vec![Function::Negative]),
            "panel" if !arguments.is_empty() => (of(arguments)?, None, Vec::new()),
            "lags" | "return" | "panel" | "kdj" => return None,
            // A header may hold brackets of its own, as in "Volume (lots)".
            _ => return Some(Self::column(text)),
        };
        let applied = |formula: &Formula| match (name.as_str(), functions.as_slice()) {
            ("panel", _) => vec![Formula::of(Source::Panel(formula.clone().into()))],
            (_, []) => vec![formula.clone()],
            _ => functions.iter().map(|&function| formula.then(function)).collect(),
        };
        extra.formulas = extra.formulas.iter().flat_map(applied).collect();
        extra.lags += period.filter(|_| name == "lags").map_or(0, |lags| lags - 1);
        let arguments =
            [Some(extra.text).filter(|text| !text.is_empty()), period.map(|rows| rows.to_string())];
        extra.text = format!("{name}({})", arguments.into_iter().flatten().collect::<Vec<_>>().join(", "));
        Some(extra)
    }

    fn word(name: &str, call: Option<(&str, &str)>, sources: impl IntoIterator<Item = Source>) -> Self {
        Self::from_sources(format!("{name}{}", if call.is_some() { "()" } else { "" }), sources)
    }
}

fn is_numbers(text: &str) -> bool {
    text.split(',').all(|part| part.trim().parse::<f64>().is_ok_and(f64::is_finite))
}

/// What comes before a last argument of digits, and that argument.
fn split_period(arguments: &str) -> (&str, Option<&str>) {
    let (subject, last) = arguments.rsplit_once(',').unwrap_or(("", arguments));
    match !last.trim().is_empty() && last.trim().bytes().all(|byte| byte.is_ascii_digit()) {
        true => (subject.trim(), Some(last.trim())),
        false => (arguments, None),
    }
}

impl FromStr for Extra {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text, 0).ok_or_else(|| {
            format!(
                "a column's name, or functions such as {}; with periods from 1 to {MOST_LAGS}, at most {DEEPEST} deep",
                Self::EXAMPLES
            )
        })
    }
}

impl fmt::Display for Extra {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(formatter)
    }
}

impl TryFrom<String> for Extra {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map_err(|expected| format!("an input should be {expected}"))
    }
}

impl From<Extra> for String {
    fn from(extra: Extra) -> Self {
        extra.text
    }
}
