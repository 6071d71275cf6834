//! `bpcast explain` and `bpcast compare`.

use std::collections::BTreeMap;

use bp::{Activation, Algorithm, Architecture, Network, Parameter, Precision, Samples, Training};

use crate::harness::{Sandbox, in_repository, number};

const TINY: &str = "inputs = [[0, 1], [1, 0]]\ntargets = [1, 0]\n";

/// The last value of each symbol in a handout, by hand and by burn.
fn explained(sandbox: &Sandbox, example: &str, steps: &str) -> BTreeMap<String, [f64; 2]> {
    let handout =
        sandbox.succeeds(&["explain", example, "--markdown", "--digits", "17", "--steps", steps]).stdout;
    let line = |line: &str| match line.split('|').map(str::trim).collect::<Vec<_>>()[..] {
        [_, _, symbol, _, hand, burn, _] => {
            Some((symbol.to_owned(), [hand.parse().ok()?, burn.parse().ok()?]))
        }
        _ => None,
    };
    handout.lines().filter_map(line).collect()
}

#[track_caller]
fn assert_values(found: &BTreeMap<String, [f64; 2]>, symbols: &str, expected: &[f64]) {
    assert_eq!(symbols.split(' ').count(), expected.len());
    for (symbol, expected) in symbols.split(' ').zip(expected) {
        let values = found[symbol];
        assert!(
            values.iter().all(|value| (value - expected).abs() <= 1e-14),
            "{symbol}: {values:?}, not {expected}"
        );
    }
}

#[test]
fn explain_reproduces_both_textbooks() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&["init"]);
    let han_kamber = explained(&sandbox, "experiments/han_kamber.toml", "1");
    assert_values(&han_kamber, "I4 O6 W2,4", &[-0.7, 0.4738888988239854, 0.4]);
    assert_values(
        &han_kamber,
        "W1,4 W3,5 b5",
        &[0.19214789423111006, 0.1941121234422479, 0.1941121234422479],
    );
    assert_values(
        &han_kamber,
        "W4,6 W5,6 b6",
        &[-0.26082884634154524, -0.1380250675070047, 0.21805217039291006],
    );
    let hagan = explained(&sandbox, "experiments/hagan.toml", "1");
    assert_values(&hagan, "O4 W1,2 b3", &[0.4462820280893519, -0.2650549067692046, -0.13997219903504643]);
    assert_values(&hagan, "W2,4 W3,4 b4", &[0.17089988748010125, -0.0771559964997334, 0.7321649506194391]);
}

#[test]
fn the_explained_steps_are_those_that_the_kernel_takes() {
    let found = explained(&Sandbox::new(), &in_repository("experiments/xor.toml"), "8");
    let shape = Architecture::new(2, &[2], 1).with_activations(Activation::Sigmoid, Activation::Sigmoid);
    let start = Network::new(shape, vec![0.5, 0.4, -0.8, 0.9, 1.0, 0.1, -1.2, 1.1, -0.3]).unwrap();
    let xor =
        Samples::from_rows([([1., 1.], [0.]), ([1., 0.], [1.]), ([0., 1.], [1.]), ([0., 0.], [0.])]).unwrap();
    let training = Training::new(Algorithm::Bp).with(Parameter::LearningRate, 0.5).unwrap();
    let mut training = training.with(Parameter::Momentum, 0.9).unwrap();
    (training.epochs, training.precision) = (2, Precision::F64);
    let trained = start.train(&training, &xor, None).unwrap();
    assert_values(&found, "W1,3 W2,3 b3 W1,4 W2,4 b4 W3,5 W4,5 b5", trained.network.weights());
}

#[test]
fn the_working_shows_the_numbers_that_a_student_would_multiply() {
    let shown = Sandbox::new().succeeds(&["explain", &in_repository("experiments/han_kamber.toml")]).stdout;
    for working in [
        "0.2 × 1 + 0.4 × 0 + (−0.5) × 1 + (−0.4)",
        "−(1 − 0.4739) × 0.4739 × (1 − 0.4739)",
        "0.525 × (1 − 0.525) × (−0.1312) × (−0.2)",
        "−0.3 − 0.9 × (−0.04352)",
        "burn agrees on all 32 numbers",
    ] {
        assert!(shown.contains(working), "no {working} in\n{shown}");
    }
}

#[test]
fn inputs_and_targets_are_enough_and_a_title_stays_text() {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.toml", TINY);
    let arguments =
        ["explain", "tiny.toml", "--markdown", "--set", "title=<b>*x*", "--set", "network.hidden=[3, 2]"];
    let handout = sandbox.succeeds(&arguments).stdout;
    assert!(handout.starts_with("# &lt;b&gt;\\*x\\*\n") && handout.contains("W7,8"), "{handout}");
    sandbox.succeeds(&["compare", "tiny.toml"]);
    assert_eq!(sandbox.rows("results/tiny-compare/gradients.csv").len(), 2);
}

