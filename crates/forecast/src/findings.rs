//! What a run found: a verdict for every symbol, and the rest a symbol at a time.

use features::{Fold, Series};
use serde::{Deserialize, Serialize};
use skill::{Assessment, Forecasts, Intervals, Verdict};

use crate::{
    cache::{Cache, Records},
    conclude::{Choice, Concluded, Conclusion, SingleRepeats},
    error::{Refusal, Result},
    model::{Model, NextStep},
    note::Note,
    outcome::Candidate,
    plan::{Plan, SymbolPlan},
    select::{Selection, TestedConfig},
    sweep::read_fold,
};

/// The key of a symbol's [`Concluded`] among its records.
pub(crate) const CONCLUDED: &str = "concluded";

/// The three tests of one symbol. A p-value is none if it cannot be told.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PValues {
    /// The choice against the naive baselines.
    pub p_value: Option<f64>,
    /// The whole grid against them.
    pub p_value_grid: Option<f64>,
    /// The choice against the linear baseline.
    pub p_value_linear: Option<f64>,
}

/// One symbol's choice and verdict.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The symbol's place in [`Plan::symbols`].
    pub place: usize,
    /// Its name.
    pub symbol: String,
    /// The length of its series.
    pub rows: usize,
    /// Each fold's overall choice, best first.
    pub chosen: Vec<Vec<Candidate>>,
    /// The inputs of the last fold's best configuration.
    pub inputs: Vec<String>,
    /// The scores of the chosen forecast.
    pub assessment: Assessment,
    /// Corrected for the number of symbols.
    pub corrected: PValues,
    /// As if it had been run alone.
    pub uncorrected: PValues,
    /// Only for a forecast that wins before that correction.
    pub single_repeats: Option<SingleRepeats>,
    /// The share of test values inside their intervals, by step.
    pub coverage: Vec<Option<f64>>,
    /// The groups of which something survived.
    pub groups: Vec<GroupSummary>,
    /// What training and testing showed. [`SymbolPlan::notes`] came before.
    pub notes: Vec<Note>,
}

/// One group's choice.
#[derive(Clone, Debug)]
pub struct GroupSummary {
    /// Its place among the design's groups.
    pub group: usize,
    /// Its best configuration in the last fold.
    pub best: Candidate,
    /// The scores of its forecast.
    pub assessment: Assessment,
    /// Against the naive baselines, corrected for the numbers of groups and of symbols.
    pub p_value: Option<f64>,
}

impl Summary {
    pub(crate) fn new(place: usize, plan: &SymbolPlan, conclusion: Conclusion) -> Self {
        let Conclusion { selections, choice, groups, p_value_grid, single_repeats, intervals, notes, .. } =
            conclusion;
        let Choice { assessment, best, .. } = choice;
        let p_values =
            PValues { p_value: assessment.p_value, p_value_grid, p_value_linear: assessment.p_value_linear };
        let group = |Choice { group, best, assessment, .. }| {
            Some(GroupSummary { group: group?, best, p_value: assessment.p_value, assessment })
        };
        Self {
            place,
            symbol: plan.series.symbol.clone(),
            rows: plan.series.values.len(),
            chosen: selections.into_iter().map(|Selection { overall, .. }| overall).collect(),
            inputs: plan.features(best.config).input_names(),
            assessment,
            corrected: p_values,
            uncorrected: p_values,
            single_repeats,
            coverage: intervals.coverage,
            groups: groups.into_iter().filter_map(group).collect(),
            notes,
        }
    }

    /// Whether the forecast beats the random walk and every other naive baseline.
    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.corrected.p_value)
    }
}

/// One symbol's forecasts.
#[derive(Clone, Debug)]
pub struct Detail {
    /// Folds and forecasts index into it.
    pub series: Series,
    /// Oldest first.
    pub folds: Vec<Fold>,
    /// The configurations of the last fold, best first; single-step ones last if others reach further.
    pub configs: Vec<TestedConfig>,
    /// Over the whole grid.
    pub choice: Choice,
    /// In the order of [`Summary::groups`].
    pub groups: Vec<Choice>,
    /// Around the forecasts of `choice`.
    pub intervals: Intervals,
    /// The linear baseline's forecasts of the test period.
    pub linear: Option<Forecasts>,
    /// Past the last date.
    pub next: Vec<NextStep>,
}

/// The results of a whole run. Only the summaries are in memory; [`Self::open`] reads the rest from the cache.
pub struct Findings<'a> {
    /// What was run, and which series were refused.
    pub plan: Plan<'a>,
    /// Every symbol that was forecast, in the panel's order.
    pub symbols: Vec<Summary>,
    /// The symbols of which no configuration survived.
    pub failed: Vec<(&'a Series, Refusal)>,
    /// How many networks the search trained.
    pub networks: usize,
    /// How many of them diverged.
    pub diverged: usize,
    pub(crate) cache: &'a dyn Cache,
}

impl Findings<'_> {
    /// Corrects the p-values, now that the number of tests is known.
    pub(crate) fn correct(&mut self) {
        let symbols = &mut self.symbols;
        holm(symbols.iter_mut().map(|symbol| &mut symbol.corrected.p_value));
        holm(symbols.iter_mut().map(|symbol| &mut symbol.corrected.p_value_grid));
        holm(symbols.iter_mut().map(|symbol| &mut symbol.corrected.p_value_linear));
        holm(symbols.iter_mut().flat_map(|symbol| &mut symbol.groups).map(|group| &mut group.p_value));
    }

    /// All that was found of the symbol at this place in [`Plan::symbols`].
    pub fn open(&self, place: usize) -> Result<SymbolFindings<'_>> {
        let plan = &self.plan.symbols[place];
        Ok(SymbolFindings { plan, records: self.cache.open(&plan.position.to_string())? })
    }
}

fn holm<'a>(p_values: impl Iterator<Item = &'a mut Option<f64>>) {
    let p_values: Vec<&mut Option<f64>> = p_values.collect();
    let corrected = skill::holm(&p_values.iter().map(|p_value| **p_value).collect::<Vec<_>>());
    p_values.into_iter().zip(corrected).for_each(|(p_value, corrected)| *p_value = corrected);
}

/// One symbol's share of the cache.
pub struct SymbolFindings<'a> {
    plan: &'a SymbolPlan<'a>,
    records: Box<dyn Records>,
}

impl SymbolFindings<'_> {
    /// Every configuration of one fold with its trials, in the grid's order.
    pub fn configs(&self, fold: usize) -> Result<Vec<TestedConfig>> {
        Ok(read_fold(self.plan, &*self.records, fold)?.configs)
    }

    /// Its forecasts and its model; none if it [failed](Findings::failed).
    pub fn forecasts(&self) -> Result<Option<(Detail, Model)>> {
        let Self { plan, records } = self;
        let Some(conclusion) = records.read::<Concluded>(CONCLUDED)?.conclusion else { return Ok(None) };
        let Conclusion { choice, groups, linear, intervals, model, next, .. } = conclusion;
        let mut configs = self.configs(plan.folds.len() - 1)?;
        let is_short = |tested: &TestedConfig| plan.features(tested.outcome.config).steps < plan.steps;
        configs.sort_by(|a, b| {
            is_short(a).cmp(&is_short(b)).then(a.outcome.candidate().rank(&b.outcome.candidate()))
        });
        let (series, folds) = (plan.series.clone(), plan.folds.clone());
        Ok(Some((Detail { series, folds, configs, choice, groups, intervals, linear, next }, model)))
    }
}
