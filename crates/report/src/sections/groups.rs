//! The choice of each group, such as each algorithm, side by side.

use forecast::{Choice, GroupSummary};
use skill::Verdict;
use words::say;

use super::errors::by_step;
use super::learning::{by_epoch, training_errors};
use super::subject::{Subject, ZOOM, latest, one_step, targets};
use super::symbols::ratio_rows;
use crate::block::{Block, Caption, Section};
use crate::plot::palette::{GREY, SERIES};
use crate::plot::{Axis, Chart, Layer, Point, Scale, Shape, Stroke, Units};
use crate::{Cell, Table, names};

pub(super) fn section(subject: Subject<'_>) -> Section<'_> {
    let blocks = [table, errors, curves, forecasts, steps];
    let blocks = blocks.iter().filter(|_| !subject.detail.groups.is_empty()).map(|block| block(subject));
    Section::new(say!(subject.language, "Groups side by side", "分组比较"), blocks)
}

pub(super) type Group<'a> = (&'a GroupSummary, &'a Choice);

/// As many groups as there are colours, the best on validation, in their own order; and a note if
/// that is not all.
pub(super) fn drawn(Subject { detail, row, language, .. }: Subject<'_>) -> (Vec<Group<'_>>, String) {
    let error = |at: usize| detail.groups[at].best.validation_rmse.unwrap_or(f64::INFINITY);
    let mut positions: Vec<usize> = (0..detail.groups.len()).collect();
    positions.sort_by(|&a, &b| error(a).total_cmp(&error(b)));
    positions.truncate(SERIES.len());
    positions.sort_unstable();
    let (shown, all) = (positions.len(), detail.groups.len());
    let note = (shown < all).then(|| {
        say!(
            language,
            "The {shown} best of {all} groups on validation.",
            "图中为 {all} 组中验证误差最小的 {shown} 组。"
        )
    });
    (
        positions.into_iter().map(|at| (&row.groups[at], &detail.groups[at])).collect(),
        note.unwrap_or_default(),
    )
}

pub(super) fn lines(
    subject: Subject<'_>,
    groups: &[Group],
    points: impl Fn(&Choice) -> Vec<Point>,
) -> Vec<Layer> {
    let line = |(at, (group, choice)): (usize, &Group)| {
        Layer::series(at, subject.study.group_name(group), points(choice))
    };
    groups.iter().enumerate().map(line).collect()
}

fn table(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { study, row, language, .. } = subject;
    let mut table = Table::new([
        say!(language, "Group", "分组"),
        say!(language, "Best configuration", "最优配置"),
        say!(language, "Steps", "步数"),
        names::validation_rmse(language),
        names::final_test_rmse(study.design.spec(), language),
        names::ratio(language),
        names::corrected_p(language),
    ]);
    let several_steps = row.groups.iter().any(|group| group.assessment.steps.len() > 1);
    for group in &row.groups {
        let mut own = study.design.grid().distinguishing(group.best.config);
        own.retain(|setting| !study.design.groups()[group.group].contains(setting));
        table.push([
            subject.study.group_name(group).into(),
            (!own.is_empty()).then(|| names::settings_label(&own, language)).into(),
            several_steps.then_some(group.assessment.steps.len()).into(),
            group.best.validation_rmse.into(),
            group.assessment.rmse.into(),
            group.assessment.rmse_ratio.map(Cell::Ratio).into(),
            group.p_value.map(Cell::PValue).into(),
        ]);
    }
    Caption::new("groups", say!(language, "The choice of each group", "各组的最优配置及误差"))
        .note(say!(
            language,
            "Each group chooses on validation. Errors are over all of its steps. The p-values are against the naive \
             baselines, corrected for the number of groups and symbols.",
            "各组分别在验证集上选择，误差按该组的全部预测步计算。p 值为相对朴素基准的检验结果，已按组数和标的个数校正。"
        ))
        .table(table)
}

fn errors(subject: Subject<'_>) -> Option<Block<'_>> {
    let (language, (groups, note)) = (subject.language, drawn(subject));
    let row = |(group, _): &Group| {
        (subject.study.group_name(group), group.assessment.rmse_ratio, Verdict::of(group.p_value))
    };
    Caption::new("group_errors", say!(language, "Test error of each group", "各组的测试误差"))
        .note(note)
        .chart(ratio_rows(groups.iter().map(row).collect(), language))
}

fn curves(subject: Subject<'_>) -> Option<Block<'_>> {
    let (language, (groups, note)) = (subject.language, drawn(subject));
    let points = |group: &Choice| group.curves.first().map(training_errors).unwrap_or_default();
    let lengths =
        groups.iter().filter_map(|(_, group)| points(group).last().map(|&(epoch, _)| epoch.max(1.0)));
    let epochs = match Scale::suiting(lengths) {
        Scale::Log => Units::Numbers(Scale::Log),
        Scale::Linear => Units::Counts,
    };
    let which = say!(
        language,
        "The first repeat of each group's best configuration, so that networks of one shape and one kind of start begin with the same weights.",
        "各组取其最优配置的第一次重复，因此结构和初始化方法都相同的网络从相同的初始权值出发。"
    );
    Caption::new(
        "group_curves",
        say!(language, "Training error by epoch for each group", "各组的训练误差曲线"),
    )
    .note(language.paragraph([which, note, subject.last_fold()]))
    .chart(by_epoch(epochs, language).with(lines(subject, &groups, points)))
}

fn forecasts(subject: Subject<'_>) -> Option<Block<'_>> {
    let (language, (groups, note)) = (subject.language, drawn(subject));
    let shared = groups.iter().map(|(_, group)| group.forecasts.origins());
    let origins = latest(shared.reduce(|a, b| a.start.max(b.start)..a.end.min(b.end))?, ZOOM);
    let chart = subject
        .over_time(&subject.study.column)
        .with([subject.actual(targets(&origins), Stroke::Bold)])
        .with(lines(subject, &groups, |group| one_step(&group.forecasts, origins.clone())));
    Caption::new(
        "group_forecasts",
        say!(language, "The last one-step forecasts of each group", "各组最后一段的一步预测"),
    )
    .note(note)
    .chart(chart)
}

fn steps(subject: Subject<'_>) -> Option<Block<'_>> {
    let (language, (groups, note)) = (subject.language, drawn(subject));
    groups.iter().find(|(_, group)| group.forecasts.steps > 1)?;
    let ratios = |group: &Choice| by_step(&group.assessment.steps, |scores| scores.forecast.rmse_ratio);
    let scale = Scale::suiting(groups.iter().flat_map(|(_, group)| ratios(group)).map(|(_, ratio)| ratio));
    let y = Axis::new(names::ratio_axis(language), Units::Numbers(scale));
    let chart = Chart::new(Axis::new(names::steps_ahead(language), Units::Counts), y)
        .with([Layer::new(subject.walk(), GREY, Shape::Level(1.0))])
        .with(lines(subject, &groups, ratios));
    Caption::new(
        "group_steps",
        say!(language, "Test error by step for each group", "各组在各预测步的测试误差"),
    )
    .note(note)
    .chart(chart)
}
