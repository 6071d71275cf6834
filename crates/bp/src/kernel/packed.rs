//! Samples, rearranged into vectors.

use std::iter::zip;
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

/// Rows that are summed together. Where a vector holds half of the partial sums, a sheet has the rows of
/// one half, its strand, and the next sheet has the others.
pub(super) struct Sheet<'a, V> {
    pub(super) strand: usize,
    pub(super) lines: usize,
    pub(super) inputs: &'a [V],
    pub(super) targets: &'a [V],
    /// For the last line, 1 for a row and 0 for padding.
    pub(super) presence: V,
}

/// The sheets of some batches, in one allocation: many small ones would stay with their thread once freed.
pub(super) struct Batches<V> {
    widths: [usize; 2],
    /// For each sheet, its inputs, its targets and its presence.
    vectors: Vec<V>,
    /// For each batch, its first vector and its lines.
    places: Vec<(usize, usize)>,
}

impl<V: Vector> Batches<V> {
    const LINE_ROWS: usize = V::STRANDS * V::LANES;

    /// All of `samples`, in batches of so many rows.
    pub(super) fn of(zero: V, samples: &Samples, batch: usize) -> Arc<Self> {
        let batch = batch.min(samples.len());
        samples.forms.get(Form::Batches(batch), || Self::new(zero, samples, 0..samples.len(), batch))
    }

    fn new(zero: V, samples: &Samples, rows: Range<usize>, batch: usize) -> Self {
        let (widths, lines) =
            ([samples.input_count(), samples.output_count()], batch.div_ceil(Self::LINE_ROWS));
        let each = V::STRANDS * (lines * (widths[0] + widths[1]) + lines.div_ceil(SHEET_LINES));
        let (mut vectors, mut places) = (Vec::with_capacity(rows.len().div_ceil(batch) * each), Vec::new());
        for start in rows.clone().step_by(batch) {
            let count = batch.min(rows.end - start);
            let ((inputs, targets), lines) =
                (samples.rows(start..start + count), count.div_ceil(Self::LINE_ROWS));
            places.push((vectors.len(), lines));
            for (strand, lines) in Self::strands(lines) {
                let first_row = |line: usize| line * Self::LINE_ROWS + strand * V::LANES;
                for (values, width) in zip([inputs, targets], widths) {
                    pack(zero, values, width, lines.clone().map(first_row), &mut vectors);
                }
                let mut presence = zero;
                for lane in 0..V::LANES {
                    presence[lane] = Real::round_from(f64::from(first_row(lines.end - 1) + lane < count));
                }
                vectors.push(presence);
            }
        }
        Self { widths, vectors, places }
    }

    /// The strand and the lines of each sheet, in a batch of so many lines.
    fn strands(lines: usize) -> impl ExactSizeIterator<Item = (usize, Range<usize>)> {
        (0..lines.div_ceil(SHEET_LINES) * V::STRANDS).map(move |sheet| {
            let first = sheet / V::STRANDS * SHEET_LINES;
            (sheet % V::STRANDS, first..lines.min(first + SHEET_LINES))
        })
    }

    pub(super) fn sheets(&self, batch: usize) -> impl ExactSizeIterator<Item = Sheet<'_, V>> {
        let (first, lines) = self.places[batch];
        let mut rest = &self.vectors[first..];
        Self::strands(lines).map(move |(strand, lines)| {
            let mut next = |count: usize| rest.split_off(..count).expect("each sheet was packed");
            let [inputs, targets] = self.widths.map(|width| next(lines.len() * width));
            Sheet { strand, lines: lines.len(), inputs, targets, presence: next(1)[0] }
        })
    }
}

/// Samples that are passed over whole, as sheets.
pub(super) struct Sheets<'a, V> {
    zero: V,
    pub(super) samples: &'a Samples,
    kept: Option<Arc<Batches<V>>>,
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

    pub(super) fn keep(&mut self) -> &Batches<V> {
        self.kept.get_or_insert_with(|| Batches::of(self.zero, self.samples, self.samples.len()))
    }

    /// The sheets are the same whether or not they are kept.
    pub(super) fn for_each(&self, mut visit: impl FnMut(Sheet<V>)) {
        if let Some(kept) = &self.kept {
            return kept.sheets(0).for_each(visit);
        }
        let (count, step) = (self.samples.len(), SHEET_LINES * Batches::<V>::LINE_ROWS);
        for first in (0..count).step_by(step) {
            Batches::new(self.zero, self.samples, first..count.min(first + step), step)
                .sheets(0)
                .for_each(&mut visit);
        }
    }
}
