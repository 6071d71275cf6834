//! The "improved BP" chapter: searches, components, trading, the appendix, and Chinese.

use crate::harness::{Sandbox, date, in_repository, number, small, walk};

#[test]
fn ga_bp_gives_a_chinese_thesis_its_tables_and_figures_with_the_same_bytes_on_any_threads() {
    let (sandbox, experiment) = (Sandbox::with_small(), in_repository("experiments/ga_bp.toml"));
    let settings = [
        "data.source=prices.csv",
        "report.language=zh",
        "features.pca=0.99",
        "trading.cost=0.001",
        "network.hybrid=[false, true]",
    ];
    let run = |out, threads| {
        let flags = settings.iter().flat_map(|setting| ["--set", setting]);
        sandbox.succeeds(&Vec::from_iter(
            ["run", &experiment, "--out", out, "--threads", threads].into_iter().chain(flags),
        ))
    };
    let (output, _) = (run("out", "1"), run("other", "3"));
    sandbox.assert_same_results("out", "other");
    sandbox.succeeds(&["verify", "out"]);
    for figure in ["search", "network", "training_fit", "relative_errors", "future", "trading"] {
        assert!(sandbox.read(&format!("out/figures/{figure}.svg")).contains("<polyline"), "{figure}");
    }
    for table in ["statistics", "weights", "pca", "pca_loadings", "relative_errors", "trading"] {
        assert!(sandbox.rows(&format!("out/tables/{table}.csv")).len() > 1, "{table}");
    }
    let models =
        Vec::from_iter(sandbox.rows("out/tables/comparison.csv").into_iter().map(|row| row["模型"].clone()));
    assert_eq!(models[..5], ["BP", "BP（随机择优）", "GA-BP", "PSO-BP", "线性模型：AR(5)"]);
    let tables =
        ["settings", "configurations", "groups"].map(|name| sandbox.read(&format!("out/tables/{name}.md")));
    for text in tables.into_iter().chain([output.stdout, output.stderr]) {
        let english = ["level", "true", "false", "nguyen-widrow", "best-random", "note:", "the "];
        assert!(english.iter().all(|word| !text.contains(word)), "{text}");
    }
}

#[test]
fn the_weights_table_and_explain_both_give_the_saved_networks_forecast() {
    let sandbox = Sandbox::with_small();
    let settings =
        ["network.hidden=10", "training.repeats=1", "split.retrain=false", "features.target=level"];
    sandbox.run_small("out", &settings);
    let (weights, last) =
        (sandbox.rows("out/tables/weights.csv"), sandbox.rows("out/forecasts.csv").pop().unwrap());
    let adapter = &sandbox.json("out/model.json")["models"][0]["members"][0]["adapter"];
    let scaler =
        |name: &str, at: usize| ["centres", "spreads"].map(|part| adapter[name][part][at].as_f64().unwrap());
    let scaled =
        |(at, price): (usize, &f64)| (price - scaler("input_scaler", at)[0]) / scaler("input_scaler", at)[1];
    let inputs = Vec::from_iter(walk(300, 1)[296..299].iter().enumerate().map(scaled));
    // Three inputs and a threshold for units 1 to 8, the same for 9 and 10, and then the output's.
    let net = |first_row: usize, column: usize, inputs: &[f64]| {
        let weight = |row: usize| number(&weights[first_row + row], &column.to_string());
        inputs.iter().enumerate().map(|(row, input)| weight(row) * input).sum::<f64>() - weight(inputs.len())
    };
    let hidden = Vec::from_iter(
        (0..10).map(|unit| 1.0 / (1.0 + libm::exp(-net(unit / 8 * 4, unit % 8 + 1, &inputs)))),
    );
    let [centre, spread] = scaler("target_scaler", 0);
    assert!((net(8, 1, &hidden) * spread + centre - number(&last, "forecast")).abs() < 1e-9);

    let forecast = format!("{:.10}", number(&last, "forecast"));
    let page = sandbox.succeeds(&["explain", "out/model.json"]).stdout;
    assert!(
        page.matches(&forecast).count() == 2 && page.contains("burn agrees") && page.contains(&last["date"]),
        "{page}"
    );
    let earlier = sandbox
        .succeeds(&["explain", "out", "prices.csv", "--end", &date(100), "--set", "report.language=zh"])
        .stdout;
    assert!(
        earlier.contains(&format!("由 {} 预测 {}", date(99), date(100))) && earlier.contains("前向传播"),
        "{earlier}"
    );
    sandbox.fails(&["explain", "out", "prices.csv", "--end", &date(2)], 2, &["too few rows"]);
}

