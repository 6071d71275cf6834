//! Sums over rows of the products of two pairs of quantities: `Σ (a b)(c d)`.

use std::iter::zip;

use super::across::add_totals;
use super::packed::SHEET_LINES;
use super::product::{Lines, Product, Start, fits};
use super::unroll::{compiled, tile_at, tiles, unrolled};
use super::vector::Vector;

/// The pairs whose products stay in the second-level cache while all their partners pass by.
const KEPT: usize = 96;
/// The partners that pass at a time, in the first-level cache.
const STREAMED: usize = 8;
/// So few kept pairs fit in one tile. Each partner's product is then used once, and is not worth storing.
const FEW: usize = 12;

/// One quantity over a sheet's rows.
pub(super) type Strip<V> = [V; SHEET_LINES];

/// Two units or two inputs.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    /// Their product is `Σₜ strips[first + t] · strips[second + t]`, over this many outputs `t`.
    pub(super) strips: [u32; 2],
    pub(super) terms: u32,
    /// Each one's share of a weight's index: a unit's first weight, or an input's position.
    pub(super) offsets: [u32; 2],
}

/// Every pair of one list with every pair of another, and the sum for each so far.
pub(super) struct Table<V> {
    /// The shorter of the two lists.
    kept: Vec<Pair>,
    streamed: Vec<Pair>,
    is_narrow: bool,
    /// A sum in each lane, panel by panel.
    totals: Vec<V>,
}

/// Room for the products of a panel's pairs, and for its sums.
pub(super) struct Room<V> {
    kept: Vec<Strip<V>>,
    streamed: Vec<Strip<V>>,
    sums: Vec<V>,
}

impl<V: Vector> Room<V> {
    pub(super) fn new<'a>(zero: V, tables: impl Iterator<Item = &'a Table<V>>) -> Self {
        let kept = tables.map(|table| table.kept.len()).max().unwrap_or(0).clamp(FEW, KEPT);
        let [kept, streamed] = [kept, STREAMED].map(|count| vec![[zero; SHEET_LINES]; count]);
        Self { kept, streamed, sums: vec![zero; KEPT * STREAMED] }
    }
}

impl<V: Vector> Table<V> {
    pub(super) fn new(zero: V, first: Vec<Pair>, second: Vec<Pair>) -> Self {
        let (kept, streamed) = if first.len() < second.len() { (first, second) } else { (second, first) };
        let is_narrow = kept.len() <= FEW && streamed.iter().all(|pair| pair.terms == 1);
        let mut table = Self { kept, streamed, is_narrow, totals: Vec::new() };
        let vectors = table.panels().map(|(kept, streamed)| (kept.len() * streamed.len()).div_ceil(V::LANES));
        table.totals = vec![zero; vectors.sum()];
        table
    }

    fn streamed_at_once(&self) -> usize {
        if self.is_narrow { 3 * STREAMED } else { STREAMED }
    }

    /// The pairs behind each panel of sums, in the order in which panels are stored.
    fn panels(&self) -> impl Iterator<Item = (&[Pair], &[Pair])> {
        let streamed = || self.streamed.chunks(self.streamed_at_once());
        self.kept.chunks(KEPT).flat_map(move |kept| streamed().map(move |streamed| (kept, streamed)))
    }

    /// Adds the first `lines` of each strip.
    pub(super) fn add(&mut self, zero: V, strips: &[Strip<V>], lines: usize, room: &mut Room<V>) {
        let (at_once, mut totals) = (self.streamed_at_once(), &mut self.totals[..]);
        for kept in self.kept.chunks(KEPT) {
            multiply(zero, strips, kept, &mut room.kept);
            for streamed in self.streamed.chunks(at_once) {
                let shape = [kept.len(), streamed.len(), lines];
                if self.is_narrow {
                    match kept.len() {
                        ..=4 => narrow::<V, 4>(zero, shape, strips, streamed, room),
                        5..=6 => narrow::<V, 6>(zero, shape, strips, streamed, room),
                        7..=10 => narrow::<V, 10>(zero, shape, strips, streamed, room),
                        _ => narrow::<V, FEW>(zero, shape, strips, streamed, room),
                    }
                } else {
                    multiply(zero, strips, streamed, &mut room.streamed);
                    let [left, right] = [&room.kept, &room.streamed]
                        .map(|strips| Lines::rows(strips.as_flattened(), SHEET_LINES));
                    Product { shape, left, right, start: Start::Zero }.write::<V, false>(
                        zero,
                        &mut room.sums,
                        streamed.len(),
                    );
                }
                let vectors = (kept.len() * streamed.len()).div_ceil(V::LANES);
                let panel = totals.split_off_mut(..vectors).expect("each panel has room");
                compiled!(zero, add_totals(&room.sums, panel));
            }
        }
    }

    /// Hands over each sum with the offsets of its two pairs, and starts afresh.
    pub(super) fn take(&mut self, zero: V, mut each: impl FnMut([u32; 2], [u32; 2], f64)) {
        let mut index = 0_usize;
        for (kept, streamed) in self.panels() {
            for kept in kept {
                for streamed in streamed {
                    each(
                        kept.offsets,
                        streamed.offsets,
                        self.totals[index / V::LANES][index % V::LANES].into(),
                    );
                    index += 1;
                }
            }
            index = index.next_multiple_of(V::LANES);
        }
        self.totals.fill(zero);
    }
}

fn multiply<V: Vector>(zero: V, strips: &[Strip<V>], pairs: &[Pair], products: &mut [Strip<V>]) {
    compiled!(zero, {
        for (pair, product) in zip(pairs, products) {
            let (first, second) = (pair.strips[0] as usize, pair.strips[1] as usize);
            for (product, (&a, &b)) in zip(&mut *product, zip(&strips[first], &strips[second])) {
                *product = a * b;
            }
            for term in 1..pair.terms as usize {
                for (product, (&a, &b)) in
                    zip(&mut *product, zip(&strips[first + term], &strips[second + term]))
                {
                    *product = a.mul_add(b, *product);
                }
            }
        }
    })
}

/// The sums of a panel with at most `M` kept pairs, forming the products of the `streamed` ones on the way.
fn narrow<V: Vector, const M: usize>(
    zero: V,
    [height, width, lines]: [usize; 3],
    strips: &[Strip<V>],
    streamed: &[Pair],
    room: &mut Room<V>,
) {
    compiled!(zero, {
        let (kept, out) = (&room.kept[..M], &mut room.sums[..height * width]);
        tiles!(V, width, [4 if fits::<V>(M, 4), 3 if fits::<V>(M, 3), 2 if fits::<V>(M, 2)], |first, N| {
            let factors = unrolled!([&strips[0]; 2]; N, |n| {
                let [a, b] = streamed[first + n].strips;
                [&strips[a as usize], &strips[b as usize]]
            });
            let mut sums = [[zero; N]; M];
            for line in 0..lines.min(SHEET_LINES) {
                let right = unrolled!(zero; N, |n| factors[n][0][line] * factors[n][1][line]);
                for m in 0..M {
                    sums[m] = unrolled!(zero; N, |n| kept[m][line].mul_add(right[n], sums[m][n]));
                }
            }
            for (m, sums) in sums.iter().enumerate() {
                if m < height {
                    *tile_at(out, m * width + first) = *sums;
                }
            }
        })
    })
}
