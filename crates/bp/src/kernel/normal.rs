//! `JᵀJ`, without forming `J`.
//!
//! The Jacobian's entry for the weight from input `a` to unit `j` is `sⱼ · xₐ`, where `sⱼ = ∂O/∂Iⱼ`. So an
//! entry of `JᵀJ` is `Σ (sⱼ sₖ)(xₐ xᵦ)` over the rows: a pair of units times a pair of inputs. Within a layer
//! both pairs are unordered, which halves the work again, and several outputs only add terms to `sⱼ sₖ`.

use std::iter::zip;

use super::activation::times_slope;
use super::packed::{Block, COLUMNS, Chunk, Shared};
use super::passes::Passes;
use super::vector::{Vector, compiled, unrolled};
use crate::Layer;
use crate::matrix::Matrix;

/// Chunks in a block.
const CHUNKS: usize = 8;
/// A tile of sums is `KEPT` x `STREAMED`, which with its operands fills 16 registers.
const KEPT: usize = 3;
const STREAMED: usize = 4;
/// The pairs whose products stay in the cache while all their partners pass by.
const PANEL: usize = 24 * KEPT;

/// One quantity over a block's rows.
type Strip<V> = [V; CHUNKS * COLUMNS];
/// The sums for each kept pair. Each streamed pair has a quarter of the lanes, which keeps all tiles in cache.
type Tile<V> = [V; KEPT];

/// Two units or two inputs.
#[derive(Clone, Copy)]
struct Pair {
    /// Their product is `Σₜ strips[first + t] · strips[second + t]`, over this many outputs `t`.
    strips: [u32; 2],
    terms: u32,
    /// Each one's share of a weight's index: a unit's first weight, or an input's position.
    offsets: [u32; 2],
}

/// The part of `JᵀJ` between two layers: every pair of units with every pair of inputs.
struct Section {
    /// The shorter of the two lists.
    kept: Vec<Pair>,
    streamed: Vec<Pair>,
    is_one_layer: bool,
}

impl Section {
    /// The pairs behind each tile, in the order in which tiles are stored.
    fn tiles(&self) -> impl Iterator<Item = (&[Pair], &[Pair])> {
        let panels = self.kept.chunks(PANEL);
        panels.flat_map(|panel| {
            self.streamed
                .chunks(STREAMED)
                .flat_map(|streamed| panel.chunks(KEPT).map(move |kept| (kept, streamed)))
        })
    }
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
    fn section(&self, later: &Self) -> Section {
        let is_one_layer = self.inputs == later.inputs;
        let indices = |first: usize, second: usize| {
            (0..first).flat_map(move |a| (if is_one_layer { a } else { 0 }..second).map(move |b| (a, b)))
        };
        let pair = |strips: [usize; 2], terms: usize, offsets: [usize; 2]| Pair {
            strips: strips.map(|index| index as u32),
            terms: terms as u32,
            offsets: offsets.map(|index| index as u32),
        };

        let inputs: Vec<Pair> = indices(self.layer.weights_per_unit(), later.layer.weights_per_unit())
            .map(|(a, b)| pair([self.inputs + a, later.inputs + b], 1, [a, b]))
            .collect();
        let units: Vec<Pair> = indices(self.layer.units, later.layer.units)
            .filter(|(j, k)| !self.is_output || j == k)
            .map(|(j, k)| {
                let output = if later.is_output && !self.is_output { k } else { 0 };
                let offsets = [self.layer.weight(j, 0), later.layer.weight(k, 0)];
                pair([self.sensitivity(j, output), later.sensitivity(k, 0)], later.depth, offsets)
            })
            .collect();
        let (kept, streamed) = if units.len() < inputs.len() { (units, inputs) } else { (inputs, units) };
        Section { kept, streamed, is_one_layer }
    }
}

/// Sums `JᵀJ` block by block.
pub(super) struct Normal<V> {
    zero: V,
    places: Vec<Place>,
    sections: Vec<Section>,
    strips: Vec<Strip<V>>,
    /// Room for the products of a panel, and of the pairs streaming past it.
    kept: Vec<[Strip<V>; KEPT]>,
    streamed: Box<[Strip<V>; STREAMED]>,
    tiles: Vec<Tile<V>>,
}

