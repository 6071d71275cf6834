//! Any forecasts side by side, on the same dates.

use serde::{Deserialize, Serialize};

use crate::diebold_mariano::{TestResult, diebold_mariano};
use crate::distributions::student_tail;
use crate::forecasts::Forecasts;
use crate::loss::{losses_at, scaled_errors};
use crate::measures::Measures;
use crate::moments::{finite, mean, rms};
use crate::verdict::{holm, smallest_corrected};

/// One row of a comparison, at one step ahead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Compared {
    /// Its errors.
    pub measures: Measures,
    /// The ordinary `R² = 1 − Σe² / Σ(y − ȳ)²`, which on prices is near 1 for any forecast.
    pub determination: Option<f64>,
    /// Diebold-Mariano against the first row: positive where this one is better. The p-value is two-sided, is
    /// raised to that of the gap against the luck of their random starts, and is corrected for the number of rows.
    pub test: Option<TestResult>,
}

/// How the one-step RMSE of an averaged forecast's repeats varies with their random starts.
#[derive(Clone, Copy, Debug)]
pub struct Repeats {
    /// How many are averaged; at least 2.
    pub count: usize,
    /// The standard deviation over them.
    pub spread: f64,
}

/// Two-sided, of `t = ln(worse / better) / √(Σ (spread / RMSE)² / count)`, with the fewest degrees of freedom: a
/// larger error has a larger spread. Each is given by its RMSE, and the wrong order gives 1.
fn luck_of_starts([worse, better]: [(f64, Option<Repeats>); 2]) -> Option<f64> {
    let each =
        || [worse, better].into_iter().filter_map(|(rmse, own)| Some((own?.spread / rmse, own?.count)));
    let error = each().map(|(share, count)| share * share / count as f64).sum::<f64>().sqrt();
    let freedom = each().map(|(_, count)| count - 1).min()? as f64;
    finite(libm::log(worse.0 / better.0) / error).map(|t| 2.0 * student_tail(t.max(0.0), freedom))
}

/// Measures each of `all` at one step, on the origins of the first, and tests the others against it.
///
/// # Panics
/// If one lacks some of those origins.
pub fn compare(series: &[f64], all: &[(&Forecasts, Option<Repeats>)]) -> Vec<Compared> {
    let origins = all.first().map_or(0..0, |(first, _)| first.origins());
    let tables = Vec::from_iter(
        all.iter().map(|(own, _)| Forecasts::from_fn(origins.clone(), 1, |origin, _| own.get(origin, 1))),
    );
    let losses = Vec::from_iter(tables.iter().map(|table| losses_at(&scaled_errors(series, table), 1, 1)));
    let test = |(at, own): (usize, &Vec<f64>)| diebold_mariano(&losses[0], own, 1).filter(|_| at > 0);
    let tests = Vec::from_iter(losses.iter().enumerate().map(test));
    let freedom = origins.len() as f64 - 1.0;
    let p_value = |(at, test): (usize, &Option<TestResult>)| {
        let statistic = test.as_ref()?.statistic;
        let pair = if statistic > 0.0 { [0, at] } else { [at, 0] };
        let by_starts = luck_of_starts(pair.map(|at| (tables[at].rmse(series), all[at].1))).unwrap_or(0.0);
        Some(by_starts.max(2.0 * student_tail(statistic.abs(), freedom)))
    };
    let corrected = holm(&Vec::from_iter(tests.iter().enumerate().map(p_value)));
    let actual = origins.map(|origin| series[origin + 1]);
    let centre = mean(actual.clone());
    let spread = rms(actual.map(|value| value - centre));
    let row = |((table, test), p_value): ((&Forecasts, Option<TestResult>), Option<f64>)| {
        let measures = Measures::new(series, table, 1);
        let ratio = measures.rmse / spread;
        let test = test.zip(p_value).map(|(test, p_value)| TestResult { p_value, ..test });
        Compared { measures, determination: finite(1.0 - ratio * ratio), test }
    };
    tables.iter().zip(tests).zip(corrected).map(row).collect()
}

/// A forecast against one from elsewhere, over the steps that the other has.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Duel {
    /// The rival's error.
    pub rmse: f64,
    /// The forecast's error over that.
    pub ratio: Option<f64>,
    /// That the forecast is the better, at its best step after Holm's correction.
    pub p_value: Option<f64>,
}

impl Duel {
    /// `rival` has the same origins, and perhaps fewer steps.
    pub fn new(series: &[f64], forecasts: &Forecasts, rival: &Forecasts) -> Self {
        let own =
            Forecasts::from_fn(rival.origins(), rival.steps, |origin, step| forecasts.get(origin, step));
        let (steps, [theirs, ours]) = (rival.steps, [rival, &own].map(|table| scaled_errors(series, table)));
        let test =
            |step| diebold_mariano(&losses_at(&theirs, step, steps), &losses_at(&ours, step, steps), step);
        let (rmse, p_values) = (rival.rmse(series), (1..=steps).map(|step| Some(test(step)?.p_value)));
        Self { rmse, ratio: finite(own.rmse(series) / rmse), p_value: smallest_corrected(p_values) }
    }
}
