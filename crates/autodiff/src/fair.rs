//! A second hearing for a gradient that failed where rounding alone can make right gradients differ.

use bp::{Network, Samples};

use crate::agreement::largest;
use crate::kinks::rows_off_kinks;
use crate::{Burn, Comparison, TOLERANCE};

const MOST_HALVINGS: usize = 12;
const KINK_WIDTH: f64 = 1e-9;

/// What had to change before gradients could be compared. Almost always nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Allowance {
    /// The rows left out because rounding decides the slope of a ReLU there.
    pub rows_on_kinks: usize,
    /// How often the weights were halved, because every row was on a kink, or because the network
    /// magnifies rounding until burn disagrees with itself, as dozens of layers can.
    pub halvings: usize,
}

/// The result of `test` at `start`, or if that fails through no fault of the gradient, at a fair point.
pub(crate) fn fairly<T>(
    start: &Network,
    samples: &Samples,
    mut test: impl FnMut(&Network, &Samples) -> T,
    passed: impl Fn(&T) -> bool,
) -> (T, Allowance) {
    let first = test(start, samples);
    if passed(&first) {
        return (first, Allowance::default());
    }
    let mut network = start.clone();
    for halvings in 0..=MOST_HALVINGS {
        if let Some(rows) =
            rows_off_kinks(&network, samples, KINK_WIDTH).filter(|rows| !magnifies_rounding(&network, rows))
        {
            let allowance = Allowance { rows_on_kinks: samples.len() - rows.len(), halvings };
            return (
                if allowance == Allowance::default() { first } else { test(&network, &rows) },
                allowance,
            );
        }
        network = moved(&network, |weight, noise| weight / 2.0 + noise / 1024.0);
    }
    (first, Allowance::default())
}

/// Whether burn's own gradient comes near the tolerance when the weights change in their last bits.
/// One that is not finite gets no such excuse.
fn magnifies_rounding(network: &Network, rows: &Samples) -> bool {
    let [before, after] = [network, &nudged(network)].map(|network| Burn.gradient_on(network, rows));
    largest(before.iter().copied()).is_finite()
        && !Comparison::between(network.architecture(), &after, &before, TOLERANCE / 100.0).agrees()
}

/// The network with each weight changed in its last bit or two.
pub(crate) fn nudged(network: &Network) -> Network {
    moved(network, |weight, noise| weight - noise.abs() * 2.0 * f64::EPSILON * weight)
}

/// `change` takes a weight and a fixed, irregular number between -1 and 1, and must keep the weight finite.
fn moved(network: &Network, change: impl Fn(f64, f64) -> f64) -> Network {
    const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
    let noise = (1..).map(|index| 2.0 * (f64::from(index) * GOLDEN_RATIO).fract() - 1.0);
    let weights = network.weights().iter().zip(noise).map(|(&weight, noise)| change(weight, noise));
    with_weights(network, weights.collect())
}

pub(crate) fn with_weights(network: &Network, weights: Vec<f64>) -> Network {
    Network::new(network.architecture().clone(), weights).expect("the weights are finite and fit")
}
