//! A grid search on any table of numbers.

use bp::{Network, Samples, Trained};
use features::{Features, Scale, Windows};
use rayon::prelude::*;
use skill::moments::average;

use super::{preprocessor::Preprocessor, problem::Problem};
use crate::{
    error::{Refusal, Result},
    observer::Observer,
    outcome::Outcome,
    spec::{Grid, Key, Setting, Spec},
};

/// A grid of networks for any regression. The fields are those of [`Spec`].
#[derive(Clone, Debug)]
pub struct Regressor {
    /// The values to try, of any keys but those that make inputs of a series.
    pub grid: Vec<Setting>,
    /// Random starts for each configuration; their predictions are averaged.
    pub repeats: usize,
    /// Decides the starting weights.
    pub seed: u64,
}

impl Default for Regressor {
    fn default() -> Self {
        let Spec { grid, repeats, seed, .. } = Spec::default();
        Self { grid, repeats, seed }
    }
}

/// The configuration that did best on the validation rows, trained.
#[derive(Debug)]
pub struct Fitted {
    /// All that was tried.
    pub grid: Grid,
    /// Every configuration, best first.
    pub ranking: Vec<Outcome>,
    /// The best one's repeats. They work on scaled rows.
    pub repeats: Vec<Trained>,
    preprocessor: Preprocessor,
}

/// What is known after trying some configurations: their outcomes, and the networks of the best.
type Tried = (Vec<Outcome>, Option<(Outcome, Vec<Trained>, Preprocessor)>);

impl Regressor {
    /// Trains every configuration on the `training` rows, which need no scaling, and keeps the one whose
    /// mean prediction of the `validation` rows has the least squared error.
    pub fn fit(&self, training: &Samples, validation: &Samples, observer: &dyn Observer) -> Result<Fitted> {
        let grid = self.check(training, validation)?;
        let of_family = |family: &Vec<usize>| {
            let recipe = grid.configs[family[0]].recipe;
            let problem = Problem::new(recipe, self.seed, rows(training), Some(rows(validation)))
                .ok_or_else(|| Refusal::new("features.scale", "the values overflow", "use larger units"))?;
            let task_size = problem.task_size(&problem.jobs(&grid.configs[family[0]], 1, self.seed)[0]);
            let of_bundle = |bundle| self.try_bundle(&grid, bundle, &problem, validation, observer);
            family
                .par_chunks(task_size.div_ceil(self.repeats))
                .map(of_bundle)
                .try_reduce(Tried::default, merged)
        };
        let (mut ranking, best) =
            grid.families.par_iter().map(of_family).try_reduce(Tried::default, merged)?;
        let (_, repeats, preprocessor) = best.ok_or_else(Refusal::all_diverged)?;
        ranking.sort_by(|a, b| a.candidate().rank(&b.candidate()));
        Ok(Fitted { grid, ranking, repeats, preprocessor })
    }

    fn check(&self, training: &Samples, validation: &Samples) -> Result<Grid, Refusal> {
        let shape = (training.input_count(), training.output_count());
        if shape != (validation.input_count(), validation.output_count()) {
            let cause = "the validation rows have other columns than the training rows";
            return Err(Refusal::new("split.validation", cause, "give both the same inputs and targets"));
        }
        let needs_series = |key: &Key| matches!(key, Key::Target | Key::Lags | Key::Extra | Key::Mode);
        if let Some(key) = self
            .grid
            .iter()
            .find(|setting| needs_series(&setting.key()) || **setting == Setting::Scale(Scale::Window))
            .map(Setting::key)
        {
            return Err(Refusal::new(
                key.path(),
                format!("this `{}` applies to series only", key.name()),
                "remove it",
            ));
        }
        let shape = |_: &Features| shape;
        let grid = Grid::new(&self.grid, 1, None, &shape)?;
        grid.check_repeats(self.repeats, 1, &shape)?;
        Ok(grid)
    }

    fn try_bundle(
        &self,
        grid: &Grid,
        bundle: &[usize],
        problem: &Problem,
        validation: &Samples,
        observer: &dyn Observer,
    ) -> Result<Tried> {
        let jobs =
            bundle.iter().flat_map(|&config| problem.jobs(&grid.configs[config], self.repeats, self.seed));
        let jobs = Vec::from_iter(jobs);
        let tasks = jobs.par_chunks(problem.task_size(&jobs[0])).map(|task| problem.train(task, observer));
        let trained = tasks.collect::<Result<Vec<_>>>()?.concat();
        let inputs = problem.preprocessor.prepare(validation.inputs().to_vec());
        let tried = |(&config, repeats): (&usize, &[Trained])| {
            let predict = |network: &Network| inputs.predict(Some(network));
            let outcome =
                Outcome::new(config, problem.training.len(), repeats, validation.targets(), predict);
            let kept =
                outcome.survivor().map(|_| (outcome.clone(), repeats.to_vec(), problem.preprocessor.clone()));
            (vec![outcome], kept)
        };
        bundle.iter().zip(trained.chunks(self.repeats)).map(tried).try_fold(Tried::default(), merged)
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
    /// The mean prediction of its repeats, for any number of rows. Both are row-major and unscaled.
    ///
    /// # Panics
    /// If `inputs` is not a whole number of rows.
    pub fn predict(&self, inputs: &[f64]) -> Vec<f64> {
        let inputs = self.preprocessor.prepare(inputs.to_vec());
        average(self.repeats.iter().map(|repeat| inputs.predict(Some(&repeat.network))))
    }
}
