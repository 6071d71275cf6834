//! Date by date: the fit on the training rows, and the test's relative errors.

use skill::Measures;
use words::say;

use super::subject::{Subject, date_heading, latest, one_step, targets};
use crate::block::{Block, Caption};
use crate::plot::palette::{BLUE, INK, SKY};
use crate::plot::{Layer, Shape, Stroke};
use crate::{Cell, Table, names, number};

/// The dates in the table of relative errors.
const LISTED: usize = 20;

pub(super) fn training(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { study, detail, language, .. } = subject;
    let fit = Some(&subject.portrait?.fit).filter(|fit| !fit.values.is_empty())?;
    let measures = Measures::new(&detail.series.values, fit, 1);
    let (rmse, ratio) =
        (number::significant(measures.rmse, number::DIGITS), measures.rmse_ratio.map(number::ratio));
    let error = ratio.map(|ratio| {
        say!(
            language,
            "The RMSE is {rmse}, or {ratio} times the random walk's.",
            "RMSE 为 {rmse}，是随机游走的 {ratio} 倍。"
        )
    });
    let warning = say!(
        language,
        "One step ahead, before any retraining. The networks learnt from these very rows, so a close fit shows no skill.",
        "重新训练之前的一步拟合。网络正是用这些样本训练的，拟合得好并不说明有预测能力。"
    );
    let chart = subject
        .over_time(&study.column)
        .with([Layer::new(
            names::network(language),
            SKY,
            Shape::Line(one_step(fit, fit.origins()), Stroke::Bold),
        )])
        .with([subject.actual(targets(&fit.origins()), Stroke::Hair)]);
    Caption::new("training_fit", say!(language, "The fit on the training rows", "训练集的拟合效果"))
        .note(language.paragraph(error.into_iter().chain([warning, subject.last_fold()])))
        .chart(chart)
}

/// The actual value and the one-step forecast at each test row, if every such value is positive.
fn pairs(Subject { detail, .. }: Subject<'_>) -> Option<impl Fn(usize) -> (f64, f64)> {
    detail.choice.assessment.steps.first()?.forecast.mape?;
    Some(|origin: usize| (detail.series.values[origin + 1], detail.choice.forecasts.get(origin, 1)))
}

fn relative((actual, forecast): (f64, f64)) -> f64 {
    (actual - forecast) / actual
}

pub(super) fn relative_errors(subject: Subject<'_>) -> Option<Block<'_>> {
    let (language, pair) = (subject.language, pairs(subject)?);
    let points = subject
        .detail
        .choice
        .forecasts
        .origins()
        .map(|origin| ((origin + 1) as f64, 100.0 * relative(pair(origin))));
    let chart =
        subject.over_time(say!(language, "(Actual − forecast) / actual (%)", "相对误差（%）")).with([
            Layer::new("", BLUE, Shape::Line(points.collect(), Stroke::Thin)),
            Layer::new("", INK, Shape::Level(0.0)),
        ]);
    Caption::new(
        "relative_errors",
        say!(language, "Relative errors of the one-step forecasts", "一步预测的相对误差"),
    )
    .chart(chart)
}

pub(super) fn last_dates(subject: Subject<'_>) -> Option<Block<'_>> {
    let (Subject { detail, language, .. }, pair) = (subject, pairs(subject)?);
    let headings = language
        .pick(["Actual", "Forecast", "Error", "Relative error"], ["实际值", "预测值", "误差", "相对误差"]);
    let mut table = Table::new([date_heading(detail.series.dates[0], language)].into_iter().chain(headings));
    for origin in latest(detail.choice.forecasts.origins(), LISTED) {
        let ((actual, forecast), date) = (pair(origin), number::date(detail.series.dates[origin + 1]));
        table.push([
            date.into(),
            actual.into(),
            forecast.into(),
            (actual - forecast).into(),
            Cell::FinePercent(relative(pair(origin))),
        ]);
    }
    Caption::new(
        "relative_errors",
        say!(language, "The last one-step forecasts and their errors", "测试期最后几期的预测值及误差"),
    )
    .note(say!(
        language,
        "The error is the actual value less the forecast. The table of forecasts has every date.",
        "误差为实际值减预测值。全部日期见 forecasts 数据表。"
    ))
    .table(table)
}
