//! Prepared rows, and the training of networks on them.

use bp::{Job, Network, Samples, Trained};
use features::{Training, Validation, Windows};

use super::preprocessor::Preprocessor;
use crate::{
    error::{Error, Result},
    observer::{Event, Observer},
    spec::{Config, Recipe},
};

/// Work is reported in lots of about a millisecond, so that threads seldom meet at the observer.
const LOT: f64 = 1e7;

/// The samples that every configuration of one recipe learns from.
pub(crate) struct Problem {
    pub(crate) preprocessor: Preprocessor,
    pub(crate) training: Samples,
    validation: Option<Samples>,
}

impl Problem {
    /// Without `validation` rows nothing stops early. None if there is nothing to learn from.
    pub(crate) fn new(
        recipe: Recipe,
        seed: u64,
        training: Windows<Training>,
        validation: Option<Windows<Validation>>,
    ) -> Option<Self> {
        let (preprocessor, mut training) = Preprocessor::fit(recipe, training)?;
        if recipe.shuffle {
            training.shuffle(seed);
        }
        let validation = validation.and_then(|rows| preprocessor.validation_samples(rows));
        Some(Self { preprocessor, training, validation })
    }

    /// A job for each repeat. A start depends on the seed, its number and its shape: not on the rest of the grid.
    pub(crate) fn jobs(&self, config: &Config, repeats: usize, seed: u64) -> Vec<Job> {
        let architecture = config.architecture((self.training.input_count(), self.training.output_count()));
        let start = |repeat| Network::random(&architecture, config.init, &self.training, seed, repeat);
        (0..repeats as u64)
            .map(|repeat| Job { start: start(repeat), training: config.training.clone() })
            .collect()
    }

    /// How many jobs like this one go to a thread at a time.
    pub(crate) fn task_size(&self, job: &Job) -> usize {
        *bp::networks_per_call(job.start.architecture(), &job.training, self.training.len()).end()
    }

    /// Trains `task`, whose jobs share a shape and a trainer, on this thread.
    pub(crate) fn train(&self, task: &[Job], observer: &dyn Observer) -> Result<Vec<Trained>> {
        if observer.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let per_epoch =
            bp::work_per_epoch(task[0].start.architecture(), &task[0].training, self.training.len());
        let mut unreported = 0.0;
        let trained =
            bp::train_many_with(task, &self.training, self.validation.as_ref(), &mut |_, epochs| {
                unreported += per_epoch * epochs as f64;
                if unreported > LOT {
                    observer.observe(Event::Worked(std::mem::take(&mut unreported)));
                }
            });
        observer.observe(Event::Worked(unreported));
        Ok(trained.expect("the jobs were checked with the grid, and are made for these samples"))
    }
}
