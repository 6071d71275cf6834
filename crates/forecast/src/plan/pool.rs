//! The symbols that share their networks: their folds, the configurations that apply, and the units of work.

use std::{collections::BTreeSet, sync::Arc};

use bp::Architecture;
use features::{Features, Fold, Inputs, PanelMeans, Series};

use super::{
    applicable, range,
    symbol::SymbolPlan,
    units::{self, Unit},
};
use crate::{
    error::Refusal,
    note::Note,
    spec::{Config, Design, Top},
};

/// With more window values than this, only one set of windows is in memory at a time.
const LARGE: usize = 30_000_000;

/// The work on one series, or under `pooled` on all.
pub struct Pool<'a> {
    /// What is to be tried.
    pub design: &'a Design,
    /// Its first series' place in the panel.
    pub position: usize,
    /// In the panel's order.
    pub symbols: Vec<SymbolPlan<'a>>,
    /// Of all its symbols' dates together, oldest first.
    pub folds: Vec<Fold>,
    /// The steps of the overall forecast: the most that any configuration here has.
    pub steps: usize,
    /// What can be said before any training.
    pub notes: Vec<Note>,
    pub(crate) means: Arc<PanelMeans>,
    features: applicable::Adapted,
    /// The families that apply, each with the size of its bundles.
    families: Vec<(&'a [usize], usize)>,
    /// Each fold's training rows, over all symbols.
    training_rows: Vec<usize>,
}

impl<'a> Pool<'a> {
    /// The split is by date, so that no symbol is learnt from while another is tested.
    pub(super) fn new(
        design: &'a Design,
        position: usize,
        series: &[&'a Series],
        means: Arc<PanelMeans>,
    ) -> Result<Self, Refusal> {
        let (spec, mut calendar) = (design.spec(), BTreeSet::new());
        series.iter().for_each(|series| calendar.extend(series.dates.iter().copied()));
        let calendar = Vec::from_iter(calendar);
        if std::mem::discriminant(&calendar[0]) != std::mem::discriminant(&calendar[calendar.len() - 1]) {
            let cause = "the symbols have no calendar in common: some have days, times or row numbers, and others not";
            return Err(Refusal::new("network.pooled", cause, "pool symbols of one frequency"));
        }
        let folds = spec.split.folds(&calendar, spec.horizon);
        let folds =
            folds.map_err(|error| Refusal::new(format!("split.{}", error.field), error.cause, error.help))?;
        let plan = |&series: &&'a Series| {
            SymbolPlan::new(series, folds.iter().map(|fold| fold.on(&calendar, &series.dates)).collect())
        };
        let symbols = Vec::from_iter(series.iter().map(plan));
        let (features, notes) = applicable::adapted(&design.grid().features, &symbols, &means)?;
        let steps = features.iter().flatten().map(|features| features.steps).max().unwrap_or(1);
        let rows_of =
            |fold: usize| symbols.iter().map(|symbol| symbol.folds[fold].training.range().len()).sum();
        let training_rows = (0..folds.len()).map(rows_of).collect();

        let families = Vec::new();
        let mut pool =
            Self { design, position, symbols, folds, steps, notes, means, features, families, training_rows };
        let families = design.grid().families.iter().filter(|family| pool.applied(family[0]).is_some());
        let families = families.map(|family| (family.as_slice(), pool.architecture(family[0]))).collect();
        pool.families = units::bundled(design, families, pool.training_rows[0]);
        let tried = pool.families.iter().map(|(family, _)| pool.config(family[0]));
        pool.notes.extend(range::warning(spec, &pool.symbols[0], tried));
        Ok(pool)
    }

    /// Its symbol, or `pooled`.
    pub fn name(&self) -> &'a str {
        if self.design.spec().pooled { "pooled" } else { &self.symbols[0].series.symbol }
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

    /// What one of [`Self::configs`] sees of a series here.
    pub fn features(&self, config: usize) -> &Features {
        self.applied(config).expect("a skipped configuration is in no unit")
    }

