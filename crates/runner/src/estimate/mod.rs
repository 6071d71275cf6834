//! `--dry-run`: time from short measurements on the costliest symbol; memory and disk from sizes.

mod timing;

use std::{fmt, time::Duration};

use forecast::{Batch, Plan, Pool, Shard, Unit};
use indicatif::HumanBytes;
use words::{count, counted};

use crate::{experiment::Experiment, survey::Survey};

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
    networks: usize,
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
    networks: usize,
    tasks: usize,
    work: f64,
    /// The work of the largest task, which no second thread can shorten.
    largest_task: f64,
    /// Over all symbols.
    rows: usize,
    disk: f64,
}

impl Estimate {
    /// `reading` is how long the data took to load.
    pub(crate) fn measure(survey: &Survey, plan: &Plan, shard: Option<Shard>, reading: Duration) -> Self {
        let (mut totals, symbols) = (Totals::default(), plan.pools.len());
        plan.share(shard).for_each(|(plan, units)| totals.add(survey.experiment, plan, &units));
        let longest = plan.pools.iter().max_by_key(|plan| (plan.networks(), rows_of(plan)));
        let longest = longest.expect("a survey has a symbol");
        let trainings = || survey.experiment.design.grid().configs.iter().map(|config| &config.training);
        let is_upper_bound = trainings().any(|training| training.patience > 0 || training.goal > 0.0);
        let swept = reading.as_secs_f64() + seconds_to_sweep(&totals, longest, is_upper_bound);
        let seconds = match shard {
            Some(_) => [swept; 2],
            None => seconds_to_conclude(symbols, &totals, longest)
                .map(|seconds| swept + seconds + SECONDS_PER_BYTE * totals.disk),
        };
        let data =
            survey.dataset.series.iter().map(|series| series.values.len() * (24 + 8 * series.columns.len()));
        let threads = rayon::current_num_threads();
        let concluding = if shard.is_none() { threads.min(symbols) } else { 0 };
        Self {
            networks: totals.networks,
            seconds,
            is_upper_bound,
            may_converge: trainings().any(|training| training.batch == Batch::Full),
            memory: BASE_MEMORY
                + MEMORY_PER_SYMBOL * survey.dataset.series.len() as f64
                + data.sum::<usize>() as f64
                + memory_to_train(longest)
                    * if longest.is_large() { 1 } else { threads.min(totals.tasks) } as f64
                + memory_to_conclude(longest) * concluding as f64,
            disk: totals.disk,
        }
    }
}

impl Totals {
    fn add(&mut self, experiment: &Experiment, plan: &Pool, units: &[Unit]) {
        for &unit in units {
            let (tasks, work) = (tasks_of(plan, unit), plan.work(unit));
            self.networks += unit.configs.len() * plan.design.spec().repeats;
            self.tasks += tasks;
            self.work += work;
            self.largest_task = self.largest_task.max(work / tasks as f64);
        }
        self.rows += rows_of(plan);
        self.disk += disk_of(experiment, plan);
    }
}

fn rows_of(plan: &Pool) -> usize {
    plan.symbols.iter().map(|symbol| symbol.series.values.len()).sum()
}

/// How many threads can share a unit.
fn tasks_of(plan: &Pool, Unit { fold, configs }: Unit) -> usize {
    let (training, rows) = (&plan.config(configs[0]).training, plan.training_rows(fold));
    let together = bp::networks_per_call(&plan.architecture(configs[0]), training, rows);
    (configs.len() * plan.design.spec().repeats).div_ceil(*together.end())
}

/// How many cores `tasks` keep busy.
fn cores_for(tasks: usize) -> usize {
    let cores = std::thread::available_parallelism().map_or(usize::MAX, usize::from);
    tasks.clamp(1, rayon::current_num_threads().min(cores))
}

/// The mean of a measurement made on `cores` at once, since busy cores slow one another down.
fn under_load(cores: usize, measure: impl Fn() -> f64 + Sync) -> f64 {
    let alone =
        || rayon::ThreadPoolBuilder::new().num_threads(1).build().map_or(0.0, |pool| pool.install(&measure));
    rayon::broadcast(|thread| if thread.index() < cores { alone() } else { 0.0 }).iter().sum::<f64>()
        / cores as f64
}

