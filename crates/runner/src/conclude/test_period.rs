//! The chosen configurations' forecasts, averaged into choices and joined over the folds.

use std::collections::BTreeSet;

use rayon::prelude::*;
use skill::Forecasts;

use super::{Choice, linear, retrain::Winner};
use crate::{
    model::{Member, Model},
    note::Note,
    plan::Plan,
    select::{Selection, Standing},
    sweep::{Leaders, Watch},
};

/// The forecasts of every chosen configuration in every fold.
pub(super) struct TestPeriod<'a> {
    plan: &'a Plan<'a>,
    selections: &'a [Selection],
    /// For each fold, in the order of the configurations.
    winners: Vec<Vec<Winner>>,
    pub(super) linear: Option<Forecasts>,
}

impl<'a> TestPeriod<'a> {
    pub(super) fn new(plan: &'a Plan, selections: &'a [Selection], leaders: &Leaders, watch: &Watch) -> Self {
        let of_fold = |(fold, selection): (usize, &Selection)| {
            let winners = || {
                selection
                    .configs()
                    .into_par_iter()
                    .map(|config| Winner::new(plan, fold, config, leaders, watch))
                    .collect()
            };
            rayon::join(winners, || linear::forecast(plan, &plan.folds[fold]))
        };
        let (winners, linear): (Vec<Vec<Winner>>, Vec<_>) =
            selections.par_iter().enumerate().map(of_fold).unzip();
        Self { plan, selections, winners, linear: joined(linear) }
    }

    fn winner(&self, fold: usize, standing: &Standing) -> &Winner {
        let winners = &self.winners[fold];
        &winners[winners.partition_point(|winner| winner.config < standing.config)]
    }

    fn overall_winners(&self, fold: usize) -> impl Iterator<Item = &Winner> {
        self.selections[fold].overall.iter().map(move |standing| self.winner(fold, standing))
    }

    /// None if `pick` finds nothing chosen in some fold.
    pub(super) fn choice(
        &self,
        label: String,
        pick: impl Fn(&Selection) -> &Vec<Standing>,
    ) -> Option<Choice> {
        let block = |(fold, selection): (usize, &Selection)| {
            let chosen = pick(selection);
            (!chosen.is_empty()).then(|| {
                self.plan.experiment.combine.apply(
                    &self.plan.series.values,
                    chosen.iter().map(|standing| &self.winner(fold, standing).test),
                )
            })
        };
        let forecasts = joined(self.selections.iter().enumerate().map(block))?;
        let linear = self.linear.as_ref().filter(|linear| linear.steps == forecasts.steps);
        let assessment = skill::assess(&self.plan.series.values, &forecasts, linear);
        let last = self.selections.len() - 1;
        let best = pick(&self.selections[last])[0];
        let curves = self
            .winner(last, &best)
            .trials
            .iter()
            .map(|trial| (trial.curve.clone(), trial.best_epoch))
            .collect();
        Some(Choice { label, best, forecasts, assessment, curves })
    }

    pub(super) fn groups(&self, notes: &mut Vec<Note>) -> Vec<Choice> {
        let mut groups = Vec::new();
        for (group, label) in self.plan.experiment.groups.labels.iter().enumerate() {
            match self.choice(label.clone(), |selection| &selection.groups[group]) {
                Some(choice) => groups.push(choice),
                None => notes.push(Note::group_left_out(label)),
            }
        }
        groups
    }

    /// Forecasts from before the test whose errors set the first intervals. Without validation
    /// rows, the random walk's are the only ones that were not fitted.
    pub(super) fn calibration(&self) -> Forecasts {
        let (first, steps) = (&self.plan.folds[0], self.plan.steps());
        let training = first.training.range();
        match first.validation.range().is_empty() {
            true => Forecasts::random_walk(
                &self.plan.series.values,
                training.start..training.end.saturating_sub(steps),
                steps,
            ),
            false => self
                .plan
                .experiment
                .combine
                .apply(&self.plan.series.values, self.overall_winners(0).map(|winner| &winner.validation)),
        }
    }

    /// The last fold's choice, retrained on all rows.
    pub(super) fn final_members(&self, watch: &Watch, notes: &mut Vec<Note>) -> Vec<Member> {
        let winners: Vec<&Winner> = self.overall_winners(self.selections.len() - 1).collect();
        let retrained: Vec<_> =
            winners.par_iter().map(|winner| winner.on_all_rows(self.plan, watch)).collect();
        let failed_now =
            winners.iter().zip(&retrained).filter(|(_, member)| member.is_none()).map(|(winner, _)| *winner);
        let failed_before = self.winners.iter().flatten().filter(|winner| winner.retraining_failed);
        let failed: BTreeSet<usize> = failed_before.chain(failed_now).map(|winner| winner.config).collect();
        notes.extend(
            failed
                .into_iter()
                .map(|config| Note::retraining_failed(&self.plan.experiment.grid.describe(config))),
        );
        winners
            .iter()
            .zip(retrained)
            .map(|(winner, member)| member.unwrap_or_else(|| winner.member.clone()))
            .collect()
    }

    pub(super) fn walked_instead(&self, model: &Model) -> Option<Note> {
        let series = self.plan.series;
        let last = series.values.len() - 1;
        let tested = (0..self.selections.len())
            .flat_map(|fold| self.overall_winners(fold))
            .flat_map(|winner| &winner.incomplete);
        let origins: BTreeSet<usize> =
            tested.copied().chain(model.lacks_input_at(series, last).then_some(last)).collect();
        origins.first().map(|&first| Note::walked_instead(origins.len(), series.dates[first]))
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
