//! Choosing in every fold, and judging what was chosen.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skill::{Forecasts, Intervals};

use super::{
    grid,
    test_period::{Choice, TestPeriod},
};
use crate::{
    cache::Records,
    error::Result,
    model::{Model, NextStep},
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
    p_value_grid: Option<f64>,
    mut notes: Vec<Note>,
) -> Conclusion {
    let (design, series) = (plan.design, plan.series);
    let choice = test.choice(plan, &selections, None).expect("every fold has an overall choice");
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
    let origins = test.incomplete.len();
    notes.extend(
        test.incomplete.first().map(|&first| Note::MissingInput { origins, first: series.dates[first] }),
    );

    let last = &selections[selections.len() - 1].overall;
    let model = Model {
        symbol: series.symbol.clone(),
        members: last.iter().filter_map(|candidate| test.members.remove(&candidate.config)).collect(),
        combine: design.spec().combine,
        calibration: intervals.calibration.clone(),
    };
    let (next, _) = model.predict(series).expect("the model was trained on this series");
    Conclusion {
        selections,
        choice,
        groups,
        linear: test.linear,
        p_value_grid,
        intervals,
        model,
        next,
        notes,
    }
}
