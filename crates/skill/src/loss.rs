//! What both tests of accuracy compare: squared errors, in units of the trailing scale.

use crate::forecasts::Forecasts;
use crate::scale::trailing_scales;

/// An error of a million typical moves is as bad as any, and its square fits an f32.
const WORST_ERROR: f64 = 1e6;

/// Limits a scaled error. NaN counts as the worst.
pub(crate) fn bounded(error: f64) -> f64 {
    if error.abs() <= WORST_ERROR { error } else { WORST_ERROR }
}

/// Each error over the trailing scale at its origin, in the order of `values`. An origin before the series
/// first moves has no scale and gets 0, so that it favours nobody.
pub(crate) fn scaled_errors(series: &[f64], forecasts: &Forecasts) -> Vec<f64> {
    let mut errors = Vec::with_capacity(forecasts.values.len());
    forecasts.errors(series).for_each(|error| errors.push(error));
    let scales = trailing_scales(series, forecasts.origins());
    for (path, scale) in errors.chunks_exact_mut(forecasts.steps.max(1)).zip(scales) {
        path.iter_mut().for_each(|error| *error = scale.map_or(0.0, |scale| bounded(*error / scale)));
    }
    errors
}

/// The squares of one step's errors, out of all `steps`.
pub(crate) fn losses_at<T: Copy + Into<f64>>(errors: &[T], step: usize, steps: usize) -> Vec<f64> {
    let errors = errors.chunks_exact(steps).map(|path| bounded(path[step - 1].into()));
    errors.map(|error| error * error).collect()
}

/// By how much a forecast's loss is below a baseline's at each origin: `D = e₀² − e²`.
pub(crate) struct Gains {
    /// The mean of `D`.
    pub(crate) mean: f64,
    /// `D` less its mean.
    pub(crate) deviations: Vec<f64>,
}

impl Gains {
    /// `None` for a tie: a mean gain so small that rounding alone could have made it.
    pub(crate) fn new(baseline_losses: &[f64], losses: &[f64]) -> Option<Self> {
        let mut gains: Vec<f64> = baseline_losses.iter().zip(losses).map(|(base, own)| base - own).collect();
        let (mut total, mut baseline_total) = (0.0, 0.0);
        for (gain, loss) in gains.iter().zip(baseline_losses) {
            total += gain;
            baseline_total += loss;
        }
        let count = gains.len() as f64;
        let mean = total / count;
        gains.iter_mut().for_each(|gain| *gain -= mean);
        (mean.abs() > 1e-6 * baseline_total / count + 1e-12).then_some(Self { mean, deviations: gains })
    }

    /// `cₖ = 1/n Σₜ (Dₜ − D̄)(Dₜ₊ₖ − D̄)`.
    pub(crate) fn autocovariance(&self, lag: usize) -> f64 {
        let products = self.deviations.iter().zip(&self.deviations[lag..]).map(|(early, late)| early * late);
        products.sum::<f64>() / self.deviations.len() as f64
    }

    /// `√(variance / n)`, kept above zero so that a gain that never varies has a finite statistic.
    pub(crate) fn standard_error(&self, variance: f64) -> f64 {
        (variance / self.deviations.len() as f64).sqrt().max(1e-9 * self.mean.abs())
    }
}
