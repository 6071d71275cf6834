//! Seeded series whose best forecast is known.

use std::ops::Range;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use skill::Forecasts;

pub(crate) struct Random(ChaCha8Rng);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// Every run of every process has draws of its own.
    pub(crate) fn for_run(process: Process, run: u64) -> Self {
        Self::new(run + ((process as u64) << 32))
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    pub(crate) fn normal(&mut self) -> f64 {
        let [radius, angle] = [(); 2].map(|()| (f64::from(self.0.next_u32()) + 0.5) / 4_294_967_296.0);
        (-2.0 * libm::log(radius)).sqrt() * libm::cos(std::f64::consts::TAU * angle)
    }

    /// Student's t with five degrees of freedom, scaled to variance 1.
    fn heavy_tailed(&mut self) -> f64 {
        let chi_square: f64 = (0..5).map(|_| self.normal()).map(|z| z * z).sum();
        self.normal() * (3.0 / chi_square).sqrt()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Process {
    Walk,
    /// A drift of 0.1 standard deviations a row.
    Drift,
    /// A walk with GARCH(1, 1) volatility and heavy tails.
    Garch,
    /// Prices that gain 0.15% a row, give or take 1.5%.
    Geometric,
    WhiteNoise,
    /// A walk whose next change is a nonlinear function of the last shock, with R² = 0.1.
    Signal,
    /// The changes of [`Self::Garch`]: white noise about zero, as daily returns are.
    Returns,
}

pub(crate) const NO_SIGNAL: [Process; 6] = [
    Process::Walk,
    Process::Drift,
    Process::Garch,
    Process::Geometric,
    Process::WhiteNoise,
    Process::Returns,
];

pub(crate) struct Sample {
    pub(crate) series: Vec<f64>,
    process: Process,
    /// The expected next change, at each row.
    expected_changes: Vec<f64>,
}

impl Sample {
    pub(crate) fn new(process: Process, rows: usize, random: &mut Random) -> Self {
        let (mut series, mut expected_changes) = (Vec::new(), Vec::new());
        let start = if process == Process::Returns { 0.0 } else { 1000.0 };
        let (mut value, mut variance, mut shock) = (start, 1.0_f64, 0.0_f64);
        for _ in 0..rows {
            let expected = match process {
                Process::Walk | Process::Garch => 0.0,
                Process::Drift => 0.1,
                Process::Geometric => 0.0015 * value,
                Process::WhiteNoise | Process::Returns => start - value,
                // |z| has mean 0.798 and deviation 0.603, so this has variance 1/9 beside the shock's 1.
                Process::Signal => (shock.abs() - 0.798) / 0.603 / 3.0,
            };
            series.push(value);
            expected_changes.push(expected);
            variance = 0.02 + 0.08 * shock * shock + 0.9 * variance;
            shock = match process {
                Process::Garch | Process::Returns => variance.sqrt() * random.heavy_tailed(),
                Process::Geometric => 0.015 * value * random.normal(),
                _ => random.normal(),
            };
            value += expected + shock;
        }
        Self { series, process, expected_changes }
    }

    /// The last `count` origins that have `steps` rows after them.
    pub(crate) fn last_origins(&self, count: usize, steps: usize) -> Range<usize> {
        self.series.len() - steps - count..self.series.len() - steps
    }

    /// Like a well-trained network's: the true expectation, off by a constant bias and by noise, each
    /// `sloppiness` standard deviations a step.
    pub(crate) fn forecast(
        &self,
        origins: Range<usize>,
        steps: usize,
        sloppiness: f64,
        random: &mut Random,
    ) -> Forecasts {
        let (bias, mut miss) = (random.normal(), 0.0);
        Forecasts::from_fn(origins, steps, |origin, step| {
            if step == 1 {
                miss = sloppiness * (bias + random.normal());
            }
            let (last, change, h) = (self.series[origin], self.expected_changes[origin], step as f64);
            match self.process {
                Process::WhiteNoise | Process::Returns | Process::Signal => last + change + miss,
                Process::Geometric => last * libm::pow(1.0 + change / last + 0.015 * miss, h),
                _ => last + h * (change + miss),
            }
        })
    }
}

/// [`skill::grid_p_value`] of whole forecasts.
pub(crate) fn grid_p_value(series: &[f64], grid: &[Forecasts], seed: u64) -> Option<f64> {
    let errors: Vec<_> = grid.iter().map(|forecasts| skill::compact_errors(series, forecasts)).collect();
    let errors: Vec<_> = errors.iter().map(Vec::as_slice).collect();
    skill::grid_p_value(series, None, grid[0].first_origin, grid[0].steps, &errors, seed)
}
