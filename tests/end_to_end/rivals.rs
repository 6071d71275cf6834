//! Forecasts from elsewhere.

use crate::harness::{Row, Sandbox, column, number, price_file, small, walk};

/// With a first run in `first`.
fn sandbox(settings: &[&str]) -> (Sandbox, Vec<Row>) {
    let sandbox = Sandbox::with_small();
    (1..=3).for_each(|seed| sandbox.write(&format!("stocks/{seed}.csv"), &price_file(&walk(300, seed))));
    sandbox.write("bare.txt", &column(walk(2000, 1)));
    sandbox.run_small("first", settings);
    let rows = sandbox.rows("first/forecasts.csv");
    (sandbox, rows)
}

fn file(header: &str, rows: &[Row], line: impl Fn(&Row) -> String) -> String {
    rows.iter().fold(format!("{header}\n"), |text, row| text + &line(row) + "\n")
}

#[test]
fn a_runs_own_forecasts_tie_with_it_whatever_the_steps_folds_symbols_and_dates() {
    let cases: [&[&str]; 4] = [
        &[],
        &["forecast.horizon=3", "split.folds=2"],
        &["data.source=stocks", "network.pooled=true"],
        &["data.source=bare.txt"],
    ];
    for settings in cases {
        let (sandbox, _) = sandbox(settings);
        sandbox.run_small("out", &[settings, &["rivals.itself=first/forecasts.csv"]].concat());
        let series = sandbox.series("out");
        let rival = &series["rivals"][0];
        assert!(
            rival["rmse_ratio"] == 1.0 && rival["rmse"] == series["rmse"] && rival["is_beaten"] == false,
            "{rival}"
        );
        assert_eq!(sandbox.read("out/forecasts.csv"), sandbox.read("first/forecasts.csv"));
        sandbox.succeeds(&["verify", "out"]);
    }
}

#[test]
fn rivals_join_the_table_and_the_tests_however_their_files_are_saved() {
    let (sandbox, mut rows) = sandbox(&[]);
    rows.reverse();
    let seer = |row: &Row| {
        format!(
            "{};{}",
            row["date"].replace('-', "/"),
            (number(row, "actual") + 0.01).to_string().replace('.', ",")
        )
    };
    sandbox.write("seer.csv", &format!("Made elsewhere\n\n{}", file("日期;预测值", &rows, seer)));
    sandbox.write(
        "poor.csv",
        &(file("Date,LSTM", &rows, |row| format!("{},{}", row["date"], number(row, "actual") + 9.0))
            + "2000-01-01,1\n"),
    );
    let printed = sandbox.run_small("out", &["rivals={'a <b>.c'='seer.csv', poor='poor.csv'}"]).stdout;
    assert!(printed.contains("“a <b>.c” did better; “poor” did worse"), "{printed}");
    assert!(printed.contains("“a <b>.c” is only 0.0"), "{printed}");
    let table = sandbox.rows("out/tables/comparison.csv");
    assert!(
        (number(&table[1], "RMSE") - 0.01).abs() < 1e-9 && (number(&table[2], "MSE") - 81.0).abs() < 1e-9,
        "{table:?}"
    );
    assert_eq!(table[3]["Model"], "Linear model: ARIMA(3,1,0) of logs");
    let rivals = &sandbox.series("out")["rivals"];
    assert!(rivals[0]["is_beaten"] == false && rivals[1]["is_beaten"] == true, "{rivals}");
    assert!(
        sandbox.read("out/figures/rivals.svg").contains("a &lt;b&gt;.c")
            && !sandbox.read("out/report.html").contains("<b>")
    );

    sandbox.succeeds(&["verify", "out"]);
    sandbox.write("poor.csv", &sandbox.read("poor.csv").replacen(".", ".1", 1));
    sandbox.fails(&["verify", "out"], 1, &["changed data", "rival poor"]);
}

#[test]
fn neither_the_origin_nor_the_actual_value_beside_a_forecast_gives_it_the_future() {
    let (sandbox, rows) = sandbox(&[]);
    let line = |row: &Row| ["origin", "date", "actual", "naive"].map(|name| row[name].as_str()).join(",");
    for header in ["预测起点,预测日期,真实值,LSTM", "Origin,target,y_true,LSTM", "cutoff,ds,y,LSTM"]
    {
        sandbox.write("rival.csv", &file(header, &rows, line));
        sandbox.run_small("out", &["rivals.walk=rival.csv"]);
        let series = sandbox.series("out");
        assert_eq!(series["rivals"][0]["rmse_ratio"], series["rmse_ratio"], "{header}");
    }
}

#[test]
fn dates_that_are_missing_or_strange_are_refused_by_name_before_any_training() {
    let (sandbox, rows) = sandbox(&[]);
    let whole = file("date,forecast", &rows, |row| format!("{},{}", row["date"], row["naive"]));
    let gone = &rows[7]["date"];
    for (text, words) in [
        (whole.replace(&format!("{gone},"), "2000-01-05,"), ["no forecast for", gone]),
        (format!("{whole}2000-10-30,5\n"), ["2000-10-30", "no date of the series"]),
        (format!("{whole}{gone},5\n"), ["two forecasts", gone]),
        (whole.replace(&format!("{gone},"), &format!("{gone},x")), ["rival.csv:9", "not a number"]),
        (whole.replace("date,", "origin,"), ["rival.csv", "no column has dates"]),
        (whole.replace("forecast", "Actual"), ["plainly the forecast", "Actual"]),
        (
            file("date,for,forecast", &rows, |row| format!("{},{},1.5", row["origin"], row["date"])),
            ["two columns have dates", "`origin`"],
        ),
        ("date,forecast\n".into(), ["rival.csv", "no rows of forecasts"]),
        (column(walk(45, 1)), ["rival.csv", "no column has dates"]),
        (
            file("date,a,b", &rows, |row| format!("{},1.5,2.5", row["date"])),
            ["plainly the forecast", "column"],
        ),
    ] {
        sandbox.write("rival.csv", &text);
        sandbox.fails(&small("out", &["rivals.lstm=rival.csv"]), 2, &words);
        assert!(!sandbox.path("out").exists());
    }
    sandbox.write("rival.csv", &whole);
    sandbox.fails(
        &small("out", &["rivals.lstm=rival.csv", "data.source=stocks"]),
        2,
        &["\"lstm\" for 1 has no rows"],
    );
    sandbox.fails(
        &small("out", &["rivals.lstm=rival.csv", "split.test=0"]),
        2,
        &["compared on the test rows"],
    );
    sandbox.fails(&small("first", &["rivals.lstm=first/forecasts.csv"]), 2, &["would replace"]);
}
