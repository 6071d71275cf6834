//! A series seen through some features: the inputs at any origin, and the windows of any part.

use std::{marker::PhantomData, ops::Range};

use crate::{
    channel::{Channel, PanelMeans, lag_frames},
    frame::{Frame, Framing},
    recipe::Features,
    series::{MissingColumn, Series},
    split::{Rows, Training, Validation},
};

/// Windows from one part of some series, unscaled and row-major.
#[derive(Clone, Debug)]
pub struct Windows<Part> {
    /// `input_count` values a window.
    pub inputs: Vec<f64>,
    /// `output_count` values a window, in the target's form; NaN past the end of a padded window's rows.
    pub targets: Vec<f64>,
    /// Inputs a window.
    pub input_count: usize,
    /// Targets a window.
    pub output_count: usize,
    part: PhantomData<Part>,
}

impl<Part> Windows<Part> {
    /// Rows of any table, with so many inputs and targets each. The caller vouches for their part.
    pub fn new(inputs: Vec<f64>, targets: Vec<f64>, (input_count, output_count): (usize, usize)) -> Self {
        Self { inputs, targets, input_count, output_count, part: PhantomData }
    }

    /// None yet, with room for so many.
    pub fn with_capacity(features: &Features, count: usize) -> Self {
        let (inputs, outputs) = features.shape();
        Self::new(Vec::with_capacity(count * inputs), Vec::with_capacity(count * outputs), (inputs, outputs))
    }

    /// How many have all their targets.
    pub fn whole_count(&self) -> usize {
        self.targets.chunks(self.output_count).filter(|path| !path[path.len() - 1].is_nan()).count()
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.targets.len() / self.output_count
    }
}

/// Everything that [`Features`] need of a series, computed once.
pub struct Inputs<'a> {
    pub(crate) features: &'a Features,
    pub(crate) values: &'a [f64],
    /// The series in the target's form.
    pub(crate) lags: Vec<f64>,
    /// The trailing frame of each row, if the features have any use for one.
    frames: Vec<Frame>,
    /// Each formula of the extras, with how many of its last values are inputs.
    pub(crate) channels: Vec<(Channel<'a>, usize)>,
}

impl<'a> Inputs<'a> {
    /// Computes the target's form and the extras over the whole series.
    pub fn new(
        features: &'a Features,
        series: &'a Series,
        panel: &PanelMeans,
    ) -> Result<Self, MissingColumn> {
        let lags = features.target.encode_all(&series.values);
        let frames = if features.trails() { lag_frames(&lags, features.target) } else { Vec::new() };
        let channel =
            |(formula, count)| Ok((Channel::new(formula, features, series, panel, &frames)?, count));
        let channels = features.formulas().map(channel).collect::<Result<_, _>>()?;
        Ok(Self { features, values: &series.values, lags, frames, channels })
    }

