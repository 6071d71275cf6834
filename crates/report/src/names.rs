//! What the report calls settings, their values and the baselines.

use features::Features;
use forecast::{
    Activation, Algorithm, Batch, Init, Key, Loss, Mode, Parameter, Scale, SearchParameter, Setting, Spec,
    Target,
};
use skill::Baseline;
use words::say;

use crate::Language;

/// A setting as a heading. A trainer's rarer parameters have none.
pub(crate) fn heading(key: Key, language: Language) -> Option<&'static str> {
    Some(match key {
        Key::Target => language.pick("Target", "预测目标"),
        Key::Lags => language.pick("Lags", "滞后阶数"),
        Key::Extra => language.pick("Extra inputs", "附加输入"),
        Key::Scale => language.pick("Scaling", "归一化方法"),
        Key::Pca => language.pick("Principal components", "主成分"),
        Key::Mode => language.pick("Forecast mode", "预测方式"),
        Key::Hidden => language.pick("Hidden units", "隐含层节点数"),
        Key::Activation => language.pick("Hidden activation", "隐含层激活函数"),
        Key::Output => language.pick("Output activation", "输出层激活函数"),
        Key::Init => language.pick("Starting weights", "权值初始化"),
        Key::Search(parameter) => match parameter {
            SearchParameter::Population => language.pick("Population", "种群规模"),
            SearchParameter::Generations => language.pick("Generations", "迭代代数"),
            SearchParameter::Crossover => language.pick("Crossover rate", "交叉概率"),
            SearchParameter::Mutation => language.pick("Mutation rate", "变异概率"),
            SearchParameter::Inertia => language.pick("First inertia", "初始惯性权重"),
            SearchParameter::FinalInertia => language.pick("Last inertia", "最终惯性权重"),
            SearchParameter::OwnPull => language.pick("Pull to own best", "个体学习因子"),
            SearchParameter::SwarmPull => language.pick("Pull to swarm's best", "群体学习因子"),
            SearchParameter::MaxSpeed => language.pick("Speed limit", "最大速度"),
        },
        Key::Hybrid => language.pick("Linear fit first", "先做线性拟合"),
        Key::Algorithm => language.pick("Algorithm", "训练算法"),
        Key::Parameter(Parameter::LearningRate) => language.pick("Learning rate", "学习率"),
        Key::Parameter(Parameter::Momentum) => language.pick("Momentum", "动量因子"),
        Key::Parameter(Parameter::WeightDecay) => language.pick("Weight decay", "权值衰减"),
        Key::Batch => language.pick("Batch size", "批量大小"),
        Key::Shuffle => language.pick("Shuffled rows", "样本随机排序"),
        Key::Loss => language.pick("Loss", "损失函数"),
        Key::Epochs => language.pick("Epoch limit", "最大训练轮数"),
        Key::Goal => language.pick("Error goal", "目标误差"),
        Key::Patience => language.pick("Patience", "早停容忍轮数"),
        Key::Precision => language.pick("Precision", "浮点精度"),
        Key::Parameter(_) => return None,
    })
}

/// The same, or else its name.
pub(crate) fn key(key: Key, language: Language) -> String {
    heading(key, language).unwrap_or(key.name()).to_owned()
}

