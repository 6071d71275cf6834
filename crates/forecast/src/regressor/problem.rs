//! Prepared rows, and the training of networks on them.

use std::{ops::ControlFlow, sync::Arc};

use bp::{Architecture, Job, Network, Samples, Search, Start, Trained};
use features::{Pca, Training, Validation, Windows};
use rayon::prelude::*;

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

/// One for each repeat. Configurations that differ only in their training share them.
type Starts = Arc<[Start]>;

impl Problem {
    /// Without `validation` rows nothing stops early. None if there is nothing to learn from. For retraining, `trial`
    /// lends its principal components, so that the network keeps its inputs.
    pub(crate) fn new(
        recipe: Recipe,
        seed: u64,
        trial: Option<&Preprocessor>,
        training: Windows<Training>,
        validation: Option<Windows<Validation>>,
    ) -> Option<Self> {
        let pca = trial.map_or_else(|| Pca::fit(&training, recipe.pca), |trial| trial.pca.clone());
        let (preprocessor, mut training) = Preprocessor::fit(recipe, pca, training)?;
        if recipe.shuffle {
            training.shuffle(seed);
        }
        let validation = validation.and_then(|rows| preprocessor.samples(rows));
        Some(Self { preprocessor, training, validation })
    }

    fn architecture(&self, config: &Config) -> Architecture {
        config.architecture((self.training.input_count(), self.training.output_count()))
    }

    /// One repeat of `config` from weights that are drawn, and not searched for.
    pub(crate) fn drawn(&self, config: &Config, seed: u64, repeat: usize) -> Job {
        let start = Network::random(
            &self.architecture(config),
            config.search.init(),
            &self.training,
            seed,
            repeat as u64,
        );
        Job { start, training: config.training.clone() }
    }

    /// A job for each repeat of each of `configs`, which have one shape, and each one's starts. A start depends on the
    /// seed, its number, its shape and its search: not on the rest of the grid.
    pub(crate) fn jobs(
        &self,
        configs: &[&Config],
        repeats: usize,
        seed: u64,
        observer: &dyn Observer,
    ) -> Result<(Vec<Job>, Vec<Starts>)> {
        let (mut jobs, mut starts) = (Vec::new(), Vec::<Starts>::new());
        for config in configs {
            let shared = configs.iter().zip(&starts).find(|(earlier, _)| earlier.search == config.search);
            let own = shared.map_or_else(
                || self.starts(config, repeats, seed, observer),
                |(_, starts)| Ok(starts.clone()),
            )?;
            jobs.extend(
                own.iter()
                    .map(|start| Job { start: start.network.clone(), training: config.training.clone() }),
            );
            starts.push(own);
        }
        Ok((jobs, starts))
    }

    fn starts(&self, config: &Config, repeats: usize, seed: u64, observer: &dyn Observer) -> Result<Starts> {
        let architecture = self.architecture(config);
        let work = Search::work_per_evaluation(&architecture, self.training.len());
        let start = |repeat: usize| {
            let mut meter = Meter { observer, unreported: 0.0 };
            let mut progress = || match meter.add(work) && observer.is_cancelled() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            };
            let start = config.search.run(&architecture, &self.training, seed, repeat as u64, &mut progress);
            start.expect("the network was checked with the grid, and is made for these samples")
        };
        let at_a_time = if config.search.evaluations() > 0.0 { 1 } else { repeats };
        let starts: Vec<Start> = (0..repeats).into_par_iter().with_min_len(at_a_time).map(start).collect();
        if observer.is_cancelled() { Err(Error::Cancelled) } else { Ok(starts.into()) }
    }

    /// Each repeat again, for as many epochs as were best in its trial. A start that was searched for is kept.
    pub(crate) fn retraining_jobs(
        &self,
        config: &Config,
        seed: u64,
        starts: &[Start],
        trials: &[Trained],
    ) -> Vec<Job> {
        let job = |(repeat, (start, trial)): (usize, (&Start, &Trained))| {
            let mut job = self.drawn(config, seed, repeat);
            if !start.errors.is_empty() {
                job.start = start.network.clone();
            }
            (job.training.epochs, job.training.patience, job.training.goal) = (trial.best_epoch, 0, 0.0);
            job
        };
        starts.iter().zip(trials).enumerate().map(job).collect()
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
        let mut meter = Meter { observer, unreported: 0.0 };
        let mut progress = |_, epochs: usize| _ = meter.add(per_epoch * epochs as f64);
        let trained = bp::train_many_with(task, &self.training, self.validation.as_ref(), &mut progress);
        Ok(trained.expect("the jobs were checked with the grid, and are made for these samples"))
    }
}

/// Passes work on to an observer in lots, and the rest when it is dropped.
struct Meter<'a> {
    observer: &'a dyn Observer,
    unreported: f64,
}

impl Meter<'_> {
    /// Whether a lot was passed on.
    fn add(&mut self, work: f64) -> bool {
        self.unreported += work;
        let is_due = self.unreported > LOT;
        if is_due {
            self.observer.observe(Event::Worked(std::mem::take(&mut self.unreported)));
        }
        is_due
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        if self.unreported > 0.0 {
            self.observer.observe(Event::Worked(self.unreported));
        }
    }
}
