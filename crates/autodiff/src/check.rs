//! The quick check that every run makes: the kernel's gradient against burn's.

use bp::{Derivatives, Layout, Network, Precision, Samples, Simd, Training};

use crate::agreement::agree;
use crate::kinks::rows_off_kinks;
use crate::{Burn, Mismatch, TOLERANCE};

/// Odd, so that the last SIMD vector is partly empty.
const MOST_ROWS: usize = 259;
/// Fewer rows are used where rows x weights would pass this.
const MOST_WORK: usize = 1 << 20;
const MOST_EASINGS: usize = 12;

/// Checks the gradient of the SIMD kernel against burn's, in `f64` and from the code that `training` uses.
/// Returns the largest gap in units of `max(1, norm)`, which is at most [`TOLERANCE`].
///
/// Up to 259 evenly spaced rows are used, less any on which rounding decides the slope of a ReLU. Dozens of
/// layers can magnify rounding until burn disagrees with itself; only then are the weights halved.
///
/// # Panics
/// If the samples do not fit the network.
pub fn check_kernel(start: &Network, samples: &Samples, training: &Training) -> Result<f64, Mismatch> {
    let layout = Layout::of(training, samples.len());
    check(start, samples, &mut |network, rows| kernel_gradient(network, rows, training, layout))
}

fn kernel_gradient(network: &Network, samples: &Samples, training: &Training, layout: Layout) -> Vec<f64> {
    let gradient = if training.algorithm.uses_jacobian() {
        let equations = Simd::best().normal_equations(network, samples, Precision::F64);
        // Jᵀe is minus the gradient of the summed error.
        equations.map(|equations| equations.vector().iter().map(|sum| -sum / samples.len() as f64).collect())
    } else {
        Simd::best().gradient(network, samples, layout, Precision::F64)
    };
    gradient.expect("the samples fit the network")
}

fn check(
    start: &Network,
    samples: &Samples,
    gradient: &mut dyn FnMut(&Network, &Samples) -> Vec<f64>,
) -> Result<f64, Mismatch> {
    let most_rows = (MOST_WORK / start.weights().len()).clamp(3, MOST_ROWS);
    let mut network = start.clone();
    let mut easings = 0;
    loop {
        if let Some(rows) = rows_off_kinks(&network, samples, most_rows) {
            let expected = Burn.gradient(&network, rows.inputs(), rows.targets()).1;
            let outcome = agree(network.architecture(), &gradient(&network, &rows), &expected, TOLERANCE);
            if outcome.is_ok() || easings >= MOST_EASINGS || is_steady(&network, &rows, &expected) {
                return outcome;
            }
        }
        network = moved(&network, |weight, noise| weight / 2.0 + noise / 1024.0);
        easings += 1;
    }
}

/// Whether burn's `gradient` stays well inside the tolerance when the weights change in their last bits.
fn is_steady(network: &Network, rows: &Samples, gradient: &[f64]) -> bool {
    let nudged = moved(network, |weight, noise| weight - weight * noise.abs() * 4.0 * f64::EPSILON);
    let after = Burn.gradient(&nudged, rows.inputs(), rows.targets()).1;
    agree(network.architecture(), &after, gradient, TOLERANCE / 100.0).is_ok()
}

/// `change` takes a weight and a fixed, irregular number between -1 and 1, and must keep the weight finite.
fn moved(network: &Network, change: impl Fn(f64, f64) -> f64) -> Network {
    const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
    let noise = (1..).map(|index| 2.0 * (f64::from(index) * GOLDEN_RATIO).fract() - 1.0);
    let weights = network.weights().iter().zip(noise).map(|(&weight, noise)| change(weight, noise)).collect();
    Network::new(network.architecture().clone(), weights).expect("the weights stay finite")
}