#[test]
fn trades_are_at_the_next_open_adjusted_like_the_close_or_else_at_the_close() {
    let (sandbox, closes) = (Sandbox::with_small(), walk(300, 1));
    // A split halves the raw prices within the test.
    let (opens, split) =
        (
            Vec::from_iter(closes.iter().map(|close| close + close.fract())),
            |row| if row < 280 { 2.0 } else { 1.0 },
        );
    let line = |row: usize| {
        format!("{},{},{},{}\n", date(row), opens[row] * split(row), closes[row] * split(row), closes[row])
    };
    sandbox.write(
        "bars.csv",
        &(0..300).map(line).fold("Date,Open,Close,Adj Close\n".to_owned(), |text, line| text + &line),
    );
    for (source, prices, says) in [
        ("bars.csv", [&opens[1..], &closes[299..]].concat(), "at the next open"),
        ("prices.csv", closes.clone(), "has no opens"),
    ] {
        sandbox.run_small("out", &[&format!("data.source={source}"), "trading={}"]);
        let (mut capital, mut held) = (1.0, 0.0);
        for (origin, row) in (254..).zip(sandbox.rows("out/forecasts.csv")) {
            let position = f64::from(number(&row, "forecast") > number(&row, "naive"));
            capital *= 1.0 + position * (prices[origin + 1] / prices[origin] - 1.0)
                - 0.001 * (position - held).abs();
            held = position;
        }
        let trading = &sandbox.json("out/summary.json")["trading"];
        assert!(
            (trading["strategy"]["net_return"].as_f64().unwrap() + 1.0 - capital).abs() < 1e-12
                && capital != 1.0,
            "{trading}"
        );
        assert!(sandbox.read("out/report.html").contains(says));
        sandbox.succeeds(&["verify", "out"]);
    }
    sandbox.fails(
        &small("out", &["trading.cost=0.001", "data.source=builtin:sunspots"]),
        2,
        &["trading needs prices"],
    );
    sandbox.fails(&small("out", &["trading.cost=3"]), 2, &["trading.cost", "0.001"]);
}

#[test]
fn matlabs_names_get_the_right_suggestion() {
    let sandbox = Sandbox::with_small();
    for (theirs, ours) in [
        ("lr", "training.learning_rate"),
        ("mc", "training.momentum"),
        ("max_fail", "training.patience"),
        ("maxgen", "network.generations"),
    ] {
        sandbox.fails(
            &small("out", &[&format!("training.{theirs}=1")]),
            2,
            &[&format!("did you mean `{ours}`")],
        );
    }
}

#[test]
fn a_bare_obv_is_the_files_own_column_if_it_has_one() {
    let sandbox = Sandbox::with_small();
    sandbox.write("own.csv", &sandbox.read("prices.csv").replace("volume", "OBV"));
    sandbox.run_small("volume", &["features.extra=['volume']"]);
    for (source, is_column) in [("own.csv", true), ("prices.csv", false)] {
        sandbox.run_small("out", &[&format!("data.source={source}"), "features.extra=['obv']"]);
        assert_eq!(sandbox.series("out")["rmse"] == sandbox.series("volume")["rmse"], is_column);
        sandbox.succeeds(&["predict", "out", source]);
        sandbox.succeeds(&["verify", "out"]);
    }
}
