//! Samples, rearranged for the passes.

use std::iter::zip;
use std::ops::Range;

use super::vector::{MOST_LANES, Real, Vector};
use crate::Samples;

/// The vectors that a pass keeps in registers for each unit.
pub(super) const COLUMNS: usize = 4;

/// One input or unit, over a few consecutive rows.
pub(super) type Chunk<T> = [T; COLUMNS];

/// A number that is the same in every lane: an input when lanes are networks, a weight when they are rows.
#[derive(Clone, Copy)]
pub(super) struct Shared<R>(pub(super) R);

/// A vector, or a number that stands for one. The passes are written once over both.
pub(super) trait Operand<V: Vector>: Copy {
    /// The distinct numbers in it.
    const WIDTH: usize;

    fn blank(zero: V) -> Self;
    fn set(&mut self, lane: usize, value: f64);
    fn vector(self, zero: V) -> V;
}

impl<V: Vector> Operand<V> for V {
    const WIDTH: usize = V::LANES;

    fn blank(zero: V) -> Self {
        zero
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, value: f64) {
        self[lane] = Real::round_from(value);
    }

    #[inline(always)]
    fn vector(self, _: V) -> V {
        self
    }
}

impl<V: Vector> Operand<V> for Shared<V::Real> {
    const WIDTH: usize = 1;

    fn blank(_: V) -> Self {
        Self(V::Real::default())
    }

    #[inline(always)]
    fn set(&mut self, _: usize, value: f64) {
        self.0 = Real::round_from(value);
    }

    #[inline(always)]
    fn vector(self, zero: V) -> V {
        zero.splat(self.0)
    }
}

/// Appends row-major `values` chunk by chunk, each chunk with its `width` inputs side by side. The last row
/// fills the last chunk, so that padding overflows only if a real row does.
pub(super) fn pack<V: Vector, X: Operand<V>>(
    zero: V,
    values: &[f64],
    width: usize,
    packed: &mut Vec<Chunk<X>>,
) {
    let (first, chunk_values) = (packed.len(), COLUMNS * X::WIDTH * width);
    packed.resize(first + values.len().div_ceil(chunk_values) * width, [X::blank(zero); COLUMNS]);
    for (rows, chunks) in zip(values.chunks(chunk_values), packed[first..].chunks_exact_mut(width)) {
        for column in 0..COLUMNS {
            let row =
                |lane: usize| &rows[((column * X::WIDTH + lane) * width).min(rows.len() - width)..][..width];
            let lanes: [&[f64]; MOST_LANES] = std::array::from_fn(|lane| row(lane % X::WIDTH));
            for (input, chunk) in chunks.iter_mut().enumerate() {
                (0..X::WIDTH).for_each(|lane| chunk[column].set(lane, lanes[lane][input]));
            }
        }
    }
}

/// Samples in chunks, with each batch starting a new one.
pub(super) struct Packed<X> {
    inputs: Vec<Chunk<X>>,
    targets: Vec<Chunk<X>>,
    /// 1 for a row and 0 for padding.
    presence: Vec<Chunk<X>>,
    input_count: usize,
    output_count: usize,
}

/// Consecutive chunks of [`Packed`] samples.
#[derive(Clone, Copy)]
pub(super) struct Block<'a, X> {
    pub(super) inputs: &'a [Chunk<X>],
    pub(super) targets: &'a [Chunk<X>],
    pub(super) presence: &'a [Chunk<X>],
}

impl<X> Packed<X> {
    pub(super) fn new<V: Vector>(zero: V, samples: &Samples, batch: usize) -> Self
    where
        X: Operand<V>,
    {
        let (input_count, output_count) = (samples.input_count(), samples.output_count());
        let (mut inputs, mut targets, mut presence) = (Vec::new(), Vec::new(), Vec::new());
        for first in (0..samples.len()).step_by(batch) {
            let rows = first..samples.len().min(first + batch);
            let mut marks = vec![1.0; rows.len()];
            marks.resize(rows.len().next_multiple_of(COLUMNS * X::WIDTH), 0.0);
            pack(zero, &marks, 1, &mut presence);
            let (batch_inputs, batch_targets) = samples.rows(rows);
            pack(zero, batch_inputs, input_count, &mut inputs);
            pack(zero, batch_targets, output_count, &mut targets);
        }
        Self { inputs, targets, presence, input_count, output_count }
    }

    /// All chunks.
    pub(super) fn chunks(&self) -> Range<usize> {
        0..self.presence.len()
    }

    /// These chunks, at most `size` at a time.
    pub(super) fn blocks(&self, chunks: Range<usize>, size: usize) -> impl Iterator<Item = Block<'_, X>> {
        chunks.clone().step_by(size).map(move |first| {
            let end = chunks.end.min(first + size);
            Block {
                inputs: &self.inputs[first * self.input_count..end * self.input_count],
                targets: &self.targets[first * self.output_count..end * self.output_count],
                presence: &self.presence[first..end],
            }
        })
    }
}
