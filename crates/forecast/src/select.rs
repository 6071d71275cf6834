//! Choosing configurations, by their validation error and nothing else.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{
    outcome::{Candidate, Outcome},
    plan::Pool,
    spec::Combine,
};

/// On `n` validation forecasts, chance seldom puts one RMSE above another by more than this over `√n` of it.
const CLEARLY_WORSE: f64 = 3.0;

/// A configuration's errors on one fold's test rows, before retraining.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TestErrors {
    /// None if a repeat diverged, or without a test.
    pub(crate) rmse: Option<f64>,
    /// For the test over the whole grid, symbol by symbol.
    pub(crate) compact: Vec<Vec<f32>>,
}

/// An outcome with its test errors, which nothing can read until [`select`] has chosen among its fold.
#[derive(Serialize, Deserialize)]
pub(crate) struct Sealed {
    pub(crate) outcome: Outcome,
    test: TestErrors,
}

impl Sealed {
    pub(crate) fn new(outcome: Outcome, test: TestErrors) -> Self {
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
    pub(crate) fn new(pool: &Pool, fold: usize, mut candidates: Vec<Candidate>) -> Self {
        candidates.sort_by(Candidate::rank);
        let (design, spec) = (pool.design, pool.design.spec());
        let (mut overall, mut groups) = (Vec::new(), vec![Vec::new(); design.groups().len()]);
        for candidate in candidates {
            let steps = pool.features(candidate.config).steps;
            // Forecasts that overlap share their luck.
            let independent = pool.folds[fold].validation.range().len() as f64 / steps as f64;
            let is_clearly_worse = |best: &Candidate| {
                let limit =
                    best.validation_rmse.map(|rmse| rmse * (1.0 + CLEARLY_WORSE / independent.sqrt()));
                spec.combine == Combine::Robust && candidate.validation_rmse > limit
            };
            let group = design.group_of(candidate.config).map(|group| &mut groups[group]);
            for choice in group.into_iter().chain((steps == pool.steps).then_some(&mut overall)) {
                if choice.len() < pool.top() && !choice.first().is_some_and(is_clearly_worse) {
                    choice.push(candidate);
                }
            }
        }
        Self { overall, groups }
    }

    /// A group's choice, or else the overall one.
    pub(crate) fn of(&self, group: Option<usize>) -> &[Candidate] {
        group.map_or(&self.overall, |group| &self.groups[group])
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
    /// The compact test errors of each configuration.
    pub(crate) errors: Vec<(usize, Vec<Vec<f32>>)>,
}

/// Chooses among all of a fold's outcomes, and only then unseals them.
pub(crate) fn select(pool: &Pool, fold: usize, mut sealed: Vec<Sealed>) -> Selected {
    sealed.sort_by_key(|sealed| sealed.outcome.config);
    let survivors = sealed.iter().filter_map(|sealed| sealed.outcome.survivor());
    let selection = Selection::new(pool, fold, survivors.collect());
    let chosen: BTreeSet<usize> = selection.overall.iter().map(|candidate| candidate.config).collect();
    let (mut configs, mut errors) = (Vec::new(), Vec::new());
    for Sealed { outcome, test } in sealed {
        let (test_rmse, is_chosen) = (test.rmse, chosen.contains(&outcome.config));
        errors.push((outcome.config, test.compact));
        configs.push(TestedConfig { outcome, test_rmse, is_chosen });
    }
    Selected { selection, configs, errors }
}
