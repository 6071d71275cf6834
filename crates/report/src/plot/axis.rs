//! An axis, and the ruler that puts its values on the page.

use std::borrow::Cow;

use forecast::Date;
use skill::moments::extent;

use super::ticks::{self, LARGEST, Tick, drawable};
use super::type_size::shortened;

/// How values are spaced along an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Evenly.
    Linear,
    /// By their logarithm. Zeros are drawn on a level of their own below the rest, and negative
    /// values are left out.
    Log,
}

impl Scale {
    /// Logarithmic if the largest value would flatten the others.
    pub(crate) fn suiting(values: impl IntoIterator<Item = f64>) -> Self {
        match extent(values) {
            Some((low, high)) if low > 0.0 && high > 8.0 * low => Self::Log,
            _ => Self::Linear,
        }
    }
}

/// What the coordinates along an axis mean.
pub(crate) enum Units<'a> {
    Numbers(Scale),
    /// Whole numbers, such as epochs.
    Counts,
    /// Rows of a series.
    Rows(Cow<'a, [Date]>),
    /// Positions in this list, from the left or from the top.
    Categories(Vec<String>),
}

pub(crate) struct Axis<'a> {
    pub(crate) title: String,
    pub(crate) units: Units<'a>,
}

/// The widest label of a category, in dots.
const CATEGORY_WIDTH: f64 = 620.0;

/// An axis fitted to its data.
pub(crate) struct Ruler {
    /// The ends, as logarithms on a logarithmic axis.
    low: f64,
    high: f64,
    scale: Scale,
    /// Where zero is drawn on a logarithmic axis.
    zero: f64,
    pub(crate) ticks: Vec<Tick>,
    /// Where the two ends are on the page.
    pub(crate) ends: (f64, f64),
}

impl<'a> Axis<'a> {
    pub(crate) fn new(title: impl Into<String>, units: Units<'a>) -> Self {
        Self { title: title.into(), units }
    }

    pub(crate) fn linear(title: impl Into<String>) -> Self {
        Self::new(title, Units::Numbers(Scale::Linear))
    }

    /// A ruler that holds all of `values`, with about `most` ticks.
    pub(crate) fn ruler(&self, values: &[f64], most: usize) -> Ruler {
        let values = || values.iter().copied().filter(|&value| drawable(value));
        let (low, high) = extent(values()).unwrap_or((0.0, 1.0));
        let even =
            |low, high, ticks| Ruler { low, high, scale: Scale::Linear, zero: 0.0, ticks, ends: (0.0, 1.0) };
        match &self.units {
            Units::Numbers(scale) => match extent(values().filter(|&value| value >= 1.0 / LARGEST)) {
                Some(positive) if *scale == Scale::Log => logarithmic(positive, values().any(is_zero), most),
                _ => {
                    let (low, high) = padded(low, high);
                    even(low, high, ticks::linear(low, high, most, 0.0))
                }
            },
            Units::Counts => {
                let (low, high) = if low < high { padded(low, high) } else { (low - 1.0, high + 1.0) };
                even(low, high, ticks::linear(low, high, most, 1.0))
            }
            Units::Rows(dates) => {
                even(low - 0.5, high + 0.5, ticks::dates(dates, low as usize, high as usize))
            }
            Units::Categories(names) => {
                let tick = |(at, name): (usize, &String)| (at as f64, shortened(name, CATEGORY_WIDTH).into());
                even(-0.5, names.len() as f64 - 0.5, names.iter().enumerate().map(tick).collect())
            }
        }
    }
}

fn is_zero(value: f64) -> bool {
    (0.0..1.0 / LARGEST).contains(&value)
}

/// With a margin, and never flat. An axis that starts at zero stays there.
fn padded(low: f64, high: f64) -> (f64, f64) {
    let size = low.abs().max(high.abs());
    if size < 1.0 / LARGEST {
        return (-1.0, 1.0);
    }
    let margin = 0.04 * if high - low > 1e-9 * size { high - low } else { size };
    (if low == 0.0 { low } else { low - margin }, high + margin)
}

fn logarithmic((least, greatest): (f64, f64), with_zero: bool, most: usize) -> Ruler {
    let (low, high) = (libm::log10(least), libm::log10(greatest));
    let margin = if high - low > 1e-9 { (0.04 * (high - low)).min(4.0) } else { 0.5 };
    let (mut low, high) = (low - margin, high + margin);
    let mut ticks = ticks::logarithmic(libm::pow(10.0, low), libm::pow(10.0, high), most);
    let zero = low - 0.1 * (high - low);
    if with_zero {
        ticks.insert(0, (0.0, "0".to_owned().into()));
        low = zero - margin / 2.0;
    }
    Ruler { low, high, scale: Scale::Log, zero, ticks, ends: (0.0, 1.0) }
}

impl Ruler {
    /// The value's place on the page; NaN if it has none.
    pub(crate) fn place(&self, value: f64) -> f64 {
        let value = match self.scale {
            _ if !drawable(value) => f64::NAN,
            Scale::Linear => value,
            Scale::Log if is_zero(value) => self.zero,
            Scale::Log => libm::log10(value),
        };
        self.ends.0 + (value - self.low) / (self.high - self.low) * (self.ends.1 - self.ends.0)
    }
}
