//! What the terminal shows at the end of a run, in the report's language.

use std::fmt;

use forecast::{Detail, Summary, TestedConfig};
use report::{Cell, Study, Table};
use words::{Language, count, counted, say};

use super::summary;

const MOST_CONFIGURATIONS: usize = 10;
const MOST_STEPS: usize = 5;
const MOST_SYMBOLS: usize = 30;

pub(crate) struct Screen<'a>(pub(crate) &'a Study);

impl fmt::Display for Screen<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(study @ Study { title, language, diverged, .. }) = self;
        let (language, spec) = (*language, study.design.spec());
        let (networks, tolerance) = (number(study.networks, "network", language), autodiff::TOLERANCE);
        let mut lines = vec![
            title.clone(),
            say!(
                language,
                "Trained {networks}; {diverged} diverged.",
                "已训练 {networks} 个网络，其中 {diverged} 个发散。"
            ),
            say!(
                language,
                "Gradient check: the hand-written gradient agrees with burn's to {tolerance:e}.",
                "梯度检查：手写梯度与 burn 的自动微分在 {tolerance:e} 以内一致。"
            ),
        ];
        lines.extend(if study.symbols.len() == 1 { one_symbol(study) } else { several_symbols(study) });
        let others = report::comparison_verdict(study).into_iter();
        lines.extend(
            others
                .chain(study.trading.iter().map(|trading| report::trading_verdict(trading, language)))
                .map(|text| text + "\n"),
        );
        lines.extend(spec.retrains().then(|| {
            say!(language, "The verdict, on the choice after retraining:", "结论（所选模型重新训练之后）：")
        }));
        lines.push(summary::verdict(study, language));
        formatter.write_str(&lines.join("\n"))
    }
}

/// In English with its noun; in Chinese the noun stands in the sentence.
fn number(number: usize, noun: &str, language: Language) -> String {
    language.pick(counted(number, noun), count(number))
}

fn inputs(study: &Study) -> String {
    let inputs = study.inputs_in_words(&study.symbols[0]);
    say!(study.language, "Inputs: {inputs}", "输入：{inputs}")
}

/// A part that ends in a line break has an empty line after it.
fn one_symbol(study: &Study) -> Vec<String> {
    let (language, series, detail) = (study.language, &study.symbols[0], &study.details[0]);
    let of_best = match detail.configs.iter().filter(|config| config.is_chosen).count() {
        ..=1 => String::new(),
        chosen => {
            say!(language, " (in the best of the {chosen} chosen)", "（所选 {chosen} 组配置中的最优者）")
        }
    };
    let mut parts = vec![inputs(study) + &of_best];
    parts.extend(
        series.notes.iter().map(|note| language.pick("note: ", "提示：").to_owned() + &note.text(language)),
    );
    parts.extend([String::new(), best_configurations(study, detail)]);
    parts.extend((!detail.groups.is_empty()).then(|| groups(study, series).plain()));
    let cut = match detail.next.len() {
        ..=MOST_STEPS => String::new(),
        steps => say!(
            language,
            " (the first {MOST_STEPS} of {steps} steps; next.csv has all)",
            "（{steps} 步中的前 {MOST_STEPS} 步，全部见 next.csv）"
        ),
    };
    parts.extend([
        say!(language, "Past the last date{cut}:", "最后日期之后的预测{cut}："),
        next(detail, language).plain(),
    ]);
    parts
}

fn several_symbols(study: &Study) -> Vec<String> {
    let (language, spec) = (study.language, study.design.spec());
    let mut parts = match spec.pooled {
        true => vec![inputs(study), String::new(), best_configurations(study, &study.details[0])],
        false => vec![String::new()],
    };
    let all = number(study.symbols.len(), "symbol", language);
    parts.push(match spec.split.has_no_test() {
        true => say!(language, "next.csv has the forecasts of {all}.\n", "{all} 个标的的预测见 next.csv。\n"),
        false => symbols(study),
    });
    parts
}

