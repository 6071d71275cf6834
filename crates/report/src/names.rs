//! What the report calls settings, their values and the baselines.

use skill::Baseline;
use words::say;

use crate::Language;

/// Each entry is the word in the experiment file, then its English and its Chinese.
type Glossary = [(&'static str, &'static str, &'static str)];

const KEYS: &Glossary = &[
    ("target", "Target", "预测目标"),
    ("lags", "Lags", "滞后阶数"),
    ("extra", "Extra inputs", "附加输入"),
    ("scale", "Scaling", "归一化方法"),
    ("mode", "Forecast mode", "预测方式"),
    ("hidden", "Hidden units", "隐含层节点数"),
    ("activation", "Hidden activation", "隐含层激活函数"),
    ("output", "Output activation", "输出层激活函数"),
    ("init", "Starting weights", "权值初始化"),
    ("hybrid", "Linear fit first", "先做线性拟合"),
    ("algorithm", "Algorithm", "训练算法"),
    ("learning_rate", "Learning rate", "学习率"),
    ("momentum", "Momentum", "动量因子"),
    ("weight_decay", "Weight decay", "权值衰减"),
    ("batch", "Batch size", "批量大小"),
    ("epochs", "Epoch limit", "最大训练轮数"),
    ("goal", "Error goal", "目标误差"),
    ("patience", "Patience", "早停容忍轮数"),
    ("precision", "Precision", "浮点精度"),
];

const VALUES: &Glossary = &[
    ("level", "level", "原始数值"),
    ("log", "logarithm", "对数值"),
    ("difference", "first difference", "一阶差分"),
    ("log-return", "log return", "对数收益率"),
    ("zscore", "z-score", "Z-score 标准化"),
    ("minmax", "min-max", "最小-最大归一化"),
    ("single-step", "single-step", "单步预测"),
    ("multi-step", "multi-step (an output for each step)", "多步预测（每步对应一个输出）"),
    ("rolling", "rolling (each forecast fed back as an input)", "滚动预测（预测值回代为输入）"),
    ("sigmoid", "sigmoid", "Sigmoid"),
    ("relu", "ReLU", "ReLU"),
    ("linear", "linear", "线性"),
    ("nguyen-widrow", "Nguyen-Widrow", "Nguyen-Widrow"),
    ("xavier", "Xavier", "Xavier"),
    ("full", "full", "全部样本"),
    ("none", "none", "无"),
    ("uniform", "uniform", "均匀分布"),
    ("bp", "back-propagation (bp)", "BP 算法（bp）"),
    (
        "bp-adaptive",
        "back-propagation with an adaptive rate (bp-adaptive)",
        "自适应学习率 BP 算法（bp-adaptive）",
    ),
    ("adam", "Adam", "Adam 算法"),
    ("traingd", "gradient descent (traingd)", "梯度下降法（traingd）"),
    ("traingdm", "gradient descent with momentum (traingdm)", "动量梯度下降法（traingdm）"),
    ("traingda", "gradient descent with an adaptive rate (traingda)", "自适应学习率梯度下降法（traingda）"),
    (
        "traingdx",
        "gradient descent with momentum and an adaptive rate (traingdx)",
        "自适应学习率动量法（traingdx）",
    ),
    ("trainrp", "resilient back-propagation (trainrp)", "弹性 BP 算法（trainrp）"),
    ("trainscg", "scaled conjugate gradient (trainscg)", "量化共轭梯度法（trainscg）"),
    ("trainlm", "Levenberg-Marquardt (trainlm)", "Levenberg-Marquardt 算法（trainlm）"),
    ("trainbr", "Bayesian regularisation (trainbr)", "贝叶斯正则化算法（trainbr）"),
];

fn look_up(glossary: &Glossary, word: &str, language: Language) -> String {
    let entry = glossary.iter().find(|(known, ..)| *known == word);
    entry.map_or(word, |&(_, english, chinese)| language.pick(english, chinese)).to_owned()
}

/// A setting as a heading. One that the glossary lacks keeps its name.
pub(crate) fn key(key: &str, language: Language) -> String {
    look_up(KEYS, key, language)
}

/// A setting's value within a sentence.
pub(crate) fn value(value: &str, language: Language) -> String {
    look_up(VALUES, value, language)
}

/// The same without its explanation, for a legend.
pub(crate) fn short_value(word: &str, language: Language) -> String {
    value(word, language).split(['(', '（']).take(1).map(str::trim_end).collect()
}

pub(crate) fn baseline(baseline: Baseline, language: Language) -> String {
    match baseline {
        Baseline::RandomWalk => say!(language, "Random walk", "随机游走"),
        Baseline::Drift => say!(language, "Walk with drift", "带漂移的随机游走"),
        Baseline::Growth => say!(language, "Walk with growth", "带增长率的随机游走"),
        Baseline::Mean => say!(language, "Historical mean", "历史均值"),
    }
}

pub(crate) fn network(language: Language) -> String {
    say!(language, "BP network", "BP 网络")
}

pub(crate) fn linear_model(language: Language) -> String {
    say!(language, "Linear model", "线性模型")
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

pub(crate) fn coverage(language: Language) -> String {
    say!(language, "Interval coverage", "区间覆盖率")
}

pub(crate) fn steps_ahead(language: Language) -> String {
    say!(language, "Steps ahead", "预测步数")
}
