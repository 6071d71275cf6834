//! Between a series and a network: the scalers, and a hybrid's linear part.

use std::ops::Range;

use bp::{Network, Samples};
use features::{Features, Inputs, MOST_LAGS, Mode, Scaler, Training, Validation, Windows};
use serde::{Deserialize, Serialize};
use skill::Forecasts;

use crate::experiment::Recipe;

/// A recipe, fitted on training rows. In the target's form, a forecast is
/// `linear(x) + unscale(network(x))`, where `x` are the scaled inputs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Adapter {
    pub(crate) features: Features,
    input_scaler: Scaler,
    linear: Option<Network>,
    target_scaler: Scaler,
    /// The least and greatest training target, if the forecasts cannot go far beyond them.
    range: Option<(f64, f64)>,
}

impl Adapter {
    /// The adapter and the samples that it makes of `windows`; none if there are no windows.
    pub(crate) fn fit(recipe: &Recipe, mut windows: Windows<Training>) -> Option<(Self, Samples)> {
        if windows.targets.is_empty() {
            return None;
        }
        let [least, greatest] = [f64::min, f64::max].map(|pick| windows.targets.iter().copied().reduce(pick));
        let range = least.zip(greatest).filter(|_| recipe.is_bounded());
        let input_scaler = Scaler::of_inputs(&windows, recipe.scale);
        input_scaler.apply(&mut windows.inputs);
        let linear =
            if recipe.hybrid { Some(Network::least_squares(&samples(windows.clone())?)) } else { None };
        keep_residuals(linear.as_ref(), &mut windows);
        let target_scaler = Scaler::of_targets(&windows, recipe.scale, recipe.output.target_range());
        target_scaler.apply(&mut windows.targets);
        Some((
            Self { features: recipe.features.clone(), input_scaler, linear, target_scaler, range },
            samples(windows)?,
        ))
    }

    /// Whether it can forecast from where the series, in the target's form, now stands.
    pub(super) fn can_follow(&self, latest: f64) -> bool {
        self.range.is_none_or(|(least, greatest)| (least..=greatest).contains(&latest))
    }

    /// The samples to stop early on; none if there are no windows.
    pub(crate) fn validation_samples(&self, mut windows: Windows<Validation>) -> Option<Samples> {
        self.input_scaler.apply(&mut windows.inputs);
        keep_residuals(self.linear.as_ref(), &mut windows);
        self.target_scaler.apply(&mut windows.targets);
        if windows.targets.is_empty() { None } else { samples(windows) }
    }

    /// Whether it and `networks` agree in every size, as those read from a file may not.
    pub(crate) fn is_consistent_with(&self, networks: &[Network]) -> bool {
        let features = &self.features;
        let sizes_are_sane =
            [features.lags, features.steps].iter().all(|size| (1..=MOST_LAGS).contains(size))
                && (features.mode != Mode::SingleStep || features.steps == 1);
        let fits = |network: &Network| {
            (network.architecture().inputs, network.architecture().outputs)
                == (features.input_count(), features.output_count())
        };
        sizes_are_sane
            && features.unknown_future().is_none()
            && self.input_scaler.fits(features.input_count())
            && self.target_scaler.fits(features.output_count())
            && self.linear.iter().chain(networks).all(fits)
    }

    /// Gets ready to forecast from `origins` with any number of networks.
    pub(crate) fn forecaster<'a>(&'a self, inputs: &'a Inputs<'a>, origins: Range<usize>) -> Forecaster<'a> {
        let direct = (self.features.mode != Mode::Rolling).then(|| self.scaled(inputs.at(origins.clone())));
        Forecaster { adapter: self, inputs, origins, direct }
    }

    fn scaled(&self, mut inputs: Vec<f64>) -> ScaledRows {
        let (input_count, output_count) = (self.features.input_count(), self.features.output_count());
        self.input_scaler.apply(&mut inputs);
        let mut base = match &self.linear {
            Some(linear) => linear.simulate(&inputs),
            None => vec![0.0; inputs.len() / input_count * output_count],
        };
        // A saturating unit could hide a missing input.
        for (row, outputs) in inputs.chunks_exact(input_count).zip(base.chunks_exact_mut(output_count)) {
            if !row.iter().all(|input| input.is_finite()) {
                outputs.fill(f64::NAN);
            }
        }
        ScaledRows { inputs, base }
    }

    fn outputs(&self, rows: &ScaledRows, network: Option<&Network>) -> Vec<f64> {
        let Some(network) = network else { return rows.base.clone() };
        let mut outputs = network.simulate(&rows.inputs);
        self.target_scaler.undo(&mut outputs);
        outputs.iter_mut().zip(&rows.base).for_each(|(output, base)| *output += base);
        outputs
    }
}

fn samples<Part>(windows: Windows<Part>) -> Option<Samples> {
    Samples::new(windows.inputs, windows.targets, windows.input_count, windows.output_count).ok()
}

fn keep_residuals<Part>(linear: Option<&Network>, windows: &mut Windows<Part>) {
    let fitted = linear.map(|linear| linear.simulate(&windows.inputs)).unwrap_or_default();
    windows.targets.iter_mut().zip(fitted).for_each(|(target, fitted)| *target -= fitted);
}

struct ScaledRows {
    inputs: Vec<f64>,
    /// The linear part's outputs, or zeros; NaN where an input is missing.
    base: Vec<f64>,
}

/// An adapter, applied to some origins of a series.
pub(crate) struct Forecaster<'a> {
    adapter: &'a Adapter,
    inputs: &'a Inputs<'a>,
    origins: Range<usize>,
    /// The rows that all networks share, unless each feeds on its own forecasts.
    direct: Option<ScaledRows>,
}

impl Forecaster<'_> {
    /// The forecasts of `network`, or without one, of the linear part alone.
    pub(crate) fn forecast(&self, network: Option<&Network>) -> Forecasts {
        let Self { adapter, inputs, origins, direct } = self;
        let values = match direct {
            Some(rows) => inputs.decode(origins.clone(), adapter.outputs(rows, network)),
            None => {
                inputs.roll(origins.clone(), |rows| adapter.outputs(&adapter.scaled(rows.to_vec()), network))
            }
        };
        Forecasts { first_origin: origins.start, steps: adapter.features.steps, values }
    }
}
