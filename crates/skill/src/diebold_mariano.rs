//! The Diebold-Mariano test: is one forecast, chosen beforehand, more accurate than a baseline?

use serde::{Deserialize, Serialize};

use crate::distributions::student_tail;
use crate::loss::Gains;

/// The outcome of a one-sided test.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    /// Positive when the forecast does better.
    pub statistic: f64,
    /// The chance of a statistic this large without skill.
    pub p_value: f64,
}

/// The fewest origins on which forecasts `step` rows ahead are tested: 20 for each row of the step, since
/// forecasts that overlap share their luck.
pub const fn minimum_origins(step: usize) -> usize {
    20 * step
}

/// The test of `losses` against a baseline's; none with too few origins for this step.
pub(crate) fn diebold_mariano(baseline_losses: &[f64], losses: &[f64], step: usize) -> Option<TestResult> {
    let tie = TestResult { statistic: 0.0, p_value: 0.5 };
    (losses.len() >= minimum_origins(step))
        .then(|| Gains::new(baseline_losses, losses).map_or(tie, |gains| on_gains(&gains, step)))
}

/// With the Harvey-Leybourne-Newbold correction, for `n` forecasts at step `h`:
/// `D̄ / √V · √((n + 1 − 2h + h(h − 1)/n) / n)` against Student's t with `n − 1` degrees of freedom,
/// where `V = (c₀ + 2 Σ_{k<h} cₖ) / n`, with Bartlett's weights `1 − k/h` if that is not positive.
pub(crate) fn on_gains(gains: &Gains, step: usize) -> TestResult {
    let (n, h, own) = (gains.deviations.len() as f64, step as f64, gains.autocovariance(0));
    let (mut plain, mut bartlett) = (own, own);
    for lag in 1..step {
        let shared = 2.0 * gains.autocovariance(lag);
        plain += shared;
        bartlett += (1.0 - lag as f64 / h) * shared;
    }
    let correction = ((n + 1.0 - 2.0 * h + h * (h - 1.0) / n) / n).sqrt();
    let statistic =
        gains.mean / gains.standard_error(if plain > 0.0 { plain } else { bartlett }) * correction;
    TestResult { statistic, p_value: student_tail(statistic, n - 1.0) }
}
