//! Samples, rearranged into vectors.

use std::ops::Range;
use std::sync::Arc;

use super::unroll::compiled;
use super::vector::{MOST_LANES, Real, Shared, Vector};
use crate::Samples;
use crate::forms::Form;

/// The lines in a sheet. Sums cross lanes only at its end, so it must not depend on the CPU.
pub(super) const SHEET_LINES: usize = 32;

/// Appends a line of `width` vectors for each of `first_rows`, with that row of `values` and the following
/// ones in its lanes. The last row fills the lanes past it, so padding overflows only if a real row does.
pub(super) fn pack<V: Vector>(
    zero: V,
    values: &[f64],
    width: usize,
    first_rows: impl Iterator<Item = usize>,
    packed: &mut Vec<V>,
) {
    for first in first_rows {
        let row = |lane: usize| &values[((first + lane) * width).min(values.len() - width)..][..width];
        let (rows, end): ([&[f64]; MOST_LANES], _) = (std::array::from_fn(row), packed.len());
        packed.resize(end + width, zero);
        compiled!(zero, {
            for (input, vector) in packed[end..][..width].iter_mut().enumerate() {
                for lane in 0..V::LANES {
                    vector[lane] = Real::round_from(rows[lane][input]);
                }
            }
        })
    }
}

/// Appends `values` with neighbours in neighbouring lanes, and zeros to fill the last vector.
pub(super) fn pack_along<V: Vector>(zero: V, values: &[f64], packed: &mut Vec<V>) {
    let end = packed.len();
    packed.resize(end + values.len().div_ceil(V::LANES), zero);
    compiled!(zero, fill_along(values, &mut packed[end..]))
}

/// The same, over just enough `vectors`.
#[inline(always)]
pub(super) fn fill_along<V: Vector>(values: &[f64], vectors: &mut [V]) {
    let whole = values.chunks_exact(V::LANES);
    if let Some(last) = vectors.get_mut(whole.len()) {
        *last = last.constant(0.0);
        for (lane, &value) in whole.remainder().iter().enumerate() {
            last[lane] = Real::round_from(value);
        }
    }
    for (vector, values) in vectors.iter_mut().zip(whole) {
        for lane in 0..V::LANES {
            vector[lane] = Real::round_from(values[lane]);
        }
    }
}

/// Samples as single numbers, which serve every lane.
pub(super) struct Rounded<R> {
    pub(super) inputs: Vec<Shared<R>>,
    pub(super) targets: Vec<Shared<R>>,
}

impl<R: Real> Rounded<R> {
    pub(super) fn of(samples: &Samples) -> Arc<Self> {
        let round =
            || Self { inputs: Shared::all(samples.inputs()), targets: Shared::all(samples.targets()) };
        samples.forms.get(Form::Rounded, round)
    }
}

/// The sheets of each batch.
pub(super) type Batches<V> = Arc<Vec<Vec<Sheet<V>>>>;

/// Rows that are summed together. Where a vector holds half of the partial sums, a sheet has the rows of
/// one half, its strand, and the next sheet has the others.
pub(super) struct Sheet<V> {
    pub(super) strand: usize,
    pub(super) lines: usize,
    pub(super) inputs: Vec<V>,
    pub(super) targets: Vec<V>,
    /// For the last line, 1 for a row and 0 for padding.
    pub(super) presence: V,
}

impl<V: Vector> Sheet<V> {
    pub(super) fn in_batches(zero: V, samples: &Samples, batch: usize) -> Batches<V> {
        let sheets = |first: usize| Self::all(zero, samples, first..samples.len().min(first + batch));
        samples.forms.get(Form::Batches(batch), || (0..samples.len()).step_by(batch).map(sheets).collect())
    }

    fn all(zero: V, samples: &Samples, rows: Range<usize>) -> Vec<Self> {
        let (count, (inputs, targets)) = (rows.len(), samples.rows(rows));
        let (line_rows, mut sheets) = (V::STRANDS * V::LANES, Vec::new());
        for first in (0..count).step_by(SHEET_LINES * line_rows) {
            let lines = SHEET_LINES.min((count - first).div_ceil(line_rows));
            for strand in 0..V::STRANDS {
                let first_row = |line: usize| first + line * line_rows + strand * V::LANES;
                let packed = |values: &[f64], width: usize| {
                    let mut packed = Vec::with_capacity(lines * width);
                    pack(zero, values, width, (0..lines).map(first_row), &mut packed);
                    packed
                };
                let mut presence = zero;
                for lane in 0..V::LANES {
                    presence[lane] = Real::round_from(f64::from(first_row(lines - 1) + lane < count));
                }
                let inputs = packed(inputs, samples.input_count());
                let targets = packed(targets, samples.output_count());
                sheets.push(Self { strand, lines, inputs, targets, presence });
            }
        }
        sheets
    }
}

/// Samples that are passed over whole, as sheets.
pub(super) struct Sheets<'a, V> {
    zero: V,
    pub(super) samples: &'a Samples,
    kept: Option<Batches<V>>,
}

impl<'a, V: Vector> Sheets<'a, V> {
    /// More values than this are packed anew for each pass, until [`Self::keep`] says that passes will be many.
    const FEW_VALUES: usize = 1 << 20;

    pub(super) fn new(zero: V, samples: &'a Samples) -> Self {
        let mut sheets = Self { zero, samples, kept: None };
        if samples.inputs().len() <= Self::FEW_VALUES {
            sheets.keep();
        }
        sheets
    }

    pub(super) fn keep(&mut self) -> &[Sheet<V>] {
        &self.kept.get_or_insert_with(|| Sheet::in_batches(self.zero, self.samples, self.samples.len()))[0]
    }

    /// The sheets are the same whether or not they are kept.
    pub(super) fn for_each(&self, mut visit: impl FnMut(&Sheet<V>)) {
        if let Some(kept) = &self.kept {
            return kept[0].iter().for_each(visit);
        }
        let (count, step) = (self.samples.len(), SHEET_LINES * V::STRANDS * V::LANES);
        for first in (0..count).step_by(step) {
            Sheet::all(self.zero, self.samples, first..count.min(first + step)).iter().for_each(&mut visit);
        }
    }
}
