//! The series, and how its rows were divided.

use std::ops::Range;

use features::Fold;
use plotters::style::RGBColor;
use words::{count, say};

use super::subject::Subject;
use crate::block::{Block, Caption, Section};
use crate::plot::palette::{BLUE, GREY, INK, ORANGE, tint};
use crate::plot::{Layer, Shape, Stroke, Units};
use crate::{Cell, Language, Table, number};

pub(super) fn section(subject: Subject<'_>) -> Section<'_> {
    let blocks =
        [overview(subject), series(subject), split(subject), fold_chart(subject), fold_table(subject)];
    Section::new(say!(subject.language, "Data", "数据"), blocks)
}

type Part = (&'static str, RGBColor, Range<usize>);

/// The name, colour and rows of each part of a fold that has any. Its test runs to the end of `last`'s.
/// The colours darken in turn, so that they differ in black and white.
fn parts(fold: &Fold, last: &Fold, language: Language) -> Vec<Part> {
    let parts = [
        (language.pick("Training", "训练集"), tint(GREY, 0.25), fold.training.range()),
        (language.pick("Validation", "验证集"), ORANGE, fold.validation.range()),
        (language.pick("Test", "测试集"), BLUE, fold.test.range().start..last.test.range().end),
    ];
    parts.into_iter().filter(|(.., rows)| !rows.is_empty()).collect()
}

/// The first fold, with the test rows of all folds.
fn whole_split(Subject { detail, language, .. }: Subject<'_>) -> Option<Vec<Part>> {
    Some(parts(detail.folds.first()?, detail.folds.last()?, language))
}

fn overview(Subject { study, detail, language, .. }: Subject<'_>) -> Option<Block<'_>> {
    let last = number::date(detail.series.dates[detail.series.values.len().checked_sub(1)?]);
    let (first, rows, column) =
        (number::date(detail.series.dates[0]), count(detail.series.values.len()), &study.column);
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
    let periods = whole_split(subject)?.into_iter().map(|(name, colour, rows)| {
        Layer::new(
            name,
            tint(colour, 0.42),
            Shape::Period(rows.start as f64, (rows.end as f64).min(last(subject))),
        )
    });
    let line = Layer::new("", INK, Shape::Line(subject.series(0..detail.series.values.len()), Stroke::Thin));
    Caption::new("data", say!(language, "The series and its split", "序列及样本划分"))
        .chart(subject.over_time(&study.column).with(periods).with([line]))
}

/// The last row, beyond which the time axis has no date.
fn last(subject: Subject<'_>) -> f64 {
    subject.detail.series.values.len() as f64 - 1.0
}

fn split(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { detail, language, .. } = subject;
    let mut table = Table::new(language.pick(["Part", "From", "To", "Rows"], ["样本", "起", "止", "观测数"]));
    for (name, _, rows) in whole_split(subject)? {
        let (from, to) =
            (number::date(detail.series.dates[rows.start]), number::date(detail.series.dates[rows.end - 1]));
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
        for (name, colour, rows) in parts(fold, fold, language) {
            let (lane, end) = (lane as f64, (rows.end as f64).min(last(subject)));
            let corners = [(rows.start as f64, lane - 0.3), (end, lane + 0.3)];
            layers.push(Layer::new(name, colour, Shape::Boxes(vec![corners])));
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

fn fold_table(Subject { study, detail, row, language, .. }: Subject<'_>) -> Option<Block<'_>> {
    if detail.folds.len() < 2 {
        return None;
    }
    let mut table = Table::new(language.pick(
        ["Fold", "Training rows", "Validation rows", "Test from", "Test to", "Best configuration"],
        ["折", "训练样本数", "验证样本数", "测试起", "测试止", "最优配置"],
    ));
    for (at, fold) in detail.folds.iter().enumerate() {
        let date = |row: Option<usize>| Cell::from(row.map(|row| number::date(detail.series.dates[row])));
        table.push([
            (at + 1).into(),
            fold.training.range().len().into(),
            fold.validation.range().len().into(),
            date(fold.test.range().next()),
            date(fold.test.range().next_back()),
            study.describe(row.chosen[at][0].config).into(),
        ]);
    }
    Caption::new("folds", say!(language, "The rows and choice of each fold", "各折的样本与所选配置"))
        .table(table)
}
