//! What a comparison will cost, and what is cut to keep it short. The costs come from a fixed model, not
//! from the clock, so that every machine compares the same rows and epochs.

use std::{collections::BTreeSet, fmt, time::Duration};

use autodiff::GradientStudy;
use bp::{Algorithm, Architecture, Batch, Training};
use indicatif::HumanDuration;
use words::counted;

use super::{
    case::{Case, Size, Subject},
    timing,
};

/// All training runs together get about this many seconds of one core.
const RUN_SECONDS: f64 = 40.0;
const TIMING_SECONDS: f64 = 8.0;
/// Rows are cut down to this before any epochs are.
const FEWEST_ROWS: usize = 48;
const FEWEST_EPOCHS: usize = 5;
const MOST_TIMED_NETWORKS: usize = 8;
/// Every timed network is timed in these ways, besides its own.
const TIMED_BATCHES: [Batch; 3] = [Batch::Samples(1), Batch::Samples(32), Batch::Full];

pub(super) struct Budget<'a> {
    subject: &'a Subject<'a>,
    /// The seconds for one case's runs.
    share: f64,
    /// Each network to time, with a way to train it.
    pub(super) timed: Vec<(&'a Case<'a>, Training)>,
    pub(super) timed_rows: usize,
    untimed_networks: usize,
}

impl<'a> Budget<'a> {
    /// With `is_full`, nothing is cut.
    pub(super) fn new(subject: &'a Subject, is_full: bool) -> Self {
        let slack = if is_full { f64::INFINITY } else { 1.0 };
        let networks: BTreeSet<&Architecture> = subject.cases.iter().map(|case| &case.architecture).collect();
        let spacing = if is_full { 1 } else { networks.len().div_ceil(MOST_TIMED_NETWORKS) };
        let chosen: BTreeSet<&Architecture> = networks.iter().copied().step_by(spacing).collect();
        let (mut timed, mut seen) = (Vec::new(), BTreeSet::new());
        for case in subject.cases.iter().filter(|case| chosen.contains(&case.architecture)) {
            let own = (case.training.algorithm, case.training.batch);
            for (algorithm, batch) in
                TIMED_BATCHES.map(|batch| (Algorithm::Bp, batch)).into_iter().chain([own])
            {
                let is_new = seen.insert((&case.architecture, algorithm, batch.size(subject.rows)));
                timed.extend(is_new.then(|| (case, timing::training(algorithm, batch))));
            }
        }
        let timed_rows =
            most_rows(subject.rows, |rows| all_timing_seconds(&timed, rows) <= slack * TIMING_SECONDS);
        let share = slack * RUN_SECONDS / subject.cases.len() as f64;
        Self { subject, share, timed, timed_rows, untimed_networks: networks.len() - chosen.len() }
    }

    pub(super) fn size(&self, case: &Case) -> Size {
        let epoch = |rows| epoch_seconds(&case.architecture, case.training, rows);
        let rows =
            most_rows(self.subject.rows, |rows| epoch(rows) * case.training.epochs as f64 <= self.share);
        let affordable = (self.share / epoch(rows)) as usize;
        Size { rows, epochs: case.training.epochs.min(affordable.max(FEWEST_EPOCHS)) }
    }

    pub(super) fn seconds_of(&self, case: &Case) -> f64 {
        let Size { rows, epochs } = self.size(case);
        let runs = epochs as f64 * epoch_seconds(&case.architecture, case.training, rows);
        runs + gradient_seconds(&case.architecture, self.subject.rows)
    }

    pub(super) fn seconds(&self) -> f64 {
        let cases: f64 = self.subject.cases.iter().map(|case| self.seconds_of(case)).sum();
        cases + all_timing_seconds(&self.timed, self.timed_rows)
    }
}

