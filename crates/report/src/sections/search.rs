//! The grid search: which settings did best on validation.

use std::collections::BTreeMap;

use words::{count, say};

use super::{Subject, heat};
use crate::block::{Block, Caption, Section};
use crate::number;
use crate::plot::palette::{BLUE, GREY, VERMILION, tint};
use crate::plot::{Axis, Chart, Layer, Marker, Point, Scale, Shape, Stroke, Units};
use crate::{Cell, ConfigRow, Table, names};

/// The ranking lists this many configurations.
const RANKED: usize = 10;
/// The overview of all keys lists this many values of each, the best ones.
const VALUES_OF_A_KEY: usize = 5;
/// With more values than this, the repeats are drawn as a band.
const MOST_DOTTED: usize = 24;

pub(super) fn section(subject: Subject<'_>) -> Section<'_> {
    let blocks = [
        outcome(subject),
        heat::heat_map(subject),
        error_by(subject, "hidden", "hidden_size"),
        error_by(subject, "learning_rate", "learning_rate"),
        all_keys(subject),
        ranking(subject),
    ];
    Section::new(say!(subject.language, "Choice of network", "网络的选择"), blocks)
}

/// The configurations that forecast every step, best first. A single-step one beside them has a
/// lower error only because its task is easier.
pub(super) fn comparable(Subject { study, detail, .. }: Subject<'_>) -> impl Iterator<Item = &ConfigRow> {
    let mode = study.swept_keys.iter().position(|key| key == "mode").filter(|_| study.method.horizon > 1);
    detail
        .configs
        .iter()
        .filter(move |config| mode.is_none_or(|at| config.values[at].as_deref() != Some("single-step")))
}

/// Says which configurations a figure or table leaves out, if any.
pub(super) fn scope(subject: Subject<'_>) -> String {
    let short = (comparable(subject).count() < subject.detail.configs.len()).then(|| {
        say!(
            subject.language,
            "Single-step configurations are left out, as their errors cover fewer steps.",
            "单步预测的误差只含一步，不可比，故未列入。"
        )
    });
    subject.language.paragraph(short.into_iter().chain([subject.last_fold()]))
}

/// One value of a swept key, and the configurations that have it, best first.
pub(super) struct Level<'a> {
    pub(super) label: String,
    pub(super) configs: Vec<&'a ConfigRow>,
}

impl Level<'_> {
    pub(super) fn best_error(&self) -> Option<f64> {
        self.configs.iter().find_map(|config| config.validation_rmse)
    }
}

/// The values of the swept key at this position: numbers in rising order, and else in grid order.
pub(super) fn levels(subject: Subject<'_>, key: usize) -> Vec<Level<'_>> {
    let mut by_value = BTreeMap::<Option<&str>, Vec<&ConfigRow>>::new();
    for config in comparable(subject) {
        by_value.entry(config.values[key].as_deref()).or_default().push(config);
    }
    let mut levels: Vec<_> = by_value.into_iter().collect();
    levels.sort_by_cached_key(|(value, configs)| {
        (value.is_none(), configs.iter().map(|config| config.number).min())
    });
    let size = |value: Option<&str>| value.and_then(|value| value.parse().ok()).unwrap_or(f64::INFINITY);
    levels.sort_by(|a, b| size(a.0).total_cmp(&size(b.0)));
    let label = |value: Option<&str>| value.unwrap_or(subject.language.pick("n/a", "不适用")).to_owned();
    levels.into_iter().map(|(value, configs)| Level { label: label(value), configs }).collect()
}

fn outcome(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { detail, language, .. } = subject;
    let rivals = comparable(subject).count();
    let (total, best) = (count(rivals), &detail.choice.best);
    let choice = match (rivals, detail.configs.iter().filter(|config| config.chosen).count()) {
        (..=1, _) => say!(
            language,
            "There was one configuration, so nothing was selected.",
            "只有一组配置，无需选择。"
        ),
        (_, ..=1) => say!(
            language,
            "Of {total} configurations, the lowest validation error was that of {best}.",
            "在 {total} 组配置中，验证误差最小的是 {best}。"
        ),
        (_, top) => say!(
            language,
            "Of {total} configurations, the {top} with the lowest validation error were combined. The best was {best}.",
            "在 {total} 组配置中，取验证误差最小的 {top} 组进行组合，其中最优的是 {best}。"
        ),
    };
    let inputs = detail.inputs.join(language.pick(", ", "、"));
    let inputs = if inputs.is_empty() {
        inputs
    } else {
        say!(language, "Its inputs: {inputs}.", "其输入为：{inputs}。")
    };
    Some(Block::Paragraph(language.paragraph([choice, inputs, scope(subject)])))
}

/// The best configuration at each value of one key, with its repeats.
fn error_by<'a>(subject: Subject<'a>, key: &str, name: &str) -> Option<Block<'a>> {
    let Subject { study, language, .. } = subject;
    let levels = levels(subject, study.swept_keys.iter().position(|swept| swept == key)?);
    let (mut averaged, mut repeats, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
    for (at, level) in levels.iter().enumerate() {
        averaged.push((at as f64, level.best_error().unwrap_or(f64::NAN)));
        if study.method.repeats > 1 {
            let errors = level.configs[0].repeat_rmses.iter().copied();
            ranges.extend(number::extent(errors.clone()).map(|(low, high)| (at as f64, low, high)));
            repeats.extend(errors.map(|error| (at as f64, error)));
        }
    }
    let best =
        averaged.iter().copied().filter(|(_, error)| error.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))?;
    let scale = Scale::suiting(averaged.iter().chain(&repeats).map(|&(_, error)| error));
    let spread = match levels.len() {
        ..=MOST_DOTTED => {
            Layer::new(language.pick("Single repeats", "单次重复"), GREY, Shape::Dots(repeats, Marker::Speck))
        }
        _ => Layer::new(
            language.pick("Range of repeats", "各次重复的范围"),
            tint(GREY, 0.25),
            Shape::Band(ranges),
        ),
    };
    let setting = names::key(key, language);
    let x = Axis::new(&setting, Units::Categories(levels.into_iter().map(|level| level.label).collect()));
    let y = Axis::new(subject.in_units(names::validation_rmse(language)), Units::Numbers(scale));
    let line = match study.method.repeats {
        1 => names::network(language),
        _ => say!(language, "Averaged forecast", "各次重复的平均预测"),
    };
    let chart = Chart::new(x, y).with([
        spread,
        Layer::new(line, BLUE, Shape::MarkedLine(averaged, Marker::Circle, 0.0)),
        Layer::new(language.pick("Lowest", "最小值"), VERMILION, Shape::Dots(vec![best], Marker::Diamond)),
    ]);
    let setting = setting.to_lowercase();
    let note = say!(
        language,
        "At each value, the best configuration. Differences smaller than the spread of its repeats mean little.",
        "每个取值下取最优配置。小于各次重复之间离散程度的差异意义不大。"
    );
    Caption::new(name, say!(language, "Validation error by {setting}", "{setting}与验证误差"))
        .note(language.paragraph([note, scope(subject)]))
        .chart(chart)
}

