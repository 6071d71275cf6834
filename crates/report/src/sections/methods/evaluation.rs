//! The paragraphs on choosing and testing.

use forecast::{Combine, Note, Size, Top};
use skill::COVERAGE;
use words::{count, say};

use crate::Study;

pub(super) fn selection(study: &Study) -> Vec<String> {
    let (language, spec, configurations) =
        (study.language, study.design.spec(), study.design.grid().configs.len());
    let (folds, repeats, seed) = (spec.split.folds, spec.repeats, spec.seed);
    let top = match spec.top {
        Top::Best(count) => count,
        Top::Auto => {
            study.symbols.iter().flat_map(|row| &row.chosen).map(Vec::len).fold(Top::USUAL, usize::max)
        }
    };
    let (networks, diverged) = (count(study.networks), count(study.diverged));
    let validated = spec.split.validation != Size::Count(0);
    let parts = [
        (true, language.pick("training", "训练集")),
        (validated, language.pick("validation", "验证集")),
        (!spec.split.has_no_test(), language.pick("test", "测试集")),
    ];
    let parts = language.listed(&Vec::from_iter(
        parts.into_iter().filter(|(is_there, _)| *is_there).map(|(_, name)| name.to_owned()),
    ));
    let choice = match top {
        _ if spec.combine == Combine::Robust => say!(
            language,
            "the median forecast of at most the best {top} was taken, leaving out any that was clearly worse \
             than the best, and a plain network on levels whenever the series lay outside its training range",
            "取至多 {top} 组最优配置预测的中位数（明显差于最优者的配置不计入；序列超出训练范围时，不计入直接预测水平值且不含线性部分的网络）"
        ),
        ..=1 => say!(language, "the best was chosen", "选取最优的一组"),
        _ => say!(language, "the best {top} were averaged", "取最优的 {top} 组求平均"),
    };
    let sentences = [
        (validated || !spec.split.has_no_test()).then(|| say!(language, "The rows were split in time order into {parts} periods.", "样本按时间顺序划分为{parts}。")),
        (folds > 1).then(|| {
            say!(
                language,
                "The test period was forecast in {folds} consecutive blocks, with scaling, selection and training \
                 repeated before each.",
                "测试期分为 {folds} 段依次预测，每段之前都重新归一化、选参和训练。"
            )
        }),
        spec.split.window.map(count).map(|rows| {
            say!(language, "Only the latest {rows} rows were learned from.", "每次只用最近的 {rows} 个观测值学习。")
        }),
        (repeats > 1).then(|| {
            say!(
                language,
                "Each configuration was trained from {repeats} random starts, whose forecasts were averaged.",
                "每组配置从 {repeats} 组随机初始权值分别训练，取其预测的平均值。"
            )
        }),
        (configurations > 1).then(|| {
            let configurations = count(configurations);
            if !validated {
                return say!(language, "All {configurations} configurations forecast together.", "{configurations} 组配置共同给出预测。");
            }
            say!(
                language,
                "The {configurations} configurations were ranked by validation RMSE alone, and {choice}.",
                "{configurations} 组配置仅按验证集 RMSE 排序，{choice}。"
            )
        }),
        study.adaptations.iter().any(|note| matches!(note, Note::Skipped(_))).then(|| match study.details.as_slice() {
            [only] => {
                let tried = count(only.configs.len());
                say!(language, "Only {tried} of them suited the series, and were tried.", "其中只有 {tried} 组适用于该序列并参与训练。")
            }
            _ => say!(language, "Those that did not suit a series were not tried on it.", "不适用于某一序列的配置不在该序列上训练。"),
        }),
        spec.retrains().then(|| {
            say!(
                language,
                "The choice was retrained on the training and validation rows together before it forecast the test rows.",
                "所选模型在训练集与验证集上重新训练后，再对测试集作预测。"
            )
        }),
        Some(say!(
            language,
            "A network sat out wherever its inputs lay far outside those that it had learnt from.",
            "输入远超网络学习过的范围时，该网络不参与预测。"
        )),
        Some(say!(language, "With seed {seed}, the number of networks trained was {networks}, and {diverged} diverged.",
            "共训练 {networks} 个网络，其中 {diverged} 个发散（随机种子为 {seed}）。"
        )),
    ];
    sentences.into_iter().flatten().collect()
}

pub(super) fn judging(study: &Study) -> Vec<String> {
    let (language, percent) = (study.language, (100.0 * COVERAGE).round());
    let several = [
        (study.design.spec().horizon > 1, language.pick("steps", "预测步")),
        (study.details.iter().any(|detail| !detail.groups.is_empty()), language.pick("groups", "分组")),
        (study.symbols.len() > 1, language.pick("symbols", "标的")),
    ];
    let several: Vec<&str> =
        several.into_iter().filter_map(|(applies, name)| applies.then_some(name)).collect();
    let several = several.join(language.pick(" and ", "、"));
    let sentences = [
        Some(say!(
            language,
            "Test errors were compared with those of naive baselines (the random walk, the walk with the earlier \
             drift or growth rate, the historical mean and, where the dates give a season, the value one season \
             earlier) by the one-sided Diebold-Mariano test with the \
             Harvey-Leybourne-Newbold correction, after dividing errors by the recent volatility. The largest \
             p-value over these baselines is reported.",
            "将误差除以近期波动率后，用经 Harvey-Leybourne-Newbold 修正的单侧 Diebold-Mariano 检验，\
             比较预测与各朴素基准（随机游走、带漂移或增长率的随机游走、历史均值，以及有季节周期时的上一周期同期值）的测试误差，并报告其中最大的 p 值。"
        )),
        study.design.spec().is_volatility.then(|| {
            say!(
                language,
                "The baselines included HAR, each symbol's regression on its means over 1, 5 and 22 rows.",
                "基准还包括 HAR，即各标的对自身 1、5、22 期均值的回归。"
            )
        }),
        study.panel.as_ref().map(|_| {
            say!(
                language,
                "The panel as a whole was tested on the mean loss over its symbols on each date.",
                "面板整体的检验基于每个日期上各标的损失的平均值。"
            )
        }),
        study.details.iter().any(|detail| detail.linear.is_some()).then(|| {
            say!(
                language,
                "A least-squares linear model was tested likewise.",
                "对最小二乘线性模型也作同样的比较。"
            )
        }),
        study.symbols.first().filter(|row| !row.rivals.is_empty()).map(|row| {
            let rivals = language.listed(&Vec::from_iter(row.rivals.iter().map(|(name, _)| format!("“{name}”"))));
            say!(
                language,
                "The forecasts of {rivals} were made elsewhere, and tested on the same dates; whether they used only the past was not checked.",
                "{rivals}的预测由其他程序给出，在相同日期上参与检验；其是否只使用了历史信息未经核实。"
            )
        }),
        (!several.is_empty()).then(|| {
            say!(
                language,
                "Holm's method corrected for the number of {several}.",
                "多个{several}的检验用 Holm 方法校正。"
            )
        }),
        Some(say!(
            language,
            "Hansen's test of superior predictive ability covered the whole grid, and the Pesaran-Timmermann test \
             the direction. The {percent}% intervals are conformal, from errors known at each origin.",
            "整个网格用 Hansen 的 SPA 检验，涨跌方向用 Pesaran-Timmermann 检验。\
             {percent}% 预测区间由各预测起点已知的误差按共形预测方法得到。"
        )),
    ];
    sentences.into_iter().flatten().collect()
}
