//! The verdict on controls, short series and many symbols.

use crate::harness::{Sandbox, column, in_repository, noise, price_file, walk};

#[test]
fn the_sunspot_cycle_is_found_and_nothing_is_found_in_a_random_walk() {
    let sandbox = Sandbox::new();
    for (name, wins) in [("sunspots", true), ("placebo", false)] {
        sandbox.succeeds(&["run", &in_repository(&format!("experiments/{name}.toml"))]);
        let series = sandbox.series(&format!("results/{name}"));
        assert_eq!(series["beats_random_walk"], wins);
        assert_eq!(series["p_value_grid"].as_f64().unwrap() < 0.05, wins);
    }
}

#[test]
fn a_gain_over_the_walk_that_needs_no_model_is_credited_to_its_baseline() {
    let sandbox = Sandbox::new();
    sandbox.write("line.txt", &column((1..=200).map(f64::from)));
    sandbox.write("noise.txt", &column(noise(1).take(600)));
    for (file, words) in
        [("line.txt", "cannot beat the walk with drift"), ("noise.txt", "mean, which needs no model")]
    {
        let printed = sandbox.succeeds(&["run", file]).stdout;
        assert!(printed.lines().last().unwrap().contains(words), "{printed}");
    }
}

#[test]
fn sixty_rows_run_by_default_and_are_too_few_to_tell() {
    let sandbox = Sandbox::new();
    sandbox.write("short.txt", &column(walk(60, 1)));
    assert!(
        sandbox.succeeds(&["run", "short.txt"]).stdout.lines().last().unwrap().starts_with("Cannot tell")
    );
    let series = sandbox.series("results/short");
    assert!(series["p_value"].is_null() && series["beats_random_walk"] == false);
}

#[test]
fn each_symbol_gets_its_own_result_corrected_for_their_number_and_a_bad_one_stops_nothing() {
    let sandbox = Sandbox::with_small();
    let cycle: Vec<f64> =
        (0..).zip(walk(400, 9)).map(|(row, price)| price + 9.0 * f64::from(row % 4)).collect();
    for (name, prices) in
        [("prices", walk(300, 1)), ("cycle", cycle), ("=new", walk(250, 2)), ("flat", vec![5.0; 300])]
    {
        sandbox.write(&format!("panel/{name}.csv"), &price_file(&prices));
    }
    sandbox.write("panel/broken.csv", &price_file(&walk(300, 3)).replace("2000-03-03,", "2000-03-03,oops"));
    let output = sandbox.run_small("all", &["data.source=panel"]);
    assert!(
        output.stderr.contains("flat is left out") && output.stderr.contains("broken is left out"),
        "{}",
        output.stderr
    );
    let summary = sandbox.json("all/summary.json");
    let series = summary["series"].as_array().unwrap();
    let verdicts: Vec<_> = series
        .iter()
        .map(|series| (series["symbol"].as_str().unwrap(), series["beats_random_walk"] == true))
        .collect();
    assert_eq!(verdicts, [("=new", false), ("cycle", true), ("prices", false)]);
    let [corrected, alone] =
        [&series[1], &series[1]["uncorrected"]].map(|tests| tests["p_value"].as_f64().unwrap());
    assert!(alone > 0.0 && corrected == 3.0 * alone, "{corrected} {alone}");
    assert_eq!(summary["rejected"].as_array().unwrap().len(), 2);

    sandbox.run_small("alone", &[]);
    let in_panel: Vec<_> =
        sandbox.rows("all/forecasts.csv").into_iter().filter(|row| row["symbol"] == "prices").collect();
    assert_eq!(in_panel, sandbox.rows("alone/forecasts.csv"));
    assert_eq!(sandbox.rows("all/next.csv")[0]["symbol"], "'=new");
    assert_eq!(
        format!("\u{feff}{}", sandbox.succeeds(&["predict", "all/model.json", "panel"]).stdout),
        sandbox.read("all/next.csv")
    );
}

#[test]
fn a_forecast_that_hugs_the_price_is_said_to_copy_yesterday() {
    let sandbox = Sandbox::with_small();
    sandbox.write("prices.csv", &price_file(&walk(2000, 4)));
    assert!(sandbox.run_small("out", &[]).stdout.contains("only copies yesterday"));
}

#[test]
fn the_default_experiment_keeps_up_with_prices_that_leave_their_old_range() {
    let sandbox = Sandbox::new();
    let boom = |(row, price): (i32, f64)| price * (1.0 + f64::from((row - 850).max(0)) / 100.0);
    for seed in 1..=6 {
        sandbox.write(
            &format!("stocks/{seed}.csv"),
            &price_file(&(0..).zip(walk(1000, seed)).map(boom).collect::<Vec<_>>()),
        );
    }
    sandbox.succeeds(&["run", "stocks"]);
    for series in sandbox.json("results/stocks/summary.json")["series"].as_array().unwrap() {
        assert!(series["rmse_ratio"].as_f64().unwrap() < 1.5, "{}", series["verdict"]);
    }
}

#[test]
fn a_symbol_whose_networks_all_diverge_keeps_its_trials() {
    let sandbox = Sandbox::with_small();
    let mut wild = walk(300, 2);
    wild.iter_mut().step_by(150).for_each(|price| *price *= 1e6);
    sandbox.write("two/wild.csv", &price_file(&wild));
    sandbox.write("two/calm.csv", &price_file(&walk(300, 1)));
    let settings =
        ["data.source=two", "network={ hidden = 3, activation = 'linear' }", "training.learning_rate=0.05"];
    let printed = sandbox.run_small("out", &settings).stdout;
    assert!(printed.lines().last().unwrap().starts_with("calm, the only symbol left"), "{printed}");
    assert!(
        sandbox
            .rows("out/trials.csv")
            .iter()
            .any(|trial| trial["symbol"] == "wild" && trial["stop"] == "diverged")
    );
    assert_eq!(sandbox.json("out/summary.json")["networks"], 6);
}

#[test]
fn the_terminal_names_each_test_error_and_says_when_steps_are_left_out() {
    let settings = ["forecast.mode=rolling", "forecast.horizon=7", "select.by=hidden"];
    let printed = Sandbox::with_small().run_small("out", &settings).stdout;
    for words in
        ["test RMSE before retraining", "test RMSE, retrained", "corrected p", "the first 5 of 7 steps"]
    {
        assert!(printed.contains(words), "{words}: {printed}");
    }
}

#[test]
fn no_shipped_title_names_the_data_which_a_user_may_replace() {
    for (name, text) in Sandbox::new().results(&in_repository("experiments")) {
        let text = String::from_utf8(text).unwrap().to_lowercase();
        let title = text.lines().find(|line| line.starts_with("title")).unwrap_or_default();
        let data = ["csi", "s&p", "sunspot", "mackey", "random walk"];
        assert!(data.iter().all(|data| !title.contains(data)), "{name:?}: {title}");
    }
}
