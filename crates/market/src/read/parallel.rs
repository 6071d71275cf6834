//! Work shared among the threads of the caller's rayon pool. polars' own pool is never started.

use rayon::prelude::*;

/// Fewer cells than this are not worth starting a pool for.
const FEWEST_CELLS: usize = 200_000;

/// Maps the items, which together hold about `cells` cells, and keeps their order.
pub(crate) fn map<T: Send, U: Send>(items: Vec<T>, cells: usize, work: impl Fn(T) -> U + Sync) -> Vec<U> {
    match cells < FEWEST_CELLS || items.len() == 1 {
        true => items.into_iter().map(work).collect(),
        false => items.into_par_iter().map(&work).collect(),
    }
}
