//! Short measurements of the real code, scaled up to all its epochs.

use std::time::Instant;

use bp::{Job, Trained};

use crate::{
    plan::{Plan, Unit},
    sweep::{Workbench, run_unit},
};

const SAMPLED_UNITS: u32 = 16;
/// No further unit is sampled after this many seconds.
const BUDGET: f64 = 2.0;
/// Epochs are raised until they take this many seconds: few, so that some try is not interrupted.
const LONG_ENOUGH: f64 = 0.001;

/// The least seconds that `task` takes, since a cold cache or another program can only add to them,
/// and its result. The quicker it is, the more often it is tried.
pub(crate) fn timed<T>(mut task: impl FnMut() -> T) -> (f64, T) {
    let (first, mut least, mut tries) = (Instant::now(), f64::INFINITY, 0);
    loop {
        let began = Instant::now();
        let result = std::hint::black_box(task());
        (least, tries) = (least.min(began.elapsed().as_secs_f64()), tries + 1);
        if tries == 8 || first.elapsed().as_secs_f64() > if tries < 3 { 0.2 } else { 0.04 } {
            return (least, result);
        }
    }
}

/// One thread's seconds for a unit of work. Units are sampled in proportion to their work, so the
/// mean of their rates is the sweep's.
pub(super) fn seconds_per_work(plan: &Plan) -> f64 {
    let total: f64 = plan.units().map(|unit| plan.work(unit)).sum();
    let (began, mut rates) = (Instant::now(), Vec::<(Unit, f64)>::new());
    // With the bits reversed, the places are evenly spread wherever the sampling stops.
    let places =
        (0..SAMPLED_UNITS).map(|sample| f64::from(sample.reverse_bits()) / (f64::from(u32::MAX) + 1.0));
    for place in places.map(|place| (place + 0.5 + 0.5 / f64::from(SAMPLED_UNITS)).fract()) {
        let mut left = place * total;
        let is_there = |unit: &Unit| {
            left -= plan.work(*unit);
            left <= 0.0
        };
        let unit = plan.units().find(is_there).expect("the place is within the total");
        let known = rates.iter().find(|(other, _)| other.bundle == unit.bundle).map(|&(_, rate)| rate);
        if known.is_some() || rates.is_empty() || began.elapsed().as_secs_f64() < BUDGET {
            rates.push((unit, known.unwrap_or_else(|| seconds_of_unit(plan, unit) / plan.work(unit))));
        }
    }
    rates.iter().map(|(_, rate)| rate).sum::<f64>() / rates.len() as f64
}

fn seconds_of_unit(plan: &Plan, unit: Unit) -> f64 {
    let (mut training, mut trained) = (0.0, Vec::new());
    run_unit(plan, unit, |bench, jobs| {
        (training, trained) = seconds_to_train(bench, jobs);
        trained.clone()
    });
    training + timed(|| run_unit(plan, unit, |_, _| trained.clone())).0
}

/// One thread's seconds to retrain `config` on as many rows as the last fold trains on.
pub(super) fn seconds_to_retrain(plan: &Plan, config: usize) -> f64 {
    let rows = &plan.folds[plan.folds.len() - 1].training;
    let (preparing, bench) = timed(|| Workbench::on_rows(plan, config, rows));
    let Some(bench) = bench else { return 0.0 };
    let jobs: Vec<Job> = bench.jobs(config).collect();
    // The trial's samples are made again too.
    2.0 * preparing + seconds_to_train(&bench, &jobs).0
}

/// The seconds for all `jobs` to run to their last epoch, from the first epochs of their first task.
/// With them comes a network for each job, which is as costly to score as the real one.
fn seconds_to_train(bench: &Workbench, jobs: &[Job]) -> (f64, Vec<Trained>) {
    let Job { start, training } = &jobs[0];
    let size = *bp::networks_per_call(start.architecture(), training, bench.training.len()).end();
    let mut task = jobs[..size.min(jobs.len())].to_vec();
    let mut train_for = |epochs: usize| {
        for Job { training, .. } in &mut task {
            (training.epochs, training.goal) = (epochs, 0.0);
            // Patience keeps its validation pass, but never runs out.
            training.patience = if training.patience > 0 { usize::MAX } else { 0 };
        }
        timed(|| bench.train(&task, |_| ()))
    };
    let all_epochs: f64 = jobs.iter().map(|job| job.training.epochs as f64).sum();
    let (fixed, untrained) = train_for(0);
    let mut limit = 2;
    let per_epoch = loop {
        let (seconds, trained) = train_for(limit);
        let epochs: usize = trained.iter().map(|network| network.epochs).sum();
        let is_enough = seconds - fixed > LONG_ENOUGH.max(fixed) || (limit * jobs.len()) as f64 >= all_epochs;
        if is_enough || trained.iter().all(|network| network.epochs < limit) {
            break (seconds - fixed).max(0.0) / epochs.max(1) as f64;
        }
        limit *= 3;
    };
    let seconds = fixed * jobs.len() as f64 / untrained.len() as f64 + per_epoch * all_epochs;
    (seconds, untrained.into_iter().cycle().take(jobs.len()).collect())
}
