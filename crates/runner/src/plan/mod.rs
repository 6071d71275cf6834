//! One symbol's share of an experiment: its folds, the configurations that apply, and the units of work.

mod applicable;
mod range;

use std::{collections::BTreeMap, ops::RangeInclusive};

use bp::Architecture;
use features::{Fold, Inputs, Rows, Series, Windows};
use serde::{Deserialize, Serialize};

use crate::{
    error::{Place, Result},
    experiment::{Config, Experiment, Recipe},
    note::Note,
};

/// The networks in a bundle, unless that is too large a share of the work.
const FULL_BUNDLE: usize = 64;
/// Fewer would make their samples too often.
const SMALLEST_BUNDLE: usize = 8;
/// A bundle is made smaller until it is at most this share of a symbol's work, so that threads end together.
const LARGEST_SHARE: f64 = 1.0 / 12.0;
/// Under early stopping, a small bundle soon has empty lanes, which costs more than an uneven end.
const LARGEST_SHARE_STOPPING_EARLY: f64 = 0.6;
/// Scoring a network costs about as much as this many epochs.
const SCORING_EPOCHS: usize = 2;

/// What is trained, journalled and sharded as one: a bundle of whole configurations on one fold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Unit {
    pub(crate) fold: usize,
    pub(crate) bundle: usize,
}