fn best_configurations(study: &Study, detail: &Detail) -> String {
    let (language, grid, spec) = (study.language, study.design.grid(), study.design.spec());
    let keys = grid.varied.iter().map(|&key| report::key_label(key, language));
    let [rank, validation, test, before, chosen] = language.pick(
        ["rank", "validation RMSE", "test RMSE", "test RMSE before retraining", "chosen"],
        ["排名", "验证集 RMSE", "测试集 RMSE", "测试集 RMSE（重新训练前）", "入选"],
    );
    let test = Some(if spec.retrains() { before } else { test }).filter(|_| !spec.split.has_no_test());
    let rest = [validation].into_iter().chain(test).chain([chosen]).map(str::to_owned);
    let mut table = Table::new([rank.to_owned()].into_iter().chain(keys).chain(rest));
    for (rank, TestedConfig { outcome, test_rmse, is_chosen }) in
        (1_usize..).zip(&detail.configs).take(MOST_CONFIGURATIONS)
    {
        let value = |&key| {
            grid.configs[outcome.config]
                .setting(key)
                .map(|value| report::value_label(&value, language))
                .into()
        };
        let errors = [outcome.validation_rmse].into_iter().chain(test.map(|_| *test_rmse)).map(Cell::from);
        let mark = if *is_chosen { "*" } else { "" };
        table.push(
            [rank.into()].into_iter().chain(grid.varied.iter().map(value)).chain(errors).chain([mark.into()]),
        );
    }
    let fold =
        if detail.folds.len() > 1 { language.pick(" in the last fold", "最后一折的") } else { "" };
    let (all, table) = (number(detail.configs.len(), "configuration", language), table.plain());
    match detail.choice.best.validation_rmse {
        Some(_) => say!(language, "Best of {all}{fold}:\n{table}", "{fold}{all} 组配置中的最优者：\n{table}"),
        None => say!(
            language,
            "{all}, with no validation rows to rank by:\n{table}",
            "{all} 组配置（没有验证集，未排名）：\n{table}"
        ),
    }
}

fn groups(study: &Study, summary: &Summary) -> Table {
    let language = study.language;
    let [test, retrained] =
        language.pick(["test RMSE", "test RMSE, retrained"], ["测试集 RMSE", "测试集 RMSE（重新训练后）"]);
    let test = if study.design.spec().retrains() { retrained } else { test };
    let mut table = Table::new(language.pick(
        ["group", "steps", "validation RMSE", test, "ratio to the walk", "corrected p"],
        ["分组", "步数", "验证集 RMSE", test, "与随机游走之比", "校正后 p 值"],
    ));
    for group in &summary.groups {
        table.push([
            language.pick(study.design.group_label(group.group), study.group_name(group)).into(),
            group.assessment.steps.len().into(),
            group.best.validation_rmse.into(),
            group.assessment.rmse.into(),
            group.assessment.rmse_ratio.map(Cell::Ratio).into(),
            group.p_value.map(Cell::PValue).into(),
        ]);
    }
    table
}

fn next(detail: &Detail, language: Language) -> Table {
    let mut table = Table::new(language.pick(
        ["step", "forecast", "90% from", "to", "date"],
        ["步数", "预测值", "90% 下限", "上限", "日期"],
    ));
    for row in detail.next.iter().take(MOST_STEPS) {
        let ((lower, upper), date) = (row.bounds.unzip(), row.date.map(|date| date.to_string()));
        table.push([row.step.into(), row.forecast.into(), lower.into(), upper.into(), date.into()]);
    }
    table
}

fn symbols(study: &Study) -> String {
    let language = study.language;
    let mut table = Table::new(language.pick(
        ["symbol", "ratio to the walk", "corrected p", "p over the grid", "beats the walk", "notes"],
        ["标的", "与随机游走之比", "校正后 p 值", "网格 p 值", "是否胜出", "提示数"],
    ));
    let mut ranked: Vec<_> = study.symbols.iter().zip(&study.notes).collect();
    let p_value = |p_value: Option<f64>| p_value.unwrap_or(f64::INFINITY);
    ranked.sort_by(|a, b| p_value(a.0.corrected.p_value).total_cmp(&p_value(b.0.corrected.p_value)));
    for (series, notes) in ranked.iter().take(MOST_SYMBOLS) {
        table.push([
            series.symbol.as_str().into(),
            series.assessment.rmse_ratio.map(Cell::Ratio).into(),
            series.corrected.p_value.map(Cell::PValue).into(),
            series.corrected.p_value_grid.map(Cell::PValue).into(),
            report::in_a_word(series.verdict(), language).into(),
            notes.len().into(),
        ]);
    }
    let more = Some(ranked.len().saturating_sub(MOST_SYMBOLS))
        .filter(|&more| more > 0)
        .map(|more| number(more, "more symbol", language));
    let more =
        more.map_or(String::new(), |more| say!(language, "... and {more}.\n", "……另有 {more} 个标的。\n"));
    let note = language.pick(
        "The p-values are corrected for the number of symbols. The report has the notes.\n",
        "p 值已按标的个数校正。各项提示见报告。\n",
    );
    table.plain() + &more + note
}
