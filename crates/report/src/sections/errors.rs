//! How large the errors were, and what shape they had.

use skill::moments::extent;
use skill::{Forecasts, Measures, StepScores};
use words::say;

use super::subject::{Subject, one_step, targets};
use crate::block::{Block, Caption, Section};
use crate::number::{self, typeset};
use crate::plot::palette::{BLUE, GREEN, GREY, INK, VERMILION, tint};
use crate::plot::{Axis, Chart, Layer, Marker, Point, Scale, Shape, Stroke, Units, round_step};
use crate::{Cell, Table, names};

pub(super) fn section(subject: Subject<'_>) -> Section<'_> {
    let blocks = [accuracy, error_by_step, step_table, postreg, residuals, histogram];
    Section::new(say!(subject.language, "Errors", "误差分析"), blocks.map(|block| block(subject)))
}

/// The chosen forecast, as a table of test errors names it.
fn network(subject: Subject<'_>) -> String {
    let (network, language) = (subject.network(), subject.language);
    match subject.study.design.spec().retrains() {
        true => say!(language, "{network}, retrained", "{network}（重新训练后）"),
        false => network,
    }
}

fn accuracy(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { detail, language, .. } = subject;
    let scores = detail.choice.assessment.steps.first()?;
    let [model, r_squared, directions] = language.pick(
        ["Model", "Out-of-sample R² against the walk", "Direction right"],
        ["模型", "相对随机游走的样本外 R²", "方向正确率"],
    );
    let mut table =
        Table::new([model, "RMSE", "MAE", "MAPE", "MASE", &names::ratio(language), r_squared, directions]);
    let mut push = |name: String, measures: &Measures| {
        table.push([
            name.into(),
            measures.rmse.into(),
            measures.mae.into(),
            measures.mape.map(Cell::FinePercent).into(),
            measures.mase.map(Cell::Ratio).into(),
            measures.rmse_ratio.map(Cell::Ratio).into(),
            measures.r_squared.map(|r_squared| Cell::Fixed(r_squared, 4)).into(),
            // The walk never forecasts a move, so it has no direction to be right about.
            measures
                .directions_right
                .filter(|_| !std::ptr::eq(measures, scores.random_walk()))
                .map(Cell::Percent)
                .into(),
        ]);
    };
    push(network(subject), &scores.forecast);
    if let Some(linear) = &scores.linear {
        push(subject.linear(), &linear.measures);
    }
    for (baseline, rival) in &scores.naive {
        push(names::baseline(*baseline, language), &rival.measures);
    }
    let Measures { always_up, always_down, .. } = scores.forecast;
    let (way, share) = match always_down > always_up {
        true => (language.pick("down", "下跌"), always_down),
        false => (language.pick("up", "上涨"), always_up),
    };
    let habit = share.map(number::percent).map(|share| {
        say!(
            language,
            "Always saying “{way}” gets {share} of directions right.",
            "始终预测“{way}”的方向正确率为 {share}。"
        )
    });
    Caption::new("accuracy", say!(language, "One-step errors in the test period", "测试期的一步预测误差"))
        .note(habit.unwrap_or_default())
        .table(table)
}

/// A measure at each step that has it.
pub(super) fn by_step(steps: &[StepScores], measure: impl Fn(&StepScores) -> Option<f64>) -> Vec<Point> {
    steps.iter().filter_map(|scores| Some((scores.step as f64, measure(scores)?))).collect()
}

fn linear_rmse(scores: &StepScores) -> Option<f64> {
    scores.linear.as_ref().map(|linear| linear.measures.rmse)
}

fn error_by_step(subject: Subject<'_>) -> Option<Block<'_>> {
    let (language, steps) = (subject.language, &subject.detail.choice.assessment.steps);
    if steps.len() < 2 {
        return None;
    }
    let own = by_step(steps, |scores| Some(scores.forecast.rmse));
    let walk = by_step(steps, |scores| Some(scores.random_walk().rmse));
    let scale = Scale::suiting(own.iter().chain(&walk).map(|&(_, error)| error));
    let y = Axis::new(subject.in_units(names::test_rmse(language)), Units::Numbers(scale));
    let linear = Shape::MarkedLine(by_step(steps, linear_rmse), Marker::Triangle, 0.6);
    let chart = Chart::new(Axis::new(names::steps_ahead(language), Units::Counts), y).with([
        Layer::new(names::linear_model(language), GREEN, linear),
        Layer::new(names::network(language), BLUE, Shape::MarkedLine(own, Marker::Circle, 0.0)),
        Layer::new(subject.walk(), VERMILION, Shape::Line(walk, Stroke::Dashed)),
    ]);
    let error = |rival: &Forecasts, step| {
        (step as f64, Measures::new(&subject.detail.series.values, rival, step).rmse)
    };
    let chart =
        chart.with(subject.rival_lines(|rival| (1..=rival.steps).map(|step| error(rival, step)).collect()));
    Caption::new("error_by_step", say!(language, "Test error by step", "各预测步的测试误差")).chart(chart)
}

fn step_table(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { detail, language, .. } = subject;
    let steps = &detail.choice.assessment.steps;
    if steps.len() < 2 {
        return None;
    }
    let mut table = Table::new([
        names::steps_ahead(language),
        network(subject),
        subject.walk(),
        names::linear_model(language),
        names::ratio(language),
        names::uncorrected_p(language),
        names::coverage(language),
    ]);
    for (scores, coverage) in steps.iter().zip(&detail.intervals.coverage) {
        table.push([
            scores.step.into(),
            scores.forecast.rmse.into(),
            scores.random_walk().rmse.into(),
            linear_rmse(scores).into(),
            scores.forecast.rmse_ratio.map(Cell::Ratio).into(),
            scores.p_value.map(Cell::PValue).into(),
            coverage.map(Cell::Percent).into(),
        ]);
    }
    Caption::new("steps", say!(language, "Test RMSE by step", "各预测步的测试集 RMSE"))
        .note(say!(
            language,
            "The p-values are not corrected for the number of steps. A step with too few forecasts has none.",
            "p 值未按步数校正；预测次数太少的步不作检验。"
        ))
        .table(table)
}

fn postreg(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { detail, language, .. } = subject;
    let (forecasts, scores) = (&detail.choice.forecasts, detail.choice.assessment.steps.first()?);
    let fit = scores.forecast.postreg?;
    let points: Vec<Point> = forecasts
        .origins()
        .map(|origin| (detail.series.values[origin + 1], forecasts.get(origin, 1)))
        .collect();
    let (low, high) = extent(points.iter().map(|&(actual, _)| actual))?;
    let line =
        |slope: f64, intercept: f64| [low, high].map(|actual| (actual, slope * actual + intercept)).to_vec();
    let with_r = |name: String, r: f64| format!("{name}: R = {}", typeset(&number::fixed(r, 4)));
    let (slope, intercept) = (number::significant(fit.slope, 4), number::significant(fit.intercept.abs(), 4));
    let equation =
        typeset(&format!("y = {slope} x {} {intercept}", if fit.intercept < 0.0 { '-' } else { '+' }));
    let x = Axis::linear(subject.in_units(say!(language, "Actual", "实际值")));
    let y = Axis::linear(subject.in_units(say!(language, "Forecast", "预测值")));
    // The walk's R is in the legend, so that the figure cannot be copied without it.
    let walk = scores.random_walk().postreg.map(|walk| Layer::remark(with_r(subject.walk(), walk.r)));
    let chart = Chart::new(x, y)
        .square()
        .with([
            Layer::new(with_r(names::network(language), fit.r), BLUE, Shape::Cloud(points)),
            Layer::new(equation, VERMILION, Shape::Line(line(fit.slope, fit.intercept), Stroke::Bold)),
        ])
        .with(walk)
        .with([Layer::new("y = x", GREY, Shape::Line(line(1.0, 0.0), Stroke::Dashed))]);
    Caption::new(
        "postreg",
        say!(language, "Forecast against actual value (postreg)", "预测值对实际值的回归（postreg）"),
    )
    .note(say!(
        language,
        "One-step forecasts; darker dots stand for more of them. R shows skill only so far as it exceeds the \
             random walk's.",
        "一步预测；点的颜色越深，代表的样本越多。R 只有高于随机游走的部分才体现预测能力。"
    ))
    .chart(chart)
}

/// Actual minus forecast at step 1, at the row of each.
fn one_step_errors(Subject { detail, .. }: Subject<'_>) -> Vec<Point> {
    let (forecasts, origins) = (&detail.choice.forecasts, detail.choice.forecasts.origins());
    let actual = &detail.series.values[targets(&origins)];
    one_step(forecasts, origins)
        .into_iter()
        .zip(actual)
        .map(|((row, forecast), actual)| (row, actual - forecast))
        .collect()
}

fn residual_title(subject: Subject<'_>) -> String {
    subject.in_units(say!(subject.language, "Actual − forecast", "实际值 − 预测值"))
}

fn residuals(subject: Subject<'_>) -> Option<Block<'_>> {
    let chart = subject.over_time(residual_title(subject)).with([
        Layer::new("", BLUE, Shape::Line(one_step_errors(subject), Stroke::Thin)),
        Layer::new("", INK, Shape::Level(0.0)),
    ]);
    Caption::new("residuals", say!(subject.language, "One-step residuals", "一步预测的残差")).chart(chart)
}

fn histogram(subject: Subject<'_>) -> Option<Block<'_>> {
    let language = subject.language;
    let errors = number::sorted(one_step_errors(subject).into_iter().map(|(_, error)| error));
    let bins = (2.0 * (errors.len() as f64).sqrt()).clamp(8.0, 60.0);
    let width =
        Some((errors.last()? - errors.first()?) / bins).filter(|width| width.is_normal()).map(round_step)?;
    let bin = |error: f64| (error / width).floor();
    let bar = |errors: &[f64]| {
        let left = bin(errors[0]);
        [((left + 0.04) * width, 0.0), ((left + 0.96) * width, errors.len() as f64)]
    };
    let bars = errors.chunk_by(|&a, &b| bin(a) == bin(b)).map(bar).collect();
    let y = Axis::new(language.pick("Forecasts", "频数"), Units::Counts);
    let chart = Chart::new(Axis::linear(residual_title(subject)), y).with([Layer::new(
        "",
        tint(BLUE, 0.75),
        Shape::Boxes(bars),
    )]);
    Caption::new(
        "residual_histogram",
        say!(language, "Distribution of the one-step residuals", "一步预测残差的分布"),
    )
    .chart(chart)
}
