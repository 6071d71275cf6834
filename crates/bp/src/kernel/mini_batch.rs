//! An update after each batch of rows, and its passes with a network in each lane.

use std::ops::Range;
use std::sync::Arc;

use super::backward::{Backward, Block, Inputs, Sums};
use super::bundle::{Bundle, Epoch, FLUSH_INTERVAL};
use super::forward::{Values, forward, room};
use super::packed::Rounded;
use super::placement::Placement;
use super::unroll::compiled;
use super::vector::Vector;
use crate::{Architecture, Samples};

/// The part of an epoch that depends on what the lanes hold.
pub(super) trait Passes<V> {
    /// As [`Epoch::places`].
    fn places(&self) -> (usize, Vec<usize>);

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
        Self { sums: vec![zero; passes.places().0], passes, rows, batch }
    }
}

impl<V: Vector> Epoch<V> for MiniBatch<V> {
    fn places(&self) -> (usize, Vec<usize>) {
        self.passes.places()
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
    samples: Arc<Rounded<V::Real>>,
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
            samples: Rounded::of(samples),
            outputs: room(zero, &placement, Self::LINES),
            backward: Backward::new(zero, &placement, Self::LINES),
            placement,
        }
    }
}

impl<V: Vector> Passes<V> for Together<V> {
    fn places(&self) -> (usize, Vec<usize>) {
        (self.placement.len, self.placement.places())
    }

    fn sum_gradient(&mut self, bundle: &mut Bundle<V>, rows: Range<usize>, gain: V, sums: &mut [V]) {
        let (zero, placement, weights) = (self.zero, &self.placement, &bundle.learner.weights);
        compiled!(zero, {
            for first in rows.clone().step_by(Self::LINES) {
                let lines = Self::LINES.min(rows.end - first);
                let inputs = &self.samples.inputs[first * placement.layers[0].inputs..];
                let targets = &self.samples.targets[first * placement.output().width..];
                forward(zero, placement, weights, inputs, lines, &mut self.outputs);
                let block = Block { placement, outputs: &self.outputs, first: 0, lines };
                self.backward.start(
                    block,
                    targets,
                    bundle.learner.loss,
                    [gain, zero.constant(1.0)],
                    &mut bundle.recent_squares,
                );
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
