//! Nothing is lost: history, other people's files, locks, shards and the journal.

use std::{
    fs::{self, File},
    path::PathBuf,
};

use crate::harness::{Sandbox, price_file, small, walk};

const FOLDS: [&str; 1] = ["split.folds=4"];

fn shard<'a>(out: &'a str, settings: &[&'a str], shard: &'a str) -> Vec<&'a str> {
    [small(out, settings), vec!["--shard", shard, "-v"]].concat()
}

/// How many units a plain run has to train.
fn units_left(sandbox: &Sandbox, out: &str, settings: &[&str]) -> usize {
    sandbox.succeeds(&[small(out, settings), vec!["-v"]].concat()).stderr.matches("trained a unit").count()
}

fn only_log(sandbox: &Sandbox, out: &str) -> PathBuf {
    let only = |folder: PathBuf| fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    only(only(only(sandbox.path(out).join(".journal"))))
}

#[test]
fn different_earlier_results_move_to_history_and_other_files_stay() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small("first", &[]);
    sandbox.write("out/figures/mine.svg", "mine");
    sandbox.run_small("out", &[]);
    sandbox.run_small("out", &[]);
    assert!(!sandbox.path("out/.history").exists() && !sandbox.path("out/.journal").exists());
    sandbox.run_small("out", &["seed=2", "output.trials=false"]);
    sandbox.assert_same_results("first", "out/.history/0001");
    assert!(!sandbox.path("out/trials.csv").exists());
    assert_eq!(sandbox.read("out/figures/mine.svg"), "mine");
}

#[test]
fn a_file_that_bpcast_did_not_write_is_never_replaced() {
    for name in ["out/experiment.toml", "out/manifest.json", "out/figures/forecast.svg"] {
        let sandbox = Sandbox::with_small();
        sandbox.write(name, "mine");
        sandbox.fails(&small("out", &[]), 2, &["--out"]);
        assert_eq!(sandbox.read(name), "mine");
        assert!(!sandbox.path("out/summary.json").exists());
    }
}

#[test]
fn earlier_results_survive_a_failed_run() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small("first", &[]);
    sandbox.run_small("out", &[]);
    sandbox.fails(&small("out", &["training.learning_rate=100"]), 1, &["diverged"]);
    sandbox.assert_same_results("first", "out");
}

#[test]
fn results_that_a_killed_run_had_half_put_in_place_are_completed() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small("expected", &[]);
    sandbox.run_small("out/.ready", &[]);
    sandbox.write("out/.ready/.cleared", "");
    fs::rename(sandbox.path("out/.ready/configs.csv"), sandbox.path("out/configs.csv")).unwrap();
    sandbox.run_small("out", &["seed=2"]);
    sandbox.assert_same_results("expected", "out/.history/0001");
}

#[test]
fn a_second_run_on_one_folder_is_refused() {
    let sandbox = Sandbox::with_small();
    sandbox.write("out/.lock", "");
    let lock = File::open(sandbox.path("out/.lock")).unwrap();
    lock.lock_shared().unwrap();
    sandbox.fails(&small("out", &[]), 2, &["another bpcast run"]);
    sandbox.succeeds(&shard("out", &[], "1/2"));
}

#[test]
fn concurrent_shards_leave_nothing_to_train_and_give_the_bytes_of_one_run() {
    let sandbox = Sandbox::with_small();
    let units = units_left(&sandbox, "whole", &FOLDS);
    let shares = std::thread::scope(|scope| {
        let sandbox = &sandbox;
        let running = ["1/3", "2/3", "3/3"]
            .map(|part| scope.spawn(move || sandbox.succeeds(&shard("out", &FOLDS, part))));
        running.map(|shard| shard.join().unwrap().stderr.matches("trained a unit").count())
    });
    assert!(
        shares.iter().sum::<usize>() == units && shares.iter().all(|&share| share >= 2),
        "{shares:?} of {units}"
    );
    assert_eq!(units_left(&sandbox, "out", &FOLDS), 0);
    sandbox.assert_same_results("whole", "out");
}

