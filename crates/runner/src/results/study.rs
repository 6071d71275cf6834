//! A run in the report's terms.

use features::Date;
use report::{ConfigRow, Curve, Detail, FoldRows, Method, NextRow, Study, Timeline};

use super::Summary;
use crate::{
    conclude::{Choice, Conclusion},
    model::Combine,
    plan::Plan,
    select::ranking,
    store::PROGRAM_VERSION,
    survey::Survey,
    sweep::Outcome,
};

/// `summary` has its verdicts, and `details` are of its first symbols.
pub(super) fn study(survey: &Survey, summary: &Summary, mut details: Vec<Detail>) -> Study {
    let experiment = survey.experiment;
    let grid = &experiment.grid;
    for (detail, series) in details.iter_mut().zip(&summary.series) {
        let choices = std::iter::once(&mut detail.choice).chain(&mut detail.groups);
        choices.zip(series.choice_p_values()).for_each(|(choice, corrected)| choice.p_value = corrected);
    }
    Study {
        title: experiment.title.clone(),
        language: experiment.language,
        png: experiment.png,
        source: experiment.source_name.clone(),
        column: survey.dataset.column.clone(),
        method: Method {
            settings: grid.settings.clone(),
            seed: experiment.seed,
            horizon: experiment.horizon(),
            repeats: experiment.repeats,
            configurations: grid.configs.len(),
            folds: experiment.split.folds,
            window: experiment.split.window,
            retrain: experiment.retrain,
            top: experiment.top,
            is_robust: experiment.combine == Combine::Robust,
        },
        swept_keys: grid.varied_columns().into_iter().map(|column| grid.swept_keys[column].clone()).collect(),
        networks: summary.networks as usize,
        diverged: summary.diverged as usize,
        symbols: summary.rows(experiment.language),
        rejected: summary.rejected.iter().map(|bad| (bad.symbol.clone(), bad.reason.clone())).collect(),
        details,
        version: PROGRAM_VERSION.into(),
    }
}

/// One symbol in full. `outcomes` are of its last fold.
pub(super) fn detail(
    plan: &Plan,
    conclusion: Conclusion,
    mut outcomes: Vec<Outcome>,
    next: Vec<NextRow>,
) -> Detail {
    let grid = &plan.experiment.grid;
    let folds = plan.folds.iter().zip(&conclusion.selections).map(|(fold, selection)| FoldRows {
        training: fold.training.range(),
        validation: fold.validation.range(),
        test: fold.test.range(),
        chosen: selection.overall.iter().map(|standing| grid.describe(standing.config)).collect(),
    });
    let (selection, columns) = (&conclusion.selections[plan.folds.len() - 1], grid.varied_columns());
    let is_short = |outcome: &Outcome| plan.recipe(outcome.config).features.steps < plan.steps();
    outcomes.sort_by(|a, b| is_short(a).cmp(&is_short(b)).then(ranking(&a.standing(), &b.standing())));
    let configs = outcomes.iter().map(|outcome| ConfigRow {
        number: outcome.config + 1,
        values: columns
            .iter()
            .map(|&column| plan.config(outcome.config).labels[column].as_deref().map(str::to_owned))
            .collect(),
        validation_rmse: outcome.validation_rmse,
        repeat_rmses: outcome.repeat_rmses(),
        test_rmse: outcome.test.as_ref().map(|test| test.open(selection).rmse),
        chosen: selection.is_chosen(outcome.config),
    });
    Detail {
        symbol: plan.series.symbol.clone(),
        timeline: timeline(&plan.series.dates),
        values: plan.series.values.clone(),
        folds: folds.collect(),
        inputs: plan.recipe(conclusion.overall.best.config).features.input_names(),
        configs: configs.collect(),
        choice: choice(plan, conclusion.overall),
        groups: conclusion.groups.into_iter().map(|group| choice(plan, group)).collect(),
        intervals: conclusion.intervals,
        linear: conclusion.linear,
        next,
    }
}

fn choice(plan: &Plan, choice: Choice) -> report::Choice {
    let curve = |(points, best_epoch): (Vec<bp::CurvePoint>, usize)| Curve {
        points: points.iter().map(|point| (point.epoch, point.train_mse, point.validation_mse)).collect(),
        best_epoch,
    };
    report::Choice {
        label: choice.label,
        best: plan.experiment.grid.describe(choice.best.config),
        validation_rmse: choice.best.validation_rmse,
        forecasts: choice.forecasts,
        p_value: choice.assessment.p_value,
        assessment: choice.assessment,
        curves: choice.curves.into_iter().map(curve).collect(),
    }
}

fn timeline(dates: &[Date]) -> Timeline {
    let (mut rows, mut days, mut times) = (Vec::new(), Vec::new(), Vec::new());
    for &date in dates {
        match date {
            Date::Row(row) => rows.push(row),
            Date::Day(day) => days.push(day),
            Date::Time(time) => times.push(time),
        }
    }
    match dates[0] {
        Date::Row(_) => Timeline::Rows(rows),
        Date::Day(_) => Timeline::Days(days),
        Date::Time(_) => Timeline::Times(times),
    }
}
