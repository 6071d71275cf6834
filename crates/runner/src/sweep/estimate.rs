//! `--dry-run`: time, memory and disk, from a few epochs of a sample of the units.

use std::{
    fmt,
    time::{Duration, Instant},
};

use indicatif::{HumanBytes, HumanCount};

use super::{Dealer, Shard, run_unit};
use crate::{
    experiment::Config,
    plan::{Plan, Unit},
    survey::Survey,
    terminal::counted,
};

const SAMPLED_UNITS: usize = 8;
/// A unit's epochs are raised until they take this long.
const LONG_ENOUGH: Duration = Duration::from_millis(60);
/// The program, its libraries and the report.
const BASE_MEMORY: f64 = 40e6;

/// What a run would take.
pub(crate) struct Estimate {
    networks: u64,
    seconds: f64,
    threads: usize,
    /// Whether some networks may stop before their last epoch.
    is_upper_bound: bool,
    memory: f64,
    disk: f64,
}

impl Estimate {
    /// `reading` is how long the data took to load.
    pub(crate) fn measure(survey: &Survey, shard: Option<Shard>, reading: Duration) -> Self {
        let experiment = survey.experiment;
        // Units are sampled in proportion to their work, so the mean of their rates is the sweep's.
        let spacing = survey.work / SAMPLED_UNITS as f64;
        let (mut dealer, mut passed, mut rates) = (Dealer::new(shard), spacing / 2.0, Vec::new());
        let (mut networks, mut retraining, mut largest_task, mut memory, mut disk) =
            (0, 0.0, 0.0_f64, 0.0_f64, 0.0);
        for plan in survey.plans() {
            for unit in dealer.deal(&plan) {
                let work = plan.work(unit);
                let hits = ((passed + work) / spacing).floor() - (passed / spacing).floor();
                passed += work;
                if hits > 0.0 {
                    rates.extend(std::iter::repeat_n(seconds_of(&plan, unit) / work, hits as usize));
                }
                networks += (plan.bundles[unit.bundle].len() * experiment.repeats) as u64;
                largest_task = largest_task.max(work / plan.tasks(unit) as f64);
            }
            retraining += if shard.is_none() { retraining_work(&plan) } else { 0.0 };
            memory = memory.max(memory_of(&plan));
            disk += disk_of(&plan);
        }
        let threads = rayon::current_num_threads();
        let cores = threads.min(std::thread::available_parallelism().map_or(threads, usize::from)) as f64;
        let rate = rates.iter().sum::<f64>() / rates.len().max(1) as f64;
        let retraining_cores = cores.min((survey.symbols() * experiment.split.folds * experiment.top) as f64);
        let work = (survey.work / cores).max(largest_task) + retraining / retraining_cores;
        let may_stop = |config: &Config| {
            let training = &config.training;
            training.patience > 0 || training.goal > 0.0 || training.algorithm.uses_jacobian()
        };
        let data: usize = survey
            .dataset
            .series
            .iter()
            .map(|series| series.values.len() * (24 + 8 * series.columns.len()))
            .sum();
        Self {
            networks,
            seconds: reading.as_secs_f64() + rate * work + writing_seconds(disk),
            threads,
            is_upper_bound: experiment.grid.configs.iter().any(may_stop),
            memory: BASE_MEMORY + data as f64 + memory * threads as f64,
            disk,
        }
    }
}

