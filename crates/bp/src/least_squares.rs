//! The linear model, as a network without a hidden layer.

use std::iter::zip;

use crate::matrix::{Algebra, Matrix, dot};
use crate::samples::ranges;
use crate::{Activation, Architecture, Network, Samples, Simd};

/// Added to the inputs' correlation matrix, so that collinear inputs share their weight.
const RIDGE: f64 = 1e-10;
/// Each solve removes all but `RIDGE / eigenvalue` of the bias that the last one left.
const SOLVES: usize = 3;
/// Rows that are standardised at a time.
const BLOCK: usize = 256;

impl Network {
    /// The linear network with the least squared error on the rows of `samples` that have no gaps.
    ///
    /// A constant input gets the weight 0. Where several fits are equally good, because inputs are
    /// collinear or outnumber the rows, this is the one with the smallest standardised weights.
    /// Memory grows with the square of the number of inputs.
    pub fn least_squares(samples: &Samples) -> Self {
        let samples = &*samples.without_gaps();
        let (inputs, outputs) = (samples.input_count(), samples.output_count());
        let mut columns = Column::all(samples.inputs(), samples.input_ranges());
        columns.extend(Column::all(samples.targets(), &ranges(samples.targets(), outputs)));
        let kernels = Simd::best().kernels();
        let products = cross_products(samples, &columns, kernels.algebra());

        // Working in correlations makes the ridge mean the same for every input.
        let inverse_length = |index| match products.get(index, index) {
            0.0 => 0.0,
            squares => 1.0 / f64::sqrt(squares),
        };
        let scales: Vec<f64> = (0..inputs).map(inverse_length).collect();
        let correlations = Matrix::from_fn(inputs, |i, j| products.get(i, j) * scales[i] * scales[j]);
        // Correlations are finite, so some ridge makes them positive definite.
        let (mut ridge, mut factor) = (RIDGE, kernels.algebra().cholesky());
        while factor.factor(&correlations, ridge).is_none() {
            ridge *= 10.0;
        }

        let mut weights = Vec::with_capacity(outputs * (inputs + 1));
        for (index, target) in columns.iter().enumerate().skip(inputs) {
            let mut fit = vec![0.0; inputs];
            for _ in 0..SOLVES {
                fit = factor.solve(
                    &(0..inputs)
                        .map(|i| products.get(i, index) * scales[i] + ridge * fit[i])
                        .collect::<Vec<_>>(),
                );
            }
            let slopes: Vec<f64> = zip(fit, &scales).map(|(fit, scale)| fit * scale).collect();
            let means: Vec<f64> = columns[..inputs].iter().map(|input| input.mean).collect();
            weights.extend(zip(&slopes, &columns).map(|(slope, input)| slope * target.size / input.size));
            weights.push((target.mean - dot(&slopes, &means)) * target.size);
        }
        let architecture =
            Architecture::new(inputs, &[], outputs).with_activations(Activation::Linear, Activation::Linear);
        Self { architecture, weights }
    }
}

/// A column is divided by its `size`, so that no square overflows, and then has this `mean`.
#[derive(Clone, Copy)]
struct Column {
    size: f64,
    mean: f64,
    is_constant: bool,
}

impl Column {
    fn all(values: &[f64], ranges: &[(f64, f64)]) -> Vec<Self> {
        let rows = || values.chunks_exact(ranges.len());
        let describe = |&(least, greatest): &(f64, f64)| {
            let size = least.abs().max(greatest.abs()).max(f64::MIN_POSITIVE);
            // A spread this small is rounding, not signal.
            Self { size, mean: 0.0, is_constant: greatest - least <= 1e-14 * size }
        };
        let mut columns: Vec<Self> = ranges.iter().map(describe).collect();
        for row in rows() {
            zip(&mut columns, row).for_each(|(column, value)| column.mean += value / column.size);
        }
        columns.iter_mut().for_each(|column| column.mean /= rows().len() as f64);
        columns
    }

    fn centred(&self, value: f64) -> f64 {
        if self.is_constant { 0.0 } else { value / self.size - self.mean }
    }
}

/// The sums of products of the centred inputs and targets.
fn cross_products(samples: &Samples, columns: &[Column], algebra: &dyn Algebra) -> Matrix {
    let mut products = Matrix::zeros(columns.len());
    let mut block = Vec::new();
    for first in (0..samples.len()).step_by(BLOCK) {
        block.clear();
        for row in first..samples.len().min(first + BLOCK) {
            let (inputs, targets) = samples.rows(row..row + 1);
            block.extend(zip(columns, inputs).map(|(column, &value)| column.centred(value)));
            block
                .extend(zip(&columns[inputs.len()..], targets).map(|(column, &value)| column.centred(value)));
        }
        algebra.add_gram(&mut products, &block);
    }
    products
}
