//! Rows of inputs with their targets.

use std::borrow::Cow;
use std::iter::zip;
use std::ops::Range;

use rand_chacha::rand_core::RngCore;

use crate::error::check_finite;
use crate::forms::Forms;
use crate::init::stream;
use crate::{Architecture, Error};

/// One or more rows of inputs and targets, in the order in which they are learnt.
#[derive(Clone, Debug, PartialEq)]
pub struct Samples {
    inputs: Vec<f64>,
    targets: Vec<f64>,
    output_count: usize,
    /// The least and greatest value of each input.
    input_ranges: Vec<(f64, f64)>,
    /// Empty between calls of the kernel, so never stale.
    pub(crate) forms: Forms,
}

impl Samples {
    /// Samples from finite, row-major `inputs` (rows x `input_count`) and `targets` (rows x `output_count`).
    pub fn new(
        inputs: Vec<f64>,
        targets: Vec<f64>,
        input_count: usize,
        output_count: usize,
    ) -> Result<Self, Error> {
        let samples = Self::with_gaps(inputs, targets, input_count, output_count)?;
        check_finite("target", &samples.targets).map(|()| samples)
    }

    /// The same, but a target may be NaN, so long as one row has none such. Its error then counts as 0.
    pub fn with_gaps(
        inputs: Vec<f64>,
        targets: Vec<f64>,
        input_count: usize,
        output_count: usize,
    ) -> Result<Self, Error> {
        let rows_in = |values: &[f64], width: usize| {
            (!values.is_empty() && values.len().is_multiple_of(width)).then(|| values.len() / width)
        };
        let rows = rows_in(&inputs, input_count);
        if rows.is_none() || rows != rows_in(&targets, output_count) {
            let (inputs, targets) = (inputs.len(), targets.len());
            return Err(Error::RaggedSamples { inputs, targets, input_count, output_count });
        }
        check_finite("input", &inputs)?;
        if targets.iter().any(|target| target.is_infinite()) || !targets.chunks(output_count).any(is_whole) {
            check_finite("target", &targets)?;
        }
        let input_ranges = ranges(&inputs, input_count);
        Ok(Self { inputs, targets, output_count, input_ranges, forms: Forms::default() })
    }

    /// Samples from `(inputs, targets)` pairs.
    pub fn from_rows<const INPUTS: usize, const OUTPUTS: usize>(
        rows: impl IntoIterator<Item = ([f64; INPUTS], [f64; OUTPUTS])>,
    ) -> Result<Self, Error> {
        let (inputs, targets): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        Self::new(inputs.into_flattened(), targets.into_flattened(), INPUTS, OUTPUTS)
    }

    /// The number of rows.
    #[expect(clippy::len_without_is_empty, reason = "there is always a row")]
    pub fn len(&self) -> usize {
        self.targets.len() / self.output_count
    }

    /// The number of inputs in a row.
    pub fn input_count(&self) -> usize {
        self.input_ranges.len()
    }

    /// The number of targets in a row.
    pub fn output_count(&self) -> usize {
        self.output_count
    }

    /// All inputs, row by row.
    pub fn inputs(&self) -> &[f64] {
        &self.inputs
    }

    /// All targets, row by row.
    pub fn targets(&self) -> &[f64] {
        &self.targets
    }

    /// Gives the inputs and the targets back.
    pub fn into_parts(self) -> (Vec<f64>, Vec<f64>) {
        (self.inputs, self.targets)
    }

    /// The rows that have all their targets.
    pub fn without_gaps(&self) -> Cow<'_, Self> {
        if is_whole(&self.targets) {
            return Cow::Borrowed(self);
        }
        let (mut inputs, mut targets) = (Vec::new(), Vec::new());
        let rows = zip(self.inputs.chunks(self.input_count()), self.targets.chunks(self.output_count));
        for (input, target) in rows.filter(|(_, target)| is_whole(target)) {
            inputs.extend_from_slice(input);
            targets.extend_from_slice(target);
        }
        Cow::Owned(
            Self::new(inputs, targets, self.input_count(), self.output_count).expect("some row is whole"),
        )
    }

    /// Puts the rows in a random order, which for one `seed` is the same on any machine.
    pub fn shuffle(&mut self, seed: u64) {
        // No repeat draws its start from this stream.
        let mut random = stream(seed, u64::MAX);
        let widths = [self.input_count(), self.output_count];
        let mut swaps =
            (1..self.len()).rev().map(|last| (last, (random.next_u64() % (last as u64 + 1)) as usize));
        while let next @ [_, ..] = &Vec::from_iter(swaps.by_ref().take(64))[..] {
            for (values, width) in [&mut self.inputs, &mut self.targets].into_iter().zip(widths) {
                // Read ahead, so that the waits for a large table's rows overlap.
                let lines =
                    next.iter().flat_map(|(_, other)| values[other * width..][..width].iter().step_by(8));
                std::hint::black_box(lines.fold(0, |bits, value| bits ^ value.to_bits()));
                for &(last, other) in next.iter().filter(|(last, other)| other < last) {
                    let (before, own) = values.split_at_mut(last * width);
                    before[other * width..][..width].swap_with_slice(&mut own[..width]);
                }
            }
        }
    }

    /// The inputs and the targets of some rows.
    pub(crate) fn rows(&self, rows: Range<usize>) -> (&[f64], &[f64]) {
        let span = |width: usize| rows.start * width..rows.end * width;
        (&self.inputs[span(self.input_count())], &self.targets[span(self.output_count)])
    }

    /// One or more rows, by themselves.
    pub(crate) fn part(&self, rows: Range<usize>) -> Self {
        let (inputs, targets) = self.rows(rows);
        Self::new(inputs.to_vec(), targets.to_vec(), self.input_count(), self.output_count)
            .expect("they were checked")
    }

    pub(crate) fn input_ranges(&self) -> &[(f64, f64)] {
        &self.input_ranges
    }

    pub(crate) fn check_fit(&self, architecture: &Architecture) -> Result<(), Error> {
        let network = (architecture.inputs, architecture.outputs);
        let samples = (self.input_count(), self.output_count);
        if network == samples { Ok(()) } else { Err(Error::ShapeMismatch { network, samples }) }
    }
}

/// The least and greatest value in each column of row-major `values`.
pub(crate) fn ranges(values: &[f64], width: usize) -> Vec<(f64, f64)> {
    let (mut least, mut greatest) = (vec![f64::INFINITY; width], vec![f64::NEG_INFINITY; width]);
    for row in values.chunks_exact(width) {
        for ((least, greatest), &value) in zip(zip(&mut least, &mut greatest), row) {
            // Not `min` and `max`, which may return either of 0 and -0.
            *least = if value < *least { value } else { *least };
            *greatest = if value > *greatest { value } else { *greatest };
        }
    }
    zip(least, greatest).collect()
}

fn is_whole(targets: &[f64]) -> bool {
    !targets.iter().any(|target| target.is_nan())
}
