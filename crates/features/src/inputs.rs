//! A series seen through some features: the inputs at any origin, and the windows of any part.

use std::{borrow::Cow, marker::PhantomData, ops::Range};

use crate::{Extra, Features, Indicator, Rows, Series, Target, Training, Validation, indicator::Memory};

/// The series lacks a column that the features read.
#[derive(Debug, thiserror::Error)]
#[error("there is no column \"{0}\"")]
pub struct MissingColumn(pub String);

/// Complete windows from one part of a series, unscaled and row-major.
#[derive(Clone, Debug)]
pub struct Windows<Part> {
    /// `input_count` values a window.
    pub inputs: Vec<f64>,
    /// `output_count` values a window, in the target's form.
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
}

/// Values, one for each row of the series, of which an origin sees the last `lags`.
pub(crate) struct Channel<'a> {
    pub(crate) values: Cow<'a, [f64]>,
    lags: usize,
}

/// Everything that [`Features`] need of a series, computed once. Each row's values depend on that
/// row and earlier ones only.
pub struct Inputs<'a> {
    pub(crate) features: &'a Features,
    pub(crate) values: &'a [f64],
    /// The series in the target's form, then each extra.
    pub(crate) channels: Vec<Channel<'a>>,
    /// Each indicator with its memory at every row.
    pub(crate) indicators: Vec<(Indicator, Vec<Memory>)>,
}

impl<'a> Inputs<'a> {
    /// Computes the target's form and the indicators over the whole series.
    pub fn new(features: &'a Features, series: &'a Series) -> Result<Self, MissingColumn> {
        let values = series.values.as_slice();
        let column = |name: &str| {
            let found = series.columns.iter().find(|column| column.name == name);
            found.map(|column| column.values.as_slice()).ok_or_else(|| MissingColumn(name.to_owned()))
        };
        let mut channels =
            vec![Channel { values: features.target.encode_all(values).into(), lags: features.lags }];
        let mut indicators = Vec::new();
        for extra in &features.extra {
            let values = match extra {
                Extra::Lags(name, _) => column(name)?.into(),
                Extra::Return(name) => Target::LogReturn.encode_all(column(name)?).into(),
                Extra::Indicator(indicator) => {
                    let mut memory = Memory::default();
                    let (readings, memories): (Vec<f64>, _) = (0..values.len())
                        .map(|row| {
                            memory = indicator.remember(memory, row, &values[..=row]);
                            (indicator.value(memory, &values[..=row], features.target), memory)
                        })
                        .unzip();
                    indicators.push((*indicator, memories));
                    readings.into()
                }
            };
            channels.push(Channel { values, lags: extra.input_count() });
        }
        Ok(Self { features, values, channels, indicators })
    }

    /// The features that these inputs follow.
    pub fn features(&self) -> &'a Features {
        self.features
    }

    /// The series at `origin`, in the target's form.
    pub fn latest(&self, origin: usize) -> f64 {
        self.channels[0].values[origin]
    }

    /// Whether every input is known at `origin`. Where one is not, the forecast is the random walk's.
    pub fn is_complete(&self, origin: usize) -> bool {
        origin + 1 >= self.features.reach() && self.seen_from(origin).flatten().all(|value| value.is_finite())
    }

    /// The inputs at each origin, row-major. Origins must have [`Features::reach`] rows up to them.
    pub fn at(&self, origins: Range<usize>) -> Vec<f64> {
        let mut inputs = Vec::with_capacity(origins.len() * self.features.input_count());
        origins.flat_map(|origin| self.seen_from(origin)).for_each(|seen| inputs.extend_from_slice(seen));
        inputs
    }

    /// The windows whose inputs and targets all lie in `rows`.
    pub fn training(&self, rows: &Rows<Training>) -> Windows<Training> {
        self.windows(self.training_origins(rows))
    }

    /// Whether [`Self::training`] gives at least `count` windows.
    pub fn has_windows(&self, rows: &Rows<Training>, count: usize) -> bool {
        self.training_origins(rows).filter(|&origin| self.is_window(origin)).take(count).count() == count
    }

    /// The windows whose targets all lie in `rows`. Their inputs reach back into the training rows.
    pub fn validation(&self, rows: &Rows<Validation>) -> Windows<Validation> {
        self.windows(rows.origins(self.features.output_count()))
    }

    fn training_origins(&self, rows: &Rows<Training>) -> Range<usize> {
        let rows = rows.range();
        rows.start + self.features.reach() - 1..rows.end.saturating_sub(self.features.output_count())
    }

    pub(crate) fn seen_from(&self, origin: usize) -> impl Iterator<Item = &[f64]> {
        self.channels.iter().map(move |channel| &channel.values[origin + 1 - channel.lags..=origin])
    }

    fn targets_of(&self, origin: usize) -> &[f64] {
        &self.channels[0].values[origin + 1..=origin + self.features.output_count()]
    }

    fn is_window(&self, origin: usize) -> bool {
        self.is_complete(origin) && self.targets_of(origin).iter().all(|target| target.is_finite())
    }

    fn windows<Part>(&self, origins: Range<usize>) -> Windows<Part> {
        let (input_count, output_count) = (self.features.input_count(), self.features.output_count());
        let mut inputs = Vec::with_capacity(origins.len() * input_count);
        let mut targets = Vec::with_capacity(origins.len() * output_count);
        for origin in origins.filter(|&origin| self.is_window(origin)) {
            self.seen_from(origin).for_each(|seen| inputs.extend_from_slice(seen));
            targets.extend_from_slice(self.targets_of(origin));
        }
        Windows::new(inputs, targets, (input_count, output_count))
    }
}