/// One core's time for a unit whose networks all run to their last epoch.
fn seconds_of(plan: &Plan, unit: Unit) -> f64 {
    let one_core = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("one more thread can start");
    let timed = |limit: usize| {
        let began = Instant::now();
        let shorten = |job: &mut bp::Job| {
            let training = &mut job.training;
            // Patience keeps its validation pass, but never runs out.
            (training.epochs, training.goal) = (training.epochs.min(limit), 0.0);
            training.patience = if training.patience > 0 { usize::MAX } else { 0 };
        };
        let results = one_core.install(|| run_unit(plan, unit, shorten, &|_| ()));
        let trials = results.iter().flat_map(|(outcome, _)| &outcome.trials);
        (began.elapsed(), trials.map(|trial| trial.epochs as f64).sum::<f64>())
    };
    let limits = plan.bundles[unit.bundle].iter().map(|&config| plan.config(config).training.epochs);
    let (longest, all_epochs) =
        (limits.clone().max().unwrap_or(0), (limits.sum::<usize>() * plan.experiment.repeats) as f64);
    let fixed = timed(0).0.min(timed(0).0);
    let (mut limit, mut epochs_before) = (2, 0.0);
    loop {
        let (time, epochs) = timed(limit);
        let training = time.saturating_sub(fixed);
        if limit >= longest || training > LONG_ENOUGH.max(fixed * 3) || epochs == epochs_before {
            return fixed.as_secs_f64() + training.as_secs_f64() * all_epochs / epochs.max(1.0);
        }
        (limit, epochs_before) = (limit * 3, epochs);
    }
}

/// The winners are unknown, so each costs as much as the mean configuration, on more rows.
fn retraining_work(plan: &Plan) -> f64 {
    let experiment = plan.experiment;
    if !experiment.retrain {
        return 0.0;
    }
    let last = &plan.folds[plan.folds.len() - 1];
    let per_fold = plan.units_of(plan.folds.len() - 1).map(|unit| plan.work(unit)).sum::<f64>()
        / plan.configurations() as f64;
    let per_row = per_fold / last.training.range().len() as f64;
    let winners = |choices: usize| (choices * experiment.top).min(plan.configurations()) as f64;
    let rows: usize = plan.folds.iter().map(|fold| fold.before_test().range().len()).sum();
    let all_rows = experiment.split.all_rows(plan.series).range().len();
    per_row * (winners(experiment.groups.labels.len().max(1)) * rows as f64 + winners(1) * all_rows as f64)
}

fn test_forecasts(plan: &Plan) -> f64 {
    ((plan.series.values.len() - plan.folds[0].test.range().start) * plan.steps()) as f64
}

/// The most bytes that one thread holds for a symbol: a unit in training, or the test over the grid.
fn memory_of(plan: &Plan) -> f64 {
    let (rows, repeats) = (plan.series.values.len(), plan.experiment.repeats);
    let of_bundle = |bundle: &Vec<usize>| {
        let (architecture, training) = (plan.architecture(bundle[0]), &plan.config(bundle[0]).training);
        let kept = 16 * architecture.weight_count() + 32 * training.epochs.min(2_048);
        (bp::memory_per_network(&architecture, training, rows) + bundle.len() * repeats * kept) as f64
    };
    let unit =
        plan.bundles.iter().map(of_bundle).fold(0.0, f64::max) + 16.0 * repeats as f64 * test_forecasts(plan);
    unit.max(plan.configurations() as f64 * (8.0 * test_forecasts(plan) + 56.0 * repeats as f64 + 500.0))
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

/// Testing, formatting and hashing all grow with the bytes written.
fn writing_seconds(disk: f64) -> f64 {
    0.03 + disk / 60e6
}

impl fmt::Display for Estimate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = match self.seconds {
            seconds if seconds < 120.0 => format!("{seconds:.1} seconds"),
            seconds if seconds < 7_200.0 => format!("{:.1} minutes", seconds / 60.0),
            seconds if seconds < 172_800.0 => format!("{:.1} hours", seconds / 3_600.0),
            seconds => format!("{:.1} days", seconds / 86_400.0),
        };
        let threads = counted(self.threads as u64, "thread");
        writeln!(formatter, "networks  {}", HumanCount(self.networks))?;
        match self.is_upper_bound {
            true => writeln!(
                formatter,
                "time      at most {time} on {threads} (an upper bound: networks may stop early)"
            )?,
            false => writeln!(formatter, "time      about {time} on {threads}")?,
        }
        writeln!(formatter, "memory    about {}", HumanBytes(self.memory as u64))?;
        write!(formatter, "disk      about {}", HumanBytes(self.disk as u64))
    }
}