fn seconds_to_sweep(totals: &Totals, plan: &Pool, is_upper_bound: bool) -> f64 {
    let cores = cores_for(totals.tasks);
    let (even, largest) = (totals.work / cores as f64, totals.largest_task);
    // At worst, the largest task starts last.
    let work = if is_upper_bound { even + largest - largest / cores as f64 } else { even.max(largest) };
    work * under_load(cores, || timing::seconds_per_work(plan))
}

/// If the cheapest configuration wins, and if the costliest does.
fn seconds_to_conclude(symbols: usize, totals: &Totals, plan: &Pool) -> [f64; 2] {
    let fold = plan.folds.len() - 1;
    let alone = plan.bundles().flat_map(|configs| configs.chunks(1)).map(|configs| Unit { fold, configs });
    let mut by_work = Vec::from_iter(alone.map(|unit| (plan.work(unit), unit)));
    by_work.sort_by(|a, b| a.0.total_cmp(&b.0));
    let like_longest = totals.rows as f64 / rows_of(plan) as f64;
    let usual = by_work[by_work.len() / 2].1.configs[0];
    let testing = under_load(cores_for(symbols), || timing::seconds_to_test(plan, usual));
    [by_work[0].1, by_work[by_work.len() - 1].1].map(|winner| {
        let cores = cores_for(
            symbols * (plan.folds.len() + 1) * tasks_of(plan, winner) * plan.top().min(by_work.len()),
        );
        let retraining = plan.retrainings() * under_load(cores, || timing::seconds_of_unit(plan, winner));
        like_longest * (retraining / cores as f64 + testing / cores_for(symbols) as f64)
    })
}

fn test_forecasts(plan: &Pool) -> f64 {
    (timing::test_rows(plan) * plan.steps) as f64
}

/// The most bytes that one thread holds for a unit.
fn memory_to_train(plan: &Pool) -> f64 {
    let (rows, repeats) = (rows_of(plan), plan.design.spec().repeats);
    let of_bundle = |bundle: &[usize]| {
        let (architecture, training) = (plan.architecture(bundle[0]), &plan.config(bundle[0]).training);
        let kept = 24 * architecture.weight_count() + 32 * training.epochs.min(2_048);
        (bp::memory_per_network(&architecture, training, rows) + bundle.len() * repeats * kept) as f64
    };
    plan.bundles().map(of_bundle).fold(0.0, f64::max) + 16.0 * repeats as f64 * test_forecasts(plan)
}

/// Every configuration's test errors, and its outcome in one fold.
fn memory_to_conclude(plan: &Pool) -> f64 {
    plan.configs().count() as f64
        * (8.0 * test_forecasts(plan) + 56.0 * plan.design.spec().repeats as f64 + 500.0)
}

/// The bytes of a symbol's journal and results, which are on disk together at the end.
fn disk_of(experiment: &Experiment, plan: &Pool) -> f64 {
    let spec = plan.design.spec();
    let key = (plan.name().len() + 8 + 6 * experiment.swept.len()) as f64;
    let per_network = 24.0 + if experiment.writes_trials { key + 70.0 } else { 0.0 };
    let per_configuration = 4.0 * test_forecasts(plan) + (key + 100.0) * plan.folds.len() as f64;
    let weights = plan
        .configs()
        .take(plan.top())
        .map(|config| plan.architecture(config).weight_count() * spec.repeats)
        .sum::<usize>();
    let report =
        if plan.position < report::DETAILED_SYMBOLS { 300e3 } else { 0.0 } + 2e3 * plan.symbols.len() as f64;
    let forecasts = 150.0 * test_forecasts(plan) * (1 + plan.design.groups().len()) as f64;
    per_network * plan.networks() as f64
        + per_configuration * plan.configs().count() as f64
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
        let threads = counted(rayon::current_num_threads(), "thread");
        writeln!(formatter, "networks  {}", count(self.networks))?;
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
