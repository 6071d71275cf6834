//! The answer, in one sentence.

use forecast::{SingleRepeats, Summary};
use skill::{Baseline, PanelScores, Verdict, minimum_origins};
use words::{count, say};

use crate::number;
use crate::{Language, names};

/// Whether one symbol's forecast beats the random walk, and by how much.
pub fn verdict(row: &Summary, language: Language) -> String {
    let sentence = against_the_walk(row, language);
    if row.verdict() != Verdict::BeatsRandomWalk {
        return sentence;
    }
    let linear = row.corrected.p_value_linear.map(|p_value| {
        match (Verdict::of(Some(p_value)), number::p_equals(p_value)) {
            (Verdict::BeatsRandomWalk, p) => {
                say!(language, "it beats the linear model too ({p})", "它也显著优于线性模型（{p}）")
            }
            (_, p) => say!(
                language,
                "the linear model does as well, within luck ({p})",
                "但未能显著优于线性模型（{p}）"
            ),
        }
    });
    let grid = row.corrected.p_value_grid.map(number::p_equals);
    let grid = grid.map(|p| say!(language, "over the whole grid {p}", "整个网格的检验 {p}"));
    let repeats = row.single_repeats.map(|SingleRepeats { wins, of }| {
        say!(language, "{wins} of {of} single repeats also win", "{of} 次重复中有 {wins} 次单独也能胜出")
    });
    let opening = sentence.trim_end_matches(['.', '。']).to_owned();
    joined([Some(opening), linear, grid, repeats].into_iter().flatten().collect(), language)
}

fn joined(clauses: Vec<String>, language: Language) -> String {
    clauses.join(language.pick("; ", "；")) + language.pick(".", "。")
}

fn untested(language: Language) -> String {
    say!(
        language,
        "There is no verdict: no rows were tested, so nothing shows that the forecast beats the random walk.",
        "没有结论：未留出测试样本，因此无法说明预测是否优于随机游走。"
    )
}

fn why_void(row: &Summary, language: Language) -> Option<String> {
    row.notes.iter().find_map(|note| note.voids_the_test(language))
}

fn against_the_walk(row: &Summary, language: Language) -> String {
    if row.assessment.origins == 0 {
        return untested(language);
    }
    if let Some(cause) = why_void(row, language) {
        return say!(
            language,
            "Cannot tell whether the forecast beats the random walk: {cause}.",
            "无法判断预测是否优于随机游走：{cause}。"
        );
    }
    let assessment = &row.assessment;
    let Some(ratio) = assessment.rmse_ratio else { return without_a_ratio(row, language) };
    let times = number::ratio(ratio);
    let Some(p) = row.corrected.p_value.map(number::p_equals) else {
        let (made, needed) = (assessment.origins, minimum_origins(1));
        return say!(
            language,
            "Cannot tell whether the forecast beats the random walk: its error is {times} times the walk's, \
             but a test needs {needed} forecasts and there were only {made}.",
            "无法判断预测是否优于随机游走：其误差为随机游走的 {times} 倍，但检验至少需要 {needed} 次预测，\
             而测试期只有 {made} 次。"
        );
    };
    let rival = assessment.hardest.filter(|&baseline| baseline != Baseline::RandomWalk);
    let rival = rival.map(|baseline| names::rival(baseline, language));
    if let (Some(name), None) = (&rival, assessment.hardest_ratio) {
        return say!(
            language,
            "The forecast cannot beat the {name}, which needs no model and made no error in the test.",
            "预测不可能优于“{name}”：它无需任何模型，且在测试期内没有误差。"
        );
    }
    let rival = rival.zip(assessment.hardest_ratio).filter(|(_, to_rival)| explains_gap(ratio, *to_rival));
    match (row.verdict(), ratio < 1.0, rival.map(|(name, ratio)| (name, number::ratio(ratio)))) {
        (Verdict::BeatsRandomWalk, true, Some((name, to_rival))) => say!(
            language,
            "The forecast beats the random walk: its test error is {times} times the walk's, and {to_rival} \
             times that of the {name} ({p}).",
            "预测显著优于随机游走：测试误差为随机游走的 {times} 倍，为“{name}”的 {to_rival} 倍（{p}）。"
        ),
        (Verdict::BeatsRandomWalk, true, None) => say!(
            language,
            "The forecast beats the random walk: its test error is {times} times the walk's ({p}).",
            "预测显著优于随机游走：测试误差为随机游走的 {times} 倍（{p}）。"
        ),
        // The test weighs dates by their volatility and asks about the best step; the ratio does neither.
        (Verdict::BeatsRandomWalk, false, _) => {
            let step = match assessment.steps.len() {
                1 => "",
                _ => language.pick(" at its best step", "在最好的一步上"),
            };
            say!(
                language,
                "The forecast beats the random walk{step} once errors are scaled by volatility ({p}), \
                 but its plain test error is {times} times the walk's.",
                "按波动率调整误差后，预测{step}显著优于随机游走（{p}），但未经调整的测试误差为随机游走的 {times} 倍。"
            )
        }
        (_, false, _) => say!(
            language,
            "The forecast does not beat the random walk: its test error is {times} times the walk's ({p}).",
            "预测未能优于随机游走：测试误差为随机游走的 {times} 倍（{p}）。"
        ),
        (_, true, Some((_, to_rival))) if assessment.hardest == Some(Baseline::Har) => say!(
            language,
            "The forecast does not reliably beat HAR, the usual regression for volatility: its test error is {to_rival} \
             times HAR's, and {times} times the random walk's ({p}).",
            "预测未能显著优于常用的波动率回归 HAR：测试误差为 HAR 的 {to_rival} 倍，为随机游走的 {times} 倍（{p}）。"
        ),
        (_, true, Some((name, to_rival))) => say!(
            language,
            "The forecast does not reliably beat the {name}, which needs no model: its test error is {to_rival} \
             times that baseline's, and {times} times the random walk's ({p}).",
            "预测未能显著优于无需任何模型的“{name}”：测试误差为该基准的 {to_rival} 倍，为随机游走的 {times} 倍（{p}）。"
        ),
        (_, true, None) => say!(
            language,
            "The forecast does not reliably beat the random walk: its test error is {times} times the walk's, \
             a gap that luck could explain ({p}).",
            "预测未能显著优于随机游走：测试误差为随机游走的 {times} 倍，这一差距可能出于偶然（{p}）。"
        ),
    }
}

