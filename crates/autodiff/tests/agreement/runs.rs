//! Whole training runs on each gradient.

use autodiff::{Outcome, TwinRuns};
use bp::{Activation, Algorithm, Architecture, Batch, Job, Loss, Parameter, Training};

use crate::cases::Cases;

fn runs(activation: Activation, mut training: Training, epochs: usize) -> TwinRuns {
    let shape = Architecture::new(3, &[5, 3], 2).with_activations(activation, Activation::Linear);
    let (start, samples) = Cases::new(20).problem(&shape, 12);
    training.epochs = epochs;
    TwinRuns::of(&Job { start, training }, &samples).unwrap()
}

fn bp_at(rate: f64) -> Training {
    Training::new(Algorithm::Bp).with(Parameter::LearningRate, rate).unwrap()
}

#[test]
fn a_hundred_epochs_at_a_stable_rate_end_within_a_billionth() {
    for activation in Activation::ALL {
        for batch in [Batch::Samples(1), Batch::Samples(5), Batch::Full] {
            let mut training = bp_at(0.02).with(Parameter::Momentum, 0.5).unwrap();
            training.batch = batch;
            let runs = runs(activation, training, 100);
            let gaps = [runs.burn_gap, runs.kernel_gap, runs.loss_gap];
            assert!(gaps.iter().all(|gap| *gap <= 1e-9), "{gaps:?} for {activation:?}, {batch:?}");
            assert_eq!((runs.outcome, runs.curve.len()), (Outcome::Together, 101));
            assert!(runs.curve[100].burn_mse < runs.curve[0].burn_mse, "nothing was learnt");
        }
    }
}

#[test]
fn every_trainer_takes_the_same_first_steps_on_burn() {
    for algorithm in Algorithm::ALL {
        let runs = runs(Activation::Tanh, Training::new(algorithm), 5);
        assert!(runs.burn_gap <= 1e-8 && runs.kernel_gap <= 1e-8, "{algorithm}: {runs:?}");
        assert_eq!(runs.epochs, 5);
    }
}

#[test]
fn absolute_errors_and_a_falling_rate_take_the_same_steps_on_burn() {
    for algorithm in [Algorithm::Bp, Algorithm::Adam] {
        for batch in [Batch::Samples(1), Batch::Samples(5), Batch::Full] {
            let mut training = Training::new(algorithm).with(Parameter::FinalRate, 0.0).unwrap();
            (training.batch, training.loss) = (batch, Loss::Absolute);
            let runs = runs(Activation::Tanh, training, 30);
            assert!(runs.burn_gap <= 1e-9 && runs.kernel_gap <= 1e-9, "{algorithm}, {batch:?}: {runs:?}");
            assert!(runs.curve[30].burn_mse < runs.curve[0].burn_mse, "nothing was learnt");
        }
    }
}

#[test]
fn chaos_is_not_called_a_wrong_gradient() {
    let at_high_rates = [0.4, 0.45, 0.5, 0.55].map(|rate| runs(Activation::Tanh, bp_at(rate), 100));
    assert!(at_high_rates.iter().all(|runs| !matches!(runs.outcome, Outcome::Mismatch(..))));
    assert!(at_high_rates.iter().any(|runs| runs.outcome == Outcome::Chaotic && runs.burn_gap > 1e-3));
}

#[test]
fn divergence_is_not_called_a_wrong_gradient() {
    assert_eq!(runs(Activation::Linear, bp_at(50.0), 100).outcome, Outcome::Diverged);
    let still_finite = runs(Activation::Tanh, bp_at(2.0), 3);
    assert_eq!((still_finite.outcome, still_finite.epochs), (Outcome::Diverged, 3));
}

#[test]
fn a_long_curve_is_thinned_evenly() {
    let mut training = bp_at(0.02);
    training.batch = Batch::Full;
    let curve = runs(Activation::Sigmoid, training, 1100).curve;
    assert!(curve.iter().map(|point| point.epoch).eq((0..=1100).step_by(2)));
}
