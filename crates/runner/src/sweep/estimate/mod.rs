//! `--dry-run`: time from short measurements on the costliest symbol; memory and disk from sizes.

mod timing;

use std::{fmt, time::Duration};

use bp::Batch;
use indicatif::{HumanBytes, HumanCount};

pub(crate) use self::timing::timed;
use super::{Dealer, Shard};
use crate::{conclude::seconds_to_test, plan::Plan, survey::Survey, terminal::counted};

/// The program, its libraries and the report.
const BASE_MEMORY: f64 = 38e6;
/// A symbol's entries in the summary and the report.
const MEMORY_PER_SYMBOL: f64 = 8e3;
/// Formatting, hashing and syncing, for each byte of results and journal.
const SECONDS_PER_BYTE: f64 = 1e-8;
/// An upper bound allows for this much error in the measurements.
const MARGIN: f64 = 1.25;

/// What a run would take.
pub(crate) struct Estimate {
    networks: u64,
    /// If the cheapest configuration wins and is retrained, and if the costliest does.
    seconds: [f64; 2],
    /// Whether `patience` or `goal` may stop a network before its last epoch.
    is_upper_bound: bool,
    /// Whether a trainer may find that it has converged.
    may_converge: bool,
    memory: f64,
    disk: f64,
}

/// The sizes of a run, or of a shard's share.
#[derive(Default)]
struct Totals {
    networks: u64,
    tasks: usize,
    /// The work of the largest task, which no second thread can shorten.
    largest_task: f64,
    /// Over all symbols.
    rows: usize,
    disk: f64,
}

impl Estimate {
    /// `reading` is how long the data took to load.
    pub(crate) fn measure(survey: &Survey, shard: Option<Shard>, reading: Duration) -> Self {
        let (mut dealer, mut totals) = (Dealer::new(shard), Totals::default());
        let longest = survey
            .plans()
            .inspect(|plan| totals.add(plan, &mut dealer))
            .max_by_key(|plan| (plan.configurations(), plan.series.values.len()))
            .expect("a survey has a symbol");
        let trainings = || survey.experiment.grid.configs.iter().map(|config| &config.training);
        let is_upper_bound = trainings().any(|training| training.patience > 0 || training.goal > 0.0);
        let swept = reading.as_secs_f64() + seconds_to_sweep(survey, &totals, &longest, is_upper_bound);
        let seconds = match shard {
            Some(_) => [swept; 2],
            None => cheapest_and_costliest(&longest).map(|winner| {
                swept
                    + seconds_to_conclude(survey, &totals, &longest, winner)
                    + SECONDS_PER_BYTE * totals.disk
            }),
        };
        let data =
            survey.dataset.series.iter().map(|series| series.values.len() * (24 + 8 * series.columns.len()));
        let threads = rayon::current_num_threads();
        let concluding = if shard.is_none() { threads.min(survey.symbols()) } else { 0 };
        Self {
            networks: totals.networks,
            seconds,
            is_upper_bound,
            may_converge: trainings().any(|training| training.batch == Batch::Full),
            memory: BASE_MEMORY
                + MEMORY_PER_SYMBOL * survey.symbols() as f64
                + data.sum::<usize>() as f64
                + memory_to_train(&longest) * threads.min(totals.tasks) as f64
                + memory_to_conclude(&longest) * concluding as f64,
            disk: totals.disk,
        }
    }
}

impl Totals {
    fn add(&mut self, plan: &Plan, dealer: &mut Dealer) {
        for unit in dealer.deal(plan) {
            let configs = &plan.bundles[unit.bundle];
            let networks = configs.len() * plan.experiment.repeats;
            let tasks = plan.tasks_of(configs[0], networks, unit.fold);
            self.networks += networks as u64;
            self.tasks += tasks;
            self.largest_task = self.largest_task.max(plan.work(unit) / tasks as f64);
        }
        self.rows += plan.series.values.len();
        self.disk += disk_of(plan);
    }
}

/// How many cores `tasks` keep busy.
fn cores_for(tasks: usize) -> usize {
    let cores = std::thread::available_parallelism().map_or(usize::MAX, usize::from);
    tasks.clamp(1, rayon::current_num_threads().min(cores))
}

/// The mean of a measurement made on `cores` at once, since busy cores slow one another down.
fn under_load(cores: usize, measure: impl Fn() -> f64 + Sync) -> f64 {
    rayon::broadcast(|thread| if thread.index() < cores { measure() } else { 0.0 }).iter().sum::<f64>()
        / cores as f64
}

fn seconds_to_sweep(survey: &Survey, totals: &Totals, plan: &Plan, is_upper_bound: bool) -> f64 {
    let cores = cores_for(totals.tasks);
    let (even, largest) = (survey.work / cores as f64, totals.largest_task);
    // At worst, the largest task starts last.
    let work = if is_upper_bound { even + largest - largest / cores as f64 } else { even.max(largest) };
    work * under_load(cores, || timing::seconds_per_work(plan))
}

