//! An update after each batch of rows, for a network in each lane or for a lone one.

use std::ops::Range;

use super::across::transpose;
use super::backward::{Backward, Block, Inputs, Sums};
use super::bundle::{Bundle, Epoch, FLUSH_INTERVAL};
use super::forward::{Values, forward, room};
use super::packed::{pack, pack_along};
use super::placement::{Placement, padded};
use super::unroll::compiled;
use super::vector::{Operand, Shared, Vector};
use crate::{Architecture, Samples};

/// The part of an epoch that depends on what the lanes hold.
pub(super) trait Passes<V> {
    fn placement(&self) -> &Placement;

    /// Sums `gain` times the gradient over `rows`, and adds to the bundle's squared errors.
    fn sum_gradient(&mut self, bundle: &mut Bundle<V>, rows: Range<usize>, gain: V, sums: &mut [V]);
}

pub(super) struct MiniBatch<V> {
    passes: Box<dyn Passes<V>>,
    rows: usize,
    batch: usize,
    sums: Vec<V>,
}

impl<V: Vector> MiniBatch<V> {
    pub(super) fn new(zero: V, passes: Box<dyn Passes<V>>, rows: usize, batch: usize) -> Self {
        let batch = batch.min(rows);
        Self { sums: vec![zero; passes.placement().len], passes, rows, batch }
    }
}

impl<V: Vector> Epoch<V> for MiniBatch<V> {
    fn places(&self) -> (usize, Vec<usize>) {
        (self.sums.len(), self.passes.placement().places())
    }

    fn run(&mut self, bundles: &mut [Bundle<V>]) {
        let interval = FLUSH_INTERVAL.next_multiple_of(self.batch);
        compiled!(self.sums[0], {
            for bundle in bundles {
                for start in (0..self.rows).step_by(interval) {
                    for first in (start..self.rows.min(start + interval)).step_by(self.batch) {
                        let rows = first..self.rows.min(first + self.batch);
                        let gain = bundle.learner.gain(rows.len());
                        self.passes.sum_gradient(bundle, rows, gain, &mut self.sums);
                        bundle.learner.update(&self.sums);
                    }
                    bundle.flush();
                }
            }
        })
    }
}

/// One network in each lane. All read the same row.
pub(super) struct Together<V: Vector> {
    zero: V,
    placement: Placement,
    inputs: Vec<Shared<V::Real>>,
    targets: Vec<Shared<V::Real>>,
    outputs: Values<V>,
    backward: Backward<V, V>,
}

impl<V: Vector> Together<V> {
    /// The rows in a block.
    const LINES: usize = 32;

    pub(super) fn new(zero: V, architecture: &Architecture, samples: &Samples) -> Self {
        let placement = Placement::new(architecture, 1);
        Self {
            zero,
            inputs: Shared::all(samples.inputs()),
            targets: Shared::all(samples.targets()),
            outputs: room(zero, &placement, Self::LINES),
            backward: Backward::new(zero, &placement, Self::LINES),
            placement,
        }
    }
}

impl<V: Vector> Passes<V> for Together<V> {
    fn placement(&self) -> &Placement {
        &self.placement
    }

    fn sum_gradient(&mut self, bundle: &mut Bundle<V>, rows: Range<usize>, gain: V, sums: &mut [V]) {
        let (zero, placement, weights) = (self.zero, &self.placement, &bundle.learner.weights);
        compiled!(zero, {
            for first in rows.clone().step_by(Self::LINES) {
                let lines = Self::LINES.min(rows.end - first);
                let inputs = &self.inputs[first * placement.layers[0].inputs..];
                let targets = &self.targets[first * placement.output().width..];
                forward(zero, placement, weights, inputs, lines, &mut self.outputs);
                let block = Block { placement, outputs: &self.outputs, first: 0, lines };
                self.backward.start(block, targets, [gain, zero.constant(1.0)], &mut bundle.recent_squares);
                self.backward.add_gradient(
                    block,
                    weights,
                    Inputs::Each(inputs),
                    Sums { values: sums, is_first: first == rows.start },
                );
            }
        })
    }
}

/// One network. Its forward pass has a row in each lane, and its backward pass a unit, so that neither
/// sums across lanes; the outputs are transposed in between.
pub(super) struct Alone<V: Vector> {
    zero: V,
    placement: Placement,
    /// The inputs for the forward pass.
    packed: Vec<V>,
    /// One of these has them for the backward pass.
    inputs: Vec<Shared<V::Real>>,
    input_lines: Vec<V>,
    targets: Vec<V>,
    weights: Vec<Shared<V::Real>>,
    outputs: Values<V>,
    transposed: Values<V>,
    backward: Backward<V, Shared<V::Real>>,
}

impl<V: Vector> Alone<V> {
    /// The vectors of rows in a block.
    const LINES: usize = 96 / V::LANES;

    pub(super) fn new(zero: V, architecture: &Architecture, samples: &Samples) -> Self {
        let (placement, mut packed) = (Placement::new(architecture, V::LANES), Vec::new());
        pack(zero, samples.inputs(), architecture.inputs, (0..samples.len()).step_by(V::LANES), &mut packed);
        let lines = |values: &[f64], width: usize, line: usize| {
            let mut lines = Vec::with_capacity(values.len() / width * line);
            for (count, row) in (1..).zip(values.chunks_exact(width)) {
                pack_along(zero, row, &mut lines);
                lines.resize(count * line, zero);
            }
            lines
        };
        let first = placement.layers[0];
        let (each, lined) =
            samples.inputs().split_at(if first.has_line_per_input { samples.inputs().len() } else { 0 });
        let backward = Backward::new(zero, &placement, Self::LINES * V::LANES);
        Self {
            zero,
            packed,
            inputs: Shared::all(each),
            input_lines: lines(lined, first.inputs, first.stride),
            targets: lines(samples.targets(), architecture.outputs, placement.output().width),
            weights: Vec::new(),
            outputs: room(zero, &placement, Self::LINES),
            transposed: backward.deltas.clone(),
            backward,
            placement,
        }
    }
}

impl<V: Vector> Passes<V> for Alone<V> {
    fn placement(&self) -> &Placement {
        &self.placement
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
                self.backward.start(block, targets, [gain, zero.constant(1.0)], &mut bundle.recent_squares);
                let inputs = match placement.layers[0] {
                    layer if layer.has_line_per_input => Inputs::Each(&self.inputs[first * width..]),
                    layer => Inputs::Lines(&self.input_lines[first * layer.stride..]),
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
