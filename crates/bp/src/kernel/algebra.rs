//! Cholesky's factorisation and `XᵀX`. The heavy work adds multiples of rows to other rows, so each element
//! has a sum of its own, in an order that no vector width can change.

use std::iter::zip;
use std::ops::Range;

use super::packed::{fill_along, pack_along};
use super::product::{Lines, Product, Start};
use super::unroll::compiled;
use super::vector::{Shared, Vector};
use crate::matrix::{Algebra, Cholesky, Matrix};

/// The rows that take a product together, from their first diagonal element on.
const BAND: usize = 12;
/// The most rows in one product, so that they stay in the cache from band to band.
const DEPTH: usize = 64;

impl<V: Vector<Real = f64>> Algebra for V {
    fn add_gram(&self, matrix: &mut Matrix, rows: &[f64]) {
        let (size, line) = (matrix.size(), matrix.size().div_ceil(V::LANES));
        let (numbers, mut vectors, mut sums) = (Shared::all(rows), Vec::new(), vec![*self; BAND * line]);
        rows.chunks_exact(size).for_each(|row| pack_along(*self, row, &mut vectors));
        for top in (0..size).step_by(BAND) {
            let (height, first) = (BAND.min(size - top), top / V::LANES);
            let (left, right) =
                (Lines::columns(&numbers[top..], size), Lines::columns(&vectors[first..], line));
            let product =
                Product { shape: [height, line - first, rows.len() / size], left, right, start: Start::Zero };
            product.write::<V, true>(*self, &mut sums[first..], line);
            for (row, sums) in zip(top..top + height, sums.chunks_exact(line)) {
                for column in row..size {
                    *matrix.at(row, column) += at(sums, column);
                }
            }
        }
    }

    fn cholesky(&self) -> Box<dyn Cholesky> {
        let mut lanes = *self;
        (0..V::LANES).for_each(|lane| lanes[lane] = lane as f64);
        let [upper, inverse] = [Vec::new(), Vec::new()];
        Box::new(Factor {
            zero: *self,
            lanes,
            line: 0,
            upper,
            inverse,
            scales: Vec::new(),
            factors: Vec::new(),
        })
    }
}

#[inline(always)]
fn at<V: Vector<Real = f64>>(row: &[V], column: usize) -> f64 {
    row[column / V::LANES][column % V::LANES]
}

/// The matrix whose rows are being eliminated.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    /// `A`, which becomes `U`.
    Upper,
    /// `I`, which the same steps turn into the lower triangular `U⁻ᵀ`.
    Inverse,
}

struct Factor<V> {
    zero: V,
    /// Each lane's number.
    lanes: V,
    /// The vectors in a row.
    line: usize,
    /// `U`, with zeros on the diagonal and just before it.
    upper: Vec<V>,
    inverse: Vec<V>,
    /// The reciprocals of `U`'s diagonal.
    scales: Vec<f64>,
    /// `−U` as single numbers: the multiples of each finished row that later rows take.
    factors: Vec<Shared<f64>>,
}

impl<V: Vector<Real = f64>> Factor<V> {
    /// Finishes `rows`, from which all earlier rows have been subtracted. Halving keeps the products large.
    fn eliminate(&mut self, side: Side, rows: Range<usize>) -> Option<()> {
        if rows.len() == 1 {
            return compiled!(self.zero, self.finish(side, rows.start));
        }
        let middle = rows.start + (rows.len() / 2).min(DEPTH);
        self.eliminate(side, rows.start..middle)?;
        for top in (middle..rows.end).step_by(BAND) {
            compiled!(self.zero, self.subtract(side, rows.start..middle, top..rows.end.min(top + BAND)));
        }
        self.eliminate(side, middle..rows.end)
    }

    /// Subtracts `U[k][i]` times each finished row `k` from each row `i` of a later `band`.
    #[inline(always)]
    fn subtract(&mut self, side: Side, finished: Range<usize>, band: Range<usize>) {
        let line = self.line;
        let (rows, columns) = match side {
            Side::Upper => (&mut self.upper, band.start / V::LANES..line),
            Side::Inverse => (&mut self.inverse, 0..finished.end.div_ceil(V::LANES)),
        };
        let (above, below) = rows.split_at_mut(band.start * line);
        let left =
            Lines::columns(&self.factors[finished.start * line * V::LANES + band.start..], line * V::LANES);
        let right = Lines::columns(&above[finished.start * line + columns.start..], line);
        let product =
            Product { shape: [band.len(), columns.len(), finished.len()], left, right, start: Start::Kept };
        product.write::<V, true>(self.zero, &mut below[columns.start..], line);
    }

    /// Divides a row by its diagonal element of `U`.
    #[inline(always)]
    fn finish(&mut self, side: Side, row: usize) -> Option<()> {
        let (start, diagonal, lane) = (row * self.line, row * self.line + row / V::LANES, row % V::LANES);
        let values = if side == Side::Upper {
            let (vector, pivot) = (self.upper[diagonal], self.upper[diagonal][lane]);
            self.scales[row] = (pivot > 0.0 && pivot.is_finite()).then(|| 1.0 / pivot.sqrt())?;
            self.upper[diagonal] = vector.only_where_less(vector.splat(lane as f64), self.lanes);
            &mut self.upper[diagonal..start + self.line]
        } else {
            &mut self.inverse[start..=diagonal]
        };
        let scale = self.zero.splat(self.scales[row]);
        for value in &mut *values {
            *value = *value * scale;
        }
        if side == Side::Upper {
            for (&value, factors) in
                zip(&*values, self.factors[diagonal * V::LANES..].chunks_exact_mut(V::LANES))
            {
                let value = -value;
                (0..V::LANES).for_each(|lane| factors[lane] = Shared(value[lane]));
            }
        }
        Some(())
    }
}