    /// The network of one of [`Self::configs`].
    pub fn architecture(&self, config: usize) -> Architecture {
        self.config(config).architecture(self.features(config).shape())
    }

    /// The rows of some part of a fold, over all symbols.
    pub fn rows(&self, fold: usize, part: impl Fn(&Fold) -> std::ops::Range<usize>) -> usize {
        self.symbols.iter().map(|symbol| part(&symbol.folds[fold]).len()).sum()
    }

    /// Those of a fold's training rows.
    pub fn training_rows(&self, fold: usize) -> usize {
        self.training_rows[fold]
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
        units::work(self.design, configs, &self.architecture(configs[0]), self.training_rows[fold])
    }

    /// The most configurations in a choice.
    pub fn top(&self) -> usize {
        let can_rank = self.folds[0].validation.range().len() >= skill::minimum_origins(self.steps);
        match self.design.spec().top {
            Top::Best(count) => count,
            Top::Auto if can_rank => Top::USUAL,
            Top::Auto => self.design.grid().configs.len(),
        }
    }

    /// Whether the choice learns again before it forecasts the test rows of a fold, and before it forecasts past the end.
    pub(crate) fn retrains(&self) -> (bool, bool) {
        let (spec, last) = (self.design.spec(), &self.folds[self.folds.len() - 1]);
        (spec.retrains(), spec.retrain && last.all_rows() != last.training)
    }

    /// How many times the last fold's training rows are learned again by the chosen configurations.
    pub fn retrainings(&self) -> f64 {
        let (last, (for_tests, for_next)) = (self.folds.len() - 1, self.retrains());
        let winners = |choices: usize| (choices * self.top()).min(self.configs().count());
        let before_tests: usize =
            (0..=last).map(|fold| self.rows(fold, |fold| fold.before_test().range())).sum();
        let rows = usize::from(for_tests) * winners(self.design.groups().len().max(1)) * before_tests
            + usize::from(for_next) * winners(1) * self.rows(last, |fold| fold.all_rows().range());
        rows as f64 / self.training_rows[last] as f64
    }

    /// The relative cost of that, if the winners cost as much as the mean configuration.
    pub(crate) fn retraining_work(&self) -> f64 {
        let fold = self.folds.len() - 1;
        let last_fold: f64 =
            self.families.iter().map(|&(configs, _)| self.work(Unit { fold, configs })).sum();
        self.retrainings() * last_fold / self.configs().count() as f64
    }

    /// Whether its windows are so many that threads should share one set, and not each make their own.
    pub fn is_large(&self) -> bool {
        let width =
            self.all_features().map(|features| features.input_count() + features.output_count()).max();
        self.training_rows[self.folds.len() - 1] * width.unwrap_or(0) > LARGE
    }

    /// How many items that each make windows go to one thread, so that a large pool makes one set at a time.
    pub(crate) fn at_a_time(&self) -> usize {
        if self.is_large() { usize::MAX } else { 1 }
    }

    /// After selection: the note, if one of `chosen` is bounded and nobody was warned.
    pub(crate) fn range_note(&self, chosen: impl Iterator<Item = usize>) -> Option<Note> {
        let is_warned = self.notes.iter().any(|note| matches!(note, Note::OutsideTrainingRange { .. }));
        let bounded =
            chosen.map(|config| self.config(config)).find(|config| !is_warned && config.is_bounded())?;
        range::note(self.design.spec(), &self.symbols[0], bounded.features.target)
    }

    /// Each set of features that applies.
    pub(crate) fn all_features(&self) -> impl Iterator<Item = &Features> {
        self.features.iter().flatten().map(Arc::as_ref)
    }

    pub(crate) fn inputs<'s>(&self, features: &'s Features, symbol: &'s SymbolPlan) -> Inputs<'s> {
        Inputs::new(features, symbol.series, &self.means).expect("the series has every column of the grid")
    }

    /// Whether so many windows are too few to learn from.
    pub(crate) fn are_too_few(features: &Features, windows: usize) -> bool {
        windows < applicable::fewest_windows(features)
    }
}
