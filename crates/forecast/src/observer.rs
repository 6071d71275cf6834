//! Following a run, and stopping it.

use crate::outcome::Outcome;

/// Something that a run has done. Work is in the units of [`Plan::work`](crate::Plan::work).
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the variants explain their fields")]
pub enum Event<'a> {
    /// This much more work is done.
    Worked(f64),
    /// This much work was found finished in the cache.
    Skipped(f64),
    /// So many networks of a long unit were put in the cache.
    Saved(usize),
    /// So many networks of an unfinished unit were found in the cache.
    Restored(usize),
    /// A unit is in the cache, with these outcomes.
    Trained { pool: &'a str, fold: usize, outcomes: &'a [Outcome] },
    /// A pool's forecasts and model are in the cache.
    Concluded { pool: &'a str },
}

/// Hears from every thread of a run. `()` hears nothing.
pub trait Observer: Sync {
    /// Called up to a thousand times a second on each thread.
    fn observe(&self, _event: Event) {}

    /// Asked before each group of networks is trained.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Observer for () {}
