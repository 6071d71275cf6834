//! What the trainers achieve, and that the kernel takes them along the same path as the plain version.

use std::iter::zip;

use bp::plain::{self, Plain};
use bp::{Algorithm, Architecture, Batch, Job, Loss, Network, Parameter, Precision, Samples, Training};

use crate::fixtures::{Random, assert_close, job, training};

#[test]
fn every_trainer_fits_xor() {
    let xor = [([0., 0.], [0.]), ([0., 1.], [1.]), ([1., 0.], [1.]), ([1., 1.], [0.])];
    for algorithm in Algorithm::ALL {
        // Four rows are no evidence for 17 weights: trainbr takes them for noise unless they are repeated.
        let samples =
            Samples::from_rows(xor.repeat(if algorithm == Algorithm::Trainbr { 8 } else { 1 })).unwrap();
        let training = training(algorithm, 5000, &[]);
        let training = training.clone().with(Parameter::LearningRate, 0.1).unwrap_or(training);
        let jobs: Vec<Job> = (0..8).map(|repeat| job(&samples, 4, repeat, &training)).collect();
        let errors: Vec<f64> =
            bp::train_many(&jobs, &samples, None).unwrap().iter().map(|trained| trained.train_mse).collect();
        assert!(errors.iter().any(|&mse| mse < 1e-3), "{algorithm}: {errors:?}");
    }
}

#[test]
fn the_kernel_follows_the_plain_version_under_every_trainer() {
    let mut random = Random::new(1);
    for algorithm in Algorithm::ALL {
        let batches = [Batch::Full, Batch::Samples(1), Batch::Samples(7), Batch::Samples(290)];
        for &batch in &batches[..if algorithm.default_batch().is_some() { 4 } else { 1 }] {
            for (hidden, outputs, momentum, decay) in [
                (&[5][..], 1, 0.0, 0.0),
                (&[7], 3, 0.6, 0.0),
                (&[6, 3], 2, 0.6, 0.01),
                (&[2], 6, 0.0, 0.01),
                (&[4, 2], 5, 0.6, 0.0),
            ] {
                let (samples, validation) =
                    (random.samples(300, 3, outputs, 0.2), random.samples(9, 3, outputs, 0.2));
                let mut training = training(algorithm, 5, &[]);
                for (parameter, value) in [(Parameter::Momentum, momentum), (Parameter::WeightDecay, decay)] {
                    training = training.clone().with(parameter, value).unwrap_or(training);
                }
                (training.batch, training.precision) = (batch, Precision::F64);
                let job = Job { start: random.network(&Architecture::new(3, hidden, outputs)), training };
                let expected =
                    bp::train_with(&mut Plain, &job, &samples, Some(&validation), &mut |_, _| {}).unwrap();
                let found = job.start.train(&job.training, &samples, Some(&validation)).unwrap();
                assert_close(found.network.weights(), expected.network.weights(), 1e-9, &job.training);
                assert_eq!((found.epochs, found.best_epoch), (5, expected.best_epoch));
                for (found, expected) in zip(found.curve, expected.curve) {
                    let errors = |point: bp::CurvePoint| [point.train_mse, point.validation_mse.unwrap()];
                    assert_close(&errors(found), &errors(expected), 1e-9, &job.training);
                }
            }
        }
    }
}

#[test]
fn rows_too_many_to_keep_their_outputs_follow_the_plain_version_too() {
    let samples = Random::new(2).samples(60_000, 2, 1, 0.2);
    let job = job(&samples, 4, 0, &training(Algorithm::Trainbr, 3, &[]));
    let expected = bp::train_with(&mut Plain, &job, &samples, None, &mut |_, _| {}).unwrap();
    let found = job.start.train(&job.training, &samples, None).unwrap();
    assert_eq!(found.epochs, 3);
    assert_close(found.network.weights(), expected.network.weights(), 1e-9, &job.training);
}

