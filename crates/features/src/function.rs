//! Functions of a series' past, one row at a time, so that a rolling forecast can carry them on.

use crate::target::Target;

/// One step of an input's formula. The number is a period in rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Function {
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
    /// Bollinger's band: the mean plus so many standard deviations.
    Band(usize, i8),
    /// `ln(xₜ / xₜ₋ₚ)`.
    Return(usize),
    /// `ln x`.
    Log,
    /// `min(x, 0)`.
    Negative,
}

/// What a function carries from one row to the next.
#[derive(Clone, Copy, Default)]
pub(crate) struct Memory {
    means: [f64; 2],
    /// The values that went into them.
    seen: usize,
}

const MACD_PERIODS: [usize; 2] = [12, 26];

impl Function {
    /// How many rows it needs, the origin included.
    pub(crate) fn reach(self) -> usize {
        match self {
            Self::Ma(period) | Self::Ema(period) | Self::Band(period, _) => period,
            Self::Rsi(period) | Self::Volatility(period) | Self::Return(period) => period + 1,
            Self::Macd => MACD_PERIODS[1],
            Self::Log | Self::Negative => 1,
        }
    }

    /// After so many rows, the first one counts for about a millionth, so it no longer matters where a file begins.
    pub(crate) fn rows_to_settle(self) -> usize {
        match self {
            Self::Ema(_) | Self::Macd => 7 * self.reach(),
            Self::Rsi(period) => 14 * period,
            _ => self.reach(),
        }
    }

    /// Whether it gives a level of its argument, and so takes the target's form.
    pub(crate) fn is_level(self) -> bool {
        matches!(self, Self::Ma(_) | Self::Ema(_) | Self::Band(..))
    }

    /// Takes in the value that ends `history`, and gives the function there; NaN if too few are known.
    ///
    /// Levels are given in the target's form (under `log-return`, `ln(price / mean)`), so that they
    /// stay in the training range as long as the lags beside them do.
    pub(crate) fn next(self, memory: &mut Memory, history: &[f64], target: Target) -> f64 {
        let value = history[history.len() - 1];
        if value.is_nan() {
            return f64::NAN;
        }
        self.remember(memory, history);
        if memory.seen < self.reach() {
            return f64::NAN;
        }
        let (recent, [first, second]) = (&history[history.len() - self.reach()..], memory.means);
        let change = if target.is_logarithmic() { Target::LogReturn } else { Target::Difference };
        let in_target_form =
            |level: f64| target.encode(level, if target.is_change() { value } else { level });
        let mean = |period: usize| recent.iter().sum::<f64>() / period as f64;
        match self {
            Self::Ma(period) => in_target_form(mean(period)),
            Self::Ema(_) => in_target_form(first),
            Self::Macd => change.encode(second, first),
            Self::Rsi(_) if memory.means == [0.0; 2] => 50.0,
            Self::Rsi(_) => 100.0 * first / (first + second),
            Self::Volatility(period) => {
                let changes = recent.windows(2).map(|pair| change.encode(pair[0], pair[1]));
                (changes.map(|change| change * change).sum::<f64>() / period as f64).sqrt()
            }
            Self::Band(period, deviations) => {
                let mean = mean(period);
                let variance =
                    recent.iter().map(|each| (each - mean) * (each - mean)).sum::<f64>() / period as f64;
                in_target_form(mean + f64::from(deviations) * variance.sqrt())
            }
            Self::Return(_) => Target::LogReturn.encode(recent[0], value),
            Self::Log => Target::Log.encode(value, value),
            Self::Negative => value.min(0.0),
        }
    }

    fn remember(self, memory: &mut Memory, history: &[f64]) {
        let (value, Memory { means: [first, second], seen }) = (history[history.len() - 1], *memory);
        let ema = |mean: f64, period: usize| match seen {
            0 => value,
            _ => mean + (value - mean) * 2.0 / (period + 1) as f64,
        };
        memory.seen += 1;
        memory.means = match (self, history) {
            (Self::Ema(period), _) => [ema(first, period), 0.0],
            (Self::Macd, _) => [ema(first, MACD_PERIODS[0]), ema(second, MACD_PERIODS[1])],
            (Self::Rsi(period), [.., previous, _]) if !previous.is_nan() => {
                // Wilder starts from a plain mean of the first changes.
                let (weight, change) = (1.0 / seen.min(period) as f64, value - previous);
                [first + (change.max(0.0) - first) * weight, second + ((-change).max(0.0) - second) * weight]
            }
            _ => return,
        };
    }
}
