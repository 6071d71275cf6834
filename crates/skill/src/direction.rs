//! Up or down: how often the forecast had the direction right, and whether that is luck.

use crate::diebold_mariano::{TestResult, minimum_origins};
use crate::distributions::normal_tail;
use crate::forecasts::Forecasts;

/// The actual and the forecast change from each origin. Origins after which the series did not move are
/// left out, since they have no direction to get right.
pub(crate) struct Directions(Vec<(f64, f64)>);

impl Directions {
    pub(crate) fn new(series: &[f64], forecasts: &Forecasts, step: usize) -> Self {
        let changes = forecasts.origins().map(|origin| {
            (series[origin + step] - series[origin], forecasts.get(origin, step) - series[origin])
        });
        Self(changes.filter(|&(actual, _)| actual != 0.0).collect())
    }

    fn share(&self, counts: impl Fn(f64, f64) -> bool) -> Option<f64> {
        let count = self.0.iter().filter(|&&(actual, forecast)| counts(actual, forecast)).count();
        (!self.0.is_empty()).then(|| count as f64 / self.0.len() as f64)
    }

    /// The share called right. A forecast of no change is a miss.
    pub(crate) fn right(&self) -> Option<f64> {
        self.share(|actual, forecast| actual.signum() * forecast > 0.0)
    }

    /// The share that went up.
    pub(crate) fn up(&self) -> Option<f64> {
        self.share(|actual, _| actual > 0.0)
    }

    /// The share that went down.
    pub(crate) fn down(&self) -> Option<f64> {
        self.share(|actual, _| actual < 0.0)
    }

    /// The Pesaran-Timmermann test without its `1/n²` term. With `p` and `q` the shares of actual and
    /// forecast rises, chance agrees in `p q + (1 − p)(1 − q)`, with variance `4 p (1 − p) q (1 − q) / n`.
    pub(crate) fn pesaran_timmermann(&self) -> Option<TestResult> {
        let (p, q) = (self.up()?, self.share(|_, forecast| forecast > 0.0)?);
        let agreed = self.share(|actual, forecast| (actual > 0.0) == (forecast > 0.0))?;
        let variance = 4.0 * p * (1.0 - p) * q * (1.0 - q) / self.0.len() as f64;
        (self.0.len() >= minimum_origins(1) && variance > 0.0).then(|| {
            let statistic = (agreed - p * q - (1.0 - p) * (1.0 - q)) / variance.sqrt();
            TestResult { statistic, p_value: normal_tail(statistic) }
        })
    }
}