fn without_a_ratio(row: &Summary, language: Language) -> String {
    if number::is_known(row.assessment.rmse) {
        say!(
            language,
            "The forecast cannot beat the random walk: the series did not move during the test, so the walk \
             made no error.",
            "预测不可能优于随机游走：序列在测试期内没有变动，随机游走的误差为零。"
        )
    } else {
        say!(
            language,
            "The forecast does not beat the random walk: some of its values are not finite.",
            "预测未能优于随机游走：部分预测值不是有限数。"
        )
    }
}

/// The same over all symbols, and then on the `panel` as a whole. With one symbol it is that symbol's [`verdict`].
pub fn overall_verdict(rows: &[Summary], panel: Option<&PanelScores>, language: Language) -> String {
    match rows {
        [] => say!(language, "No series could be forecast.", "没有可以预测的序列。"),
        [only] => verdict(only, language),
        _ if rows.iter().all(|row| row.assessment.origins == 0) => untested(language),
        _ => language.paragraph(
            [by_symbol(rows, language)]
                .into_iter()
                .chain(panel.and_then(|panel| as_a_whole(panel, language))),
        ),
    }
}

fn as_a_whole(panel: &PanelScores, language: Language) -> Option<String> {
    let (times, p) = (number::ratio(panel.rmse_ratio?), number::p_equals(panel.p_value?));
    let rival = panel.hardest.filter(|&hardest| hardest != Baseline::RandomWalk).zip(panel.hardest_ratio);
    let rival = rival.filter(|&(_, to_rival)| explains_gap(panel.rmse_ratio.unwrap_or(1.0), to_rival));
    let rival = rival.map_or(String::new(), |(name, ratio)| {
        let (name, ratio) = (names::rival(name, language), number::ratio(ratio));
        say!(language, " and {ratio} times that of the {name}", "，为“{name}”的 {ratio} 倍")
    });
    let outcome = match skill::is_win(panel.p_value) {
        true => language.pick("beats every baseline", "显著优于所有基准"),
        false => language.pick("does not reliably beat the baselines", "未能显著优于各基准"),
    };
    let whole = say!(
        language,
        "As a whole, the panel {outcome}: its scaled error is {times} times the walk's{rival} ({p})",
        "就整个面板而言，预测{outcome}：按波动调整后的误差为随机游走的 {times} 倍{rival}（{p}）"
    );
    let linear = panel.linear_ratio.zip(panel.p_value_linear).map(|(ratio, p_value)| {
        let (ratio, p) = (number::ratio(ratio), number::p_equals(p_value));
        match Verdict::of(Some(p_value)) {
            Verdict::BeatsRandomWalk => say!(
                language,
                "the network improves on least squares on the same inputs, with {ratio} times its error ({p})",
                "网络显著优于输入相同的最小二乘模型，误差为其 {ratio} 倍（{p}）"
            ),
            _ => say!(
                language,
                "the network adds nothing to least squares on the same inputs, with {ratio} times its error ({p})",
                "网络并未改进输入相同的最小二乘模型，误差为其 {ratio} 倍（{p}）"
            ),
        }
    });
    Some(joined([whole].into_iter().chain(linear).collect(), language))
}

