//! The passes over a batch for one network at a time.

use std::ops::Range;
use std::sync::Arc;

use super::across::transpose;
use super::backward::{Backward, Block, Inputs, Sums};
use super::bundle::Bundle;
use super::forward::{Values, forward, room};
use super::mini_batch::Passes;
use super::packed::{Batches, Rounded, SHEET_LINES, pack, pack_along};
use super::placement::{Placement, padded};
use super::rows::Rows;
use super::unroll::compiled;
use super::vector::{Operand, Shared, Vector};
use crate::forms::Form;
use crate::{Architecture, Samples};

/// The forward pass has a row in each lane, and the backward pass a unit, so that neither
/// sums across lanes; the outputs are transposed in between.
pub(super) struct ByUnits<V: Vector> {
    zero: V,
    placement: Placement,
    /// The inputs for the forward pass.
    packed: Arc<Vec<V>>,
    inputs: BackwardInputs<V>,
    targets: Arc<Vec<V>>,
    weights: Vec<Shared<V::Real>>,
    outputs: Values<V>,
    transposed: Values<V>,
    backward: Backward<V, Shared<V::Real>>,
}

/// The owner of the backward pass's [`Inputs`].
enum BackwardInputs<V: Vector> {
    Each(Arc<Rounded<V::Real>>),
    Lines(Arc<Vec<V>>),
}

impl<V: Vector> ByUnits<V> {
    /// The vectors of rows in a block.
    const LINES: usize = 96 / V::LANES;

    pub(super) fn new(zero: V, architecture: &Architecture, samples: &Samples) -> Self {
        let placement = Placement::new(architecture, V::LANES);
        let packed = samples.forms.get(Form::InputsAcross, || {
            let mut packed = Vec::new();
            pack(
                zero,
                samples.inputs(),
                architecture.inputs,
                (0..samples.len()).step_by(V::LANES),
                &mut packed,
            );
            packed
        });
        let lines = |values: &[f64], width: usize, line: usize| {
            let mut lines = Vec::with_capacity(values.len() / width * line);
            for (count, row) in (1..).zip(values.chunks_exact(width)) {
                pack_along(zero, row, &mut lines);
                lines.resize(count * line, zero);
            }
            lines
        };
        let (first, output) = (placement.layers[0], placement.output());
        let inputs = if first.has_line_per_input {
            BackwardInputs::Each(Rounded::of(samples))
        } else {
            let make = || lines(samples.inputs(), first.inputs, first.stride);
            BackwardInputs::Lines(samples.forms.get(Form::InputsAlong(first.stride), make))
        };
        let make = || lines(samples.targets(), output.units, output.width);
        let targets = samples.forms.get(Form::TargetsAlong(output.width), make);
        let backward = Backward::new(zero, &placement, Self::LINES * V::LANES);
        Self {
            zero,
            packed,
            inputs,
            targets,
            weights: Vec::new(),
            outputs: room(zero, &placement, Self::LINES),
            transposed: backward.deltas.clone(),
            backward,
            placement,
        }
    }
}

impl<V: Vector> Passes<V> for ByUnits<V> {
    fn places(&self) -> (usize, Vec<usize>) {
        (self.placement.len, self.placement.places())
    }

    fn sum_gradient(&mut self, bundle: &mut Bundle<V>, rows: Range<usize>, gain: V, sums: &mut [V]) {
        let (zero, placement, weights) = (self.zero, &self.placement, &bundle.learner.weights);
        compiled!(zero, {
            let (numbers, width) =
                (Shared::from_vectors(weights, &mut self.weights), placement.layers[0].inputs);
            // A batch may start and end within a vector, whose other rows go forward for nothing.
            let all_lines = rows.start / V::LANES..rows.end.div_ceil(V::LANES);
            for line in all_lines.clone().step_by(Self::LINES) {
                let lines = Self::LINES.min(all_lines.end - line);
                forward(zero, placement, numbers, &self.packed[line * width..], lines, &mut self.outputs);
                for ((layer, from), to) in
                    placement.layers.iter().zip(&self.outputs).zip(&mut self.transposed)
                {
                    transpose(zero, [lines, layer.units], (from, padded(layer.units)), (to, layer.line));
                }
                let (first, end) = (rows.start.max(line * V::LANES), rows.end.min((line + lines) * V::LANES));
                let block = Block {
                    placement,
                    outputs: &self.transposed,
                    first: first % V::LANES,
                    lines: end - first,
                };
                let targets = &self.targets[first * placement.output().width..];
                self.backward.start(
                    block,
                    targets,
                    bundle.learner.loss,
                    [gain, zero.constant(1.0)],
                    &mut bundle.recent_squares,
                );
                let inputs = match &self.inputs {
                    BackwardInputs::Each(samples) => Inputs::Each(&samples.inputs[first * width..]),
                    BackwardInputs::Lines(lines) => {
                        Inputs::Lines(&lines[first * placement.layers[0].stride..])
                    }
                };
                self.backward.add_gradient(
                    block,
                    weights,
                    inputs,
                    Sums { values: sums, is_first: first == rows.start },
                );
            }
        })
    }
}

/// Both passes have a row in each lane, as on the full batch, and so the sums have that order too.
pub(super) struct ByRows<V: Vector> {
    rows: Rows<V>,
    batch: usize,
    batches: Arc<Batches<V>>,
}

impl<V: Vector> ByRows<V> {
    pub(super) fn new(zero: V, architecture: &Architecture, samples: &Samples, batch: usize) -> Self {
        let batches = Batches::of(zero, samples, batch);
        Self { rows: Rows::new(zero, architecture, SHEET_LINES), batch, batches }
    }
}

impl<V: Vector> Passes<V> for ByRows<V> {
    fn places(&self) -> (usize, Vec<usize>) {
        (self.rows.placement.len.div_ceil(V::LANES), self.rows.placement.places())
    }

    fn sum_gradient(&mut self, bundle: &mut Bundle<V>, rows: Range<usize>, gain: V, sums: &mut [V]) {
        self.rows.load_placed(&bundle.learner.weights);
        for sheet in self.batches.sheets(rows.start / self.batch) {
            self.rows.pass(&sheet, bundle.learner.loss, Some(gain), &mut bundle.squares[0]);
        }
        self.rows.totals(sums);
    }
}
