//! Every version gives the same derivatives.

use autodiff::{Allowance, Burn, GradientStudy, TOLERANCE, central_differences, check_kernel};
use bp::{Activation, Algorithm, Architecture, Derivatives, Layout, Network, Precision, Samples, Simd};
use bp::{Training, plain};

use crate::cases::{Cases, assert_agrees, changed};

fn assert_exact_versions_agree(network: &Network, samples: &Samples, tolerance: f64) {
    let architecture = network.architecture();
    let (loss, burn) = Burn.gradient(network, samples.inputs(), samples.targets());
    let (plain_loss, plain) = plain::gradient(network, samples.inputs(), samples.targets());
    assert_agrees(&[plain_loss], &[loss], tolerance, architecture);
    assert_agrees(&plain, &burn, tolerance, architecture);
    for (simd, layout) in
        Simd::available().into_iter().flat_map(|simd| Layout::ALL.map(|layout| (simd, layout)))
    {
        let kernel = simd.gradient(network, samples, layout, Precision::F64).unwrap();
        assert_agrees(&kernel, &burn, tolerance, &(architecture, simd, layout));
        assert_agrees(&kernel, &plain, tolerance, &(architecture, simd, layout));
    }
}

fn assert_differences_agree(network: &Network, samples: &Samples) {
    let every_weight: Vec<usize> = (0..network.weights().len()).collect();
    let estimates = central_differences(network, samples, &every_weight);
    let estimates: Vec<f64> = estimates.into_iter().map(|estimate| estimate.unwrap_or(f64::NAN)).collect();
    let plain = plain::gradient(network, samples.inputs(), samples.targets()).1;
    assert_agrees(&estimates, &plain, 1e-6, network.architecture());
}

#[test]
fn the_plain_gradient_every_kernel_layout_and_burn_agree_on_random_networks() {
    for seed in 0..4 {
        let mut cases = Cases::new(seed);
        for architecture in cases.every_kind(19) {
            let rows = cases.count(70);
            let (network, samples) = cases.problem(&architecture, rows);
            assert_exact_versions_agree(&network, &samples, 1e-12);
        }
    }
}

#[test]
fn central_differences_agree_at_every_weight() {
    let mut cases = Cases::new(10);
    for architecture in cases.every_kind(3) {
        let (network, samples) = cases.problem(&architecture, 5);
        assert_differences_agree(&network, &samples);
    }
}

#[test]
fn every_version_agrees_with_net_inputs_of_800_either_way() {
    let mut cases = Cases::new(11);
    for architecture in cases.every_kind(3) {
        let (network, samples) = cases.problem(&architecture, 5);
        // Some units stay live, so that the gradient is not simply zero.
        let network = changed(&network, |place, weight| match (place.from, (place.layer + place.unit) % 3) {
            (None, 0) => 800.0,
            (None, 2) => -800.0,
            _ => weight,
        });
        assert_exact_versions_agree(&network, &samples, TOLERANCE);
        assert_differences_agree(&network, &samples);
    }
}

#[test]
fn the_jacobians_agree() {
    let mut cases = Cases::new(12);
    for architecture in cases.every_kind(4) {
        let (network, samples) = cases.problem(&architecture, 7);
        let plain = plain::jacobian(&network, samples.inputs());
        assert_agrees(&Burn.jacobian(&network, samples.inputs()), &plain, 1e-12, &architecture);
    }
}

#[test]
fn burn_gives_the_same_answers_on_more_rows_than_it_takes_at_once() {
    let (network, samples) = Cases::new(13).problem(&Architecture::new(2, &[600], 2), 1000);
    assert_exact_versions_agree(&network, &samples, 1e-12);
    let outputs = plain::outputs(&network, samples.inputs());
    assert_agrees(&Burn.outputs(&network, samples.inputs()), &outputs, 1e-12, &"outputs");
    let inputs = &samples.inputs()[..2 * 400];
    assert_agrees(&Burn.jacobian(&network, inputs), &plain::jacobian(&network, inputs), 1e-12, &"Jacobian");
}

#[test]
fn burn_reproduces_the_step_of_han_and_kamber() {
    let shape = Architecture::new(3, &[2], 1).with_activations(Activation::Sigmoid, Activation::Sigmoid);
    let weights = vec![0.2, 0.4, -0.5, -0.4, -0.3, 0.1, 0.2, 0.2, -0.3, -0.2, 0.1];
    let trace = Burn.trace(&Network::new(shape, weights).unwrap(), &[1.0, 0.0, 1.0], &[1.0]);
    let found = [
        trace.layers[0].net_inputs[0],
        trace.layers[1].outputs[0],
        0.2 - 0.9 * trace.gradient[0],
        0.1 - 0.9 * trace.layers[1].deltas[0],
    ];
    let published = [-0.7, 0.473_888_898_823_985_4, 0.192_147_894_231_110_06, 0.218_052_170_392_910_06];
    assert_agrees(&found, &published, 1e-14, &"Han and Kamber");
}

#[test]
fn the_check_of_a_run_and_the_study_pass_for_every_trainer_without_allowances() {
    let (network, samples) = Cases::new(14).problem(&Architecture::new(3, &[4, 2], 2), 300);
    for algorithm in Algorithm::ALL {
        let training = Training::new(algorithm);
        assert!(check_kernel(&network, &samples, &training).unwrap() <= 1e-12);
        let study = GradientStudy::of(&network, &samples, &training);
        assert_eq!((study.mismatch(), study.allowance), (None, Allowance::default()));
        assert_eq!(study.differences.checked, [16, 10, 6]);
        assert_eq!(study.jacobian.is_some(), matches!(algorithm, Algorithm::Trainlm | Algorithm::Trainbr));
    }
}
