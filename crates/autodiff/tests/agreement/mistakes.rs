//! The classic mistakes are found, located and named.

use std::iter::zip;

use autodiff::{Cause, Fault, Place, check_gradient};
use bp::{Activation, Architecture, Network, Samples, plain};

use crate::cases::Cases;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    None,
    NoOutputSlope,
    UpdateBeforeBackwardPass,
    WrongSign,
    LostFactorOfTwo,
    ThresholdNotLearnt,
    ThresholdNotAdded,
}

/// Back-propagation through sigmoid layers, as a student might write it.
fn student(network: &Network, samples: &Samples, mistake: Mistake) -> Vec<f64> {
    let unless = |planted: Mistake, right: f64, wrong: f64| if mistake == planted { wrong } else { right };
    let layers: Vec<_> = network.architecture().layers().collect();
    let mut gradient = vec![0.0; network.weights().len()];
    let targets = samples.targets().chunks(samples.output_count());
    for (input, target) in zip(samples.inputs().chunks(samples.input_count()), targets) {
        let mut outputs = vec![input.to_vec()];
        for layer in &layers {
            let output = |unit: &[f64]| {
                let sum: f64 = zip(unit, &outputs[outputs.len() - 1]).map(|(w, o)| w * o).sum();
                Activation::Sigmoid.apply(sum + unless(Mistake::ThresholdNotAdded, unit[layer.inputs], 0.0))
            };
            let next = network.weights()[layer.weights()].chunks(layer.inputs + 1).map(output).collect();
            outputs.push(next);
        }
        let factor = unless(Mistake::WrongSign, -1.0, 1.0) * unless(Mistake::LostFactorOfTwo, 1.0, 2.0);
        let output_delta =
            |(o, d): (&f64, &f64)| factor * (d - o) * unless(Mistake::NoOutputSlope, o * (1.0 - o), 1.0);
        let mut deltas: Vec<f64> = zip(&outputs[layers.len()], target).map(output_delta).collect();
        for (layer, inputs) in zip(&layers, &outputs).rev() {
            let mut blame = vec![0.0; layer.inputs];
            for (first, delta) in zip(layer.weights().step_by(layer.inputs + 1), &deltas) {
                for (i, input) in inputs.iter().enumerate() {
                    gradient[first + i] += delta * input;
                    let update = unless(Mistake::UpdateBeforeBackwardPass, 0.0, -0.01 * delta * input);
                    blame[i] += delta * (network.weights()[first + i] + update);
                }
                gradient[first + layer.inputs] += unless(Mistake::ThresholdNotLearnt, *delta, 0.0);
            }
            deltas = zip(inputs, blame).map(|(o, blame)| o * (1.0 - o) * blame).collect();
        }
    }
    gradient.iter().map(|sum| sum / samples.len() as f64).collect()
}

/// Networks of three layers, the output layer included.
fn problems() -> impl Iterator<Item = (Network, Samples)> {
    (0..10).map(|seed| {
        let mut cases = Cases::new(seed);
        let shape =
            Architecture::new(cases.count(4), &[1 + cases.count(3), 1 + cases.count(3)], cases.count(3));
        let rows = cases.count(6);
        cases.problem(&shape.with_activations(Activation::Sigmoid, Activation::Sigmoid), rows)
    })
}

fn findings(mistake: Mistake) -> impl Iterator<Item = (Place, Cause)> {
    problems().map(move |(network, samples)| {
        match check_gradient(&network, &samples, |network, rows| student(network, rows, mistake)) {
            Err(Fault::Wrong { mismatch, cause, .. }) => (mismatch.place, cause),
            other => panic!("{mistake:?} gave {other:?}"),
        }
    })
}

#[track_caller]
fn assert_found(mistake: Mistake, layer: usize, cause: Cause) {
    findings(mistake).for_each(|found| assert_eq!((found.0.layer, found.1), (layer, cause)));
}

#[test]
fn a_right_gradient_passes() {
    for (network, samples) in problems() {
        let comparison =
            check_gradient(&network, &samples, |network, rows| student(network, rows, Mistake::None));
        assert!(comparison.unwrap().relative_gap() <= 1e-14);
    }
}

#[test]
fn a_missing_output_slope_is_found_in_the_output_layer() {
    assert_found(Mistake::NoOutputSlope, 3, Cause::OutputSlope);
}

#[test]
fn updating_before_the_backward_pass_is_found_in_the_last_hidden_layer() {
    assert_found(Mistake::UpdateBeforeBackwardPass, 2, Cause::HiddenDelta);
}

#[test]
fn a_wrong_sign_is_named() {
    assert_found(Mistake::WrongSign, 3, Cause::Sign);
}

#[test]
fn a_lost_factor_of_two_is_measured() {
    for (place, cause) in findings(Mistake::LostFactorOfTwo) {
        assert_eq!(place.layer, 3);
        assert!(matches!(cause, Cause::Factor(factor) if (factor - 2.0).abs() < 1e-9), "{cause:?}");
    }
}

#[test]
fn a_forgotten_threshold_is_found_in_either_pass() {
    assert_found(Mistake::ThresholdNotLearnt, 3, Cause::BiasGradient);
    assert!(findings(Mistake::ThresholdNotLearnt).all(|(place, _)| place.from.is_none()));
    assert_found(Mistake::ThresholdNotAdded, 3, Cause::BiasLeftOut);
}

#[test]
fn one_wrong_value_is_located_exactly_even_if_it_is_tiny_or_nan() {
    let (network, samples) = Cases::new(1).problem(&Architecture::new(2, &[3], 2), 4);
    let message = |index: usize, error: f64| {
        let spoilt = |network: &Network, rows: &Samples| {
            let mut gradient = plain::gradient(network, rows.inputs(), rows.targets()).1;
            gradient[index] += error;
            gradient
        };
        check_gradient(&network, &samples, spoilt).unwrap_err().to_string()
    };
    for error in [1e-8, f64::NAN, f64::INFINITY] {
        assert!(message(4, error).contains("layer 1, the weight from input 2 to unit 2"));
        assert!(message(8, error).contains("layer 1, the bias of unit 3"));
        assert!(message(15, error).contains("layer 2, the weight from unit 3 of layer 1 to unit 2"));
    }
}

#[test]
fn a_gradient_of_the_wrong_length_is_refused() {
    let (network, samples) = Cases::new(1).problem(&Architecture::new(2, &[3], 1), 4);
    let fault = check_gradient(&network, &samples, |_, _| vec![0.0; 9]);
    assert_eq!(fault, Err(Fault::Length { found: 9, expected: 13 }));
}
