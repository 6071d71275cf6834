//! Keeps the lanes full while networks stop at different epochs.

use crate::kernel::Lanes;
use crate::kernel::vector::MOST_LANES;
use crate::monitor::Monitor;
use crate::objective::{Objective, Part};
use crate::trainers::update::AdaptiveRate;
use crate::{Job, Trained};

/// The most weights under training at once. With more networks in flight, fewer lanes idle at the end.
const WEIGHTS_IN_FLIGHT: usize = 1 << 18;
const MAX_SLOTS: usize = 64;

struct Running<'a> {
    index: usize,
    monitor: Monitor<'a>,
    adaptive: Option<AdaptiveRate>,
}

/// Trains jobs that can share vectors. A network that stops hands its slot to the last one running, so the
/// slots in use are always the first, and waiting jobs join at the end.
pub(crate) fn train_in_lanes(
    jobs: &[(usize, &Job)],
    lanes: &mut dyn Lanes,
    objective: &mut dyn Objective,
    progress: &mut dyn FnMut(usize, usize),
) -> Vec<(usize, Trained)> {
    let mut weights = vec![0.0; jobs[0].1.start.weights().len()];
    let slots = (WEIGHTS_IN_FLIGHT / weights.len()).clamp(1, MAX_SLOTS).next_multiple_of(MOST_LANES);
    let errors = (objective.rows() * objective.outputs()) as f64;
    let (mut waiting, mut running, mut finished) = (jobs.iter(), Vec::new(), Vec::new());
    loop {
        while running.len() < slots
            && let Some(&(index, job)) = waiting.next()
        {
            let mut monitor = Monitor::new(job, objective);
            let mse = objective.mse(job.start.weights(), Part::Training);
            match monitor.record(job.start.weights(), mse, objective) {
                Err(stop) => finished.push((index, monitor.finish(stop, objective))),
                Ok(()) => {
                    lanes.load(running.len(), job);
                    running.push(Running { index, monitor, adaptive: AdaptiveRate::of(&job.training) });
                }
            }
        }
        if running.is_empty() {
            return finished;
        }
        lanes.epoch(running.len());
        for slot in (0..running.len()).rev() {
            let Running { index, monitor, adaptive } = &mut running[slot];
            let mse = lanes.read(slot, &mut weights) / errors;
            let completed = monitor.epochs();
            let verdict = monitor.record(&weights, mse, objective);
            if monitor.epochs() > completed {
                progress(*index, 1);
            }
            if let Err(stop) = verdict {
                let Running { index, monitor, .. } = running.swap_remove(slot);
                lanes.relocate(running.len(), slot);
                finished.push((index, monitor.finish(stop, objective)));
            } else if let Some(adaptive) = adaptive {
                lanes.scale_rate(slot, adaptive.after_epoch(mse));
            }
        }
    }
}
