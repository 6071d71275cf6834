//! The grid search: which settings did best on validation.

use forecast::{Key, Parameter::LearningRate, TestedConfig};
use skill::moments::extent;
use words::{count, say};

use super::{heat, levels::Level, subject::Subject};
use crate::block::{Block, Caption, Section};
use crate::number;
use crate::plot::palette::{BLUE, GREY, VERMILION, tint};
use crate::plot::{Axis, Chart, Layer, Marker, Point, Scale, Shape, Stroke, Units};
use crate::{Cell, Table, names};

/// The ranking lists this many configurations.
const RANKED: usize = 10;
/// The overview of all keys lists this many values of each, the best ones.
const VALUES_OF_A_KEY: usize = 5;
/// With more values than this, the repeats are drawn as a band.
const MOST_DOTTED: usize = 24;

pub(super) fn section(subject: Subject<'_>) -> Section<'_> {
    let charts = [
        heat::heat_map(subject),
        error_by(subject, Key::Hidden, "hidden_size"),
        error_by(subject, Key::Parameter(LearningRate), "learning_rate"),
        all_keys(subject),
        ranking(subject),
    ];
    let is_ranked = subject.detail.choice.best.validation_rmse.is_some();
    let blocks = [outcome(subject)].into_iter().chain(charts.into_iter().filter(|_| is_ranked));
    Section::new(say!(subject.language, "Choice of network", "网络的选择"), blocks)
}

fn validation_axis(subject: Subject<'_>) -> String {
    let measure = names::validation_rmse(subject.language);
    match subject.study.design.spec().pooled && subject.study.symbols.len() > 1 {
        true => say!(
            subject.language,
            "{measure} (in each symbol's usual moves)",
            "{measure}（以各标的的通常变动为单位）"
        ),
        false => subject.in_units(measure),
    }
}

fn outcome(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { study, detail, row, language, .. } = subject;
    let rivals = subject.comparable().count();
    let (total, best) = (count(rivals), study.describe(detail.choice.best.config));
    let choice = match (rivals, detail.configs.iter().filter(|config| config.is_chosen).count()) {
        (..=1, _) => say!(
            language,
            "There was one configuration, so nothing was selected.",
            "只有一组配置，无需选择。"
        ),
        _ if detail.choice.best.validation_rmse.is_none() => say!(
            language,
            "The {total} configurations were combined, so nothing was selected. The first was {best}.",
            "{total} 组配置全部参与组合，无需选择，其中第一组是 {best}。"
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
    let inputs = study.inputs_in_words(row);
    let inputs = say!(language, "Its inputs: {inputs}.", "其输入为：{inputs}。");
    Some(Block::Paragraph(language.paragraph([choice, inputs, subject.scope()])))
}

/// The best configuration at each value of one key, with its repeats.
fn error_by<'a>(subject: Subject<'a>, key: Key, name: &str) -> Option<Block<'a>> {
    let Subject { study, language, .. } = subject;
    let levels = subject.varied().contains(&key).then(|| subject.levels(key))?;
    let (mut averaged, mut repeats, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
    for (at, level) in levels.iter().enumerate() {
        averaged.push((at as f64, level.best_error().unwrap_or(f64::NAN)));
        if study.design.spec().repeats > 1 {
            let errors = level.outcomes[0].repeat_rmses().into_iter();
            ranges.extend(extent(errors.clone()).map(|(low, high)| (at as f64, low, high)));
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
    let y = Axis::new(validation_axis(subject), Units::Numbers(scale));
    let line = match study.design.spec().repeats {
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
        .note(language.paragraph([note, subject.scope()]))
        .chart(chart)
}

/// What a heat map of two keys cannot show.
fn all_keys(subject: Subject<'_>) -> Option<Block<'_>> {
    let language = subject.language;
    if subject.varied().len() < 3 {
        return None;
    }
    let (mut labels, mut spans) = (Vec::new(), Vec::<[Point; 2]>::new());
    for &key in subject.varied() {
        let levels = subject.levels(key);
        let bests = number::sorted(levels.iter().filter_map(Level::best_error));
        let cut = bests.get(VALUES_OF_A_KEY - 1).copied().unwrap_or(f64::MAX);
        let scored =
            levels.iter().filter_map(|level| Some((level, level.best_error().filter(|&best| best <= cut)?)));
        for (level, best) in scored.take(VALUES_OF_A_KEY) {
            let median = number::median(level.outcomes.iter().filter_map(|config| config.validation_rmse));
            spans.push([best, median.unwrap_or(best)].map(|error| (error, labels.len() as f64)));
            labels.push(format!("{} = {}", names::key_label(key, language), level.label));
        }
    }
    let ends = |end: usize| spans.iter().map(|span| span[end]).collect::<Vec<_>>();
    let scale = Scale::suiting(spans.iter().flatten().map(|&(error, _)| error));
    let x = Axis::new(validation_axis(subject), Units::Numbers(scale));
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
        .note(language.paragraph([note, subject.scope()]))
        .chart(chart)
}

fn ranking(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { study, language, .. } = subject;
    if subject.detail.configs.len() < 2 {
        return None;
    }
    let mut header = vec![say!(language, "Rank", "排名")];
    header.extend(subject.varied().iter().map(|&key| names::key(key, language)));
    header.push(names::validation_rmse(language));
    header.extend([say!(language, "Best repeat", "最好一次"), say!(language, "Worst repeat", "最差一次")]);
    let is_tested = !study.design.spec().split.has_no_test();
    header.extend(is_tested.then(|| names::trials_test_rmse(study.design.spec(), language)));
    let mut table = Table::new(header);
    for (at, TestedConfig { outcome, test_rmse, .. }) in subject.comparable().take(RANKED).enumerate() {
        let (best, worst) =
            extent(outcome.repeat_rmses()).filter(|_| study.design.spec().repeats > 1).unzip();
        let errors = [outcome.validation_rmse, best, worst]
            .into_iter()
            .chain(is_tested.then_some(*test_rmse))
            .map(Cell::from);
        let values = subject.varied().iter().map(|&key| {
            subject.config(outcome).setting(key).map(|value| names::value_label(&value, language)).into()
        });
        table.push([(at + 1).into()].into_iter().chain(values).chain(errors));
    }
    let test = is_tested.then(|| {
        say!(
            language,
            "The test error is that before any retraining, and played no part in the ranking.",
            "测试误差为重新训练之前的结果，不参与排名。"
        )
    });
    let all = say!(language, "configs.csv lists every configuration.", "全部配置见 configs.csv。");
    Caption::new(
        "configurations",
        say!(language, "The best configurations on validation", "验证集上的最优配置"),
    )
    .note(language.paragraph(test.into_iter().chain([all, subject.scope()])))
    .table(table)
}
