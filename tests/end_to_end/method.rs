//! Trainers, forecast modes, groups and extra inputs.

use crate::harness::{Sandbox, column, date, in_repository, number, price_file, small, walk};

#[test]
fn trainlm_forecasts_mackey_glass_with_under_a_twentieth_of_the_walks_error() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&[
        "run",
        &in_repository("experiments/trainers.toml"),
        "--set",
        "training.algorithm=['trainlm']",
    ]);
    let ratio = sandbox.series("results/trainers")["rmse_ratio"].as_f64().unwrap();
    assert!(ratio < 0.05, "{ratio}");
}

#[test]
fn an_axis_multiplies_only_the_algorithms_that_use_it() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small("out", &["training.algorithm=['bp', 'trainlm']", "network.hidden=3"]);
    let configs = sandbox.rows("out/configs.csv");
    let found: Vec<_> =
        configs.iter().map(|config| [config["algorithm"].as_str(), &config["learning_rate"]]).collect();
    assert_eq!(found, [["bp", "0.003"], ["bp", "0.03"], ["trainlm", ""]]);
    sandbox.fails(
        &small("out", &["training.algorithm=trainlm"]),
        2,
        &["small.toml:12", "not used by trainlm"],
    );
}

#[test]
fn the_rule_of_thumb_gives_ten_sizes_from_the_root_of_inputs_and_outputs() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small(
        "out",
        &["network.hidden=rule-of-thumb", "features.lags=8", "training.learning_rate=0.01"],
    );
    let sizes: Vec<f64> =
        sandbox.rows("out/configs.csv").iter().map(|config| number(config, "hidden")).collect();
    assert_eq!(sizes, (4..=13).map(f64::from).collect::<Vec<_>>());
}

#[test]
fn each_mode_gets_its_own_choice_and_only_windows_that_fit_in_the_test_period() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small(
        "out",
        &[
            "forecast.mode=['single-step', 'multi-step', 'rolling']",
            "forecast.horizon=4",
            "select.by=['mode']",
        ],
    );
    let rows = sandbox.rows("out/groups.csv");
    let of =
        |mode: &str| rows.iter().filter(|row| row["group"] == format!("mode={mode}")).collect::<Vec<_>>();
    assert_eq!(["single-step", "multi-step", "rolling"].map(|mode| of(mode).len()), [45, 42 * 4, 42 * 4]);
    assert_eq!(of("rolling").last().unwrap()["date"], date(299));
    assert_eq!(sandbox.series("out")["groups"].as_array().unwrap().len(), 3);
    assert_eq!([sandbox.rows("out/forecasts.csv").len(), sandbox.rows("out/next.csv").len()], [42 * 4, 4]);
}

#[test]
fn a_hybrid_follows_a_trend_out_of_the_training_range_and_a_plain_network_is_warned_of() {
    let sandbox = Sandbox::with_small();
    sandbox.write(
        "prices.csv",
        &column((0..).zip(walk(300, 3)).map(|(row, price)| price + f64::from(row) * 2.0)),
    );
    let warned = sandbox.run_small("plain", &["features.target=level"]).stderr;
    assert!(warned.contains("outside the training range") && warned.contains("target"), "{warned}");
    sandbox.run_small("hybrid", &["features.target=level", "network.hybrid=true"]);
    let [plain, hybrid] = ["plain", "hybrid"].map(|out| sandbox.series(out)["rmse_ratio"].as_f64().unwrap());
    assert!(plain > 2.0 && hybrid < 1.0, "{plain} {hybrid}");
}

#[test]
fn grid_values_that_cannot_apply_are_skipped_with_a_note() {
    let sandbox = Sandbox::with_small();
    sandbox.write("prices.csv", &column(walk(300, 1).iter().map(|price| price - 100.0)));
    sandbox.run_small("out", &["features.target=['log', 'difference']", "features.lags=[3, 250]"]);
    assert!(
        sandbox
            .rows("out/configs.csv")
            .iter()
            .all(|config| config["target"] == "difference" && config["lags"] == "3")
    );
    let notes = sandbox.series("out")["notes"].to_string();
    assert!(notes.contains("needs positive values") && notes.contains("250"), "{notes}");
}

