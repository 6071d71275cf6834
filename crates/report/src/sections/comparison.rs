//! Groups, rivals and baselines in one table, each tested against the first.

use std::ops::Range;

use forecast::Choice;
use skill::{Baseline, Compared, Forecasts, Repeats, is_win, moments::mean};
use words::say;

use super::subject::{Subject, ZOOM, latest, one_step, targets};
use crate::block::{Block, Caption, Section};
use crate::plot::{Layer, Stroke};
use crate::{Cell, Language, Study, Table, names, number};

struct Row<'a> {
    name: String,
    /// Of a network.
    choice: Option<&'a Choice>,
    is_baseline: bool,
    scores: Compared,
}

/// Whether there is more to compare than the network with its baselines.
pub(super) fn is_wanted(subject: Subject<'_>) -> bool {
    subject.detail.groups.len() > 1 || !subject.detail.rivals.is_empty()
}

pub(super) fn section(subject: Subject<'_>) -> Section<'_> {
    let blocks = [verdict(subject).map(Block::Paragraph), table(subject), rivals(subject)];
    Section::new(say!(subject.language, "Models compared", "模型比较"), blocks)
}

/// The origins from which every group forecast.
fn shared_origins(Subject { detail, .. }: Subject<'_>) -> Range<usize> {
    let all = detail.groups.iter().map(|group| group.forecasts.origins());
    all.fold(detail.choice.forecasts.origins(), |a, b| a.start.max(b.start)..a.end.min(b.end))
}

fn rows(subject: Subject<'_>) -> Vec<Row<'_>> {
    let Subject { detail, row, language, .. } = subject;
    let groups = row.groups.iter().map(|group| subject.study.group_name(group)).zip(&detail.groups);
    let networks = groups.chain(detail.groups.is_empty().then(|| (subject.network(), &detail.choice)));
    let (series, own) = (&detail.series.values, &detail.choice.forecasts);
    let naive = Baseline::all(series, Some(&detail.benchmarks), own.origins(), 1);
    let mut all =
        Vec::from_iter(networks.map(|(name, choice)| (name, Some(choice), false, &choice.forecasts)));
    all.extend(detail.rivals.iter().map(|(name, forecasts)| (name.clone(), None, false, forecasts)));
    all.extend(detail.linear.iter().map(|forecasts| (subject.linear(), None, true, forecasts)));
    all.extend(
        naive
            .iter()
            .map(|(baseline, forecasts)| (names::baseline(*baseline, language), None, true, forecasts)),
    );
    let first = Forecasts::from_fn(shared_origins(subject), 1, |origin, step| all[0].3.get(origin, step));
    // The models are one family of tests, and the baselines another.
    let count = subject.study.design.spec().repeats;
    let repeats = |choice: Option<&Choice>| Some(Repeats { count, spread: choice?.spread? });
    let family = |is_baseline: bool| {
        let others = all[1..].iter().filter(|row| row.2 == is_baseline).map(|row| (row.3, repeats(row.1)));
        skill::compare(series, &Vec::from_iter([(&first, repeats(all[0].1))].into_iter().chain(others)))
    };
    let scores = Vec::from_iter(family(false).into_iter().chain(family(true).into_iter().skip(1)));
    all.into_iter()
        .zip(scores)
        .map(|((name, choice, is_baseline, _), scores)| Row { name, choice, is_baseline, scores })
        .collect()
}

impl Row<'_> {
    /// How it stands to the first row; none if untested.
    fn standing(&self, language: Language) -> Option<&'static str> {
        self.scores.test.map(|test| match (is_win(Some(test.p_value)), test.statistic > 0.0) {
            (true, true) => language.pick("better", "更优"),
            (true, false) => language.pick("worse", "更差"),
            (false, _) => language.pick("unclear", "不显著"),
        })
    }
}

/// How a lone symbol's groups and rivals stand to the first of them, or a panel to its rivals, if there are any and
/// they were tested.
pub fn comparison_verdict(study: &Study) -> Option<String> {
    let (subject, language) = (Subject::new(study, 0), study.language);
    if study.symbols.len() == 1 {
        return is_wanted(subject).then(|| verdict(subject))?;
    }
    let against = |((name, _), &(ratio, p_value)): (&(String, _), &(Option<f64>, Option<f64>))| {
        let (times, p) = (number::ratio(ratio?), number::p_equals(p_value?));
        let beats = match is_win(p_value) {
            true => language.pick("beats", "显著优于"),
            false => language.pick("does not reliably beat", "未能显著优于"),
        };
        Some(say!(
            language,
            "The panel {beats} “{name}”, with {times} times its scaled error ({p}).",
            "就整个面板而言，预测{beats}“{name}”：调整后的误差为其 {times} 倍（{p}）。"
        ))
    };
    let sentences = subject.row.rivals.iter().zip(&study.panel.as_ref()?.rivals).filter_map(against);
    Some(language.paragraph(sentences)).filter(|text| !text.is_empty())
}