/// The work on one series.
pub(crate) struct Plan<'a> {
    pub(crate) experiment: &'a Experiment,
    /// The series' position in the data.
    pub(crate) number: usize,
    pub(crate) series: &'a Series,
    pub(crate) folds: Vec<Fold>,
    /// The grid's recipes as they apply to this series; none where one is skipped.
    recipes: Vec<Option<Recipe>>,
    /// Configurations that share a recipe, a shape and a trainer; the costliest bundle first.
    pub(crate) bundles: Vec<Vec<usize>>,
    /// What can be said before any training.
    pub(crate) notes: Vec<Note>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(experiment: &'a Experiment, number: usize, series: &'a Series) -> Result<Self> {
        let refusal = |key: &str, cause: &str, help: &str| {
            let data = Place::named(match series.symbol.as_str() {
                symbol if experiment.source_name.contains(symbol) => experiment.source_name.clone(),
                symbol => format!("{}, {symbol}", experiment.source_name),
            });
            experiment.blame(data.error(cause, help), key)
        };
        let folds = experiment.split.folds(series, experiment.horizon());
        let folds =
            folds.map_err(|error| refusal(&format!("split.{}", error.field), &error.cause, error.help))?;
        applicable::check_values(series, &folds[0])
            .map_err(|(cause, help)| refusal("data.column", &cause, help))?;
        let constant = applicable::constant_columns(series, &folds[0]);
        let mut notes: Vec<Note> = constant.iter().map(|column| Note::constant_column(column)).collect();
        let is_loaded = |name: &&String| series.columns.iter().any(|column| column.name == **name);
        let unused = experiment.data.inputs.iter().map(|other| &other.name).filter(|name| !is_loaded(name));
        notes.extend(unused.map(|name| Note::unused_input(name)));
        let adapt = |recipe| applicable::adapt(recipe, series, &folds[0], &constant);
        let recipes: Vec<_> = experiment.grid.recipes.iter().map(adapt).collect();
        if let (Err(obstacle), true) = (&recipes[0], recipes.iter().all(Result::is_err)) {
            return Err(refusal(obstacle.key, &obstacle.reason.english, obstacle.help));
        }
        notes.extend(applicable::skip_notes(recipes.iter().filter_map(|recipe| recipe.as_ref().err())));
        let recipes = recipes.into_iter().map(Result::ok).collect();
        let mut plan = Self { experiment, number, series, folds, recipes, bundles: Vec::new(), notes };
        plan.bundles = plan.bundled();
        plan.notes.extend(plan.range_warning());
        Ok(plan)
    }

    pub(crate) fn config(&self, config: usize) -> &'a Config {
        &self.experiment.grid.configs[config]
    }

    /// The recipes that apply.
    pub(crate) fn recipes(&self) -> impl Iterator<Item = &Recipe> {
        self.recipes.iter().flatten()
    }

    /// The recipe of a configuration that is in some bundle.
    pub(crate) fn recipe(&self, config: usize) -> &Recipe {
        self.recipes[self.config(config).recipe].as_ref().expect("a skipped configuration is in no bundle")
    }

    pub(crate) fn architecture(&self, config: usize) -> Architecture {
        self.config(config).architecture(self.recipe(config))
    }

    pub(crate) fn inputs<'s>(&'s self, recipe: &'s Recipe) -> Inputs<'s> {
        Inputs::new(&recipe.features, self.series)
            .expect("the series was loaded with every column of the grid")
    }

    /// The windows to learn from in `rows`. Missing inputs can leave a sliding window with too few;
    /// it then reaches back to the first fold's rows, which are known to hold enough.
    pub(crate) fn training_windows(
        &self,
        inputs: &Inputs,
        rows: &Rows<features::Training>,
    ) -> Windows<features::Training> {
        let windows = inputs.training(rows);
        match windows.targets.len() / windows.output_count < applicable::fewest_windows(inputs.features()) {
            true => inputs.training(&rows.back_to(&self.folds[0].training)),
            false => windows,
        }
    }

    /// The steps of the overall forecast: the most that any configuration here has.
    pub(crate) fn steps(&self) -> usize {
        self.recipes().map(|recipe| recipe.features.steps).max().unwrap_or(1)
    }

    /// The units of one fold.
    pub(crate) fn units_of(&self, fold: usize) -> impl Iterator<Item = Unit> + use<> {
        (0..self.bundles.len()).map(move |bundle| Unit { fold, bundle })
    }

    /// Every unit, roughly the costliest first.
    pub(crate) fn units(&self) -> impl Iterator<Item = Unit> + use<> {
        let folds = self.folds.len();
        (0..self.bundles.len())
            .flat_map(move |bundle| (0..folds).rev().map(move |fold| Unit { fold, bundle }))
    }

    pub(crate) fn configurations(&self) -> usize {
        self.bundles.iter().map(Vec::len).sum()
    }

    pub(crate) fn networks(&self) -> u64 {
        self.configurations() as u64 * self.experiment.repeats as u64 * self.folds.len() as u64
    }

    /// The relative cost of one epoch of one network.
    pub(crate) fn work_per_epoch(&self, config: usize, fold: usize) -> f64 {
        bp::work_per_epoch(
            &self.architecture(config),
            &self.config(config).training,
            self.folds[fold].training.range().len(),
        )
    }

    /// The relative cost of a configuration if none of its repeats stops early.
    pub(crate) fn work_of_config(&self, config: usize, fold: usize) -> f64 {
        let epochs = self.config(config).training.epochs + SCORING_EPOCHS;
        self.work_per_epoch(config, fold) * epochs as f64 * self.experiment.repeats as f64
    }

    /// The same for a unit, whose configurations differ in cost by their epochs alone.
    pub(crate) fn work(&self, unit: Unit) -> f64 {
        let configs = &self.bundles[unit.bundle];
        let epochs =
            configs.iter().map(|&config| (self.config(config).training.epochs + SCORING_EPOCHS) as f64);
        self.work_per_epoch(configs[0], unit.fold) * epochs.sum::<f64>() * self.experiment.repeats as f64
    }

    /// How many times the last fold's training rows are learned again by the chosen configurations.
    pub(crate) fn retrainings(&self) -> f64 {
        let Experiment { groups, top, split, retrain, .. } = self.experiment;
        let winners = |choices: usize| (choices * top).min(self.configurations()) as f64;
        let validated = self.folds.iter().filter(|fold| !fold.validation.range().is_empty());
        let before_tests: usize = validated.map(|fold| fold.before_test().range().len()).sum();
        let rows = winners(groups.labels.len().max(1)) * before_tests as f64
            + winners(1) * split.all_rows(self.series).range().len() as f64;
        if *retrain { rows / self.folds[self.folds.len() - 1].training.range().len() as f64 } else { 0.0 }
    }

    /// The relative cost of that, if the winners cost as much as the mean configuration.
    pub(crate) fn retraining_work(&self) -> f64 {
        let last_fold: f64 = self.units_of(self.folds.len() - 1).map(|unit| self.work(unit)).sum();
        self.retrainings() * last_fold / self.configurations() as f64
    }

    /// How many threads can share this many networks like `config`.
    pub(crate) fn tasks_of(&self, config: usize, networks: usize, fold: usize) -> usize {
        networks.div_ceil(*self.networks_per_call(config, fold).end())
    }

    fn networks_per_call(&self, config: usize, fold: usize) -> RangeInclusive<usize> {
        let rows = self.folds[fold].training.range().len();
        bp::networks_per_call(&self.architecture(config), &self.config(config).training, rows)
    }

    /// Bundles depend on the experiment and the series alone, so every run and shard finds the same ones.
    fn bundled(&self) -> Vec<Vec<usize>> {
        let mut alike: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (number, config) in self.experiment.grid.configs.iter().enumerate() {
            let Config { recipe, hidden, activation, training, .. } = config;
            if self.recipes[*recipe].is_some() {
                let trainer = (training.algorithm, training.batch, training.precision);
                alike.entry((recipe, hidden, activation, trainer)).or_default().push(number);
            }
        }
        let work =
            |configs: &[usize]| configs.iter().map(|&config| self.work_of_config(config, 0)).sum::<f64>();
        let total = self.folds.len() as f64 * alike.values().map(|configs| work(configs)).sum::<f64>();
        let mut bundles: Vec<(f64, Vec<usize>)> = Vec::new();
        for configs in alike.values() {
            let per_network = work(configs) / (configs.len() * self.experiment.repeats) as f64;
            let stops_early = self.config(configs[0]).training.patience > 0;
            let largest = total * if stops_early { LARGEST_SHARE_STOPPING_EARLY } else { LARGEST_SHARE };
            let mut networks = FULL_BUNDLE;
            let smallest = SMALLEST_BUNDLE.max(*self.networks_per_call(configs[0], 0).start());
            while networks > smallest && networks as f64 * per_network > largest {
                networks /= 2;
            }
            let size = (networks / self.experiment.repeats).max(1);
            bundles.extend(configs.chunks(size).map(|bundle| (work(bundle), bundle.to_vec())));
        }
        bundles.sort_by(|a, b| b.0.total_cmp(&a.0));
        bundles.into_iter().map(|(_, bundle)| bundle).collect()
    }
}
