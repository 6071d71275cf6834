//! The configurations of the last fold, by their value of one key.

use std::collections::BTreeMap;

use forecast::{Config, Key, Outcome, Setting, TestedConfig};
use words::say;

use super::subject::Subject;
use crate::names;

impl<'a> Subject<'a> {
    pub(super) fn config(self, outcome: &Outcome) -> &'a Config {
        &self.study.design.grid().configs[outcome.config]
    }

    /// The keys that take several values.
    pub(super) fn varied(self) -> &'a [Key] {
        &self.study.design.grid().varied
    }

    /// The configurations that forecast every step, best first. A single-step one beside them has a
    /// lower error only because its task is easier.
    pub(super) fn comparable(self) -> impl Iterator<Item = &'a TestedConfig> {
        let steps = self.detail.choice.forecasts.steps;
        self.detail.configs.iter().filter(move |tested| self.config(&tested.outcome).features.steps == steps)
    }

    /// Says which configurations a figure or table leaves out, if any.
    pub(super) fn scope(self) -> String {
        let short = (self.comparable().count() < self.detail.configs.len()).then(|| {
            say!(
                self.language,
                "Single-step configurations are left out, as their errors cover fewer steps.",
                "单步预测的误差只含一步，不可比，故未列入。"
            )
        });
        self.language.paragraph(short.into_iter().chain([self.last_fold()]))
    }

    /// The values of a key: numbers in rising order, and else in grid order.
    pub(super) fn levels(self, key: Key) -> Vec<Level<'a>> {
        let mut levels = BTreeMap::new();
        for TestedConfig { outcome, .. } in self.comparable() {
            let value = self.config(outcome).setting(key);
            let label = value.as_ref().map_or(self.language.pick("n/a", "不适用").into(), |value| {
                names::value_label(value, self.language)
            });
            levels
                .entry(label.clone())
                .or_insert(Level { value, label, outcomes: Vec::new() })
                .outcomes
                .push(outcome);
        }
        let mut levels: Vec<Level> = levels.into_values().collect();
        levels.sort_by_cached_key(|level| {
            (level.value.is_none(), level.outcomes.iter().map(|each| each.config).min())
        });
        let size = |level: &Level| level.value.as_ref().and_then(Setting::number).unwrap_or(f64::INFINITY);
        levels.sort_by(|a, b| size(a).total_cmp(&size(b)));
        levels
    }
}

/// One value of a key, and the configurations that have it, best first.
pub(super) struct Level<'a> {
    value: Option<Setting>,
    pub(super) label: String,
    pub(super) outcomes: Vec<&'a Outcome>,
}

impl Level<'_> {
    pub(super) fn best_error(&self) -> Option<f64> {
        self.outcomes.iter().find_map(|outcome| outcome.validation_rmse)
    }
}
