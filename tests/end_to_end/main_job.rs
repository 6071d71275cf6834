//! The grid search, and what its files mean.

use crate::harness::{Sandbox, date, number, small, walk};

#[test]
fn the_main_job_runs_from_an_empty_folder() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&["init"]);
    let output = sandbox.succeeds(&["run", "experiments/hidden_sweep.toml"]);
    assert!(output.stdout.contains("agrees with burn"), "{}", output.stdout);
    assert!(output.stdout.lines().last().unwrap().contains("times the"), "{}", output.stdout);
    assert_eq!(sandbox.rows("results/hidden_sweep/trials.csv").len(), 512);
    for figure in ["heat_map", "forecast"] {
        assert!(sandbox.read(&format!("results/hidden_sweep/figures/{figure}.svg")).contains("<svg"));
    }
}

#[test]
fn the_least_validation_error_is_chosen_and_the_summary_follows_from_the_forecasts() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small("out", &[]);
    let configs = sandbox.rows("out/configs.csv");
    let best = configs
        .iter()
        .min_by(|a, b| number(a, "validation_rmse").total_cmp(&number(b, "validation_rmse")))
        .unwrap();
    assert_eq!(configs.iter().filter(|config| config["chosen"] == "true").collect::<Vec<_>>(), [best]);

    let (forecasts, prices) = (sandbox.rows("out/forecasts.csv"), walk(300, 1));
    assert_eq!(forecasts.len(), 45);
    for (row, forecast) in (255..).zip(&forecasts) {
        assert_eq!([&forecast["origin"], &forecast["date"]], [&date(row - 1), &date(row)]);
        assert_eq!([number(forecast, "naive"), number(forecast, "actual")], prices[row - 1..=row]);
        assert!(
            number(forecast, "lower") < number(forecast, "forecast")
                && number(forecast, "forecast") < number(forecast, "upper")
        );
    }
    let rmse = |column| {
        let errors = forecasts.iter().map(|row| number(row, "actual") - number(row, column));
        (errors.map(|error| error * error).sum::<f64>() / 45.0).sqrt()
    };
    let ratio = sandbox.series("out")["rmse_ratio"].as_f64().unwrap();
    assert!((ratio - rmse("forecast") / rmse("naive")).abs() < 1e-12, "{ratio}");

    let trial = &sandbox.rows("out/trials.csv")[0];
    assert_eq!([&trial["weights"], &trial["train_rows"]], ["11", "206"]);
}

#[test]
fn without_retraining_the_forecast_is_the_chosen_trials_own() {
    let sandbox = Sandbox::with_small();
    for (retrain, is_same) in [("split.retrain=false", true), ("split.retrain=true", false)] {
        sandbox.run_small("out", &[retrain]);
        let configs = sandbox.rows("out/configs.csv");
        let before = number(configs.iter().find(|config| config["chosen"] == "true").unwrap(), "test_rmse");
        assert_eq!(sandbox.series("out")["rmse"] == before, is_same);
    }
}

#[test]
fn a_diverging_network_is_recorded_and_never_chosen() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small("out", &["training.learning_rate=[0.01, 50, 100]"]);
    for config in
        sandbox.rows("out/configs.csv").iter().filter(|config| number(config, "learning_rate") > 1.0)
    {
        assert_eq!([&config["chosen"], &config["validation_rmse"]], ["false", ""]);
    }
    assert_eq!(sandbox.rows("out/trials.csv").iter().filter(|trial| trial["stop"] == "diverged").count(), 12);
    assert_eq!(sandbox.json("out/summary.json")["diverged"], 12);
    assert!(sandbox.series("out")["notes"].to_string().contains("Most networks diverged"));
    sandbox.fails(&small("none", &["training.learning_rate=100"]), 1, &["diverged", "learning_rate"]);
}

#[test]
fn logs_go_to_standard_error_when_asked_for() {
    let sandbox = Sandbox::with_small();
    assert!(!sandbox.run_small("out", &[]).stderr.contains("INFO"));
    assert!(sandbox.succeeds(&["run", "small.toml", "-v"]).stderr.contains("trained a unit"));
    let logged = sandbox.command(&["run", "small.toml"]).env("RUST_LOG", "debug").output().unwrap();
    assert!(String::from_utf8_lossy(&logged.stderr).contains("DEBUG"));
}

#[test]
fn a_dry_run_counts_the_networks_and_writes_nothing() {
    let sandbox = Sandbox::with_small();
    let estimate = sandbox.succeeds(&["run", "small.toml", "--dry-run", "--set", "split.folds=2"]).stdout;
    assert!(estimate.contains("networks  24") && estimate.contains("upper bound"), "{estimate}");
    assert!(!sandbox.path("results").exists());
}

#[test]
fn parquet_tables_hold_what_the_csv_files_do() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small("csv", &[]);
    sandbox.run_small("parquet", &["output.format=parquet", "output.trials=false"]);
    assert!(
        !sandbox.path("parquet/trials.parquet").exists() && !sandbox.path("parquet/configs.csv").exists()
    );
    let read = |file| sandbox.succeeds(&["data", file, "--column", "forecast", "--csv"]).stdout;
    assert_eq!(read("parquet/forecasts.parquet"), read("csv/forecasts.csv"));
}
