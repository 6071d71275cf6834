use forecast::{
    Algorithm, Error, Key, Memory, Mode, Parameter, Series, Setting, Size, Spec, Split, Target, Top,
};

use crate::fixtures::{hidden, rates, small, walk};

fn with(grid: Vec<Setting>) -> Spec {
    Spec { grid, ..Spec::default() }
}

#[test]
fn an_axis_multiplies_only_the_algorithms_that_use_it_and_the_last_key_turns_fastest() {
    let algorithms = vec![Setting::Algorithm(Algorithm::Trainlm), Setting::Algorithm(Algorithm::Bp)];
    let design = with([rates(&[0.1, 0.2]), algorithms, hidden(&[3, 4])].concat()).check().unwrap();
    let described =
        Vec::from_iter((0..design.grid().configs.len()).map(|config| design.grid().describe(config)));
    assert_eq!(described.len(), 6);
    assert_eq!(described[1], "hidden=4, algorithm=trainlm");
    assert_eq!(described[3], "hidden=3, algorithm=bp, learning_rate=0.2");
}

#[test]
fn a_grid_that_mixes_one_step_with_several_is_grouped_by_mode() {
    let modes = vec![Setting::Mode(Mode::SingleStep), Setting::Mode(Mode::Rolling)];
    let design = Spec { horizon: 3, by: vec![Key::Hidden], ..with(modes) }.check().unwrap();
    assert_eq!(
        [0, 1].map(|group| design.group_label(group)),
        ["hidden=8, mode=single-step", "hidden=8, mode=rolling"]
    );
}

#[test]
fn an_impossible_specification_names_its_setting() {
    let split = Spec::default().split;
    let cases = [
        (with(vec![Setting::Lags(0)]), "features.lags"),
        (with(vec![Setting::Lags(2), Setting::Lags(2)]), "features.lags"),
        (with(hidden(&[0])), "network.hidden"),
        (with(vec![Setting::RuleOfThumb(usize::MAX)]), "network.hidden"),
        (with(rates(&[f64::NAN])), "training.learning_rate"),
        (with(vec![Setting::Parameter(Parameter::Mu, 0.1)]), "training.mu"),
        (with(vec![Setting::Epochs(usize::MAX)]), "training.epochs"),
        (Spec { horizon: 2, ..with(vec![Setting::Mode(Mode::SingleStep)]) }, "forecast.horizon"),
        (Spec { repeats: 0, ..small() }, "training.repeats"),
        (Spec { top: Top::Best(0), ..small() }, "select.top"),
        (Spec { split: Split { folds: 0, ..split.clone() }, ..small() }, "split.folds"),
        (Spec { split: Split { validation: Size::Count(0), ..split }, ..small() }, "split.validation"),
    ];
    for (spec, setting) in cases {
        assert_eq!(spec.check().unwrap_err().setting, setting);
    }
}

#[test]
fn a_series_that_cannot_be_forecast_is_left_out_and_alone_it_is_an_error() {
    let (mut with_nan, mut unsorted, mut negative) = (walk(200, 1), walk(200, 2), walk(200, 3));
    (with_nan.values[7], negative.values[7]) = (f64::NAN, -1.0);
    unsorted.dates.swap(3, 4);
    let (flat, empty) = (Series::numbered("flat", vec![1.0; 200]), Series::numbered("empty", Vec::new()));
    let panel = [with_nan, unsorted, negative, flat, empty, walk(9, 4), walk(200, 5)];
    let (design, cache) = (small().check().unwrap(), Memory::default());
    let findings = forecast::run(&design, &panel, &cache, &()).unwrap();
    assert_eq!((findings.symbols[0].symbol.as_str(), findings.plan.refused.len()), ("walk 5", 6));
    for bad in panel[..6].chunks(1).chain([&[][..]]) {
        assert!(matches!(forecast::run(&design, bad, &cache, &()), Err(Error::Refused(_))));
    }
}

#[test]
fn what_a_series_cannot_bear_is_skipped_with_a_note() {
    let mut series = walk(200, 1);
    series.values[7] = -1.0;
    let targets = vec![Setting::Target(Target::Log), Setting::Target(Target::Difference)];
    let design = with([targets, vec![Setting::Lags(2), Setting::Lags(150)]].concat()).check().unwrap();
    let plan = forecast::Plan::new(&design, std::slice::from_ref(&series));
    assert_eq!(Vec::from_iter(plan.pools[0].configs()), [2]);
    assert_eq!(plan.pools[0].notes.len(), 2);
}
