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
    Features { target, lags: 3, extra: extra.iter().map(|text| text.parse().unwrap()).collect(), mode, steps }
}

fn split(validation: usize, test: usize, folds: usize, window: Option<usize>) -> Split {
    Split { validation: Size::Count(validation), test: TestPeriod::Last(Size::Count(test)), folds, window }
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
    let inputs = Inputs::new(&features, &series).unwrap().at(59..60);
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
    let fold = &split(6, 6, 1, None).folds(&series, 3).unwrap()[0];
    let inputs = Inputs::new(&features, &series).unwrap();
    let (training, validation) = (inputs.training(&fold.training), inputs.validation(&fold.validation));
    assert_eq!(training.inputs[..5], [0.0, 1.0, 2.0, 101.0, 102.0]);
    assert_eq!(training.targets[training.targets.len() - 3..], [15.0, 16.0, 17.0]);
    assert_eq!(validation.targets, [18, 19, 20, 19, 20, 21, 20, 21, 22, 21, 22, 23].map(f64::from));
    assert_eq!(fold.test_origins(3), 23..27);
}

#[test]
fn sliding_folds_learn_from_their_window_and_forecast_every_origin_once() {
    let folds = split(10, 31, 3, Some(40)).folds(&wavy(100), 2).unwrap();
    let parts: Vec<_> = folds
        .iter()
        .map(|fold| (fold.training.range(), fold.validation.range(), fold.test_origins(2)))
        .collect();
    assert_eq!(parts, [(29..59, 59..69, 68..78), (39..69, 69..79, 78..88), (49..79, 79..89, 88..98)]);
}

#[test]
fn the_true_targets_decode_to_the_true_values() {
    let series = wavy(40);
    for target in Target::ALL {
        let features = features(target, &[], Mode::MultiStep, 4);
        let inputs = Inputs::new(&features, &series).unwrap();
        let rows = &split(4, 4, 1, None).folds(&series, 4).unwrap()[0].validation;
        assert_close(
            &inputs.decode(rows.origins(4), inputs.validation(rows).targets),
            &series.values[32..36],
            1e-12,
        );
    }
}

#[test]
fn rolling_equals_appending_each_forecast_to_the_series() {
    let extra = ["ma(4)", "ema(5)", "rsi(6)", "macd", "volatility(7)"];
    let network = |rows: &[f64]| rows.chunks(8).map(|row| row[2] + 1e-4 * row.iter().sum::<f64>()).collect();
    for target in Target::ALL {
        let (rolling, single) =
            (features(target, &extra, Mode::Rolling, 6), features(target, &extra, Mode::SingleStep, 1));
        let mut values = wavy(40).values;
        let rolled = Inputs::new(&rolling, &wavy(45)).unwrap().roll(39..40, network);
        for origin in 39..45 {
            let known = series(values.clone());
            let inputs = Inputs::new(&single, &known).unwrap();
            values.extend(inputs.decode(origin..origin + 1, network(&inputs.at(origin..origin + 1))));
        }
        assert_close(&rolled, &values[40..], 1e-9);
    }
}

#[test]
fn a_value_that_a_logarithm_cannot_take_gets_the_random_walks_forecast() {
    let mut series = wavy(20);
    series.values[10] = -1.0;
    let features = features(Target::LogReturn, &[], Mode::Rolling, 5);
    let inputs = Inputs::new(&features, &series).unwrap();
    let complete: Vec<usize> = (9..16).filter(|&origin| inputs.is_complete(origin)).collect();
    assert_eq!(complete, [9, 14, 15]);
    assert_eq!(inputs.roll(13..14, |row| vec![row.iter().sum()]), [series.values[13]; 5]);
}

#[test]
fn targets_are_scaled_into_the_range_of_a_bounded_output() {
    let series = wavy(50);
    let features = features(Target::Level, &[], Mode::SingleStep, 1);
    let windows = Inputs::new(&features, &series).unwrap().training(&split(5, 5, 1, None).all_rows(&series));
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
    assert_eq!(" MA( 5 ) ".parse(), Ok(Extra::Indicator(Indicator::Ma(5))));
    for text in ["", "ma(0)", "ma(x)", "ma()", "lags(volume)", "return()", "ema(99999999999999999999999)"] {
        assert!(text.parse::<Extra>().is_err(), "{text}");
    }
}
