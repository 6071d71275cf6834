//! From a chosen configuration to the networks that forecast.

use bp::{Job, Stop, Trained};
use features::{Rows, Training};

use crate::{
    model::{Member, Vote},
    plan::Plan,
    sweep::{Leaders, Watch, Workbench},
};

/// A chosen configuration in one fold.
pub(super) struct Winner {
    pub(super) config: usize,
    /// Its repeats as the sweep left them; in the last fold only.
    pub(super) trials: Vec<Trained>,
    /// From before retraining, so that no validation row was fitted; in the first fold only.
    pub(super) validation: Vote,
    pub(super) test: Vote,
    /// What gave the test forecasts; it has networks in the last fold only.
    pub(super) member: Member,
    pub(super) retraining_failed: bool,
    /// The test origins at which it lacks an input.
    pub(super) incomplete: Vec<usize>,
}

impl Winner {
    pub(super) fn new(
        plan: &Plan,
        fold_number: usize,
        config: usize,
        leaders: &Leaders,
        watch: &Watch,
    ) -> Self {
        let fold = &plan.folds[fold_number];
        let bench = Workbench::on_fold(plan, config, fold).expect("it was trained on these rows");
        let replay = || watch.train(&bench, &bench.jobs(config).collect::<Vec<_>>());
        let mut trials = leaders.take(fold_number, config).unwrap_or_else(replay);
        let networks = trials.iter().map(|trial| trial.network.clone()).collect();
        let tried = Member { adapter: bench.adapter.clone(), networks };
        let steps = tried.adapter.features.steps;
        let mut validation = tried.forecast(&bench.inputs, fold.validation.origins(steps));
        let retrains = plan.experiment.retrain && !fold.validation.range().is_empty();
        let retrained =
            if retrains { retrain(plan, config, &trials, &fold.before_test(), watch) } else { None };
        let retraining_failed = retrains && retrained.is_none();
        let mut member = retrained.unwrap_or(tried);
        let test = member.forecast(&bench.inputs, fold.test_origins(steps));
        let incomplete =
            test.forecasts.origins().filter(|&origin| !bench.inputs.is_complete(origin)).collect();
        // So that memory does not grow with the folds.
        if fold_number + 1 < plan.folds.len() {
            (trials, member.networks) = (Vec::new(), Vec::new());
        }
        if fold_number > 0 {
            validation.forecasts.values = Vec::new();
        }
        Self { config, trials, validation, test, member, retraining_failed, incomplete }
    }

    /// The member that forecasts past the last date; none if retraining fails.
    pub(super) fn on_all_rows(&self, plan: &Plan, watch: &Watch) -> Option<Member> {
        match plan.experiment.retrain {
            true => {
                retrain(plan, self.config, &self.trials, &plan.experiment.split.all_rows(plan.series), watch)
            }
            false => Some(self.member.clone()),
        }
    }
}

/// Trains each repeat on `rows`, from its own start, for as many epochs as were best in its trial.
fn retrain(
    plan: &Plan,
    config: usize,
    trials: &[Trained],
    rows: &Rows<Training>,
    watch: &Watch,
) -> Option<Member> {
    let bench = Workbench::on_rows(plan, config, rows)?;
    let mut jobs: Vec<Job> = bench.jobs(config).collect();
    for (Job { training, .. }, trial) in jobs.iter_mut().zip(trials) {
        (training.epochs, training.patience, training.goal) = (trial.best_epoch, 0, 0.0);
    }
    let survivor = |trained: Trained| (trained.stop != Stop::Diverged).then_some(trained.network);
    let networks = watch.train(&bench, &jobs).into_iter().map(survivor).collect::<Option<_>>()?;
    Some(Member { adapter: bench.adapter, networks })
}
