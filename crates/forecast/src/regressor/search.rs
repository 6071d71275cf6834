//! A grid search on any table of numbers.

use std::sync::Arc;

use bp::{Algorithm, Architecture, Job, Network, Parameter, Samples, Start, Trained, Training};
use features::{Features, Scale, Size, Windows};
use rayon::prelude::*;

use super::{predictor::Predictor, preprocessor::Preprocessor, problem::Problem};
use crate::{
    error::{Refusal, Result},
    observer::{Event, Observer},
    outcome::Outcome,
    spec::{Config, Grid, Key, Setting, Spec, limits::LARGEST_VALUE},
};

/// A grid of networks for any regression. The fields are those of [`Spec`].
#[derive(Clone, Debug)]
pub struct Regressor {
    /// The values to try, of any of [`Self::keys`]. The others take [`Self::defaults`], or else an experiment's.
    pub grid: Vec<Setting>,
    /// Random starts for each configuration; their predictions are averaged.
    pub repeats: usize,
    /// Decides the starting weights, the order of the rows, and which are held out.
    pub seed: u64,
    /// The rows that [`Self::hold_out`] chooses on. A share is at least one row.
    pub validation: Size,
    /// Whether its choice then learns from all rows.
    pub retrain: bool,
}

impl Default for Regressor {
    fn default() -> Self {
        let Spec { grid, repeats, seed, split, retrain, .. } = Spec::default();
        Self { grid, repeats, seed, validation: split.validation, retrain }
    }
}

/// The configuration that did best on the validation rows, trained.
#[derive(Debug)]
pub struct Fitted {
    /// All that was tried.
    pub grid: Grid,
    /// Every configuration, best first.
    pub ranking: Vec<Outcome>,
    /// The best one's starts, with the course of their search.
    pub starts: Arc<[Start]>,
    /// The best one's trials. They work on scaled rows.
    pub repeats: Vec<Trained>,
    /// Their networks, or those that were retrained.
    pub predictor: Predictor,
    /// How many rows these learnt from. If retraining diverges, the trials' networks stay.
    pub rows_learnt: usize,
}

/// What is known after trying some configurations: their outcomes, and the networks of the best.
type Tried = (Vec<Outcome>, Option<(Outcome, Vec<Trained>, Arc<[Start]>, Preprocessor)>);

impl Regressor {
    /// Every key but those that make inputs of a series.
    pub fn keys() -> impl Iterator<Item = Key> {
        Key::all().filter(|key| !matches!(key, Key::Target | Key::Lags | Key::Extra | Key::Mode))
    }

    /// Where a table's defaults differ from an experiment's: it has more to learn than prices do, and no order.
    pub fn defaults() -> Vec<Setting> {
        vec![
            Setting::Algorithm(Algorithm::Adam),
            Setting::Hidden(vec![32]),
            Setting::Parameter(Parameter::LearningRate, 0.003),
            Setting::Epochs(500),
            Setting::Patience(50),
            Setting::Shuffle(true),
        ]
    }

    /// Trains every configuration on the `training` rows, which need no scaling, and keeps the one whose
    /// mean prediction of the `validation` rows has the least squared error.
    pub fn fit(&self, training: &Samples, validation: &Samples, observer: &dyn Observer) -> Result<Fitted> {
        let shape = |rows: &Samples| (rows.input_count(), rows.output_count());
        if shape(training) != shape(validation) {
            let cause = "the validation rows have other columns than the training rows";
            return Err(
                Refusal::new("split.validation", cause, "give both the same inputs and targets").into()
            );
        }
        check_size(validation)?;
        self.search(self.check(training)?, training, Some(validation), observer)
    }

    pub(super) fn check(&self, rows: &Samples) -> Result<Grid, Refusal> {
        check_size(rows)?;
        let needs_series = |setting: &&Setting| {
            Self::keys().all(|key| key != setting.key()) || **setting == Setting::Scale(Scale::Window)
        };
        if let Some(key) = self.grid.iter().find(needs_series).map(Setting::key) {
            let cause = format!("this `{}` applies to series only", key.name());
            return Err(Refusal::new(key.path(), cause, "remove it"));
        }
        let mut settings = self.grid.clone();
        // The algorithm comes first, and decides which of the others apply.
        for default in Self::defaults() {
            let key = default.key();
            let applies = Grid::algorithms(&settings).into_iter().any(|algorithm| key.applies_to(algorithm));
            settings.extend((applies && self.grid.iter().all(|own| own.key() != key)).then_some(default));
        }
        let shape = |_: &Features| (rows.input_count(), rows.output_count());
        let grid = Grid::new(&settings, 1, None, &shape)?;
        grid.check_repeats(self.repeats, 1, &shape)?;
        Ok(grid)
    }

