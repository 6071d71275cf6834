//! Sums over rows of the products of two pairs of quantities: `Σ (a b)(c d)`.

use std::iter::zip;

use super::across::add_totals;
use super::packed::SHEET_LINES;
use super::unroll::{compiled, unrolled};
use super::vector::{MOST_LANES, Vector};

/// The pairs whose products stay in the second-level cache while all their partners pass by: whole tiles.
const KEPT: usize = 120;
/// The partners that pass at a time, in the first-level cache, or the next whole number of tiles.
const STREAMED: usize = 8;
/// The fewest kept pairs in a tile.
const LOWEST: usize = 4;

/// One quantity over a sheet's rows.
pub(super) type Strip<V> = [V; SHEET_LINES];

/// Two quantities, each of which is a unit's or an input's.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    /// Their product is `Σₜ strips[first + t] · strips[second + t]`, over this many outputs `t`.
    pub(super) strips: [u32; 2],
    pub(super) terms: u32,
    /// Their share of the indices of two weights, each a unit's first weight plus an input's position.
    pub(super) offsets: [u32; 2],
}

/// The cost of a row in multiplications, if every pair of one list meets every pair of the other.
/// This decides bits, so it must not depend on the CPU.
pub(super) fn work([first, second]: &[Vec<Pair>; 2]) -> usize {
    let (kept, streamed) = (first.len().min(second.len()).max(LOWEST), first.len().max(second.len()));
    // A kept pair's product is formed and stored on its own, while nothing else is under way.
    kept * streamed + 3 * kept + streamed
}

/// [`Table::add_tiles`], with its constants chosen.
type Add<V> = fn(&mut Table<V>, V, &[Strip<V>], usize, &mut Vec<Strip<V>>);

/// Every pair of one list with every pair of another, and the sum for each so far.
pub(super) struct Table<V> {
    /// The shorter of the two lists. Each repeats its last pair to fill a tile.
    kept: Vec<Pair>,
    streamed: Vec<Pair>,
    /// The kept and the streamed pairs whose sums fill the registers.
    tile: [usize; 2],
    add: Add<V>,
    /// A sum in each lane, tile by tile.
    totals: Vec<V>,
}

impl<V: Vector> Table<V> {
    pub(super) fn new(zero: V, mut lists: [Vec<Pair>; 2]) -> Self {
        let tiles = if const { V::REGISTERS > 16 } {
            [Self::tile::<6, 4>(), Self::tile::<10, 2>(), Self::tile::<5, 4>(), Self::tile::<LOWEST, 6>()]
        } else {
            [Self::tile::<6, 2>(), Self::tile::<10, 1>(), Self::tile::<5, 2>(), Self::tile::<LOWEST, 3>()]
        };
        lists.sort_by_key(Vec::len);
        let padded =
            |[m, n]: [usize; 2]| [lists[0].len().next_multiple_of(m), lists[1].len().next_multiple_of(n)];
        // The tallest needs the most loads, and suits only a list that it covers at once.
        let suits = |height: usize| height < 10 || lists[0].len() <= height;
        let tiles = tiles.into_iter().filter(|&([height, _], _)| suits(height));
        let (tile, add) =
            tiles.min_by_key(|&(tile, _)| padded(tile).iter().product::<usize>()).expect("some tile suits");
        let lengths = padded(tile);
        zip(&mut lists, lengths).for_each(|(list, length)| list.resize(length, list[list.len() - 1]));
        let vectors = lengths[0] / tile[0] * (lengths[1] / tile[1]) * (tile[0] * tile[1]).div_ceil(V::LANES);
        let [kept, streamed] = lists;
        Self { kept, streamed, tile, add, totals: vec![zero; vectors] }
    }

    fn tile<const M: usize, const N: usize>() -> ([usize; 2], Add<V>) {
        ([M, N], Self::add_tiles::<M, N>)
    }

    /// Adds the first `lines` of each strip. `room` is for the products of pairs.
    pub(super) fn add(&mut self, zero: V, strips: &[Strip<V>], lines: usize, room: &mut Vec<Strip<V>>) {
        (self.add)(self, zero, strips, lines, room);
    }

