//! All symbols at once.

use forecast::Summary;
use skill::{Baseline, Verdict};
use words::{count, say};

use crate::block::{Block, Caption, Section};
use crate::plot::palette::{BLUE, GREY, ORANGE, VERMILION};
use crate::plot::{Axis, Chart, Layer, Marker, Point, Scale, Shape, Units};
use crate::verdict::in_a_word;
use crate::{Cell, Language, Study, Table, names};

/// With more symbols than this, the figure ranks them without names.
const MOST_NAMED: usize = 30;

pub(crate) fn section(study: &Study) -> Section<'_> {
    let is_tested = study.symbols.len() > 1 && !study.design.spec().split.has_no_test();
    let blocks = [panel, figure, table].into_iter().filter(|_| is_tested).map(|block| block(study));
    Section::new(
        say!(study.language, "All symbols", "全部标的"),
        blocks.chain([other_notes(study), rejected(study), what_follows(study)]),
    )
}

fn panel(study: &Study) -> Option<Block<'_>> {
    let (language, panel) = (study.language, study.panel.as_ref()?);
    let [against, ratio] =
        language.pick(["Against", "Ratio of scaled RMSE"], ["比较对象", "调整后 RMSE 比值"]);
    let mut table = Table::new([against, ratio, &names::p_value(language)]);
    let walk = (names::baseline(Baseline::RandomWalk, language), panel.rmse_ratio, panel.p_value);
    let rival = panel.hardest.filter(|&hardest| hardest != Baseline::RandomWalk);
    let rival = rival.map(|name| (names::baseline(name, language), panel.hardest_ratio, panel.p_value));
    let linear = match study.design.spec().pooled {
        true => say!(language, "Pooled least squares", "混合最小二乘"),
        false => names::linear_model(language),
    };
    let rows = [(walk.0, walk.1, walk.2.filter(|_| rival.is_none()))].into_iter().chain(rival);
    let given = study.symbols[0]
        .rivals
        .iter()
        .zip(&panel.rivals)
        .map(|((name, _), &(ratio, p_value))| (name.clone(), ratio, p_value));
    for (name, ratio, p_value) in
        rows.chain([(linear, panel.linear_ratio, panel.p_value_linear)]).chain(given)
    {
        table.push([name.into(), ratio.map(Cell::Ratio).into(), p_value.map(Cell::PValue).into()]);
    }
    Caption::new("panel", say!(language, "The panel as a whole", "面板整体的结果"))
        .note(say!(
            language,
            "Each error is divided by its symbol's recent volatility, and the losses are averaged over the symbols on each date, so that symbols which move together count once. Of the baselines, the hardest is tested.",
            "各误差先除以该标的的近期波动率，再在每个日期对各标的的损失取平均，因此同涨同跌的标的不会被重复计数。各基准中只列出最难超越者的检验。"
        ))
        .table(table)
}

/// A layer of dots for each verdict.
fn by_verdict(points: &[(Point, Verdict)], language: Language) -> [Layer; 3] {
    let kinds = [
        (Verdict::NoBetter, language.pick("No better", "未显著优于"), GREY, Marker::Ring),
        (Verdict::CannotTell, language.pick("Cannot tell", "无法判断"), ORANGE, Marker::Triangle),
        (Verdict::BeatsRandomWalk, language.pick("Beats the walk", "显著优于随机游走"), BLUE, Marker::Circle),
    ];
    kinds.map(|(verdict, label, colour, marker)| {
        let dots = points.iter().filter(|(_, own)| *own == verdict).map(|&(point, _)| point).collect();
        let crowded = points.len() > 2 * MOST_NAMED && verdict == Verdict::NoBetter;
        Layer::new(label, colour, Shape::Dots(dots, if crowded { Marker::Speck } else { marker }))
    })
}

/// A named row for each ratio to the random walk, marked with its verdict.
pub(super) fn ratio_rows(rows: Vec<(String, Option<f64>, Verdict)>, language: Language) -> Chart<'static> {
    let dot = |(at, (_, ratio, verdict)): (usize, &(String, Option<f64>, Verdict))| {
        Some((((*ratio)?, at as f64), *verdict))
    };
    let points: Vec<_> = rows.iter().enumerate().filter_map(dot).collect();
    let scale = Scale::suiting(points.iter().map(|((ratio, _), _)| *ratio).chain([1.0]));
    let labels = rows.into_iter().map(|(name, ..)| name).collect();
    Chart::new(
        Axis::new(names::ratio_axis(language), Units::Numbers(scale)),
        Axis::new("", Units::Categories(labels)),
    )
    .with([Layer::new(names::baseline(Baseline::RandomWalk, language), VERMILION, Shape::Upright(1.0))])
    .with(by_verdict(&points, language))
}

