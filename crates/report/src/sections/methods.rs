//! The method in words, written from the settings.

use forecast::SearchParameter::{
    Crossover, FinalInertia, Generations, Inertia, Mutation, OwnPull, Population, SwarmPull,
};
use forecast::{Combine, Init, Key, Loss, Note, Parameter, Setting, Size, Top};
use skill::{COVERAGE, moments::extent};
use words::{count, say};

use crate::block::{Block, Caption, Section};
use crate::{Language, Study, Table, names};

/// More values than this are given as a range.
const MOST_LISTED: usize = 8;

pub(crate) fn section(study: &Study) -> Section<'_> {
    let paragraphs = [model, training, selection, judging];
    let paragraphs = &paragraphs[..if study.design.spec().split.has_no_test() { 3 } else { 4 }];
    let paragraphs =
        paragraphs.iter().map(|sentences| Some(Block::Paragraph(study.language.paragraph(sentences(study)))));
    Section::new(say!(study.language, "Methods", "方法"), paragraphs.chain([settings(study)]))
}

/// The values of a setting: none if it does not apply.
fn values(study: &Study, key: Key) -> &[Setting] {
    study.design.grid().values.get(&key).map_or(&[], Vec::as_slice)
}

/// The least and most units that are added to the rule of thumb, if it sets the hidden size.
fn rule_of_thumb(study: &Study) -> Option<(f64, f64)> {
    let added =
        |setting: &Setting| if let Setting::RuleOfThumb(more) = setting { Some(*more as f64) } else { None };
    extent(study.design.spec().grid.iter().filter_map(added))
}

/// A setting's values as a phrase.
fn phrase(study: &Study, key: Key) -> Option<String> {
    let (language, values) = (study.language, values(study, key));
    let number = values.len();
    if let Some((low, high)) = rule_of_thumb(study).filter(|_| key == Key::Hidden) {
        let (least, most) = extent(values.iter().filter_map(Setting::number))?;
        return Some(say!(
            language,
            "round(sqrt(inputs + outputs)) + a for a = {low} to {high}, that is {least} to {most}",
            "round(sqrt(输入数 + 输出数)) + a（a = {low} 至 {high}），即 {least} 至 {most}"
        ));
    }
    let numbers: Option<Vec<f64>> = values.iter().map(Setting::number).collect();
    (number > 0).then(|| match numbers.and_then(extent) {
        Some((low, high)) if number > MOST_LISTED => {
            say!(language, "{low} to {high} ({number} values)", "{low} 至 {high}（共 {number} 个取值）")
        }
        _ => language
            .alternatives(&values.iter().map(|value| names::value(value, language)).collect::<Vec<_>>()),
    })
}

/// The same, unless its only value is one that turns it off.
fn in_use(study: &Study, key: Key) -> Option<String> {
    let is_off = |value: &Setting| match value {
        Setting::Parameter(Parameter::FinalRate, last) => *last == 1.0,
        Setting::Hybrid(false) | Setting::Shuffle(false) | Setting::Loss(Loss::Squared) => true,
        Setting::Extra(extra) => extra.is_empty(),
        _ => value.number() == Some(0.0),
    };
    phrase(study, key).filter(|_| !values(study, key).iter().all(is_off))
}

