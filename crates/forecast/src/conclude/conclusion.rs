//! Choosing in every fold, and judging what was chosen.

use std::collections::{BTreeMap, BTreeSet};

use features::{Extra, is_interpolated};
use serde::{Deserialize, Serialize};
use skill::{Forecasts, Intervals, Verdict};

use super::{
    grid,
    test_period::{Choice, SingleRepeats, TestPeriod},
};
use crate::{
    cache::Records,
    error::Result,
    model::{Ballot, Model, NextStep, Source},
    note::Note,
    plan::SymbolPlan,
    select::Selection,
    spec::Combine,
    sweep::{Leaders, Step, read_fold},
};

/// How a symbol's sweep ended.
#[derive(Serialize, Deserialize)]
pub(crate) struct Concluded {
    pub(crate) networks: usize,
    pub(crate) diverged: usize,
    /// None if in some fold no configuration survived.
    pub(crate) conclusion: Option<Conclusion>,
}

/// All that is known of one symbol, but for its trials. P-values are not yet corrected for other symbols.
#[derive(Serialize, Deserialize)]
pub(crate) struct Conclusion {
    /// One for each fold.
    pub(crate) selections: Vec<Selection>,
    pub(crate) choice: Choice,
    pub(crate) groups: Vec<Choice>,
    pub(crate) linear: Option<Forecasts>,
    pub(crate) p_value_grid: Option<f64>,
    pub(crate) single_repeats: Option<SingleRepeats>,
    pub(crate) intervals: Intervals,
    pub(crate) model: Model,
    pub(crate) next: Vec<NextStep>,
    pub(crate) notes: Vec<Note>,
}

/// Concludes a symbol whose units are all in `records`.
pub(crate) fn conclude(
    plan: &SymbolPlan,
    records: &(dyn Records + 'static),
    leaders: &Leaders,
    step: &Step,
) -> Result<Concluded> {
    let (mut selections, mut notes, mut networks, mut diverged) = (Vec::new(), Vec::new(), 0, 0);
    let mut errors = BTreeMap::<usize, Vec<f32>>::new();
    for fold in 0..plan.folds.len() {
        let selected = read_fold(plan, records, fold)?;
        networks += selected.configs.iter().map(|tested| tested.outcome.trials.len()).sum::<usize>();
        diverged += selected.configs.iter().map(|tested| tested.outcome.diverged()).sum::<usize>();
        if fold + 1 == plan.folds.len() {
            notes = grid::diagnose(plan, &selected);
        }
        selected
            .errors
            .into_iter()
            .for_each(|(config, block)| errors.entry(config).or_default().extend(block));
        selections.push(selected.selection);
    }
    if selections.iter().any(|selection| selection.overall.is_empty()) {
        return Ok(Concluded { networks, diverged, conclusion: None });
    }
    notes.extend((2 * diverged > networks).then_some(Note::MostDiverged { diverged, networks }));
    if plan.design.spec().combine == Combine::Mean {
        notes.extend(plan.range_note(selections.iter().flat_map(Selection::configs)));
    }
    let (test, p_value_grid) =
        rayon::join(|| TestPeriod::new(plan, &selections, leaders, step), || grid::p_value(plan, &errors));
    Ok(Concluded {
        networks,
        diverged,
        conclusion: Some(judge(plan, selections, test?, p_value_grid, notes)),
    })
}

fn judge(
    plan: &SymbolPlan,
    selections: Vec<Selection>,
    mut test: TestPeriod,
    mut p_value_grid: Option<f64>,
    mut notes: Vec<Note>,
) -> Conclusion {
    let (design, series) = (plan.design, plan.series);
    let mut choice = test.choice(plan, &selections, None).expect("every fold has an overall choice");
    let intervals =
        skill::intervals(&series.values, &test.calibration(plan, &selections[0]), &choice.forecasts);
    notes.extend(skill::diagnose(&series.values, &choice.forecasts).into_iter().map(Note::Symptom));
    let mut groups = Vec::new();
    for group in 0..design.groups().len() {
        match test.choice(plan, &selections, Some(group)) {
            Some(choice) => groups.push(choice),
            None => notes.push(Note::GroupLeftOut(design.group_label(group))),
        }
    }
    notes.extend(
        test.failed.iter().map(|&config| Note::RetrainingFailed(design.grid().distinguishing(config))),
    );
    let ballots = test.ballots(&selections, None).expect("every fold has an overall choice");
    let counted = |origins: &BTreeSet<usize>| Some((origins.len(), series.dates[*origins.first()?]));
    let abandoned = ballots.iter().flat_map(Ballot::abandoned).collect();
    notes.extend(counted(&test.incomplete).map(|(origins, first)| Note::MissingInput { origins, first }));
    notes.extend(counted(&abandoned).map(|(origins, first)| Note::SatOut { origins, first }));
    if let Some(note) = interpolated(plan) {
        groups.iter_mut().chain([&mut choice]).for_each(|choice| choice.assessment.withdraw_tests());
        p_value_grid = None;
        notes.push(note);
    }
    let is_win = Verdict::of(choice.assessment.p_value) == Verdict::BeatsRandomWalk;
    let single_repeats = is_win.then(|| SingleRepeats::new(plan, &ballots));

    let last = &selections[selections.len() - 1].overall;
    let model = Model {
        symbol: series.symbol.clone(),
        members: last.iter().filter_map(|candidate| test.members.remove(&candidate.config)).collect(),
        combine: design.spec().combine,
        calibration: intervals.calibration.clone(),
        trained_on: Some(Source::of(series)),
    };
    let (next, on_next) = model.predict(series).expect("the model was trained on this series");
    notes.extend(on_next);
    let linear = test.linear;
    Conclusion {
        selections,
        choice,
        groups,
        linear,
        p_value_grid,
        single_repeats,
        intervals,
        model,
        next,
        notes,
    }
}

/// The note, if the test rows of the series or of one of its inputs hold the future.
fn interpolated(plan: &SymbolPlan) -> Option<Note> {
    let series = plan.series;
    let used = BTreeSet::from_iter(
        plan.all_features().flat_map(|features| &features.extra).filter_map(Extra::column),
    );
    let inputs = series.columns.iter().filter(|column| used.contains(column.name.as_str()));
    let mut all =
        [(None, &series.values)].into_iter().chain(inputs.map(|column| (Some(&column.name), &column.values)));
    let tested = plan.folds[0].test.range().start..series.values.len();
    all.find(|(_, values)| is_interpolated(&series.dates, values, tested.clone()))
        .map(|(name, _)| Note::Interpolated(name.cloned()))
}
