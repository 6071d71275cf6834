//! Rounding raises no false alarm, and hides no fault.

use autodiff::{GradientStudy, TOLERANCE, central_differences, check_gradient, check_kernel};
use bp::{Activation, Algorithm, Architecture, Init, Network, Samples, Training, plain};

use crate::cases::{Cases, changed};

fn assert_no_alarm(network: &Network, samples: &Samples) {
    for algorithm in [Algorithm::Bp, Algorithm::Adam, Algorithm::Traingd] {
        let gap = check_kernel(network, samples, &Training::new(algorithm));
        assert!(gap.is_ok_and(|gap| gap <= TOLERANCE), "{gap:?} in {:?}", network.architecture());
    }
}

fn assert_a_small_fault_is_found(network: &Network, samples: &Samples) {
    let too_large = |network: &Network, rows: &Samples| {
        plain::gradient(network, rows.inputs(), rows.targets()).1.iter().map(|value| value * 1.0001).collect()
    };
    assert!(check_gradient(network, samples, too_large).is_err());
}

fn relu_network(inputs: usize, weights: Vec<f64>) -> Network {
    Network::new(
        Architecture::new(inputs, &[1], 1).with_activations(Activation::Relu, Activation::Linear),
        weights,
    )
    .unwrap()
}

#[test]
fn a_relu_exactly_on_its_kink_is_skipped_by_central_differences_alone() {
    let network = relu_network(2, vec![1.0, -1.0, 0.0, 0.5, 0.25]);
    let samples = Samples::from_rows([([1.0, 1.0], [1.0])]).unwrap();
    assert_no_alarm(&network, &samples);
    let estimates = central_differences(&network, &samples, &[0, 1, 2, 3, 4]);
    assert_eq!(estimates[..4], [None, None, None, Some(0.0)]);
    assert!((estimates[4].unwrap() + 0.75).abs() <= 1e-9);
    let study = GradientStudy::of(&network, &samples, &Training::new(Algorithm::Bp));
    assert_eq!((study.mismatch(), study.differences.skipped), (None, 3));
}

#[test]
fn a_relu_within_rounding_of_its_kink_raises_no_alarm() {
    // Each net input is 0 but for rounding, whose sign depends on the order of the sum.
    for tenths in 1..40 {
        let x = f64::from(tenths) / 10.0;
        let network = relu_network(3, vec![0.1, 0.2, 0.7, -x, 0.5, 0.25]);
        let on_kink = ([x, x, x], [1.0]);
        for rows in [vec![on_kink], vec![on_kink, ([9.0, 9.0, 9.0], [0.0])]] {
            let samples = Samples::from_rows(rows).unwrap();
            assert_no_alarm(&network, &samples);
            assert_a_small_fault_is_found(&network, &samples);
        }
    }
}

#[test]
fn a_relu_fed_by_a_saturated_sigmoid_raises_no_alarm() {
    // The hidden output is 4e-18 by hand and 0 on burn, so the output unit is on opposite sides of its kink.
    let shape = Architecture::new(1, &[1], 1).with_activations(Activation::Sigmoid, Activation::Relu);
    let network = Network::new(shape, vec![-40.0, 0.0, 1.0, 0.0]).unwrap();
    let samples = Samples::from_rows([([1.0], [1.0]), ([0.0], [1.0])]).unwrap();
    assert_no_alarm(&network, &samples);
    let study = GradientStudy::of(&network, &samples, &Training::new(Algorithm::Bp));
    assert_eq!((study.mismatch(), study.allowance.rows_on_kinks), (None, 1));
}

#[test]
fn the_deepest_networks_raise_no_alarm_and_hide_no_fault() {
    for (activation, init) in Activation::ALL.into_iter().flat_map(|a| Init::ALL.map(|init| (a, init))) {
        let shape = Architecture::new(5, &[24; bp::MAX_HIDDEN_LAYERS], 3);
        let shape = shape.with_activations(activation, Activation::Linear);
        let (_, samples) = Cases::new(2).problem(&shape, 9);
        let network = Network::random(&shape, init, &samples, 1, 0);
        assert_no_alarm(&network, &samples);
        assert_a_small_fault_is_found(&network, &samples);
    }
}

#[test]
fn large_weights_raise_no_alarm() {
    let mut cases = Cases::new(3);
    for architecture in cases.every_kind(8) {
        let (network, samples) = cases.problem(&architecture, 40);
        for size in [30.0, 800.0] {
            assert_no_alarm(&changed(&network, |_, weight| weight * size), &samples);
        }
    }
}

#[test]
fn a_gradient_that_overflows_is_a_mismatch() {
    let network = relu_network(1, vec![1e200, 0.0, 1e200, 0.0]);
    let samples = Samples::from_rows([([1.0], [1.0])]).unwrap();
    let training = Training::new(Algorithm::Bp);
    assert!(check_kernel(&network, &samples, &training).is_err());
    assert!(GradientStudy::of(&network, &samples, &training).mismatch().is_some());
}
