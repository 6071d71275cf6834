//! From a network's outputs to paths of forecasts in the series' own units.

use std::ops::Range;

use crate::{Inputs, indicator::Memory};

/// An exploding path is held here, so that its squared error is still a number.
const LARGEST_FORECAST: f64 = 1e100;

/// One origin's rolling forecast so far.
struct Path {
    /// The last observed values, then the forecasts.
    values: Vec<f64>,
    memories: Vec<Memory>,
}

impl Inputs<'_> {
    /// The forecasts that `outputs`, given for [`Self::at`] of `origins`, stand for. Origin-major.
    /// An output that is NaN, as it is when an input was, forecasts no change.
    pub fn decode(&self, origins: Range<usize>, mut outputs: Vec<f64>) -> Vec<f64> {
        for (origin, path) in origins.zip(outputs.chunks_exact_mut(self.features.output_count())) {
            let mut previous = self.values[origin];
            for output in path {
                previous = self.next_value(previous, *output);
                *output = previous;
            }
        }
        outputs
    }

    /// Rolling forecasts, origin-major: each output of `network` joins the window for the next
    /// step, and the indicators are carried on from it. `network` maps rows of inputs to one
    /// output a row. The features must have no [`crate::Features::unknown_future`].
    pub fn roll(&self, origins: Range<usize>, network: impl Fn(&[f64]) -> Vec<f64>) -> Vec<f64> {
        let features = self.features;
        let reach = features.reach();
        let mut inputs = self.at(origins.clone());
        let mut paths: Vec<Path> = origins.clone().map(|origin| self.path_from(origin)).collect();
        for step in 1..=features.steps {
            let outputs = network(&inputs);
            let windows = inputs.chunks_exact_mut(features.input_count());
            for (((origin, path), window), output) in
                origins.clone().zip(&mut paths).zip(windows).zip(outputs)
            {
                path.values.push(self.next_value(path.values[path.values.len() - 1], output));
                // A window that could not be forecast stays as it is, and so forecasts no change again.
                if !output.is_nan() {
                    self.advance(path, origin + step, output, window);
                }
            }
        }
        paths.iter().flat_map(|path| &path.values[reach..]).copied().collect()
    }

    fn path_from(&self, origin: usize) -> Path {
        let reach = self.features.reach();
        let mut values = Vec::with_capacity(reach + self.features.steps);
        values.extend_from_slice(&self.values[origin + 1 - reach..=origin]);
        Path { values, memories: self.indicators.iter().map(|(_, memories)| memories[origin]).collect() }
    }

    /// Moves `window` on to `row`, whose forecast `output` ends `path`.
    fn advance(&self, path: &mut Path, row: usize, output: f64, window: &mut [f64]) {
        let (lags, readings) = window.split_at_mut(self.features.lags);
        lags.copy_within(1.., 0);
        lags[lags.len() - 1] = output;
        for (((indicator, _), memory), reading) in
            self.indicators.iter().zip(&mut path.memories).zip(readings)
        {
            *memory = indicator.remember(*memory, row, &path.values);
            *reading = indicator.value(*memory, &path.values, self.features.target);
        }
    }

    fn next_value(&self, previous: f64, output: f64) -> f64 {
        let value = self.features.target.decode(previous, output);
        if value.is_nan() { previous } else { value.clamp(-LARGEST_FORECAST, LARGEST_FORECAST) }
    }
}
