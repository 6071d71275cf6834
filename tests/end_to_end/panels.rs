//! Pooled networks, volatility and forecasts without a test, through the program.

use crate::harness::{Sandbox, column, in_repository, number, price_file, small, walk};

const POOLED: [&str; 4] = [
    "data.source=stocks",
    "network.pooled=true",
    "features.extra=['panel(return(close))', 'log(volume)']",
    "split.folds=2",
];

fn with_stocks() -> Sandbox {
    let sandbox = Sandbox::with_small();
    for seed in 1..=4 {
        sandbox.write(&format!("stocks/{seed}.csv"), &price_file(&walk(320 - 20 * seed as usize, seed)));
    }
    sandbox
}

#[test]
fn a_pooled_run_has_the_same_bytes_on_any_threads_and_from_shards_and_verifies() {
    let sandbox = with_stocks();
    sandbox.run_small("whole", &POOLED);
    for flags in [["--shard", "2/3"], ["--shard", "1/3"], ["--threads", "5"]] {
        sandbox.succeeds(&[small("out", &POOLED), flags.to_vec()].concat());
    }
    sandbox.assert_same_results("whole", "out");
    sandbox.succeeds(&["verify", "out"]);
    let estimate = sandbox.succeeds(&[small("out", &POOLED), vec!["--dry-run"]].concat()).stdout;
    assert!(estimate.starts_with("networks  24\n") && !estimate.contains("NaN"), "{estimate}");
    let summary = sandbox.json("out/summary.json");
    assert!(
        summary["networks"] == 24 && summary["panel"]["beats_random_walk"] == false,
        "{}",
        summary["panel"]
    );
}

#[test]
fn a_pooled_model_repeats_next_csv_and_takes_a_symbol_that_it_has_never_seen() {
    let sandbox = with_stocks();
    sandbox.run_small("out", &POOLED);
    assert_eq!(
        format!("\u{feff}{}", sandbox.succeeds(&["predict", "out", "stocks"]).stdout),
        sandbox.read("out/next.csv")
    );
    let prices = Vec::from_iter(walk(100, 9).iter().map(|price| 1e4 * price));
    sandbox.write("stocks/new.csv", &price_file(&prices));
    sandbox.write("next.csv", &sandbox.succeeds(&["predict", "out", "stocks"]).stdout);
    let change = number(&sandbox.rows("next.csv")[4], "forecast") / prices[99] - 1.0;
    assert!(change != 0.0 && change.abs() < 0.01, "{change}");
}

#[test]
fn without_a_test_there_is_a_forecast_and_no_verdict() {
    let sandbox = with_stocks();
    for (data, symbols) in [("prices.csv", 1), ("stocks", 4)] {
        let printed = sandbox
            .succeeds(&["run", data, "--set", "split.test=0", "--set", "forecast.horizon=6", "--out", "out"])
            .stdout;
        assert!(printed.lines().last().unwrap().starts_with("There is no verdict"), "{printed}");
        assert_eq!(
            (sandbox.rows("out/next.csv").len(), sandbox.rows("out/forecasts.csv").len()),
            (6 * symbols, 0)
        );
        assert!(
            sandbox.series("out")["rmse"].is_null()
                && sandbox.read("out/experiment.toml").contains("mode = \"rolling\"")
        );
        assert!(
            !printed.contains("test RMSE") && !sandbox.read("out/report.html").contains("The test error")
        );
        sandbox.succeeds(&["verify", "out"]);
    }
    let grouped = ["run", "prices.csv", "--set", "split.test=0", "--set", "select.by=['lags']"];
    sandbox.fails(&grouped, 2, &["select.by", "test rows"]);
}

#[test]
fn the_methods_say_what_a_short_series_really_had() {
    let sandbox = with_stocks();
    sandbox.write("short.csv", &column(walk(13, 1)));
    sandbox.succeeds(&["run", "short.csv", "--set", "split.test=0", "--out", "out"]);
    assert!(sandbox.read("out/report.html").contains("Only 8 of them suited the series"));
    sandbox.succeeds(&[
        "run",
        "short.csv",
        "--set",
        "split.test=0",
        "--set",
        "features.lags=10",
        "--out",
        "out",
    ]);
    assert!(sandbox.read("out/report.html").contains("too short for those, so at most 4 were used"));
}

#[test]
fn the_simulated_panels_volatility_beats_har_and_its_prices_beat_nothing() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&["run", &in_repository("experiments/panel_volatility.toml"), "--out", "out"]);
    let panel = &sandbox.json("out/summary.json")["panel"];
    assert!(panel["beats_random_walk"] == true && panel["hardest"] == "Har", "{panel}");
    sandbox.succeeds(&[
        "run",
        "builtin:panel",
        "--set",
        "network.pooled=true",
        "--set",
        "features.lags=2",
        "--out",
        "out",
    ]);
    assert_eq!(sandbox.json("out/summary.json")["panel"]["beats_random_walk"], false);
}

#[test]
fn a_day_without_a_range_gives_no_forecast_of_zero() {
    let sandbox = Sandbox::with_small();
    let bar = |(row, close): (usize, f64)| {
        format!("{close},{},{close}\n", close + if row % 7 == 5 { 0.0 } else { close.fract() + 0.1 })
    };
    sandbox.write(
        "prices.csv",
        &walk(300, 1)
            .into_iter()
            .enumerate()
            .map(bar)
            .fold("close,high,low\n".to_owned(), |text, bar| text + &bar),
    );
    sandbox.run_small("out", &["data.column=range-volatility", "features.target=log"]);
    assert!(
        sandbox
            .rows("out/forecasts.csv")
            .iter()
            .chain(&sandbox.rows("out/next.csv"))
            .all(|row| number(row, "forecast") > 0.0)
    );
}
