//! The quick check that every run makes: the kernel's gradient against burn's.

use bp::{Layout, Network, NormalEquations, Precision, Samples, Simd, Training};

use crate::fair::fairly;
use crate::{Burn, Comparison, Mismatch, TOLERANCE, spaced_rows};

/// Odd, so that the last SIMD vector is partly empty.
const MOST_ROWS: usize = 259;
/// Fewer rows are used where rows x weights would pass this.
const MOST_WORK: usize = 1 << 20;

/// Checks the gradient of the SIMD kernel against burn's, in `f64` and from the code that `training` uses,
/// on up to 259 evenly spaced rows. Returns the largest gap in units of `max(1, norm)`, which is at most
/// [`TOLERANCE`]. Rounding alone never fails it: see [`Allowance`](crate::Allowance).
///
/// # Panics
/// If the samples do not fit the network.
pub fn check_kernel(start: &Network, samples: &Samples, training: &Training) -> Result<f64, Mismatch> {
    let kernel = Kernel::of(training, samples);
    let compare = |network: &Network, rows: &Samples| {
        let (found, expected) = (kernel.gradient(network, rows), Burn.gradient_on(network, rows));
        Comparison::between(network.architecture(), &found, &expected, TOLERANCE)
    };
    let (comparison, _) = fairly(start, &few_rows(start, samples), compare, Comparison::agrees);
    comparison.mismatch().map_or(Ok(comparison.relative_gap()), Err)
}

pub(crate) fn few_rows(network: &Network, samples: &Samples) -> Samples {
    spaced_rows(samples, (MOST_WORK / network.weights().len()).clamp(3, MOST_ROWS))
}

/// The part of the SIMD kernel from which a trainer gets its gradient.
#[derive(Clone, Copy)]
pub(crate) enum Kernel {
    Gradient(Layout),
    NormalEquations,
}

impl Kernel {
    pub(crate) fn of(training: &Training, samples: &Samples) -> Self {
        if training.algorithm.uses_jacobian() {
            Self::NormalEquations
        } else {
            Self::Gradient(Layout::of(training, samples.len()))
        }
    }

    pub(crate) fn gradient(self, network: &Network, rows: &Samples) -> Vec<f64> {
        match self {
            Self::Gradient(layout) => Simd::best()
                .gradient(network, rows, layout, Precision::F64)
                .expect("the rows fit the network"),
            // Jᵀe is minus the gradient of the summed error.
            Self::NormalEquations => {
                normal_equations(network, rows).vector().iter().map(|sum| -sum / rows.len() as f64).collect()
            }
        }
    }
}

pub(crate) fn normal_equations(network: &Network, rows: &Samples) -> NormalEquations {
    Simd::best().normal_equations(network, rows, Precision::F64).expect("the rows fit the network")
}
