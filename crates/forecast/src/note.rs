//! What a run has to say beside its verdict.

use features::{Date, Extra, Features, Target};
use serde::{Deserialize, Serialize};
use skill::Symptom;
use words::{Language, say};

use crate::spec::{Setting, labelled};

/// Why some configurations cannot be tried on a series.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the variants explain their fields")]
pub enum Obstacle {
    /// A rolling forecast cannot carry this input on.
    UnknownFuture(Extra),
    /// A logarithm cannot take this value.
    NotPositive { date: Date, value: f64 },
    /// The windows of so many rows, each of this width, would pass a limit.
    TooManyValues { rows: usize, width: usize, limit: usize },
    /// With these inputs, which reach back over so many rows, the training rows give fewer windows than are needed.
    TooFewWindows { lags: usize, extra: Vec<Extra>, reach: usize, rows: usize, needed: usize },
}

impl Obstacle {
    pub(crate) fn too_few_windows(features: &Features, rows: usize, needed: usize) -> Self {
        Self::TooFewWindows {
            lags: features.lags,
            extra: features.extra.clone(),
            reach: features.reach(),
            rows,
            needed,
        }
    }

    /// The setting at fault, and the way out.
    pub(crate) fn remedy(&self) -> (&'static str, &'static str) {
        match self {
            Self::UnknownFuture(_) => {
                ("features.extra", "leave that input out, or use mode = \"multi-step\"")
            }
            Self::NotPositive { .. } => (
                "features.target",
                "set features.target to \"difference\" or \"level\"; or correct the value, if it is wrong",
            ),
            Self::TooManyValues { .. } => ("features.lags", "use fewer lags or steps, or a later data.start"),
            Self::TooFewWindows { .. } => (
                "features.lags",
                "use a longer series, fewer extra inputs, or fewer validation and test rows; \
                 or pool many short series, with network.pooled = true and features.scale = \"window\"",
            ),
        }
    }

    pub(crate) fn text(&self, language: Language) -> String {
        match self {
            Self::UnknownFuture(extra) => say!(
                language,
                "a rolling forecast cannot take \"{extra}\" as an input, since its future is unknown",
                "滚动预测不能以 \"{extra}\" 为输入，因为它的未来取值未知",
            ),
            Self::NotPositive { date, value } => say!(
                language,
                "a target of \"log\" or \"log-return\" needs positive values, but the value at {date} is {value}",
                "目标 \"log\" 和 \"log-return\" 要求数值为正，但 {date} 的值为 {value}",
            ),
            Self::TooManyValues { rows, width, limit } => say!(
                language,
                "{rows} rows with {width} inputs and steps each pass the limit of {limit} values",
                "{rows} 行数据、每行 {width} 个输入和预测步，超过了 {limit} 个数值的上限",
            ),
            Self::TooFewWindows { lags, extra, reach, rows, needed } => {
                let extra: String = extra.iter().map(|extra| format!(", {extra}")).collect();
                say!(
                    language,
                    "too few rows for lags = {lags}{extra}: {rows} training rows give fewer than {needed} complete windows, each of which looks back {reach} rows",
                    "对 lags = {lags}{extra} 而言数据太少：{rows} 行训练数据不足以构成 {needed} 个完整窗口（每个窗口需回看 {reach} 行）",
                )
            }
        }
    }
}

