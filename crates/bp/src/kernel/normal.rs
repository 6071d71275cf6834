//! `JᵀJ`, without forming `J`.
//!
//! The Jacobian's entry for the weight from input `a` to unit `j` is `sⱼ · xₐ`, where `sⱼ = ∂O/∂Iⱼ`. So an
//! entry of `JᵀJ` is `Σ (sⱼ sₖ)(xₐ xᵦ)` over the rows: a pair of units times a pair of inputs. Within a layer
//! both pairs are unordered, which halves the work again, and several outputs only add terms to `sⱼ sₖ`.
//! With one output the four factors can be paired in any way, and the shapes alone decide which is least work.

use std::iter::zip;

use super::activation::times_slope;
use super::backward::Block;
use super::packed::{SHEET_LINES, Sheet};
use super::pairs::{Pair, Strip, Table, work};
use super::rows::Rows;
use super::unroll::compiled;
use super::vector::Vector;
use crate::matrix::Matrix;
use crate::{Architecture, Layer};

/// The part of `JᵀJ` between two layers.
struct Section<V> {
    table: Table<V>,
    /// If so, the pairs are unordered, and a sum is also that with its inputs exchanged.
    is_mirrored: bool,
}

/// Where a layer's strips start: one for each input and the bias, then `depth` for each unit.
#[derive(Clone, Copy)]
struct Place {
    layer: Layer,
    inputs: usize,
    units: usize,
    is_output: bool,
    /// The outputs that each unit affects: all of them, or in the output layer its own.
    depth: usize,
}

impl Place {
    fn sensitivity(&self, unit: usize, output: usize) -> usize {
        self.units + unit * self.depth + output
    }

    /// The section between this layer and the same or a `later` one.
    fn section<V: Vector>(&self, zero: V, later: &Self, outputs: usize) -> Section<V> {
        let is_one_layer = self.inputs == later.inputs;
        let indices = |first: usize, second: usize| {
            (0..first).flat_map(move |a| (if is_one_layer { a } else { 0 }..second).map(move |b| (a, b)))
        };
        let pair = |strips: [usize; 2], terms: usize, offsets: [usize; 2]| Pair {
            strips: strips.map(|index| index as u32),
            terms: terms as u32,
            offsets: offsets.map(|index| index as u32),
        };

        let mut inputs: Vec<Pair> = indices(self.layer.weights_per_unit(), later.layer.weights_per_unit())
            .map(|(a, b)| pair([self.inputs + a, later.inputs + b], 1, [a, b]))
            .collect();
        // Neighbours in this order share their strips.
        inputs.sort_by_key(|pair| pair.strips[1] / 4);
        let units: Vec<Pair> = indices(self.layer.units, later.layer.units)
            .filter(|(j, k)| !self.is_output || j == k)
            .map(|(j, k)| {
                let output = if later.is_output && !self.is_output { k } else { 0 };
                let offsets = [self.layer.weight(j, 0), later.layer.weight(k, 0)];
                pair([self.sensitivity(j, output), later.sensitivity(k, 0)], later.depth, offsets)
            })
            .collect();
        let mut pairings = vec![([units, inputs], is_one_layer)];
        if outputs == 1 {
            // Each unit of one side with each input of that side or the other.
            let mixed = |units: usize, inputs: usize| {
                let (above, below) = ([self, later][units], [self, later][inputs]);
                let each = move |a| (0..above.layer.units).map(move |j| (j, a));
                Vec::from_iter((0..below.layer.weights_per_unit()).flat_map(each).map(|(j, a)| {
                    let mut offsets = [0; 2];
                    offsets[units] += above.layer.weight(j, 0);
                    offsets[inputs] += a;
                    pair([above.sensitivity(j, 0), below.inputs + a], 1, offsets)
                }))
            };
            pairings.extend([([mixed(0, 0), mixed(1, 1)], false), ([mixed(0, 1), mixed(1, 0)], false)]);
        }
        let (lists, is_mirrored) =
            pairings.into_iter().min_by_key(|(lists, _)| work(lists)).expect("there is a pairing");
        Section { table: Table::new(zero, lists), is_mirrored }
    }
}

