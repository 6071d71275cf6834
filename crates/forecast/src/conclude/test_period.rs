//! The chosen configurations' forecasts, combined into choices and joined over the folds.

use std::collections::{BTreeMap, BTreeSet};

use bp::CurvePoint;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use skill::{Assessment, Forecasts, Verdict};

use super::{linear, retrain::Chosen};
use crate::{
    error::Result,
    model::{Ballot, Member, Vote},
    outcome::Candidate,
    plan::SymbolPlan,
    select::Selection,
    sweep::{Leaders, Step},
};

/// What was chosen on validation, from the whole grid or from one group, and how it did in the test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Choice {
    /// Its place among the design's groups; none for the whole grid.
    pub group: Option<usize>,
    /// Its best configuration in the last fold.
    pub best: Candidate,
    /// Of the test period, over all folds.
    pub forecasts: Forecasts,
    /// Their scores, with no correction for other groups or symbols.
    pub assessment: Assessment,
    /// One for each repeat of `best`.
    pub curves: Vec<Curve>,
}

/// The learning curve of one network.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Curve {
    /// The errors by epoch, in scaled units.
    pub points: Vec<CurvePoint>,
    /// The epoch whose weights were kept.
    pub best_epoch: usize,
}

/// The forecasts of every chosen configuration in every fold, and what else only some folds give.
#[derive(Default)]
pub(super) struct TestPeriod {
    /// By fold and configuration.
    votes: BTreeMap<(usize, usize), Vote>,
    /// Of the first fold's overall choice, before retraining.
    validation_votes: BTreeMap<usize, Vote>,
    /// Of the last fold.
    curves: BTreeMap<usize, Vec<Curve>>,
    /// The last fold's overall choice, retrained on all rows.
    pub(super) members: BTreeMap<usize, Member>,
    /// The configurations for which earlier networks stand in.
    pub(super) failed: BTreeSet<usize>,
    /// The test origins at which some of the overall choice lacks an input.
    pub(super) incomplete: BTreeSet<usize>,
    pub(super) linear: Option<Forecasts>,
}

impl TestPeriod {
    pub(super) fn new(
        plan: &SymbolPlan,
        selections: &[Selection],
        leaders: &Leaders,
        step: &Step,
    ) -> Result<Self> {
        let of_fold = |(fold, selection): (usize, &Selection)| {
            selection.configs().into_iter().map(move |at| (fold, at))
        };
        let chosen = Vec::from_iter(selections.iter().enumerate().flat_map(of_fold));
        let part = |(fold, config): (usize, usize)| {
            let is_overall = selections[fold].overall.iter().any(|candidate| candidate.config == config);
            Self::of_one(
                plan,
                fold,
                config,
                is_overall,
                Chosen::new(plan, fold, config, leaders, step)?,
                step,
            )
        };
        let (networks, linear) = rayon::join(
            || chosen.into_par_iter().map(part).try_reduce(Self::default, |one, other| Ok(one.merged(other))),
            || plan.folds.par_iter().map(|fold| linear::forecast(plan, fold)).collect::<Vec<_>>(),
        );
        Ok(Self { linear: joined(linear), ..networks? })
    }

    fn of_one(
        plan: &SymbolPlan,
        number: usize,
        config: usize,
        is_overall: bool,
        chosen: Chosen,
        step: &Step,
    ) -> Result<Self> {
        let (fold, spec, steps) = (&plan.folds[number], plan.design.spec(), chosen.member.features.steps);
        let (is_last, mut part) = (number + 1 == plan.folds.len(), Self::default());
        let before_test = spec.retrains().then(|| fold.before_test());
        let all_rows = (spec.retrain && is_last && is_overall).then(|| spec.split.all_rows(plan.series));
        let retrain = |rows: Option<_>| rows.map(|rows| chosen.retrained(&rows, step)).transpose();
        let (tested, last) = rayon::join(|| retrain(before_test), || retrain(all_rows));
        let (tested, last) = (tested?, last?);
        part.failed.extend([&tested, &last].iter().any(|each| matches!(each, Some(None))).then_some(config));
        let tested = tested.flatten().unwrap_or_else(|| chosen.member.clone());

        let origins = fold.test_origins(steps);
        let mut vote = tested.vote(&chosen.inputs, origins.clone(), spec.combine);
        vote.singles.retain(|_| is_overall);
        part.votes.insert((number, config), vote);
        if is_last {
            let curve =
                |repeat: &bp::Trained| Curve { points: repeat.curve.clone(), best_epoch: repeat.best_epoch };
            part.curves.insert(config, chosen.repeats.iter().map(curve).collect());
        }
        if is_overall {
            part.incomplete.extend(origins.filter(|&origin| !chosen.inputs.is_complete(origin)));
            let validation =
                || chosen.member.vote(&chosen.inputs, fold.validation.origins(steps), spec.combine);
            part.validation_votes.extend((number == 0).then(|| (config, validation())));
            part.members.extend(is_last.then(|| (config, last.flatten().unwrap_or(tested))));
        }
        Ok(part)
    }

