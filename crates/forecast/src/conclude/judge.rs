//! One symbol's test forecasts, measured and tested.

use std::collections::{BTreeMap, BTreeSet};

use features::{Features, is_interpolated};
use serde::{Deserialize, Serialize};
use skill::{Assessment, Benchmarks, Duel, Forecasts, Intervals, moments::standard_deviation};

use super::{linear, retrain::Curve, test_period::Block};
use crate::{
    model::NextStep,
    note::Note,
    outcome::Candidate,
    plan::{Pool, SymbolPlan},
    select::Selection,
};

/// A rival's error over the network's, unless its file is misdated or in other units.
const PLAUSIBLE: std::ops::Range<f64> = 0.5..10.0;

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
    /// The standard deviation of the one-step test RMSE over its first repeats, each forecasting alone.
    pub spread: Option<f64>,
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
    pub(crate) linear_inputs: Option<Features>,
    /// Against each of the symbol's rivals.
    pub(crate) duels: Vec<Duel>,
    pub(crate) benchmarks: Benchmarks,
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
    let benchmarks_at = |steps| Benchmarks {
        season: symbol.season,
        har: pool.design.spec().is_volatility.then(|| linear::har(symbol, steps)),
    };
    let benchmarks = BTreeMap::from_iter(
        BTreeSet::from_iter(pool.all_features().map(|each| each.steps))
            .into_iter()
            .map(|steps| (steps, benchmarks_at(steps))),
    );
    let joined = |of: &dyn Fn(&Block) -> Option<&Forecasts>| {
        Some(Forecasts::joined(blocks.iter().map(|block| of(block).cloned()).collect::<Option<Vec<_>>>()?))
    };
    let linear = joined(&|block| Some(&block.linear.as_ref()?.1));
    let linear_inputs =
        BTreeSet::from_iter(blocks.iter().filter_map(|block| Some(&block.linear.as_ref()?.0)));
    let void = interpolated(pool, symbol);
    let choice_of = |group: Option<usize>| {
        let forecasts =
            joined(&|block| group.map_or(Some(&block.overall), |group| block.groups[group].as_ref()))?;
        let linear = linear.as_ref().filter(|linear| linear.steps == forecasts.steps);
        let mut assessment = skill::assess(series, Some(&benchmarks[&forecasts.steps]), &forecasts, linear);
        void.iter().for_each(|_| assessment.withdraw_tests());
        let origins = forecasts.origins().len() as f64;
        let rmse = |repeat: usize| {
            (blocks.iter().map(|block| block.repeat_squares[&group][repeat]).sum::<f64>() / origins).sqrt()
        };
        let spread = standard_deviation(&Vec::from_iter((0..blocks[0].singles.len()).map(rmse)))
            .filter(|spread| spread.is_finite());
        Some(Choice { group, best: last.of(group)[0], forecasts, assessment, spread, curves: Vec::new() })
    };
    let choice = choice_of(None).expect("every fold has an overall choice");
    let wins_alone = |&repeat: &usize| {
        let forecasts = Forecasts::joined(blocks.iter().map(|block| block.singles[repeat].clone()));
        skill::is_win(skill::assess(series, Some(&benchmarks[&pool.steps]), &forecasts, None).p_value)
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
    let duel = |(_, rival): &(String, Forecasts)| {
        let duel = Duel::new(series, &choice.forecasts, rival);
        Duel { p_value: duel.p_value.filter(|_| void.is_none()), ..duel }
    };
    let duels = Vec::from_iter(symbol.rivals.iter().map(duel));
    for ((name, _), duel) in symbol.rivals.iter().zip(&duels) {
        let times = duel.ratio.map_or(0.0, f64::recip);
        let is_strange = !PLAUSIBLE.contains(&times) && times.is_finite() && choice.assessment.origins > 0;
        notes.extend(is_strange.then(|| Note::StrangeRival(name.clone(), times)));
    }
    Judged {
        duels,
        linear_inputs: linear_inputs.first().filter(|_| linear_inputs.len() == 1).map(|&only| only.clone()),
        groups: (0..last.groups.len()).map(Some).filter_map(choice_of).collect(),
        p_value_grid: grid_p_value(pool, symbol, errors, &benchmarks).filter(|_| void.is_none()),
        single_repeats: is_win.then(|| SingleRepeats { wins: (0..of).filter(wins_alone).count(), of }),
        intervals: skill::intervals(series, calibration, &choice.forecasts),
        benchmarks: benchmarks[&pool.steps].clone(),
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
    benchmarks: &BTreeMap<usize, Benchmarks>,
) -> Option<f64> {
    let test = |(&steps, benchmarks): (&usize, &Benchmarks)| {
        let origins = symbol.test_origins(steps);
        let whole = errors.iter().filter(|(config, errors)| {
            pool.features(**config).steps == steps && errors.len() == origins.len() * steps
        });
        let errors = Vec::from_iter(whole.map(|(_, errors)| errors.as_slice()));
        skill::grid_p_value(
            &symbol.series.values,
            Some(benchmarks),
            origins.start,
            steps,
            &errors,
            pool.design.spec().seed,
        )
    };
    skill::smallest_corrected(benchmarks.iter().map(test))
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
