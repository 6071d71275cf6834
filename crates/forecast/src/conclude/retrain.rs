//! From the chosen configurations to the networks that forecast.

use std::collections::{BTreeMap, BTreeSet};

use bp::{CurvePoint, Start, Stop, Trained};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    error::Result,
    model::Member,
    plan::{Pool, Unit},
    select::Selection,
    sweep::{self, Leaders, Span, Step, Tried, Windowed},
};

/// The learning curve of one network.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Curve {
    /// The errors by epoch, in scaled units.
    pub points: Vec<CurvePoint>,
    /// The epoch whose weights were kept.
    pub best_epoch: usize,
    /// The least error by each generation of the search for its start; empty without one.
    pub search: Vec<f64>,
}

/// One fold's chosen configurations, by their places in the grid.
#[derive(Default)]
pub(super) struct Chosen {
    /// As the sweep left them.
    pub(super) tried: BTreeMap<usize, Tried>,
    /// Those that were trained again, on more rows.
    retrained: BTreeMap<(usize, Span), Member>,
    /// Those for which that failed.
    pub(super) failed: BTreeSet<usize>,
}

impl Chosen {
    pub(super) fn new(
        pool: &Pool,
        fold: usize,
        selection: &Selection,
        leaders: &Leaders,
        step: &Step,
    ) -> Result<Self> {
        let tried = |config: usize| {
            let again = || Ok(sweep::train(pool, Unit { fold, configs: &[config] }, step)?.0.remove(0));
            leaders.take(fold, config).map_or_else(again, Ok).map(|tried| (config, tried))
        };
        let configs = Vec::from_iter(selection.configs());
        let tried: BTreeMap<_, _> =
            configs.par_iter().copied().with_min_len(pool.at_a_time()).map(tried).collect::<Result<_>>()?;

        let (for_tests, for_next) = pool.retrains();
        let for_tests = configs.iter().filter(|_| for_tests).map(|&config| (config, Span::BeforeTest));
        let for_next = selection.overall.iter().filter(|_| for_next && fold + 1 == pool.folds.len());
        let again = Vec::from_iter(for_next.map(|candidate| (candidate.config, Span::All)).chain(for_tests));
        let retrain =
            |&(config, span): &(usize, Span)| retrain(pool, config, fold, span, &tried[&config], step);
        let members: Vec<_> =
            again.par_iter().with_min_len(pool.at_a_time()).map(retrain).collect::<Result<_>>()?;
        let mut chosen = Self { tried, ..Self::default() };
        for (key, member) in again.into_iter().zip(members) {
            chosen.failed.extend(member.is_none().then_some(key.0));
            chosen.retrained.extend(member.map(|member| (key, member)));
        }
        Ok(chosen)
    }

    /// The member that learnt from `span`; or where there is none, from the most rows short of that.
    pub(super) fn member(&self, config: usize, span: Span) -> &Member {
        let latest = self.retrained.range((config, Span::Trials)..=(config, span)).next_back();
        latest.map_or(&self.tried[&config].member, |(_, member)| member)
    }

    /// Of each configuration's repeats.
    pub(super) fn curves(&self) -> BTreeMap<usize, Vec<Curve>> {
        let curve = |(repeat, start): (&Trained, &Start)| Curve {
            points: repeat.curve.clone(),
            best_epoch: repeat.best_epoch,
            search: start.errors.clone(),
        };
        let curves = |tried: &Tried| tried.repeats.iter().zip(&*tried.starts).map(curve).collect();
        self.tried.iter().map(|(&config, tried)| (config, curves(tried))).collect()
    }
}

/// Trains each repeat again, on `span`. None if one diverges, or the rows hold no window.
fn retrain(
    pool: &Pool,
    config: usize,
    fold: usize,
    span: Span,
    Tried { starts, repeats, member }: &Tried,
    step: &Step,
) -> Result<Option<Member>> {
    let Some(rows) = Windowed::new(pool, config, fold, span, Some(&member.preprocessor)) else {
        return Ok(None);
    };
    let jobs = rows.problem.retraining_jobs(pool.config(config), pool.design.spec().seed, starts, repeats);
    let survivor = |trained: Trained| (trained.stop != Stop::Diverged).then_some(trained.network);
    let networks: Option<_> = step.train(&rows, &jobs)?.into_iter().map(survivor).collect();
    Ok(networks.map(|networks| rows.member(networks)))
}
