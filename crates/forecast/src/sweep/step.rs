//! The training of one unit or conclusion: shared among threads, reported, and saved as it goes if it is long.

use std::sync::Mutex;

use bp::{Job, Trained};
use rayon::prelude::*;

use super::windowed::Windowed;
use crate::{
    cache::{Records, locked},
    error::Result,
    observer::{Event, Observer},
};

/// A step that has done this much work, some tenths of a second, saves its networks as they finish.
const LONG: f64 = 5e9;

pub(crate) struct Step<'a> {
    checkpoints: Box<dyn Records>,
    observer: &'a dyn Observer,
    /// What the observer was told to expect.
    expected: f64,
    done: Mutex<f64>,
}

impl<'a> Step<'a> {
    pub(crate) fn new(checkpoints: Box<dyn Records>, observer: &'a dyn Observer, expected: f64) -> Self {
        Self { checkpoints, observer, expected, done: Mutex::new(0.0) }
    }

    /// Trains those of `jobs`, which share a shape and a trainer, that no interrupted run has saved.
    pub(crate) fn train(&self, rows: &Windowed, jobs: &[Job]) -> Result<Vec<Trained>> {
        let train = |(number, task): (usize, &[Job])| {
            let key = format!("{}-{number}-{}", rows.name, task.len());
            if self.checkpoints.contains(&key)
                && let Ok(trained) = self.checkpoints.read::<Vec<Trained>>(&key)
            {
                self.observer.observe(Event::Restored(trained.len()));
                return Ok(trained);
            }
            let trained = rows.problem.train(task, self)?;
            let is_long = *locked(&self.done) > LONG;
            // A full disk is reported when the step itself is written.
            if is_long && self.checkpoints.write(&key, &trained).is_ok() {
                self.observer.observe(Event::Saved(trained.len()));
            }
            Ok(trained)
        };
        let tasks = jobs.par_chunks(rows.problem.task_size(&jobs[0])).enumerate().map(train);
        Ok(tasks.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// For when the step's results are in the cache.
    pub(crate) fn finish(self) {
        self.observe(Event::Worked(self.expected));
        self.checkpoints.discard();
    }
}

/// Passes on no more work than was expected, so that the events of a run add up to its plan's.
impl Observer for Step<'_> {
    fn observe(&self, event: Event) {
        let Event::Worked(work) = event else { return self.observer.observe(event) };
        let left = {
            let mut done = locked(&self.done);
            *done += work;
            (self.expected - (*done - work)).max(0.0)
        };
        self.observer.observe(Event::Worked(work.min(left)));
    }

    fn is_cancelled(&self) -> bool {
        self.observer.is_cancelled()
    }
}
