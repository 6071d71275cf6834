//! How the error fell during training.

use forecast::Curve;
use words::say;

use super::{starts, subject::Subject};
use crate::Language;
use crate::block::{Block, Caption, Section};
use crate::plot::palette::{BLUE, INK, ORANGE};
use crate::plot::{Axis, Chart, Layer, Marker, Point, Scale, Shape, Stroke, Units};

/// More curves than this are a tangle.
const MOST_REPEATS: usize = 8;
/// In a longer run the early fall would be a vertical line, so the epochs are spaced by their logarithm.
const MOST_EVEN_EPOCHS: usize = 300;

pub(super) fn section(subject: Subject<'_>) -> Section<'_> {
    Section::new(
        say!(subject.language, "Training", "训练过程"),
        [starts::convergence(subject), curves(subject)],
    )
}

pub(super) fn training_errors(curve: &Curve) -> Vec<Point> {
    curve.points.iter().map(|point| (point.epoch as f64, point.train_mse)).collect()
}

/// An empty chart of error by epoch.
pub(super) fn by_epoch(epochs: Units<'_>, language: Language) -> Chart<'_> {
    let error = say!(language, "Mean squared error (scaled units)", "均方误差（归一化单位）");
    Chart::new(
        Axis::new(language.pick("Epoch", "训练轮数"), epochs),
        Axis::new(error, Units::Numbers(Scale::Log)),
    )
}

fn curves(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { detail, language, .. } = subject;
    let shown = &detail.choice.curves[..detail.choice.curves.len().min(MOST_REPEATS)];
    let stroke = if shown.len() == 1 { Stroke::Bold } else { Stroke::Thin };
    let training = shown.iter().map(|curve| {
        Layer::new(language.pick("Training", "训练集"), BLUE, Shape::Line(training_errors(curve), stroke))
    });
    let validation = shown.iter().map(|curve| {
        let points =
            curve.points.iter().filter_map(|point| Some((point.epoch as f64, point.validation_mse?)));
        Layer::new(
            language.pick("Validation", "验证集"),
            ORANGE,
            Shape::Line(points.collect(), Stroke::Dashed),
        )
    });
    let kept = shown.iter().filter_map(|curve| {
        let point = curve.points.iter().find(|point| point.epoch == curve.best_epoch)?;
        Some((point.epoch as f64, point.validation_mse.unwrap_or(point.train_mse)))
    });
    let kept = Layer::new(
        language.pick("Weights kept", "保留的权值"),
        INK,
        Shape::Dots(kept.collect(), Marker::Ring),
    );
    let (drawn, all) = (shown.len(), detail.choice.curves.len());
    let repeats = match all {
        ..=1 => String::new(),
        2..=MOST_REPEATS => {
            say!(language, "A line for each of its {all} repeats.", "{all} 次重复各一条曲线。")
        }
        _ => say!(
            language,
            "The first {drawn} of its {all} repeats.",
            "图中为 {all} 次重复中的前 {drawn} 次。"
        ),
    };
    let is_long =
        shown.iter().flat_map(|curve| curve.points.last()).any(|point| point.epoch > MOST_EVEN_EPOCHS);
    let epochs = if is_long { Units::Numbers(Scale::Log) } else { Units::Counts };
    let start = say!(language, "Epoch 0 is the untrained network.", "第 0 轮为未经训练的网络。");
    Caption::new(
        "learning_curves",
        say!(language, "Learning curves of the best configuration", "最优配置的学习曲线"),
    )
    .note(language.paragraph([repeats, start, subject.last_fold()]))
    .chart(by_epoch(epochs, language).with(training).with(validation).with([kept]))
}
