//! A table of forecasts: a row for each origin, a column for each step.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::moments::rms;

/// Forecasts from consecutive origins, in the series' units. Step `s` of origin `t` is for row `t + s`,
/// with `s` counted from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forecasts {
    /// The row of the last value known to the first forecast.
    pub first_origin: usize,
    /// How many rows ahead each origin forecasts.
    pub steps: usize,
    /// All steps of the first origin, then all steps of the second, and so on.
    pub values: Vec<f64>,
}

impl Forecasts {
    /// The table of `forecast(origin, step)`.
    pub fn from_fn(
        origins: Range<usize>,
        steps: usize,
        mut forecast: impl FnMut(usize, usize) -> f64,
    ) -> Self {
        let first_origin = origins.start;
        let mut values = Vec::with_capacity(origins.len() * steps);
        for origin in origins {
            values.extend((1..=steps).map(|step| forecast(origin, step)));
        }
        Self { first_origin, steps, values }
    }

    /// "Tomorrow equals today": every step repeats the value at the origin.
    pub fn random_walk(series: &[f64], origins: Range<usize>, steps: usize) -> Self {
        Self::from_fn(origins, steps, |origin, _| series[origin])
    }

    /// The blocks of a walk-forward test, end to end.
    ///
    /// # Panics
    /// If there are none, or one has other steps or does not start at the origin after the last one's end.
    pub fn joined(blocks: impl IntoIterator<Item = Self>) -> Self {
        let append = |mut all: Self, later: Self| {
            if !later.values.is_empty() {
                assert_eq!(
                    (later.first_origin, later.steps),
                    (all.origins().end, all.steps),
                    "blocks must join"
                );
            }
            all.values.extend(later.values);
            all
        };
        blocks.into_iter().reduce(append).expect("there is a block")
    }

    /// The rows from which forecasts were made.
    pub fn origins(&self) -> Range<usize> {
        self.first_origin..self.first_origin + self.values.len().checked_div(self.steps).unwrap_or(0)
    }

    /// The forecast made at row `origin` for row `origin + step`.
    pub fn get(&self, origin: usize, step: usize) -> f64 {
        debug_assert!((1..=self.steps).contains(&step), "steps count from 1");
        self.values[(origin - self.first_origin) * self.steps + step - 1]
    }

    /// Actual minus forecast, in the order of `values`.
    pub fn errors<'a>(&'a self, series: &'a [f64]) -> impl Iterator<Item = f64> + Clone + 'a {
        self.values.chunks_exact(self.steps.max(1)).zip(self.origins()).flat_map(move |(path, origin)| {
            series[origin + 1..][..path.len()].iter().zip(path).map(|(actual, forecast)| actual - forecast)
        })
    }

    /// The root mean squared error over all origins and steps; infinite if any forecast is not finite.
    pub fn rmse(&self, series: &[f64]) -> f64 {
        rms(self.errors(series))
    }

    /// Actual minus forecast at one step, origin by origin.
    pub fn errors_at<'a>(&'a self, series: &'a [f64], step: usize) -> impl Iterator<Item = f64> + Clone + 'a {
        self.origins().map(move |origin| series[origin + step] - self.get(origin, step))
    }
}
