//! Some rows of a series as a regression problem.

use bp::{Job, Network, Samples};
use features::{Fold, Inputs, Rows, Training, Validation};
use skill::moments::extent;

use crate::{model::Member, plan::SymbolPlan, regressor::Problem};

/// The windows that a configuration, and any other of its family, learns from.
pub(crate) struct Windowed<'a> {
    plan: &'a SymbolPlan<'a>,
    pub(crate) inputs: Inputs<'a>,
    pub(crate) problem: Problem,
    /// Tells these rows from any others of the series.
    pub(super) name: String,
    range: Option<(f64, f64)>,
}

impl<'a> Windowed<'a> {
    /// To learn from `training`, and stop early on `validation`. None without a complete window.
    pub(crate) fn new(
        plan: &'a SymbolPlan,
        config: usize,
        training: &Rows<Training>,
        validation: Option<&Rows<Validation>>,
    ) -> Option<Self> {
        let inputs = plan.inputs(plan.features(config));
        let windows = plan.training_windows(&inputs, training);
        let range = extent(windows.targets.iter().copied()).filter(|_| plan.config(config).is_bounded());
        let name = format!("{config}-{:?}-{}", training.range(), validation.is_some());
        let validation = validation.map(|rows| inputs.validation(rows));
        let problem = Problem::new(plan.config(config).recipe, windows, validation)?;
        Some(Self { plan, inputs, problem, name, range })
    }

    pub(crate) fn for_trials(plan: &'a SymbolPlan, config: usize, fold: &Fold) -> Option<Self> {
        Self::new(plan, config, &fold.training, Some(&fold.validation))
    }

    /// A job for each repeat of `config`.
    pub(crate) fn jobs(&self, config: usize) -> Vec<Job> {
        let spec = self.plan.design.spec();
        self.problem.jobs(self.plan.config(config), spec.repeats, spec.seed)
    }

    /// `networks` were trained here.
    pub(crate) fn member(&self, networks: Vec<Network>) -> Member {
        let (features, preprocessor) = (self.inputs.features().clone(), self.problem.preprocessor.clone());
        Member { features, preprocessor, range: self.range, networks }
    }
}

impl SymbolPlan<'_> {
    /// The first repeat of one of [`Self::configs`], and the scaled samples of the last fold's training
    /// rows: what a check of the trainer needs. None if those rows hold no complete window.
    pub fn first_job(&self, config: usize) -> Option<(Job, Samples)> {
        let problem = Windowed::new(self, config, &self.last_fold().training, None)?.problem;
        Some((problem.jobs(self.config(config), 1, self.design.spec().seed).remove(0), problem.training))
    }
}
