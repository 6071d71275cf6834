use super::*;

fn series(values: Vec<f64>) -> Series {
    let volume =
        Column { name: "volume".into(), values: (0..values.len()).map(|row| 100.0 + row as f64).collect() };
    Series {
        symbol: "x".into(),
        dates: (1..=values.len() as u32).map(Date::Row).collect(),
        values,
        columns: vec![volume],
    }
}

fn wavy(rows: usize) -> Series {
    series((0..rows).map(|row| 50.0 + row as f64 * 0.1 + 5.0 * libm::sin(row as f64 * 0.7)).collect())
}

fn features(target: Target, extra: &[&str], mode: Mode, steps: usize) -> Features {
    Features {
        target,
        lags: 3,
        extra: extra.iter().map(|text| text.parse().unwrap()).collect(),
        mode,
        steps,
        framing: None,
    }
}

fn split(validation: usize, test: usize, folds: usize, window: Option<usize>) -> Split {
    Split { validation: Size::Count(validation), test: TestPeriod::Last(Size::Count(test)), folds, window }
}

fn inputs_of<'a>(features: &'a Features, series: &'a Series) -> Inputs<'a> {
    Inputs::new(features, series, &PanelMeans::default()).unwrap()
}

fn training(inputs: &Inputs, rows: &Rows<Training>) -> Windows<Training> {
    let mut windows = Windows::with_capacity(inputs.features(), 0);
    inputs.add_training(rows, &mut windows);
    windows
}

fn validation(inputs: &Inputs, rows: &Rows<Validation>) -> Windows<Validation> {
    let mut windows = Windows::with_capacity(inputs.features(), 0);
    inputs.add_validation(rows, &mut windows);
    windows
}

fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn indicators_match_pandas() {
    let series = wavy(60);
    let features = features(
        Target::Level,
        &["ma(5)", "ema(12)", "rsi(14)", "macd", "volatility(20)"],
        Mode::SingleStep,
        1,
    );
    let inputs = inputs_of(&features, &series).at(59..60);
    // rolling(5).mean(), ewm(span, adjust=False), and Wilder's means by ewm(alpha=1/14) from a plain mean.
    assert_close(
        &inputs[3..],
        &[58.01857555624501, 55.956159329112545, 47.8874632382465, 0.9470557257023202, 2.493747532659412],
        1e-10,
    );
}

#[test]
fn a_window_belongs_to_a_part_only_if_all_of_its_targets_do() {
    let series = series((0..30).map(f64::from).collect());
    let features = features(Target::Level, &["lags(volume, 2)"], Mode::MultiStep, 3);
    let fold = &split(6, 6, 1, None).folds(&series.dates, 3).unwrap()[0];
    let inputs = inputs_of(&features, &series);
    let (training, validation) = (training(&inputs, &fold.training), validation(&inputs, &fold.validation));
    assert_eq!(training.inputs[..5], [0.0, 1.0, 2.0, 101.0, 102.0]);
    assert_eq!(training.targets[training.targets.len() - 3..], [15.0, 16.0, 17.0]);
    assert_eq!(validation.targets, [18, 19, 20, 19, 20, 21, 20, 21, 22, 21, 22, 23].map(f64::from));
    assert_eq!(fold.test_origins(3), 23..27);
}

#[test]
fn sliding_folds_learn_from_their_window_and_forecast_every_origin_once() {
    let folds = split(10, 31, 3, Some(40)).folds(&wavy(100).dates, 2).unwrap();
    let parts: Vec<_> = folds
        .iter()
        .map(|fold| (fold.training.range(), fold.validation.range(), fold.test_origins(2)))
        .collect();
    assert_eq!(parts, [(29..59, 59..69, 68..78), (39..69, 69..79, 78..88), (49..79, 79..89, 88..98)]);
}

/// Every target under every framing.
fn forms() -> impl Iterator<Item = (Target, Option<Framing>)> {
    Target::ALL.into_iter().flat_map(|target| {
        [None, Some(Framing::Trailing), Some(Framing::Window)].map(|framing| (target, framing))
    })
}

#[test]
fn the_true_targets_decode_to_the_true_values() {
    let series = wavy(40);
    for (target, framing) in forms() {
        let features = Features { framing, ..features(target, &[], Mode::MultiStep, 4) };
        let inputs = inputs_of(&features, &series);
        let rows = &split(4, 4, 1, None).folds(&series.dates, 4).unwrap()[0].validation;
        assert_close(
            &inputs.decode(rows.origins(4), validation(&inputs, rows).targets),
            &series.values[32..36],
            1e-12,
        );
    }
}