fn model(study: &Study) -> Vec<String> {
    let Study { language, source, column, design, .. } = study;
    let (language, horizon) = (*language, design.spec().horizon);
    let both = |first, second| phrase(study, first).zip(phrase(study, second));
    let fewer = |note: &Note| if let Note::FewerLags(lags) = note { Some(*lags as f64) } else { None };
    let fewer_lags = extent(study.adaptations.iter().filter_map(fewer));
    let reach = match (horizon, phrase(study, Key::Mode)) {
        (2.., Some(mode)) => say!(
            language,
            "up to {horizon} steps ahead, in {mode} mode",
            "未来 {horizon} 步的值，方式为{mode}"
        ),
        _ => say!(language, "one step ahead", "下一步的值"),
    };
    let sentences = [
        Some(say!(
            language,
            "Feed-forward (BP) networks forecast “{column}” in {source} {reach}.",
            "采用 BP 前馈神经网络预测 {source} 中“{column}”{reach}。"
        )),
        both(Key::Target, Key::Lags).map(|(target, lags)| {
            say!(
                language,
                "The target was the series' {target}, and the inputs were its last {lags} values.",
                "预测目标为序列的{target}，输入为其最近 {lags} 期的值。"
            )
        }),
        fewer_lags.map(|(least, most)| match study.symbols.len() {
            1 => say!(language, "The series was too short for those, so at most {most} were used.", "因序列太短，实际至多使用 {most} 期。"),
            _ => say!(language, "Series that were too short for those had fewer, down to {least}.", "序列太短时相应减少，最少为 {least} 期。"),
        }),
        in_use(study, Key::Extra)
            .map(|extra| say!(language, "Further inputs were {extra}.", "附加输入为{extra}。")),
        in_use(study, Key::Pca).map(|keep| {
            say!(
                language,
                "The standardised inputs were reduced to their principal components, fitted on the training rows (pca = {keep}).",
                "输入经标准化后作主成分分析降维，主成分仅由训练样本确定（pca = {keep}）。"
            )
        }),
        phrase(study, Key::Scale).map(|scale| {
            say!(
                language,
                "Inputs and targets had {scale} scaling, fitted on the training rows only.",
                "输入与目标经{scale}处理，其参数仅由训练样本确定。"
            )
        }),
        phrase(study, Key::Hidden).zip(both(Key::Activation, Key::Output)).map(
            |(hidden, (activation, output))| {
                say!(
                    language,
                    "The hidden size was {hidden}, with {activation} hidden units and {output} output units.",
                    "隐含层节点数为 {hidden}，隐含层采用{activation}激活函数，输出层采用{output}激活函数。"
                )
            },
        ),
        design.spec().pooled.then(|| {
            say!(
                language,
                "One network learnt from all symbols, each put on a scale of its own from its past values, and the split was by date.",
                "所有标的共用一个网络，各标的先按自身的历史数值标准化，样本按日期划分。"
            )
        }),
        in_use(study, Key::Hybrid).map(|_| {
            let which = match values(study, Key::Hybrid).len() {
                1 => language.pick("Each network", "各网络"),
                _ => language.pick("In the hybrid configurations, the network", "在混合配置中，网络"),
            };
            say!(
                language,
                "{which} was fitted to the residuals of a linear model.",
                "{which}拟合的是线性模型的残差。"
            )
        }),
    ];
    sentences.into_iter().flatten().map(|sentence| spaced(&sentence, language)).collect()
}

fn training(study: &Study) -> Vec<String> {
    let language = study.language;
    let keys = [Parameter::LearningRate, Parameter::Momentum, Parameter::WeightDecay].map(Key::Parameter);
    let parameters = keys.into_iter().chain([Key::Batch]).filter_map(|key| {
        let (name, values) = (names::key(key, language).to_lowercase(), in_use(study, key)?);
        Some(say!(language, "{name} {values}", "{name}为{values}"))
    });
    let parameters = parameters.collect::<Vec<_>>().join(language.pick("; ", "，"));
    let sentences = [
        phrase(study, Key::Init).zip(phrase(study, Key::Algorithm)).map(|(init, algorithm)| {
            say!(
                language,
                "From {init} starting weights, they were trained by {algorithm}.",
                "权值按{init}方法初始化，并用{algorithm}训练。"
            )
        }),
        search(study),
        (!parameters.is_empty()).then(|| match values(study, Key::Algorithm).len() {
..=1 => say!(language, "The parameters were: {parameters}.", "{parameters}。"),
_ => say!(language, "Where they apply, the parameters were: {parameters}.", "在用到相应参数的算法中，{parameters}。"),
}),
        in_use(study, Key::Loss).map(|loss| {
            say!(language, "The loss was the {loss} error.", "损失函数为{loss}。")
        }),
        in_use(study, Key::Shuffle).map(|_| match values(study, Key::Shuffle).len() {
            1 => say!(language, "The rows were learnt in one random order.", "样本按同一随机顺序学习。"),
            _ => say!(language, "The rows were learnt in time order, or in one random order.", "样本按时间顺序或同一随机顺序学习。"),
        }),
        in_use(study, Key::Parameter(Parameter::FinalRate)).map(|last| {
            say!(language, "Over the epochs, the rate fell along half a cosine towards {last} times its first value.", "学习率按半个余弦周期逐轮下降，趋向初始值的 {last} 倍。")
        }),
        phrase(study, Key::Epochs)
            .map(|epochs| say!(language, "Training ran for at most {epochs} epochs.", "最多训练 {epochs} 轮。")),
        in_use(study, Key::Goal).map(|goal| {
            say!(language, "It ended once the training MSE reached {goal}.", "训练均方误差达到 {goal} 即停止。")
        }),
        in_use(study, Key::Patience).map(|patience| {
            say!(
                language,
                "It stopped early after {patience} epochs without a new lowest validation error, and the weights \
                 with the lowest were kept.",
                "验证误差连续 {patience} 轮未创新低则提前停止，并保留验证误差最小时的权值。"
            )
        }),
    ];
    sentences.into_iter().flatten().map(|sentence| spaced(&sentence, language)).collect()
}

