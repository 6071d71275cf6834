//! How far the sweep is: a bar on a terminal, and a line now and then in a log.

use std::{
    sync::{Mutex, Once},
    time::{Duration, Instant},
};

use forecast::{Event, Grid, Observer};
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use crate::terminal::say;

/// The bar counts in these shares of the whole, since work may pass any integer.
const STEPS: f64 = 1e15;
const LOG_INTERVAL: Duration = Duration::from_secs(30);

pub(crate) struct Progress {
    bar: ProgressBar,
    steps_per_work: f64,
    last_line: Mutex<Instant>,
}

impl Progress {
    pub(crate) fn new(work: f64) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {elapsed} gone, {eta} left ");
        let bar = ProgressBar::new(STEPS as u64).with_style(style.expect("the template is valid"));
        Self {
            bar: bar.with_finish(ProgressFinish::AndClear),
            steps_per_work: STEPS / work,
            last_line: Instant::now().into(),
        }
    }

    pub(crate) fn advance(&self, work: f64) {
        self.bar.inc((work * self.steps_per_work) as u64);
    }

    /// Says how far it is where no bar can be drawn.
    pub(crate) fn log(&self) {
        let mut last_line = self.last_line.lock().expect("no thread panics");
        if self.bar.is_hidden() && last_line.elapsed() > LOG_INTERVAL {
            *last_line = Instant::now();
            let share = (self.bar.position() as f64 / self.bar.length().unwrap_or(1).max(1) as f64).min(0.99);
            // The bar's own estimate follows the last seconds, and jumps about from line to line.
            let left = Duration::try_from_secs_f64(self.bar.elapsed().as_secs_f64() * (1.0 - share) / share);
            let left = left.map_or(String::new(), |left| format!(", about {} left", HumanDuration(left)));
            say(format!("{:.0}% done{left}", 100.0 * share));
        }
    }
}

/// A run's events on the terminal and in the log.
pub(crate) struct RunProgress<'a> {
    grid: &'a Grid,
    progress: Progress,
    resumed: Once,
}

impl<'a> RunProgress<'a> {
    pub(crate) fn new(grid: &'a Grid, work: f64) -> Self {
        Self { grid, progress: Progress::new(work), resumed: Once::new() }
    }
}

impl Observer for RunProgress<'_> {
    fn observe(&self, event: Event) {
        let Self { grid, progress, resumed } = self;
        match event {
            Event::Worked(work) => {
                progress.advance(work);
                progress.log();
            }
            Event::Skipped(work) => {
                resumed.call_once(|| {
                    progress.bar.suspend(|| say("Carrying on from the finished work in the journal."))
                });
                // Taken out of the whole, so that the time left stays true.
                progress.bar.dec_length((work * progress.steps_per_work) as u64);
            }
            Event::Saved(networks) => tracing::info!(networks, "saved"),
            Event::Restored(networks) => tracing::info!(networks, "restored"),
            Event::Trained { pool: symbol, fold, outcomes } => {
                tracing::info!(symbol, fold = fold + 1, configurations = outcomes.len(), "trained a unit");
                for outcome in outcomes {
                    let diverged = outcome.diverged();
                    tracing::debug!(
                        configuration = grid.describe(outcome.config),
                        outcome.validation_rmse,
                        diverged
                    );
                }
            }
            Event::Concluded { pool: symbol } => tracing::info!(symbol, "concluded"),
        }
    }
}
