//! What a thesis says of its data before it forecasts.

use crate::diebold_mariano::TestResult;
use crate::distributions::chi_square_tail;
use crate::moments::{extent, mean, rms};
use crate::unit_root::{UnitRoot, dickey_fuller};

/// The autocorrelations in the Ljung-Box test.
pub const LJUNG_BOX_LAGS: usize = 10;

/// Descriptive statistics. All but the first few are none for a constant series, and the tests for a short one.
#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    /// How many values there are.
    pub count: usize,
    /// Their mean.
    pub mean: f64,
    /// Of a sample, with `n − 1`.
    pub standard_deviation: f64,
    /// The least and the greatest.
    pub extent: (f64, f64),
    /// `m₃ / m₂^1.5`, from the central moments.
    pub skewness: Option<f64>,
    /// `m₄ / m₂²`, which is 3 for a normal distribution.
    pub kurtosis: Option<f64>,
    /// Against normality: `n/6 (S² + (K − 3)² / 4)`.
    pub jarque_bera: Option<TestResult>,
    /// Against a unit root.
    pub dickey_fuller: Option<UnitRoot>,
    /// Against no autocorrelation: `n (n + 2) Σₖ ρₖ² / (n − k)`.
    pub ljung_box: Option<TestResult>,
}

impl Description {
    /// None with fewer than two values, which must be finite.
    pub fn of(values: &[f64]) -> Option<Self> {
        let (extent, n) = (extent(values.iter().copied()).filter(|_| values.len() > 1)?, values.len() as f64);
        let centre = mean(values.iter().copied());
        let spread = rms(values.iter().map(|value| value - centre));
        let scores = Vec::from_iter(values.iter().map(|value| (value - centre) / spread));
        let varies = extent.0 < extent.1 && spread.is_normal();
        let skewness = varies.then(|| mean(scores.iter().map(|z| z * z * z)));
        let kurtosis = varies.then(|| mean(scores.iter().map(|z| z * z * z * z)));
        let is_testable = varies && values.len() >= 2 * LJUNG_BOX_LAGS;
        let tested =
            |statistic: f64, freedom| TestResult { statistic, p_value: chi_square_tail(statistic, freedom) };
        let autocorrelated = |lag: usize| {
            let rho = scores.iter().zip(&scores[lag..]).map(|(early, late)| early * late).sum::<f64>() / n;
            n * (n + 2.0) * rho * rho / (n - lag as f64)
        };
        let shape = skewness.zip(kurtosis).filter(|_| is_testable);
        Some(Self {
            count: values.len(),
            mean: centre,
            standard_deviation: spread * (n / (n - 1.0)).sqrt(),
            extent,
            skewness,
            kurtosis,
            jarque_bera: shape.map(|(s, k)| tested(n / 6.0 * (s * s + (k - 3.0) * (k - 3.0) / 4.0), 2)),
            dickey_fuller: is_testable.then(|| dickey_fuller(&scores)).flatten(),
            ljung_box: is_testable
                .then(|| tested((1..=LJUNG_BOX_LAGS).map(autocorrelated).sum(), LJUNG_BOX_LAGS)),
        })
    }
}