#[test]
fn a_torn_or_damaged_journal_costs_only_the_work_from_there_on() {
    let sandbox = Sandbox::with_small();
    let units = units_left(&sandbox, "whole", &FOLDS);
    let damages: [fn(&mut Vec<u8>); 3] =
        [|log| log.truncate(log.len() - 5), |log| *log.last_mut().unwrap() ^= 1, |log| log[..8].fill(0xff)];
    for (damage, lost) in damages.into_iter().zip([1, 1, units]) {
        sandbox.succeeds(&shard("out", &FOLDS, "1/1"));
        let mut log = fs::read(only_log(&sandbox, "out")).unwrap();
        damage(&mut log);
        fs::write(only_log(&sandbox, "out"), log).unwrap();
        assert_eq!(units_left(&sandbox, "out", &FOLDS), lost);
        sandbox.assert_same_results("whole", "out");
    }
}

#[test]
fn a_journal_of_other_settings_or_data_is_neither_used_nor_lost() {
    let sandbox = Sandbox::with_small();
    sandbox.succeeds(&shard("out", &[], "1/1"));
    let other_seed = sandbox.succeeds(&[small("out", &["seed=2"]), vec!["-v"]].concat()).stderr;
    assert!(
        other_seed.matches("trained a unit").count() == 2 && other_seed.contains("passed over"),
        "{other_seed}"
    );
    sandbox.write("prices.csv", &price_file(&walk(300, 2)));
    assert_eq!(units_left(&sandbox, "out", &[]), 2);
    sandbox.write("prices.csv", &price_file(&walk(300, 1)));
    assert_eq!(units_left(&sandbox, "out", &[]), 0);
}

#[test]
fn a_new_title_report_or_output_keeps_the_sweep() {
    let sandbox = Sandbox::with_small();
    sandbox.succeeds(&shard("out", &[], "1/1"));
    assert_eq!(units_left(&sandbox, "out", &["title=Mine", "report.language=zh", "output.trials=false"]), 0);
}

#[test]
fn a_shard_carries_on_from_its_own_work_and_from_that_of_another_number_of_shards() {
    let sandbox = Sandbox::with_small();
    let trained =
        |part| sandbox.succeeds(&shard("out", &FOLDS, part)).stderr.matches("trained a unit").count();
    let first = trained("1/2");
    assert!(first > 0 && trained("1/2") == 0);
    assert_eq!(
        first + trained("1/3") + trained("2/3") + trained("3/3"),
        units_left(&sandbox, "whole", &FOLDS)
    );
}

#[test]
fn a_dry_run_counts_the_networks_of_each_shard_and_writes_nothing() {
    let sandbox = Sandbox::with_small();
    let dry_run = |arguments| sandbox.succeeds(&[arguments, vec!["--dry-run"]].concat()).stdout;
    let networks = |estimate: String| estimate.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap();
    let whole = dry_run(small("out", &FOLDS));
    assert!(whole.contains("at most") && !whole.contains("NaN"), "{whole}");
    assert!(!dry_run(small("out", &["training.patience=0"])).contains("at most"));
    assert_eq!(networks(whole), 4 * 3 * 4);
    assert_eq!(
        ["1/2", "2/2"].map(|part| networks(dry_run(shard("out", &FOLDS, part)))).iter().sum::<usize>(),
        48
    );
    assert_eq!(networks(dry_run(shard("out", &FOLDS, "99/99"))), 0);
    assert!(!sandbox.path("out").exists());
}

#[test]
fn repeats_and_folds_count_toward_the_limit_on_a_grid() {
    let settings = ["training.repeats=10000", "split.folds=10000"];
    Sandbox::with_small().fails(&small("out", &settings), 2, &["too large", "100000000 networks"]);
}
