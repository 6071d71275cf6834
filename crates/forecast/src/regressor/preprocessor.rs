//! Between raw rows and a network: the principal components, the scalers, and a hybrid's linear part.

use std::mem::take;

use bp::{Network, Samples};
use features::{Pca, Scaler, Training, Windows};

use crate::spec::Recipe;

/// A recipe, fitted on training rows. A prediction is `linear(x) + unscale(network(x))`, where `x` are
/// the scaled inputs, or their scaled components.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Preprocessor {
    pub(crate) pca: Option<Pca>,
    pub(crate) input_scaler: Scaler,
    pub(crate) linear: Option<Network>,
    pub(crate) target_scaler: Scaler,
}

impl Preprocessor {
    /// With the samples that it makes of `rows`; none if there are no rows, or they overflow.
    pub(super) fn fit(
        recipe: Recipe,
        pca: Option<Pca>,
        mut rows: Windows<Training>,
    ) -> Option<(Self, Samples)> {
        rows.targets.first()?;
        project(pca.as_ref(), &mut rows);
        let input_scaler = Scaler::of_inputs(&rows, recipe.scale);
        input_scaler.apply(&mut rows.inputs);
        let mut linear = None;
        if recipe.hybrid {
            // Lent and taken back, since a panel's rows may fill half the memory.
            let (inputs, targets) = (take(&mut rows.inputs), take(&mut rows.targets));
            let lent = Samples::with_gaps(inputs, targets, rows.input_count, rows.output_count).ok()?;
            linear = Some(Network::least_squares(&lent));
            (rows.inputs, rows.targets) = lent.into_parts();
        }
        keep_residuals(linear.as_ref(), &mut rows);
        let target_scaler = Scaler::of_targets(&rows, recipe.scale, recipe.output.target_range());
        target_scaler.apply(&mut rows.targets);
        Some((Self { pca, input_scaler, linear, target_scaler }, samples(rows)?))
    }

    /// How many inputs and targets a raw row has.
    pub(crate) fn shape(&self) -> (usize, usize) {
        let inputs = self.pca.as_ref().map_or(self.input_scaler.columns(), |pca| pca.shape().0);
        (inputs, self.target_scaler.columns())
    }

    /// Whether its parts and at least one network agree in every size, as those read from a file may not.
    pub(crate) fn fits(&self, networks: &[Network]) -> bool {
        let (inputs, outputs) = (self.input_scaler.columns(), self.target_scaler.columns());
        let fits = |network: &Network| {
            (network.architecture().inputs, network.architecture().outputs) == (inputs, outputs)
        };
        !networks.is_empty()
            && self.pca.iter().all(|pca| pca.is_whole() && pca.shape().1 == inputs)
            && self.input_scaler.fits(inputs)
            && self.target_scaler.fits(outputs)
            && networks.iter().chain(&self.linear).all(fits)
    }

    /// Further rows as a network sees them; none if there are none.
    pub(crate) fn samples<Part>(&self, mut rows: Windows<Part>) -> Option<Samples> {
        rows.targets.first()?;
        project(self.pca.as_ref(), &mut rows);
        self.input_scaler.apply(&mut rows.inputs);
        keep_residuals(self.linear.as_ref(), &mut rows);
        self.target_scaler.apply(&mut rows.targets);
        samples(rows)
    }

    /// Gets rows of inputs ready for any number of networks.
    pub(crate) fn prepare(&self, mut inputs: Vec<f64>) -> Prepared<'_> {
        let (input_count, output_count) = (self.input_scaler.columns(), self.target_scaler.columns());
        self.pca.iter().for_each(|pca| pca.project(&mut inputs));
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
        Prepared { target_scaler: &self.target_scaler, inputs, base }
    }
}

fn samples<Part>(rows: Windows<Part>) -> Option<Samples> {
    Samples::with_gaps(rows.inputs, rows.targets, rows.input_count, rows.output_count).ok()
}

fn project<Part>(pca: Option<&Pca>, rows: &mut Windows<Part>) {
    if let Some(pca) = pca {
        pca.project(&mut rows.inputs);
        rows.input_count = pca.shape().1;
    }
}

fn keep_residuals<Part>(linear: Option<&Network>, rows: &mut Windows<Part>) {
    let fitted = linear.map(|linear| linear.simulate(&rows.inputs)).unwrap_or_default();
    rows.targets.iter_mut().zip(fitted).for_each(|(target, fitted)| *target -= fitted);
}

/// Scaled rows of inputs.
pub(crate) struct Prepared<'a> {
    target_scaler: &'a Scaler,
    inputs: Vec<f64>,
    /// The linear part's outputs, or zeros; NaN where an input is missing.
    base: Vec<f64>,
}

impl Prepared<'_> {
    /// The predictions of `network`, or without one, of the linear part alone.
    pub(crate) fn predict(&self, network: Option<&Network>) -> Vec<f64> {
        let Some(network) = network else { return self.base.clone() };
        let mut outputs = network.simulate(&self.inputs);
        self.target_scaler.undo(&mut outputs);
        outputs.iter_mut().zip(&self.base).for_each(|(output, base)| *output += base);
        outputs
    }
}
