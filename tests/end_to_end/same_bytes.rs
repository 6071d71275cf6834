//! Results depend on the experiment and the data, and on nothing else.

use crate::harness::{Row, SMALL, Sandbox, price_file, small, walk};

const MIXED: [&str; 4] = [
    "training.algorithm=['bp', 'adam', 'traingdx', 'trainscg', 'trainlm']",
    "split.folds=2",
    "select.by=['algorithm']",
    "select.top=2",
];

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let sandbox = Sandbox::with_small();
    let printed = ["1", "2", "7"].map(|threads| {
        sandbox.succeeds(&[small(threads, &MIXED), vec!["--threads", threads]].concat()).stdout
    });
    assert!(printed[0] == printed[1] && printed[0] == printed[2]);
    sandbox.assert_same_results("1", "2");
    sandbox.assert_same_results("1", "7");
}

#[test]
fn adding_values_to_a_grid_changes_no_existing_trial() {
    let sandbox = Sandbox::with_small();
    let base = ["features.lags=[3]", "training.algorithm=['bp']", "training.batch=[1, 16, 'full']"];
    sandbox.run_small("small", &base);
    let wider = [
        "features.lags=[9, 3]",
        "training.algorithm=['trainlm', 'bp']",
        base[2],
        "network.hidden=[7, 5, 2]",
        "training.learning_rate=[0.1, 0.03, 0.01, 0.003]",
        "training.repeats=5",
    ];
    sandbox.run_small("wide", &wider);
    let trials = |name| -> Vec<Row> {
        let mut rows = sandbox.rows(name);
        rows.iter_mut().for_each(|row| _ = row.remove("config"));
        rows
    };
    let (before, after) = (trials("small/trials.csv"), trials("wide/trials.csv"));
    assert_eq!(before.len(), 36);
    before.iter().for_each(|trial| assert!(after.contains(trial), "{trial:?}"));
}

#[test]
fn the_filled_in_experiment_gives_the_same_results() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small("first", &MIXED);
    sandbox.write("again.toml", &sandbox.read("first/experiment.toml"));
    sandbox.succeeds(&["run", "again.toml", "--out", "second"]);
    sandbox.assert_same_results("first", "second");
}

#[test]
fn files_saved_on_windows_in_another_folder_give_the_same_results() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small("plain", &[]);
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    sandbox.write("我的 论文/实验 1.TOML", &windows(SMALL));
    sandbox.write("我的 论文/prices.csv", &windows(&price_file(&walk(300, 1))));
    sandbox.succeeds(&["run", "我的 论文/实验 1.TOML"]);
    sandbox.assert_same_results("plain", "results/实验 1");
}
