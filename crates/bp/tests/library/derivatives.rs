//! The plain version against finite differences and libm, and the kernel against the plain version.

use std::iter::zip;

use bp::plain::{self, Plain};
use bp::{
    Activation, Algorithm, Architecture, Batch, Derivatives, Layout, Network, Parameter, Precision, Samples,
    Simd,
};

use crate::fixtures::{Random, assert_close, training};

fn cases(seed: u64, count: usize) -> impl Iterator<Item = (Network, Samples)> {
    let mut random = Random::new(seed);
    (0..count).map(move |_| {
        let (inputs, outputs, most_rows) =
            (random.count(1, 13), random.count(1, 4), random.pick(&[5, 70, 300]));
        let (architecture, rows) = (random.architecture(inputs, outputs), random.count(1, most_rows));
        (random.network(&architecture), random.samples(rows, inputs, outputs, 0.5))
    })
}

fn tolerance(precision: Precision) -> f64 {
    if precision == Precision::F64 { 1e-12 } else { 2e-5 }
}

fn assert_kernel_gradients_match(network: &Network, samples: &Samples, precision: Precision) {
    let (_, expected) = plain::gradient(network, samples.inputs(), samples.targets());
    for layout in Layout::ALL {
        let found = Simd::best().gradient(network, samples, layout, precision).unwrap();
        assert_close(&found, &expected, tolerance(precision), (layout, precision, network.architecture()));
    }
    for (algorithm, setting, batch) in [
        (Algorithm::Bp, Parameter::Momentum, 1),
        (Algorithm::Bp, Parameter::WeightDecay, 1),
        (Algorithm::Bp, Parameter::Momentum, 21),
        (Algorithm::Adam, Parameter::WeightDecay, 260),
    ] {
        let mut training = training(algorithm, 1, &[(setting, 0.5)]);
        (training.batch, training.precision) = (Batch::Samples(batch), precision);
        for found in Simd::best().gradients(network, samples, &training).unwrap() {
            assert_close(&found, &expected, tolerance(precision), (&training, network.architecture()));
        }
    }
}

fn assert_normal_equations_match(network: &Network, samples: &Samples) {
    let size = network.weights().len();
    let (mut matrix, mut vector) = (vec![0.0; size * size], vec![0.0; size]);
    let misses = zip(samples.targets(), plain::outputs(network, samples.inputs()))
        .map(|(target, output)| target - output);
    for (row, miss) in zip(plain::jacobian(network, samples.inputs()).chunks(size), misses) {
        for (index, slope) in row.iter().enumerate() {
            vector[index] += slope * miss;
            zip(&mut matrix[index * size..], row).for_each(|(sum, other)| *sum += slope * other);
        }
    }
    for precision in Precision::ALL {
        let found = Simd::best().normal_equations(network, samples, precision).unwrap();
        assert_close(&found.matrix(), &matrix, tolerance(precision), network.architecture());
        assert_close(found.vector(), &vector, tolerance(precision), network.architecture());
    }
}

#[test]
fn the_plain_gradient_matches_central_differences() {
    for (network, samples) in cases(1, 25) {
        let loss = |index: usize, shift: f64| {
            let mut weights = network.weights().to_vec();
            weights[index] += shift;
            let shifted = Network::new(network.architecture().clone(), weights).unwrap();
            Plain.loss(&shifted, samples.inputs(), samples.targets())
        };
        let (value, gradient) = plain::gradient(&network, samples.inputs(), samples.targets());
        let differences: Vec<f64> =
            (0..gradient.len()).map(|index| (loss(index, 1e-7) - loss(index, -1e-7)) / 2e-7).collect();
        assert_close(&gradient, &differences, 1e-6, network.architecture());
        assert_close(&[value], &[loss(0, 0.0)], 1e-13, "the loss");
    }
}

#[test]
fn a_gradient_alone_gives_the_jacobian() {
    struct OnlyGradient;
    impl Derivatives for OnlyGradient {
        fn gradient(&mut self, network: &Network, inputs: &[f64], targets: &[f64]) -> (f64, Vec<f64>) {
            plain::gradient(network, inputs, targets)
        }
    }
    for (network, samples) in cases(2, 20) {
        let derived = OnlyGradient.jacobian(&network, samples.inputs());
        assert_close(&derived, &plain::jacobian(&network, samples.inputs()), 1e-13, network.architecture());
    }
}

