//! One test of a whole panel. Symbols move together, so they are not independent tests: their losses are
//! averaged on each date, and that one series is tested.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::baseline::{Baseline, Benchmarks};
use crate::diebold_mariano::{TestResult, diebold_mariano};
use crate::forecasts::Forecasts;
use crate::loss::scaled_errors;
use crate::moments::finite;
use crate::verdict::{holm, smallest_corrected};

/// Losses are summed as integers in these units, so that the order of the symbols changes no bit.
const UNIT: f64 = (1_u64 << 40) as f64;

/// Capped far beyond any real error, so that no sum of losses overflows.
fn loss(scaled_error: f64) -> i128 {
    ((scaled_error * scaled_error).min(1e15) * UNIT) as i128
}

/// The forecast's and a rival's losses over the symbols of one date, and how many those are.
#[derive(Clone, Copy, Default)]
struct Sums {
    own: i128,
    rival: i128,
    symbols: u32,
}

/// What a panel's forecasts are held against.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rival {
    Naive(Baseline),
    Linear,
    /// A forecast from elsewhere, by its place.
    Given(usize),
}

/// The scaled squared errors of many symbols, by rival, date of origin and step.
pub struct PanelLosses<Date>(BTreeMap<Rival, BTreeMap<Date, Vec<Sums>>>);

/// How a panel's forecasts did as a whole. Each error counts in units of its symbol's trailing scale.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PanelScores {
    /// The dates from which forecasts were made.
    pub origins: usize,
    /// The root mean square of the errors, over the random walk's.
    pub rmse_ratio: Option<f64>,
    /// Against the hardest naive baseline, at the best step after Holm's correction.
    pub p_value: Option<f64>,
    /// That baseline.
    pub hardest: Option<Baseline>,
    /// The error over that baseline's.
    pub hardest_ratio: Option<f64>,
    /// The error over the linear model's.
    pub linear_ratio: Option<f64>,
    /// Against the linear model.
    pub p_value_linear: Option<f64>,
    /// The error over that of each forecast from elsewhere, and the p-value against it, corrected for their number.
    #[serde(skip)]
    pub rivals: Vec<(Option<f64>, Option<f64>)>,
}

impl<Date> Default for PanelLosses<Date> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<Date: Copy + Ord> PanelLosses<Date> {
    /// Adds one symbol, whose rows have these `dates`. Forecasts that are `given` from elsewhere may have fewer steps.
    pub fn add(
        &mut self,
        dates: &[Date],
        series: &[f64],
        benchmarks: &Benchmarks,
        forecasts: &Forecasts,
        linear: Option<&Forecasts>,
        given: &[&Forecasts],
    ) {
        let (own, steps) = (scaled_errors(series, forecasts), forecasts.steps);
        let naive = Baseline::all(series, Some(benchmarks), forecasts.origins(), steps);
        let naive = naive.iter().map(|(name, table)| (Rival::Naive(*name), table));
        let given = given.iter().enumerate().map(|(at, &table)| (Rival::Given(at), table));
        for (rival, table) in naive.chain(linear.map(|table| (Rival::Linear, table))).chain(given) {
            let (by_date, theirs) = (self.0.entry(rival).or_default(), scaled_errors(series, table));
            for (origin, (own, theirs)) in
                forecasts.origins().zip(own.chunks(steps).zip(theirs.chunks(table.steps)))
            {
                let path = by_date.entry(dates[origin]).or_default();
                path.resize(path.len().max(table.steps), Sums::default());
                for (sums, (own, theirs)) in path.iter_mut().zip(own.iter().zip(theirs)) {
                    sums.own += loss(*own);
                    sums.rival += loss(*theirs);
                    sums.symbols += 1;
                }
            }
        }
    }

    /// None if no symbol has a forecast.
    pub fn scores(&self) -> Option<PanelScores> {
        let walk = self.0.get(&Rival::Naive(Baseline::RandomWalk))?;
        let steps = 1..=walk.values().map(Vec::len).max()?;
        let weakest = |step| {
            let tests = self.0.keys().filter_map(|&rival| match rival {
                Rival::Naive(name) => Some((name, self.test(rival, step)?)),
                _ => None,
            });
            tests.min_by(|a, b| a.1.statistic.total_cmp(&b.1.statistic))
        };
        let by_step = Vec::from_iter(steps.clone().map(weakest));
        let hardest = by_step
            .iter()
            .flatten()
            .min_by(|a, b| a.1.p_value.total_cmp(&b.1.p_value))
            .map(|(name, _)| *name);
        let against =
            |rival| smallest_corrected(steps.clone().map(|step| Some(self.test(rival, step)?.p_value)));
        let given = Vec::from_iter(self.0.keys().copied().filter(|rival| matches!(rival, Rival::Given(_))));
        let p_values = holm(&Vec::from_iter(given.iter().copied().map(against)));
        Some(PanelScores {
            origins: walk.len(),
            rmse_ratio: self.ratio(Rival::Naive(Baseline::RandomWalk)),
            p_value: smallest_corrected(by_step.iter().map(|test| Some(test.as_ref()?.1.p_value))),
            hardest,
            hardest_ratio: hardest.and_then(|name| self.ratio(Rival::Naive(name))),
            linear_ratio: self.ratio(Rival::Linear),
            p_value_linear: against(Rival::Linear),
            rivals: given.iter().map(|&rival| self.ratio(rival)).zip(p_values).collect(),
        })
    }

    fn ratio(&self, rival: Rival) -> Option<f64> {
        let all = self.0.get(&rival)?.values().flatten();
        let (own, theirs) = all.fold((0, 0), |(own, theirs), sums| (own + sums.own, theirs + sums.rival));
        finite((own as f64 / theirs as f64).sqrt())
    }

    fn test(&self, rival: Rival, step: usize) -> Option<TestResult> {
        let mean = |sum: i128, sums: &Sums| sum as f64 / UNIT / f64::from(sums.symbols);
        let dates = self.0.get(&rival)?.values().filter_map(|path| path.get(step - 1));
        let (theirs, own): (Vec<f64>, Vec<f64>) =
            dates.map(|sums| (mean(sums.rival, sums), mean(sums.own, sums))).unzip();
        diebold_mariano(&theirs, &own, step)
    }
}