/// A setting's value within a sentence.
pub(crate) fn value(setting: &Setting, language: Language) -> String {
    match setting {
        Setting::Target(Target::Level) => say!(language, "level", "原始数值"),
        Setting::Target(Target::Log) => say!(language, "logarithm", "对数值"),
        Setting::Target(Target::Difference) => say!(language, "first difference", "一阶差分"),
        Setting::Target(Target::LogReturn) => say!(language, "log return", "对数收益率"),
        Setting::Scale(Scale::Zscore) => say!(language, "z-score", "Z-score 标准化"),
        Setting::Scale(Scale::Minmax) => say!(language, "min-max", "最小-最大归一化"),
        Setting::Scale(Scale::Window) => say!(language, "window-by-window", "逐窗口标准化"),
        Setting::Mode(Mode::SingleStep) => say!(language, "single-step", "单步预测"),
        Setting::Mode(Mode::MultiStep) => {
            say!(language, "multi-step (an output for each step)", "多步预测（每步对应一个输出）")
        }
        Setting::Mode(Mode::Rolling) => {
            say!(language, "rolling (each forecast fed back as an input)", "滚动预测（预测值回代为输入）")
        }
        Setting::Init(Init::NguyenWidrow) => say!(language, "Nguyen-Widrow", "Nguyen-Widrow"),
        Setting::Init(Init::Xavier) => say!(language, "Xavier", "Xavier"),
        Setting::Init(Init::Uniform) => say!(language, "uniform", "均匀分布"),
        Setting::Init(Init::BestRandom) => say!(language, "best-of-random", "随机择优"),
        Setting::Init(Init::Ga) => say!(language, "genetic-algorithm", "遗传算法"),
        Setting::Init(Init::Pso) => say!(language, "particle-swarm", "粒子群算法"),
        Setting::Activation(Activation::Sigmoid) | Setting::Output(Activation::Sigmoid) => {
            say!(language, "sigmoid", "Sigmoid")
        }
        Setting::Activation(Activation::Relu) | Setting::Output(Activation::Relu) => {
            say!(language, "ReLU", "ReLU")
        }
        Setting::Activation(Activation::Linear) | Setting::Output(Activation::Linear) => {
            say!(language, "linear", "线性")
        }
        Setting::Loss(Loss::Squared) => say!(language, "squared", "平方误差"),
        Setting::Loss(Loss::Absolute) => say!(language, "absolute", "绝对误差"),
        Setting::Batch(Batch::Full) => say!(language, "full", "全部样本"),
        Setting::Extra(extra) if extra.is_empty() => say!(language, "none", "无"),
        Setting::Extra(extra) => language.listed(&Vec::from_iter(extra.iter().map(ToString::to_string))),
        Setting::Algorithm(algorithm) => trainer(*algorithm, language),
        _ => setting.to_string(),
    }
}

fn trainer(algorithm: Algorithm, language: Language) -> String {
    let name = algorithm.name();
    let description = match algorithm {
        Algorithm::Bp => language.pick("back-propagation", "BP 算法"),
        Algorithm::BpAdaptive => {
            language.pick("back-propagation with an adaptive rate", "自适应学习率 BP 算法")
        }
        Algorithm::Adam => return say!(language, "Adam", "Adam 算法"),
        Algorithm::Traingd => language.pick("gradient descent", "梯度下降法"),
        Algorithm::Traingdm => language.pick("gradient descent with momentum", "动量梯度下降法"),
        Algorithm::Traingda => {
            language.pick("gradient descent with an adaptive rate", "自适应学习率梯度下降法")
        }
        Algorithm::Traingdx => {
            language.pick("gradient descent with momentum and an adaptive rate", "自适应学习率动量法")
        }
        Algorithm::Trainrp => language.pick("resilient back-propagation", "弹性 BP 算法"),
        Algorithm::Trainscg => language.pick("scaled conjugate gradient", "量化共轭梯度法"),
        Algorithm::Trainlm => language.pick("Levenberg-Marquardt", "Levenberg-Marquardt 算法"),
        Algorithm::Trainbr => language.pick("Bayesian regularisation", "贝叶斯正则化算法"),
    };
    say!(language, "{description} ({name})", "{description}（{name}）")
}

/// The same without its explanation, for a legend.
pub(crate) fn short_value(setting: &Setting, language: Language) -> String {
    value(setting, language).split(['(', '（']).take(1).map(str::trim_end).collect()
}

/// A key as a table or the terminal shows it: in English as it is typed.
pub fn key_label(key: Key, language: Language) -> String {
    language.pick(key.name().to_owned(), self::key(key, language))
}

/// A value likewise.
pub fn value_label(setting: &Setting, language: Language) -> String {
    match (language, setting, setting.flag()) {
        (Language::English, ..) | (_, Setting::Algorithm(_), _) => setting.to_string(),
        (.., Some(flag)) => if flag { "是" } else { "否" }.to_owned(),
        (_, Setting::Mode(_), _) => short_value(setting, language),
        _ => value(setting, language),
    }
}

/// `hidden=8, learning_rate=0.01`.
pub fn settings_label<'a>(settings: impl IntoIterator<Item = &'a Setting>, language: Language) -> String {
    let pair = |setting: &Setting| {
        format!("{}={}", key_label(setting.key(), language), value_label(setting, language))
    };
    Vec::from_iter(settings.into_iter().map(pair)).join(language.pick(", ", "，"))
}