/// A remark on the grid or the forecast.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the variants explain their fields")]
pub enum Note {
    /// Some configurations were not tried.
    Skipped(Obstacle),
    /// More were not, for so many further reasons.
    MoreSkipped(usize),
    /// The series is too short for any of the lags listed, and takes at most so many.
    FewerLags(usize),
    /// This column is no input, since it does not vary.
    ConstantColumn(String),
    /// So many of the test rows lie where a plain network on this target cannot follow.
    OutsideTrainingRange { outside: usize, rows: usize, target: Target },
    /// An input is missing at so many test origins.
    MissingInput { origins: usize, first: Date },
    /// Every chosen network sat out at so many test origins.
    SatOut { origins: usize, first: Date },
    /// An input is missing on the last row.
    NextLacksInput,
    /// Every network sits out on the last row.
    NextIsTheWalks,
    /// The data is so many times as large as that which the model learnt from.
    OtherScale(f64),
    /// The series, or this input, was filled in between known values.
    Interpolated(Option<String>),
    /// The best value of a key is the last that was tried.
    AtEdge(Setting),
    /// More than half of the networks diverged.
    MostDiverged { diverged: usize, networks: usize },
    /// The ranking is mostly chance.
    RepeatsDifferMore,
    /// This configuration forecasts with the networks of its trials.
    RetrainingFailed(Vec<Setting>),
    /// Nothing survived in this group.
    GroupLeftOut(String),
    /// This rival's error is so many times the network's, which suggests a slip in its file.
    StrangeRival(String, f64),
    /// What is wrong with the test forecasts.
    Symptom(Symptom),
}

fn interpolated(input: Option<&str>, language: Language) -> String {
    let values = match input {
        Some(input) => say!(language, "many values of the input \"{input}\"", "输入 \"{input}\" 的许多数值"),
        None => say!(language, "many of the values", "许多数值"),
    };
    say!(
        language,
        "{values} were interpolated, and so hold the future",
        "{values}由插值得到，其中含有未来的信息"
    )
}

impl Note {
    /// Why no verdict can be given, as a clause, if this note says so.
    pub fn voids_the_test(&self, language: Language) -> Option<String> {
        if let Self::Interpolated(input) = self {
            Some(interpolated(input.as_deref(), language))
        } else {
            None
        }
    }

