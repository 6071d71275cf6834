//! Saved models.

use crate::harness::{Sandbox, column, date, price_file, walk};

const PREDICT: [&str; 3] = ["predict", "out/model.json", "prices.csv"];

#[test]
fn on_the_runs_own_data_it_prints_next_csv() {
    let cases: [&[&str]; 4] = [
        &[],
        &["split.retrain=false", "split.folds=3", "split.window=150", "data.start=2000-01-20"],
        &[
            "forecast.mode=rolling",
            "forecast.horizon=5",
            "features.extra=['ema(9)', 'macd']",
            "network.hybrid=[true, false]",
            "select.top=8",
        ],
        &[
            "forecast.mode=multi-step",
            "forecast.horizon=3",
            "features.extra=['volume', 'vix']",
            "data.inputs.vix=other/vix.csv",
        ],
    ];
    for settings in cases {
        let sandbox = Sandbox::with_small();
        sandbox.write("other/vix.csv", &price_file(&walk(300, 5)));
        sandbox.run_small("out", settings);
        assert_eq!(
            format!("\u{feff}{}", sandbox.succeeds(&PREDICT).stdout),
            sandbox.read("out/next.csv"),
            "{settings:?}"
        );
    }
}

#[test]
fn on_later_data_it_forecasts_from_the_new_last_date() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small("out", &[]);
    let prices = walk(320, 1);
    sandbox.write("prices.csv", &price_file(&prices));
    let printed = sandbox.succeeds(&PREDICT).stdout;
    let row: Vec<&str> = printed.lines().nth(1).unwrap().split(',').collect();
    assert_eq!(row[1], date(319));
    assert!((row[3].parse::<f64>().unwrap() / prices[319] - 1.0).abs() < 0.01, "{printed}");
}

#[test]
fn a_damaged_or_newer_model_and_unfit_data_are_refused() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small("out", &["features.extra=['volume']"]);
    let model = sandbox.read("out/model.json");
    let damages = [
        (model[..model.len() / 2].to_owned(), "damaged"),
        (model.replace("\"lags\":3", "\"lags\":4"), "damaged"),
        (model.replace("\"steps\":1", "\"steps\":0"), "damaged"),
        (model.replace("\"weights\":[", "\"weights\":[0.5,"), "damaged"),
        (model.replace("\"format_version\": 2", "\"format_version\": 3"), "newer bpcast"),
    ];
    for (text, word) in damages {
        sandbox.write("bad.json", &text);
        sandbox.fails(&["predict", "bad.json", "prices.csv"], 2, &["bad.json", word]);
    }
    sandbox.write("prices.csv", &column(walk(50, 1)));
    sandbox.fails(&PREDICT, 2, &["volume"]);
    sandbox.write("prices.csv", &format!("volume\n{}", column(walk(50, 1))));
    sandbox.fails(&PREDICT, 2, &["column \"close\""]);
    sandbox.write("prices.csv", &price_file(&walk(3, 1)));
    sandbox.fails(&PREDICT, 2, &["too few rows"]);
}

#[test]
fn an_input_is_not_confused_with_data_of_the_same_name() {
    let sandbox = Sandbox::with_small();
    sandbox.write("index/prices.csv", &price_file(&walk(300, 5)));
    sandbox.write("later/prices.csv", &sandbox.read("prices.csv"));
    sandbox.run_small("out", &["data.inputs.index=index/prices.csv", "features.extra=['index']"]);
    let later = ["predict", "out", "later/prices.csv"];
    assert_eq!(format!("\u{feff}{}", sandbox.succeeds(&later).stdout), sandbox.read("out/next.csv"));
    std::fs::remove_file(sandbox.path("out/run.json")).unwrap();
    sandbox.fails(&later, 2, &["input index", "cannot read"]);
}

#[test]
fn what_the_reader_finds_in_new_data_is_said_and_a_split_gets_the_walks_forecast() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small("out", &[]);
    let mut prices = walk(320, 1);
    prices[319] /= 10.0;
    sandbox.write("prices.csv", &price_file(&prices));
    let output = sandbox.succeeds(&PREDICT);
    assert!(
        output.stderr.contains("jump") && output.stderr.contains("is the random walk's"),
        "{}",
        output.stderr
    );
    assert!(output.stdout.contains(&format!(",1,{},", prices[319])), "{}", output.stdout);
}
