//! The forecasts beside what happened.

use std::ops::Range;

use forecast::{Date, NextStep};
use skill::{COVERAGE, Forecasts};
use words::say;

use super::subject::{Subject, ZOOM, date_heading, latest, one_step, over_dates, targets};
use crate::block::{Block, Caption, Section};
use crate::plot::palette::{BLUE, GREEN, INK, SKY, VERMILION, tint};
use crate::plot::{Chart, Layer, Marker, Point, Shape, Stroke};
use crate::{Table, names, number};

/// Up to this many forecasts, lines can be bold or dashed and still be told apart.
const FEW: usize = 120;
/// The fewest rows that are drawn before the future.
const PAST: usize = 30;
/// How many whole paths are drawn.
const PATHS: usize = 8;

pub(super) fn section(subject: Subject<'_>) -> Section<'_> {
    let tested =
        [whole, zoomed, paths, cumulative_gain].into_iter().filter(|_| subject.row.assessment.origins > 0);
    let ahead = future(subject).filter(|_| leads_with_the_future(subject));
    let blocks = tested.map(|block| block(subject)).chain([ahead, next(subject)]);
    Section::new(say!(subject.language, "Forecast", "预测结果"), blocks)
}

/// A single step past the end, after a whole test period, is left to the appendix.
pub(super) fn leads_with_the_future(subject: Subject<'_>) -> bool {
    subject.detail.next.len() > 1 || subject.row.assessment.origins == 0
}

fn interval_name(subject: Subject<'_>) -> String {
    let percent = (100.0 * COVERAGE).round();
    say!(subject.language, "{percent}% interval", "{percent}% 预测区间")
}

/// The one-step forecasts from these origins, with their intervals and the random walk's.
fn beside_actual(subject: Subject<'_>, origins: Range<usize>) -> Chart<'_> {
    let Subject { study, detail, language, .. } = subject;
    let forecasts = &detail.choice.forecasts;
    let slice = |origin: usize| {
        let bounds = detail.intervals.bounds[(origin - forecasts.first_origin) * forecasts.steps];
        let (lower, upper) = bounds.unwrap_or((f64::NAN, f64::NAN));
        ((origin + 1) as f64, lower, upper)
    };
    let walk = origins.clone().map(|origin| ((origin + 1) as f64, detail.series.values[origin])).collect();
    let [walk_stroke, actual_stroke] = match origins.len() {
        ..=FEW => [Stroke::Dashed, Stroke::Bold],
        _ => [Stroke::Hair, Stroke::Hair],
    };
    let band = Layer::new(
        interval_name(subject),
        tint(BLUE, 0.17),
        Shape::Band(origins.clone().map(slice).collect()),
    );
    let own = one_step(forecasts, origins.clone());
    // In black and white, markers or a paler line tell the forecast from the actual values.
    let own = match origins.len() {
        ..=FEW => Layer::new(names::network(language), BLUE, Shape::MarkedLine(own, Marker::Ring, 0.0)),
        _ => Layer::new(names::network(language), SKY, Shape::Line(own, Stroke::Bold)),
    };
    let mut lines = [
        Layer::new(subject.walk(), VERMILION, Shape::Line(walk, walk_stroke)),
        subject.actual(targets(&origins), actual_stroke),
        own,
    ];
    // A forecast much like the walk would hide it, so then its bolder line goes underneath.
    let ratio = detail.choice.assessment.steps.first().and_then(|scores| scores.forecast.rmse_ratio);
    if ratio.is_some_and(|ratio| (ratio - 1.0).abs() < 0.05) {
        lines.rotate_right(1);
    }
    subject.over_time(&study.column).with([band]).with(lines)
}

fn whole(subject: Subject<'_>) -> Option<Block<'_>> {
    let language = subject.language;
    Caption::new("forecast", say!(language, "One-step forecasts of the test period", "测试期的一步预测"))
        .note(say!(
            language,
            "The random walk only repeats the last value. Where it too follows the series closely, a close fit \
             proves nothing.",
            "随机游走只是重复上一期的值。若它同样紧贴实际值，曲线贴合就说明不了预测能力。"
        ))
        .chart(beside_actual(subject, subject.detail.choice.forecasts.origins()))
}

fn zoomed(subject: Subject<'_>) -> Option<Block<'_>> {
    let (language, origins) = (subject.language, subject.detail.choice.forecasts.origins());
    if origins.len() <= ZOOM {
        return None;
    }
    Caption::new(
        "forecast_zoom",
        say!(language, "The last {ZOOM} one-step forecasts", "最后 {ZOOM} 次一步预测"),
    )
    .note(say!(
        language,
        "A forecast that lies on the dashed line is only repeating the last value.",
        "预测曲线若与虚线重合，说明它只是在重复上一期的值。"
    ))
    .chart(beside_actual(subject, latest(origins, ZOOM)))
}

fn paths(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { study, detail, language, .. } = subject;
    let (forecasts, steps) = (&detail.choice.forecasts, detail.choice.forecasts.steps);
    if steps < 2 {
        return None;
    }
    let origins: Vec<usize> = forecasts.origins().rev().step_by(steps).take(PATHS).collect();
    let start = |origin: usize| (origin as f64, detail.series.values[origin]);
    let path = |&origin: &usize| {
        let ahead = (1..=steps).map(|step| ((origin + step) as f64, forecasts.get(origin, step)));
        let points = [start(origin)].into_iter().chain(ahead).collect();
        Layer::new(names::network(language), BLUE, Shape::Line(points, Stroke::Bold))
    };
    let starts = Shape::Dots(origins.iter().copied().map(start).collect(), Marker::Ring);
    let chart = subject
        .over_time(&study.column)
        .with([subject.actual(*origins.last()?..origins[0] + steps + 1, Stroke::Thin)])
        .with(origins.iter().map(path))
        .with([Layer::new(language.pick("Origin", "预测起点"), BLUE, starts)]);
    Caption::new(
        "forecast_paths",
        say!(language, "The last forecasts of {steps} steps", "最后几次 {steps} 步预测"),
    )
    .note(say!(
        language,
        "Each path uses only the values up to its origin. The random walk would stay level.",
        "每条路径只使用起点及之前的数据。随机游走的预测是一条水平线。"
    ))
    .chart(chart)
}

/// `Σ (e₀² − e²)` over all steps, up to each origin, as a percentage of the walk's final `Σ e₀²`.
fn gain_over_walk(series: &[f64], forecasts: &Forecasts) -> Vec<Point> {
    let walk = Forecasts::random_walk(series, forecasts.origins(), forecasts.steps);
    // Dividing before squaring keeps very large and very small series within range.
    let unit = walk.rmse(series) * (walk.values.len() as f64).sqrt();
    let square = |error: f64| (error / unit) * (error / unit);
    let gains: Vec<f64> = walk
        .errors(series)
        .zip(forecasts.errors(series))
        .map(|(walk, own)| square(walk) - square(own))
        .collect();
    let running = gains.chunks(forecasts.steps).scan(0.0, |total, path| {
        *total += 100.0 * path.iter().sum::<f64>();
        Some(*total)
    });
    targets(&forecasts.origins()).map(|row| row as f64).zip(running).collect()
}

fn cumulative_gain(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { detail, language, .. } = subject;
    let line = |label, colour, stroke, forecasts| {
        Layer::new(label, colour, Shape::Line(gain_over_walk(&detail.series.values, forecasts), stroke))
    };
    let chart = subject
        .over_time(say!(language, "Squared error saved (%)", "平方误差的累计减少（%）"))
        .with([Layer::new(subject.walk(), VERMILION, Shape::Level(0.0))])
        .with(
            detail
                .linear
                .iter()
                .map(|linear| line(names::linear_model(language), GREEN, Stroke::Thin, linear)),
        )
        .with(subject.rival_lines(|rival| {
            // Errors over fewer steps would look smaller.
            Some(rival)
                .filter(|rival| rival.steps == detail.choice.forecasts.steps)
                .map_or(Vec::new(), |rival| gain_over_walk(&detail.series.values, rival))
        }))
        .with([line(names::network(language), BLUE, Stroke::Bold, &detail.choice.forecasts)]);
    Caption::new(
        "cumulative_gain",
        say!(language, "Cumulative gain over the random walk", "相对随机游走的累计改进"),
    )
    .note(say!(
        language,
        "The walk's squared error minus the forecast's, summed to date, as a share of the walk's total. \
             Skill climbs steadily; luck comes in a few jumps.",
        "随机游走与预测的平方误差之差逐期累加，再除以随机游走的平方误差总和。\
             真正的预测能力表现为稳步上升，运气则表现为少数几次跳跃。"
    ))
    .chart(chart)
}

fn holidays(Subject { detail, language, .. }: Subject<'_>) -> String {
    match detail.next.first().and_then(|next| next.date) {
        None | Some(Date::Row(_)) => String::new(),
        _ => say!(
            language,
            "The dates follow the series' own calendar; holidays are unknown.",
            "日期按序列自身的日历推算，未考虑节假日。"
        ),
    }
}

pub(super) fn future(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { study, detail, language, .. } = subject;
    let (last, ahead) = (detail.series.values.len() - 1, &detail.next);
    let (rows, value) = (latest(0..last + 1, (3 * ahead.len()).max(PAST)), detail.series.values[last]);
    let dates = ahead.iter().map(|next| next.date).collect::<Option<Vec<Date>>>()?;
    let end = number::date(*dates.last()?);
    let place = |step: usize| (rows.len() - 1 + step) as f64;
    let slice = |next: &NextStep| next.bounds.map(|(lower, upper)| (place(next.step), lower, upper));
    let band = [(place(0), value, value)].into_iter().chain(ahead.iter().filter_map(slice)).collect();
    let path = Vec::from_iter(ahead.iter().map(|next| (place(next.step), next.forecast)));
    let past = (0..).map(f64::from).zip(detail.series.values[rows.clone()].iter().copied()).collect();
    let chart =
        over_dates([&detail.series.dates[rows.clone()], &dates].concat().into(), &study.column, language)
            .with([
                Layer::new(interval_name(subject), tint(BLUE, 0.17), Shape::Band(band)),
                Layer::new(language.pick("Actual", "实际值"), INK, Shape::Line(past, Stroke::Bold)),
                Layer::new("", BLUE, Shape::Line(vec![(place(0), value), path[0]], Stroke::Thin)),
                Layer::new(
                    say!(language, "Forecast, to {end}", "预测值（至 {end}）"),
                    BLUE,
                    Shape::MarkedLine(path, Marker::Ring, 0.0),
                ),
            ]);
    Caption::new("future", say!(language, "The forecast past the last date", "未来走势的预测"))
        .note(holidays(subject))
        .chart(chart)
}

fn next(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { detail, language, .. } = subject;
    let [forecast, lower, upper] = language.pick(["Forecast", "Lower", "Upper"], ["预测值", "下限", "上限"]);
    let mut table = Table::new([
        &names::steps_ahead(language),
        forecast,
        lower,
        upper,
        date_heading(detail.series.dates[0], language),
    ]);
    for row in &detail.next {
        let (lower, upper) = row.bounds.unzip();
        table.push([
            row.step.into(),
            row.forecast.into(),
            lower.into(),
            upper.into(),
            row.date.map(number::date).into(),
        ]);
    }
    let (last, interval) = (
        number::date(detail.series.dates[detail.series.values.len().checked_sub(1)?]),
        interval_name(subject),
    );
    Caption::new(
        "next",
        say!(language, "Forecasts after {last}, with the {interval}", "{last} 之后的预测值及 {interval}"),
    )
    .note(holidays(subject))
    .table(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gain_ends_at_the_out_of_sample_r_squared() {
        // The walk errs by 3 and -4, the forecast by 1 and -2: 8 then 20 saved, of 25.
        let forecasts = Forecasts { first_origin: 0, steps: 1, values: vec![12.0, 11.0] };
        let gain = gain_over_walk(&[10.0, 13.0, 9.0], &forecasts);
        assert_eq!(
            gain.iter().map(|&(row, saved)| (row, saved.round())).collect::<Vec<_>>(),
            [(1.0, 32.0), (2.0, 80.0)]
        );
    }
}