/// What a heat map of two keys cannot show.
fn all_keys(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { study, language, .. } = subject;
    if study.swept_keys.len() < 3 {
        return None;
    }
    let (mut labels, mut spans) = (Vec::new(), Vec::<[Point; 2]>::new());
    for (at, key) in study.swept_keys.iter().enumerate() {
        let levels = levels(subject, at);
        let bests = number::sorted(levels.iter().filter_map(Level::best_error));
        let cut = bests.get(VALUES_OF_A_KEY - 1).copied().unwrap_or(f64::MAX);
        let scored =
            levels.iter().filter_map(|level| Some((level, level.best_error().filter(|&best| best <= cut)?)));
        for (level, best) in scored.take(VALUES_OF_A_KEY) {
            let median = number::median(level.configs.iter().filter_map(|config| config.validation_rmse));
            spans.push([best, median.unwrap_or(best)].map(|error| (error, labels.len() as f64)));
            labels.push(format!("{key} = {}", level.label));
        }
    }
    let ends = |end: usize| spans.iter().map(|span| span[end]).collect::<Vec<_>>();
    let scale = Scale::suiting(spans.iter().flatten().map(|&(error, _)| error));
    let x = Axis::new(subject.in_units(names::validation_rmse(language)), Units::Numbers(scale));
    let chart = Chart::new(x, Axis::new("", Units::Categories(labels)))
        .with(spans.iter().map(|span| Layer::new("", GREY, Shape::Line(span.to_vec(), Stroke::Thin))))
        .with([
            Layer::new(language.pick("Median", "中位数"), GREY, Shape::Dots(ends(1), Marker::Ring)),
            Layer::new(language.pick("Best", "最小值"), BLUE, Shape::Dots(ends(0), Marker::Circle)),
        ]);
    let note = say!(
        language,
        "Over the configurations that have each value; at most the best {VALUES_OF_A_KEY} values of a setting.",
        "对含有该取值的所有配置统计；每个参数至多列出最优的 {VALUES_OF_A_KEY} 个取值。"
    );
    Caption::new("settings", say!(language, "Validation error by each swept setting", "各搜索参数与验证误差"))
        .note(language.paragraph([note, scope(subject)]))
        .chart(chart)
}

fn ranking(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { study, language, .. } = subject;
    if subject.detail.configs.len() < 2 {
        return None;
    }
    let mut header = vec![say!(language, "Rank", "排名")];
    header.extend(study.swept_keys.iter().map(|key| names::key(key, language)));
    header.push(names::validation_rmse(language));
    header.extend([say!(language, "Best repeat", "最好一次"), say!(language, "Worst repeat", "最差一次")]);
    header.push(names::test_rmse(language));
    let mut table = Table::new(header);
    for (at, config) in comparable(subject).take(RANKED).enumerate() {
        let repeats =
            number::extent(config.repeat_rmses.iter().copied()).filter(|_| study.method.repeats > 1);
        let (best, worst) = repeats.unzip();
        let errors = [config.validation_rmse, best, worst, config.test_rmse].map(Cell::from);
        table.push(
            [(at + 1).into()].into_iter().chain(config.values.iter().cloned().map(Cell::from)).chain(errors),
        );
    }
    let note = say!(
        language,
        "The test error is that before any retraining, and played no part in the ranking. \
         configs.csv lists every configuration.",
        "测试误差为重新训练之前的结果，不参与排名。全部配置见 configs.csv。"
    );
    Caption::new(
        "configurations",
        say!(language, "The best configurations on validation", "验证集上的最优配置"),
    )
    .note(language.paragraph([note, scope(subject)]))
    .table(table)
}