/// `JᵀJ/N + μI` is applied to the step here, where the trainer solves for it.
#[test]
fn a_marquardt_step_satisfies_its_equation() {
    let mut random = Random::new(2);
    for hidden in [1, 4, 13, 40] {
        let samples = random.samples(80, 4, 2, 0.1);
        let Job { start, training } =
            job(&samples, hidden, 0, &training(Algorithm::Trainlm, 1, &[(Parameter::Mu, 0.5)]));
        let end = start.train(&training, &samples, None).unwrap().network;
        let step: Vec<f64> = zip(end.weights(), start.weights()).map(|(end, start)| end - start).collect();
        let mut residual: Vec<f64> = step.iter().map(|step| 0.5 * step).collect();
        let misses = zip(samples.targets(), plain::outputs(&start, samples.inputs()))
            .map(|(target, output)| target - output);
        for (row, miss) in zip(plain::jacobian(&start, samples.inputs()).chunks(step.len()), misses) {
            let left = zip(row, &step).map(|(slope, step)| slope * step).sum::<f64>() - miss;
            zip(&mut residual, row).for_each(|(sum, slope)| *sum += slope * left / 160.0);
        }
        assert_close(&residual, &vec![0.0; step.len()], 1e-13, hidden);
    }
}

#[test]
fn trainlm_recovers_the_network_that_made_the_targets() {
    let mut random = Random::new(3);
    let teacher =
        Network::new(Architecture::new(2, &[2], 1), vec![2.0, -1.0, 0.5, 1.0, 3.0, -1.0, 1.5, -2.0, 0.3])
            .unwrap();
    let inputs = random.values(200, 2.0);
    let samples = Samples::new(inputs.clone(), plain::outputs(&teacher, &inputs), 2, 1).unwrap();
    let nearby =
        zip(teacher.weights(), random.values(9, 0.4)).map(|(weight, shift)| weight + shift).collect();
    let start = Network::new(teacher.architecture().clone(), nearby).unwrap();
    let trained = start
        .train(&training(Algorithm::Trainlm, 50, &[(Parameter::MinGradient, 1e-13)]), &samples, None)
        .unwrap();
    assert_close(trained.network.weights(), teacher.weights(), 1e-10, trained.stop);
}

#[test]
fn trainbr_does_not_learn_the_noise_that_trainlm_does() {
    let mut random = Random::new(4);
    let (noisy, clean) = (random.samples(60, 1, 1, 0.3), random.samples(500, 1, 1, 0.0));
    let [lm, br] = [Algorithm::Trainlm, Algorithm::Trainbr].map(|algorithm| {
        let Job { start, training } = job(&noisy, 20, 0, &training(algorithm, 200, &[]));
        start.train(&training, &noisy, None).unwrap().network.mse(&clean).unwrap()
    });
    // The noise has a variance of 0.03.
    assert!(br < 0.01 && 2.0 * br < lm, "trainbr {br}, trainlm {lm}");
}

#[test]
fn weight_decay_leads_every_trainer_to_the_same_ridge_solution() {
    // With x = ±1 and d = 3x + 1, the mean of E + λ/2 · Σ W² is least at (3, 1) / (1 + λ), for each output.
    let samples = Samples::from_rows([([-1.0], [-2.0, -2.0]), ([1.0], [4.0, 4.0])]).unwrap();
    let start = Network::new(Architecture::new(1, &[], 2), vec![0.1; 4]).unwrap();
    for algorithm in Algorithm::ALL.into_iter().filter(|&algorithm| algorithm != Algorithm::Trainbr) {
        let mut training = training(algorithm, 8000, &[(Parameter::WeightDecay, 0.25)]);
        training.batch = Batch::Full;
        let trained = start.train(&training, &samples, None).unwrap();
        // An adaptive rate keeps growing until it overshoots, so it only hovers near the minimum.
        let tolerance = if algorithm == Algorithm::BpAdaptive { 0.05 } else { 1e-3 };
        assert_close(trained.network.weights(), &[2.4, 0.8, 2.4, 0.8], tolerance, algorithm);
    }
}

/// With its input at zero, this network's output is its bias.
fn constant() -> Network {
    Network::new(Architecture::new(1, &[], 1), vec![0.0; 2]).unwrap()
}

