//! Scalers. They can be fitted on training windows only.

use serde::{Deserialize, Serialize};

use crate::{Training, Windows};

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
        Self::fit(&windows.inputs, windows.input_count, scale)
    }

    /// The scaler of the windows' targets. An output layer that cannot leave some `range` gets
    /// targets that span just that range, whatever the `scale`.
    pub fn of_targets(windows: &Windows<Training>, scale: Scale, range: Option<(f64, f64)>) -> Self {
        let Some((low, high)) = range else {
            return Self::fit(&windows.targets, windows.output_count, scale);
        };
        let mut scaler = Self::fit(&windows.targets, windows.output_count, Scale::Minmax);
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

    fn fit(values: &[f64], columns: usize, scale: Scale) -> Self {
        let rows = (values.len() / columns) as f64;
        let fold = |start: f64, step: &dyn Fn(f64, f64, usize) -> f64| {
            let mut totals = vec![start; columns];
            for row in values.chunks_exact(columns) {
                for (column, (total, &value)) in totals.iter_mut().zip(row).enumerate() {
                    *total = step(*total, value, column);
                }
            }
            totals
        };
        let (centres, spreads): (Vec<f64>, Vec<f64>) = match scale {
            Scale::Zscore | Scale::Window => {
                let means: Vec<f64> =
                    fold(0.0, &|sum, value, _| sum + value).iter().map(|sum| sum / rows).collect();
                let squares =
                    fold(0.0, &|sum, value, column| sum + (value - means[column]) * (value - means[column]));
                (means, squares.iter().map(|sum| (sum / rows).sqrt()).collect())
            }
            Scale::Minmax => {
                let least = fold(f64::INFINITY, &|least, value, _| if value < least { value } else { least });
                let greatest =
                    fold(f64::NEG_INFINITY, &|most, value, _| if value > most { value } else { most });
                least
                    .iter()
                    .zip(&greatest)
                    .map(|(least, most)| ((least + most) / 2.0, (most - least) / 2.0))
                    .unzip()
            }
        };
        // A column that varies by rounding alone has no spread to divide by; its own size stands in.
        let usable = |(&centre, spread): (&f64, f64)| match spread > 1e-12 * centre.abs() {
            true => spread,
            false if centre != 0.0 => centre.abs(),
            false => 1.0,
        };
        Self { spreads: centres.iter().zip(spreads).map(usable).collect(), centres }
    }
}