/// Another baseline is worth naming if it makes up most of a visible gap to the walk.
fn explains_gap(to_walk: f64, to_rival: f64) -> bool {
    to_walk < 0.98 && to_rival > to_walk.midpoint(1.0)
}

fn by_symbol(rows: &[Summary], language: Language) -> String {
    let with = |verdict| rows.iter().filter(|row| row.verdict() == verdict).count();
    let (wins, unjudged) = (with(Verdict::BeatsRandomWalk), with(Verdict::CannotTell));
    let void = rows.iter().filter(|row| why_void(row, language).is_some()).count();
    let (total, winners, short) = (count(rows.len()), count(wins), count(unjudged - void));
    let mut clauses = vec![match wins {
        _ if unjudged == rows.len() => say!(
            language,
            "Cannot tell whether the forecast beats the random walk on any of the {total} symbols",
            "全部 {total} 个标的都无法判断预测是否优于随机游走"
        ),
        0 => say!(
            language,
            "The forecast does not reliably beat the random walk on any of the {total} symbols, after correcting \
             for their number",
            "经多重检验校正，{total} 个标的中没有一个的预测显著优于随机游走"
        ),
        _ => say!(
            language,
            "The forecast beats the random walk on {winners} of the {total} symbols, after correcting for their \
             number",
            "经多重检验校正，{total} 个标的中有 {winners} 个的预测显著优于随机游走"
        ),
    }];
    if wins > 0 {
        let winning = || rows.iter().filter(|row| row.verdict() == Verdict::BeatsRandomWalk);
        let passing = |test: fn(&Summary) -> Option<f64>| {
            count(winning().filter(|row| skill::is_win(test(row))).count())
        };
        let (linear, grid) =
            (passing(|row| row.corrected.p_value_linear), passing(|row| row.corrected.p_value_grid));
        let repeats = || winning().filter_map(|row| row.single_repeats);
        let (won, all) =
            (count(repeats().map(|each| each.wins).sum()), count(repeats().map(|each| each.of).sum()));
        clauses.push(say!(
            language,
            "of those, {linear} beat the linear model too and {grid} pass over the whole grid, and {won} of their {all} single repeats also win",
            "其中 {linear} 个也显著优于线性模型，{grid} 个通过整个网格的检验，其 {all} 次重复中有 {won} 次单独也能胜出"
        ));
    }
    if void > 0 {
        let void = count(void);
        clauses.push(say!(
            language,
            "{void} had interpolated values, which hold the future",
            "{void} 个含有插值，无法判断"
        ));
    }
    if unjudged > void {
        clauses.push(say!(
            language,
            "{short} had too few test rows to tell",
            "{short} 个因测试样本太少而无法判断"
        ));
    }
    if let Some(median) = median_ratio(rows).map(number::ratio) {
        clauses.push(say!(
            language,
            "the median test error is {median} times the walk's",
            "测试误差与随机游走之比的中位数为 {median}"
        ));
    }
    joined(clauses, language)
}

pub(crate) fn median_ratio(rows: &[Summary]) -> Option<f64> {
    number::median(rows.iter().filter_map(|row| row.assessment.rmse_ratio))
}

/// The verdict for a cell of a table.
pub fn in_a_word(verdict: Verdict, language: Language) -> &'static str {
    match verdict {
        Verdict::BeatsRandomWalk => language.pick("yes", "是"),
        Verdict::NoBetter => language.pick("no", "否"),
        Verdict::CannotTell => language.pick("cannot tell", "无法判断"),
    }
}
