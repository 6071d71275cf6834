//! One number for each row of a series: where it starts from, and the functions that it goes through.

use chrono::Datelike;

use crate::{
    function::Function,
    series::{Date, MissingColumn, Series},
    target::Target,
};

/// What a formula starts from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    /// The series that is forecast.
    Own,
    Column(String),
    /// A formula's mean over all symbols on the same date.
    Panel(Box<Formula>),
    /// 1 on the day so many after Monday, and else 0.
    Weekday(u32),
    /// The stochastic oscillator over a period: its K, D or J line.
    Kdj(usize, usize),
    /// On-balance volume.
    Obv,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Formula {
    pub(crate) source: Source,
    /// The innermost first.
    pub(crate) functions: Vec<Function>,
}

/// KDJ's two smoothings, of a third each, have forgotten their start after so many rows.
const KDJ_SETTLES: usize = 42;

impl Formula {
    pub(crate) fn of(source: Source) -> Self {
        Self { source, functions: Vec::new() }
    }

    pub(crate) fn then(&self, function: Function) -> Self {
        Self { source: self.source.clone(), functions: [&self.functions[..], &[function]].concat() }
    }

    /// How many rows it needs, the origin included.
    pub(crate) fn reach(&self) -> usize {
        let own = match &self.source {
            Source::Panel(inner) => inner.reach(),
            Source::Kdj(period, _) => *period,
            _ => 1,
        };
        self.functions.iter().fold(own, |rows, function| rows + function.reach() - 1)
    }

    pub(crate) fn rows_to_settle(&self) -> usize {
        let own = match &self.source {
            Source::Panel(inner) => inner.rows_to_settle(),
            Source::Kdj(period, _) => period + KDJ_SETTLES,
            Source::Obv => usize::MAX,
            _ => 1,
        };
        self.functions.iter().fold(own, |rows, function| rows.saturating_add(function.rows_to_settle() - 1))
    }

    /// The series' further columns that it reads.
    pub(crate) fn columns(&self) -> Vec<&str> {
        match &self.source {
            Source::Own | Source::Weekday(_) => Vec::new(),
            Source::Column(name) => vec![name],
            Source::Panel(inner) => inner.columns(),
            Source::Kdj(..) => vec!["high", "low", "close"],
            Source::Obv => vec!["close", "volume"],
        }
    }

    /// The form in which the function at this place gives a level: the target's, for one of the series itself.
    pub(crate) fn form(&self, place: usize, target: Target) -> Target {
        if place == 0 && self.source == Source::Own { target } else { Target::Level }
    }

    /// Whether it is in the same units as the series' lags.
    pub(crate) fn is_like_the_lags(&self) -> bool {
        self.source == Source::Own
            && !self.functions.is_empty()
            && self.functions.iter().all(|each| each.is_level())
    }
}

pub(crate) fn weekday(series: &Series, day: u32) -> Vec<f64> {
    let is_day = |date: &Date| date.day().map(|date| date.weekday().num_days_from_monday() == day);
    series.dates.iter().map(|date| f64::from(is_day(date) == Some(true))).collect()
}

/// With `RSV = 100 (close − lowest) / (highest − lowest)`: `K = ⅔ K + ⅓ RSV` and `D = ⅔ D + ⅓ K`, both from
/// 50, and `J = 3 K − 2 D`.
pub(crate) fn kdj(series: &Series, period: usize, line: usize) -> Result<Vec<f64>, MissingColumn> {
    let (highs, lows, closes) = (series.column("high")?, series.column("low")?, series.column("close")?);
    let (mut k, mut d) = (50.0, 50.0);
    let at = |row: usize| {
        let rows = (row + 1).checked_sub(period)?..=row;
        let highest = highs[rows.clone()].iter().copied().fold(f64::NAN, f64::max);
        let lowest = lows[rows].iter().copied().fold(f64::NAN, f64::min);
        let rsv = if highest == lowest { 50.0 } else { 100.0 * (closes[row] - lowest) / (highest - lowest) };
        rsv.is_finite().then(|| {
            k += (rsv - k) / 3.0;
            d += (k - d) / 3.0;
            [k, d, 3.0 * k - 2.0 * d][line]
        })
    };
    Ok((0..closes.len()).map(at).map(|value| value.unwrap_or(f64::NAN)).collect())
}

/// The volume of every rise, less that of every fall, since the first row.
pub(crate) fn obv(series: &Series) -> Result<Vec<f64>, MissingColumn> {
    let (closes, volumes) = (series.column("close")?, series.column("volume")?);
    let balance = |total: &mut f64, row: usize| {
        let previous = closes[row.saturating_sub(1)];
        let signed = volumes[row] * (f64::from(closes[row] > previous) - f64::from(closes[row] < previous));
        *total += if signed.is_nan() { 0.0 } else { signed };
        Some(if signed.is_nan() { f64::NAN } else { *total })
    };
    Ok((0..closes.len()).scan(0.0, balance).collect())
}
