//! Why training stops, and which weights it returns.

use bp::{Algorithm, Batch, Job, Parameter, Samples, Stop, Trained, Training};

use crate::fixtures::{Random, job, training};

fn samples() -> Samples {
    Random::new(1).samples(40, 2, 1, 0.3)
}

fn run(training: &Training, validation: Option<&Samples>) -> Trained {
    job(&samples(), 3, 0, training).start.train(training, &samples(), validation).unwrap()
}

fn with_epochs(training: &Training, epochs: usize) -> Training {
    let mut training = training.clone();
    (training.epochs, training.goal) = (epochs, 0.0);
    training
}

/// The validation targets are the network's own outputs after two epochs, so no other epoch can be the best.
#[track_caller]
fn assert_returns_the_best_epoch(mut training: Training, patience: usize, stop: Stop) -> Trained {
    let early = run(&with_epochs(&training, 2), None);
    let inputs = Random::new(2).values(40, 1.0);
    let validation = Samples::new(inputs.clone(), early.network.simulate(&inputs), 2, 1).unwrap();
    training.patience = patience;
    let trained = run(&training, Some(&validation));
    assert_eq!((trained.stop, trained.best_epoch), (stop, 2), "{training:?}");
    assert!(trained.epochs > 2, "{training:?}");
    assert_eq!(trained.network, early.network);
    assert_eq!(trained.train_mse, early.network.mse(&samples()).unwrap());
    trained
}

#[test]
fn the_best_weights_come_back_at_the_epoch_limit() {
    for algorithm in Algorithm::ALL {
        assert_eq!(assert_returns_the_best_epoch(training(algorithm, 7, &[]), 100, Stop::Epochs).epochs, 7);
    }
}

#[test]
fn the_best_weights_come_back_when_patience_runs_out() {
    for algorithm in Algorithm::ALL {
        assert_eq!(
            assert_returns_the_best_epoch(training(algorithm, 100, &[]), 4, Stop::Validation).epochs,
            6
        );
    }
}

#[test]
fn the_best_weights_come_back_at_the_goal() {
    for algorithm in Algorithm::ALL {
        let mut training = training(algorithm, 100, &[]);
        training.goal = run(&with_epochs(&training, 30), None).train_mse;
        assert_returns_the_best_epoch(training, 1000, Stop::Goal);
    }
}

#[test]
fn the_best_weights_come_back_when_the_gradient_vanishes() {
    for algorithm in [Algorithm::Traingdx, Algorithm::Trainrp, Algorithm::Trainscg, Algorithm::Trainlm] {
        let training = training(algorithm, 5000, &[(Parameter::MinGradient, 3e-3)]);
        assert_returns_the_best_epoch(training, 5000, Stop::Gradient);
    }
}

#[test]
fn the_best_weights_come_back_when_mu_passes_its_limit() {
    let training = training(Algorithm::Trainbr, 5000, &[(Parameter::MinGradient, 0.0)]);
    assert_returns_the_best_epoch(training, 5000, Stop::Mu);
}

#[test]
fn the_best_weights_come_back_after_divergence() {
    for batch in [Batch::Samples(1), Batch::Samples(16), Batch::Full] {
        // A rate that only grows must end badly.
        let settings =
            [(Parameter::RateIncrease, 3.0), (Parameter::RateDecrease, 1.0), (Parameter::Momentum, 0.5)];
        let mut training = training(Algorithm::BpAdaptive, 1000, &settings);
        training.batch = batch;
        assert_returns_the_best_epoch(training.clone(), 1000, Stop::Diverged);
        let unvalidated = run(&training, None);
        assert_eq!((unvalidated.stop, unvalidated.best_epoch), (Stop::Diverged, unvalidated.epochs));
        assert!(unvalidated.network.weights().iter().all(|weight| weight.is_finite()));
    }
}

#[test]
fn the_goal_stops_training_at_the_first_epoch_whose_true_error_meets_it() {
    for batch in [Batch::Samples(1), Batch::Samples(8), Batch::Full] {
        let mut training = training(Algorithm::Bp, 500, &[(Parameter::LearningRate, 0.05)]);
        training.batch = batch;
        let errors: Vec<f64> =
            (0..=12).map(|epochs| run(&with_epochs(&training, epochs), None).train_mse).collect();
        for goal in [errors[0], errors[1], errors[12]] {
            training.goal = goal;
            let trained = run(&training, None);
            assert_eq!(
                (trained.stop, Some(trained.epochs)),
                (Stop::Goal, errors.iter().position(|&mse| mse <= goal))
            );
        }
    }
}

#[test]
fn no_epochs_return_the_start_and_no_patience_ignores_validation() {
    for algorithm in Algorithm::ALL {
        let mut training = training(algorithm, 0, &[]);
        let untrained = run(&training, None);
        assert_eq!(untrained.network, job(&samples(), 3, 0, &training).start);
        assert_eq!((untrained.epochs, untrained.stop, untrained.curve.len()), (0, Stop::Epochs, 1));

        (training.epochs, training.patience) = (5, 0);
        let trained = run(&training, Some(&samples()));
        assert_eq!(trained, run(&training, None));
        assert_eq!((trained.best_epoch, trained.curve[5].validation_mse), (5, None));
    }
}

#[test]
fn a_long_curve_is_thinned_evenly_and_keeps_both_ends() {
    let epochs: Vec<usize> =
        run(&training(Algorithm::Bp, 9001, &[]), None).curve.iter().map(|point| point.epoch).collect();
    assert_eq!(epochs, (0..=9000).step_by(8).chain([9001]).collect::<Vec<_>>());
}

#[test]
fn progress_adds_up_to_the_epochs_of_each_job() {
    let (samples, validation) = (samples(), Random::new(3).samples(10, 2, 1, 0.3));
    let jobs: Vec<Job> =
        Algorithm::ALL.map(|algorithm| job(&samples, 3, 0, &training(algorithm, 40, &[]))).into();
    let mut epochs = vec![0; jobs.len()];
    let results =
        bp::train_many_with(&jobs, &samples, Some(&validation), &mut |job, done| epochs[job] += done)
            .unwrap();
    assert_eq!(epochs, results.iter().map(|trained| trained.epochs).collect::<Vec<_>>());
}