#[test]
fn every_layout_gives_the_plain_gradient() {
    for (network, samples) in cases(3, 150) {
        for precision in Precision::ALL {
            assert_kernel_gradients_match(&network, &samples, precision);
        }
    }
}

/// Wide layers take other register tiles, and more than one panel of the normal equations.
#[test]
fn wide_networks_give_the_plain_derivatives_on_every_instruction_set() {
    let mut random = Random::new(8);
    for (inputs, hidden, outputs) in [
        (23, &[13][..], 1),
        (21, &[4], 3),
        (2, &[22, 7], 2),
        (40, &[], 5),
        (3, &[32], 1),
        (16, &[17], 1),
        (2, &[12, 11], 1),
        (32, &[2], 33),
    ] {
        let network = random.network(&Architecture::new(inputs, hidden, outputs));
        let samples = random.samples(550, inputs, outputs, 0.5);
        assert_normal_equations_match(&network, &samples);
        for precision in Precision::ALL {
            assert_kernel_gradients_match(&network, &samples, precision);
            let derivatives = |simd: Simd| {
                let gradients =
                    Layout::ALL.map(|layout| simd.gradient(&network, &samples, layout, precision).unwrap());
                (gradients, simd.normal_equations(&network, &samples, precision).unwrap().matrix())
            };
            let best = derivatives(Simd::best());
            assert!(Simd::available().into_iter().all(|simd| derivatives(simd) == best), "{hidden:?}");
        }
    }
}

#[test]
fn saturated_units_give_the_plain_gradient() {
    let mut random = Random::new(4);
    for (network, samples) in cases(4, 60) {
        let mut weights = network.weights().to_vec();
        for layer in network.architecture().layers() {
            if matches!(layer.activation, Activation::Sigmoid | Activation::Tanh) {
                for unit in weights[layer.weights()].chunks_mut(layer.weights_per_unit()) {
                    unit[layer.inputs] += random.pick(&[-800.0, 0.0, 800.0]);
                }
            }
        }
        let saturated = Network::new(network.architecture().clone(), weights).unwrap();
        assert_kernel_gradients_match(&saturated, &samples, Precision::F64);
    }
}

#[test]
fn the_normal_equations_are_those_of_the_plain_jacobian() {
    for (network, samples) in cases(5, 40) {
        assert_normal_equations_match(&network, &samples);
    }
}

/// With more linear outputs than units below them, the outputs are turned; also if their weights lack a direction.
#[test]
fn many_outputs_give_the_normal_equations_of_the_plain_jacobian() {
    let mut random = Random::new(9);
    for hidden in [&[][..], &[1], &[3], &[9], &[2, 4]] {
        let (architecture, samples) = (Architecture::new(3, hidden, 7), random.samples(40, 3, 7, 0.5));
        let (network, layer) = (random.network(&architecture), architecture.layers().last().unwrap());
        let with_outputs = |weight: f64| {
            let mut weights = network.weights().to_vec();
            weights[layer.weights()].fill(weight);
            Network::new(architecture.clone(), weights).unwrap()
        };
        for network in [with_outputs(0.0), with_outputs(0.3), network] {
            assert_normal_equations_match(&network, &samples);
        }
    }
}

#[test]
fn simulate_gives_the_plain_outputs() {
    for (network, samples) in cases(6, 60) {
        let expected = plain::outputs(&network, samples.inputs());
        assert_close(&network.simulate(samples.inputs()), &expected, 1e-14, network.architecture());
    }
}

#[test]
fn activations_are_as_accurate_as_libm() {
    let mut random = Random::new(7);
    let inputs = [1e-9, 1.0, 5.0, 40.0, 900.0].map(|bound| random.values(4000, bound)).concat();
    for activation in Activation::ALL {
        let architecture = Architecture::new(1, &[], 1).with_activations(activation, activation);
        let outputs = Network::new(architecture, vec![1.0, 0.0]).unwrap().simulate(&inputs);
        for (&input, found) in zip(&inputs, outputs) {
            let expected = activation.apply(input);
            let allowed = 1e-15 * expected.abs() + 1e-20;
            assert!(
                (found - expected).abs() <= allowed,
                "{activation:?}({input}) is {found}, not {expected}"
            );
        }
    }
}
