//! Training for one step of a sweep: shared among threads, shown as progress, and saved if it is slow.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

use bp::{Job, Trained};
use rayon::prelude::*;

use super::{Progress, Workbench};
use crate::store::{Records, Task};

/// A step that has run this long saves its networks as they finish.
const SLOW: Duration = Duration::from_secs(1);
/// Work is reported in lots of about a millisecond, so that threads seldom meet at the bar.
const LOT: f64 = 1e7;

pub(crate) struct Watch<'a> {
    checkpoints: Records<Task>,
    progress: &'a Progress,
    /// The step's share of the bar that is not yet filled.
    work_left: AtomicU64,
    began: Instant,
}

impl<'a> Watch<'a> {
    pub(super) fn new(checkpoints: Records<Task>, progress: &'a Progress, work: f64) -> Self {
        Self { checkpoints, progress, work_left: (work as u64).into(), began: Instant::now() }
    }

    /// Trains those of `jobs`, which share a shape and a trainer, that no interrupted run has saved.
    pub(crate) fn train(&self, bench: &Workbench, jobs: &[Job]) -> Vec<Trained> {
        let (architecture, training, rows) =
            (jobs[0].start.architecture(), &jobs[0].training, bench.training.len());
        let work_per_epoch = bp::work_per_epoch(architecture, training, rows);
        let train = |(number, jobs): (usize, &[Job])| {
            let task = bench.task(number);
            if self.checkpoints.has(&task)
                && let Ok(trained) = self.checkpoints.read::<Vec<Trained>>(&task)
            {
                tracing::info!(networks = trained.len(), "restored");
                return trained;
            }
            let mut unreported = 0.0;
            let trained = bench.train(jobs, |epochs| {
                unreported += work_per_epoch * epochs as f64;
                if unreported > LOT {
                    self.advance(std::mem::take(&mut unreported) as u64);
                }
            });
            // A full disk is reported when the step itself is written.
            if self.began.elapsed() > SLOW && self.checkpoints.write(task, &trained).is_ok() {
                tracing::info!(networks = trained.len(), "saved");
            }
            trained
        };
        let size = *bp::networks_per_call(architecture, training, rows).end();
        jobs.par_chunks(size).enumerate().flat_map_iter(train).collect()
    }

    /// For when the step is in the journal.
    pub(super) fn finish(self) {
        self.advance(u64::MAX);
        self.checkpoints.discard();
    }

    fn advance(&self, work: u64) {
        let left = self.work_left.update(Relaxed, Relaxed, |left| left.saturating_sub(work));
        self.progress.advance(work.min(left) as f64);
        self.progress.log();
    }
}
