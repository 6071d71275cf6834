//! Keeps the lanes full while networks stop at different epochs.

use crate::cost::most_alone;
use crate::kernel::{Kernel, Lane, Lanes};
use crate::layout::Routine;
use crate::monitor::Monitor;
use crate::objective::{Objective, Part};
use crate::rate::RateRule;
use crate::update::Learner;
use crate::{Architecture, Job, Samples, Trained};

/// The most weights under training at once. With more networks in flight, fewer lanes idle at the end.
const WEIGHTS_IN_FLIGHT: usize = 1 << 18;
const MAX_SLOTS: usize = 64;

struct Running<'a> {
    index: usize,
    monitor: Monitor<'a>,
    rule: Option<RateRule>,
}

/// A network that is in no slot: not yet begun, or on its way to another.
enum Waiting<'a> {
    New(usize, &'a Job),
    Moved(Box<(Running<'a>, Learner<f64>)>),
}

struct Schedule<'a> {
    objective: &'a mut dyn Objective,
    progress: &'a mut dyn FnMut(usize, usize),
    /// Room for one network's.
    weights: Vec<f64>,
    finished: Vec<(usize, Trained)>,
}

/// One way to fill the lanes.
pub(crate) struct Stage<'a> {
    pub(crate) kernel: &'a dyn Kernel,
    pub(crate) lane: Lane,
    /// So few networks are better left to the later stages.
    few: usize,
}

/// The ways that are worth using, from the one for the most networks to the one for the fewest. All give the
/// same bits. `kernels` has the widest first.
pub(crate) fn stages<'a>(
    kernels: &[&'a dyn Kernel],
    architecture: &Architecture,
    routine: Routine,
) -> Vec<Stage<'a>> {
    if routine.has_rows_in_lanes(architecture) {
        return vec![Stage { kernel: kernels[0], lane: Lane::Row, few: 0 }];
    }
    let alone = most_alone(architecture, routine, kernels[0].width());
    let together = kernels.iter().enumerate().filter_map(|(index, &kernel)| {
        // A narrower vector of networks overflows the cache less, and takes about a sixth less time.
        let alone = if index == 0 { alone } else { alone - alone / 6 };
        let narrower = kernels.get(index + 1).map_or(0, |kernel| kernel.width());
        (alone < kernel.width()).then_some(Stage { kernel, lane: Lane::Network, few: alone.max(narrower) })
    });
    together.chain((alone > 0).then_some(Stage { kernel: kernels[0], lane: Lane::Unit, few: 0 })).collect()
}

/// Trains jobs that can share vectors. Those too few to be worth a vector, from the start or once the others
/// have stopped, go on to the next stage.
pub(crate) fn train_in_lanes(
    jobs: &[(usize, &Job)],
    (kernels, routine, samples): (&[&dyn Kernel], Routine, &Samples),
    objective: &mut dyn Objective,
    progress: &mut dyn FnMut(usize, usize),
) -> Vec<(usize, Trained)> {
    let (architecture, weights) = (jobs[0].1.start.architecture(), jobs[0].1.start.weights().to_vec());
    let in_flight = (WEIGHTS_IN_FLIGHT / weights.len()).clamp(1, MAX_SLOTS);
    let mut schedule = Schedule { objective, progress, weights, finished: Vec::new() };
    let mut waiting: Vec<_> = jobs.iter().map(|&(index, job)| Waiting::New(index, job)).collect();
    for Stage { kernel, lane, few } in stages(kernels, architecture, routine) {
        let spare = waiting.len() % kernel.width();
        let now: Vec<_> = waiting.drain(..waiting.len() - if spare <= few { spare } else { 0 }).collect();
        if !now.is_empty() {
            let slots = if lane == Lane::Network { in_flight.next_multiple_of(kernel.width()) } else { 1 };
            waiting.extend(schedule.run(
                now,
                &mut *kernel.lanes(architecture, routine, lane, samples),
                slots,
                few,
            ));
        }
    }
    schedule.finished
}

impl Schedule<'_> {
    /// Trains networks until only `few` are left, and returns those. A network that stops hands its slot to
    /// the last one running, so the slots in use are always the first, and waiting ones join at the end.
    fn run<'j>(
        &mut self,
        waiting: Vec<Waiting<'j>>,
        lanes: &mut dyn Lanes,
        slots: usize,
        few: usize,
    ) -> Vec<Waiting<'j>> {
        let errors = (self.objective.rows() * self.objective.outputs()) as f64;
        let (mut waiting, mut running) = (waiting.into_iter(), Vec::new());
        loop {
            while running.len() < slots
                && let Some(next) = waiting.next()
            {
                if let Some((network, learner)) = self.admit(next) {
                    lanes.load(running.len(), &learner);
                    running.push(network);
                }
            }
            if running.len() <= few {
                let moved = |(slot, network)| Waiting::Moved(Box::new((network, lanes.save(slot))));
                return running.into_iter().enumerate().map(moved).collect();
            }
            lanes.epoch(running.len());
            for slot in (0..running.len()).rev() {
                let Running { index, monitor, rule } = &mut running[slot];
                let mse = lanes.read(slot, &mut self.weights) / errors;
                let completed = monitor.epochs();
                let verdict = monitor.record(&self.weights, mse, self.objective);
                if monitor.epochs() > completed {
                    (self.progress)(*index, 1);
                }
                if let Err(stop) = verdict {
                    let Running { index, monitor, .. } = running.swap_remove(slot);
                    if slot < running.len() {
                        lanes.load(slot, &lanes.save(running.len()));
                    }
                    self.finished.push((index, monitor.finish(stop, self.objective)));
                } else if let Some(rule) = rule {
                    lanes.scale_rate(slot, rule.after_epoch(mse));
                }
            }
        }
    }

    /// `None` for a job that ends before its first epoch.
    fn admit<'j>(&mut self, waiting: Waiting<'j>) -> Option<(Running<'j>, Learner<f64>)> {
        let (index, job) = match waiting {
            Waiting::New(index, job) => (index, job),
            Waiting::Moved(network) => return Some(*network),
        };
        let mut monitor = Monitor::new(job, self.objective);
        let mse = self.objective.mse(job.start.weights(), Part::Training);
        if let Err(stop) = monitor.record(job.start.weights(), mse, self.objective) {
            self.finished.push((index, monitor.finish(stop, self.objective)));
            return None;
        }
        Some((Running { index, monitor, rule: RateRule::of(&job.training) }, Learner::new(job)))
    }
}