    /// The features that these inputs follow.
    pub fn features(&self) -> &'a Features {
        self.features
    }

    /// The series at `origin`, in the target's form.
    pub fn latest(&self, origin: usize) -> f64 {
        self.lags[origin]
    }

    /// Whether every input is known at `origin`. Where one is not, the forecast is the random walk's.
    pub fn is_complete(&self, origin: usize) -> bool {
        self.at(origin..origin + 1).iter().all(|input| input.is_finite())
    }

    /// The inputs at each origin, row-major; NaN where one is unknown.
    pub fn at(&self, origins: Range<usize>) -> Vec<f64> {
        let mut inputs = Vec::with_capacity(origins.len() * self.features.input_count());
        origins.for_each(|origin| _ = self.push_framed(origin, &mut inputs));
        inputs
    }

    /// Adds the windows whose inputs and targets all lie in `rows`. Where windows are padded, so are the last
    /// ones' targets: a short series cannot spare its latest origins.
    pub fn add_training(&self, rows: &Rows<Training>, windows: &mut Windows<Training>) {
        let (whole, end) = (self.training_origins(rows), rows.range().end);
        let is_padded = self.features.framing == Some(Framing::Window);
        self.add(if is_padded { whole.start..end.saturating_sub(1) } else { whole }, end, windows);
    }

    /// How many of those have all their targets, up to `most`.
    pub fn count_training(&self, rows: &Rows<Training>, most: usize) -> usize {
        self.training_origins(rows).filter_map(|origin| self.window(origin)).take(most).count()
    }

    /// The window of one origin; none if an input or a target is missing.
    pub fn window(&self, origin: usize) -> Option<Windows<Training>> {
        let mut one = Windows::with_capacity(self.features, 1);
        self.add(origin..origin + 1, self.lags.len(), &mut one);
        Some(one).filter(|one| one.whole_count() == 1)
    }

    /// Adds the windows whose targets all lie in `rows`. Their inputs reach back into the training rows.
    pub fn add_validation(&self, rows: &Rows<Validation>, windows: &mut Windows<Validation>) {
        self.add(rows.origins(self.features.output_count()), rows.range().end, windows);
    }

    fn training_origins(&self, rows: &Rows<Training>) -> Range<usize> {
        let rows = rows.range();
        rows.start + self.features.reach() - 1..rows.end.saturating_sub(self.features.output_count())
    }

    /// The lags at `origin` and then each channel's values, as far as the series has them.
    pub(crate) fn seen_from(&self, origin: usize) -> impl Iterator<Item = (&[f64], usize)> {
        let channels = self.channels.iter().map(|(channel, count)| (&*channel.values, *count));
        let all = std::iter::once((&*self.lags, self.features.lags)).chain(channels);
        all.map(move |(values, count)| (&values[(origin + 1).saturating_sub(count)..=origin], count))
    }

    /// Appends the inputs at `origin`, with the lags unframed.
    pub(crate) fn push_unframed(&self, origin: usize, inputs: &mut Vec<f64>) {
        for (seen, count) in self.seen_from(origin) {
            inputs.resize(inputs.len() + count - seen.len(), f64::NAN);
            inputs.extend_from_slice(seen);
        }
    }

    /// Frames `lags`, which are those of `origin` or were carried on from it, and gives the frame.
    pub(crate) fn frame(&self, origin: usize, lags: &mut [f64]) -> Option<Frame> {
        let framing = self.features.framing?;
        let frame = match framing {
            Framing::Trailing => self.frames[origin],
            Framing::Window => Frame::of_window(lags, self.features.target.is_logarithmic()),
        };
        // A window without a level of its own is unknown, and is not padded.
        let pads = framing == Framing::Window && frame.apply(lags[lags.len() - 1]).is_finite();
        lags.iter_mut().for_each(|lag| *lag = if pads && lag.is_nan() { 0.0 } else { frame.apply(*lag) });
        Some(frame)
    }

    pub(crate) fn push_framed(&self, origin: usize, inputs: &mut Vec<f64>) -> Option<Frame> {
        let start = inputs.len();
        self.push_unframed(origin, inputs);
        self.frame(origin, &mut inputs[start..][..self.features.lags])
    }

    /// No target is taken from row `end` or later.
    fn add<Part>(&self, origins: Range<usize>, end: usize, windows: &mut Windows<Part>) {
        for origin in origins {
            let ends = (windows.inputs.len(), windows.targets.len());
            let frame = self.push_framed(origin, &mut windows.inputs);
            let targets = &self.lags[origin + 1..end.min(origin + 1 + windows.output_count)];
            windows.targets.extend(
                targets
                    .iter()
                    .zip(1..)
                    .map(|(&target, step)| frame.map_or(target, |frame| frame.target(target, step))),
            );
            let mut values = windows.inputs[ends.0..].iter().chain(&windows.targets[ends.1..]);
            if values.all(|value| value.is_finite()) {
                windows.targets.resize(ends.1 + windows.output_count, f64::NAN);
            } else {
                windows.inputs.truncate(ends.0);
                windows.targets.truncate(ends.1);
            }
        }
    }
}