fn search(study: &Study) -> Option<String> {
    let (language, of) = (study.language, |parameter| phrase(study, Key::Search(parameter)));
    let (size, generations) = (of(Population)?, of(Generations)?);
    let budget = say!(
        language,
        "A search tried {generations} generations of {size} starts, with the mean squared error on the training rows as its fitness.",
        "初始权值的搜索以训练集均方误差为适应度，种群规模为{size}，迭代{generations}代。"
    );
    let genetic = of(Crossover).zip(of(Mutation)).map(|(crossover, mutation)| {
        say!(
            language,
            "The genetic algorithm had tournaments of three, arithmetic crossover ({crossover}), shrinking mutation ({mutation}) and kept its best member.",
            "遗传算法采用实数编码、三元锦标赛选择、算术交叉（概率为{crossover}）和逐代减小的变异（概率为{mutation}），并保留最优个体。"
        )
    });
    let swarm = of(Inertia).zip(of(FinalInertia)).zip(of(OwnPull).zip(of(SwarmPull))).map(
        |((first, last), (c1, c2))| {
            say!(
                language,
                "The swarm's inertia went from {first} to {last}, with c1 = {c1} and c2 = {c2}.",
                "粒子群的惯性权重由{first}线性变为{last}，学习因子 c1 = {c1}，c2 = {c2}。"
            )
        },
    );
    let control = values(study, Key::Init).contains(&Setting::Init(Init::BestRandom)).then(|| {
        say!(
            language,
            "The best of as many random starts was the control.",
            "“随机择优”从同样多的随机初始权值中取最优者，作为对照。"
        )
    });
    Some(language.paragraph([budget].into_iter().chain(genetic).chain(swarm).chain(control)))
}

fn selection(study: &Study) -> Vec<String> {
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

fn judging(study: &Study) -> Vec<String> {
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

/// Chinese is set with a space where it meets Latin letters or digits, which a value may or may not begin with.
fn spaced(sentence: &str, language: Language) -> String {
    let is_han = |c: char| language == Language::Chinese && ('\u{4e00}'..='\u{9fff}').contains(&c);
    let meet = |a: char, b: char| is_han(a) && b.is_ascii_alphanumeric();
    let (mut text, mut quoted) = (String::new(), false);
    for c in sentence.chars() {
        quoted = c == '“' || (quoted && c != '”');
        if !quoted && text.ends_with(|previous| meet(previous, c) || meet(c, previous)) {
            text.push(' ');
        }
        text.push(c);
    }
    text
}

fn settings(study: &Study) -> Option<Block<'_>> {
    let language = study.language;
    let mut table = Table::new(language.pick(["Setting", "Key", "Values"], ["参数", "键名", "取值"]));
    for (&key, values) in &study.design.grid().values {
        let listed = || {
            values
                .iter()
                .map(|value| names::value_label(value, language))
                .collect::<Vec<_>>()
                .join(language.pick(", ", "、"))
        };
        let values = phrase(study, key)
            .filter(|_| {
                values.len() > 3 * MOST_LISTED || key == Key::Hidden && rule_of_thumb(study).is_some()
            })
            .unwrap_or_else(listed);
        let name =
            names::heading(key, language).unwrap_or(language.pick("Trainer parameter", "训练算法参数"));
        table.push([name.into(), key.name().into(), values.into()]);
    }
    Caption::new("settings", say!(language, "Settings of the experiment", "实验参数")).table(table)
}
