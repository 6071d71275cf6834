//! Symmetric matrices, and the algebra that is asked of the kernel for them.
//!
//! BLAS picks its order of summation by CPU, so it cannot be used here.

use std::iter::zip;

/// A symmetric matrix, of which the upper triangle is kept.
#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    size: usize,
    values: Vec<f64>,
}

impl Matrix {
    pub(crate) fn zeros(size: usize) -> Self {
        Self { size, values: vec![0.0; size * size] }
    }

    /// With `entry(row, column)` from the diagonal on.
    pub(crate) fn from_fn(size: usize, entry: impl Fn(usize, usize) -> f64) -> Self {
        let mut matrix = Self::zeros(size);
        for row in 0..size {
            (row..size).for_each(|column| *matrix.at(row, column) = entry(row, column));
        }
        matrix
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    /// A row, which counts only from the diagonal on.
    pub(crate) fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.size..][..self.size]
    }

    /// An element of such a row.
    #[inline]
    pub(crate) fn at(&mut self, row: usize, column: usize) -> &mut f64 {
        &mut self.values[row * self.size + column]
    }

    #[inline]
    pub(crate) fn get(&self, row: usize, column: usize) -> f64 {
        self.values[row.min(column) * self.size + row.max(column)]
    }
}

/// Dense algebra in `f64`.
pub(crate) trait Algebra {
    /// Adds `XᵀX`, for a row-major `X` as wide as the matrix.
    fn add_gram(&self, matrix: &mut Matrix, rows: &[f64]);

    /// Room for factors, one after another.
    fn cholesky(&self) -> Box<dyn Cholesky>;
}

/// The upper triangular `U` of a matrix `A = UᵀU`.
pub(crate) trait Cholesky {
    /// Factors `A = matrix + ridge · I`, or returns `None` if that is not positive definite.
    fn factor(&mut self, matrix: &Matrix, ridge: f64) -> Option<()>;

    /// The `x` of `A x = b`.
    fn solve(&self, b: &[f64]) -> Vec<f64>;

    /// `tr(A⁻¹)`.
    fn trace_of_inverse(&mut self) -> f64;
}

/// `Σᵢ aᵢ bᵢ`, in four interleaved sums so that the additions overlap.
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in zip(a, b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    zip(a_rest, b_rest).fold((sums[0] + sums[2]) + (sums[1] + sums[3]), |sum, (a, b)| sum + a * b)
}

/// `target += factor · values`.
pub(crate) fn add_multiple(target: &mut [f64], factor: f64, values: &[f64]) {
    zip(target, values).for_each(|(target, value)| *target += factor * value);
}
