//! One symbol's test forecasts, measured and tested.

use std::collections::{BTreeMap, BTreeSet};

use features::is_interpolated;
use serde::{Deserialize, Serialize};
use skill::{Assessment, Forecasts, Intervals, Rivals};

use super::{linear, retrain::Curve, test_period::Block};
use crate::{
    model::NextStep,
    note::Note,
    outcome::Candidate,
    plan::{Pool, SymbolPlan},
    select::Selection,
};

/// What was chosen on validation, from the whole grid or from one group, and how it did in the test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Choice {
    /// Its place among the design's groups; none for the whole grid.
    pub group: Option<usize>,
    /// Its best configuration in the last fold.
    pub best: Candidate,
    /// Of the test period, over all folds; none without a test.
    pub forecasts: Forecasts,
    /// Their scores, with no correction for other groups or symbols.
    pub assessment: Assessment,
    /// One for each repeat of `best`. A pool's symbols share them, so they are stored apart.
    #[serde(skip)]
    pub curves: Vec<Curve>,
}

/// How many of a choice's repeats would have won alone, without the mean over the others.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SingleRepeats {
    /// Uncorrected for other symbols.
    pub wins: usize,
    /// The repeats that were tested: the first few.
    pub of: usize,
}

/// All that is known of one symbol's forecasts. P-values are not yet corrected for other symbols.
#[derive(Serialize, Deserialize)]
pub(crate) struct Judged {
    pub(crate) choice: Choice,
    pub(crate) groups: Vec<Choice>,
    pub(crate) linear: Option<Forecasts>,
    pub(crate) rivals: Rivals,
    pub(crate) p_value_grid: Option<f64>,
    pub(crate) single_repeats: Option<SingleRepeats>,
    pub(crate) intervals: Intervals,
    pub(crate) next: Vec<NextStep>,
    pub(crate) notes: Vec<Note>,
}

/// `errors` are each configuration's over all folds, and `calibration` sets the first intervals.
pub(super) fn judge(
    pool: &Pool,
    symbol: &SymbolPlan,
    last: &Selection,
    blocks: &[Block],
    errors: &BTreeMap<usize, Vec<f32>>,
    calibration: &Forecasts,
) -> Judged {
    let series = &symbol.series.values;
    let rivals_at = |steps| Rivals {
        season: symbol.season,
        har: pool.design.spec().is_volatility.then(|| linear::har(symbol, steps)),
    };
    let rivals = BTreeMap::from_iter(
        BTreeSet::from_iter(pool.all_features().map(|each| each.steps))
            .into_iter()
            .map(|steps| (steps, rivals_at(steps))),
    );
    let joined = |of: &dyn Fn(&Block) -> Option<&Forecasts>| {
        Some(Forecasts::joined(blocks.iter().map(|block| of(block).cloned()).collect::<Option<Vec<_>>>()?))
    };
    let linear = joined(&|block| block.linear.as_ref());
    let void = interpolated(pool, symbol);
    let choice_of = |group: Option<usize>| {
        let forecasts =
            joined(&|block| group.map_or(Some(&block.overall), |group| block.groups[group].as_ref()))?;
        let linear = linear.as_ref().filter(|linear| linear.steps == forecasts.steps);
        let mut assessment = skill::assess(series, Some(&rivals[&forecasts.steps]), &forecasts, linear);
        void.iter().for_each(|_| assessment.withdraw_tests());
        Some(Choice { group, best: last.of(group)[0], forecasts, assessment, curves: Vec::new() })
    };
    let choice = choice_of(None).expect("every fold has an overall choice");
    let wins_alone = |&repeat: &usize| {
        let forecasts = Forecasts::joined(blocks.iter().map(|block| block.singles[repeat].clone()));
        skill::is_win(skill::assess(series, Some(&rivals[&pool.steps]), &forecasts, None).p_value)
    };
    let of = blocks[0].singles.len();
    let is_win = skill::is_win(choice.assessment.p_value);

    let counted = |origins: BTreeSet<usize>| Some((origins.len(), symbol.series.dates[*origins.first()?]));
    let incomplete = counted(blocks.iter().flat_map(|block| &block.incomplete).copied().collect());
    let abandoned = counted(blocks.iter().flat_map(|block| &block.abandoned).copied().collect());
    let mut notes = Vec::from_iter(skill::diagnose(series, &choice.forecasts).into_iter().map(Note::Symptom));
    notes.extend(incomplete.map(|(origins, first)| Note::MissingInput { origins, first }));
    notes.extend(abandoned.map(|(origins, first)| Note::SatOut { origins, first }));
    notes.extend(void.clone());
    Judged {
        groups: (0..last.groups.len()).map(Some).filter_map(choice_of).collect(),
        p_value_grid: grid_p_value(pool, symbol, errors, &rivals).filter(|_| void.is_none()),
        single_repeats: is_win.then(|| SingleRepeats { wins: (0..of).filter(wins_alone).count(), of }),
        intervals: skill::intervals(series, calibration, &choice.forecasts),
        rivals: rivals[&pool.steps].clone(),
        next: Vec::new(),
        choice,
        linear,
        notes,
    }
}

/// Hansen's SPA over the configurations whose `errors` cover every fold. Those of one step and those of
/// several are two tests.
fn grid_p_value(
    pool: &Pool,
    symbol: &SymbolPlan,
    errors: &BTreeMap<usize, Vec<f32>>,
    rivals: &BTreeMap<usize, Rivals>,
) -> Option<f64> {
    let test = |(&steps, rivals): (&usize, &Rivals)| {
        let origins: usize = symbol.folds.iter().map(|fold| fold.test_origins(steps).len()).sum();
        let whole = errors.iter().filter(|(config, errors)| {
            pool.features(**config).steps == steps && errors.len() == origins * steps
        });
        let (errors, first) = (
            Vec::from_iter(whole.map(|(_, errors)| errors.as_slice())),
            symbol.folds[0].test_origins(1).start,
        );
        skill::grid_p_value(
            &symbol.series.values,
            Some(rivals),
            first,
            steps,
            &errors,
            pool.design.spec().seed,
        )
    };
    skill::smallest_corrected(rivals.iter().map(test))
}

/// The note, if the test rows of the series or of one of its inputs hold the future.
fn interpolated(pool: &Pool, SymbolPlan { series, folds, .. }: &SymbolPlan) -> Option<Note> {
    let tested = Some(folds[0].test.range().start..series.values.len()).filter(|rows| !rows.is_empty())?;
    let inputs = BTreeSet::from_iter(pool.all_features().flat_map(|features| features.columns()));
    let inputs = inputs.into_iter().filter_map(|name| Some((Some(name), series.column(name).ok()?)));
    let mut all = [(None, series.values.as_slice())].into_iter().chain(inputs);
    all.find(|(_, values)| is_interpolated(&series.dates, values, tested.clone()))
        .map(|(name, _)| Note::Interpolated(name.map(str::to_owned)))
}
