//! Formulas, worked out over a whole series or panel. Each row's value depends on that row and earlier
//! ones only.

use std::{borrow::Cow, collections::BTreeMap};

use crate::{
    formula::{self, Formula, Source},
    frame::Frame,
    function::Memory,
    recipe::Features,
    series::{Date, MissingColumn, Series},
    target::Target,
};

/// A framed input is held within so many standard deviations, so that one wild symbol cannot steer the rest.
const CLIP: f64 = 5.0;

/// What a formula's values depend on, beside the series.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Form {
    target: Target,
    is_framed: bool,
}

impl Form {
    fn of(features: &Features) -> Self {
        Self { target: features.target, is_framed: features.framing.is_some() }
    }
}

/// The means over a panel's symbols that some features take as inputs, by date.
#[derive(Debug, Default)]
pub struct PanelMeans(BTreeMap<(Formula, Form), (Vec<Date>, Vec<f64>)>);

impl PanelMeans {
    /// Each date's mean is over the symbols that have a value on it.
    pub fn new<'a>(features: impl IntoIterator<Item = &'a Features>, panel: &[&Series]) -> Self {
        let mut means = Self::default();
        for features in features {
            features.formulas().for_each(|(formula, _)| means.add(formula, Form::of(features), panel));
        }
        means
    }

    fn add(&mut self, formula: &Formula, form: Form, panel: &[&Series]) {
        let Source::Panel(inner) = &formula.source else { return };
        let key = ((**inner).clone(), form);
        if self.0.contains_key(&key) {
            return;
        }
        self.add(inner, form, panel);
        let mut sums = BTreeMap::<Date, (f64, f64)>::new();
        for series in panel {
            let frames = if form.is_framed {
                lag_frames(&form.target.encode_all(&series.values), form.target)
            } else {
                Vec::new()
            };
            let Ok(channel) = Channel::with(inner, form, series, self, &frames, false) else { continue };
            for (date, value) in
                series.dates.iter().zip(&*channel.values).filter(|(_, value)| value.is_finite())
            {
                let (sum, count) = sums.entry(*date).or_default();
                (*sum, *count) = (*sum + value, *count + 1.0);
            }
        }
        self.0.insert(key, sums.into_iter().map(|(date, (sum, count))| (date, sum / count)).unzip());
    }

    fn on(&self, formula: &Formula, form: Form, dates: &[Date]) -> Vec<f64> {
        let Some((all, means)) = self.0.get(&(formula.clone(), form)) else {
            return vec![f64::NAN; dates.len()];
        };
        let mut means = all.iter().zip(means).peekable();
        let on = |date: &Date| {
            while means.next_if(|(earlier, _)| *earlier < date).is_some() {}
            means.next_if(|(same, _)| *same == date).map_or(f64::NAN, |(_, mean)| *mean)
        };
        dates.iter().map(on).collect()
    }
}

/// The trailing frames of a series in the target's form.
pub(crate) fn lag_frames(lags: &[f64], target: Target) -> Vec<Frame> {
    Frame::trailing(lags, target.is_change())
}

/// One formula's value at each row, as a network sees it.
pub(crate) struct Channel<'a> {
    pub(crate) values: Cow<'a, [f64]>,
    /// For a rolling forecast: each function's argument, and its memory, at every row.
    pub(crate) stages: Vec<(Cow<'a, [f64]>, Vec<Memory>)>,
    /// For a rolling forecast: the frame at every row, if it has any.
    frames: Vec<Frame>,
}

impl<'a> Channel<'a> {
    /// `frames` are those of the lags.
    pub(crate) fn new(
        formula: &Formula,
        features: &Features,
        series: &'a Series,
        panel: &PanelMeans,
        frames: &[Frame],
    ) -> Result<Self, MissingColumn> {
        Self::with(formula, Form::of(features), series, panel, frames, features.rolls())
    }

    fn with(
        formula: &Formula,
        form: Form,
        series: &'a Series,
        panel: &PanelMeans,
        lag_frames: &[Frame],
        rolls: bool,
    ) -> Result<Self, MissingColumn> {
        let mut values: Cow<[f64]> = match &formula.source {
            Source::Own => series.values.as_slice().into(),
            Source::Column(name) => series.column(name)?.into(),
            Source::Panel(inner) => panel.on(inner, form, &series.dates).into(),
            Source::Weekday(day) => formula::weekday(series, *day).into(),
            Source::Kdj(period, line) => formula::kdj(series, *period, *line)?.into(),
            Source::Obv => formula::obv(series)?.into(),
        };
        let mut stages = Vec::new();
        for (place, function) in formula.functions.iter().enumerate() {
            let (target, mut memory, mut memories) =
                (formula.form(place, form.target), Memory::default(), Vec::new());
            let at = |row: usize| {
                let value = function.next(&mut memory, &values[..=row], target);
                memories.extend(rolls.then_some(memory));
                value
            };
            let results = Vec::from_iter((0..values.len()).map(at));
            stages.extend(Some((std::mem::replace(&mut values, results.into()), memories)).filter(|_| rolls));
        }
        // Days and the panel's means are the same for every symbol.
        let frames = match formula.source {
            Source::Weekday(_) | Source::Panel(_) => Vec::new(),
            _ if !form.is_framed => Vec::new(),
            _ if formula.is_like_the_lags() => lag_frames.to_vec(),
            _ => Frame::trailing(&values, false),
        };
        let mut channel = Self { values, stages, frames };
        if !channel.frames.is_empty() {
            channel.values =
                (0..).zip(&*channel.values).map(|(row, &value)| channel.framed(value, row)).collect();
        }
        channel.frames.retain(|_| rolls);
        Ok(channel)
    }

    /// `value` in the frame of `row`.
    pub(crate) fn framed(&self, value: f64, row: usize) -> f64 {
        self.frames.get(row).map_or(value, |frame| frame.apply(value).clamp(-CLIP, CLIP))
    }
}
