//! Scalers. They can be fitted on training windows only.

use std::iter::zip;

use serde::{Deserialize, Serialize};

use crate::{Training, Windows};

/// The spread of a constant target, over its size: whatever a network adds to it is then lost in rounding.
const STILL_TARGET: f64 = 1e-6;

/// How each column is brought to a network's working range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Scale {
    /// To mean 0 and standard deviation 1.
    Zscore,
    /// From its least and greatest value to −1 and 1.
    Minmax,
    /// By each window's own level and spread, and then as by [`Self::Zscore`].
    Window,
}

impl Scale {
    /// Every scale.
    pub const ALL: [Self; 3] = [Self::Zscore, Self::Minmax, Self::Window];

    /// Its name in an experiment file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Zscore => "zscore",
            Self::Minmax => "minmax",
            Self::Window => "window",
        }
    }
}

/// `scaled = (value − centre) / spread`, column by column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaler {
    centres: Vec<f64>,
    spreads: Vec<f64>,
}

impl Scaler {
    /// The scaler of the windows' inputs.
    pub fn of_inputs(windows: &Windows<Training>, scale: Scale) -> Self {
        Self::fit(&windows.inputs, windows.input_count, scale, 1.0)
    }

    /// The scaler of the windows' targets. An output layer that cannot leave some `range` gets
    /// targets that span just that range, whatever the `scale`.
    pub fn of_targets(windows: &Windows<Training>, scale: Scale, range: Option<(f64, f64)>) -> Self {
        let Some((low, high)) = range else {
            return Self::fit(&windows.targets, windows.output_count, scale, STILL_TARGET);
        };
        let mut scaler = Self::fit(&windows.targets, windows.output_count, Scale::Minmax, STILL_TARGET);
        for (centre, spread) in scaler.centres.iter_mut().zip(&mut scaler.spreads) {
            *spread /= (high - low) / 2.0;
            *centre -= *spread * (high + low) / 2.0;
        }
        scaler
    }

    /// How many values a row has.
    pub fn columns(&self) -> usize {
        self.centres.len()
    }

    /// Whether it is a usable scaler of `columns` columns, as one read from a file may not be.
    pub fn fits(&self, columns: usize) -> bool {
        self.centres.len() == columns
            && self.spreads.len() == columns
            && self.spreads.iter().all(|&spread| spread > 0.0)
    }

    /// Scales row-major `values` in place.
    pub fn apply(&self, values: &mut [f64]) {
        self.map(values, |value, centre, spread| (value - centre) / spread);
    }

    /// The inverse of [`Self::apply`].
    pub fn undo(&self, values: &mut [f64]) {
        self.map(values, |value, centre, spread| value * spread + centre);
    }

    fn map(&self, values: &mut [f64], function: impl Fn(f64, f64, f64) -> f64) {
        for row in values.chunks_exact_mut(self.centres.len()) {
            for ((value, centre), spread) in row.iter_mut().zip(&self.centres).zip(&self.spreads) {
                *value = function(*value, *centre, *spread);
            }
        }
    }

    fn fit(values: &[f64], columns: usize, scale: Scale, still: f64) -> Self {
        let (centres, spreads): (Vec<f64>, Vec<f64>) = match scale {
            Scale::Zscore | Scale::Window => {
                let mean = |(sum, count): (f64, f64)| sum / count;
                let sums = by_column(values, vec![(0.0, 0.0); columns], |(sum, count), value| {
                    (sum + value, count + 1.0)
                });
                let starts = sums.iter().map(|&sums| (mean(sums), 0.0)).collect();
                let squares = by_column(values, starts, |(mean, sum), value| {
                    (mean, sum + (value - mean) * (value - mean))
                });
                zip(squares, sums)
                    .map(|((centre, squares), (_, count))| (centre, (squares / count).sqrt()))
                    .unzip()
            }
            Scale::Minmax => {
                let widen = |(least, most): (f64, f64), value: f64| {
                    (if value < least { value } else { least }, if value > most { value } else { most })
                };
                let ranges = by_column(values, vec![(f64::INFINITY, f64::NEG_INFINITY); columns], widen);
                ranges.into_iter().map(|(least, most)| ((least + most) / 2.0, (most - least) / 2.0)).unzip()
            }
        };
        // A column that varies by rounding alone has no spread to divide by; `still` times its size stands in.
        let usable = |(&centre, spread): (&f64, f64)| match spread > 1e-12 * centre.abs() {
            true => spread,
            false if centre != 0.0 => still * centre.abs(),
            false => still,
        };
        Self { spreads: centres.iter().zip(spreads).map(usable).collect(), centres }
    }
}

/// Folds each column of row-major `values` into its total, passing over NaN.
fn by_column<T: Copy>(values: &[f64], mut totals: Vec<T>, step: impl Fn(T, f64) -> T) -> Vec<T> {
    for row in values.chunks_exact(totals.len()) {
        for (total, &value) in zip(&mut totals, row) {
            *total = if value.is_nan() { *total } else { step(*total, value) };
        }
    }
    totals
}