fn cheapest_and_costliest(plan: &Plan) -> [usize; 2] {
    let configs = || plan.bundles.iter().flatten().copied();
    let by_work = |a: &usize, b: &usize| plan.work_of_config(*a, 0).total_cmp(&plan.work_of_config(*b, 0));
    [configs().min_by(by_work), configs().max_by(by_work)].map(|config| config.expect("a plan has one"))
}

fn seconds_to_conclude(survey: &Survey, totals: &Totals, plan: &Plan, winner: usize) -> f64 {
    let tasks =
        plan.tasks_of(winner, plan.experiment.repeats, 0) * plan.experiment.top.min(plan.configurations());
    let cores = cores_for(survey.symbols() * plan.folds.len() * tasks);
    let retraining = under_load(cores, || timing::seconds_to_retrain(plan, winner));
    let testing = under_load(cores_for(survey.symbols()), || seconds_to_test(plan, winner));
    let symbols = totals.rows as f64 / plan.series.values.len() as f64;
    // The last symbol's final model is trained after all else.
    let last = if plan.experiment.retrain { retraining / cores_for(tasks) as f64 } else { 0.0 };
    let shared = (symbols * plan.retrainings() * retraining - last * cores_for(tasks) as f64) / cores as f64;
    shared + last + symbols * testing / cores_for(survey.symbols()) as f64
}

fn test_forecasts(plan: &Plan) -> f64 {
    ((plan.series.values.len() - plan.folds[0].test.range().start) * plan.steps()) as f64
}

/// The most bytes that one thread holds for a unit.
fn memory_to_train(plan: &Plan) -> f64 {
    let (rows, repeats) = (plan.series.values.len(), plan.experiment.repeats);
    let of_bundle = |bundle: &Vec<usize>| {
        let (architecture, training) = (plan.architecture(bundle[0]), &plan.config(bundle[0]).training);
        let kept = 24 * architecture.weight_count() + 32 * training.epochs.min(2_048);
        (bp::memory_per_network(&architecture, training, rows) + bundle.len() * repeats * kept) as f64
    };
    plan.bundles.iter().map(of_bundle).fold(0.0, f64::max) + 16.0 * repeats as f64 * test_forecasts(plan)
}

/// Every configuration's test errors, and its outcome in one fold.
fn memory_to_conclude(plan: &Plan) -> f64 {
    plan.configurations() as f64
        * (8.0 * test_forecasts(plan) + 56.0 * plan.experiment.repeats as f64 + 500.0)
}

/// The bytes of a symbol's journal and results, which are on disk together at the end.
fn disk_of(plan: &Plan) -> f64 {
    let experiment = plan.experiment;
    let key = (plan.series.symbol.len() + 8 + 6 * experiment.grid.swept_keys.len()) as f64;
    let per_network = 24.0 + if experiment.writes_trials { key + 70.0 } else { 0.0 };
    let per_configuration = 4.0 * test_forecasts(plan) + (key + 100.0) * plan.folds.len() as f64;
    let weights = plan.architecture(plan.bundles[0][0]).weight_count() * experiment.repeats * experiment.top;
    let report = if plan.number < report::DETAILED_SYMBOLS { 300e3 } else { 2e3 };
    let forecasts = 150.0 * test_forecasts(plan) * (1 + experiment.groups.labels.len()) as f64;
    per_network * plan.networks() as f64
        + per_configuration * plan.configurations() as f64
        + forecasts
        + 28.0 * weights as f64
        + report
}

fn time(seconds: f64) -> String {
    match seconds {
        ..120.0 => format!("{seconds:.1} seconds"),
        ..7_200.0 => format!("{:.1} minutes", seconds / 60.0),
        ..172_800.0 => format!("{:.1} hours", seconds / 3_600.0),
        _ => format!("{:.1} days", seconds / 86_400.0),
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [least, most] = self.seconds;
        let threads = counted(rayon::current_num_threads() as u64, "thread");
        writeln!(formatter, "networks  {}", HumanCount(self.networks))?;
        if self.is_upper_bound {
            let time = time(MARGIN * most.max(least));
            writeln!(
                formatter,
                "time      at most {time} on {threads} (an upper bound: networks may stop early)"
            )?;
        } else {
            // Nearer the cheap end: without early stopping, large networks overfit and seldom win.
            writeln!(formatter, "time      about {} on {threads}", time(least + (most - least) / 4.0))?;
            if most > 1.3 * least {
                writeln!(
                    formatter,
                    "          {} to {}, by which configuration wins",
                    time(least),
                    time(most)
                )?;
            }
            if self.may_converge {
                writeln!(formatter, "          less if networks converge before their last epoch")?;
            }
        }
        writeln!(formatter, "memory    about {}", HumanBytes(self.memory as u64))?;
        write!(formatter, "disk      about {}", HumanBytes(self.disk as u64))
    }
}
