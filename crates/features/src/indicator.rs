//! Technical indicators, one row at a time, so that a rolling forecast can carry them on.

use std::fmt;

use crate::Target;

/// An input computed from the series' own past. The number is a period in rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Indicator {
    /// The mean of the last values.
    Ma(usize),
    /// Their exponential mean, with weight `2 / (period + 1)` on the newest.
    Ema(usize),
    /// Wilder's relative strength index, from 0 to 100.
    Rsi(usize),
    /// `ema(12) − ema(26)`.
    Macd,
    /// The root mean square of the last one-step changes: log returns under a logarithmic target.
    Volatility(usize),
}

/// The running means that an indicator carries from one row to the next.
pub(crate) type Memory = [f64; 2];

const MACD_PERIODS: [usize; 2] = [12, 26];

impl Indicator {
    /// One of each, as it is written.
    pub const EXAMPLES: &str = "ma(5), ema(12), rsi(14), macd, volatility(20)";

    pub(crate) fn named(name: &str, period: Option<usize>) -> Option<Self> {
        Some(match (name, period) {
            ("ma", Some(period)) => Self::Ma(period),
            ("ema", Some(period)) => Self::Ema(period),
            ("rsi", Some(period)) => Self::Rsi(period),
            ("macd", None) => Self::Macd,
            ("volatility", Some(period)) => Self::Volatility(period),
            _ => return None,
        })
    }

    /// How many rows it needs, the origin included.
    pub(crate) fn reach(self) -> usize {
        match self {
            Self::Ma(period) | Self::Ema(period) => period,
            Self::Rsi(period) | Self::Volatility(period) => period + 1,
            Self::Macd => MACD_PERIODS[1],
        }
    }

    /// After so many rows, the first one counts for about a millionth, so it no longer matters where a file begins.
    pub(crate) fn rows_to_settle(self) -> usize {
        match self {
            Self::Ema(period) => 7 * period,
            Self::Macd => 7 * MACD_PERIODS[1],
            Self::Rsi(period) => 14 * period,
            Self::Ma(_) | Self::Volatility(_) => self.reach(),
        }
    }

    /// The memory at `row`, whose value ends `history`, from the memory at the row before.
    pub(crate) fn remember(self, memory: Memory, row: usize, history: &[f64]) -> Memory {
        let value = history[history.len() - 1];
        let ema = |mean: f64, period: usize| match row {
            0 => value,
            _ => mean + (value - mean) * 2.0 / (period + 1) as f64,
        };
        match self {
            Self::Ema(period) => [ema(memory[0], period), 0.0],
            Self::Macd => [ema(memory[0], MACD_PERIODS[0]), ema(memory[1], MACD_PERIODS[1])],
            Self::Rsi(period) if row > 0 => {
                // Wilder starts from a plain mean of the first changes.
                let weight = 1.0 / row.min(period) as f64;
                let change = value - history[history.len() - 2];
                let [gain, loss] = memory;
                [gain + (change.max(0.0) - gain) * weight, loss + ((-change).max(0.0) - loss) * weight]
            }
            Self::Ma(_) | Self::Rsi(_) | Self::Volatility(_) => memory,
        }
    }

    /// Its value at the end of `history`; NaN if that is too short.
    ///
    /// Means are given in the target's form (under `log-return`, `ln(price / mean)`), so that they
    /// stay in the training range as long as the lags beside them do.
    pub(crate) fn value(self, memory: Memory, history: &[f64], target: Target) -> f64 {
        let Some(start) = history.len().checked_sub(self.reach()) else { return f64::NAN };
        let recent = &history[start..];
        let change = if target.is_logarithmic() { Target::LogReturn } else { Target::Difference };
        let in_target_form = |mean: f64| {
            let latest = if target.is_change() { recent[recent.len() - 1] } else { mean };
            target.encode(mean, latest)
        };
        match self {
            Self::Ma(period) => in_target_form(recent.iter().sum::<f64>() / period as f64),
            Self::Ema(_) => in_target_form(memory[0]),
            Self::Macd => change.encode(memory[1], memory[0]),
            Self::Rsi(_) if memory == [0.0; 2] => 50.0,
            Self::Rsi(_) => 100.0 * memory[0] / (memory[0] + memory[1]),
            Self::Volatility(period) => {
                let changes = recent.windows(2).map(|pair| change.encode(pair[0], pair[1]));
                (changes.map(|change| change * change).sum::<f64>() / period as f64).sqrt()
            }
        }
    }
}

impl fmt::Display for Indicator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ma(period) => write!(formatter, "ma({period})"),
            Self::Ema(period) => write!(formatter, "ema({period})"),
            Self::Rsi(period) => write!(formatter, "rsi({period})"),
            Self::Macd => write!(formatter, "macd"),
            Self::Volatility(period) => write!(formatter, "volatility({period})"),
        }
    }
}
