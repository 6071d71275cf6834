//! Choosing in every fold of a pool, and judging what was chosen on each of its symbols.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use skill::{Calibration, Forecasts};

use super::{
    grid,
    judge::{Judged, judge},
    linear::Linear,
    retrain::{Chosen, Curve},
    test_period::{Block, Forecasters},
};
use crate::{
    cache::Records,
    error::Result,
    model::{Member, Model, Source},
    note::Note,
    plan::Pool,
    select::Selection,
    spec::Combine,
    sweep::{Leaders, Span, Step, read_fold},
};

/// How a pool's sweep ended.
#[derive(Serialize, Deserialize)]
pub(crate) struct Concluded {
    pub(crate) networks: usize,
    pub(crate) diverged: usize,
    /// None if in some fold no configuration survived.
    pub(crate) conclusion: Option<Conclusion>,
}

/// All that is known of a pool, but for its trials.
#[derive(Serialize, Deserialize)]
pub(crate) struct Conclusion {
    /// One for each fold.
    pub(crate) selections: Vec<Selection>,
    /// Of the last fold's chosen configurations.
    pub(crate) curves: BTreeMap<usize, Vec<Curve>>,
    pub(crate) model: Model,
    /// Its members as their trials left them.
    pub(crate) trials: Vec<Member>,
    /// On the grid and its training.
    pub(crate) notes: Vec<Note>,
    pub(crate) symbols: Vec<Judged>,
}

/// Concludes a pool whose units are all in `records`.
pub(crate) fn conclude(
    pool: &Pool,
    records: &(dyn Records + 'static),
    leaders: &Leaders,
    step: &Step,
) -> Result<Concluded> {
    let (mut selections, mut notes, mut networks, mut diverged) = (Vec::new(), Vec::new(), 0, 0);
    let mut errors = vec![BTreeMap::<usize, Vec<f32>>::new(); pool.symbols.len()];
    for fold in 0..pool.folds.len() {
        let selected = read_fold(pool, records, fold)?;
        networks += selected.configs.iter().map(|tested| tested.outcome.trials.len()).sum::<usize>();
        diverged += selected.configs.iter().map(|tested| tested.outcome.diverged()).sum::<usize>();
        if fold + 1 == pool.folds.len() {
            notes = grid::diagnose(pool, &selected);
        }
        for (config, blocks) in selected.errors {
            errors
                .iter_mut()
                .zip(blocks)
                .for_each(|(errors, block)| errors.entry(config).or_default().extend(block));
        }
        selections.push(selected.selection);
    }
    if selections.iter().any(|selection| selection.overall.is_empty()) {
        return Ok(Concluded { networks, diverged, conclusion: None });
    }
    notes.extend((2 * diverged > networks).then_some(Note::MostDiverged { diverged, networks }));
    if pool.design.spec().combine == Combine::Mean {
        notes.extend(pool.range_note(selections.iter().flat_map(Selection::configs)));
    }
    let tested = |(fold, selection)| Tested::new(pool, fold, selection, leaders, step);
    let folds = selections
        .par_iter()
        .enumerate()
        .with_min_len(pool.at_a_time())
        .map(tested)
        .collect::<Result<_>>()?;
    Ok(Concluded {
        networks,
        diverged,
        conclusion: Some(Conclusion::new(pool, selections, folds, &errors, notes)),
    })
}

/// What is kept of one fold. Its networks go, so that memory does not grow with the folds.
struct Tested {
    /// One for each symbol.
    blocks: Vec<Block>,
    failed: BTreeSet<usize>,
    /// From the first fold: each symbol's forecasts that set its first intervals.
    calibration: Option<Vec<Forecasts>>,
    /// From the last: the overall choice in its trials and for past the end, and the curves.
    last: Option<([Vec<Member>; 2], Curves)>,
}

/// Of each chosen configuration's repeats.
type Curves = BTreeMap<usize, Vec<Curve>>;

impl Tested {
    fn new(pool: &Pool, fold: usize, selection: &Selection, leaders: &Leaders, step: &Step) -> Result<Self> {
        let linear = (!pool.design.spec().split.has_no_test()).then(|| Linear::new(pool, fold)).flatten();
        let forecasters = Forecasters {
            pool,
            fold,
            selection,
            chosen: Chosen::new(pool, fold, selection, leaders, step)?,
            linear,
        };
        let (symbols, chosen) = (pool.symbols.par_iter(), &forecasters.chosen);
        let members = |span| {
            selection.overall.iter().map(|candidate| chosen.member(candidate.config, span).clone()).collect()
        };
        Ok(Self {
            blocks: symbols.clone().map(|symbol| forecasters.block(symbol)).collect(),
            failed: chosen.failed.clone(),
            calibration: (fold == 0).then(|| symbols.map(|symbol| forecasters.calibration(symbol)).collect()),
            last: (fold + 1 == pool.folds.len())
                .then(|| ([Span::Trials, Span::All].map(members), chosen.curves())),
        })
    }
}

impl Conclusion {
    fn new(
        pool: &Pool,
        selections: Vec<Selection>,
        mut folds: Vec<Tested>,
        errors: &[BTreeMap<usize, Vec<f32>>],
        mut notes: Vec<Note>,
    ) -> Self {
        let (design, last) = (pool.design, &selections[selections.len() - 1]);
        let is_left_out =
            |&group: &usize| selections.iter().any(|selection| selection.groups[group].is_empty());
        notes.extend(
            (0..design.groups().len())
                .filter(is_left_out)
                .map(|group| Note::GroupLeftOut(design.group_label(group))),
        );
        let failed = BTreeSet::from_iter(folds.iter().flat_map(|fold| &fold.failed));
        notes.extend(
            failed.into_iter().map(|&config| Note::RetrainingFailed(design.grid().distinguishing(config))),
        );

        let calibration = folds[0].calibration.take().expect("the first fold has it");
        let ([trials, members], curves) =
            folds.last_mut().and_then(|fold| fold.last.take()).expect("the last fold has them");
        let mut by_fold = Vec::from_iter(folds.into_iter().map(|fold| fold.blocks.into_iter()));
        let blocks = Vec::from_iter(
            pool.symbols.iter().map(|_| Vec::from_iter(by_fold.iter_mut().filter_map(Iterator::next))),
        );
        let judged =
            |(at, symbol): (usize, _)| judge(pool, symbol, last, &blocks[at], &errors[at], &calibration[at]);
        let mut symbols: Vec<Judged> = pool.symbols.par_iter().enumerate().map(judged).collect();

        let model = Model {
            symbol: pool.name().to_owned(),
            is_pooled: design.spec().pooled,
            members,
            combine: design.spec().combine,
            calibration: Calibration::median(symbols.iter().map(|judged| &judged.intervals.calibration)),
            trained_on: Source::of_all(pool.symbols.iter().map(|symbol| symbol.series)),
        };
        symbols.par_iter_mut().zip(&pool.symbols).for_each(|(judged, symbol)| {
            let (next, notes) =
                model.next(symbol.series, &pool.means).expect("the model was trained on this series");
            judged.next = next;
            judged.notes.extend(notes);
        });
        Self { selections, curves, model, trials, notes, symbols }
    }
}
