//! Training one unit of work, and what is kept of it.

use bp::{Job, Stop, Trained};
use serde::{Deserialize, Serialize};
use skill::Forecasts;

use super::{Workbench, sealed::Sealed};
use crate::{
    model::{Forecaster, mean},
    plan::{Plan, Unit},
    select::Standing,
};

/// How one network's training went.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Trial {
    pub(crate) epochs: usize,
    pub(crate) best_epoch: usize,
    pub(crate) stop: Stop,
    /// In scaled units.
    pub(crate) train_mse: f64,
    /// In the series' units.
    pub(crate) validation_mse: Option<f64>,
}

/// A configuration's test errors in one fold, before retraining.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TestErrors {
    pub(crate) rmse: f64,
    /// For the test over the whole grid.
    pub(crate) compact: Vec<f32>,
}

/// How one configuration did in one fold.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub(crate) config: usize,
    pub(crate) train_rows: usize,
    pub(crate) trials: Vec<Trial>,
    /// Of the repeats' mean forecast; none if one of them diverged, or without validation rows.
    pub(crate) validation_rmse: Option<f64>,
    /// None if a repeat diverged.
    pub(crate) test: Option<Sealed<TestErrors>>,
}

impl Outcome {
    pub(crate) fn standing(&self) -> Standing {
        Standing { config: self.config, validation_rmse: self.validation_rmse }
    }

    /// One diverged repeat disqualifies a configuration.
    pub(crate) fn survivor(&self) -> Option<Standing> {
        (self.diverged() == 0).then(|| self.standing())
    }

    pub(crate) fn diverged(&self) -> usize {
        self.trials.iter().filter(|trial| trial.stop == Stop::Diverged).count()
    }

    /// Each repeat's own validation RMSE.
    pub(crate) fn repeat_rmses(&self) -> Vec<f64> {
        self.trials.iter().filter_map(|trial| trial.validation_mse).map(f64::sqrt).collect()
    }

    /// The standard deviation of [`Self::repeat_rmses`].
    pub(crate) fn validation_spread(&self) -> Option<f64> {
        self.validation_rmse.and_then(|_| standard_deviation(&self.repeat_rmses()))
    }
}

/// Of a sample; none for fewer than two values.
pub(crate) fn standard_deviation(values: &[f64]) -> Option<f64> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares = values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>();
    (values.len() > 1).then(|| (squares / (count - 1.0)).sqrt())
}

/// Has `train` train every repeat of a unit's configurations, and scores them.
/// A fold with no complete window gives nothing.
pub(crate) fn run_unit(
    plan: &Plan,
    unit: Unit,
    train: impl FnOnce(&Workbench, &[Job]) -> Vec<Trained>,
) -> Vec<(Outcome, Vec<Trained>)> {
    let (configs, fold, repeats) =
        (&plan.bundles[unit.bundle], &plan.folds[unit.fold], plan.experiment.repeats);
    let Some(bench) = Workbench::on_fold(plan, configs[0], fold) else { return Vec::new() };
    let jobs: Vec<Job> = configs.iter().flat_map(|&config| bench.jobs(config)).collect();
    let mut trained = train(&bench, &jobs).into_iter();
    let steps = bench.adapter.features.steps;
    let judge = Judge {
        series: &plan.series.values,
        validation: bench.adapter.forecaster(&bench.inputs, fold.validation.origins(steps)),
        test: bench.adapter.forecaster(&bench.inputs, fold.test_origins(steps)),
        train_rows: bench.training.len(),
    };
    let outcome = |&config: &usize| {
        let repeats: Vec<Trained> = trained.by_ref().take(repeats).collect();
        (judge.outcome(config, &repeats), repeats)
    };
    configs.iter().map(outcome).collect()
}

struct Judge<'a> {
    series: &'a [f64],
    validation: Forecaster<'a>,
    test: Forecaster<'a>,
    train_rows: usize,
}

impl Judge<'_> {
    fn outcome(&self, config: usize, repeats: &[Trained]) -> Outcome {
        let rmse =
            |forecasts: &Forecasts| (!forecasts.values.is_empty()).then(|| forecasts.rmse(self.series));
        let forecast = |repeat: &Trained| {
            (repeat.stop != Stop::Diverged).then(|| self.validation.forecast(Some(&repeat.network)))
        };
        let forecasts: Vec<Option<Forecasts>> = repeats.iter().map(forecast).collect();
        let trial = |(repeat, forecasts): (&Trained, &Option<Forecasts>)| Trial {
            epochs: repeat.epochs,
            best_epoch: repeat.best_epoch,
            stop: repeat.stop,
            train_mse: repeat.train_mse,
            validation_mse: forecasts.as_ref().and_then(rmse).map(|rmse| rmse * rmse),
        };
        let trials = repeats.iter().zip(&forecasts).map(trial).collect();
        let forecasts: Option<Vec<Forecasts>> = forecasts.into_iter().collect();
        Outcome {
            config,
            train_rows: self.train_rows,
            trials,
            validation_rmse: forecasts.as_ref().and_then(|forecasts| rmse(&mean(forecasts))),
            test: forecasts.map(|_| Sealed::new(self.test_errors(repeats))),
        }
    }

    fn test_errors(&self, repeats: &[Trained]) -> TestErrors {
        let forecasts =
            mean(&repeats.iter().map(|repeat| self.test.forecast(Some(&repeat.network))).collect::<Vec<_>>());
        TestErrors {
            rmse: forecasts.rmse(self.series),
            compact: skill::compact_errors(self.series, &forecasts),
        }
    }
}
