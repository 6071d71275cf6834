//! Every trainer follows, epoch by epoch, the trajectory that `reference.py` computes from its formulas.

use std::collections::BTreeMap;

use bp::{Activation, Algorithm, Architecture, Batch, Job, Network, Parameter, Precision, Samples, Training};
use serde::Deserialize;

const TOLERANCE: f64 = 1e-9;

#[derive(Deserialize)]
struct Reference {
    problem: Problem,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Problem {
    inputs: Vec<f64>,
    targets: Vec<f64>,
    start: Vec<f64>,
}

#[derive(Deserialize)]
struct Case {
    algorithm: Algorithm,
    settings: BTreeMap<String, f64>,
    /// After each epoch.
    mse: Vec<f64>,
    /// After the last epoch.
    weights: Vec<f64>,
}

impl Case {
    fn training(&self, epochs: usize) -> Training {
        let mut training = Training::new(self.algorithm);
        (training.epochs, training.precision) = (epochs, Precision::F64);
        for (name, &value) in &self.settings {
            if name == "batch" {
                training.batch = Batch::Samples(value as usize);
            } else {
                let parameter = Parameter::ALL.into_iter().find(|known| known.name() == name).unwrap();
                training = training.with(parameter, value).unwrap();
            }
        }
        training
    }
}

fn first_gap(ours: &[f64], expected: &[f64]) -> Option<(usize, f64)> {
    assert_eq!(ours.len(), expected.len());
    let gaps = ours.iter().zip(expected).map(|(ours, expected)| (ours - expected).abs());
    gaps.enumerate().find(|&(_, gap)| gap.is_nan() || gap > TOLERANCE)
}

#[test]
fn every_trainer_follows_its_formulas_for_twenty_epochs() {
    let Reference { problem, cases } = serde_json::from_str(include_str!("reference.json")).unwrap();
    assert!(Algorithm::ALL.iter().all(|&algorithm| cases.iter().any(|case| case.algorithm == algorithm)));
    let samples = Samples::new(problem.inputs, problem.targets, 2, 2).unwrap();
    let architecture = Architecture::new(2, &[3], 2).with_activations(Activation::Tanh, Activation::Linear);
    let start = Network::new(architecture, problem.start).unwrap();

    let mut failures = Vec::new();
    for case in &cases {
        let job = |epochs| Job { start: start.clone(), training: case.training(epochs) };
        let path = bp::train_many(&Vec::from_iter((1..=20).map(job)), &samples, None).unwrap();
        let mse = Vec::from_iter(path.iter().map(|trained| trained.train_mse));
        let gaps = [first_gap(&mse, &case.mse), first_gap(path[19].network.weights(), &case.weights)];
        if gaps != [None, None] {
            failures.push(format!("{} {:?}: error and weight gaps {gaps:?}", case.algorithm, case.settings));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
