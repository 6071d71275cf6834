//! The forecasts that need no model, and that a model must beat.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::forecasts::Forecasts;
use crate::moments::mean;

/// A naive forecast of `h` steps from the value `y`. Each is the best there is for one kind of series with
/// nothing to forecast. Its parameter comes from the rows up to the first origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Baseline {
    /// `y`.
    RandomWalk,
    /// `y + h d`, where `d` is the mean change.
    Drift,
    /// `y (1 + g)ʰ`, where `g` is the mean relative change: drift that compounds, as that of prices does.
    /// Only for a series that has been positive.
    Growth,
    /// The mean value.
    Mean,
    /// The value one season before the row that is forecast: "the same month last year".
    Seasonal,
    /// That, plus the mean change over a season.
    SeasonalDrift,
    /// For volatility: least squares on its means over the last 1, 5 and 22 rows.
    Har,
}

/// What adds further baselines to those that any series has.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Benchmarks {
    /// The rows in a season, of which there are two before the first origin.
    pub season: Option<usize>,
    /// HAR's forecasts, from the same origins as those that are tested.
    pub har: Option<Forecasts>,
}

impl Baseline {
    /// Every baseline that applies to `series`, with its forecasts; the random walk comes first.
    pub fn all(
        series: &[f64],
        benchmarks: Option<&Benchmarks>,
        origins: Range<usize>,
        steps: usize,
    ) -> Vec<(Self, Forecasts)> {
        let known = &series[..series.len().min(origins.start + 1)];
        let drift = mean(known.windows(2).map(|pair| pair[1] - pair[0]));
        let level = mean(known.iter().copied());
        let table = |rule: &dyn Fn(f64, usize) -> f64| {
            Forecasts::from_fn(origins.clone(), steps, |origin, step| rule(series[origin], step))
        };

        let mut all = vec![
            (Self::RandomWalk, Forecasts::random_walk(series, origins.clone(), steps)),
            (Self::Drift, table(&|last, step| last + step as f64 * drift)),
        ];
        if known.iter().all(|&value| value > 0.0) {
            let growth = 1.0 + mean(known.windows(2).map(|pair| pair[1] / pair[0] - 1.0));
            let factors: Vec<f64> = (0..=steps).map(|step| libm::pow(growth, step as f64)).collect();
            all.push((Self::Growth, table(&|last, step| last * factors[step])));
        }
        all.push((Self::Mean, table(&|_, _| level)));
        if let Some(season) = benchmarks.and_then(|benchmarks| benchmarks.season) {
            let seasonal_drift =
                mean(known.iter().zip(&known[season..]).map(|(before, after)| after - before));
            for (name, drift) in [(Self::Seasonal, 0.0), (Self::SeasonalDrift, seasonal_drift)] {
                let forecast = |origin: usize, step: usize| {
                    let seasons = step.div_ceil(season);
                    series[origin + step - seasons * season] + seasons as f64 * drift
                };
                all.push((name, Forecasts::from_fn(origins.clone(), steps, forecast)));
            }
        }
        all.extend(benchmarks.and_then(|benchmarks| benchmarks.har.clone()).map(|har| (Self::Har, har)));
        all
    }
}