impl<V: Vector> Normal<V> {
    pub(super) fn new(zero: V, layers: &[Layer]) -> Self {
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
            sections.extend(places[index..].iter().map(|later| place.section(later)));
        }
        // The strips of the biases keep this value.
        let ones = [zero.constant(1.0); CHUNKS * COLUMNS];
        Self {
            zero,
            strips: vec![ones; strip_count],
            kept: vec![[ones; KEPT]; PANEL / KEPT],
            streamed: Box::new([ones; STREAMED]),
            tiles: vec![[zero; KEPT]; sections.iter().flat_map(Section::tiles).count()],
            places,
            sections,
        }
    }

    pub(super) fn block_size(&self) -> usize {
        CHUNKS
    }

    /// Adds a block, whose forward pass is in `passes`.
    pub(super) fn add(&mut self, passes: &mut Passes<V>, weights: &[Shared<V::Real>], block: Block<V>) {
        compiled!(self.zero, self.gather(passes, weights, block));
        let (zero, strips) = (self.zero, &self.strips[..]);
        let (kept, streamed, mut tiles) = (&mut self.kept[..], &mut *self.streamed, &mut self.tiles[..]);
        compiled!(zero, {
            for section in &self.sections {
                for panel in section.kept.chunks(PANEL) {
                    multiply_pairs(strips, panel, kept.as_flattened_mut());
                    for pairs in section.streamed.chunks(STREAMED) {
                        multiply_pairs(strips, pairs, streamed);
                        let (now, later) = tiles.split_at_mut(panel.len().div_ceil(KEPT));
                        for (tile, kept) in zip(now, &*kept) {
                            add_to_tile(tile, kept, streamed);
                        }
                        tiles = later;
                    }
                }
            }
        });
    }

    /// Fills the strips. A sensitivity is a delta, back-propagated from a miss of 1 at one output.
    #[inline(always)]
    fn gather(&mut self, passes: &mut Passes<V>, weights: &[Shared<V::Real>], block: Block<V>) {
        let (zero, last) = (self.zero, self.places.len() - 1);
        for (index, place) in self.places.iter().enumerate() {
            let inputs = if index == 0 { block.inputs } else { &passes.outputs[index - 1] };
            for input in 0..place.layer.inputs {
                fill_strip(
                    zero,
                    &mut self.strips[place.inputs + input],
                    &inputs[input..],
                    place.layer.inputs,
                );
            }
        }
        let Layer { units: outputs, activation, .. } = self.places[last].layer;
        for output in 0..outputs {
            passes.deltas[last].fill([zero; COLUMNS]);
            for (chunk, &presence) in block.presence.iter().enumerate() {
                let index = chunk * outputs + output;
                passes.deltas[last][index] = times_slope(activation, presence, &passes.outputs[last][index]);
            }
            passes.backward(weights);
            for (place, deltas) in zip(&self.places[..last], &passes.deltas) {
                for unit in 0..place.layer.units {
                    fill_strip(
                        zero,
                        &mut self.strips[place.sensitivity(unit, output)],
                        &deltas[unit..],
                        place.layer.units,
                    );
                }
            }
            let strip = &mut self.strips[self.places[last].sensitivity(output, 0)];
            fill_strip(zero, strip, &passes.deltas[last][output..], outputs);
        }
    }

    /// The sum of the blocks since the last call.
    pub(super) fn take_matrix(&mut self) -> Matrix {
        let mut matrix = Matrix::zeros(self.places[self.places.len() - 1].layer.weights().end);
        let mut tiles = self.tiles.iter_mut();
        for section in &self.sections {
            for ((kept, streamed), tile) in zip(section.tiles(), &mut tiles) {
                let tile = std::mem::replace(tile, [self.zero; KEPT]);
                for (quarter, streamed) in streamed.iter().enumerate() {
                    for (kept, sums) in zip(kept, &tile) {
                        let lanes = V::LANES / STREAMED;
                        let total = (0..lanes).map(|lane| sums[quarter * lanes + lane].into()).sum();
                        let ([a, b], [c, d]) = (kept.offsets, streamed.offsets);
                        matrix.set((a + c) as usize, (b + d) as usize, total);
                        if section.is_one_layer {
                            matrix.set((a + d) as usize, (b + c) as usize, total);
                        }
                    }
                }
            }
        }
        matrix
    }
}

/// Copies every `stride`-th chunk, and then zeros if the block is short.
#[inline(always)]
fn fill_strip<V: Vector>(zero: V, strip: &mut Strip<V>, chunks: &[Chunk<V>], stride: usize) {
    for (index, part) in strip.as_chunks_mut().0.iter_mut().enumerate() {
        *part = *chunks.get(index * stride).unwrap_or(&[zero; COLUMNS]);
    }
}

#[inline(always)]
fn multiply_pairs<V: Vector>(strips: &[Strip<V>], pairs: &[Pair], products: &mut [Strip<V>]) {
    for (pair, product) in zip(pairs, products) {
        let (first, second) = (pair.strips[0] as usize, pair.strips[1] as usize);
        for (product, (&a, &b)) in zip(&mut *product, zip(&strips[first], &strips[second])) {
            *product = a * b;
        }
        for term in 1..pair.terms as usize {
            for (product, (&a, &b)) in zip(&mut *product, zip(&strips[first + term], &strips[second + term]))
            {
                *product = a.mul_add(b, *product);
            }
        }
    }
}

/// At a section's edge some of the strips are stale; their sums are never read.
#[inline(always)]
fn add_to_tile<V: Vector>(tile: &mut Tile<V>, kept: &[Strip<V>; KEPT], streamed: &[Strip<V>; STREAMED]) {
    let mut sums = [[kept[0][0].constant(0.0); KEPT]; STREAMED];
    for column in 0..CHUNKS * COLUMNS {
        for (sums, streamed) in zip(&mut sums, streamed) {
            for (sum, kept) in zip(sums, kept) {
                *sum = kept[column].mul_add(streamed[column], *sum);
            }
        }
    }
    let [a, b, c, d] = sums;
    *tile = unrolled!(a[0]; KEPT, |k| tile[k] + a[k].pair_sums(b[k]).pair_sums(c[k].pair_sums(d[k])));
}
