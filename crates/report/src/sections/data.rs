//! The series, and how its rows were divided.

use std::ops::Range;

use plotters::style::RGBColor;
use words::{count, say};

use super::Subject;
use crate::block::{Block, Caption, Section};
use crate::plot::palette::{BLUE, GREY, INK, ORANGE, tint};
use crate::plot::{Layer, Shape, Stroke, Units};
use crate::{Cell, FoldRows, Language, Table};

pub(super) fn section(subject: Subject<'_>) -> Section<'_> {
    let blocks =
        [overview(subject), series(subject), split(subject), fold_chart(subject), fold_table(subject)];
    Section::new(say!(subject.language, "Data", "数据"), blocks)
}

/// The name, colour and rows of each part of a fold that has any.
fn parts(fold: &FoldRows, language: Language) -> Vec<(&'static str, RGBColor, Range<usize>)> {
    let parts = [
        (language.pick("Training", "训练集"), GREY, fold.training.clone()),
        (language.pick("Validation", "验证集"), ORANGE, fold.validation.clone()),
        (language.pick("Test", "测试集"), BLUE, fold.test.clone()),
    ];
    parts.into_iter().filter(|(.., rows)| !rows.is_empty()).collect()
}

/// The first fold, with the test rows of all folds.
fn whole_split(Subject { detail, .. }: Subject<'_>) -> Option<FoldRows> {
    let (first, last) = (detail.folds.first()?, detail.folds.last()?);
    Some(FoldRows { test: first.test.start..last.test.end, ..first.clone() })
}

fn overview(Subject { study, detail, language, .. }: Subject<'_>) -> Option<Block<'_>> {
    let last = detail.timeline.label(detail.values.len().checked_sub(1)?);
    let (first, rows, column) = (detail.timeline.label(0), count(detail.values.len()), &study.column);
    Some(Block::Paragraph(say!(
        language,
        "The series is “{column}”: {rows} observations, from {first} to {last}. It is split in time order, so \
         every forecast uses only what was known when it was made.",
        "预测对象为“{column}”，共 {rows} 个观测值，自 {first} 至 {last}。样本按时间顺序划分，\
         每次预测只使用当时已知的信息。"
    )))
}

fn series(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { study, detail, language, .. } = subject;
    let periods = parts(&whole_split(subject)?, language).into_iter().map(|(name, colour, rows)| {
        Layer::new(
            name,
            tint(colour, 0.18),
            Shape::Period(rows.start as f64, (rows.end as f64).min(last(subject))),
        )
    });
    let line = Layer::new("", INK, Shape::Line(subject.series(0..detail.values.len()), Stroke::Thin));
    Caption::new("data", say!(language, "The series and its split", "序列及样本划分"))
        .chart(subject.over_time(&study.column).with(periods).with([line]))
}

/// The last row, beyond which the time axis has no date.
fn last(subject: Subject<'_>) -> f64 {
    subject.detail.values.len() as f64 - 1.0
}

fn split(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { detail, language, .. } = subject;
    let mut table = Table::new(language.pick(["Part", "From", "To", "Rows"], ["样本", "起", "止", "观测数"]));
    for (name, _, rows) in parts(&whole_split(subject)?, language) {
        let (from, to) = (detail.timeline.label(rows.start), detail.timeline.label(rows.end - 1));
        table.push([name.into(), from.into(), to.into(), rows.len().into()]);
    }
    let note = match detail.folds.len() {
        1 => String::new(),
        _ => say!(
            language,
            "Training and validation are those of the first fold.",
            "训练集与验证集为第一折的划分。"
        ),
    };
    Caption::new("split", say!(language, "The split of the sample", "样本划分")).note(note).table(table)
}

fn fold_chart(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { detail, language, .. } = subject;
    if detail.folds.len() < 2 {
        return None;
    }
    let mut layers = Vec::new();
    // Of very many folds, an even sample shows the scheme as well.
    let shown: Vec<_> = detail.folds.iter().enumerate().step_by(detail.folds.len().div_ceil(24)).collect();
    for (lane, (_, fold)) in shown.iter().enumerate() {
        for (name, colour, rows) in parts(fold, language) {
            let (lane, end) = (lane as f64, (rows.end as f64).min(last(subject)));
            let corners = [(rows.start as f64, lane - 0.3), (end, lane + 0.3)];
            layers.push(Layer::new(name, tint(colour, 0.75), Shape::Boxes(vec![corners])));
        }
    }
    let numbers = shown.iter().map(|(at, _)| (at + 1).to_string()).collect();
    let chart = subject.over_time(language.pick("Fold", "折")).with_y_units(Units::Categories(numbers));
    Caption::new("folds", say!(language, "Walk-forward folds", "前向滚动检验的各折"))
        .note(say!(
            language,
            "Each fold scales, selects and trains anew, on rows before its own test block.",
            "每一折都只用其测试段之前的数据，重新归一化、选参和训练。"
        ))
        .chart(chart.with(layers))
}

fn fold_table(Subject { detail, language, .. }: Subject<'_>) -> Option<Block<'_>> {
    if detail.folds.len() < 2 {
        return None;
    }
    let mut table = Table::new(language.pick(
        ["Fold", "Training rows", "Validation rows", "Test from", "Test to", "Best configuration"],
        ["折", "训练样本数", "验证样本数", "测试起", "测试止", "最优配置"],
    ));
    for (at, fold) in detail.folds.iter().enumerate() {
        let date = |row: Option<usize>| Cell::from(row.map(|row| detail.timeline.label(row)));
        table.push([
            (at + 1).into(),
            fold.training.len().into(),
            fold.validation.len().into(),
            date(fold.test.clone().next()),
            date(fold.test.clone().next_back()),
            fold.chosen.first().filter(|label| !label.is_empty()).cloned().into(),
        ]);
    }
    Caption::new("folds", say!(language, "The rows and choice of each fold", "各折的样本与所选配置"))
        .table(table)
}
