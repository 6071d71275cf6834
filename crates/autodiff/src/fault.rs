//! Anyone's gradient against burn's, with the place of a fault and its likely cause.

use std::iter::zip;

use bp::{Activation, Derivatives, Network, Samples};

use crate::agreement::{gap, largest};
use crate::fair::{fairly, with_weights};
use crate::{Burn, Comparison, Mismatch, Place, TOLERANCE};

/// Why a gradient was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    /// It does not have one value for each weight.
    #[error("the gradient has {found} values, but the network has {expected} weights, biases included")]
    Length {
        /// The values given.
        found: usize,
        /// The network's weights.
        expected: usize,
    },
    /// It differs from burn's.
    #[error("the gradient differs from burn's {mismatch}\n{cause}")]
    Wrong {
        /// The worst weight of the wrong layer nearest the output.
        mismatch: Mismatch,
        /// The mistake that would explain it.
        cause: Cause,
        /// Every layer's gap.
        comparison: Comparison,
    },
}

/// The mistake that fits a wrong gradient. Equations are numbered as in `docs/backpropagation.md`.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Cause {
    #[error("a value is not finite: look for an overflow in exp, or a division by zero")]
    NotFinite,
    #[error("the layer has the wrong sign: equation (4) starts with a minus, and (7) has another")]
    Sign,
    #[error(
        "the layer is {0:.6} times what it should be: equation (3) has a factor of ½, and the gradient is the \
         mean over the rows"
    )]
    Factor(f64),
    #[error(
        "only the biases are wrong: in equation (6) a bias, which is minus the threshold, has the input 1"
    )]
    BiasGradient,
    #[error("this is the gradient without biases: equation (1) adds the bias, which is minus the threshold")]
    BiasLeftOut,
    #[error("the output deltas lack the factor f′ of equation (4)")]
    OutputSlope,
    #[error("the output layer is wrong: check the forward pass, then equations (4) and (6)")]
    OutputLayer,
    #[error(
        "the later layers are right, so check equation (5): it needs f′, and the next layer's weights from \
         before their update"
    )]
    HiddenDelta,
}

/// Checks `gradient` against burn's, to [`TOLERANCE`]. It must return the gradient of the mean over the rows
/// of `E = ½ Σₖ (dₖ − Oₖ)²`, in the order of [`Network::weights`].
///
/// It may be called a second time, on fewer rows or smaller weights: see [`Allowance`](crate::Allowance).
///
/// # Panics
/// If the samples do not fit the network.
pub fn check_gradient(
    network: &Network,
    samples: &Samples,
    mut gradient: impl FnMut(&Network, &Samples) -> Vec<f64>,
) -> Result<Comparison, Fault> {
    let test = |network: &Network, rows: &Samples| {
        let (found, expected) = (gradient(network, rows), Burn.gradient_on(network, rows));
        if found.len() != expected.len() {
            return Err(Fault::Length { found: found.len(), expected: expected.len() });
        }
        let comparison = Comparison::between(network.architecture(), &found, &expected, TOLERANCE);
        let Some(mismatch) = comparison.mismatch() else { return Ok(comparison) };
        let cause = diagnose(network, rows, &found, &expected, &mismatch);
        Err(Fault::Wrong { mismatch, cause, comparison })
    };
    fairly(network, samples, test, Result::is_ok).0
}

/// Tries each classic mistake on the layer of `mismatch`, and names the first that gives what was found.
fn diagnose(
    network: &Network,
    rows: &Samples,
    found: &[f64],
    expected: &[f64],
    mismatch: &Mismatch,
) -> Cause {
    let architecture = network.architecture();
    let is_output = mismatch.place.layer > architecture.hidden.len();
    let has_slope = architecture.output != Activation::Linear;
    let in_layer = || Place::all(architecture).enumerate().filter(|(_, at)| at.layer == mismatch.place.layer);
    let fits = |value: &dyn Fn(usize, Place) -> Option<f64>| {
        let gaps = in_layer().filter_map(|(index, place)| Some(gap(found[index], value(index, place)?)));
        largest(gaps) <= mismatch.allowed
    };
    let is_multiple = |factor: f64| fits(&|index, _| Some(factor * expected[index]));
    let factor = mismatch.found / mismatch.expected;
    let without_biases = Burn.gradient_on(&without_biases(network), rows);
    let mean_misses = mean_misses(network, rows);
    if !(mismatch.found - mismatch.expected).is_finite() {
        Cause::NotFinite
    } else if is_multiple(-1.0) {
        Cause::Sign
    } else if fits(&|index, place| place.from.map(|_| expected[index])) {
        Cause::BiasGradient
    } else if fits(&|index, place| place.from.map(|_| without_biases[index])) {
        Cause::BiasLeftOut
    } else if is_output
        && has_slope
        && fits(&|_, place| place.from.is_none().then(|| mean_misses[place.unit - 1]))
    {
        Cause::OutputSlope
    } else if is_multiple(factor) {
        Cause::Factor(factor)
    } else if is_output {
        Cause::OutputLayer
    } else {
        Cause::HiddenDelta
    }
}

fn without_biases(network: &Network) -> Network {
    let weights = zip(Place::all(network.architecture()), network.weights());
    with_weights(network, weights.map(|(place, &weight)| place.from.map_or(0.0, |_| weight)).collect())
}

/// The mean of `Oₖ − dₖ` for each output, which would be its bias's derivative if `f′` were 1.
fn mean_misses(network: &Network, rows: &Samples) -> Vec<f64> {
    let mut means = vec![0.0; rows.output_count()];
    for (index, (output, target)) in zip(Burn.outputs(network, rows.inputs()), rows.targets()).enumerate() {
        means[index % rows.output_count()] += (output - target) / rows.len() as f64;
    }
    means
}
