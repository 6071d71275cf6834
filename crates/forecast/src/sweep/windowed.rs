//! Some rows of a series as a regression problem.

use bp::{Job, Network, Samples};
use features::{Domain, Fold, Inputs, Rows, Training, Validation};
use skill::moments::extent;

use crate::{model::Member, plan::SymbolPlan, regressor::Problem};

/// A plain network on levels still follows this share of its range beyond either end.
const OVERHANG: f64 = 0.01;

/// The windows that a configuration, and any other of its family, learns from.
pub(crate) struct Windowed<'a> {
    plan: &'a SymbolPlan<'a>,
    pub(crate) inputs: Inputs<'a>,
    pub(crate) problem: Problem,
    /// Tells these rows from any others of the series.
    pub(super) name: String,
    rows: Rows<Training>,
    range: Option<(f64, f64)>,
}

impl<'a> Windowed<'a> {
    /// To learn from `training`, and stop early on `validation`. None without a complete window.
    fn new(
        plan: &'a SymbolPlan,
        config: usize,
        inputs: Inputs<'a>,
        training: &Rows<Training>,
        validation: Option<&Rows<Validation>>,
    ) -> Option<Self> {
        let windows = plan.training_windows(&inputs, training);
        let range = extent(windows.targets.iter().copied()).filter(|_| plan.config(config).is_bounded());
        let range =
            range.map(|(least, most)| (least - OVERHANG * (most - least), most + OVERHANG * (most - least)));
        let name = format!("{config}-{:?}-{}", training.range(), validation.is_some());
        let validation = validation.map(|rows| inputs.validation(rows));
        let problem = Problem::new(plan.config(config).recipe, windows, validation)?;
        Some(Self { plan, inputs, problem, name, rows: training.clone(), range })
    }

    pub(crate) fn for_trials(plan: &'a SymbolPlan, config: usize, fold: &Fold) -> Option<Self> {
        Self::new(plan, config, plan.inputs(plan.features(config)), &fold.training, Some(&fold.validation))
    }

    /// To learn from `rows` again, after trials on the training rows of `fold`.
    pub(crate) fn for_retraining(
        plan: &'a SymbolPlan,
        config: usize,
        fold: &Fold,
        rows: &Rows<Training>,
    ) -> Option<Self> {
        Self::new(
            plan,
            config,
            plan.inputs(plan.features(config)).without_shocks(&fold.training, rows),
            rows,
            None,
        )
    }

    /// A job for each repeat of `config`.
    pub(crate) fn jobs(&self, config: usize) -> Vec<Job> {
        let spec = self.plan.design.spec();
        self.problem.jobs(self.plan.config(config), spec.repeats, spec.seed)
    }

    /// `networks` were trained here.
    pub(crate) fn member(&self, networks: Vec<Network>) -> Member {
        let (features, preprocessor) = (self.inputs.features().clone(), self.problem.preprocessor.clone());
        Member {
            features,
            preprocessor,
            range: self.range,
            domain: Some(Domain::new(&self.inputs, &self.rows)),
            networks,
        }
    }
}

impl SymbolPlan<'_> {
    /// The first repeat of one of [`Self::configs`], and the scaled samples of the last fold's training
    /// rows: what a check of the trainer needs. None if those rows hold no complete window.
    pub fn first_job(&self, config: usize) -> Option<(Job, Samples)> {
        let problem = Windowed::for_trials(self, config, self.last_fold())?.problem;
        Some((problem.jobs(self.config(config), 1, self.design.spec().seed).remove(0), problem.training))
    }
}