/// The lowest ratio first.
fn ranked(study: &Study) -> Vec<&Summary> {
    let ratio = |row: &Summary| row.assessment.rmse_ratio.unwrap_or(f64::INFINITY);
    let mut rows: Vec<_> = study.symbols.iter().collect();
    rows.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
    rows
}

fn figure(study: &Study) -> Option<Block<'_>> {
    let (language, rows) = (study.language, ranked(study));
    let chart = if rows.len() <= MOST_NAMED {
        let row = |row: &&Summary| (row.symbol.clone(), row.assessment.rmse_ratio, row.verdict());
        ratio_rows(rows.iter().map(row).collect(), language)
    } else {
        let dot = |(at, row): (usize, &&Summary)| {
            Some((((at + 1) as f64, row.assessment.rmse_ratio?), row.verdict()))
        };
        let points: Vec<_> = rows.iter().enumerate().filter_map(dot).collect();
        let scale = Scale::suiting(points.iter().map(|((_, ratio), _)| *ratio));
        let x =
            Axis::new(language.pick("Symbols, lowest error first", "标的（按误差从小到大）"), Units::Counts);
        Chart::new(x, Axis::new(names::ratio_axis(language), Units::Numbers(scale)))
            .with([Layer::new(names::baseline(Baseline::RandomWalk, language), VERMILION, Shape::Level(1.0))])
            .with(by_verdict(&points, language))
    };
    Caption::new("symbols", say!(language, "Test error of each symbol", "各标的的测试误差")).chart(chart)
}

fn table(study: &Study) -> Option<Block<'_>> {
    let language = study.language;
    let mut table = Table::new([
        say!(language, "Symbol", "标的"),
        say!(language, "Rows", "观测数"),
        names::final_test_rmse(study.design.spec(), language),
        names::ratio(language),
        names::corrected_p(language),
        say!(language, "p, whole grid", "网格 p 值"),
        say!(language, "p, linear model", "线性 p 值"),
        names::coverage(language),
        say!(language, "Beats the walk", "是否胜出"),
    ]);
    for row in ranked(study) {
        let [p_value, grid, linear] =
            [row.corrected.p_value, row.corrected.p_value_grid, row.corrected.p_value_linear]
                .map(|p| p.map(Cell::PValue).into());
        table.push([
            row.symbol.as_str().into(),
            row.rows.into(),
            row.assessment.rmse.into(),
            row.assessment.rmse_ratio.map(Cell::Ratio).into(),
            p_value,
            grid,
            linear,
            row.coverage[0].map(Cell::Percent).into(),
            in_a_word(row.verdict(), language).into(),
        ]);
    }
    Caption::new("symbols", say!(language, "Results for each symbol", "各标的的结果"))
        .note(say!(
            language,
            "Lowest ratio first. The p-values are for the choice against the naive baselines, the whole grid against \
             them, and the choice against the linear model, each corrected for the number of symbols.",
            "按 RMSE 比值从小到大排列。三个 p 值依次对应所选模型对朴素基准、整个网格对朴素基准、所选模型对线性模型的检验，\
             均已按标的个数校正。"
        ))
        .table(table)
}

/// The diagnoses of the symbols that have no section of their own.
fn other_notes(study: &Study) -> Option<Block<'_>> {
    let language = study.language;
    let others = study.symbols.iter().zip(&study.notes).skip(study.details.len());
    let noted: Vec<_> = others.filter(|(_, notes)| !notes.is_empty()).collect();
    let number = count(noted.len());
    let summary = say!(language, "Diagnoses of other symbols ({number})", "其余标的的诊断（{number} 个）");
    let item = |(row, notes): &(&Summary, &Vec<String>)| {
        let (symbol, notes) = (&row.symbol, notes.join(language.pick(" ", "")));
        say!(language, "{symbol}: {notes}", "{symbol}：{notes}")
    };
    (!noted.is_empty()).then(|| Block::Folded(summary, noted.iter().map(item).collect()))
}

fn what_follows(study: &Study) -> Option<Block<'_>> {
    let shown = study.details.len();
    (shown < study.symbols.len()).then(|| {
        Block::Paragraph(say!(
            study.language,
            "The first {shown} symbols follow in full. To see others so, name them in data.symbols.",
            "以下是前 {shown} 个标的的详细结果。如需查看其他标的，请在 data.symbols 中指定。"
        ))
    })
}

fn rejected(study: &Study) -> Option<Block<'_>> {
    let mut table = Table::new(study.language.pick(["Symbol", "Reason"], ["标的", "原因"]));
    for (symbol, reason) in &study.rejected {
        table.push([symbol.as_str().into(), reason.as_str().into()]);
    }
    Caption::new("rejected", say!(study.language, "Symbols that could not be forecast", "未能预测的标的"))
        .table(table)
}
