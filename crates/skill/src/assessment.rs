//! One forecast, measured and tested against every baseline at every step.

use serde::{Deserialize, Serialize};

use crate::baseline::{Baseline, Benchmarks};
use crate::diebold_mariano::{TestResult, diebold_mariano};
use crate::direction::Directions;
use crate::forecasts::Forecasts;
use crate::loss::{losses_at, scaled_errors};
use crate::measures::Measures;
use crate::moments::{finite, saturate};
use crate::verdict::{SIGNIFICANCE, smallest_corrected};

/// How good a forecast is, and whether that could be luck.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    /// How many forecasts were made at each step.
    pub origins: usize,
    /// The root mean squared error over all steps; `f64::MAX` if a forecast is not finite.
    pub rmse: f64,
    /// `rmse` over the random walk's; `None` if the walk made no error.
    pub rmse_ratio: Option<f64>,
    /// The smallest of the steps' p-values, after Holm's correction. `None` with fewer origins than
    /// [`minimum_origins(1)`](crate::minimum_origins).
    pub p_value: Option<f64>,
    /// The same against the linear baseline alone, if there is one.
    pub p_value_linear: Option<f64>,
    /// The naive baseline behind `p_value`: the one against which the evidence is weakest.
    pub hardest: Option<Baseline>,
    /// `rmse` over that of `hardest`. On white noise this is 1 where `rmse_ratio` is 0.71.
    pub hardest_ratio: Option<f64>,
    /// The scores of step 1, step 2, and so on.
    pub steps: Vec<StepScores>,
    /// The Pesaran-Timmermann test at step 1. `None` with too few moves, or if the forecast or the series
    /// never changes direction.
    pub direction: Option<TestResult>,
    /// Whether that test is passed, and more directions are right than by always saying "up", or "down".
    pub foresees_direction: bool,
}

impl Assessment {
    /// Takes out every test and leaves the measures, for data on which no test can be trusted.
    pub fn withdraw_tests(&mut self) {
        (self.p_value, self.p_value_linear, self.direction, self.foresees_direction) =
            (None, None, None, false);
        for step in &mut self.steps {
            step.p_value = None;
            let rivals = step.naive.iter_mut().map(|(_, scores)| scores).chain(&mut step.linear);
            rivals.for_each(|scores| scores.test = None);
        }
    }
}

/// The forecast beside its baselines at one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepScores {
    /// Rows ahead, from 1.
    pub step: usize,
    /// The forecast's own measures.
    pub forecast: Measures,
    /// The naive baselines, the random walk first.
    pub naive: Vec<(Baseline, BaselineScores)>,
    /// The linear baseline, if there is one.
    pub linear: Option<BaselineScores>,
    /// The largest p-value over the naive baselines, not corrected for the number of steps.
    pub p_value: Option<f64>,
}

/// A baseline at one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BaselineScores {
    /// The baseline's own measures.
    pub measures: Measures,
    /// The Diebold-Mariano test that the forecast beats it; `None` with too few origins for this step.
    pub test: Option<TestResult>,
}

impl StepScores {
    /// The random walk's measures, whose `postreg` belongs beside the forecast's.
    pub fn random_walk(&self) -> &Measures {
        &self.naive[0].1.measures
    }
}

/// Measures `forecasts` and tests them against the naive baselines and, if given, the `linear` one.
///
/// # Panics
/// If `linear` differs from `forecasts` in origins or steps.
pub fn assess(
    series: &[f64],
    benchmarks: Option<&Benchmarks>,
    forecasts: &Forecasts,
    linear: Option<&Forecasts>,
) -> Assessment {
    let (origins, horizon) = (forecasts.origins(), forecasts.steps);
    let naive = Baseline::all(series, benchmarks, origins.clone(), horizon);
    let own = Scaled::new(series, forecasts);
    let rivals: Vec<_> = naive.iter().map(|(name, table)| (*name, Scaled::new(series, table))).collect();
    let linear = linear.map(|linear| {
        assert_eq!((linear.origins(), linear.steps), (origins.clone(), horizon), "baseline on other dates");
        Scaled::new(series, linear)
    });

    let score_step = |step| {
        let losses = own.losses(step);
        let score = |rival: &Scaled| BaselineScores {
            measures: Measures::new(series, rival.forecasts, step),
            test: diebold_mariano(&rival.losses(step), &losses, step),
        };
        let naive: Vec<_> = rivals.iter().map(|(name, rival)| (*name, score(rival))).collect();
        StepScores {
            step,
            forecast: Measures::new(series, forecasts, step),
            p_value: weakest_test(&naive).map(|(_, test)| test.p_value),
            naive,
            linear: linear.as_ref().map(score),
        }
    };
    let steps: Vec<StepScores> = (1..=horizon).map(score_step).collect();

    let by_step = steps.iter().filter_map(|step| weakest_test(&step.naive));
    let hardest = by_step.min_by(|a, b| a.1.p_value.total_cmp(&b.1.p_value)).map(|(name, _)| name);
    let rmse = forecasts.rmse(series);
    let ratio_to = |baseline| {
        let (_, table) = naive.iter().find(|(name, _)| *name == baseline)?;
        finite(rmse / table.rmse(series))
    };
    let (direction, first) = (Directions::new(series, forecasts, 1).pesaran_timmermann(), &steps[0].forecast);
    let is_above_habit =
        first.directions_right > first.always_up && first.directions_right > first.always_down;
    Assessment {
        origins: origins.len(),
        rmse: saturate(rmse),
        rmse_ratio: ratio_to(Baseline::RandomWalk),
        p_value: smallest_corrected(steps.iter().map(|step| step.p_value)),
        p_value_linear: smallest_corrected(
            steps.iter().map(|step| Some(step.linear.as_ref()?.test?.p_value)),
        ),
        hardest,
        hardest_ratio: hardest.and_then(ratio_to),
        steps,
        direction,
        foresees_direction: is_above_habit && direction.is_some_and(|test| test.p_value < SIGNIFICANCE),
    }
}

/// Forecasts with their errors as the tests see them.
struct Scaled<'a> {
    forecasts: &'a Forecasts,
    errors: Vec<f64>,
}

impl<'a> Scaled<'a> {
    fn new(series: &[f64], forecasts: &'a Forecasts) -> Self {
        Self { forecasts, errors: scaled_errors(series, forecasts) }
    }

    fn losses(&self, step: usize) -> Vec<f64> {
        losses_at(&self.errors, step, self.forecasts.steps)
    }
}

/// Compares statistics, which still differ where p-values have rounded to 0 or 1.
fn weakest_test(naive: &[(Baseline, BaselineScores)]) -> Option<(Baseline, TestResult)> {
    let tests = naive.iter().filter_map(|(name, scores)| Some((*name, scores.test?)));
    tests.min_by(|a, b| a.1.statistic.total_cmp(&b.1.statistic))
}
