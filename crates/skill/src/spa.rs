//! Hansen's test for superior predictive ability: did any configuration of a grid beat the baselines?
//!
//! The best of many forecasts looks good by luck alone. So the best statistic of the grid is compared with
//! the best statistic of each of many resampled test periods, in which no configuration has an edge.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::baseline::{Baseline, Benchmarks};
use crate::diebold_mariano::{minimum_origins, on_gains};
use crate::forecasts::Forecasts;
use crate::loss::{Gains, losses_at, scaled_errors};

/// With the observed sample, 2,000.
const RESAMPLES: usize = 1999;
/// Below this, a p-value rests on too few resamples to be sharp.
const RESOLVED: f64 = 0.01;
/// Candidates resampled side by side. Lanes only add and subtract, each on its own, so the compiler
/// vectorises them and the width of the CPU changes no bit.
const LANES: usize = 16;

type Lanes = [f32; LANES];

/// The errors of one configuration as [`grid_p_value`] takes them: divided by the trailing scale, so that
/// f32 holds them whatever the series' units. Those of consecutive walk-forward blocks can be joined.
pub fn compact_errors(series: &[f64], forecasts: &Forecasts) -> Vec<f32> {
    scaled_errors(series, forecasts).into_iter().map(|error| error as f32).collect()
}

/// The p-value of "some configuration beats the baseline at some step", for the naive baseline that makes
/// it largest. `errors` has each configuration's [`compact_errors`]; one with fewer than the others is left
/// out. `None` without configurations, or with too few origins.
///
/// The order of the configurations does not matter.
pub fn grid_p_value(
    series: &[f64],
    benchmarks: Option<&Benchmarks>,
    first_origin: usize,
    steps: usize,
    errors: &[&[f32]],
    seed: u64,
) -> Option<f64> {
    let length = errors.iter().map(|errors| errors.len()).max()?;
    let origins = length.checked_div(steps)?;
    let tested_steps = (1..=steps).take_while(|&step| origins >= minimum_origins(step)).last()?;
    let resamples = Resamples::draw(origins, tested_steps, seed);
    let baselines = Baseline::all(series, benchmarks, first_origin..first_origin + origins, steps);
    let p_values = baselines.iter().map(|(_, baseline)| {
        // Rounded as the configurations' were, so that a copy of the baseline ties with it.
        let baseline_errors = compact_errors(series, baseline);
        let mut contest = Contest::new(&resamples);
        for step in 1..=tested_steps {
            let baseline_losses = losses_at(&baseline_errors, step, steps);
            let complete = errors.iter().filter(|errors| errors.len() == length);
            complete
                .filter_map(|errors| Gains::new(&baseline_losses, &losses_at(errors, step, steps)))
                .for_each(|gains| contest.enter(gains, step));
        }
        contest.p_value()
    });
    p_values.reduce(f64::max)
}

/// Politis and Romano's stationary bootstrap: each resample strings together blocks of consecutive origins
/// with uniform starts and geometric lengths, wrapping round at the end.
struct Resamples {
    origins: usize,
    /// For each resample, the start and end of each block, both modulo `origins`.
    blocks: Vec<Vec<(u32, u32)>>,
    /// The standard deviation of a resampled mean over the true one, for independent data. It is below 1
    /// because long blocks of a centred sample partly cancel, which uncorrected would overstate the evidence.
    shrinkage: f64,
}

impl Resamples {
    fn draw(origins: usize, steps: usize, seed: u64) -> Self {
        let n = origins as f64;
        // Blocks must outlast the overlap of the forecasts.
        let continues = 1.0 - 1.0 / n.sqrt().max(2.0 * steps as f64);
        let log_continues = libm::log(continues);
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut resample = || {
            let (mut blocks, mut left) = (Vec::new(), origins);
            while left > 0 {
                let start = ((u64::from(rng.next_u32()) * origins as u64) >> 32) as usize;
                let uniform = (f64::from(rng.next_u32()) + 0.5) / 4_294_967_296.0;
                let length = left.min(1 + (libm::log(uniform) / log_continues) as usize);
                blocks.push((start as u32, ((start + length) % origins) as u32));
                left -= length;
            }
            blocks
        };

        // Two places `lag` apart share a block with chance `continuesˡᵃᵍ`, and then covary by `−σ²/n`.
        let (mut together, mut lost) = (1.0, 1.0);
        for lag in 1..origins {
            together *= continues;
            lost += 2.0 * (1.0 - lag as f64 / n) * together;
        }
        Self {
            origins,
            blocks: (0..RESAMPLES).map(|_| resample()).collect(),
            shrinkage: (1.0 - lost / n).sqrt(),
        }
    }
}