    /// A sentence.
    pub fn text(&self, language: Language) -> String {
        match self {
            Self::Skipped(obstacle) => {
                let reason = obstacle.text(language);
                say!(language, "Part of the grid is skipped: {reason}.", "已跳过部分网格：{reason}。")
            }
            Self::MoreSkipped(reasons) => say!(
                language,
                "More of the grid is skipped, for {reasons} like reasons.",
                "另有部分网格因 {reasons} 项类似原因被跳过。"
            ),
            Self::FewerLags(lags) => say!(
                language,
                "There are too few rows for the lags that were asked for; at most {lags} are used.",
                "数据太少，无法使用所设的滞后阶数；最多使用 {lags} 阶。",
            ),
            Self::ConstantColumn(column) => say!(
                language,
                "The input \"{column}\" is constant or empty over the training rows, and is left out.",
                "输入 \"{column}\" 在训练区间内为常数或为空，已略去。",
            ),
            Self::OutsideTrainingRange { outside, rows, target } => {
                let target = target.name();
                say!(
                    language,
                    "{outside} of {rows} test values lie outside the training range, where a network on target = \"{target}\" cannot follow; target = \"log-return\" or \"difference\" can.",
                    "{rows} 个测试值中有 {outside} 个超出训练区间的取值范围，target = \"{target}\" 的网络无法跟随；可改用 \"log-return\" 或 \"difference\"。",
                )
            }
            Self::MissingInput { origins, first } => say!(
                language,
                "At {origins} origin(s), from {first}, an input is missing or cannot be transformed; the networks that need it give the random walk's test forecast there.",
                "测试期内自 {first} 起共有 {origins} 个预测起点的输入缺失或无法变换，需要该输入的网络在这些起点采用随机游走的预测。",
            ),
            Self::SatOut { origins, first } => say!(
                language,
                "At {origins} test origin(s), from {first}, the inputs lay outside the range that the networks learnt from; the forecast there is the random walk's.",
                "测试期内自 {first} 起共有 {origins} 个预测起点的输入超出网络学习过的范围，这些起点采用随机游走的预测。",
            ),
            Self::NextLacksInput => say!(
                language,
                "On the last row an input is missing or cannot be transformed; the networks that need it give the random walk's forecast past that date.",
                "最后一行的输入缺失或无法变换，需要该输入的网络对其后的日期采用随机游走的预测。",
            ),
            Self::NextIsTheWalks => say!(
                language,
                "The forecast past the last date is the random walk's: the latest inputs lie outside the range that the networks learnt from, as after a split, a crash or a typing error.",
                "最后日期之后采用随机游走的预测：最新的输入超出了网络学习过的范围，可能是拆股、暴跌或录入错误。",
            ),
            Self::OtherScale(times) => say!(
                language,
                "This data is on another scale, {times:.1e} times that which the model learnt from; only networks on log returns take part.",
                "该数据的量级是模型训练数据的 {times:.1e} 倍，只有以对数收益率为目标的网络参与预测。",
            ),
            Self::Interpolated(input) => {
                let what = interpolated(input.as_deref(), language);
                say!(
                    language,
                    "No test is made, since {what}. Keep only the rows that were observed, or carry an input's last known value forward.",
                    "由于{what}，未作任何检验。请只保留实际观测到的行，或对输入沿用最近的已知值。",
                )
            }
            Self::AtEdge(value) => {
                let key = value.key().name();
                say!(
                    language,
                    "The best {key}, {value}, sits at the edge of the grid; a value beyond it may do better.",
                    "最优的 {key}（{value}）位于网格边缘，范围之外的取值可能更好。",
                )
            }
            Self::MostDiverged { diverged, networks } => say!(
                language,
                "Most networks diverged ({diverged} of {networks}); lower the learning rate or the momentum.",
                "多数网络发散（{networks} 个中有 {diverged} 个）；请降低学习率或动量。",
            ),
            Self::RepeatsDifferMore => say!(
                language,
                "The differences between configurations are smaller than those between repeats of one, so the ranking is mostly chance.",
                "各配置之间的差异小于同一配置各次重复之间的差异，排名主要出于偶然。",
            ),
            Self::RetrainingFailed(settings) => {
                let configuration = labelled(settings);
                say!(
                    language,
                    "Retraining {configuration} diverged or had no rows; its networks from before retraining stand in.",
                    "{configuration} 重新训练时发散或没有可用数据，已改用重新训练之前的网络。",
                )
            }
            Self::GroupLeftOut(group) => say!(
                language,
                "The group {group} is left out: in some fold all of it diverged or was skipped.",
                "分组 {group} 已略去：在某一折中它的全部配置都发散或被跳过。",
            ),
            Self::StrangeRival(name, times @ ..1.0) => say!(
                language,
                "The error of “{name}” is only {times:.2} times the network's. Check that each forecast bears the date that it is for, and used nothing from that date.",
                "“{name}”的误差仅为网络的 {times:.2} 倍。请检查每个预测标注的是否为被预测的日期，且没有用到当日的信息。",
            ),
            Self::StrangeRival(name, times) => say!(
                language,
                "The error of “{name}” is {times:.0} times the network's. Check that it is in the series' own units, and not scaled.",
                "“{name}”的误差达网络的 {times:.0} 倍。请检查其预测值是否已反归一化为序列的原始单位。",
            ),
            Self::Symptom(Symptom::CopiesYesterday) => say!(
                language,
                "In the test period, the forecast only copies yesterday: it follows the last known value, and says next to nothing of the change.",
                "在测试期内，预测只是照搬上一期：它紧跟最近的已知值，对变化几乎没有给出信息。",
            ),
            Self::Symptom(Symptom::PathGoesFlat) => say!(
                language,
                "In the test period, the forecast path goes flat: later steps hardly differ from one another.",
                "在测试期内，预测路径趋于平坦：靠后的各步几乎没有差别。",
            ),
            Self::Symptom(Symptom::PathExplodes) => say!(
                language,
                "In the test period, the forecast path explodes: later steps run far beyond anything that the series does.",
                "在测试期内，预测路径发散：靠后的各步远远超出序列本身的变化幅度。",
            ),
        }
    }
}
