//! From one symbol's trials to its choice, forecasts, tests and model.

mod check;
mod grid;
mod linear;
mod rehearsal;
mod retrain;
mod test_period;

use serde::{Deserialize, Serialize};
use skill::{Assessment, Forecasts, Intervals};

pub(crate) use self::rehearsal::seconds_to_test;
use self::{grid::GridErrors, test_period::TestPeriod};
use crate::{
    error::Result,
    model::Model,
    note::Note,
    plan::Plan,
    select::{Selection, Standing},
    store::SymbolJournal,
    sweep::{Leaders, Outcome, Watch},
};

/// How a symbol's sweep ended.
#[derive(Serialize, Deserialize)]
pub(crate) enum Ending {
    Concluded(Box<Conclusion>),
    /// In some fold, no configuration survived.
    NothingLeft,
}

/// All that is known of one symbol, but for its trials. P-values are not yet corrected for other symbols.
#[derive(Serialize, Deserialize)]
pub(crate) struct Conclusion {
    /// One for each fold.
    pub(crate) selections: Vec<Selection>,
    pub(crate) overall: Choice,
    pub(crate) groups: Vec<Choice>,
    pub(crate) linear: Option<Forecasts>,
    pub(crate) p_value_grid: Option<f64>,
    pub(crate) intervals: Intervals,
    pub(crate) model: Model,
    pub(crate) notes: Vec<Note>,
    pub(crate) gap_to_burn: f64,
}

/// The test forecasts of the overall choice, or of one group's.
#[derive(Serialize, Deserialize)]
pub(crate) struct Choice {
    /// Empty for the overall choice.
    pub(crate) label: String,
    /// In the last fold.
    pub(crate) best: Standing,
    pub(crate) forecasts: Forecasts,
    pub(crate) assessment: Assessment,
    /// Of the best configuration's repeats, with each one's best epoch.
    pub(crate) curves: Vec<(Vec<bp::CurvePoint>, usize)>,
}

/// Concludes a symbol whose units are all in the journal.
pub(crate) fn conclude(
    plan: &Plan,
    journal: &SymbolJournal,
    leaders: &Leaders,
    watch: &Watch,
) -> Result<Ending> {
    let (mut selections, mut errors, mut notes, mut diverged) =
        (Vec::new(), GridErrors::default(), Vec::new(), 0);
    for fold in 0..plan.folds.len() {
        let outcomes = journal.outcomes(plan, fold)?;
        let selection = Selection::new(plan, outcomes.iter().filter_map(Outcome::survivor).collect());
        if selection.overall.is_empty() {
            return Ok(Ending::NothingLeft);
        }
        errors.add_fold(&outcomes, &selection);
        diverged += outcomes.iter().map(|outcome| outcome.diverged() as u64).sum::<u64>();
        if fold + 1 == plan.folds.len() {
            notes = grid::diagnose(plan, &outcomes, &selection);
        }
        selections.push(selection);
    }
    notes.extend((2 * diverged > plan.networks()).then(|| Note::most_diverged(diverged, plan.networks())));
    notes.extend(plan.range_note(selections.iter().flat_map(Selection::configs)));
    let best = selections[selections.len() - 1].overall[0].config;
    let (test, (p_value_grid, gap_to_burn)) = rayon::join(
        || TestPeriod::new(plan, &selections, leaders, watch),
        || (errors.p_value(plan), check::gap_to_burn(plan, best)),
    );

    let series = &plan.series.values;
    let overall =
        test.choice(String::new(), |selection| &selection.overall).expect("every fold has an overall choice");
    let intervals = skill::intervals(series, &test.calibration(), &overall.forecasts);
    notes.extend(skill::diagnose(series, &overall.forecasts).into_iter().map(Note::symptom));
    let groups = test.groups(&mut notes);
    let members = test.final_members(watch, &mut notes);
    let model = Model {
        symbol: plan.series.symbol.clone(),
        members,
        combine: plan.experiment.combine,
        calibration: intervals.calibration.clone(),
    };
    notes.extend(test.walked_instead(&model));
    let linear = test.linear;
    let gap_to_burn = gap_to_burn?;
    Ok(Ending::Concluded(Box::new(Conclusion {
        selections,
        overall,
        groups,
        linear,
        p_value_grid,
        intervals,
        model,
        notes,
        gap_to_burn,
    })))
}