/// Sums `JᵀJ` sheet by sheet.
pub(super) struct Normal<V> {
    zero: V,
    places: Vec<Place>,
    sections: Vec<Section<V>>,
    strips: Vec<Strip<V>>,
    room: Vec<Strip<V>>,
}

impl<V: Vector> Normal<V> {
    pub(super) fn new(zero: V, architecture: &Architecture) -> Self {
        let layers: Vec<Layer> = architecture.layers().collect();
        let (mut places, mut strip_count) = (Vec::new(), 0);
        for (index, &layer) in layers.iter().enumerate() {
            let is_output = index + 1 == layers.len();
            let depth = if is_output { 1 } else { layers[layers.len() - 1].units };
            let units = strip_count + layer.weights_per_unit();
            places.push(Place { layer, inputs: strip_count, units, is_output, depth });
            strip_count = units + layer.units * depth;
        }
        let mut sections = Vec::new();
        for (index, place) in places.iter().enumerate() {
            sections
                .extend(places[index..].iter().map(|later| place.section(zero, later, architecture.outputs)));
        }
        // The strips of the biases keep this value.
        let strips = vec![[zero.constant(1.0); SHEET_LINES]; strip_count];
        Self { zero, strips, room: Vec::new(), places, sections }
    }

    /// Adds a sheet, whose forward pass is in `rows`.
    pub(super) fn add(&mut self, rows: &mut Rows<V>, sheet: &Sheet<V>) {
        compiled!(self.zero, self.gather(rows, sheet));
        for section in &mut self.sections {
            section.table.add(self.zero, &self.strips, sheet.lines, &mut self.room);
        }
    }

    /// Fills the strips. A sensitivity is a delta, back-propagated from a miss of 1 at one output.
    #[inline(always)]
    fn gather(&mut self, rows: &mut Rows<V>, sheet: &Sheet<V>) {
        let Rows { placement, weights, outputs, backward, .. } = rows;
        let (zero, last, lines) = (self.zero, self.places.len() - 1, sheet.lines);
        let block = Block { placement, outputs, first: 0, lines };
        for (index, place) in self.places.iter().enumerate() {
            let inputs = if index == 0 { sheet.inputs } else { block.outputs(index - 1) };
            for input in 0..place.layer.inputs {
                fill_strip(
                    &mut self.strips[place.inputs + input][..lines],
                    inputs,
                    inputs.len() / lines,
                    input,
                );
            }
        }
        let layer = placement.output();
        for output in 0..layer.units {
            backward.deltas[last].fill(zero);
            for line in 0..lines {
                let (at, miss) = (
                    line * layer.line + output,
                    if line + 1 == lines { sheet.presence } else { zero.constant(1.0) },
                );
                [backward.deltas[last][at]] = times_slope(layer.activation, [miss], &[outputs[last][at]]);
            }
            backward.propagate(block, weights);
            for ((place, placed), deltas) in
                zip(zip(&self.places[..last], &placement.layers), &backward.deltas)
            {
                for unit in 0..placed.units {
                    fill_strip(
                        &mut self.strips[place.sensitivity(unit, output)][..lines],
                        deltas,
                        placed.line,
                        unit,
                    );
                }
            }
            let strip = &mut self.strips[self.places[last].sensitivity(output, 0)];
            fill_strip(&mut strip[..lines], &backward.deltas[last], layer.line, output);
        }
    }

    /// The sum of the sheets since the last call.
    pub(super) fn take_matrix(&mut self) -> Matrix {
        let mut matrix = Matrix::zeros(self.places[self.places.len() - 1].layer.weights().end);
        for Section { table, is_mirrored } in &mut self.sections {
            table.take(self.zero, |[a, b], [c, d], total| {
                *matrix.at((a + c) as usize, (b + d) as usize) = total;
                if *is_mirrored {
                    *matrix.at((a + d).min(b + c) as usize, (a + d).max(b + c) as usize) = total;
                }
            });
        }
        matrix
    }
}

/// Copies one value from each line of `stride` values.
#[inline(always)]
fn fill_strip<V: Vector>(strip: &mut [V], values: &[V], stride: usize, index: usize) {
    for (value, line) in zip(strip, values.chunks_exact(stride)) {
        *value = line[index];
    }
}