#[test]
fn rolling_equals_appending_each_forecast_to_the_series() {
    let nested =
        ["ma(4)", "ema(5)", "rsi(6)", "macd", "volatility(7)", "boll(5)", "lags(negative(ema(ma(3), 4)), 2)"];
    // A trailing frame stays that of the origin, so only a window's is the same both ways.
    for (target, framing) in forms().filter(|(_, framing)| *framing != Some(Framing::Trailing)) {
        let extra = if framing.is_none() { &nested[..] } else { &[] };
        let [rolling, single] = [(Mode::Rolling, 6), (Mode::SingleStep, 1)]
            .map(|(mode, steps)| Features { framing, ..features(target, extra, mode, steps) });
        let network = |rows: Vec<f64>| {
            rows.chunks(single.input_count()).map(|row| row[2] + 1e-4 * row.iter().sum::<f64>()).collect()
        };
        let mut values = wavy(40).values;
        let rolled = inputs_of(&rolling, &wavy(45)).roll(39..40, network);
        for origin in 39..45 {
            let known = series(values.clone());
            let inputs = inputs_of(&single, &known);
            values.extend(inputs.decode(origin..origin + 1, network(inputs.at(origin..origin + 1))));
        }
        assert_close(&rolled, &values[40..], 1e-9);
    }
}

/// Daily bars from a Monday, with `close` as a column too.
fn bars(rows: usize) -> Series {
    let mut series = wavy(rows);
    let monday = chrono::NaiveDate::from_ymd_opt(2024, 1, 1).unwrap();
    series.dates = monday.iter_days().map(Date::Day).take(rows).collect();
    for (name, offset) in [("high", 1.0), ("low", -2.0), ("close", 0.0)] {
        series.columns.push(Column {
            name: name.into(),
            values: series.values.iter().map(|close| close + offset).collect(),
        });
    }
    series
}

#[test]
fn nested_functions_and_the_theses_indicators_match_pandas() {
    let extra = [
        "kdj(9)",
        "boll(20)",
        "obv",
        "ma(log(volume), 22)",
        "lags(negative(return(close, 3)), 2)",
        "weekday",
    ];
    let features = features(Target::Level, &extra, Mode::SingleStep, 1);
    // K and D by ewm(alpha=1/3, adjust=False) from 50; the bands by rolling(20).std(ddof=0); the sign of diff() by volume.
    let expected = [
        61.35657620360576,
        64.4883141449525,
        55.0931003209123,
        62.07509742207917,
        54.9057651868647,
        47.73643295165023,
        -928.0,
        4.999670854075344,
        -0.036149800135834714,
        -0.12098920622846873,
        0.0,
        0.0,
        0.0,
        1.0,
        0.0,
    ];
    assert_close(&inputs_of(&features, &bars(60)).at(59..60)[3..], &expected, 1e-10);
}

#[test]
fn a_panels_mean_is_over_the_symbols_that_have_a_value_on_that_date() {
    let (whole, mut late) = (series(vec![1.0, 2.0, 3.0, 4.0]), series(vec![30.0, 50.0]));
    late.dates = vec![Date::Row(2), Date::Row(4)];
    let features = Features {
        lags: 1,
        ..features(Target::Level, &["panel(ma(1))", "panel(ma(2))"], Mode::SingleStep, 1)
    };
    let means = PanelMeans::new([&features], &[&whole, &late]);
    let inputs = Inputs::new(&features, &whole, &means).unwrap().at(1..4);
    assert_eq!(inputs, [2.0, 16.0, 1.5, 3.0, 3.0, 2.5, 4.0, 27.0, 21.75]);
}

#[test]
fn a_frame_makes_the_inputs_the_same_on_any_scale_and_a_window_is_padded() {
    for (target, framing) in forms().filter(|(_, framing)| framing.is_some()) {
        let features =
            Features { framing, lags: 30, ..features(target, &["ma(5)", "volume"], Mode::SingleStep, 1) };
        let (small, mut large) = (wavy(700), wavy(700));
        large.values.iter_mut().chain(&mut large.columns[0].values).for_each(|value| *value *= 1e6);
        assert_close(
            &inputs_of(&features, &small).at(40..700),
            &inputs_of(&features, &large).at(40..700),
            1e-6,
        );
        assert_eq!(inputs_of(&features, &small).is_complete(25), framing == Some(Framing::Window));
    }
}

#[test]
fn a_padded_window_learns_the_steps_that_lie_in_the_training_rows_and_no_others() {
    let mut features = features(Target::Level, &[], Mode::MultiStep, 3);
    features.framing = Some(Framing::Window);
    let (series, mut changed) = (wavy(40), wavy(40));
    changed.values[20..].reverse();
    let rows = &split(10, 10, 1, None).folds(&series.dates, 3).unwrap()[0].training;
    let [windows, other] = [&series, &changed].map(|series| training(&inputs_of(&features, series), rows));
    // Origins 2 to 18, of which the last two lack one step and two.
    assert_eq!((windows.count(), windows.whole_count()), (17, 15));
    assert_eq!(windows.targets.iter().filter(|target| target.is_nan()).count(), 3);
    assert_eq!(format!("{windows:?}"), format!("{other:?}"));
}

#[test]
fn the_first_move_after_a_halt_is_no_wild_target() {
    let mut series = wavy(100);
    series.values[40..60].fill(90.0);
    let features =
        Features { framing: Some(Framing::Window), ..features(Target::Level, &[], Mode::SingleStep, 1) };
    let rows = split(5, 5, 1, None).folds(&series.dates, 1).unwrap()[0].all_rows();
    let targets = training(&inputs_of(&features, &series), &rows).targets;
    assert_eq!(targets.into_iter().map(f64::abs).reduce(f64::max), Some(10.0));
}

