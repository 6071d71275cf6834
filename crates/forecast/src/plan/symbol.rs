//! One symbol's share of a design: its folds, the configurations that apply, and the units of work.

use std::sync::Arc;

use bp::Architecture;
use features::{Features, Fold, Inputs, Rows, Series, Training, Windows};
use words::Language;

use super::{
    applicable, range,
    units::{self, Unit},
};
use crate::{
    error::Refusal,
    note::Note,
    spec::{Config, Design},
};

/// The work on one series.
pub struct SymbolPlan<'a> {
    /// What is to be tried.
    pub design: &'a Design,
    /// The series' place in the panel.
    pub position: usize,
    /// What it is tried on.
    pub series: &'a Series,
    /// Oldest first.
    pub folds: Vec<Fold>,
    /// The steps of the overall forecast: the most that any configuration here has.
    pub steps: usize,
    /// The rows in a season, if the dates before the test give one.
    pub season: Option<usize>,
    /// What can be said before any training.
    pub notes: Vec<Note>,
    /// The grid's features as they apply to this series; none where they are skipped.
    features: Vec<Option<Arc<Features>>>,
    /// The families that apply, each with the size of its bundles.
    families: Vec<(&'a [usize], usize)>,
}

impl<'a> SymbolPlan<'a> {
    pub(super) fn new(design: &'a Design, position: usize, series: &'a Series) -> Result<Self, Refusal> {
        applicable::check_shape(series, &design.columns())?;
        let folds = design.spec().split.folds(series, design.spec().horizon);
        let folds =
            folds.map_err(|error| Refusal::new(format!("split.{}", error.field), error.cause, error.help))?;
        applicable::check_values(series, &folds[0])?;
        let constant = applicable::constant_columns(series, &folds[0]);
        let adapt =
            |features: &Arc<Features>| applicable::adapt(features.clone(), series, &folds[0], &constant);
        let features: Vec<_> = design.grid().features.iter().map(adapt).collect();
        if let (Err(obstacle), true) = (&features[0], features.iter().all(Result::is_err)) {
            let (setting, help) = obstacle.remedy();
            return Err(Refusal::new(setting, obstacle.text(Language::English), help));
        }
        let mut notes: Vec<Note> =
            constant.iter().map(|&column| Note::ConstantColumn(column.into())).collect();
        notes.extend(applicable::skip_notes(features.iter().filter_map(|features| features.as_ref().err())));
        let features: Vec<_> = features.into_iter().map(Result::ok).collect();
        let steps = features.iter().flatten().map(|features| features.steps).max().unwrap_or(1);

        let season = features::season(&series.dates[..folds[0].test.range().start - 1]);
        let mut plan =
            Self { design, position, series, folds, steps, season, notes, features, families: Vec::new() };
        let families = design.grid().families.iter().filter(|family| plan.applied(family[0]).is_some());
        let families = families.map(|family| (family.as_slice(), plan.architecture(family[0]))).collect();
        plan.families = units::bundled(design, families, plan.folds[0].training.range().len());
        let tried = plan.families.iter().map(|(family, _)| plan.config(family[0]));
        plan.notes.extend(range::warning(design.spec(), series, &plan.folds, tried));
        Ok(plan)
    }

    /// A configuration of the grid.
    pub fn config(&self, config: usize) -> &'a Config {
        &self.design.grid().configs[config]
    }

    /// The configurations that apply, in no order.
    pub fn configs(&self) -> impl Iterator<Item = usize> {
        self.families.iter().flat_map(|(family, _)| family.iter().copied())
    }

    fn applied(&self, config: usize) -> Option<&Features> {
        self.features[self.design.grid().features_of[config]].as_deref()
    }

    /// What one of [`Self::configs`] sees of this series.
    pub fn features(&self, config: usize) -> &Features {
        self.applied(config).expect("a skipped configuration is in no unit")
    }

    /// The network of one of [`Self::configs`].
    pub fn architecture(&self, config: usize) -> Architecture {
        self.config(config).architecture(self.features(config).shape())
    }

    /// The newest fold.
    pub fn last_fold(&self) -> &Fold {
        &self.folds[self.folds.len() - 1]
    }

    /// Every unit, roughly the costliest first.
    pub fn units(&self) -> impl Iterator<Item = Unit<'a>> {
        let folds = self.folds.len();
        self.bundles().flat_map(move |configs| (0..folds).rev().map(move |fold| Unit { fold, configs }))
    }

    /// The configurations of each unit of one fold.
    pub fn bundles(&self) -> impl Iterator<Item = &'a [usize]> {
        self.families.iter().flat_map(|(family, size)| family.chunks(*size))
    }

    /// Over all folds.
    pub fn networks(&self) -> usize {
        self.configs().count() * self.design.spec().repeats * self.folds.len()
    }

    /// The relative cost of a unit, if no network stops early.
    pub fn work(&self, Unit { fold, configs }: Unit) -> f64 {
        units::work(
            self.design,
            configs,
            &self.architecture(configs[0]),
            self.folds[fold].training.range().len(),
        )
    }

    /// How many times the last fold's training rows are learned again by the chosen configurations.
    pub fn retrainings(&self) -> f64 {
        let spec = self.design.spec();
        let winners = |choices: usize| (choices * spec.top).min(self.configs().count()) as f64;
        let validated = self.folds.iter().filter(|fold| !fold.validation.range().is_empty());
        let before_tests: usize = validated.map(|fold| fold.before_test().range().len()).sum();
        let rows = winners(self.design.groups().len().max(1)) * before_tests as f64
            + winners(1) * spec.split.all_rows(self.series).range().len() as f64;
        if spec.retrain { rows / self.last_fold().training.range().len() as f64 } else { 0.0 }
    }

    /// The relative cost of that, if the winners cost as much as the mean configuration.
    pub(crate) fn retraining_work(&self) -> f64 {
        let fold = self.folds.len() - 1;
        let last_fold: f64 =
            self.families.iter().map(|&(configs, _)| self.work(Unit { fold, configs })).sum();
        self.retrainings() * last_fold / self.configs().count() as f64
    }

    /// After selection: the note, if one of `chosen` is bounded and nobody was warned.
    pub(crate) fn range_note(&self, chosen: impl Iterator<Item = usize>) -> Option<Note> {
        let is_warned = self.notes.iter().any(|note| matches!(note, Note::OutsideTrainingRange { .. }));
        let bounded =
            chosen.map(|config| self.config(config)).find(|config| !is_warned && config.is_bounded())?;
        range::note(self.design.spec(), self.series, &self.folds, bounded.features.target)
    }

    /// Each set of features that applies.
    pub(crate) fn all_features(&self) -> impl Iterator<Item = &Features> {
        self.features.iter().flatten().map(Arc::as_ref)
    }

    pub(crate) fn inputs<'s>(&'s self, features: &'s Features) -> Inputs<'s> {
        Inputs::new(features, self.series).expect("the series has every column of the grid")
    }

    /// The windows to learn from in `rows`. Missing inputs can leave a sliding window with too few;
    /// it then reaches back to the first fold's rows, which are known to hold enough.
    pub(crate) fn training_windows(&self, inputs: &Inputs, rows: &Rows<Training>) -> Windows<Training> {
        let windows = inputs.training(rows);
        match windows.targets.len() / windows.output_count < applicable::fewest_windows(inputs.features()) {
            true => inputs.training(&rows.back_to(&self.folds[0].training)),
            false => windows,
        }
    }
}
