//! Choosing configurations, by their validation error and nothing else.

use std::{cmp::Ordering, collections::BTreeSet};

use serde::{Deserialize, Serialize};

use crate::plan::Plan;

/// All that selection sees of a configuration.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub(crate) config: usize,
    /// None if it diverged, or without validation rows, when it is the only one.
    pub(crate) validation_rmse: Option<f64>,
}

/// Best first; a tie goes to the earlier configuration.
pub(crate) fn ranking(a: &Standing, b: &Standing) -> Ordering {
    let error = |standing: &Standing| standing.validation_rmse.unwrap_or(f64::INFINITY);
    error(a).total_cmp(&error(b)).then(a.config.cmp(&b.config))
}

/// One fold's choices, each best first. A choice is empty if nothing in it survived.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Selection {
    /// From the whole grid, among the configurations that forecast every step.
    pub(crate) overall: Vec<Standing>,
    /// From each group of `select.by`.
    pub(crate) groups: Vec<Vec<Standing>>,
}

impl Selection {
    /// Chooses among the configurations that survived.
    pub(crate) fn new(plan: &Plan, mut standings: Vec<Standing>) -> Self {
        let (experiment, steps) = (plan.experiment, plan.steps());
        standings.sort_by(ranking);
        let (mut overall, mut groups) = (Vec::new(), vec![Vec::new(); experiment.groups.labels.len()]);
        for standing in standings {
            let group = experiment.groups.of(standing.config).map(|group| &mut groups[group]);
            let is_full_length = plan.recipe(standing.config).features.steps == steps;
            for choice in group.into_iter().chain(is_full_length.then_some(&mut overall)) {
                choice.extend((choice.len() < experiment.top).then_some(standing));
            }
        }
        Self { overall, groups }
    }

    /// Every configuration that some choice holds, each once.
    pub(crate) fn configs(&self) -> BTreeSet<usize> {
        self.overall.iter().chain(self.groups.iter().flatten()).map(|standing| standing.config).collect()
    }

    pub(crate) fn is_chosen(&self, config: usize) -> bool {
        self.overall.iter().any(|standing| standing.config == config)
    }
}
