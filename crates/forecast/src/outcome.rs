//! How a configuration did on the validation rows.

use std::cmp::Ordering;

use bp::{Network, Stop, Trained};
use serde::{Deserialize, Serialize};
use skill::moments::{average, rms, standard_deviation};

/// How one network's training went.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    /// How many it ran.
    pub epochs: usize,
    /// The epoch whose weights were kept.
    pub best_epoch: usize,
    /// What ended it.
    pub stop: Stop,
    /// In scaled units.
    pub train_mse: f64,
    /// In the data's own units.
    pub validation_mse: Option<f64>,
}

/// A configuration's trials.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// Its place in the grid, from 0.
    pub config: usize,
    /// The samples that it learnt from.
    pub train_rows: usize,
    /// Of each network, with its biases.
    pub weights: usize,
    /// One for each repeat.
    pub trials: Vec<Trial>,
    /// Of the repeats' mean prediction; none if one of them diverged, or without validation rows.
    pub validation_rmse: Option<f64>,
}

impl Outcome {
    /// Scores what `predict` makes of the validation rows against their `actual` values.
    pub(crate) fn new(
        config: usize,
        train_rows: usize,
        repeats: &[Trained],
        actual: &[f64],
        predict: impl Fn(&Network) -> Vec<f64>,
    ) -> Self {
        let rmse = |predicted: &[f64]| {
            (!actual.is_empty()).then(|| rms(actual.iter().zip(predicted).map(|(actual, own)| actual - own)))
        };
        let predictions: Vec<Option<Vec<f64>>> = repeats
            .iter()
            .map(|repeat| (repeat.stop != Stop::Diverged).then(|| predict(&repeat.network)))
            .collect();
        let trial = |(repeat, predicted): (&Trained, &Option<Vec<f64>>)| Trial {
            epochs: repeat.epochs,
            best_epoch: repeat.best_epoch,
            stop: repeat.stop,
            train_mse: repeat.train_mse,
            validation_mse: predicted.as_deref().and_then(rmse).map(|rmse| rmse * rmse),
        };
        let trials = repeats.iter().zip(&predictions).map(trial).collect();
        let predictions: Option<Vec<Vec<f64>>> = predictions.into_iter().collect();
        let weights = repeats[0].network.weights().len();
        Self {
            config,
            train_rows,
            weights,
            trials,
            validation_rmse: predictions.and_then(|all| rmse(&average(all))),
        }
    }

    /// Its entry in a ranking.
    pub fn candidate(&self) -> Candidate {
        Candidate { config: self.config, validation_rmse: self.validation_rmse }
    }

    /// One diverged repeat disqualifies a configuration.
    pub(crate) fn survivor(&self) -> Option<Candidate> {
        (self.diverged() == 0).then(|| self.candidate())
    }

    /// How many repeats diverged.
    pub fn diverged(&self) -> usize {
        self.trials.iter().filter(|trial| trial.stop == Stop::Diverged).count()
    }

    /// Each repeat's own validation RMSE.
    pub fn repeat_rmses(&self) -> Vec<f64> {
        self.trials.iter().filter_map(|trial| trial.validation_mse).map(f64::sqrt).collect()
    }

    /// The standard deviation of [`Self::repeat_rmses`].
    pub fn validation_spread(&self) -> Option<f64> {
        self.validation_rmse.and_then(|_| standard_deviation(&self.repeat_rmses()))
    }
}

/// All that selection sees of a configuration.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// Its place in the grid, from 0.
    pub config: usize,
    /// None if it diverged, or without validation rows, when all are chosen.
    pub validation_rmse: Option<f64>,
}

impl Candidate {
    /// Best first; a tie goes to the earlier configuration.
    pub(crate) fn rank(&self, other: &Self) -> Ordering {
        let error = |candidate: &Self| candidate.validation_rmse.unwrap_or(f64::INFINITY);
        error(self).total_cmp(&error(other)).then(self.config.cmp(&other.config))
    }
}
