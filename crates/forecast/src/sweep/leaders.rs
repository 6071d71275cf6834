//! The weights of the configurations that lead so far, so that the winners need not be trained twice.

use std::{collections::BTreeMap, sync::Mutex};

use super::trials::Tried;
use crate::{cache::locked, outcome::Candidate, plan::Pool, select::Selection};

/// The most weights to keep of one configuration, over its repeats and all folds.
const MOST_WEIGHTS: usize = 4_000_000;

/// For each fold, what selection would choose from the units seen so far. Whatever it lacks, after a
/// resumed or sharded sweep, is trained again to the same bits.
pub(crate) struct Leaders(Vec<Mutex<ByConfig>>);

type ByConfig = BTreeMap<usize, (Candidate, Tried)>;

impl Leaders {
    pub(crate) fn new(pool: &Pool) -> Self {
        Self(pool.folds.iter().map(|_| Mutex::default()).collect())
    }

    /// Takes in a unit's survivors, and drops every network that can no longer be chosen.
    pub(crate) fn offer(&self, pool: &Pool, fold: usize, mut survivors: Vec<(Candidate, Tried)>) {
        let folds = pool.folds.len();
        if fold + 1 < folds {
            survivors.retain(|(_, Tried { repeats, .. })| {
                repeats[0].network.weights().len() * repeats.len() <= MOST_WEIGHTS / folds
            });
            // Only the last fold's curves are drawn.
            survivors
                .iter_mut()
                .flat_map(|(_, tried)| &mut tried.repeats)
                .for_each(|repeat| repeat.curve = Vec::new());
        }
        let mut leaders = locked(&self.0[fold]);
        leaders.extend(survivors.into_iter().map(|survivor| (survivor.0.config, survivor)));
        let candidates = leaders.values().map(|(candidate, _)| *candidate).collect();
        let chosen = Selection::new(pool, fold, candidates).configs();
        leaders.retain(|config, _| chosen.contains(config));
    }

    pub(crate) fn take(&self, fold: usize, config: usize) -> Option<Tried> {
        locked(&self.0[fold]).remove(&config).map(|(_, tried)| tried)
    }
}