#[test]
fn a_test_value_that_a_logarithm_cannot_take_gets_the_walks_forecast_and_a_note() {
    let sandbox = Sandbox::with_small();
    let mut prices = walk(300, 1);
    prices[280] = -5.0;
    sandbox.write("prices.csv", &column(prices));
    sandbox.run_small("out", &["training.repeats=2"]);
    let forecasts = sandbox.rows("out/forecasts.csv");
    let walked: Vec<&str> = forecasts
        .iter()
        .filter(|row| row["forecast"] == row["naive"])
        .map(|row| row["origin"].as_str())
        .collect();
    assert_eq!(walked, ["281", "282", "283", "284"]);
    assert!(sandbox.series("out")["notes"].to_string().contains("At 4 origin(s), from 281"));
}

#[test]
fn a_constant_column_is_named_and_left_out() {
    let sandbox = Sandbox::with_small();
    sandbox.write("prices.csv", &price_file(&walk(300, 1)).replace('\n', ",7\n").replacen(",7", ",lot", 1));
    let output = sandbox.run_small("out", &["features.extra=['lot', 'volume', 'rsi(14)']"]);
    assert!(output.stderr.contains("\"lot\" is constant"), "{}", output.stderr);
    assert!(output.stdout.contains("Inputs: lags(log-return, 3), volume, rsi(14)\n"), "{}", output.stdout);
}

#[test]
fn another_series_is_known_a_day_late_unless_the_user_says_otherwise() {
    let sandbox = Sandbox::with_small();
    // Its value on each date is the next day's price, so it gives the answer away only on the same day.
    sandbox.write("oracle.csv", &price_file(&walk(301, 1)[1..]));
    let ratio = |inputs| {
        sandbox.run_small("out", &[inputs, "features.extra=['return(oracle)']"]);
        sandbox.series("out")["rmse_ratio"].as_f64().unwrap()
    };
    assert!(ratio("data.inputs={ oracle = 'oracle.csv' }") > 0.9);
    assert!(ratio("data.inputs.oracle={ source = 'oracle.csv', same_day = true }") < 0.3);
}

#[test]
fn one_configuration_can_do_without_validation_rows() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small(
        "out",
        &["split.validation=0", "network.hidden=3", "training.learning_rate=0.01", "training.patience=0"],
    );
    let trial = &sandbox.rows("out/trials.csv")[0];
    assert_eq!([&trial["train_rows"], &trial["validation_mse"]], ["251", ""]);
    assert!(sandbox.rows("out/forecasts.csv").iter().all(|row| number(row, "lower") < number(row, "upper")));
}

#[test]
fn a_sliding_window_with_nothing_to_learn_from_still_gives_the_walks_forecast() {
    let sandbox = Sandbox::with_small();
    sandbox.write(
        "prices.csv",
        &column((0..).zip(walk(400, 1)).map(|(row, price)| if row < 220 { price } else { -price })),
    );
    sandbox.run_small("out", &["split.window=60", "split.folds=4", "split.test=200", "training.repeats=2"]);
    assert_eq!(sandbox.json("out/summary.json")["networks"], 32);
    assert!(sandbox.rows("out/forecasts.csv")[21..].iter().all(|row| row["forecast"] == row["naive"]));
}

#[test]
fn an_input_that_no_configuration_takes_is_pointed_out() {
    let said = Sandbox::with_small().run_small("out", &["data.inputs.vix=vix.csv"]).stderr;
    assert!(said.contains("\"vix\" of data.inputs is not used"), "{said}");
}

#[test]
fn no_repeat_of_a_relu_output_is_dead_from_the_start() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small(
        "out",
        &[
            "network.output=relu",
            "network.init=['nguyen-widrow', 'xavier', 'uniform']",
            "training.repeats=16",
        ],
    );
    // Targets span 0.1 to 0.9, so an output that is stuck at 0 has an error of about 0.25.
    sandbox
        .rows("out/trials.csv")
        .iter()
        .for_each(|trial| assert!(number(trial, "train_mse") < 0.05, "{trial:?}"));
}

#[test]
fn another_series_takes_its_own_reading_settings() {
    let sandbox = Sandbox::with_small();
    sandbox.write(
        "vix.csv",
        &(1..=12).map(|month| format!("01/{month:02}/2000,1,{}\n", month * month % 7)).collect::<String>(),
    );
    let vix = "data.inputs.vix={ source = 'vix.csv', names = 'date,open,close', date_format = '%d/%m/%Y' }";
    assert!(sandbox.run_small("out", &[vix, "features.extra=['vix']"]).stdout.contains(", vix"));
    sandbox.succeeds(&["verify", "out"]);
}
