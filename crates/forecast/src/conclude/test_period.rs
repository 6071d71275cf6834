//! One symbol's forecasts of the test period, a fold at a time.

use std::collections::{BTreeMap, BTreeSet};

use features::Features;
use skill::Forecasts;

use super::{linear::Linear, retrain::Chosen};
use crate::{
    model::Ballot,
    outcome::Candidate,
    plan::{Pool, SymbolPlan},
    select::Selection,
    sweep::Span,
};

/// What one fold's choices forecast of one symbol.
pub(super) struct Block {
    pub(super) overall: Forecasts,
    /// The same from each of the first repeats alone.
    pub(super) singles: Vec<Forecasts>,
    /// None for a group of which nothing is left.
    pub(super) groups: Vec<Option<Forecasts>>,
    /// The sums of the squared one-step errors of each of the first repeats alone, by group.
    pub(super) repeat_squares: BTreeMap<Option<usize>, Vec<f64>>,
    pub(super) linear: Option<(Features, Forecasts)>,
    /// The origins at which some of the overall choice lacks an input.
    pub(super) incomplete: BTreeSet<usize>,
    /// Those at which all of it sits out.
    pub(super) abandoned: Vec<usize>,
}

/// One fold's choices, trained.
pub(super) struct Forecasters<'a> {
    pub(super) pool: &'a Pool<'a>,
    pub(super) fold: usize,
    pub(super) selection: &'a Selection,
    pub(super) chosen: Chosen,
    pub(super) linear: Option<Linear<'a>>,
}

impl Forecasters<'_> {
    pub(super) fn block(&self, symbol: &SymbolPlan) -> Block {
        let Self { pool, fold, selection, chosen, linear } = self;
        let (mut votes, mut incomplete) = (BTreeMap::new(), BTreeSet::new());
        for config in selection.configs() {
            let member = chosen.member(config, Span::BeforeTest);
            let inputs = pool.inputs(&member.features, symbol);
            let origins = symbol.folds[*fold].test_origins(member.features.steps);
            if selection.overall.iter().any(|candidate| candidate.config == config) {
                incomplete.extend(origins.clone().filter(|&origin| !inputs.is_complete(origin)));
            }
            votes.insert(config, member.vote(&inputs, origins, pool.design.spec().combine));
        }
        let (how, series) = (pool.design.spec().combine, &symbol.series.values);
        let floors = skill::floors(series);
        let ballot =
            |choice: &[Candidate]| Ballot(choice.iter().map(|candidate| &votes[&candidate.config]).collect());
        let mean = |choice: &[Candidate]| {
            ballot(choice).combined(how, series, |vote| &vote.forecasts).floored(&floors)
        };
        let singles =
            |choice: &[Candidate]| {
                let (ballot, count) =
                    (ballot(choice), choice.first().map_or(0, |best| votes[&best.config].singles.len()));
                Vec::from_iter((0..count).map(|repeat| {
                    ballot.combined(how, series, |vote| &vote.singles[repeat]).floored(&floors)
                }))
            };
        let squares = |singles: &[Forecasts]| {
            singles
                .iter()
                .map(|single| single.errors_at(series, 1).map(|error| error * error).sum())
                .collect()
        };
        let (overall, own) = (ballot(&selection.overall), singles(&selection.overall));
        let of_groups =
            selection.groups.iter().enumerate().map(|(at, group)| (Some(at), squares(&singles(group))));
        Block {
            overall: mean(&selection.overall),
            repeat_squares: of_groups.chain([(None, squares(&own))]).collect(),
            singles: own,
            groups: selection.groups.iter().map(|group| (!group.is_empty()).then(|| mean(group))).collect(),
            linear: linear.as_ref().map(|linear| (linear.0.clone(), linear.forecast(pool, symbol, *fold))),
            abandoned: overall.abandoned().collect(),
            incomplete,
        }
    }

    /// Forecasts from before the test whose errors set the first intervals. Without validation
    /// rows, the random walk's are the only ones that were not fitted.
    pub(super) fn calibration(&self, symbol: &SymbolPlan) -> Forecasts {
        let (pool, fold) = (self.pool, &symbol.folds[self.fold]);
        let (training, origins) = (fold.training.range(), fold.validation.origins(pool.steps));
        if origins.is_empty() {
            return Forecasts::random_walk(
                &symbol.series.values,
                training.start..training.end.saturating_sub(pool.steps),
                pool.steps,
            );
        }
        let vote = |candidate: &Candidate| {
            let member = self.chosen.member(candidate.config, Span::Trials);
            member.vote(&pool.inputs(&member.features, symbol), origins.clone(), pool.design.spec().combine)
        };
        let votes = Vec::from_iter(self.selection.overall.iter().map(vote));
        let (how, series) = (pool.design.spec().combine, &symbol.series.values);
        Ballot(votes.iter().collect())
            .combined(how, series, |vote| &vote.forecasts)
            .floored(&skill::floors(series))
    }
}