fn verdict(subject: Subject<'_>) -> Option<String> {
    subject.row.assessment.p_value?;
    let (language, rows) = (subject.language, rows(subject));
    let clause = |(is_clear, is_better): (bool, bool)| {
        let fits = |row: &&Row| {
            let test = row.scores.test.filter(|_| !row.is_baseline);
            test.is_some_and(|test| {
                is_win(Some(test.p_value)) == is_clear && (!is_clear || (test.statistic > 0.0) == is_better)
            })
        };
        let names = Vec::from_iter(rows.iter().filter(fits).map(|row| format!("“{}”", row.name)));
        let (names, is_empty) = (language.listed(&names), names.is_empty());
        (!is_empty).then(|| match (is_clear, is_better) {
            (true, true) => say!(language, "{names} did better", "{names}显著更优"),
            (true, false) => say!(language, "{names} did worse", "{names}显著更差"),
            (false, _) => {
                say!(language, "{names} differed by no more than luck explains", "{names}没有显著差异")
            }
        })
    };
    let clauses =
        Vec::from_iter([(true, true), (true, false), (false, false)].into_iter().filter_map(clause));
    let (first, joined) = (&rows[0].name, clauses.join(language.pick("; ", "；")));
    (!clauses.is_empty()).then(|| {
        say!(
            language,
            "One step ahead, beside “{first}”: {joined}.",
            "就一步预测而言，与“{first}”相比，{joined}。"
        )
    })
}

pub(super) fn table(subject: Subject<'_>) -> Option<Block<'_>> {
    let (language, is_tested) = (subject.language, subject.row.assessment.p_value.is_some());
    let mut table = Table::new(language.pick(
        [
            "Model",
            "MSE",
            "RMSE",
            "MAE",
            "MAPE",
            "R²",
            "R² over the walk",
            "Hit rate",
            "Epochs",
            "Spread",
            "Corrected p",
            "Against the first",
        ],
        [
            "模型",
            "MSE",
            "RMSE",
            "MAE",
            "MAPE",
            "R²",
            "样本外 R²",
            "命中率",
            "轮数",
            "标准差",
            "校正后 p 值",
            "结论",
        ],
    ));
    for row in rows(subject) {
        let Compared { measures, determination, test } = &row.scores;
        let epochs = row.choice.map(|choice| mean(choice.curves.iter().map(|curve| curve.best_epoch as f64)));
        table.push([
            row.name.as_str().into(),
            (measures.rmse * measures.rmse).into(),
            measures.rmse.into(),
            measures.mae.into(),
            measures.mape.map(Cell::FinePercent).into(),
            determination.map(|share| Cell::Fixed(share, 4)).into(),
            measures.r_squared.map(|share| Cell::Fixed(share, 4)).into(),
            measures.directions_right.filter(|_| row.name != subject.walk()).map(Cell::Percent).into(),
            epochs.map(|epochs| Cell::Fixed(epochs, 0)).into(),
            row.choice.and_then(|choice| choice.spread).into(),
            test.filter(|_| is_tested).map(|test| Cell::PValue(test.p_value)).into(),
            row.standing(language).filter(|_| is_tested).into(),
        ]);
    }
    Caption::new("comparison", say!(language, "All models, one step ahead in the test period", "各模型在测试期的一步预测比较"))
        .note(say!(
            language,
            "On prices the ordinary R² is near 1 even for the random walk; that over the walk is above 0 only with skill. The hit rate is of \
             directions, epochs are those of the weights kept, and the spread is the standard deviation of the single repeats' RMSE. \
             A row differs from the first only if the gap passes a two-sided Diebold-Mariano test and is also more than the \
             spread of the repeats explains. The p-values are corrected for the number of models, or of baselines.",
            "对价格而言，连随机游走的普通 R² 也接近 1；样本外 R² 以随机游走为基准，大于 0 才说明有预测能力。命中率为涨跌方向的正确率，\
             轮数为所保留权值的平均训练轮数，标准差按各次重复单独预测的 RMSE 计算。结论为与首行相比的结果：差距须通过双侧 Diebold-Mariano 检验，\
             且超出各次重复的随机波动。p 值按模型与基准的个数分别校正。"
        ))
        .table(table)
}

fn rivals(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { study, detail, language, .. } = subject;
    detail.rivals.first()?;
    let origins = latest(detail.choice.forecasts.origins(), ZOOM);
    let points = |forecasts: &Forecasts| one_step(forecasts, origins.clone());
    let chart = subject
        .over_time(&study.column)
        .with([subject.actual(targets(&origins), Stroke::Bold)])
        .with([Layer::series(0, subject.network(), points(&detail.choice.forecasts))])
        .with(subject.rival_lines(points));
    Caption::new(
        "rivals",
        say!(
            language,
            "The last one-step forecasts of the network and its rivals",
            "网络与对比模型最后一段的一步预测"
        ),
    )
    .chart(chart)
}
