//! The linear fit, on easy and on degenerate samples.

use std::iter::zip;

use bp::{Network, Samples, plain};

use crate::fixtures::{Random, assert_close};

#[test]
fn the_fit_leaves_no_gradient() {
    let mut random = Random::new(1);
    for _ in 0..40 {
        let (rows, inputs, outputs) = (random.count(1, 600), random.count(1, 45), random.count(1, 3));
        let samples = random.samples(rows, inputs, outputs, 0.5);
        let (_, gradient) =
            plain::gradient(&Network::least_squares(&samples), samples.inputs(), samples.targets());
        assert_close(&gradient, &vec![0.0; gradient.len()], 1e-11, (rows, inputs));
    }
}

#[test]
fn copies_of_an_input_share_its_weight_and_a_constant_gets_none() {
    let rows = Random::new(2).values(50, 1.0).into_iter().map(|x| ([x, 0.1, x, 0.0], [4.0 * x - 1.0]));
    let network = Network::least_squares(&Samples::from_rows(rows).unwrap());
    assert_close(network.weights(), &[2.0, 0.0, 2.0, 0.0, -1.0], 1e-5, "weights");
    assert_close(&network.simulate(&[0.5, 0.1, 0.5, 0.0]), &[1.0], 1e-12, "output");
}

#[test]
fn fewer_rows_than_inputs_are_fitted_exactly() {
    for rows in [1, 2, 7] {
        let samples = Random::new(3).samples(rows, 20, 2, 0.5);
        assert_close(
            &Network::least_squares(&samples).simulate(samples.inputs()),
            samples.targets(),
            1e-11,
            rows,
        );
    }
}

#[test]
fn units_and_offsets_do_not_matter() {
    let mut random = Random::new(4);
    for (unit, offset) in [(1e-200, 0.0), (1e200, 0.0), (1.0, 1e6)] {
        let points = zip(random.values(100, 1.0), random.values(100, 1.0));
        let samples =
            Samples::from_rows(points.map(|(x, y)| ([unit * x + offset, y], [3.0 * x - y]))).unwrap();
        let network = Network::least_squares(&samples);
        assert_close(&[network.weights()[0] * unit, network.weights()[1]], &[3.0, -1.0], 1e-9, unit);
    }
}
