//! One row in each lane: the outputs, errors and gradient of one network.

use std::iter::zip;

use super::across::add_totals;
use super::backward::{Backward, Block, Inputs, Sums};
use super::forward::{Values, forward, room};
use super::packed::{SHEET_LINES, Sheet, pack};
use super::placement::Placement;
use super::unroll::compiled;
use super::vector::{Operand, Real, Shared, Vector};
use crate::{Architecture, Loss, Network};

/// A network's weights, with room for its passes.
pub(super) struct Rows<V: Vector> {
    zero: V,
    pub(super) placement: Placement,
    places: Vec<usize>,
    pub(super) weights: Vec<Shared<V::Real>>,
    pub(super) outputs: Values<V>,
    pub(super) backward: Backward<V, V>,
    /// For each strand, each weight's gradient, summed lane by lane.
    sums: Vec<Vec<V>>,
    /// How many strands have sums for these weights.
    begun: usize,
    squares: Vec<V>,
}

impl<V: Vector> Rows<V> {
    /// With room for sheets of so many lines.
    pub(super) fn new(zero: V, architecture: &Architecture, lines: usize) -> Self {
        let placement = Placement::new(architecture, 1);
        Self {
            zero,
            places: placement.places(),
            weights: vec![Shared::default(); placement.len],
            outputs: room(zero, &placement, lines),
            backward: Backward::new(zero, &placement, lines),
            sums: vec![Vec::new(); V::STRANDS],
            begun: 0,
            squares: vec![zero; architecture.outputs],
            placement,
        }
    }

    pub(super) fn load(&mut self, weights: &[f64]) {
        for (&place, &weight) in zip(&self.places, weights) {
            self.weights[place] = Shared(Real::round_from(weight));
        }
        self.begun = 0;
    }

    /// The same from vectors that hold them in their places.
    pub(super) fn load_placed(&mut self, weights: &[V]) {
        compiled!(self.zero, {
            Shared::from_vectors(weights, &mut self.weights);
        });
        self.begun = 0;
    }

    pub(super) fn forward(&mut self, inputs: &[V], lines: usize) {
        forward(self.zero, &self.placement, &self.weights, inputs, lines, &mut self.outputs);
    }

    /// Adds a sheet's `Σ (d − O)²` to `squares`, and `gain` times the gradient of its `loss`, if any, to the sums.
    pub(super) fn pass(&mut self, sheet: &Sheet<V>, loss: Loss, gain: Option<V>, squares: &mut f64) {
        self.forward(sheet.inputs, sheet.lines);
        self.finish_pass(sheet, loss, gain, squares);
    }

    /// The same, for a sheet whose outputs are there already.
    pub(super) fn finish_pass(&mut self, sheet: &Sheet<V>, loss: Loss, gain: Option<V>, squares: &mut f64) {
        let (zero, placement) = (self.zero, &self.placement);
        let block = Block { placement, outputs: &self.outputs, first: 0, lines: sheet.lines };
        self.squares.fill(zero);
        self.backward.start(
            block,
            sheet.targets,
            loss,
            [gain.unwrap_or(zero), sheet.presence],
            &mut self.squares,
        );
        if gain.is_some() {
            let (sums, is_first) = (&mut self.sums[sheet.strand], sheet.strand == self.begun);
            sums.resize(placement.len.next_multiple_of(V::LANES), zero);
            self.backward.add_gradient(
                block,
                &self.weights,
                Inputs::Each(sheet.inputs),
                Sums { values: sums, is_first },
            );
            self.begun += usize::from(is_first);
        }
        compiled!(zero, {
            let sum = self.squares.iter().fold(zero, |sum, &squares| sum + squares);
            // Lane by lane, which is the same order whatever the strands.
            *squares = (0..V::LANES).fold(*squares, |squares, lane| squares + sum[lane].into());
        })
    }

    /// Writes the gradient that was summed since the weights were loaded, with each weight in its place.
    pub(super) fn totals(&self, totals: &mut [V]) {
        compiled!(self.zero, {
            totals.fill(self.zero);
            for sums in &self.sums {
                add_totals(sums, totals);
            }
        })
    }

    /// Writes `scale` times that gradient, in the network's order.
    pub(super) fn gradient(&self, scale: f64, gradient: &mut [f64]) {
        let mut totals = vec![self.zero; self.placement.len.div_ceil(V::LANES)];
        self.totals(&mut totals);
        for (slope, place) in zip(gradient, &self.places) {
            *slope = scale * totals[place / V::LANES][place % V::LANES].into();
        }
    }
}

/// The network's outputs, row by row.
pub(super) fn simulate<V: Vector>(zero: V, network: &Network, inputs: &[f64]) -> Vec<f64> {
    let Architecture { inputs: width, outputs: units, .. } = network.architecture;
    let mut results = vec![0.0; inputs.len() / width * units];
    let lines = (inputs.len() / width).div_ceil(V::LANES).min(SHEET_LINES / 2);
    let mut rows = Rows::new(zero, &network.architecture, lines);
    rows.load(&network.weights);
    let (block_rows, line, mut packed) = (lines.max(1) * V::LANES, rows.placement.output().line, Vec::new());
    for (inputs, results) in zip(inputs.chunks(block_rows * width), results.chunks_mut(block_rows * units)) {
        packed.clear();
        pack(zero, inputs, width, (0..inputs.len() / width).step_by(V::LANES), &mut packed);
        rows.forward(&packed, packed.len() / width);
        let outputs = &rows.outputs[rows.outputs.len() - 1];
        for (row, results) in results.chunks_exact_mut(units).enumerate() {
            for (result, vector) in zip(results, &outputs[row / V::LANES * line..]) {
                let output: f64 = vector[row % V::LANES].into();
                // The bits of a computed NaN differ between CPUs.
                *result = if output.is_nan() { f64::NAN } else { output };
            }
        }
    }
    results
}
