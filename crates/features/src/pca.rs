//! Principal components of the inputs. They can be fitted on training windows only.

use std::{cmp::Ordering, iter::zip};

use serde::{Deserialize, Serialize};

use crate::{Scale, Scaler, Training, Windows};

/// The work of the eigenvectors grows with the cube of this.
pub const MOST_PCA_INPUTS: usize = 500;
/// A component with less than this share of the variance is rounding, left by collinear inputs.
const NEGLIGIBLE: f64 = 1e-10;
/// Jacobi's method takes about ten.
const MOST_SWEEPS: usize = 60;

/// Which components are kept: below 1 a share of the variance, and from 1 a count. With 0 there is no PCA.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Components(f64);

impl Components {
    /// None unless `value` is 0, a share or a whole number.
    pub fn new(value: f64) -> Option<Self> {
        (value >= 0.0 && (value < 1.0 || value.fract() == 0.0)).then_some(Self(value + 0.0))
    }

    /// As it was given.
    pub fn value(self) -> f64 {
        self.0
    }

    /// The most that a network gets of so many inputs.
    pub fn at_most(self, inputs: usize) -> usize {
        if self.0 >= 1.0 { inputs.min(self.0 as usize) } else { inputs }
    }
}

impl Eq for Components {}

impl Ord for Components {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Components {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The eigenvectors of the inputs' correlation matrix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pca {
    standardiser: Scaler,
    /// Every eigenvalue, the largest first.
    pub variances: Vec<f64>,
    /// For each component that is kept, its weight on each standardised input. The largest weight is positive.
    pub loadings: Vec<Vec<f64>>,
}

impl Pca {
    /// None if no components are asked for, or there are no windows.
    pub fn fit(windows: &Windows<Training>, keep: Components) -> Option<Self> {
        if keep.0 == 0.0 || windows.count() == 0 {
            return None;
        }
        let standardiser = Scaler::of_inputs(windows, Scale::Zscore);
        let (variances, mut loadings): (Vec<f64>, Vec<_>) =
            eigen(correlations(windows, &standardiser)).into_iter().unzip();
        let (total, mut explained) = (variances.iter().sum::<f64>(), 0.0);
        let is_needed = |variance: &&f64| {
            let is_short = keep.0 >= 1.0 || explained < keep.0 * total;
            explained += **variance;
            is_short && **variance > NEGLIGIBLE * total
        };
        let needed = variances.iter().take_while(is_needed).count();
        loadings.truncate(keep.at_most(needed).max(1));
        Some(Self { standardiser, variances, loadings })
    }

    /// How many values a row has before it, and after.
    pub fn shape(&self) -> (usize, usize) {
        (self.standardiser.columns(), self.loadings.len())
    }

    /// Whether its parts agree in size, as those read from a file may not.
    pub fn is_whole(&self) -> bool {
        let (inputs, components) = self.shape();
        inputs.min(components) > 0
            && self.standardiser.fits(inputs)
            && self.loadings.iter().all(|loadings| loadings.len() == inputs)
    }

    /// Turns row-major inputs into their components, in place.
    pub fn project(&self, values: &mut Vec<f64>) {
        self.standardiser.apply(values);
        let ((inputs, components), mut projected) = (self.shape(), Vec::new());
        let rows = values.len() / inputs;
        for row in 0..rows {
            let standardised = &values[row * inputs..][..inputs];
            projected.clear();
            projected.extend(
                self.loadings
                    .iter()
                    .map(|loadings| zip(loadings, standardised).map(|(a, b)| a * b).sum::<f64>()),
            );
            values[row * components..][..components].copy_from_slice(&projected);
        }
        values.truncate(rows * components);
    }
}

fn correlations(windows: &Windows<Training>, standardiser: &Scaler) -> Vec<Vec<f64>> {
    let size = windows.input_count;
    let (mut sums, mut row) = (vec![vec![0.0; size]; size], vec![0.0; size]);
    for inputs in windows.inputs.chunks_exact(size) {
        row.copy_from_slice(inputs);
        standardiser.apply(&mut row);
        for (i, sums) in sums.iter_mut().enumerate() {
            zip(&mut sums[i..], &row[i..]).for_each(|(sum, value)| *sum += row[i] * value);
        }
    }
    let entry = |i: usize, j: usize| sums[i.min(j)][i.max(j)] / windows.count() as f64;
    (0..size).map(|i| (0..size).map(|j| entry(i, j)).collect()).collect()
}

/// A symmetric matrix's eigenvalues with their vectors, the largest first, by Jacobi's rotations. A library's
/// order of operations would depend on the CPU.
fn eigen(mut a: Vec<Vec<f64>>) -> Vec<(f64, Vec<f64>)> {
    let size = a.len();
    let mut vectors = Vec::from_iter((0..size).map(|i| Vec::from_iter((0..size).map(|j| f64::from(i == j)))));
    for _ in 0..MOST_SWEEPS {
        let mut is_diagonal = true;
        for (p, q) in (0..size).flat_map(|p| (p + 1..size).map(move |q| (p, q))) {
            // Correlations are at most 1, so this is below their rounding.
            if a[p][q].abs() <= 1e-17 {
                continue;
            }
            is_diagonal = false;
            let theta = (a[q][q] - a[p][p]) / (2.0 * a[p][q]);
            let tangent = theta.signum() / (theta.abs() + (theta * theta + 1.0).sqrt());
            let cosine = 1.0 / (tangent * tangent + 1.0).sqrt();
            let turn = |[x, y]: [&mut f64; 2]| {
                (*x, *y) = (cosine * (*x - tangent * *y), cosine * (tangent * *x + *y))
            };
            for matrix in [&mut a, &mut vectors] {
                let [upper, lower] = matrix.get_disjoint_mut([p, q]).expect("p is below q");
                zip(upper, lower).for_each(|(x, y)| turn([x, y]));
            }
            a.iter_mut().for_each(|row| turn(row.get_disjoint_mut([p, q]).expect("p is below q")));
            (a[p][q], a[q][p]) = (0.0, 0.0);
        }
        if is_diagonal {
            break;
        }
    }
    let signed = |(at, vector): (usize, Vec<f64>)| {
        let largest = vector
            .iter()
            .fold(0.0, |most: f64, &weight| if weight.abs() > most.abs() { weight } else { most });
        (a[at][at].max(0.0), vector.iter().map(|weight| weight * largest.signum()).collect())
    };
    let mut pairs = Vec::from_iter(vectors.into_iter().enumerate().map(signed));
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    pairs
}
