//! A search on one table: some rows are held out to choose on, and the choice then learns from them too.

use bp::{Samples, Stop, Trained};
use features::Size;

use super::{
    predictor::Predictor,
    search::{Fitted, Regressor, expected_work, train},
};
use crate::{
    error::{Refusal, Result},
    observer::{Event, Observer},
    spec::{Config, Grid},
};

/// A [`Regressor`] that has been checked against a table.
#[derive(Debug)]
pub struct Holdout<'a> {
    regressor: &'a Regressor,
    grid: Grid,
    rows: Samples,
    held_out: usize,
}

impl Regressor {
    /// Plans a search on `rows`. The validation rows are drawn at random, unless some configuration has
    /// `shuffle` off: the rows are then taken to be in time order, and the last are held out.
    pub fn hold_out(&self, rows: Samples) -> Result<Holdout<'_>, Refusal> {
        let grid = self.check(&rows)?;
        let is_needed = grid.configs.len() > 1 || grid.configs[0].training.patience > 0;
        let asked = self.validation.of(rows.len()).max(usize::from(self.validation != Size::Count(0)));
        // With nothing to choose, retraining would only repeat the trial on more rows.
        let held_out = if is_needed || !self.retrain { asked } else { 0 };
        let refusal = |cause: String, help| Err(Refusal::new("split.validation", cause, help));
        if held_out == 0 && is_needed {
            let cause = "without validation rows, nothing can be chosen or stopped early".into();
            return refusal(cause, "hold some rows out, or give one configuration and patience = 0");
        }
        if held_out >= rows.len() {
            let all = words::counted(rows.len(), "sample");
            let cause = format!("holding out {held_out} of {all} leaves none to learn from");
            return refusal(cause, "give more rows, or hold fewer out");
        }
        Ok(Holdout { regressor: self, grid, rows, held_out })
    }
}

impl Holdout<'_> {
    /// What the events of [`Self::fit`] add up to.
    pub fn work(&self) -> f64 {
        let trials =
            self.grid.configs.iter().map(|config| self.work_of(config, self.rows.len() - self.held_out));
        trials.sum::<f64>() + self.retraining_work()
    }

    /// The choice is not known yet, so this is for the dearest.
    fn retraining_work(&self) -> f64 {
        let each = self.grid.configs.iter().map(|config| self.work_of(config, self.rows.len()));
        each.filter(|_| self.retrains()).fold(0.0, f64::max)
    }

    fn work_of(&self, config: &Config, rows: usize) -> f64 {
        let architecture = config.architecture((self.rows.input_count(), self.rows.output_count()));
        let (search, training) = config.work(&architecture, rows);
        self.regressor.repeats as f64 * (search + training)
    }

    fn retrains(&self) -> bool {
        self.regressor.retrain && self.held_out > 0
    }

    /// Trains, chooses and retrains, on the current rayon pool.
    pub fn fit(self, observer: &dyn Observer) -> Result<Fitted> {
        let (retrains, reserved) = (self.retrains(), self.retraining_work());
        let Self { regressor, grid, rows, held_out } = self;
        if held_out == 0 {
            return regressor.search(grid, &rows, None, observer);
        }
        let is_shuffled = grid.configs.iter().all(|config| config.recipe.shuffle);
        let (training, validation) = split(rows.clone(), held_out, is_shuffled.then_some(regressor.seed));
        let mut fitted = regressor.search(grid, &training, Some(&validation), observer)?;
        drop((training, validation));
        if retrains && let Some(predictor) = retrain(regressor, &fitted, &rows, reserved, observer)? {
            (fitted.predictor, fitted.rows_learnt) = (predictor, rows.len());
        }
        Ok(fitted)
    }
}

/// The training and the validation rows.
fn split(mut rows: Samples, held_out: usize, seed: Option<u64>) -> (Samples, Samples) {
    seed.into_iter().for_each(|seed| rows.shuffle(seed));
    let (kept, width, outputs) = (rows.len() - held_out, rows.input_count(), rows.output_count());
    let (mut inputs, mut targets) = rows.into_parts();
    let samples =
        |inputs, targets| Samples::new(inputs, targets, width, outputs).expect("each part has a row");
    let validation = samples(inputs.split_off(kept * width), targets.split_off(kept * outputs));
    (samples(inputs, targets), validation)
}

/// Trains each repeat of the choice on all `rows`, for as many epochs as were best in its trial. None if one diverges.
fn retrain(
    regressor: &Regressor,
    fitted: &Fitted,
    rows: &Samples,
    reserved: f64,
    observer: &dyn Observer,
) -> Result<Option<Predictor>> {
    let config = &fitted.grid.configs[fitted.ranking[0].config];
    let problem = regressor.problem(config, Some(&fitted.predictor.preprocessor), rows, None)?;
    let jobs = problem.retraining_jobs(config, regressor.seed, &fitted.starts, &fitted.repeats);
    let work = jobs.iter().map(|job| expected_work(job.start.architecture(), &job.training, rows.len()));
    observer.observe(Event::Skipped(reserved - work.sum::<f64>()));
    let survivor = |trained: Trained| (trained.stop != Stop::Diverged).then_some(trained.network);
    let networks: Option<_> = train(&problem, &jobs, observer)?.into_iter().map(survivor).collect();
    Ok(networks.map(|networks| Predictor { preprocessor: problem.preprocessor, networks }))
}
