//! The gradient from the definition of a derivative, with no backward pass at all.

use std::iter::zip;

use bp::{Activation, Network, Samples};

use crate::Burn;
use crate::agreement::{gap, norm};
use crate::twin::rows_at_once;

/// What [`TOLERANCE`](crate::TOLERANCE) is for exact gradients, this is for central differences.
pub const DIFFERENCE_TOLERANCE: f64 = 1e-6;

/// The second is about `∛ε`, the usual best step. The smaller ones are for large inputs and near kinks.
const STEPS: [f64; 9] = [4e-5, 5e-6, 6e-7, 8e-8, 1e-8, 1e-9, 1e-10, 1e-11, 1e-12];
/// Two tries this close end the search.
const SETTLED: f64 = DIFFERENCE_TOLERANCE / 30.0;

/// `(E(W + h) − E(W − h)) / 2h` for the mean error, at each of the `weights` given by their indices.
///
/// `h` shrinks until two estimates agree. There is no estimate for a weight whose step always takes a ReLU
/// across its kink, or whose estimates never settle well within [`DIFFERENCE_TOLERANCE`].
///
/// # Panics
/// If the samples do not fit the network, or an index is not that of a weight.
pub fn central_differences(network: &Network, samples: &Samples, weights: &[usize]) -> Vec<Option<f64>> {
    let estimate = |&weight: &usize| settle(|step| difference(network, samples, weight, step));
    let estimates: Vec<Option<Estimate>> = weights.iter().map(estimate).collect();
    let scale = norm(estimates.iter().flatten().map(|estimate| estimate.value)).max(1.0);
    let is_sure = |estimate: &Estimate| estimate.doubt <= DIFFERENCE_TOLERANCE / 10.0 * scale;
    estimates.into_iter().map(|estimate| estimate.filter(is_sure).map(|estimate| estimate.value)).collect()
}

#[derive(Clone, Copy)]
struct Estimate {
    value: f64,
    /// About how wrong the value may be.
    doubt: f64,
}

/// The estimate that best agrees with the one from the next larger step.
fn settle(difference: impl Fn(f64) -> Option<Estimate>) -> Option<Estimate> {
    let (mut previous, mut best) = (None::<Estimate>, None::<Estimate>);
    for step in STEPS {
        let current = difference(step);
        if let (Some(previous), Some(Estimate { value, doubt })) = (previous, current) {
            let estimate = Estimate { value, doubt: doubt + gap(value, previous.value) };
            if estimate.doubt <= SETTLED * value.abs().max(1.0) {
                return Some(estimate);
            }
            if best.is_some_and(|best| best.doubt < doubt) {
                // Rounding alone is now worse, and grows as the step shrinks.
                break;
            }
            best = best.filter(|best| best.doubt < estimate.doubt).or(Some(estimate));
        }
        previous = current;
    }
    best
}

/// One central difference, with its rounding error; `None` across a kink or out of range.
fn difference(network: &Network, samples: &Samples, weight: usize, step: f64) -> Option<Estimate> {
    let shifted = |step: f64| {
        let mut weights = network.weights().to_vec();
        weights[weight] += step;
        Network::new(network.architecture().clone(), weights).ok()
    };
    let (above, below) = (shifted(step)?, shifted(-step)?);
    let (mut rise, mut rounding, block) = (0.0, 0.0, rows_at_once(network));
    let inputs = samples.inputs().chunks(block * samples.input_count());
    for (inputs, targets) in zip(inputs, samples.targets().chunks(block * samples.output_count())) {
        let [(high, active_above), (low, active_below)] = [&above, &below].map(|side| pass(side, inputs));
        if active_above != active_below {
            return None;
        }
        for ((high, low), target) in zip(zip(high, low), targets) {
            // ½(d − O₊)² − ½(d − O₋)², factored so that nothing large cancels.
            let miss = high.midpoint(low) - target;
            rise += (high - low) * miss;
            rounding += f64::EPSILON * (high * miss).abs();
        }
    }
    let run = (above.weights()[weight] - below.weights()[weight]) * samples.len() as f64;
    (rise / run).is_finite().then_some(Estimate { value: rise / run, doubt: rounding / run })
}

/// The outputs, and which ReLUs are active.
fn pass(network: &Network, inputs: &[f64]) -> (Vec<f64>, Vec<bool>) {
    let mut traces = Burn.forward(network, inputs);
    let layers = zip(network.architecture().layers(), &traces);
    let relus = layers.filter(|(layer, _)| layer.activation == Activation::Relu);
    let active =
        relus.flat_map(|(_, trace)| trace.net_inputs.iter().map(|&net_input| net_input > 0.0)).collect();
    (traces.pop().expect("there is an output layer").outputs, active)
}