    fn merged(mut self, other: Self) -> Self {
        self.votes.extend(other.votes);
        self.validation_votes.extend(other.validation_votes);
        self.curves.extend(other.curves);
        self.members.extend(other.members);
        self.failed.extend(other.failed);
        self.incomplete.extend(other.incomplete);
        self
    }

    /// Each fold's votes of a group's choice, or of the whole grid's; none if in some fold nothing of it is left.
    pub(super) fn ballots(&self, selections: &[Selection], group: Option<usize>) -> Option<Vec<Ballot<'_>>> {
        let ballot = |(fold, selection): (usize, &Selection)| {
            let votes = selection.of(group).iter().map(|candidate| &self.votes[&(fold, candidate.config)]);
            Some(Ballot(votes.collect())).filter(|ballot| !ballot.0.is_empty())
        };
        selections.iter().enumerate().map(ballot).collect()
    }

    /// What those votes come to.
    pub(super) fn choice(
        &self,
        plan: &SymbolPlan,
        selections: &[Selection],
        group: Option<usize>,
    ) -> Option<Choice> {
        let forecasts = counted(plan, &self.ballots(selections, group)?, |vote| &vote.forecasts);
        let linear = self.linear.as_ref().filter(|linear| linear.steps == forecasts.steps);
        let assessment = skill::assess(&plan.series.values, plan.season, &forecasts, linear);
        let best = selections[selections.len() - 1].of(group)[0];
        Some(Choice { group, best, forecasts, assessment, curves: self.curves[&best.config].clone() })
    }

    /// Forecasts from before the test whose errors set the first intervals. Without validation
    /// rows, the random walk's are the only ones that were not fitted.
    pub(super) fn calibration(&self, plan: &SymbolPlan, first: &Selection) -> Forecasts {
        let (series, training) = (&plan.series.values, plan.folds[0].training.range());
        let votes = first.overall.iter().map(|candidate| &self.validation_votes[&candidate.config]);
        match plan.folds[0].validation.range().is_empty() {
            true => Forecasts::random_walk(
                series,
                training.start..training.end.saturating_sub(plan.steps),
                plan.steps,
            ),
            false => counted(plan, &[Ballot(votes.collect())], |vote| &vote.forecasts),
        }
    }
}

/// The joint forecasts of consecutive ballots.
fn counted(plan: &SymbolPlan, ballots: &[Ballot], of: impl Fn(&Vote) -> &Forecasts) -> Forecasts {
    let series = &plan.series.values;
    let blocks = ballots.iter().map(|ballot| Some(ballot.combined(plan.design.spec().combine, series, &of)));
    joined(blocks).expect("there is a fold").floored(series)
}

/// How many of a choice's repeats would have won alone, without the mean over the others.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SingleRepeats {
    /// Uncorrected for other symbols.
    pub wins: usize,
    /// The repeats that were tested: the first few.
    pub of: usize,
}

impl SingleRepeats {
    pub(super) fn new(plan: &SymbolPlan, ballots: &[Ballot]) -> Self {
        let wins = |&repeat: &usize| {
            let forecasts = counted(plan, ballots, |vote| &vote.singles[repeat]);
            let assessment = skill::assess(&plan.series.values, plan.season, &forecasts, None);
            Verdict::of(assessment.p_value) == Verdict::BeatsRandomWalk
        };
        let of = ballots[0].0[0].singles.len();
        Self { wins: (0..of).into_par_iter().filter(wins).count(), of }
    }
}

/// The folds' blocks end to end; none if one is missing.
fn joined(blocks: impl IntoIterator<Item = Option<Forecasts>>) -> Option<Forecasts> {
    let mut blocks = blocks.into_iter();
    let first = blocks.next()??;
    blocks.try_fold(first, |mut all, block| {
        all.append(block?);
        Some(all)
    })
}
