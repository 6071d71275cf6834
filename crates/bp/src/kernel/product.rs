//! The product of two matrices, which is nearly all of the kernel's work.
//!
//! Each element is one chain of multiply-adds, taken in order. So the tiles can suit the CPU and the shape
//! without changing a bit.

use std::ops::Range;

use super::unroll::{compiled, tile_at, tiles, unrolled};
use super::vector::{Operand, Vector};

/// A matrix whose line `i` has its term `k` at `values[i · stride + k · step]`.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a, T> {
    values: &'a [T],
    stride: usize,
    step: usize,
}

impl<'a, T> Lines<'a, T> {
    /// The rows of a row-major matrix.
    pub(super) fn rows(values: &'a [T], width: usize) -> Self {
        Self { values, stride: width, step: 1 }
    }

    /// Its columns.
    pub(super) fn columns(values: &'a [T], width: usize) -> Self {
        Self { values, stride: 1, step: width }
    }
}

/// The first term of each sum.
#[derive(Clone, Copy)]
pub(super) enum Start<'a, R> {
    Zero,
    /// What is there already.
    Kept,
    /// A value for each column.
    Biases(&'a [R]),
}

/// `out[m][n] = start + Σₖ left[m][k] · right[n][k]`.
#[derive(Clone, Copy)]
pub(super) struct Product<'a, L, R> {
    /// The counts of `m`, `n` and `k`.
    pub(super) shape: [usize; 3],
    pub(super) left: Lines<'a, L>,
    pub(super) right: Lines<'a, R>,
    pub(super) start: Start<'a, R>,
}

/// A tile this tall and four wide has 24 sums, and one two wide 12: three quarters of the registers.
const TALLEST: usize = 6;

impl<L: Copy, R: Copy> Product<'_, L, R> {
    /// Writes the product to rows of `out` that are `width` apart. `COLUMNS` says which kind `right` is.
    #[inline(always)]
    pub(super) fn write<V: Vector, const COLUMNS: bool>(&self, zero: V, out: &mut [V], width: usize)
    where
        L: Operand<V>,
        R: Operand<V>,
    {
        let rows = self.shape[0];
        if const { V::REGISTERS == 0 } {
            return self.band::<V, COLUMNS, 1>(zero, 0..rows, out, width);
        }
        // Tiles of even heights, since a low one would wait for its own sums.
        let count = rows.div_ceil(TALLEST);
        let (low, split) =
            if count == 1 { (rows, 0) } else { (rows / count, rows % count * (rows / count + 1)) };
        for (height, rows) in [(low + 1, 0..split), (low, split..rows)] {
            match height {
                _ if rows.is_empty() => {}
                1 => self.band::<V, COLUMNS, 1>(zero, rows, out, width),
                2 => self.band::<V, COLUMNS, 2>(zero, rows, out, width),
                3 => self.band::<V, COLUMNS, 3>(zero, rows, out, width),
                4 => self.band::<V, COLUMNS, 4>(zero, rows, out, width),
                5 => self.band::<V, COLUMNS, 5>(zero, rows, out, width),
                _ => self.band::<V, COLUMNS, TALLEST>(zero, rows, out, width),
            }
        }
    }

    /// Covers `rows` with tiles of height `M`.
    #[inline(never)]
    fn band<V: Vector, const COLUMNS: bool, const M: usize>(
        &self,
        zero: V,
        rows: Range<usize>,
        out: &mut [V],
        width: usize,
    ) where
        L: Operand<V>,
        R: Operand<V>,
    {
        compiled!(zero, {
            // A copy, which no store can be suspected of changing.
            let product = *self;
            let Self { shape: [_, columns, terms], left, .. } = product;
            let span = (terms - 1) * left.step + 1;
            let mut row = rows.start;
            while row < rows.end {
                // Lines of one length need one check of bounds between them.
                let lines = unrolled!(left.values; M, |m| &left.values[(row + m) * left.stride..][..span]);
                let out = &mut out[row * width..];
                tiles!(
                    V,
                    columns,
                    [8 if COLUMNS && fits::<V>(M, 8), 4 if fits::<V>(M, 4), 3 if fits::<V>(M, 3), 2],
                    |column, N| product.tile::<V, COLUMNS, M, N>(zero, lines, column, out, width)
                );
                row += M;
            }
        })
    }

    #[inline(always)]
    fn tile<V: Vector, const COLUMNS: bool, const M: usize, const N: usize>(
        &self,
        zero: V,
        left: [&[L]; M],
        column: usize,
        out: &mut [V],
        width: usize,
    ) where
        L: Operand<V>,
        R: Operand<V>,
    {
        let mut sums = match self.start {
            // Adding to -0 changes nothing, not even the sign of a zero.
            Start::Zero => [[zero.constant(-0.0); N]; M],
            Start::Kept => unrolled!([zero; N]; M, |m| *tile_at(out, m * width + column)),
            Start::Biases(biases) => {
                let biases = &biases[column..][..N];
                [unrolled!(zero; N, |n| biases[n].vector(zero)); M]
            }
        };
        let (Lines { values, stride, step }, span) = (self.right, left[0].len());
        if COLUMNS {
            let (mut at, mut first, last) =
                (0, column, values.len().checked_sub(N).expect("there is a term"));
            while at < span {
                assert!(first <= last);
                let right = &values[first..first + N];
                add_terms(
                    zero,
                    &mut sums,
                    unrolled!(&left[0][at]; M, |m| &left[m][at]),
                    unrolled!(&right[0]; N, |n| &right[n]),
                );
                (at, first) = (at + self.left.step, first + step);
            }
        } else {
            let right = unrolled!(values; N, |n| &values[(column + n) * stride..][..span]);
            for at in 0..span {
                add_terms(
                    zero,
                    &mut sums,
                    unrolled!(&left[0][at]; M, |m| &left[m][at]),
                    unrolled!(&right[0][at]; N, |n| &right[n][at]),
                );
            }
        }
        for (m, sums) in sums.iter().enumerate() {
            *tile_at(out, m * width + column) = *sums;
        }
    }
}

/// Whether a tile's sums leave enough registers for its terms.
pub(super) const fn fits<V: Vector>(height: usize, width: usize) -> bool {
    4 * height * width <= 3 * V::REGISTERS
}

/// The shorter side stays in registers while the other passes by.
#[inline(always)]
fn add_terms<V: Vector, L: Operand<V>, R: Operand<V>, const M: usize, const N: usize>(
    zero: V,
    sums: &mut [[V; N]; M],
    left: [&L; M],
    right: [&R; N],
) {
    if N <= M {
        let right = unrolled!(zero; N, |n| right[n].vector(zero));
        for m in 0..M {
            let left = left[m].vector(zero);
            sums[m] = unrolled!(zero; N, |n| left.mul_add(right[n], sums[m][n]));
        }
    } else {
        let left = unrolled!(zero; M, |m| left[m].vector(zero));
        for n in 0..N {
            let right = right[n].vector(zero);
            for m in 0..M {
                sums[m][n] = left[m].mul_add(right, sums[m][n]);
            }
        }
    }
}
