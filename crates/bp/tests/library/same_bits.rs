//! A result depends on its own job and the samples, and on nothing else.

use bp::{Algorithm, Batch, Job, Parameter, Precision, Samples, Simd, Stop, Trained};

use crate::fixtures::{Random, training};

/// Many jobs for each of a few routines, which stop at different epochs. Some diverge.
fn mixed_jobs(seed: u64, count: usize) -> (Vec<Job>, Samples, Samples) {
    let mut random = Random::new(seed);
    let (inputs, outputs) = (random.count(1, 5), random.count(1, 2));
    let architecture = random.architecture(inputs, outputs);
    let mut job = || {
        let favoured = random.pick(&[Algorithm::Bp, Algorithm::BpAdaptive, Algorithm::Adam]);
        let any = random.pick(&Algorithm::ALL);
        let algorithm = random.pick(&[favoured, favoured, any]);
        let mut training =
            training(algorithm, random.count(0, if algorithm.uses_jacobian() { 2 } else { 9 }), &[]);
        for (parameter, values) in [
            (Parameter::LearningRate, [0.003, 0.02, 0.1, 1e30]),
            (Parameter::Momentum, [0.0, 0.0, 0.5, 0.9]),
            (Parameter::WeightDecay, [0.0, 0.0, 0.0, 0.01]),
        ] {
            training = training.clone().with(parameter, random.pick(&values)).unwrap_or(training);
        }
        if algorithm.default_batch().is_some() {
            training.batch =
                random.pick(&[Batch::Samples(1), Batch::Samples(1), Batch::Samples(6), Batch::Full]);
        }
        (training.patience, training.goal) = (random.count(0, 2), random.pick(&[0.0, 0.0, 0.2]));
        training.precision = random.pick(&Precision::ALL);
        Job { start: random.network(&architecture), training }
    };
    let jobs = (0..count).map(|_| job()).collect();
    (jobs, random.samples(45, inputs, outputs, 0.3), random.samples(11, inputs, outputs, 0.3))
}

/// Floats print with every bit, the sign of 0 included.
fn bits(results: &[Trained]) -> Vec<String> {
    results.iter().map(|trained| format!("{trained:?}")).collect()
}

#[test]
fn a_network_trains_the_same_alone_and_in_any_company() {
    let mut stops = Vec::new();
    for (seed, count) in [(1, 1500), (2, 200), (3, 200), (4, 200), (5, 30)] {
        let (jobs, samples, validation) = mixed_jobs(seed, count);
        let together = bp::train_many(&jobs, &samples, Some(&validation)).unwrap();
        for (job, together) in jobs.iter().zip(together) {
            stops.push(together.stop);
            let alone = job.start.train(&job.training, &samples, Some(&validation)).unwrap();
            assert_eq!(bits(&[alone]), bits(&[together]), "{:?}", job.training);
        }
    }
    assert!(
        [Stop::Epochs, Stop::Goal, Stop::Validation, Stop::Diverged].iter().all(|stop| stops.contains(stop))
    );
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    for seed in 10..22 {
        let (jobs, samples, validation) = mixed_jobs(seed, 40);
        let expected = bits(&bp::train_many(&jobs, &samples, Some(&validation)).unwrap());
        for simd in Simd::available() {
            let found = simd.train_many(&jobs, &samples, Some(&validation)).unwrap();
            assert_eq!(bits(&found), expected, "{} with seed {seed}", simd.name());
        }
    }
}

#[test]
fn a_simulated_row_ignores_its_neighbours_and_keeps_its_nan() {
    let mut random = Random::new(30);
    let as_bits = |values: Vec<f64>| values.into_iter().map(f64::to_bits).collect::<Vec<_>>();
    for _ in 0..40 {
        let architecture = random.architecture(3, 2);
        let (network, mut inputs) = (random.network(&architecture), random.values(3 * 150, 3.0));
        (inputs[3 * 7], inputs[3 * 20 + 1], inputs[3 * 149 + 2]) = (f64::NAN, f64::INFINITY, -f64::NAN);
        let one_by_one: Vec<f64> = inputs.chunks(3).flat_map(|row| network.simulate(row)).collect();
        assert!(one_by_one[2 * 7].is_nan() && one_by_one[2 * 8].is_finite(), "{architecture:?}");
        for simd in Simd::available() {
            assert_eq!(as_bits(simd.simulate(&network, &inputs)), as_bits(one_by_one.clone()));
        }
        assert!(network.simulate(&[]).is_empty());
    }
}