#[test]
fn absolute_errors_find_the_median_where_squares_find_the_mean() {
    let samples =
        Samples::from_rows([1.0, 2.0, 3.0, 4.0, 40.0].repeat(60).into_iter().map(|target| ([0.0], [target])))
            .unwrap();
    for batch in [Batch::Samples(5), Batch::Samples(260), Batch::Full] {
        for (loss, expected) in [(Loss::Squared, 10.0), (Loss::Absolute, 3.0)] {
            let settings = [(Parameter::LearningRate, 0.5), (Parameter::FinalRate, 0.0)];
            let mut training = training(Algorithm::Bp, 200, &settings);
            (training.batch, training.loss) = (batch, loss);
            let bias = constant().train(&training, &samples, None).unwrap().network.weights()[1];
            assert_close(&[bias], &[expected], 1e-3, (batch, loss));
        }
    }
    let mut squares_only = training(Algorithm::Trainlm, 1, &[]);
    squares_only.loss = Loss::Absolute;
    assert_eq!(
        constant().train(&squares_only, &samples, None),
        Err(bp::Error::SquaresOnly(Algorithm::Trainlm))
    );
}

#[test]
fn a_falling_rate_follows_half_a_cosine() {
    // Far below its target, the bias moves by the rate in each epoch.
    let samples = Samples::from_rows([([0.0], [100.0])]).unwrap();
    let mut training =
        training(Algorithm::Bp, 4, &[(Parameter::LearningRate, 2.0), (Parameter::FinalRate, 0.5)]);
    training.loss = Loss::Absolute;
    let mut biases = vec![0.0];
    let job = Job { start: constant(), training };
    bp::train_with(&mut Plain, &job, &samples, None, &mut |_, weights| biases.push(weights[1])).unwrap();
    let rates = Vec::from_iter(biases.windows(2).map(|pair| pair[1] - pair[0]));
    assert_close(&rates, &[2.0, 1.5 + 0.125_f64.sqrt(), 1.5, 1.5 - 0.125_f64.sqrt()], 1e-12, "plain");
    let on_kernel = job.start.train(&job.training, &samples, None).unwrap();
    assert_close(&on_kernel.network.weights()[1..], &[6.5], 1e-6, "kernel");
}

#[test]
fn a_shuffle_keeps_each_row_whole_and_favours_no_order() {
    let mut orders = std::collections::BTreeMap::<String, usize>::new();
    for seed in 0..1200 {
        let mut samples = Samples::from_rows([1.0, 2.0, 3.0].map(|row| ([row, -row], [10.0 * row]))).unwrap();
        samples.shuffle(seed);
        assert!(
            zip(samples.inputs().chunks(2), samples.targets())
                .all(|(row, target)| row == [target / 10.0, -target / 10.0])
        );
        *orders.entry(format!("{:?}", samples.targets())).or_default() += 1;
    }
    assert!(orders.len() == 6 && orders.values().all(|count| (150..250).contains(count)), "{orders:?}");
}

#[test]
fn an_output_whose_targets_are_missing_teaches_nothing_and_the_others_learn_as_before() {
    // With no hidden layer, each output learns by itself.
    let whole = Random::new(5).samples(300, 3, 2, 0.1);
    let gapped = |keeps: fn(usize) -> bool| {
        let target =
            |(at, &target): (usize, &f64)| if at % 2 == 0 || keeps(at / 2) { target } else { f64::NAN };
        let targets = whole.targets().iter().enumerate().map(target).collect();
        Samples::with_gaps(whole.inputs().to_vec(), targets, 3, 2).unwrap()
    };
    let (samples, start) = (gapped(|row| row < 100), Random::new(6).network(&Architecture::new(3, &[], 2)));
    assert_eq!(samples.without_gaps().len(), 100);
    let second = Network::least_squares(&samples).weights()[4..].to_vec();
    let first = Network::least_squares(&whole).weights()[..4].to_vec();
    let falling = [(Parameter::LearningRate, 0.05), (Parameter::FinalRate, 0.0)];
    let batches = [1, 16, 256].map(|rows| {
        let mut training = training(Algorithm::Bp, 3000, &falling);
        training.batch = Batch::Samples(rows);
        training
    });
    for training in batches.into_iter().chain([Algorithm::Trainscg, Algorithm::Trainlm].map(Training::new)) {
        let trained = start.train(&training, &samples, None).unwrap();
        let expected = [&first[..], &second].concat();
        // A short last batch weighs its rows more, and those teach the first output alone.
        let from = if matches!(training.batch, Batch::Samples(2..)) { 4 } else { 0 };
        assert_close(&trained.network.weights()[from..], &expected[from..], 5e-3, &training);
    }
}
