//! The two things that move numbers between lanes.

use super::unroll::{compiled, unrolled};
use super::vector::{MOST_LANES, Vector};

/// Turns `lines` lines of a vector of rows for each unit into a line for each row, with units in its lanes.
/// The lanes past the last unit must be 0, and stay so.
pub(super) fn transpose<V: Vector>(
    zero: V,
    [lines, units]: [usize; 2],
    from: (&[V], usize),
    to: (&mut [V], usize),
) {
    let ((from, from_line), (to, to_line)) = (from, to);
    compiled!(zero, {
        for line in 0..lines {
            for (index, group) in from[line * from_line..][..units].chunks(V::LANES).enumerate() {
                if 4 * group.len() <= V::LANES {
                    for (row, to) in to[line * V::LANES * to_line + index..]
                        .iter_mut()
                        .step_by(to_line)
                        .take(V::LANES)
                        .enumerate()
                    {
                        group.iter().enumerate().for_each(|(unit, from)| to[unit] = from[row]);
                    }
                    continue;
                }
                let mut square = unrolled!(zero; MOST_LANES, |unit| *group.get(unit).unwrap_or(&zero));
                for _ in 0..V::LANES.ilog2() {
                    let before = square;
                    for pair in 0..V::LANES / 2 {
                        (square[2 * pair], square[2 * pair + 1]) =
                            before[pair].interleave(before[pair + V::LANES / 2]);
                    }
                }
                for row in 0..V::LANES {
                    to[(line * V::LANES + row) * to_line + index] = square[row];
                }
            }
        }
    })
}

/// Adds the lanes of each of `sums` to one lane of `totals`. They are added in pairs within 256 bits, and
/// those parts in turn, so a wide vector gives the same bits as its halves do, one call after the other.
#[inline(always)]
pub(super) fn add_totals<V: Vector>(sums: &[V], totals: &mut [V]) {
    for (group, total) in sums.chunks_exact(V::LANES).zip(totals) {
        let mut tree = unrolled!(*total; MOST_LANES, |index| group[index % V::LANES]);
        for level in 1..V::LANES.ilog2() {
            for pair in 0..MOST_LANES / 2 {
                if pair < V::LANES >> level {
                    let (even, odd) = tree[2 * pair].deinterleave(tree[2 * pair + 1]);
                    tree[pair] = even + odd;
                }
            }
        }
        let (even, odd) = tree[0].deinterleave(tree[1]);
        *total = if V::STRANDS == 1 { (*total + even) + odd } else { *total + (even + odd) };
    }
}
