//! Choosing configurations, by their validation error and nothing else.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{
    outcome::{Candidate, Outcome},
    spec::Design,
};

/// A configuration's errors on one fold's test rows, before retraining.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TestErrors {
    pub(crate) rmse: f64,
    /// For the test over the whole grid.
    pub(crate) compact: Vec<f32>,
}

/// An outcome with its test errors, which nothing can read until [`select`] has chosen among its fold.
#[derive(Serialize, Deserialize)]
pub(crate) struct Sealed {
    pub(crate) outcome: Outcome,
    /// None if a repeat diverged.
    test: Option<TestErrors>,
}

impl Sealed {
    pub(crate) fn new(outcome: Outcome, test: Option<TestErrors>) -> Self {
        Self { outcome, test }
    }
}

/// A configuration in one fold, once the choice is made.
#[derive(Clone, Debug)]
pub struct TestedConfig {
    /// Its trials and validation error.
    pub outcome: Outcome,
    /// Before retraining; none if a repeat diverged.
    pub test_rmse: Option<f64>,
    /// Whether it is in the overall choice.
    pub is_chosen: bool,
}

/// One fold's choices, each best first. A choice is empty if nothing in it survived.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Selection {
    /// From the whole grid, among the configurations that forecast every step.
    pub overall: Vec<Candidate>,
    /// From each group.
    pub groups: Vec<Vec<Candidate>>,
}

impl Selection {
    /// The overall choice is among those that forecast `steps` steps.
    pub(crate) fn new(design: &Design, steps: usize, mut candidates: Vec<Candidate>) -> Self {
        candidates.sort_by(Candidate::rank);
        let (mut overall, mut groups) = (Vec::new(), vec![Vec::new(); design.groups().len()]);
        for candidate in candidates {
            let group = design.group_of(candidate.config).map(|group| &mut groups[group]);
            let is_full_length = design.grid().configs[candidate.config].features.steps == steps;
            for choice in group.into_iter().chain(is_full_length.then_some(&mut overall)) {
                choice.extend((choice.len() < design.spec().top).then_some(candidate));
            }
        }
        Self { overall, groups }
    }

    /// Every configuration that some choice holds, each once.
    pub(crate) fn configs(&self) -> BTreeSet<usize> {
        self.overall.iter().chain(self.groups.iter().flatten()).map(|candidate| candidate.config).collect()
    }
}

/// A fold whose choice is made.
pub(crate) struct Selected {
    pub(crate) selection: Selection,
    /// In the grid's order.
    pub(crate) configs: Vec<TestedConfig>,
    /// The compact test errors of each configuration that has any.
    pub(crate) errors: Vec<(usize, Vec<f32>)>,
}

/// Chooses among all of a fold's outcomes, and only then unseals them.
pub(crate) fn select(design: &Design, steps: usize, mut fold: Vec<Sealed>) -> Selected {
    fold.sort_by_key(|sealed| sealed.outcome.config);
    let survivors = fold.iter().filter_map(|sealed| sealed.outcome.survivor());
    let selection = Selection::new(design, steps, survivors.collect());
    let chosen: BTreeSet<usize> = selection.overall.iter().map(|candidate| candidate.config).collect();
    let (mut configs, mut errors) = (Vec::new(), Vec::new());
    for Sealed { outcome, test } in fold {
        let (test_rmse, is_chosen) = (test.as_ref().map(|test| test.rmse), chosen.contains(&outcome.config));
        errors.extend(test.map(|test| (outcome.config, test.compact)));
        configs.push(TestedConfig { outcome, test_rmse, is_chosen });
    }
    Selected { selection, configs, errors }
}
