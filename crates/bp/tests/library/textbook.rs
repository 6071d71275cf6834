//! Worked examples from two textbooks, recomputed to full precision.

#![expect(clippy::excessive_precision, reason = "the digits are those of the 50-digit computation")]

use bp::plain::{self, Plain};
use bp::{Activation, Algorithm, Architecture, Job, Layout, Network, Parameter, Precision, Samples, Simd};

use crate::fixtures::training;

fn assert_step(network: Network, samples: Samples, rate: f64, output: f64, expected: &[f64]) {
    let assert_exact = |found: &[f64], expected: &[f64]| {
        assert_eq!(found.len(), expected.len());
        let agree =
            std::iter::zip(found, expected).all(|(found, expected)| (found - expected).abs() <= 1e-14);
        assert!(agree, "{found:?} is not {expected:?}");
    };
    assert_exact(&plain::outputs(&network, samples.inputs()), &[output]);
    assert_exact(&network.simulate(samples.inputs()), &[output]);

    let mut job =
        Job { start: network, training: training(Algorithm::Bp, 1, &[(Parameter::LearningRate, rate)]) };
    job.training.precision = Precision::F64;
    assert_exact(job.start.train(&job.training, &samples, None).unwrap().network.weights(), expected);
    let plain = bp::train_with(&mut Plain, &job, &samples, None, &mut |_, _| {}).unwrap();
    assert_exact(plain.network.weights(), expected);
    for layout in Layout::ALL {
        let gradient = Simd::best().gradient(&job.start, &samples, layout, Precision::F64).unwrap();
        let stepped: Vec<f64> =
            job.start.weights().iter().zip(gradient).map(|(weight, slope)| weight - rate * slope).collect();
        assert_exact(&stepped, expected);
    }
}

/// Han and Kamber, Data Mining, 3rd edition, chapter 9.
#[test]
fn one_step_matches_han_and_kamber() {
    let architecture =
        Architecture::new(3, &[2], 1).with_activations(Activation::Sigmoid, Activation::Sigmoid);
    let start = vec![0.2, 0.4, -0.5, -0.4, -0.3, 0.1, 0.2, 0.2, -0.3, -0.2, 0.1];
    let expected = [
        &[0.19214789423111006, 0.4, -0.50785210576888994, -0.40785210576888994][..],
        &[-0.30588787655775209, 0.1, 0.19411212344224791, 0.19411212344224791],
        &[-0.26082884634154525, -0.1380250675070047, 0.21805217039291006],
    ];
    let samples = Samples::from_rows([([1.0, 0.0, 1.0], [1.0])]).unwrap();
    assert_step(
        Network::new(architecture, start).unwrap(),
        samples,
        0.9,
        0.47388889882398544,
        &expected.concat(),
    );
}

/// Hagan and others, Neural Network Design, chapter 11. Their rate of 0.1 is on an error without the ½.
#[test]
fn one_step_matches_hagan() {
    let start = vec![-0.27, -0.48, -0.41, -0.13, 0.09, -0.17, 0.48];
    let expected = [
        &[-0.26505490676920463, -0.47505490676920463, -0.41997219903504643, -0.13997219903504643][..],
        &[0.17089988748010125, -0.077155996499733393, 0.73216495061943912],
    ];
    let samples = Samples::from_rows([([1.0], [1.0 + std::f64::consts::FRAC_1_SQRT_2])]).unwrap();
    let network = Network::new(Architecture::new(1, &[2], 1), start).unwrap();
    assert_step(network, samples, 0.2, 0.44628202808935191, &expected.concat());
}
