//! Networks under training, as the routines for batches smaller than the data hold them.

use std::ops::Range;

use super::unroll::compiled;
use super::vector::Vector;
use crate::update::Learner;

/// The rows between two calls of [`Bundle::flush`], or the next whole number of batches.
pub(super) const FLUSH_INTERVAL: usize = 256;

/// What the lanes hold in the backward pass. The first two give the same bits, as every sum keeps its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lane {
    /// Each holds a network.
    Network,
    /// Each holds a unit of one network.
    Unit,
    /// Each holds a row of one network.
    Row,
}

impl Lane {
    /// The networks in a bundle.
    pub(super) fn networks<V: Vector>(self) -> usize {
        if self == Self::Network { V::LANES } else { 1 }
    }

    /// The vector and the lane for one `place` in a list of a `network`'s numbers.
    #[inline(always)]
    pub(super) fn find<V: Vector>(self, network: usize, place: usize) -> (usize, usize) {
        if self == Self::Network { (place, network) } else { (place / V::LANES, place % V::LANES) }
    }

    /// The lanes that hold a `network`'s settings.
    pub(super) fn all_of<V: Vector>(self, network: usize) -> Range<usize> {
        if self == Self::Network { network..network + 1 } else { 0..V::LANES }
    }
}

/// A vector's worth of networks, or one.
pub(super) struct Bundle<V> {
    pub(super) learner: Learner<V>,
    /// For each output, the squared errors met since the last flush.
    pub(super) recent_squares: Vec<V>,
    /// Those met earlier in this epoch, lane by lane. A long sum in `f32` would lose its digits.
    pub(super) squares: Vec<f64>,
}

impl<V: Vector> Bundle<V> {
    pub(super) fn flush(&mut self) {
        compiled!(self.learner.rate, {
            self.learner.flush();
            for (recent, squares) in
                self.recent_squares.iter_mut().zip(self.squares.chunks_exact_mut(V::LANES))
            {
                for lane in 0..V::LANES {
                    squares[lane] += recent[lane].into();
                }
                *recent = recent.constant(0.0);
            }
        })
    }
}

/// A way to train bundles.
pub(super) trait Epoch<V> {
    /// The vectors that a bundle's weights take, and the place of each of a network's weights.
    fn places(&self) -> (usize, Vec<usize>);

    /// Shows every row to each bundle, and flushes it at the end.
    fn run(&mut self, bundles: &mut [Bundle<V>]);
}