/// The best statistic so far against one baseline, as observed and in each resample.
struct Contest<'a> {
    resamples: &'a Resamples,
    best: f64,
    /// The gains behind it, with their step.
    leader: Option<(Gains, usize)>,
    candidates: usize,
    resampled_best: Vec<Lanes>,
    /// For the candidates waiting in the lanes, the sum of their deviations before each origin. A block's
    /// sum is the difference of two rows, even if it wraps, because all deviations sum to zero.
    prefix_sums: Vec<Lanes>,
    /// Where each waiting candidate's resampled statistic is centred; −∞ in an empty lane.
    centres: Lanes,
    waiting: usize,
    /// Hansen's bound, `−√(2 ln ln n)`. A candidate below it is plainly worse than the baseline and stays so
    /// in the resamples, or adding bad configurations would hide a good one.
    hopeless: f64,
}

impl<'a> Contest<'a> {
    fn new(resamples: &'a Resamples) -> Self {
        Self {
            resamples,
            best: f64::NEG_INFINITY,
            leader: None,
            candidates: 0,
            resampled_best: vec![[f32::NEG_INFINITY; LANES]; RESAMPLES],
            prefix_sums: vec![[0.0; LANES]; resamples.origins],
            centres: [f32::NEG_INFINITY; LANES],
            waiting: 0,
            hopeless: -(2.0 * libm::log(libm::log(resamples.origins as f64))).sqrt(),
        }
    }

    /// Adds one configuration at step `h`, with the statistic `D̄ / √(h c₀ / n)`. The blocks account for
    /// autocorrelation, so the divisor only has to put candidates on a par. A long-run variance would be so
    /// noisy that the best of many candidates would be the one whose variance is most underestimated.
    fn enter(&mut self, gains: Gains, step: usize) {
        let standard_error = gains.standard_error(step as f64 * gains.autocovariance(0));
        let statistic = gains.mean / standard_error;
        self.centres[self.waiting] = if statistic < self.hopeless { statistic as f32 } else { 0.0 };

        let weight = 1.0 / (self.resamples.origins as f64 * standard_error * self.resamples.shrinkage);
        let mut sum = 0.0;
        for (row, deviation) in self.prefix_sums.iter_mut().zip(&gains.deviations) {
            row[self.waiting] = (sum * weight) as f32;
            sum += deviation;
        }
        if statistic > self.best {
            (self.best, self.leader) = (statistic, Some((gains, step)));
        }
        self.candidates += 1;
        self.waiting += 1;
        if self.waiting == LANES {
            self.resample_waiting();
        }
    }

    fn resample_waiting(&mut self) {
        for (blocks, best) in self.resamples.blocks.iter().zip(&mut self.resampled_best) {
            let mut statistics = self.centres;
            for &(start, end) in blocks {
                let (before, after) = (&self.prefix_sums[start as usize], &self.prefix_sums[end as usize]);
                statistics = std::array::from_fn(|lane| statistics[lane] + (after[lane] - before[lane]));
            }
            *best = std::array::from_fn(|lane| best[lane].max(statistics[lane]));
        }
        self.centres = [f32::NEG_INFINITY; LANES];
        self.waiting = 0;
    }

    /// The share of samples, the observed one among them, whose best is at least the observed best.
    ///
    /// That cannot be below 1 in 2,000, which would never survive a correction for 100 symbols. So a small
    /// one gives way to Bonferroni's bound, the leader's own p-value times the candidates, if that is less.
    fn p_value(mut self) -> f64 {
        if self.waiting > 0 {
            self.resample_waiting();
        }
        let reaches_best = |lanes: &&Lanes| lanes.iter().any(|&statistic| f64::from(statistic) >= self.best);
        let share =
            (1 + self.resampled_best.iter().filter(reaches_best).count()) as f64 / (1 + RESAMPLES) as f64;
        match self.leader.filter(|_| share < RESOLVED) {
            Some((gains, step)) => share.min(self.candidates as f64 * on_gains(&gains, step).p_value),
            None => share,
        }
    }
}
