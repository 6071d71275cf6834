//! How the search for starting weights went.

use forecast::Choice;
use skill::moments::{average, mean};
use words::say;

use super::groups::{drawn, lines};
use super::subject::Subject;
use crate::block::{Block, Caption};
use crate::names;
use crate::plot::{Axis, Chart, Layer, Point, Scale, Units};

/// The mean over the repeats of the least error by each generation. Without a search, that of the start throughout.
fn best_errors(choice: &Choice, generations: usize) -> Vec<Point> {
    let mut errors = average(choice.curves.iter().map(|curve| &curve.search));
    if errors.is_empty() {
        let starts = choice.curves.iter().filter_map(|curve| Some(curve.points.first()?.train_mse));
        errors = vec![mean(starts); generations];
    }
    (1..).map(f64::from).zip(errors).collect()
}

pub(super) fn convergence(subject: Subject<'_>) -> Option<Block<'_>> {
    let Subject { study, detail, language, .. } = subject;
    let (groups, which) = drawn(subject);
    let choices = groups.iter().map(|(_, choice)| *choice).chain([&detail.choice]);
    let generations = choices
        .filter_map(|choice| Some(choice.curves.first()?.search.len()))
        .max()
        .filter(|&most| most > 0)?;
    let points = |choice: &Choice| best_errors(choice, generations);
    let mut layers = lines(subject, &groups, points);
    if layers.is_empty() {
        let init = study.design.grid().configs[detail.choice.best.config].search.init();
        layers.push(Layer::series(0, names::started(init, language), points(&detail.choice)));
    }
    let scale = Scale::suiting(layers.iter().flat_map(Layer::reach).map(|(_, error)| error));
    let x = Axis::new(language.pick("Generation", "迭代代数"), Units::Counts);
    let y = Axis::new(
        say!(language, "Least training MSE (scaled units)", "最优个体的均方误差（归一化单位）"),
        Units::Numbers(scale),
    );
    let note = say!(
        language,
        "The mean over the repeats, before any training; a level line is an ordinary start. A better start need not give a better forecast.",
        "训练开始之前、各次重复的平均值；水平线为未经搜索的初始权值。初始误差更小，预测未必更准。"
    );
    Caption::new("search", say!(language, "The search for starting weights", "初始权值寻优的适应度曲线"))
        .note(language.paragraph([note, which, subject.last_fold()]))
        .chart(Chart::new(x, y).with(layers))
}