#[test]
fn a_value_that_a_logarithm_cannot_take_gets_the_random_walks_forecast() {
    let mut series = wavy(20);
    series.values[10] = -1.0;
    let features = features(Target::LogReturn, &[], Mode::Rolling, 5);
    let inputs = inputs_of(&features, &series);
    let complete: Vec<usize> = (9..16).filter(|&origin| inputs.is_complete(origin)).collect();
    assert_eq!(complete, [9, 14, 15]);
    assert_eq!(inputs.roll(13..14, |row| vec![row.iter().sum()]), [series.values[13]; 5]);
}

#[test]
fn targets_are_scaled_into_the_range_of_a_bounded_output() {
    let series = wavy(50);
    let features = features(Target::Level, &[], Mode::SingleStep, 1);
    let windows = training(
        &inputs_of(&features, &series),
        &split(5, 5, 1, None).folds(&series.dates, 1).unwrap()[0].all_rows(),
    );
    let scaler = Scaler::of_targets(&windows, Scale::Zscore, Some((0.1, 0.9)));
    let mut scaled = windows.targets.clone();
    scaler.apply(&mut scaled);
    let extremes = [f64::min, f64::max].map(|pick| scaled.iter().copied().reduce(pick).unwrap());
    assert_close(&extremes, &[0.1, 0.9], 1e-12);
    scaler.undo(&mut scaled);
    assert_close(&scaled, &windows.targets, 1e-12);
}

#[test]
fn extras_read_back_as_they_are_written() {
    for text in
        ["volume", "Volume (lots)", "lags(macd, 1)", "lags(high, 5)", "return(vix)", "macd", "rsi(14)"]
    {
        assert_eq!(text.parse::<Extra>().unwrap().to_string(), text);
    }
    assert_eq!(" MA( 5 ) ".parse::<Extra>(), "ma(5)".parse());
    let too_deep = format!("{}x{}", "log(".repeat(9), ")".repeat(9));
    for text in [
        "",
        "ma(0)",
        "ma(x)",
        "ma()",
        "lags(volume)",
        "return()",
        "ema(99999999999999999999999)",
        "kdj(x, 9)",
        &too_deep,
    ] {
        assert!(text.parse::<Extra>().is_err(), "{text}");
    }
}

#[test]
fn a_name_is_a_column_where_it_always_was_and_in_quotes() {
    let cases = [
        ("lags(macd, 2)", "macd"),
        ("return(600519)", "600519"),
        ("return(Volume (lots))", "Volume (lots)"),
        ("\"log(volume)\"", "log(volume)"),
        ("ma(\"obv\", 3)", "obv"),
        ("panel(negative(return(close)))", "close"),
        ("lags(macd(), 2)", ""),
        ("MACD(12,26,9)", "MACD(12,26,9)"),
        ("ma(BOLL(20,2), 5)", "BOLL(20,2)"),
        ("lags(KDJ(9,3,3), 2)", "KDJ(9,3,3)"),
    ];
    for (text, column) in cases {
        assert_eq!(text.parse::<Extra>().unwrap().columns().collect::<String>(), column, "{text}");
    }
}

#[test]
fn principal_components_match_numpy_and_a_collinear_input_adds_none() {
    let row = |row: u32| {
        let [r, wave] = [f64::from(row), libm::sin(f64::from(row) * 0.7)];
        [wave, wave + libm::cos(r * 0.3), 100.0 + 3.0 * libm::cos(r * 1.9) + wave, f64::from(row % 7)]
    };
    let windows = Windows::new((0..50).flat_map(row).collect(), vec![0.0; 50], (4, 1));
    let fit = |windows: &Windows<Training>, keep| Pca::fit(windows, Components::new(keep).unwrap());
    let (pca, mut last) = (fit(&windows, 0.9).unwrap(), row(49).to_vec());
    pca.project(&mut last);
    // eigh(corrcoef(X.T)), and the standardised last row times its vectors.
    assert_close(
        &pca.variances,
        &[1.8867206865497987, 1.005999864372719, 0.8291559622730098, 0.27812348680447274],
        1e-13,
    );
    assert_close(
        &pca.loadings[0],
        &[0.655067822254868, 0.63201735881042, 0.3928907029063815, 0.13067938620262803],
        1e-13,
    );
    assert_close(&last, &[-0.007446479772547549, -1.1471931286496053, 1.0760827999417797], 1e-12);
    let kept = |windows, keep| fit(windows, keep).map(|pca| pca.shape().1);
    assert_eq!(
        [0.0, 0.4, 0.72, 0.73, 2.0, 9.0].map(|keep| kept(&windows, keep)),
        [None, Some(1), Some(2), Some(3), Some(2), Some(4)]
    );
    let with_sum = (0..50).map(row).flat_map(|[a, b, ..]| [a, b, a + b, 5.0]).collect();
    assert_eq!(kept(&Windows::new(with_sum, vec![0.0; 50], (4, 1)), 4.0), Some(2));
}
