//! Whether the result could be luck.

use forecast::PValues;
use skill::{TestResult, Verdict};
use words::say;

use super::subject::Subject;
use crate::block::{Block, Caption, Section};
use crate::verdict::in_a_word;
use crate::{Cell, Table, names};

pub(super) fn section(subject: Subject<'_>) -> Section<'_> {
    Section::new(say!(subject.language, "Tests", "显著性检验"), [questions(subject), baselines(subject)])
}

fn questions(Subject { study, detail, row, language, .. }: Subject<'_>) -> Option<Block<'_>> {
    let [question, test, answer] = language.pick(["Question", "Test", "Answer"], ["问题", "检验", "结论"]);
    let is_corrected = study.symbols.len() > 1 || row.assessment.steps.len() > 1 || row.rivals.len() > 1;
    let p_value = if is_corrected { names::corrected_p(language) } else { names::p_value(language) };
    let mut table = Table::new([question, test, &p_value, answer]);
    let mut ask = |question: String, test: &str, p_value: Option<f64>, verdict: Option<Verdict>| {
        let answer = in_a_word(verdict.unwrap_or(Verdict::of(p_value)), language);
        table.push([question.into(), test.into(), p_value.map(Cell::PValue).into(), answer.into()]);
    };
    let PValues { p_value, p_value_grid, p_value_linear } = row.corrected;
    ask(
        say!(language, "Beats every naive baseline?", "是否优于所有朴素基准"),
        "Diebold-Mariano",
        p_value,
        None,
    );
    if detail.linear.is_some() {
        ask(
            say!(language, "Beats the linear model?", "是否优于线性模型"),
            "Diebold-Mariano",
            p_value_linear,
            None,
        );
    }
    for (name, duel) in &row.rivals {
        ask(say!(language, "Beats “{name}”?", "是否优于“{name}”"), "Diebold-Mariano", duel.p_value, None);
    }
    ask(
        say!(language, "Does any configuration win?", "网格中是否有配置胜出"),
        "Hansen SPA",
        p_value_grid,
        None,
    );
    let direction = row.assessment.direction.map(|test| test.p_value);
    let is_below_habit = skill::is_win(direction) && !row.assessment.foresees_direction;
    let question = say!(language, "Foresees the direction?", "能否预测涨跌方向");
    ask(question, "Pesaran-Timmermann", direction, is_below_habit.then_some(Verdict::NoBetter));
    let habit = is_below_habit.then(|| {
        say!(
            language,
            "The directions pass their test, but always saying the commoner one gets at least as many right.",
            "涨跌方向虽通过检验，但正确率并不高于始终预测较常见的那个方向。"
        )
    });

    let level = say!(
        language,
        "One-sided, at the 5% level. “No” means that the data do not show it, and not that it is ruled out.",
        "单侧检验，显著性水平为 5%。“否”表示数据未能证实，并不表示已被排除。"
    );
    let corrected = is_corrected.then(|| {
        say!(
            language,
            "All but the last are corrected for the number of steps, symbols and rivals.",
            "除最后一项外，均已按预测步数、标的和对比模型的个数校正。"
        )
    });
    Caption::new("tests", say!(language, "Tests of forecast skill", "预测能力检验"))
        .note(language.paragraph([level].into_iter().chain(corrected).chain(habit)))
        .table(table)
}

fn baselines(Subject { row, language, .. }: Subject<'_>) -> Option<Block<'_>> {
    let scores = row.assessment.steps.first()?;
    let [baseline, statistic] = language.pick(["Baseline", "DM statistic"], ["基准", "DM 统计量"]);
    let mut table = Table::new([baseline, statistic, &names::uncorrected_p(language)]);
    let naive = scores.naive.iter().map(|(baseline, rival)| (names::baseline(*baseline, language), rival));
    for (name, rival) in naive.chain(scores.linear.iter().map(|rival| (names::linear_model(language), rival)))
    {
        if let Some(TestResult { statistic, p_value }) = rival.test {
            table.push([name.into(), Cell::Fixed(statistic, 2), Cell::PValue(p_value)]);
        }
    }
    Caption::new(
        "diebold_mariano",
        say!(language, "Diebold-Mariano tests at one step", "一步预测的 Diebold-Mariano 检验"),
    )
    .note(say!(
        language,
        "A positive statistic favours the network. Each test stands alone, without correction.",
        "统计量为正表示网络更优。各项检验均未作多重检验校正。"
    ))
    .table(table)
}
