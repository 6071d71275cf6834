//! The weights of the configurations that lead so far, so that the winners need not be trained twice.

use std::{collections::BTreeMap, sync::Mutex};

use bp::Trained;

use super::Outcome;
use crate::{
    plan::Plan,
    select::{Selection, Standing},
};

/// The most weights to keep of one configuration, over its repeats and all folds.
const MOST_WEIGHTS: usize = 4_000_000;

/// For each fold, what selection would choose from the units seen so far. A cache only: whatever it
/// lacks, after a resumed or sharded sweep, is trained again to the same bits.
pub(crate) struct Leaders(Vec<Mutex<ByConfig>>);

type ByConfig = BTreeMap<usize, (Standing, Vec<Trained>)>;

impl Leaders {
    pub(crate) fn new(plan: &Plan) -> Self {
        Self(plan.folds.iter().map(|_| Mutex::default()).collect())
    }

    /// Takes in a unit's results, and drops every network that can no longer be chosen.
    pub(crate) fn offer(&self, plan: &Plan, fold: usize, mut results: Vec<(Outcome, Vec<Trained>)>) {
        let (folds, repeats) = (plan.folds.len(), plan.experiment.repeats);
        if fold + 1 < folds {
            results
                .retain(|(_, trained)| trained[0].network.weights().len() * repeats <= MOST_WEIGHTS / folds);
            // Only the last fold's curves are drawn.
            results.iter_mut().flat_map(|(_, trained)| trained).for_each(|repeat| repeat.curve = Vec::new());
        }
        let mut leaders = self.0[fold].lock().expect("no thread panics");
        let survivors = results
            .into_iter()
            .filter_map(|(outcome, trained)| Some((outcome.config, (outcome.survivor()?, trained))));
        leaders.extend(survivors);
        let chosen =
            Selection::new(plan, leaders.values().map(|(standing, _)| *standing).collect()).configs();
        leaders.retain(|config, _| chosen.contains(config));
    }

    pub(crate) fn take(&self, fold: usize, config: usize) -> Option<Vec<Trained>> {
        self.0[fold].lock().expect("no thread panics").remove(&config).map(|(_, trained)| trained)
    }
}
