//! Symmetric matrices and their Cholesky factors.
//!
//! BLAS picks its order of summation by CPU. Here all heavy work adds multiples of rows to other rows, so
//! each element has its own sum, in an order that no vector width can change.

use std::iter::zip;

use fearless_simd::{Level, SimdBase, dispatch, f64x4};

/// Rows and columns are padded to a multiple of this, and worked on in whole groups.
const GROUP: usize = 4;

type Group = [f64; GROUP];

/// A symmetric matrix, of which the upper triangle is kept.
#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    size: usize,
    /// Groups in a row. It is even, since [`add_rows`] takes two at a time.
    stride: usize,
    groups: Vec<Group>,
}

impl Matrix {
    pub(crate) fn zeros(size: usize) -> Self {
        let stride = size.div_ceil(GROUP).next_multiple_of(2);
        Self { size, stride, groups: vec![[0.0; GROUP]; size.next_multiple_of(GROUP) * stride] }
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
            for (group, panel) in self.groups.chunks_exact_mut(GROUP * stride).enumerate() {
                factors.clear();
                factors.extend(padded.chunks_exact(stride).take(block.len() / size).map(|row| row[group]));
                add_rows(panel, &factors, &padded, group);
            }
        }
    }

    /// The factor of this matrix plus `ridge · I`, or `None` if that is not positive definite.
    /// It is written over `upper`, a matrix of the same size, since fresh memory is slow.
    pub(crate) fn cholesky<'a>(&self, ridge: f64, upper: &'a mut Self) -> Option<Cholesky<'a>> {
        let Self { size, stride, .. } = *self;
        let mut factors = Vec::with_capacity(size);
        for group in 0..size.div_ceil(GROUP) {
            let (above, rest) = upper.groups.split_at_mut(group * GROUP * stride);
            let panel = &mut rest[..GROUP * stride];
            for (row, original) in
                zip(panel.chunks_exact_mut(stride), self.groups[above.len()..].chunks_exact(stride))
            {
                row[group..].copy_from_slice(&original[group..]);
            }
            negated_column(above, stride, group, &mut factors);
            add_rows(panel, &factors, above, group);
            for place in 0..GROUP.min(size - group * GROUP) {
                let (row, below) = panel[place * stride..].split_at_mut(stride);
                let row = &mut row[group..];
                row[0][place] += ridge;
                let pivot = row[0][place];
                if !(pivot > 0.0 && pivot.is_finite()) {
                    return None;
                }
                row[0][..place].fill(0.0);
                scale(row, 1.0 / pivot.sqrt());
                for (later, &factor) in zip(below.chunks_exact_mut(stride), &row[0][place + 1..]) {
                    subtract(later[group..].as_flattened_mut(), factor, row.as_flattened());
                }
            }
        }
        Some(Cholesky { upper })
    }
}

/// The upper triangular `U` of a matrix `A = UᵀU`.
pub(crate) struct Cholesky<'a> {
    upper: &'a Matrix,
}

impl Cholesky<'_> {
    /// The `x` of `A x = b`.
    pub(crate) fn solve(&self, mut b: Vec<f64>) -> Vec<f64> {
        for index in 0..b.len() {
            let row = &self.upper.row(index)[index..];
            let solved = b[index] / row[0];
            b[index] = solved;
            subtract(&mut b[index + 1..], solved, &row[1..]);
        }
        for index in (0..b.len()).rev() {
            let row = &self.upper.row(index)[index..];
            b[index] = (b[index] - dot(&row[1..], &b[index + 1..])) / row[0];
        }
        b
    }

    /// `tr(A⁻¹)`, which is the sum of the squares of the lower triangular `U⁻ᵀ`.
    pub(crate) fn trace_of_inverse(&self) -> f64 {
        /// Groups of columns solved together. Rows above such a band are zero in it, and are skipped.
        const BAND: usize = 6;
        let Matrix { size, stride, ref groups } = *self.upper;
        let (mut band, mut factors, mut trace) = (Vec::new(), Vec::with_capacity(size), 0.0);
        for first in (0..size).step_by(BAND * GROUP) {
            band.clear();
            for top in (first..size).step_by(GROUP) {
                let mut panel = [[0.0; GROUP]; GROUP * BAND];
                negated_column(&groups[first * stride..top * stride], stride, top / GROUP, &mut factors);
                add_rows(&mut panel, &factors, &band, 0);
                for index in top..size.min(top + GROUP) {
                    let (row, below) = panel[(index - top) * BAND..].split_at_mut(BAND);
                    if let Some(diagonal) = row.as_flattened_mut().get_mut(index - first) {
                        *diagonal += 1.0;
                    }
                    let upper = &self.upper.row(index)[index..];
                    scale(row, 1.0 / upper[0]);
                    for (later, &factor) in zip(below.chunks_exact_mut(BAND), &upper[1..]) {
                        subtract(later.as_flattened_mut(), factor, row.as_flattened());
                    }
                    band.extend_from_slice(row);
                }
            }
            trace += dot(band.as_flattened(), band.as_flattened());
        }
        trace
    }
}