impl fmt::Display for Budget<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Subject { cases, rows, .. } = self.subject;
        let cost =
            |budget: &Budget| HumanDuration(Duration::from_secs_f64(budget.seconds().clamp(1.0, 1e15)));
        let configurations = counted(cases.len(), "configuration");
        writeln!(formatter, "Comparing {configurations}: about {} of one core's time.", cost(self))?;
        let is_cut = |case: &&Case| self.size(case) != Size { rows: *rows, epochs: case.training.epochs };
        let cut: Vec<Size> = cases.iter().filter(is_cut).map(|case| self.size(case)).collect();
        let mut cuts = Vec::new();
        if let Some(least) = cut.iter().min_by_key(|size| (size.epochs, size.rows)) {
            let (epochs, rows) = (counted(least.epochs, "epoch"), counted(least.rows, "row"));
            cuts.push(format!(
                "training is cut in {}, to as little as {epochs} on {rows}",
                counted(cut.len(), "configuration")
            ));
        }
        cuts.extend(
            (self.timed_rows < *rows)
                .then(|| format!("epochs are timed on {}", counted(self.timed_rows, "row"))),
        );
        let untimed = counted(self.untimed_networks, "network shape");
        cuts.extend((self.untimed_networks > 0).then(|| format!("the timings leave out {untimed}")));
        if cuts.is_empty() {
            return Ok(());
        }
        writeln!(formatter, "To keep it that short:\n  {}", cuts.join("\n  "))?;
        writeln!(
            formatter,
            "With --full nothing is cut, and it takes about {}.",
            cost(&Self::new(self.subject, true))
        )
    }
}

/// All `rows` if they fit, and else the most that do among the doublings of [`FEWEST_ROWS`].
fn most_rows(rows: usize, fits: impl Fn(usize) -> bool) -> usize {
    if fits(rows) {
        return rows;
    }
    let doublings = std::iter::successors(Some(FEWEST_ROWS), |fewer| Some(2 * fewer));
    doublings.take_while(|&fewer| fits(fewer)).last().unwrap_or(FEWEST_ROWS).min(rows)
}

/// burn's fixed cost for one gradient, however few the rows.
fn call_seconds(architecture: &Architecture) -> f64 {
    60e-6 * architecture.layers().count() as f64 + 20e-9 * architecture.weight_count() as f64
}

/// One row's gradient on burn, on the kernel, and twice by the plain version.
fn row_seconds(architecture: &Architecture) -> f64 {
    let per_layer =
        |layer: bp::Layer| 500e-9 + 150e-9 * layer.units as f64 + 6e-9 * layer.weights().len() as f64;
    architecture.layers().map(per_layer).sum()
}

/// One epoch of all four runs.
fn epoch_seconds(architecture: &Architecture, training: &Training, rows: usize) -> f64 {
    let calls = rows.div_ceil(training.batch.size(rows)) as f64;
    let pass = calls * call_seconds(architecture) + rows as f64 * row_seconds(architecture);
    let (weights, outputs) = (architecture.weight_count() as f64, architecture.outputs as f64);
    match training.algorithm {
        Algorithm::Trainscg => 2.0 * pass,
        algorithm if algorithm.uses_jacobian() => {
            (2.0 + 3.0 * outputs) * pass + 0.5e-9 * weights * weights * (rows as f64 * outputs + weights)
        }
        _ => pass,
    }
}

/// The gradients at the start, most of it central differences, and those checked along the runs.
fn gradient_seconds(architecture: &Architecture, rows: usize) -> f64 {
    let passes = architecture.weight_count().min(GradientStudy::SAMPLED_WEIGHTS) as f64;
    let sampled = rows.min(GradientStudy::SAMPLED_ROWS) as f64 * row_seconds(architecture);
    passes * (1.5 * call_seconds(architecture) + sampled) + 2.0 * rows as f64 * row_seconds(architecture)
}

pub(super) fn timing_seconds(architecture: &Architecture, training: &Training, rows: usize) -> f64 {
    0.02 + (timing::EPOCHS + 1) as f64 * epoch_seconds(architecture, training, rows)
}

fn all_timing_seconds(timed: &[(&Case, Training)], rows: usize) -> f64 {
    timed.iter().map(|(case, training)| timing_seconds(&case.architecture, training, rows)).sum()
}