    #[expect(clippy::needless_range_loop, reason = "a line is an index into each of several strips")]
    fn add_tiles<const M: usize, const N: usize>(
        &mut self,
        zero: V,
        strips: &[Strip<V>],
        lines: usize,
        room: &mut Vec<Strip<V>>,
    ) {
        let (at_once, is_plain) = (STREAMED.next_multiple_of(N), self.streamed[0].terms == 1);
        room.resize(room.len().max(at_once + self.kept.len().min(KEPT)), [zero; SHEET_LINES]);
        let (streamed_room, kept_room) = room.split_at_mut(at_once);
        compiled!(zero, {
            let mut totals = self.totals.chunks_exact_mut((M * N).div_ceil(V::LANES));
            for kept in self.kept.chunks(KEPT) {
                multiply(zero, strips, kept, kept_room);
                for streamed in self.streamed.chunks(at_once) {
                    let mut bands = kept_room[..kept.len()].as_chunks::<M>().0;
                    let groups = streamed_room[..streamed.len()].as_chunks_mut::<N>().0;
                    if is_plain {
                        // The first band forms the products on its way, which hides the wait for their strips.
                        let band = bands.split_off_first().expect("a table has a pair");
                        for ((pairs, products), totals) in
                            zip(zip(streamed.as_chunks::<N>().0, &mut *groups), &mut totals)
                        {
                            let factors = unrolled!([&strips[0]; 2]; N, |n| {
                                let [a, b] = pairs[n].strips;
                                [&strips[a as usize], &strips[b as usize]]
                            });
                            let mut sums = [[zero; N]; M];
                            for line in 0..lines.min(SHEET_LINES) {
                                let right = unrolled!(zero; N, |n| factors[n][0][line] * factors[n][1][line]);
                                if !bands.is_empty() {
                                    (0..N).for_each(|n| products[n][line] = right[n]);
                                }
                                add_line(&mut sums, band, line, right);
                            }
                            add_sums(sums, totals);
                        }
                    } else {
                        multiply(zero, strips, streamed, groups.as_flattened_mut());
                    }
                    for band in bands {
                        for (products, totals) in zip(&*groups, &mut totals) {
                            let mut sums = [[zero; N]; M];
                            for line in 0..lines.min(SHEET_LINES) {
                                add_line(&mut sums, band, line, unrolled!(zero; N, |n| products[n][line]));
                            }
                            add_sums(sums, totals);
                        }
                    }
                }
            }
        })
    }

    /// Hands over each sum with the offsets of its two pairs, and starts afresh.
    pub(super) fn take(&mut self, zero: V, mut each: impl FnMut([u32; 2], [u32; 2], f64)) {
        let [height, width] = self.tile;
        let mut totals = self.totals.chunks_exact((height * width).div_ceil(V::LANES));
        for kept in self.kept.chunks(KEPT) {
            for streamed in self.streamed.chunks(STREAMED.next_multiple_of(width)) {
                for band in kept.chunks(height) {
                    for (group, totals) in zip(streamed.chunks(width), &mut totals) {
                        let mut index = 0;
                        for kept in band {
                            for streamed in group {
                                let total = totals[index / V::LANES][index % V::LANES];
                                each(kept.offsets, streamed.offsets, total.into());
                                index += 1;
                            }
                        }
                    }
                }
            }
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

#[inline(always)]
fn add_line<V: Vector, const M: usize, const N: usize>(
    sums: &mut [[V; N]; M],
    left: &[Strip<V>; M],
    line: usize,
    right: [V; N],
) {
    for m in 0..M {
        sums[m] = unrolled!(right[0]; N, |n| left[m][line].mul_add(right[n], sums[m][n]));
    }
}

/// Adds up the lanes of a tile at once, so that this overlaps with the next tile's multiplications.
#[inline(always)]
fn add_sums<V: Vector, const M: usize, const N: usize>(sums: [[V; N]; M], totals: &mut [V]) {
    for group in 0..(M * N).div_ceil(V::LANES) {
        let sums = unrolled!(totals[0]; MOST_LANES, |lane| {
            sums.as_flattened()[(group * V::LANES + lane).min(M * N - 1)]
        });
        add_totals(&sums[..V::LANES], &mut totals[group..=group]);
    }
}
