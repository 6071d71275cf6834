//! One network in each lane, updated after each batch of rows.

use super::lanes::{Bundle, Epoch, FLUSH_INTERVAL};
use super::packed::{COLUMNS, Packed, Shared};
use super::passes::Passes;
use super::vector::{Vector, compiled};
use crate::{Architecture, Samples};

pub(super) struct MiniBatch<V: Vector> {
    zero: V,
    passes: Passes<V>,
    packed: Packed<Shared<V::Real>>,
    rows: usize,
    batch: usize,
    /// Each weight's gradient, summed over the batch so far.
    sums: Vec<V>,
}

impl<V: Vector> MiniBatch<V> {
    pub(super) fn new(zero: V, architecture: &Architecture, samples: &Samples, batch: usize) -> Self {
        Self {
            zero,
            passes: Passes::new(zero, architecture),
            packed: Packed::new(zero, samples, batch),
            rows: samples.len(),
            batch,
            sums: vec![zero; architecture.weight_count()],
        }
    }
}

impl<V: Vector> Epoch<V> for MiniBatch<V> {
    fn run(&mut self, bundles: &mut [Bundle<V>]) {
        let zero = self.zero;
        compiled!(zero, {
            for bundle in bundles {
                let mut first_chunk = 0;
                for (update, first_row) in (0..self.rows).step_by(self.batch).enumerate() {
                    let rows = self.batch.min(self.rows - first_row);
                    let chunks = first_chunk..first_chunk + rows.div_ceil(COLUMNS);
                    first_chunk = chunks.end;
                    for block in self.packed.blocks(chunks, self.passes.block_size) {
                        let squares =
                            self.passes.add_gradient(&bundle.learner.weights, block, &mut self.sums);
                        bundle.recent_squares = bundle.recent_squares + squares;
                    }
                    bundle.learner.update(&mut self.sums, zero.constant(1.0 / rows as f64));
                    if (update + 1).is_multiple_of(FLUSH_INTERVAL) {
                        bundle.flush();
                    }
                }
                bundle.flush();
            }
        })
    }
}
