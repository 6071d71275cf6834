//! Searches for starting weights, and principal components, within a run.

use forecast::SearchParameter::{Crossover, Generations, Population};
use forecast::{Components, Init, Key, Model, Parameter, Setting, Spec};

use crate::fixtures::{run, walk};

fn spec(more: &[Setting]) -> Spec {
    let fixed = [Setting::Lags(4), Setting::Hidden(vec![3]), Setting::Epochs(5), Setting::Patience(0)];
    Spec { grid: [&fixed, more].concat(), repeats: 2, ..Spec::default() }
}

fn searching(init: Init, more: &[Setting]) -> Spec {
    spec(
        &[&[Setting::Init(init), Setting::Search(Population, 10.0), Setting::Search(Generations, 6.0)], more]
            .concat(),
    )
}

fn first_member(model: &Model) -> serde_json::Value {
    serde_json::to_value(model).unwrap()["members"][0].take()
}

#[test]
fn a_searchs_settings_multiply_only_the_starts_that_use_them() {
    let inits = [Init::Xavier, Init::Ga, Init::Pso].map(Setting::Init);
    let axes = [(Population, 10.0), (Population, 20.0), (Crossover, 0.5), (Crossover, 0.9)];
    let axes = axes.map(|(parameter, value)| Setting::Search(parameter, value));
    let design = spec(&[&inits[..], &axes].concat()).check().unwrap();
    assert_eq!(design.grid().configs.len(), 1 + 4 + 2);
    assert_eq!(design.grid().describe(4), "init=ga, population=20, crossover=0.9");
    assert_eq!(design.grid().values[&Key::Search(Generations)], [Setting::Search(Generations, 50.0)]);
    assert_eq!(spec(&axes).check().unwrap_err().setting, "network.population");
}

#[test]
fn fitness_and_components_see_the_training_rows_alone() {
    let series = walk(300, 1);
    let spec = searching(Init::Ga, &[Setting::Pca(Components::new(0.7).unwrap())]);
    let (_, detail, model) = run(&spec, &series);
    let mut changed = series.clone();
    changed.values[detail.folds[0].training.range().end..].reverse();
    let (_, other, other_model) = run(&spec, &changed);
    assert_eq!(detail.choice.curves[1].search.len(), 6);
    assert_eq!(other.choice.curves[1].search, detail.choice.curves[1].search);
    let pca = &first_member(&model)["adapter"]["pca"];
    assert_eq!(
        (pca["loadings"].as_array().unwrap().len(), pca),
        (3, &first_member(&other_model)["adapter"]["pca"])
    );
    // Three components into three units, and those into one.
    assert_eq!(detail.configs[0].outcome.weights, 12 + 4);
}

#[test]
fn training_and_retraining_both_begin_at_the_start_that_was_found() {
    // At this rate no weight moves, so whatever is saved is a start.
    let still = searching(Init::Pso, &[Setting::Parameter(Parameter::LearningRate, 1e-30)]);
    let [retrained, tried] =
        [true, false].map(|retrain| run(&Spec { retrain, ..still.clone() }, &walk(300, 2)));
    let curve = &tried.1.choice.curves[0];
    assert!(
        (curve.points[0].train_mse / curve.search[5] - 1.0).abs() < 1e-4 && curve.search[5] < curve.search[0]
    );
    let [retrained, tried] = [retrained.2, tried.2].map(|model| first_member(&model));
    assert_eq!(retrained["networks"], tried["networks"]);
    assert_ne!(retrained["adapter"], tried["adapter"]);
}
