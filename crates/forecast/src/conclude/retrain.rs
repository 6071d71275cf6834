//! From a chosen configuration to the networks that forecast.

use bp::{Job, Stop, Trained};
use features::{Inputs, Rows, Training};

use crate::{
    error::Result,
    model::Member,
    plan::SymbolPlan,
    sweep::{Leaders, Step, Windowed},
};

/// A chosen configuration as the sweep left it in one fold.
pub(super) struct Chosen<'a> {
    plan: &'a SymbolPlan<'a>,
    fold: usize,
    config: usize,
    pub(super) inputs: Inputs<'a>,
    pub(super) repeats: Vec<Trained>,
    /// Of those repeats, which fitted no validation row.
    pub(super) member: Member,
}

impl<'a> Chosen<'a> {
    pub(super) fn new(
        plan: &'a SymbolPlan,
        fold: usize,
        config: usize,
        leaders: &Leaders,
        step: &Step,
    ) -> Result<Self> {
        let rows =
            Windowed::for_trials(plan, config, &plan.folds[fold]).expect("it was trained on these rows");
        let repeats = leaders.take(fold, config).map_or_else(|| step.train(&rows, &rows.jobs(config)), Ok)?;
        let member = rows.member(repeats.iter().map(|repeat| repeat.network.clone()).collect());
        Ok(Self { plan, fold, config, inputs: rows.inputs, repeats, member })
    }

    /// Trains each repeat on `rows`, from its own start, for as many epochs as were best in its trial.
    /// None if one diverges, or the rows hold no window.
    pub(super) fn retrained(&self, rows: &Rows<Training>, step: &Step) -> Result<Option<Member>> {
        let Some(rows) = Windowed::for_retraining(self.plan, self.config, &self.plan.folds[self.fold], rows)
        else {
            return Ok(None);
        };
        let mut jobs = rows.jobs(self.config);
        for (Job { training, .. }, trial) in jobs.iter_mut().zip(&self.repeats) {
            (training.epochs, training.patience, training.goal) = (trial.best_epoch, 0, 0.0);
        }
        let survivor = |trained: Trained| (trained.stop != Stop::Diverged).then_some(trained.network);
        let networks: Option<_> = step.train(&rows, &jobs)?.into_iter().map(survivor).collect();
        Ok(networks.map(|networks| rows.member(networks)))
    }
}