    pub(super) fn search(
        &self,
        grid: Grid,
        training: &Samples,
        validation: Option<&Samples>,
        observer: &dyn Observer,
    ) -> Result<Fitted> {
        let of_family = |family: &Vec<usize>| {
            let first = &grid.configs[family[0]];
            let problem = self.problem(first, None, training, validation)?;
            let task_size = problem.task_size(&problem.drawn(first, self.seed, 0));
            let of_bundle = |bundle| self.try_bundle(&grid, bundle, &problem, validation, observer);
            family
                .par_chunks(task_size.div_ceil(self.repeats))
                .map(of_bundle)
                .try_reduce(Tried::default, merged)
        };
        let (mut ranking, best) =
            grid.families.par_iter().map(of_family).try_reduce(Tried::default, merged)?;
        let (_, repeats, starts, preprocessor) = best.ok_or_else(|| {
            let cause = "every configuration had a network that diverged";
            Refusal::new("training.learning_rate", cause, "lower learning_rate or momentum")
        })?;
        ranking.sort_by(|a, b| a.candidate().rank(&b.candidate()));
        let networks = repeats.iter().map(|repeat| repeat.network.clone()).collect();
        let predictor = Predictor { preprocessor, networks };
        Ok(Fitted { grid, ranking, starts, repeats, predictor, rows_learnt: training.len() })
    }

    pub(super) fn problem(
        &self,
        config: &Config,
        trial: Option<&Preprocessor>,
        training: &Samples,
        validation: Option<&Samples>,
    ) -> Result<Problem, Refusal> {
        Problem::new(config.recipe, self.seed, trial, rows(training), validation.map(rows))
            .ok_or_else(|| Refusal::new("features.scale", "the values overflow", "use larger units"))
    }

    fn try_bundle(
        &self,
        grid: &Grid,
        bundle: &[usize],
        problem: &Problem,
        validation: Option<&Samples>,
        observer: &dyn Observer,
    ) -> Result<Tried> {
        let configs = Vec::from_iter(bundle.iter().map(|&config| &grid.configs[config]));
        let (jobs, starts) = problem.jobs(&configs, self.repeats, self.seed, observer)?;
        let trained = train(problem, &jobs, observer)?;
        let (inputs, actual) = validation.map(|rows| (rows.inputs(), rows.targets())).unwrap_or_default();
        let inputs = problem.preprocessor.prepare(inputs.to_vec());
        let tried = |((&config, repeats), starts): ((&usize, &[Trained]), Arc<[Start]>)| {
            let predict = |network: &Network| inputs.predict(Some(network));
            let outcome = Outcome::new(config, problem.training.len(), repeats, actual, predict);
            let kept = outcome
                .survivor()
                .map(|_| (outcome.clone(), repeats.to_vec(), starts, problem.preprocessor.clone()));
            (vec![outcome], kept)
        };
        bundle
            .iter()
            .zip(trained.chunks(self.repeats))
            .zip(starts)
            .map(tried)
            .try_fold(Tried::default(), merged)
    }
}

/// Shares `jobs`, which have one shape and trainer, among the threads. Epochs that were not needed count as skipped.
pub(super) fn train(problem: &Problem, jobs: &[Job], observer: &dyn Observer) -> Result<Vec<Trained>> {
    let train = |task: &[Job]| {
        let trained = problem.train(task, observer)?;
        let spared = task.iter().zip(&trained).map(|(job, trained)| job.training.epochs - trained.epochs);
        let per_epoch =
            bp::work_per_epoch(task[0].start.architecture(), &task[0].training, problem.training.len());
        observer.observe(Event::Skipped(per_epoch * spared.sum::<usize>() as f64));
        Ok(trained)
    };
    let tasks = jobs.par_chunks(problem.task_size(&jobs[0])).map(train);
    Ok(tasks.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Of one network that runs to its last epoch.
pub(super) fn expected_work(architecture: &Architecture, training: &Training, rows: usize) -> f64 {
    bp::work_per_epoch(architecture, training, rows) * training.epochs as f64
}

fn check_size(rows: &Samples) -> Result<(), Refusal> {
    match rows.inputs().iter().chain(rows.targets()).find(|value| value.abs() > LARGEST_VALUE) {
        Some(value) => {
            let cause = format!("a value is {value:e}, and the limit is {LARGEST_VALUE:e}");
            Err(Refusal::new("data", cause, "use larger units"))
        }
        None => Ok(()),
    }
}

fn rows<Part>(samples: &Samples) -> Windows<Part> {
    let shape = (samples.input_count(), samples.output_count());
    Windows::new(samples.inputs().to_vec(), samples.targets().to_vec(), shape)
}

fn merged((mut outcomes, best): Tried, (others, rival): Tried) -> Result<Tried> {
    outcomes.extend(others);
    Ok((outcomes, best.into_iter().chain(rival).min_by(|a, b| a.0.candidate().rank(&b.0.candidate()))))
}

impl Fitted {
    /// As [`Predictor::predict`].
    pub fn predict(&self, inputs: &[f64]) -> Vec<f64> {
        self.predictor.predict(inputs)
    }
}