/// A network, by how it starts.
pub(crate) fn started(init: Init, language: Language) -> String {
    match init {
        Init::Ga => "GA-BP".into(),
        Init::Pso => "PSO-BP".into(),
        Init::BestRandom => say!(language, "BP, best of random", "BP（随机择优）"),
        Init::NguyenWidrow => "BP".into(),
        Init::Xavier | Init::Uniform => {
            let init = value(&Setting::Init(init), language);
            say!(language, "BP, {init}", "BP（{init}）")
        }
    }
}

pub(crate) fn baseline(baseline: Baseline, language: Language) -> String {
    match baseline {
        Baseline::RandomWalk => say!(language, "Random walk", "随机游走"),
        Baseline::Drift => say!(language, "Walk with drift", "带漂移的随机游走"),
        Baseline::Growth => say!(language, "Walk with growth", "带增长率的随机游走"),
        Baseline::Mean => say!(language, "Historical mean", "历史均值"),
        Baseline::Seasonal => say!(language, "Seasonal naive forecast", "季节性朴素预测"),
        Baseline::Har => say!(language, "HAR", "HAR"),
        Baseline::SeasonalDrift => say!(language, "Seasonal naive with drift", "带漂移的季节性朴素预测"),
    }
}

/// A baseline within a sentence.
pub(crate) fn rival(rival: Baseline, language: Language) -> String {
    match rival {
        Baseline::Har => say!(language, "HAR model", "HAR 模型"),
        _ => baseline(rival, language).to_lowercase(),
    }
}

pub(crate) fn network(language: Language) -> String {
    say!(language, "BP network", "BP 网络")
}

pub(crate) fn linear_model(language: Language) -> String {
    say!(language, "Linear model", "线性模型")
}

/// With its usual name, if least squares on these inputs has one.
pub(crate) fn linear_model_on(features: Option<&Features>, language: Language) -> String {
    let plain = linear_model(language);
    let is_arima = |own: &&Features| own.extra.is_empty() && own.framing.is_none() && own.output_count() == 1;
    let Some(Features { target, lags, .. }) = features.filter(is_arima) else { return plain };
    let name = if target.is_change() { format!("ARIMA({lags},1,0)") } else { format!("AR({lags})") };
    match target.is_logarithmic() {
        true => say!(language, "{plain}: {name} of logs", "{plain}：对数 {name}"),
        false => say!(language, "{plain}: {name}", "{plain}：{name}"),
    }
}

pub(crate) fn ratio(language: Language) -> String {
    say!(language, "Ratio to walk", "RMSE 比值")
}

pub(crate) fn ratio_axis(language: Language) -> String {
    say!(language, "Test RMSE over the random walk's", "测试集 RMSE 与随机游走之比")
}

pub(crate) fn validation_rmse(language: Language) -> String {
    say!(language, "Validation RMSE", "验证集 RMSE")
}

pub(crate) fn test_rmse(language: Language) -> String {
    say!(language, "Test RMSE", "测试集 RMSE")
}

pub(crate) fn p_value(language: Language) -> String {
    say!(language, "p-value", "p 值")
}

pub(crate) fn corrected_p(language: Language) -> String {
    say!(language, "Corrected p", "校正后 p 值")
}

pub(crate) fn uncorrected_p(language: Language) -> String {
    say!(language, "Uncorrected p", "未校正 p 值")
}

/// The test error of a choice, named so that it is not taken for that of its trials.
pub(crate) fn final_test_rmse(spec: &Spec, language: Language) -> String {
    match spec.retrains() {
        true => say!(language, "Test RMSE, retrained", "测试集 RMSE（重新训练后）"),
        false => test_rmse(language),
    }
}

pub(crate) fn trials_test_rmse(spec: &Spec, language: Language) -> String {
    match spec.retrains() {
        true => say!(language, "Test RMSE before retraining", "测试集 RMSE（重新训练前）"),
        false => test_rmse(language),
    }
}

pub(crate) fn coverage(language: Language) -> String {
    say!(language, "Interval coverage", "区间覆盖率")
}

pub(crate) fn steps_ahead(language: Language) -> String {
    say!(language, "Steps ahead", "预测步数")
}
