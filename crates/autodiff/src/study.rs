//! One network's gradient four ways, each held against the plain version.

use std::iter::zip;

use bp::{Derivatives, Network, Precision, Samples, Training, plain};

use crate::check::{Kernel, normal_equations};
use crate::fair::fairly;
use crate::rows::spaced;
use crate::{
    Allowance, Burn, Comparison, DIFFERENCE_TOLERANCE, Mismatch, TOLERANCE, central_differences, spaced_rows,
};

/// The kernel and burn against the plain version.
#[derive(Clone, Debug)]
pub struct Versions {
    /// The SIMD kernel in `f64`.
    pub kernel: Comparison,
    /// Autodiff.
    pub burn: Comparison,
    /// The rows behind them.
    pub rows: usize,
}

/// Central differences against the plain version. Each weight costs four passes or more, so they are taken
/// on part of a large problem.
#[derive(Clone, Debug)]
pub struct Differences {
    /// The gaps at the weights that have an estimate.
    pub comparison: Comparison,
    /// The weights with an estimate, in each layer.
    pub checked: Vec<usize>,
    /// The weights that were tried but have none, being on a kink or lost in rounding.
    pub skipped: usize,
    /// The rows behind them.
    pub rows: usize,
}

/// Every version's derivatives at the same weights.
#[derive(Clone, Debug)]
pub struct GradientStudy {
    /// The gradient, on all rows.
    pub gradient: Versions,
    /// The gradient by central differences.
    pub differences: Differences,
    /// For a trainer that uses it, burn's Jacobian `J`, and the kernel's `JᵀJ` as that is all it keeps.
    pub jacobian: Option<Versions>,
    /// What had to change for a fair comparison.
    pub allowance: Allowance,
}

impl GradientStudy {
    /// Central differences and the Jacobian use at most this many evenly spaced rows.
    pub const SAMPLED_ROWS: usize = 32;
    /// Central differences try at most this many evenly spaced weights, shared equally between the layers.
    pub const SAMPLED_WEIGHTS: usize = 256;

    /// Compares the versions at `start`, with the part of the kernel that `training` uses.
    ///
    /// # Panics
    /// If the samples do not fit the network.
    pub fn of(start: &Network, samples: &Samples, training: &Training) -> Self {
        let kernel = Kernel::of(training, samples);
        let study = |network: &Network, rows: &Samples| {
            let few = spaced_rows(rows, Self::SAMPLED_ROWS);
            Self {
                gradient: gradients(network, rows, &kernel),
                differences: differences(network, &few),
                jacobian: training.algorithm.uses_jacobian().then(|| jacobians(network, &few)),
                allowance: Allowance::default(),
            }
        };
        let (study, allowance) = fairly(start, samples, study, |study| study.mismatch().is_none());
        Self { allowance, ..study }
    }

    /// The first disagreement with the plain version, and whose it is.
    pub fn mismatch(&self) -> Option<(&'static str, Mismatch)> {
        let jacobian = self.jacobian.iter().flat_map(|jacobian| {
            [("the kernel's JᵀJ", &jacobian.kernel), ("burn's Jacobian", &jacobian.burn)]
        });
        let differences = ("the gradient by central differences", &self.differences.comparison);
        let mut comparisons = self.gradient.named().into_iter().chain([differences]).chain(jacobian);
        comparisons.find_map(|(name, comparison)| Some((name, comparison.mismatch()?)))
    }
}

impl Versions {
    /// The two as gradients, with names for messages.
    pub(crate) fn named(&self) -> [(&'static str, &Comparison); 2] {
        [("the kernel's gradient", &self.kernel), ("burn's gradient", &self.burn)]
    }
}

pub(crate) fn gradients(network: &Network, rows: &Samples, kernel: &Kernel) -> Versions {
    let plain = plain::gradient(network, rows.inputs(), rows.targets()).1;
    let kernel = kernel.compare(network, rows, Precision::F64, &plain);
    let burn =
        Comparison::between(network.architecture(), &Burn.gradient_on(network, rows), &plain, TOLERANCE);
    Versions { kernel, burn, rows: rows.len() }
}

fn differences(network: &Network, rows: &Samples) -> Differences {
    let architecture = network.architecture();
    let share = GradientStudy::SAMPLED_WEIGHTS / (architecture.hidden.len() + 1);
    let tried = architecture.layers().flat_map(|layer| {
        spaced(layer.weights().len(), share).map(move |index| layer.weights().start + index)
    });
    let tried: Vec<usize> = tried.collect();
    let estimates = zip(&tried, central_differences(network, rows, &tried));
    let estimates: Vec<(usize, f64)> =
        estimates.filter_map(|(&weight, value)| Some((weight, value?))).collect();
    let plain = plain::gradient(network, rows.inputs(), rows.targets()).1;
    let mut found = plain.clone();
    estimates.iter().for_each(|&(weight, value)| found[weight] = value);
    let count =
        |layer: bp::Layer| estimates.iter().filter(|(weight, _)| layer.weights().contains(weight)).count();
    Differences {
        comparison: Comparison::between(architecture, &found, &plain, DIFFERENCE_TOLERANCE),
        checked: architecture.layers().map(count).collect(),
        skipped: tried.len() - estimates.len(),
        rows: rows.len(),
    }
}

fn jacobians(network: &Network, rows: &Samples) -> Versions {
    /// Fewer rows are used where the products in `JᵀJ` would pass this.
    const MOST_PRODUCTS: usize = 1 << 27;
    let (architecture, size) = (network.architecture(), network.weights().len());
    let rows = spaced_rows(rows, MOST_PRODUCTS / size / size / architecture.outputs);
    let plain = plain::jacobian(network, rows.inputs());
    let mut gram = vec![0.0; size * size];
    for slopes in plain.chunks_exact(size) {
        for (sums, factor) in zip(gram.chunks_exact_mut(size), slopes) {
            zip(sums, slopes).for_each(|(sum, slope)| *sum += factor * slope);
        }
    }
    Versions {
        kernel: Comparison::between(
            architecture,
            &normal_equations(network, &rows).matrix(),
            &gram,
            TOLERANCE,
        ),
        burn: Comparison::between(architecture, &Burn.jacobian(network, rows.inputs()), &plain, TOLERANCE),
        rows: rows.len(),
    }
}
