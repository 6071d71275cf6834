//! What a run found: a verdict for every symbol, and the rest a symbol at a time.

use features::{Date, Features, Fold, Series};
use serde::{Deserialize, Serialize};
use skill::{Assessment, Benchmarks, Duel, Forecasts, Intervals, PanelScores, Trading, Verdict};

use crate::{
    cache::{Cache, Records},
    conclude::{Choice, Concluded, Conclusion, Judged, SingleRepeats},
    error::{Refusal, Result},
    model::{Model, NextStep},
    note::Note,
    outcome::Candidate,
    plan::{Plan, Pool, SymbolPlan},
    portrait::Portrait,
    select::TestedConfig,
    sweep::read_fold,
};

/// The key of a pool's [`Concluded`] among its records.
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
    /// The place of its pool in [`Plan::pools`].
    pub pool: usize,
    /// Its own place in that pool.
    pub place: usize,
    /// Its name.
    pub symbol: String,
    /// The length of its series.
    pub rows: usize,
    /// Each fold's overall choice, best first.
    pub chosen: Vec<Vec<Candidate>>,
    /// What the last fold's best configuration sees.
    pub features: Features,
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
    /// The choice against each rival, with p-values corrected for the numbers of rivals and of symbols.
    pub rivals: Vec<(String, Duel)>,
    /// What training and testing showed. [`Pool::notes`] came before.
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
    pub(crate) fn new((pool, place): (usize, usize), plan: &Pool, conclusion: &Conclusion) -> Self {
        let (series, judged) = (plan.symbols[place].series, &conclusion.symbols[place]);
        let Judged {
            choice: Choice { assessment, best, .. },
            groups,
            p_value_grid,
            single_repeats,
            intervals,
            notes,
            ..
        } = judged;
        let p_value_grid = *p_value_grid;
        let p_values =
            PValues { p_value: assessment.p_value, p_value_grid, p_value_linear: assessment.p_value_linear };
        let group = |Choice { group, best, assessment, .. }: &Choice| {
            Some(GroupSummary {
                group: (*group)?,
                best: *best,
                p_value: assessment.p_value,
                assessment: assessment.clone(),
            })
        };
        Self {
            pool,
            place,
            symbol: series.symbol.clone(),
            rows: series.values.len(),
            chosen: conclusion.selections.iter().map(|selection| selection.overall.clone()).collect(),
            features: plan.features(best.config).clone(),
            assessment: assessment.clone(),
            corrected: p_values,
            uncorrected: p_values,
            single_repeats: *single_repeats,
            coverage: intervals.coverage.clone(),
            groups: groups.iter().filter_map(group).collect(),
            rivals: plan.symbols[place]
                .rivals
                .iter()
                .map(|(name, _)| name.clone())
                .zip(judged.duels.clone())
                .collect(),
            notes: [&conclusion.notes[..], notes].concat(),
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
    /// What it sees, if that is the same in every fold.
    pub linear_inputs: Option<Features>,
    /// What its series has beyond the usual naive baselines.
    pub benchmarks: Benchmarks,
    /// Forecasts from elsewhere, by name.
    pub rivals: Vec<(String, Forecasts)>,
    /// Past the last date.
    pub next: Vec<NextStep>,
}

/// The results of a whole run. Only the summaries are in memory; [`Self::open`] reads the rest from the cache.
pub struct Findings<'a> {
    /// What was run, and which series were refused.
    pub plan: Plan<'a>,
    /// Every symbol that was forecast, in the panel's order.
    pub symbols: Vec<Summary>,
    /// The verdict on them as a whole, if there are several and they were tested.
    pub panel: Option<PanelScores>,
    /// What trading on their forecasts would have earned, if the specification has a cost.
    pub trading: Option<Trading<Date>>,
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
        holm(symbols.iter_mut().flat_map(|symbol| &mut symbol.rivals).map(|(_, duel)| &mut duel.p_value));
    }

    /// All that was found of the pool at this place in [`Plan::pools`].
    pub fn open(&self, place: usize) -> Result<PoolFindings<'_>> {
        let pool = &self.plan.pools[place];
        Ok(PoolFindings { pool, records: self.cache.open(&pool.position.to_string())? })
    }
}

fn holm<'a>(p_values: impl Iterator<Item = &'a mut Option<f64>>) {
    let p_values: Vec<&mut Option<f64>> = p_values.collect();
    let corrected = skill::holm(&p_values.iter().map(|p_value| **p_value).collect::<Vec<_>>());
    p_values.into_iter().zip(corrected).for_each(|(p_value, corrected)| *p_value = corrected);
}

/// One pool's share of the cache.
pub struct PoolFindings<'a> {
    pool: &'a Pool<'a>,
    records: Box<dyn Records>,
}

impl<'a> PoolFindings<'a> {
    /// Every configuration of one fold with its trials, in the grid's order.
    pub fn configs(&self, fold: usize) -> Result<Vec<TestedConfig>> {
        Ok(read_fold(self.pool, &*self.records, fold)?.configs)
    }

    /// Of its first symbols, at most `count`; of none if it [failed](Findings::failed).
    pub fn portraits(&self, count: usize) -> Result<Vec<Portrait>> {
        let concluded = (count > 0).then(|| self.records.read::<Concluded>(CONCLUDED)).transpose()?;
        let Some(conclusion) = concluded.and_then(|concluded| concluded.conclusion) else {
            return Ok(Vec::new());
        };
        Ok(self
            .pool
            .symbols
            .iter()
            .take(count)
            .map(|symbol| Portrait::new(self.pool, symbol, &conclusion))
            .collect())
    }

    /// Each symbol's forecasts, and the model; none if it [failed](Findings::failed).
    pub fn forecasts(&self) -> Result<Option<(impl Iterator<Item = Detail> + use<'a>, Model)>> {
        let pool = self.pool;
        let Some(Conclusion { curves, model, symbols, .. }) =
            self.records.read::<Concluded>(CONCLUDED)?.conclusion
        else {
            return Ok(None);
        };
        let mut configs = self.configs(pool.folds.len() - 1)?;
        let is_short = |tested: &TestedConfig| pool.features(tested.outcome.config).steps < pool.steps;
        configs.sort_by(|a, b| {
            is_short(a).cmp(&is_short(b)).then(a.outcome.candidate().rank(&b.outcome.candidate()))
        });
        let detail = move |(symbol, judged): (&SymbolPlan, Judged)| {
            let Judged { mut choice, mut groups, linear, linear_inputs, benchmarks, intervals, next, .. } =
                judged;
            groups
                .iter_mut()
                .chain([&mut choice])
                .for_each(|choice| choice.curves = curves[&choice.best.config].clone());
            let (series, folds, configs) = (symbol.series.clone(), symbol.folds.clone(), configs.clone());
            Detail {
                series,
                folds,
                configs,
                choice,
                groups,
                intervals,
                linear,
                linear_inputs,
                benchmarks,
                rivals: symbol.rivals.clone(),
                next,
            }
        };
        Ok(Some((pool.symbols.iter().zip(symbols).map(detail), model)))
    }
}