#[test]
fn a_faulty_example_is_told_its_line_and_its_fault() {
    let sandbox = Sandbox::new();
    for (text, words) in [
        ("inputs = [[0, 1], [1]]\ntargets = [1, 0]".to_owned(), [":1", "sample 2"]),
        ("inputs = [[0], [1]]\ntargets = [[1]]".to_owned(), [":2", "1 in `targets`"]),
        ("inputs = [1, nan]\ntargets = [1]".to_owned(), [":1", "numbers"]),
        ("inputs = [1]".to_owned(), ["bad.toml", "`targets` is missing"]),
        (format!("{TINY}network.weights = [[[1, 2], [3]], [[1, 2]]]"), [":3", "unit 2 of layer 1"]),
        (format!("{TINY}network.hidden = 3\nnetwork.biases = [[1, 2], [3]]"), [":4", "[3, 1]"]),
        (format!("{TINY}network.hidden = [9999, 9999]"), [":3", "limit"]),
        (format!("{TINY}training.momentum = 1"), [":3", "below 1"]),
        (format!("{TINY}training.learning_rat = 1"), [":3", "training.learning_rate"]),
    ] {
        sandbox.write("bad.toml", &text);
        sandbox.fails(&["explain", "bad.toml"], 2, &words);
        sandbox.fails(&["compare", "bad.toml"], 2, &words);
    }
}

#[test]
fn a_file_given_to_the_wrong_command_is_sent_to_the_right_one() {
    let sandbox = Sandbox::with_small();
    sandbox.write("tiny.toml", TINY);
    sandbox.fails(&["run", "tiny.toml"], 2, &["bpcast explain"]);
    sandbox.fails(&["explain", "small.toml"], 2, &["bpcast run"]);
}

#[test]
fn compare_covers_every_configuration_and_layer() {
    let sandbox = Sandbox::with_small();
    let settings = ["training.algorithm=['bp', 'trainlm']", "network.hidden=[[3, 2]]", "data.end=2000-04-01"];
    let sets = settings.into_iter().flat_map(|setting| ["--set", setting]);
    let output = sandbox.succeeds(&["compare", "small.toml"].into_iter().chain(sets).collect::<Vec<_>>());
    assert!(
        output.stdout.contains("In all 3 configurations, the hand-written gradient agrees"),
        "{}",
        output.stdout
    );
    let rows = |name: &str| sandbox.rows(&format!("results/small-compare/{name}.csv"));
    let header = "\u{feff}config,layer,norm,kernel_gap,burn_gap,difference_gap\n";
    assert!(sandbox.read("results/small-compare/gradients.csv").starts_with(header));
    assert_eq!([rows("gradients").len(), rows("jacobians").len(), rows("runs").len()], [9, 3, 3]);
    for row in rows("gradients").iter().chain(&rows("jacobians")) {
        assert!(
            number(row, "norm") > 0.0
                && number(row, "kernel_gap") <= 1e-10
                && number(row, "burn_gap") <= 1e-10
        );
    }
    // Central differences are never exact, so a gap of 0 would mean that nothing was compared.
    assert!(rows("gradients").iter().all(|row| (1e-16..=1e-6).contains(&number(row, "difference_gap"))));
    let first_run: Vec<_> = rows("epochs").into_iter().filter(|row| row["config"] == "1").collect();
    assert!(first_run.len() == 13 && first_run.iter().all(|row| number(row, "weight_gap") <= 1e-9));
    let timed: Vec<_> =
        rows("timings").iter().map(|row| format!("{} {}", row["algorithm"], row["batch"])).collect();
    assert_eq!((&timed[..2], timed.len()), (&["bp 1".to_owned(), "bp 32".to_owned()][..], 4));
    assert!(sandbox.read("results/small-compare/figures/weight_gap.svg").contains("learning_rate=0.03"));
}

#[test]
fn a_gradient_that_is_not_a_number_is_a_mismatch_with_a_place() {
    let sandbox = Sandbox::new();
    let network = "[network]\nactivation = 'linear'\nweights = [[[1e200, 1]], [[1e200]]]";
    sandbox.write("huge.toml", &format!("{TINY}{network}"));
    sandbox.fails(&["compare", "huge.toml"], 1, &["MISMATCH", "layer 2", "unit 1"]);
    assert_eq!(sandbox.rows("results/huge-compare/gradients.csv")[1]["burn_gap"], "inf");
    sandbox.fails(&["explain", "huge.toml", "--set", "inputs=[[1, 1], [1, 0]]"], 1, &["step 1", "overflow"]);
}

#[test]
fn a_large_grid_is_told_its_cost_and_its_cuts_before_anything_is_written() {
    let (sandbox, sweep) = (Sandbox::new(), in_repository("experiments/hidden_sweep.toml"));
    let cut = sandbox.succeeds(&["compare", &sweep, "--dry-run"]).stdout;
    assert!(
        ["64 configurations", "training is cut", "--full"].iter().all(|words| cut.contains(words)),
        "{cut}"
    );
    assert!(!sandbox.succeeds(&["compare", &sweep, "--dry-run", "--full"]).stdout.contains("cut"));
    assert!(!sandbox.path("results").exists());
}
