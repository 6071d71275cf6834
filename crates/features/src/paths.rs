//! From a network's outputs to paths of forecasts in the series' own units.

use std::ops::Range;

use crate::{frame::Frame, function::Memory, inputs::Inputs};

/// An exploding path is held here, so that its squared error is still a number.
const LARGEST_FORECAST: f64 = 1e100;

/// One origin's rolling forecast so far.
struct Path {
    origin: usize,
    /// The value at the origin, then the forecasts.
    values: Vec<f64>,
    /// The next inputs, with the lags unframed.
    window: Vec<f64>,
    /// Channel by channel, each function's latest arguments and its memory.
    stages: Vec<(Vec<f64>, Memory)>,
}

impl Inputs<'_> {
    /// The forecasts that `outputs`, given for [`Self::at`] of `origins`, stand for. Origin-major.
    /// An output that is NaN, as it is when an input was, forecasts no change.
    pub fn decode(&self, origins: Range<usize>, mut outputs: Vec<f64>) -> Vec<f64> {
        let mut window = Vec::new();
        for (origin, path) in origins.zip(outputs.chunks_exact_mut(self.features.output_count())) {
            window.clear();
            let frame = self.features.framing.and_then(|_| self.push_framed(origin, &mut window));
            let mut previous = self.values[origin];
            for output in path {
                previous = self.next_value(previous, unframed(*output, frame));
                *output = previous;
            }
        }
        outputs
    }

    /// Rolling forecasts, origin-major: each output of `network` joins the window for the next
    /// step, and the extras are carried on from it. `network` maps rows of inputs to one
    /// output a row. The features must have no [`crate::Features::unknown_future`].
    pub fn roll(&self, origins: Range<usize>, network: impl Fn(Vec<f64>) -> Vec<f64>) -> Vec<f64> {
        let mut paths: Vec<Path> = origins.map(|origin| self.path_from(origin)).collect();
        for _ in 0..self.features.steps {
            let mut inputs = Vec::with_capacity(paths.len() * self.features.input_count());
            let framed = |path: &Path| {
                let start = inputs.len();
                inputs.extend_from_slice(&path.window);
                self.frame(path.origin, &mut inputs[start..][..self.features.lags])
            };
            let frames = Vec::from_iter(paths.iter().map(framed));
            for ((path, frame), output) in paths.iter_mut().zip(frames).zip(network(inputs)) {
                let output = unframed(output, frame);
                path.values.push(self.next_value(path.values[path.values.len() - 1], output));
                // A window that could not be forecast stays as it is, and so forecasts no change again.
                if !output.is_nan() {
                    self.advance(path, output);
                }
            }
        }
        paths.iter().flat_map(|path| &path.values[1..]).copied().collect()
    }

    fn path_from(&self, origin: usize) -> Path {
        let mut window = Vec::with_capacity(self.features.input_count());
        self.push_unframed(origin, &mut window);
        let functions = self.features.formulas().flat_map(|(formula, _)| &formula.functions);
        let stages = self.channels.iter().flat_map(|(channel, _)| &channel.stages).zip(functions);
        let stages = stages.map(|((arguments, memories), function)| {
            (arguments[(origin + 1).saturating_sub(function.reach())..=origin].to_vec(), memories[origin])
        });
        Path { origin, values: vec![self.values[origin]], window, stages: stages.collect() }
    }

    /// Moves the window on a row, whose forecast `output` ends the path.
    fn advance(&self, path: &mut Path, output: f64) {
        let (mut rest, mut stages) = (path.window.as_mut_slice(), path.stages.iter_mut());
        let mut shift = |count: usize, newest: f64| {
            let own = rest.split_off_mut(..count).expect("the window holds every input");
            own.copy_within(1.., 0);
            own[count - 1] = newest;
        };
        shift(self.features.lags, output);
        for ((formula, count), (channel, _)) in self.features.formulas().zip(&self.channels) {
            let mut value = path.values[path.values.len() - 1];
            for ((place, function), (arguments, memory)) in
                formula.functions.iter().enumerate().zip(&mut stages)
            {
                arguments.push(value);
                value = function.next(memory, arguments, formula.form(place, self.features.target));
            }
            shift(count, channel.framed(value, path.origin));
        }
    }

    fn next_value(&self, previous: f64, output: f64) -> f64 {
        let value = self.features.target.decode(previous, output);
        if value.is_nan() { previous } else { value.clamp(-LARGEST_FORECAST, LARGEST_FORECAST) }
    }
}

fn unframed(output: f64, frame: Option<Frame>) -> f64 {
    frame.map_or(output, |frame| frame.undo(output))
}
