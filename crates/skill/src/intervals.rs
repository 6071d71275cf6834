//! Conformal intervals: the next error will be like the past ones, once volatility is allowed for.
//!
//! A forecast's *score* is its absolute error over the trailing scale at its origin. An interval is the
//! forecast plus or minus the 90% quantile of the scores known at its origin, times the scale there. It
//! ends at the floor of a series that has never been negative.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::floor::floors;
use crate::forecasts::Forecasts;
use crate::moments::{finite, saturate};
use crate::scale::trailing_scales;

const PERCENT: usize = 90;
/// The share of actual values that the intervals aim to hold.
pub const COVERAGE: f64 = PERCENT as f64 / 100.0;
/// A normal variable lies within this many standard deviations with chance [`COVERAGE`].
const NORMAL_QUANTILE: f64 = 1.644_853_626_951_472_2;
/// Only this many of the latest scores count: about four years of trading days.
const WINDOW: usize = 1000;

/// The intervals of a test period.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Intervals {
    /// Lower and upper bounds, in the order of the forecasts' `values`. `None` where the series had not yet
    /// moved, or the forecast is not finite.
    pub bounds: Vec<Option<(f64, f64)>>,
    /// For each step, the share of intervals that held the actual value.
    pub coverage: Vec<Option<f64>>,
    /// The state after the last test row, for forecasts beyond it.
    pub calibration: Calibration,
}

/// All that is needed to put an interval round a new forecast.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// For each step, half the width of an interval, in trailing scales.
    pub half_widths: Vec<f64>,
}

impl Calibration {
    /// Step by step, of several series that have the same steps.
    pub fn median<'a>(all: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let at = |step: usize| {
            let mut widths =
                all.clone().map(|each| each.half_widths.get(step).copied()).collect::<Option<Vec<_>>>()?;
            widths.sort_by(f64::total_cmp);
            widths.get(widths.len() / 2).copied()
        };
        Self { half_widths: (0..).map_while(at).collect() }
    }

    /// The interval for a forecast `step` rows past the end of `series`. `None` for a step that was not
    /// calibrated, a series that never moved, or bounds that are not finite.
    pub fn bounds(&self, series: &[f64], step: usize, forecast: f64, floor: f64) -> Option<(f64, f64)> {
        let half_width = *self.half_widths.get(step.checked_sub(1)?)?;
        let scale = trailing_scales(series, series.len().checked_sub(1)?..series.len())[0];
        around(forecast, half_width * scale?, floor)
    }
}

/// Puts an interval round each `test` forecast, using only errors that were known at its origin: those of
/// `validation`, which may be empty, then those of `test` itself.
pub fn intervals(series: &[f64], validation: &Forecasts, test: &Forecasts) -> Intervals {
    let (scales, floors) = (trailing_scales(series, 0..series.len()), floors(series));
    let mut bounds = vec![None; test.values.len()];
    let (mut coverage, mut half_widths) = (Vec::new(), Vec::new());
    for step in 1..=test.steps {
        let mut pending = [validation, test]
            .into_iter()
            .filter(|forecasts| step <= forecasts.steps)
            .flat_map(|forecasts| forecasts.origins().zip(forecasts.errors_at(series, step)))
            .filter(|&(origin, _)| !is_halted(series, origin, step))
            .filter_map(|(origin, error)| Some((origin + step, saturate(error.abs() / scales[origin]?))))
            .peekable();
        let mut scores = Scores::default();
        let (mut made, mut held) = (0_usize, 0_usize);
        for (origin, path) in test.origins().zip(bounds.chunks_exact_mut(test.steps)) {
            while let Some((_, score)) = pending.next_if(|&(known_at, _)| known_at <= origin) {
                scores.add(score);
            }
            let half_width = scales[origin].map(|scale| scores.half_width(step) * scale);
            path[step - 1] =
                half_width.and_then(|half_width| around(test.get(origin, step), half_width, floors[origin]));
            if let Some((lower, upper)) = path[step - 1] {
                made += 1;
                held += usize::from((lower..=upper).contains(&series[origin + step]));
            }
        }
        pending.for_each(|(_, score)| scores.add(score));
        coverage.push(finite(held as f64 / made as f64));
        half_widths.push(scores.half_width(step));
    }
    Intervals { bounds, coverage, calibration: Calibration { half_widths } }
}

fn around(forecast: f64, half_width: f64, floor: f64) -> Option<(f64, f64)> {
    let (lower, upper) = (finite(forecast - half_width)?, finite(forecast + half_width)?);
    (half_width >= 0.0).then_some((lower.max(floor), upper.max(floor)))
}

/// Whether the series stood still from before the origin to the target. Such errors say nothing about the
/// size of a move, and a long run of them would shrink the intervals to nothing.
fn is_halted(series: &[f64], origin: usize, step: usize) -> bool {
    series[origin.saturating_sub(1)..=origin + step].iter().all(|&value| value == series[origin])
}

/// The latest scores, in order of arrival and in order of size.
#[derive(Default)]
struct Scores {
    arrived: VecDeque<f64>,
    sorted: Vec<f64>,
}

impl Scores {
    fn add(&mut self, score: f64) {
        self.arrived.push_back(score);
        self.sorted.insert(self.place_of(score), score);
        if self.arrived.len() > WINDOW
            && let Some(oldest) = self.arrived.pop_front()
        {
            self.sorted.remove(self.place_of(oldest));
        }
    }

    fn place_of(&self, score: f64) -> usize {
        self.sorted.partition_point(|&other| other < score)
    }

    /// The score of rank `⌈0.9 (n + 1)⌉`. Fewer than nine scores have no such rank; then it is the largest,
    /// or the half-width for a Gaussian random walk if that is more.
    fn half_width(&self, step: usize) -> f64 {
        let rank = (PERCENT * (self.sorted.len() + 1)).div_ceil(100);
        self.sorted.get(rank - 1).copied().unwrap_or_else(|| {
            self.sorted.last().copied().unwrap_or(0.0).max(NORMAL_QUANTILE * (step as f64).sqrt())
        })
    }
}
