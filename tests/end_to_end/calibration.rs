//! How often the verdict of the default experiment is wrong, with trained networks.
//!
//! The ignored tests print the figures in `docs/verdict.md`; `just calibrate` runs them.

#[path = "../../crates/skill/tests/skill/simulation.rs"]
#[expect(dead_code, reason = "here the forecasts are trained, not simulated")]
mod simulation;

use serde_json::Value;

use self::simulation::{NO_SIGNAL, Process, Random, Sample};
use crate::harness::{Sandbox, date};

const MOST_FALSE_WINS: f64 = 0.07;
const LEAST_POWER: f64 = 0.8;
/// The cheap end of the default grid.
const FEW_LAGS: &str = "features.lags=[2, 5]";

/// Each symbol's entry in the summary of the default experiment on `data`.
fn run_default(sandbox: &Sandbox, data: &str, settings: &[&str]) -> Vec<Value> {
    let mut arguments = vec!["run", data, "--out", "out"];
    arguments.extend(settings.iter().flat_map(|setting| ["--set", setting]));
    sandbox.succeeds(&arguments);
    sandbox.json("out/summary.json")["series"].as_array().unwrap().clone()
}

/// Runs a series of each of these lengths, all in one long file.
fn run_simulated(process: Process, lengths: &[usize], settings: &[&str]) -> Vec<Value> {
    let mut text = "symbol,date,close\n".to_owned();
    for (number, &rows) in (0..).zip(lengths) {
        let series = Sample::new(process, rows, &mut Random::for_run(process, number)).series;
        text.extend(
            series.iter().enumerate().map(|(row, value)| format!("S{number},{},{value}\n", date(row))),
        );
    }
    let sandbox = Sandbox::new();
    sandbox.write("series.csv", &text);
    let results = run_default(&sandbox, "series.csv", settings);
    assert_eq!(results.len(), lengths.len());
    results
}

/// Prints a row of the table. Returns the shares of series on which the choice wins, and on which the grid
/// does, each series judged as if it had been run alone.
fn wins(label: &str, results: &[Value]) -> [f64; 2] {
    let mean = |of: &dyn Fn(&Value) -> f64| results.iter().map(of).sum::<f64>() / results.len() as f64;
    let wins = ["p_value", "p_value_grid"]
        .map(|test| mean(&|series| f64::from(series["uncorrected"][test].as_f64().unwrap() < 0.05)));
    let copies = mean(&|series| f64::from(series["notes"].to_string().contains("copies yesterday")));
    let [choice, grid, covered, copies] =
        [wins[0], wins[1], mean(&coverage), copies].map(|share| 100.0 * share);
    println!(
        "| {label:<16} | {:>4} series | choice {choice:>5.1}% | grid {grid:>5.1}% | covered {covered:.1}% | copies {copies:>5.1}% |",
        results.len()
    );
    wins
}

fn coverage(series: &Value) -> f64 {
    series["coverage"][0].as_f64().unwrap()
}

fn assert_few_false_wins(lengths: &[usize], settings: &[&str]) {
    println!("\nWithout signal, with {settings:?} set");
    let by_process = NO_SIGNAL.map(|process| run_simulated(process, lengths, settings));
    for (process, results) in NO_SIGNAL.iter().zip(&by_process) {
        wins(&format!("{process:?}"), results);
    }
    let rates = wins("All", &by_process.concat());
    assert!(rates.iter().all(|&rate| rate <= MOST_FALSE_WINS), "{rates:?}");
}

fn assert_the_signal_is_found(series: usize, settings: &[&str]) {
    let settings = [&["split.test=1000"], settings].concat();
    println!("\nWith a signal, with {settings:?} set");
    let rates = wins("Signal", &run_simulated(Process::Signal, &vec![3000; series], &settings));
    assert!(rates.iter().all(|&rate| rate >= LEAST_POWER), "{rates:?}");
}

fn assert_the_indices_are_covered(settings: &[&str]) {
    for index in ["builtin:csi300", "builtin:sp500"] {
        let covered = coverage(&run_default(&Sandbox::new(), index, settings)[0]);
        println!("| {index:<16} | covered {:.1}% |", 100.0 * covered);
        assert!((0.87..=0.93).contains(&covered), "{index}: {covered}");
    }
}

#[test]
fn series_without_signal_rarely_give_a_win() {
    assert_few_false_wins(&[200; 20], &[FEW_LAGS]);
}

#[test]
fn a_planted_nonlinear_signal_is_found() {
    assert_the_signal_is_found(5, &[FEW_LAGS]);
}

#[test]
fn intervals_hold_nine_in_ten_closes_of_the_bundled_indices() {
    assert_the_indices_are_covered(&[FEW_LAGS]);
}

/// One test, so that its rows are printed in order.
#[test]
#[ignore = "takes minutes"]
fn error_rates_of_the_whole_default_experiment() {
    assert_the_indices_are_covered(&[]);
    assert_few_false_wins(&[[200; 100], [1000; 100]].concat(), &[]);
    assert_the_signal_is_found(100, &[]);
    // 105 test rows are just enough to test five steps.
    for settings in [
        ["forecast.mode=rolling", "forecast.horizon=5"].as_slice(),
        &["forecast.mode=multi-step", "forecast.horizon=5"],
        &["split.folds=4"],
    ] {
        assert_few_false_wins(&[700; 40], &[settings, &[FEW_LAGS]].concat());
    }
}
