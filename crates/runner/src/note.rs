//! What a run has to say beside its verdict, worded once in each language.

use features::{Date, Extra, Target};
use market::Finding;
use report::Language;
use serde::{Deserialize, Serialize};
use skill::Symptom;

/// A remark on the data, the grid or the forecast.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Note {
    pub(crate) english: String,
    chinese: String,
}

macro_rules! note {
    ($english:literal, $chinese:literal $(,)?) => {
        Note { english: format!($english), chinese: format!($chinese) }
    };
}

impl Note {
    pub(crate) fn text(&self, language: Language) -> &str {
        match language {
            Language::English => &self.english,
            Language::Chinese => &self.chinese,
        }
    }

    pub(crate) fn finding(finding: &Finding) -> Self {
        Self { english: finding.to_string(), chinese: finding.chinese() }
    }

    /// This note as the reason why some configurations were not tried.
    pub(crate) fn as_skip(&self) -> Self {
        let Self { english, chinese } = self;
        note!("Part of the grid is skipped: {english}.", "已跳过部分网格：{chinese}。")
    }

    pub(crate) fn more_skips(reasons: usize) -> Self {
        note!(
            "More of the grid is skipped, for {reasons} like reasons.",
            "另有部分网格因 {reasons} 项类似原因被跳过。"
        )
    }

    /// It names both targets, so that a grid with both gets one note.
    pub(crate) fn not_positive(date: Date, value: f64) -> Self {
        note!(
            "a target of \"log\" or \"log-return\" needs positive values, but the value at {date} is {value}",
            "目标 \"log\" 和 \"log-return\" 要求数值为正，但 {date} 的值为 {value}",
        )
    }

    pub(crate) fn too_few_windows(inputs: &str, rows: usize, needed: usize) -> Self {
        note!(
            "too few rows for {inputs}: {rows} training rows give fewer than {needed} complete windows",
            "对 {inputs} 而言数据太少：{rows} 行训练数据不足以构成 {needed} 个完整窗口",
        )
    }

    pub(crate) fn too_many_values(rows: usize, width: usize, limit: usize) -> Self {
        note!(
            "{rows} rows with {width} inputs and steps each pass the limit of {limit} values",
            "{rows} 行数据、每行 {width} 个输入和预测步，超过了 {limit} 个数值的上限",
        )
    }

    pub(crate) fn unused_input(name: &str) -> Self {
        note!(
            "The series \"{name}\" of data.inputs is not used: features.extra does not name it.",
            "data.inputs 中的序列 \"{name}\" 未被使用：features.extra 没有引用它。",
        )
    }

    pub(crate) fn unknown_future(extra: &Extra) -> Self {
        note!(
            "a rolling forecast cannot take \"{extra}\" as an input, since its future is unknown",
            "滚动预测不能以 \"{extra}\" 为输入，因为它的未来取值未知",
        )
    }

    pub(crate) fn constant_column(column: &str) -> Self {
        note!(
            "The input \"{column}\" is constant or empty over the training rows, and is left out.",
            "输入 \"{column}\" 在训练区间内为常数或为空，已略去。",
        )
    }

    pub(crate) fn outside_training_range(outside: usize, rows: usize, target: Target) -> Self {
        let target = target.name();
        note!(
            "{outside} of {rows} test values lie outside the training range, where a network on target = \"{target}\" cannot follow; target = \"log-return\" or \"difference\" can.",
            "{rows} 个测试值中有 {outside} 个超出训练区间的取值范围，target = \"{target}\" 的网络无法跟随；可改用 \"log-return\" 或 \"difference\"。",
        )
    }

    pub(crate) fn walked_instead(origins: usize, first: Date) -> Self {
        note!(
            "At {origins} origin(s), from {first}, an input is missing or cannot be transformed; the networks that need it give the random walk's forecast there.",
            "自 {first} 起共有 {origins} 个预测起点的输入缺失或无法变换，需要该输入的网络在这些起点采用随机游走的预测。",
        )
    }

    pub(crate) fn at_edge(key: &str, value: &str) -> Self {
        note!(
            "The best {key}, {value}, sits at the edge of the grid; a value beyond it may do better.",
            "最优的 {key}（{value}）位于网格边缘，范围之外的取值可能更好。",
        )
    }

    pub(crate) fn most_diverged(diverged: u64, networks: u64) -> Self {
        note!(
            "Most networks diverged ({diverged} of {networks}); lower the learning rate or the momentum.",
            "多数网络发散（{networks} 个中有 {diverged} 个）；请降低学习率或动量。",
        )
    }

    pub(crate) fn repeats_differ_more() -> Self {
        note!(
            "The differences between configurations are smaller than those between repeats of one, so the ranking is mostly chance.",
            "各配置之间的差异小于同一配置各次重复之间的差异，排名主要出于偶然。",
        )
    }

    pub(crate) fn retraining_failed(configuration: &str) -> Self {
        note!(
            "Retraining {configuration} diverged or had no rows; its networks from before retraining stand in.",
            "{configuration} 重新训练时发散或没有可用数据，已改用重新训练之前的网络。",
        )
    }

    pub(crate) fn group_left_out(group: &str) -> Self {
        note!(
            "The group {group} is left out: in some fold all of it diverged or was skipped.",
            "分组 {group} 已略去：在某一折中它的全部配置都发散或被跳过。",
        )
    }

    pub(crate) fn symptom(symptom: Symptom) -> Self {
        match symptom {
            Symptom::CopiesYesterday => note!(
                "The forecast only copies yesterday: it follows the last known value, and says next to nothing of the change.",
                "预测只是照搬前一天：它紧跟最近的已知值，对变化几乎没有给出信息。",
            ),
            Symptom::PathGoesFlat => note!(
                "The forecast path goes flat: later steps hardly differ from one another.",
                "预测路径趋于平坦：靠后的各步几乎没有差别。",
            ),
            Symptom::PathExplodes => note!(
                "The forecast path explodes: later steps run far beyond anything that the series does.",
                "预测路径发散：靠后的各步远远超出序列本身的变化幅度。",
            ),
        }
    }
}
