//! Inputs beside the series' own lags, as they are written in `features.extra`.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::Indicator;

/// The most lags, the longest period of an indicator, and the longest horizon.
pub const MOST_LAGS: usize = 10_000;

/// One entry of `features.extra`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Extra {
    /// `volume` or `lags(volume, 5)`: the last values of another column.
    Lags(String, usize),
    /// `return(vix)`: the last log return of another column.
    Return(String),
    /// `ma(5)`: computed from the series itself.
    Indicator(Indicator),
}

impl Extra {
    /// The other column that it reads. Such a column's future is unknown.
    pub fn column(&self) -> Option<&str> {
        match self {
            Self::Lags(column, _) | Self::Return(column) => Some(column),
            Self::Indicator(_) => None,
        }
    }

    /// The count or period that it is written with, or else 1.
    pub fn period(&self) -> usize {
        use Indicator::{Ema, Ma, Macd, Rsi, Volatility};
        match *self {
            Self::Lags(_, rows) | Self::Indicator(Ma(rows) | Ema(rows) | Rsi(rows) | Volatility(rows)) => {
                rows
            }
            Self::Return(_) | Self::Indicator(Macd) => 1,
        }
    }

    pub(crate) fn input_count(&self) -> usize {
        match self {
            Self::Lags(_, count) => *count,
            Self::Return(_) | Self::Indicator(_) => 1,
        }
    }

    /// How many rows it needs, the origin included.
    pub(crate) fn reach(&self) -> usize {
        match self {
            Self::Lags(_, count) => *count,
            Self::Return(_) => 2,
            Self::Indicator(indicator) => indicator.reach(),
        }
    }
}

impl FromStr for Extra {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (function, argument) = match text.strip_suffix(')').and_then(|call| call.split_once('(')) {
            Some((function, argument)) => (function.trim().to_lowercase(), Some(argument.trim())),
            None => (text.to_lowercase(), None),
        };
        let count = |digits: &str| digits.trim().parse().ok().filter(|count| (1..=MOST_LAGS).contains(count));
        let malformed = || {
            format!(
                "a column's name, return(NAME), lags(NAME, 5) or one of {}, with periods from 1 to {MOST_LAGS}",
                Indicator::EXAMPLES
            )
        };
        match (function.as_str(), argument) {
            ("", _) | ("return", Some("")) => Err(malformed()),
            ("return", Some(column)) => Ok(Self::Return(column.to_owned())),
            ("lags", Some(arguments)) => {
                let (column, digits) = arguments.rsplit_once(',').ok_or_else(malformed)?;
                Ok(Self::Lags(column.trim().to_owned(), count(digits).ok_or_else(malformed)?))
            }
            (name, Some(digits)) if Indicator::named(name, Some(1)).is_some() => {
                Indicator::named(name, count(digits)).map(Self::Indicator).ok_or_else(malformed)
            }
            // A header may hold brackets of its own, as in "Volume (lots)".
            (name, argument) => Ok(Indicator::named(name, None)
                .filter(|_| argument.is_none_or(str::is_empty))
                .map_or_else(|| Self::Lags(text.to_owned(), 1), Self::Indicator)),
        }
    }
}

impl fmt::Display for Extra {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // A column that is called "macd" must not read back as the indicator.
            Self::Lags(column, 1) if column.parse().as_ref() == Ok(self) => column.fmt(formatter),
            Self::Lags(column, count) => write!(formatter, "lags({column}, {count})"),
            Self::Return(column) => write!(formatter, "return({column})"),
            Self::Indicator(indicator) => indicator.fmt(formatter),
        }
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
        extra.to_string()
    }
}
