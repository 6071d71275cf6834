//! The usual measures of forecast error, and MATLAB's `postreg`.

use serde::{Deserialize, Serialize};

use crate::direction::Directions;
use crate::forecasts::Forecasts;
use crate::moments::{finite, mean, rms, saturate};

/// The error of the forecasts at one step. Shares are fractions of 1, not percentages.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measures {
    /// Root mean squared error; `f64::MAX` if a forecast is not finite.
    pub rmse: f64,
    /// Mean absolute error; `f64::MAX` if a forecast is not finite.
    pub mae: f64,
    /// The mean of `|error| / actual`, if every actual value is positive.
    pub mape: Option<f64>,
    /// `mae` over the mean absolute one-step change before the test.
    pub mase: Option<f64>,
    /// `rmse` over the random walk's.
    pub rmse_ratio: Option<f64>,
    /// Out-of-sample `R² = 1 − Σe² / Σe₀²`, against the random walk.
    pub r_squared: Option<f64>,
    /// Of the origins after which the series moved, the share whose direction was forecast.
    pub directions_right: Option<f64>,
    /// The same share for a forecast that always says "up".
    pub always_up: Option<f64>,
    /// And for one that always says "down".
    pub always_down: Option<f64>,
    /// The forecast regressed on the actual values.
    pub postreg: Option<Postreg>,
}

impl Measures {
    /// Measures `forecasts` at `step`, counted from 1.
    pub fn new(series: &[f64], forecasts: &Forecasts, step: usize) -> Self {
        let origins = forecasts.origins();
        let actual: Vec<f64> = origins.clone().map(|origin| series[origin + step]).collect();
        let forecast: Vec<f64> = origins.clone().map(|origin| forecasts.get(origin, step)).collect();
        let errors = forecasts.errors_at(series, step);
        let (rmse, mae) = (rms(errors.clone()), mean(errors.clone().map(f64::abs)));
        let relative = mean(errors.zip(&actual).map(|(error, actual)| error.abs() / actual));
        let past_changes = series.windows(2).take(origins.start).map(|pair| (pair[1] - pair[0]).abs());
        let rmse_ratio = finite(rmse / rms(origins.map(|origin| series[origin + step] - series[origin])));
        let directions = Directions::new(series, forecasts, step);
        Self {
            rmse: saturate(rmse),
            mae: saturate(mae),
            mape: finite(relative).filter(|_| actual.iter().all(|&value| value > 0.0)),
            mase: finite(mae / mean(past_changes)),
            rmse_ratio,
            r_squared: rmse_ratio.and_then(|ratio| finite(1.0 - ratio * ratio)),
            directions_right: directions.right(),
            always_up: directions.up(),
            always_down: directions.down(),
            postreg: Postreg::fit(&actual, &forecast),
        }
    }
}

/// MATLAB's `postreg`: the least-squares line `forecast = slope · actual + intercept`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Postreg {
    /// MATLAB's `m`.
    pub slope: f64,
    /// MATLAB's `b`.
    pub intercept: f64,
    /// Pearson's correlation of the two.
    pub r: f64,
}

impl Postreg {
    /// `None` if either side is constant or not finite.
    pub fn fit(actual: &[f64], forecast: &[f64]) -> Option<Self> {
        let (x_mean, x_spread) = mean_and_spread(actual)?;
        let (y_mean, y_spread) = mean_and_spread(forecast)?;
        let pairs = actual.iter().zip(forecast);
        let r = mean(pairs.map(|(x, y)| (x - x_mean) / x_spread * ((y - y_mean) / y_spread)));
        let slope = finite(r * y_spread / x_spread)?;
        Some(Self { slope, intercept: finite(y_mean - slope * x_mean)?, r: r.clamp(-1.0, 1.0) })
    }
}

fn mean_and_spread(values: &[f64]) -> Option<(f64, f64)> {
    let centre = mean(values.iter().copied());
    let spread = finite(rms(values.iter().map(|value| value - centre)))?;
    // The mean of equal values is not always that value, so their spread need not be zero.
    values.iter().any(|&value| value != values[0]).then_some((centre, spread))
}
