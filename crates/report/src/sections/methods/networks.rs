//! The paragraphs on the networks and their training.

use forecast::SearchParameter::{
    Crossover, FinalInertia, Generations, Inertia, Mutation, OwnPull, Population, SwarmPull,
};
use forecast::{Init, Key, Note, Parameter, Setting};
use skill::moments::extent;
use words::say;

use super::phrases::{in_use, phrase, spaced, values};
use crate::{Study, names};

pub(super) fn model(study: &Study) -> Vec<String> {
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

pub(super) fn training(study: &Study) -> Vec<String> {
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
                "初始权值由{init}给出，训练采用{algorithm}。"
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
