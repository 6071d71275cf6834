//! What a release saved opens, whole, in this version. `tests/released/` holds files as it wrote them.

use std::fs;

use crate::harness::{Sandbox, in_repository};

fn released(path: &str) -> String {
    in_repository(&format!("tests/released/0.1.0/{path}"))
}

/// Without the columns that `next.csv` has gained since.
fn first_six_columns(table: &str) -> Vec<Vec<&str>> {
    table.trim_start_matches('\u{feff}').lines().map(|line| line.split(',').take(6).collect()).collect()
}

#[test]
fn a_model_of_format_1_gives_the_forecasts_that_it_gave() {
    for (run, data) in [
        ("default", "builtin:csi300"),
        ("forecast_modes", "builtin:csi300"),
        ("hidden_sweep", "builtin:csi300"),
        ("placebo", "builtin:random-walk"),
        ("rolling", "builtin:csi300"),
        ("sunspots", "builtin:sunspots"),
        ("thesis_method", "builtin:csi300"),
        ("trainers", "builtin:mackey-glass"),
        ("volatility", "builtin:csi300"),
        ("walk_forward", "builtin:sp500"),
        // Two symbols, another series, indicators and two steps at once.
        ("panel", &released("panel/stocks.csv")),
        // Its columns stay columns, though their names are now functions.
        ("columns", &released("columns/prices.csv")),
    ] {
        let printed = Sandbox::new().succeeds(&["predict", &released(run), data]).stdout;
        let saved = fs::read_to_string(released(&format!("{run}/next.csv"))).unwrap();
        assert_eq!(first_six_columns(&printed), first_six_columns(&saved), "{run}");
    }
}

#[test]
fn its_folder_is_checked_against_its_manifest_and_its_experiment_runs_into_it() {
    for run in ["sunspots", "panel"] {
        let sandbox = Sandbox::new();
        for (name, bytes) in sandbox.results(&released(run)) {
            for path in ["out", "edited"].map(|folder| sandbox.path(folder).join(&name)) {
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, &bytes).unwrap();
            }
        }
        let printed = sandbox.succeeds(&["verify", "out"]).stdout;
        assert!(printed.starts_with("Intact") && printed.contains("takes bpcast 0.1.0"), "{printed}");

        sandbox.succeeds(&["run", "edited/experiment.toml", "--out", "out"]);
        let mut before = sandbox.results("edited");
        before.retain(|name, _| !["stocks.csv", "other.csv"].iter().any(|data| name.ends_with(data)));
        assert!(before == sandbox.results("out/.history/0001"), "{run} was not kept");

        sandbox.write("edited/next.csv", "");
        sandbox.fails(&["verify", "edited"], 1, &["edited result: next.csv"]);
    }
}

#[test]
fn every_experiment_that_it_shipped_still_runs() {
    let (sandbox, mut runs) = (Sandbox::new(), 0);
    for entry in fs::read_dir(released("experiments")).unwrap() {
        let path = entry.unwrap().path();
        let file = path.to_str().unwrap();
        match path.file_stem().unwrap().to_str().unwrap() {
            "hagan" | "han_kamber" | "xor" => sandbox.succeeds(&["explain", file]),
            "manual_vs_autodiff" => sandbox.succeeds(&["compare", file, "--set", "training.epochs=2"]),
            // The whole file is checked before it is cut short.
            _ => {
                sandbox.succeeds(&["run", file, "--dry-run"]);
                sandbox.succeeds(&["run", file, "--set", "training.epochs=2", "--set", "training.repeats=1"])
            }
        };
        runs += 1;
    }
    assert_eq!(runs, 13);
}
