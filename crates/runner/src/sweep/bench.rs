//! One recipe on some rows of a series, ready to train any configuration that follows it.

use std::ops::Range;

use bp::{Job, Network, Samples, Trained, Training};
use features::{Fold, Inputs, Rows};

use crate::{model::Adapter, plan::Plan, store::Task};

/// The samples of one recipe, and the adapter that made them.
pub(crate) struct Workbench<'a> {
    plan: &'a Plan<'a>,
    config: usize,
    rows: Range<usize>,
    is_for_trials: bool,
    pub(crate) inputs: Inputs<'a>,
    pub(crate) adapter: Adapter,
    pub(crate) training: Samples,
    validation: Option<Samples>,
}

impl<'a> Workbench<'a> {
    /// To learn from `rows` to the last epoch. None if they hold no complete window.
    pub(crate) fn on_rows(plan: &'a Plan, config: usize, rows: &Rows<features::Training>) -> Option<Self> {
        let recipe = plan.recipe(config);
        let inputs = plan.inputs(recipe);
        let (adapter, training) = Adapter::fit(recipe, plan.training_windows(&inputs, rows))?;
        Some(Self {
            plan,
            config,
            rows: rows.range(),
            is_for_trials: false,
            inputs,
            adapter,
            training,
            validation: None,
        })
    }

    /// To learn from a fold's training rows, and stop early on its validation rows.
    pub(crate) fn on_fold(plan: &'a Plan, config: usize, fold: &Fold) -> Option<Self> {
        let bench = Self::on_rows(plan, config, &fold.training)?;
        Some(Self {
            validation: bench.adapter.validation_samples(bench.inputs.validation(&fold.validation)),
            is_for_trials: true,
            ..bench
        })
    }

    /// A repeat's start depends on the seed, its number and its shape: not on the rest of the grid.
    pub(crate) fn start(&self, config: usize, repeat: usize) -> Network {
        let (init, seed) = (self.plan.config(config).init, self.plan.experiment.seed);
        Network::random(&self.plan.architecture(config), init, &self.training, seed, repeat as u64)
    }

    /// A job for each repeat of `config`.
    pub(crate) fn jobs(&self, config: usize) -> impl Iterator<Item = Job> {
        let training: &Training = &self.plan.config(config).training;
        (0..self.plan.experiment.repeats)
            .map(move |repeat| Job { start: self.start(config, repeat), training: training.clone() })
    }

    /// Trains `jobs` on this thread, and tells `on_epochs` of the epochs as they are done.
    pub(super) fn train(&self, jobs: &[Job], mut on_epochs: impl FnMut(usize)) -> Vec<Trained> {
        bp::train_many_with(jobs, &self.training, self.validation.as_ref(), &mut |_, epochs| {
            on_epochs(epochs)
        })
        .expect("the jobs were checked with the grid, and are made for these samples")
    }

    /// The name under which a share of the jobs trained here is saved.
    pub(super) fn task(&self, number: usize) -> Task {
        Task {
            config: self.config,
            rows: (self.rows.start, self.rows.end),
            number,
            is_trial: self.is_for_trials,
        }
    }
}
