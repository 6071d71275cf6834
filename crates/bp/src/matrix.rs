//! Symmetric matrices and their Cholesky factors.
//!
//! BLAS picks its order of summation by CPU. Here all heavy work adds multiples of rows to a row, so each
//! element has its own sum, in an order that no vector width can change.

use std::iter::zip;

/// Rows are padded to a multiple of this, and worked on in whole groups.
const GROUP: usize = 4;

type Group = [f64; GROUP];

/// A symmetric matrix, of which the upper triangle is kept.
#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    size: usize,
    /// Groups in a row.
    stride: usize,
    groups: Vec<Group>,
}

impl Matrix {
    pub(crate) fn zeros(size: usize) -> Self {
        let stride = size.div_ceil(GROUP);
        Self { size, stride, groups: vec![[0.0; GROUP]; size * stride] }
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.groups[row * self.stride..].as_flattened()[..self.size]
    }

    pub(crate) fn get(&self, row: usize, column: usize) -> f64 {
        self.row(row.min(column))[row.max(column)]
    }

    #[inline]
    pub(crate) fn set(&mut self, row: usize, column: usize, value: f64) {
        self.groups.as_flattened_mut()[row.min(column) * self.stride * GROUP + row.max(column)] = value;
    }

    /// Adds `XᵀX`, for a row-major `X` as wide as this matrix.
    pub(crate) fn add_gram(&mut self, rows: &[f64]) {
        /// Rows that stay in the cache together.
        const BLOCK: usize = 64;
        let Self { size, stride, .. } = *self;
        let mut padded = vec![[0.0; GROUP]; BLOCK * stride];
        let mut factors = Vec::new();
        for block in rows.chunks(BLOCK * size) {
            for (padded, row) in zip(padded.chunks_exact_mut(stride), block.chunks_exact(size)) {
                padded.as_flattened_mut()[..size].copy_from_slice(row);
            }
            for (index, row) in self.groups.chunks_exact_mut(stride).enumerate() {
                factors.clear();
                factors.extend(block.chunks_exact(size).map(|row| row[index]));
                add_rows(&mut row[index / GROUP..], &factors, &padded[index / GROUP..], stride);
            }
        }
    }

    /// The factor of this matrix plus `ridge · I`, or `None` if that is not positive definite.
    pub(crate) fn cholesky(&self, ridge: f64) -> Option<Cholesky> {
        let mut upper = self.clone();
        let stride = self.stride;
        let mut factors = Vec::with_capacity(self.size);
        for index in 0..self.size {
            let (above, rest) = upper.groups.split_at_mut(index * stride);
            let first = index / GROUP;
            let row = &mut rest[first..stride];
            row[0][index % GROUP] += ridge;
            if index > 0 {
                factors.clear();
                factors.extend(above.chunks_exact(stride).map(|row| -row[first][index % GROUP]));
                add_rows(row, &factors, &above[first..], stride);
            }
            let pivot = row[0][index % GROUP];
            if !(pivot > 0.0 && pivot.is_finite()) {
                return None;
            }
            row[0][..index % GROUP].fill(0.0);
            let scale = 1.0 / pivot.sqrt();
            row.as_flattened_mut().iter_mut().for_each(|value| *value *= scale);
        }
        Some(Cholesky { upper })
    }
}

/// The upper triangular `U` of a matrix `A = UᵀU`.
pub(crate) struct Cholesky {
    upper: Matrix,
}

impl Cholesky {
    /// The `x` of `A x = b`.
    pub(crate) fn solve(&self, mut b: Vec<f64>) -> Vec<f64> {
        for index in 0..b.len() {
            let row = &self.upper.row(index)[index..];
            let solved = b[index] / row[0];
            b[index] = solved;
            zip(&mut b[index + 1..], &row[1..]).for_each(|(value, factor)| *value -= solved * factor);
        }
        for index in (0..b.len()).rev() {
            let row = &self.upper.row(index)[index..];
            b[index] = (b[index] - dot(&row[1..], &b[index + 1..])) / row[0];
        }
        b
    }

    /// `tr(A⁻¹)`, which is the sum of the squares of the lower triangular `U⁻ᵀ`.
    pub(crate) fn trace_of_inverse(&self) -> f64 {
        /// Groups solved together. Rows above such a band of columns are zero in it, and are skipped.
        const BAND: usize = 8;
        let Matrix { size, stride, .. } = self.upper;
        let mut band = Vec::new();
        let mut factors = Vec::with_capacity(size);
        let mut trace = 0.0;
        for first in (0..size).step_by(BAND * GROUP) {
            band.clear();
            for index in first..size {
                let mut row = [[0.0; GROUP]; BAND];
                if let Some(diagonal) = row.as_flattened_mut().get_mut(index - first) {
                    *diagonal = 1.0;
                }
                let above = self.upper.groups[first * stride..index * stride].chunks_exact(stride);
                factors.clear();
                factors.extend(above.map(|row| -row[index / GROUP][index % GROUP]));
                add_rows(&mut row, &factors, &band, BAND);
                let scale = 1.0 / self.upper.row(index)[index];
                band.extend(row.map(|group| group.map(|value| value * scale)));
            }
            trace += dot(band.as_flattened(), band.as_flattened());
        }
        trace
    }
}

/// `target += Σₖ factors[k] · (row k)`, where row `k` starts at `rows[k · stride]`.
fn add_rows(target: &mut [Group], factors: &[f64], rows: &[Group], stride: usize) {
    for (factor, row) in zip(factors, rows.chunks(stride)) {
        zip(target.as_flattened_mut(), row.as_flattened()).for_each(|(sum, value)| *sum += factor * value);
    }
}

/// `Σᵢ aᵢ bᵢ`, in four interleaved sums so that the additions overlap.
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<GROUP>(), b.as_chunks::<GROUP>());
    let mut sums = [0.0; GROUP];
    for (a, b) in zip(a, b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.into_iter().chain(zip(a_rest, b_rest).map(|(a, b)| a * b)).sum()
}
