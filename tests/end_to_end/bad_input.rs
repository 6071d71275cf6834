//! Bad input gets its place, its cause and its fix, and exit code 2.

use crate::harness::{SMALL, Sandbox, column, small, walk};

#[test]
fn a_faulty_line_is_pointed_at() {
    let sandbox = Sandbox::with_small();
    let cases: [(&str, &str, &[&str]); 13] = [
        ("learning_rate", "lerning_rate", &[":12", "did you mean `training.learning_rate`"]),
        ("lags = 3", "hidden = 3", &[":6", "did you mean `network.hidden`"]),
        ("[network]", "[netwrok]", &[":9", "network.hidden"]),
        ("[2, 5]", "[2, 0]", &[":9", "cannot be 0"]),
        ("[2, 5]", "[]", &[":9", "no value"]),
        ("[2, 5]", "[2, 2]", &[":9", "twice"]),
        ("[2, 5]", "[2，5]", &[":9", "full-width"]),
        ("[2, 5]", "1000000000", &[":9", "weights"]),
        ("lags = 3", "lags = '3'", &[":6", "without the quotes"]),
        ("0.03]", "nan]", &[":12", "nan"]),
        ("lags = 3", "target = 'logreturn'", &[":6", "did you mean \"log-return\""]),
        ("\"prices.csv\"", r#""C:\data\prices.csv""#, &[":3", "forward slashes"]),
        ("\"prices.csv\"", r#""data\new.csv""#, &[":3", "forward slashes"]),
    ];
    for (right, wrong, words) in cases {
        sandbox.write("bad.toml", &SMALL.replace(right, wrong));
        sandbox.fails(&["run", "bad.toml"], 2, &[words, &["bad.toml:", "help: "]].concat());
    }
    assert!(!sandbox.path("results").exists());
}

#[test]
fn an_impossible_setting_is_named() {
    let sandbox = Sandbox::with_small();
    let cases: [(&[&str], &str); 15] = [
        (&["data.source=nowhere.csv"], "nowhere.csv"),
        (&["data.source=builtin:csi500"], "csi300"),
        (&["data.column=open"], "open"),
        (&["features.extra=['sma(5)']"], "or use an indicator: ma(5)"),
        (&["features.extra=['volume']", "forecast.mode=rolling", "forecast.horizon=2"], "future is unknown"),
        (&["features.extra=['ma(290)']"], "too few rows"),
        (&["forecast.horizon=5", "forecast.mode=single-step"], "forecast.mode"),
        (&["split.test=1.5"], "between 0 and 1"),
        (&["split.test=280"], "none of 300"),
        (&["split.test=2030-01-01"], "run from 2000-01-01"),
        (&["split.validation=0"], "patience = 0"),
        (&["split.window=30", "split.validation=30"], "split.window"),
        (&["training.momentum=1"], "below 1"),
        (&["select.by=['lags']"], "not swept"),
        (&["seed"], "no `=`"),
    ];
    for (settings, word) in cases {
        sandbox.fails(&small("out", settings), 2, &[word, "help: "]);
    }
}

#[test]
fn a_series_that_cannot_be_forecast_says_why() {
    let sandbox = Sandbox::with_small();
    let mut negative = walk(300, 1);
    negative[40] = -1.5;
    let cases: [(Vec<f64>, &[&str]); 4] = [
        (vec![7.0; 300], &["constant"]),
        (walk(9, 1), &["too few rows"]),
        (walk(1, 1), &["too few rows"]),
        (negative, &["at 41 is -1.5", "\"difference\""]),
    ];
    for (values, words) in cases {
        sandbox.write("prices.csv", &column(values));
        sandbox.fails(&small("out", &[]), 2, &[words, &["error: prices.csv: "]].concat());
    }
}

#[test]
fn a_grid_of_a_trillion_configurations_is_refused() {
    let values: Vec<usize> = (1..=1000).collect();
    let settings = ["features.lags", "network.hidden", "training.epochs", "training.patience"]
        .map(|key| format!("{key}={values:?}"));
    let arguments = small(
        "out",
        &[&settings.each_ref().map(String::as_str)[..], &["training.learning_rate=0.1"]].concat(),
    );
    Sandbox::with_small().fails(&arguments, 2, &["1000000000000 configurations", "limit"]);
}
