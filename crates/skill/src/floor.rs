//! A series that has never been negative is not forecast to be.

use crate::forecasts::Forecasts;

/// The least that a forecast or bound made at each row may be: a hundredth of the least value so far, so
/// that a positive series stays positive. Once a value has been negative there is no floor.
pub fn floors(series: &[f64]) -> Vec<f64> {
    let floor = |least: &mut f64, &value: &f64| {
        *least = least.min(value);
        Some(if *least < 0.0 { f64::NEG_INFINITY } else { *least / 100.0 })
    };
    series.iter().scan(f64::INFINITY, floor).collect()
}

impl Forecasts {
    /// With each value raised to its series' [`floors`] at its origin.
    pub fn floored(mut self, floors: &[f64]) -> Self {
        for (origin, path) in self.origins().zip(self.values.chunks_exact_mut(self.steps)) {
            path.iter_mut().for_each(|value| *value = value.max(floors[origin]));
        }
        self
    }
}