impl<V: Vector<Real = f64>> Cholesky for Factor<V> {
    fn factor(&mut self, matrix: &Matrix, ridge: f64) -> Option<()> {
        let size = matrix.size();
        self.line = size.div_ceil(V::LANES);
        self.scales.resize(size, 0.0);
        self.factors.resize(size * self.line * V::LANES, Shared(0.0));
        self.upper.resize(size * self.line, self.zero);
        compiled!(self.zero, {
            for (row, vectors) in self.upper.chunks_exact_mut(self.line).enumerate() {
                // Nothing touches a row before the first diagonal element of its band.
                let first = row.saturating_sub(BAND) / V::LANES;
                fill_along(&matrix.row(row)[first * V::LANES..], &mut vectors[first..]);
                vectors[row / V::LANES][row % V::LANES] += ridge;
            }
        });
        self.eliminate(Side::Upper, 0..size)
    }

    fn solve(&self, b: &[f64]) -> Vec<f64> {
        let (zero, mut rest, mut x) = (self.zero, Vec::new(), b.to_vec());
        pack_along(zero, b, &mut rest);
        compiled!(zero, {
            let rows = self.upper.chunks_exact(self.line).enumerate();
            for (index, row) in rows.clone() {
                x[index] = at(&rest, index) * self.scales[index];
                let (first, factor) = (index / V::LANES, zero.splat(-x[index]));
                for (rest, &value) in zip(&mut rest[first..], &row[first..]) {
                    *rest = factor.mul_add(value, *rest);
                }
            }
            rest.fill(zero);
            for (index, row) in rows.rev() {
                let (first, mut sum) = (index / V::LANES, x[index]);
                for strand in 0..V::STRANDS {
                    let mut sums = zero;
                    for vector in (first + (first + strand) % V::STRANDS..row.len()).step_by(V::STRANDS) {
                        sums = row[vector].mul_add(rest[vector], sums);
                    }
                    sum = (0..V::LANES).fold(sum, |sum, lane| sum - sums[lane]);
                }
                x[index] = sum * self.scales[index];
                rest[first][index % V::LANES] = x[index];
            }
        });
        x
    }

    /// The sum of the squares of `U⁻ᵀ`.
    fn trace_of_inverse(&mut self) -> f64 {
        let (size, line) = (self.scales.len(), self.line);
        self.inverse.clear();
        self.inverse.resize(size * line, self.zero);
        (0..size).for_each(|row| self.inverse[row * line + row / V::LANES][row % V::LANES] = 1.0);
        self.eliminate(Side::Inverse, 0..size);
        let mut squares = vec![self.zero; line];
        compiled!(self.zero, {
            for row in self.inverse.chunks_exact(line) {
                for (squares, &value) in zip(&mut squares, row) {
                    *squares = value.mul_add(value, *squares);
                }
            }
        });
        (0..size).map(|column| at(&squares, column)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Simd;

    /// The second-difference matrix of size n has the inverse `min(i, j) (n + 1 − max(i, j)) / (n + 1)`.
    #[test]
    fn the_second_difference_matrix_has_its_known_inverse() {
        let mut factor = Simd::best().kernels().algebra().cholesky();
        for size in [1, 2, 5, 8, 23, 24, 25, 150, 70] {
            let (matrix, n) =
                (Matrix::from_fn(size, |i, j| *[1.5, -1.0].get(j - i).unwrap_or(&0.0)), size as f64);
            assert!(size < 5 || factor.factor(&matrix, 0.0).is_none());
            factor.factor(&matrix, 0.5).unwrap();
            assert!((factor.trace_of_inverse() - n * (n + 2.0) / 6.0).abs() <= 1e-12 * n * n, "size {size}");
            for (solved, i) in zip(factor.solve(&vec![1.0; size]), (1..).map(f64::from)) {
                assert!((solved - i * (n + 1.0 - i) / 2.0).abs() <= 1e-12 * n * n, "size {size}");
            }
        }
    }

    #[test]
    fn the_trace_of_a_dense_inverse_is_that_of_its_solved_columns_on_every_instruction_set() {
        for size in [3, 26, 141] {
            let rows: Vec<f64> = (0..200 * size).map(|index| libm::sin((index * index) as f64)).collect();
            let trace = |simd: Simd| {
                let (kernels, mut matrix) = (simd.kernels(), Matrix::zeros(size));
                kernels.algebra().add_gram(&mut matrix, &rows);
                let mut factor = kernels.algebra().cholesky();
                factor.factor(&matrix, 0.1).unwrap();
                let column = |index| (0..size).map(|row| f64::from(row == index)).collect::<Vec<_>>();
                (
                    (0..size).map(|index| factor.solve(&column(index))[index]).sum::<f64>(),
                    factor.trace_of_inverse(),
                )
            };
            let (solved, found) = trace(Simd::best());
            assert!((found - solved).abs() <= 1e-12);
            assert!(Simd::available().into_iter().all(|simd| trace(simd) == (solved, found)), "size {size}");
        }
    }
}