fn negated_column(rows: &[Group], stride: usize, group: usize, column: &mut Vec<Group>) {
    column.clear();
    column.extend(rows.chunks_exact(stride).map(|row| row[group].map(|value| -value)));
}

fn scale(row: &mut [Group], factor: f64) {
    row.as_flattened_mut().iter_mut().for_each(|value| *value *= factor);
}

fn subtract(target: &mut [f64], factor: f64, row: &[f64]) {
    zip(target, row).for_each(|(target, value)| *target -= factor * value);
}

/// Adds `Σₖ factors[k][r] · (row k)` to each row `r` of a `panel` of [`GROUP`] rows as wide as `rows`, from
/// `first_group` on. The group before it, which is below the diagonal, may change too.
fn add_rows(panel: &mut [Group], factors: &[Group], rows: &[Group], first_group: usize) {
    let (panel, rows) = (panel.as_chunks_mut::<2>().0, rows.as_chunks::<2>().0);
    let stride = panel.len() / GROUP;
    dispatch!(Level::new(), simd => {
        for pair in first_group / 2..stride {
            let mut sums = [[f64x4::splat(simd, 0.0); 2]; GROUP];
            for (k, factors) in factors.iter().enumerate() {
                let [left, right] = &rows[k * stride + pair];
                let (left, right) = (f64x4::load_array_ref(simd, left), f64x4::load_array_ref(simd, right));
                for (sums, &factor) in zip(&mut sums, factors) {
                    *sums = [sums[0] + left * factor, sums[1] + right * factor];
                }
            }
            for (row, sums) in sums.into_iter().enumerate() {
                for (target, sum) in zip(&mut panel[row * stride + pair], sums) {
                    (f64x4::load_array_ref(simd, target) + sum).store_array(target);
                }
            }
        }
    });
}

/// `Σᵢ aᵢ bᵢ`, in four interleaved sums so that the additions overlap.
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<GROUP>(), b.as_chunks::<GROUP>());
    let mut sums = [0.0; GROUP];
    for (a, b) in zip(a, b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    zip(a_rest, b_rest).fold((sums[0] + sums[2]) + (sums[1] + sums[3]), |sum, (a, b)| sum + a * b)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The second-difference matrix of size n has the inverse `min(i, j) (n + 1 − max(i, j)) / (n + 1)`.
    #[test]
    fn the_second_difference_matrix_has_its_known_inverse() {
        for size in [1, 2, 5, 8, 23, 24, 25, 70] {
            let mut matrix = Matrix::zeros(size);
            (0..size).for_each(|index| matrix.set(index, index, 1.5));
            (1..size).for_each(|index| matrix.set(index, index - 1, -1.0));
            let mut room = Matrix::zeros(size);
            assert!(size < 5 || matrix.cholesky(0.0, &mut room).is_none());
            let (factor, n) = (matrix.cholesky(0.5, &mut room).unwrap(), size as f64);
            assert!((factor.trace_of_inverse() - n * (n + 2.0) / 6.0).abs() <= 1e-12 * n * n, "size {size}");
            for (solved, i) in zip(factor.solve(vec![1.0; size]), (1..).map(f64::from)) {
                assert!((solved - i * (n + 1.0 - i) / 2.0).abs() <= 1e-12 * n * n, "size {size}");
            }
        }
    }

    #[test]
    fn the_trace_of_a_dense_inverse_is_that_of_its_solved_columns() {
        for size in [3, 26, 53] {
            let mut matrix = Matrix::zeros(size);
            matrix
                .add_gram(&(0..90 * size).map(|index| libm::sin((index * index) as f64)).collect::<Vec<_>>());
            let mut room = Matrix::zeros(size);
            let factor = matrix.cholesky(0.1, &mut room).unwrap();
            let diagonal =
                |index| factor.solve((0..size).map(|row| f64::from(row == index)).collect())[index];
            assert!((factor.trace_of_inverse() - (0..size).map(diagonal).sum::<f64>()).abs() <= 1e-12);
        }
    }
}
