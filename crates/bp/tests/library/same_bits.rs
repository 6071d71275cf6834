//! A result depends on its own job and the samples, and on nothing else.

use bp::{
    Activation, Algorithm, Architecture, Batch, Init, Job, Loss, Network, Parameter, Precision, Samples,
    Simd, Stop, Trained,
};

use crate::fixtures::{Random, job, training};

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
            (Parameter::FinalRate, [1.0, 1.0, 0.0, 0.3]),
        ] {
            training = training.clone().with(parameter, random.pick(&values)).unwrap_or(training);
        }
        if algorithm.default_batch().is_some() {
            training.batch =
                random.pick(&[Batch::Samples(1), Batch::Samples(1), Batch::Samples(6), Batch::Full]);
            training.loss = random.pick(&[Loss::Squared, Loss::Squared, Loss::Absolute]);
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

/// Wide enough that a lone network has its units in the lanes, long enough for several blocks and flushes, and
/// with so many jobs that some change places as the others stop.
#[test]
fn wide_networks_train_the_same_alone_in_company_and_on_every_instruction_set() {
    let mut random = Random::new(40);
    for case in 0..48 {
        let (inputs, outputs) = (random.pick(&[3, 17, 32]), random.pick(&[1, 1, 3, 18]));
        let hidden = random.pick(&[&[][..], &[5], &[16], &[32], &[37], &[20, 9], &[18, 1]]);
        let architecture = Architecture::new(inputs, hidden, outputs)
            .with_activations(random.pick(&Activation::ALL), Activation::Linear);
        let rows = random.count(301, 700);
        let (samples, validation) =
            (random.samples(rows, inputs, outputs, 0.3), random.samples(9, inputs, outputs, 0.3));
        let algorithm = [Algorithm::Bp, Algorithm::BpAdaptive, Algorithm::Adam][case % 3];
        let mut training = training(algorithm, 1, &[(Parameter::LearningRate, 1e-3)]);
        for parameter in [Parameter::Momentum, Parameter::WeightDecay] {
            training = training.clone().with(parameter, random.pick(&[0.0, 0.5])).unwrap_or(training);
        }
        training.batch = Batch::Samples([1, 1, 5, 16, 50, 110, 300, 1000][case % 8]);
        training.precision = random.pick(&Precision::ALL);
        let job = |number: usize| {
            training.epochs =
                if number.is_multiple_of(15) { 3 } else { 1 + usize::from(number.is_multiple_of(3)) };
            Job {
                start: Network::random(&architecture, Init::Xavier, &samples, 1, number as u64),
                training: training.clone(),
            }
        };
        let jobs: Vec<Job> = (0..16).map(job).collect();
        let expected = bits(&bp::train_many(&jobs, &samples, Some(&validation)).unwrap());
        for simd in Simd::available() {
            // Emulated multiply-adds are too slow for a company.
            for count in if simd.name() == "sse2" { &[1][..] } else { &[1, 16] } {
                let found = simd.train_many(&jobs[..*count], &samples, Some(&validation)).unwrap();
                assert!(
                    bits(&found) == expected[..*count],
                    "{count} on {}: {architecture:?}, {training:?}",
                    simd.name()
                );
            }
        }
    }
}

#[test]
fn every_instruction_set_solves_large_normal_equations_to_the_same_bits() {
    let mut random = Random::new(41);
    for (inputs, hidden, outputs) in [(11, 13, 1), (5, 3, 9), (2, 6, 4)] {
        let samples = random.samples(530, inputs, outputs, 0.3);
        let jobs = [job(&samples, hidden, 0, &training(Algorithm::Trainbr, 2, &[]))];
        let on = |simd: Simd| bits(&simd.train_many(&jobs, &samples, None).unwrap());
        assert!(Simd::available().into_iter().all(|simd| on(simd) == on(Simd::best())), "{hidden} units");
    }
}

#[test]
fn rows_too_many_to_keep_packed_give_the_same_error() {
    let mut random = Random::new(40);
    let samples = random.samples(53_001, 20, 1, 0.3);
    for simd in Simd::available() {
        // A full-batch trainer packs the rows for good; before a mini-batch's first epoch they only stream by.
        let jobs = [Algorithm::Traingd, Algorithm::Adam]
            .map(|algorithm| job(&samples, 2, 0, &training(algorithm, 0, &[])));
        let results = jobs.map(|job| simd.train_many(&[job], &samples, None).unwrap().remove(0));
        assert_eq!(results[0].curve, results[1].curve, "{}", simd.name());
        assert!((results[0].train_mse / results[0].curve[0].train_mse - 1.0).abs() < 1e-5);
    }
}

/// Threads share the packed samples while they overlap.
#[test]
fn a_network_trains_the_same_beside_other_threads_on_its_samples() {
    let (jobs, samples, validation) = mixed_jobs(6, 200);
    let train = || bits(&bp::train_many(&jobs, &samples, Some(&validation)).unwrap());
    let expected = train();
    std::thread::scope(|scope| {
        for thread in [(); 3].map(|()| scope.spawn(train)) {
            assert!(thread.join().unwrap() == expected);
        }
    });
}
