//! The update rules of `bp`, `bp-adaptive` and `adam`, for one network in `f64` or for one in each SIMD lane.

use std::iter::zip;
use std::ops::{Add, Div, Mul, Sub};

use crate::{Algorithm, Parameter, Training};

/// A number, or a vector of numbers from different networks.
pub(crate) trait Number:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// So small a weight or change does nothing, and may soon be subnormal, which is slow on many CPUs.
    const TINY: f64;

    /// `value`, in the form of `self`.
    fn constant(self, value: f64) -> Self;

    fn sqrt(self) -> Self;

    /// 0 in place of a value smaller than `below`.
    fn flushed(self, below: f64) -> Self;
}

impl Number for f64 {
    const TINY: f64 = 1e-150;

    fn constant(self, value: f64) -> Self {
        value
    }

    fn sqrt(self) -> Self {
        self.sqrt()
    }

    fn flushed(self, below: f64) -> Self {
        if self.abs() < below { 0.0 } else { self }
    }
}

/// The weights under training, and all that an update rule remembers about them.
pub(crate) struct Learner<N> {
    is_adam: bool,
    pub(crate) weights: Vec<N>,
    /// The last `ΔW`, or Adam's mean gradient.
    pub(crate) velocities: Vec<N>,
    /// Adam's mean squared gradient.
    squares: Vec<N>,
    pub(crate) rate: N,
    /// `α`, or Adam's `β₁`.
    pub(crate) momentum: N,
    pub(crate) weight_decay: N,
    beta2: N,
    epsilon: N,
    /// Adam's `1 − β₁ᵗ` and `1 − β₂ᵗ`.
    warmth: [N; 2],
}

impl<N: Number> Learner<N> {
    pub(crate) fn new(algorithm: Algorithm, weight_count: usize, zero: N) -> Self {
        let is_adam = algorithm == Algorithm::Adam;
        Self {
            is_adam,
            weights: vec![zero; weight_count],
            velocities: vec![zero; weight_count],
            squares: vec![zero; if is_adam { weight_count } else { 0 }],
            rate: zero,
            momentum: zero,
            weight_decay: zero,
            beta2: zero,
            epsilon: zero,
            warmth: [zero; 2],
        }
    }

    /// Starts a network afresh. `set` writes one of its numbers.
    pub(crate) fn load(&mut self, weights: &[f64], training: &Training, set: impl Fn(&mut N, f64)) {
        zip(&mut self.weights, weights).for_each(|(slot, &weight)| set(slot, weight));
        self.velocities
            .iter_mut()
            .chain(&mut self.squares)
            .chain(&mut self.warmth)
            .for_each(|slot| set(slot, 0.0));
        let momentum = if self.is_adam { Parameter::Beta1 } else { Parameter::Momentum };
        set(&mut self.rate, training.value(Parameter::LearningRate));
        set(&mut self.momentum, training.value(momentum));
        set(&mut self.weight_decay, training.value(Parameter::WeightDecay));
        set(&mut self.beta2, training.value(Parameter::Beta2));
        set(&mut self.epsilon, training.value(Parameter::Epsilon));
    }

    /// Every number that makes up the state of training.
    pub(crate) fn numbers(&mut self) -> impl Iterator<Item = &mut N> {
        let Self {
            is_adam: _,
            weights,
            velocities,
            squares,
            rate,
            momentum,
            weight_decay,
            beta2,
            epsilon,
            warmth,
        } = self;
        let settings = [rate, momentum, weight_decay, beta2, epsilon];
        weights.iter_mut().chain(velocities).chain(squares).chain(warmth).chain(settings)
    }

    /// One update, for the gradient `scale · sums`. Leaves the sums at 0, ready for the next batch.
    #[inline(always)]
    pub(crate) fn update(&mut self, sums: &mut [N], scale: N) {
        if self.is_adam { self.adam(sums, scale) } else { self.delta_rule(sums, scale) }
    }

    /// Equations (7) and (8): `ΔW(t) = −η ∂E/∂W + α ΔW(t − 1)`.
    #[inline(always)]
    fn delta_rule(&mut self, sums: &mut [N], scale: N) {
        let (rate, momentum, shrinkage) = (self.rate * scale, self.momentum, self.rate * self.weight_decay);
        for ((weight, change), sum) in zip(zip(&mut self.weights, &mut self.velocities), sums) {
            *change = momentum * *change - (rate * *sum + shrinkage * *weight);
            (*weight, *sum) = (*weight + *change, scale.constant(0.0));
        }
    }

    /// `ΔW = −η m̂ / (√v̂ + ε)`, for the running means `m̂` of the gradient and `v̂` of its square.
    #[inline(always)]
    fn adam(&mut self, sums: &mut [N], scale: N) {
        let Self { momentum: beta1, beta2, epsilon, weight_decay, .. } = *self;
        let one = scale.constant(1.0);
        let (fresh1, fresh2) = (one - beta1, one - beta2);
        self.warmth = [beta1 * self.warmth[0] + fresh1, beta2 * self.warmth[1] + fresh2];
        let root = self.warmth[1].sqrt();
        let (rate, epsilon) = (self.rate * root / self.warmth[0], epsilon * root);
        let means = zip(&mut self.velocities, &mut self.squares);
        for ((weight, (mean, square)), sum) in zip(zip(&mut self.weights, means), sums) {
            let gradient = scale * *sum + weight_decay * *weight;
            *sum = scale.constant(0.0);
            *mean = beta1 * *mean + fresh1 * gradient;
            *square = beta2 * *square + fresh2 * gradient * gradient;
            *weight = *weight - rate * *mean / (square.sqrt() + epsilon);
        }
    }

    /// Zeroes what has decayed to almost nothing. Left alone, it would stick at a subnormal value.
    #[inline(always)]
    pub(crate) fn flush(&mut self) {
        let tiny_square = 1e5 * N::TINY * N::TINY;
        for (values, below) in
            [(&mut self.weights, N::TINY), (&mut self.velocities, N::TINY), (&mut self.squares, tiny_square)]
        {
            for value in values {
                *value = value.flushed(below);
            }
        }
    }
}

/// Equation (9): the rate grows when the error falls, and shrinks when it rises too far.
pub(crate) struct AdaptiveRate {
    increase: f64,
    decrease: f64,
    max_error_increase: f64,
    last_error: Option<f64>,
}

impl AdaptiveRate {
    /// `None` if the algorithm's rate is fixed.
    pub(crate) fn of(training: &Training) -> Option<Self> {
        Some(Self {
            increase: training.get(Parameter::RateIncrease)?,
            decrease: training.get(Parameter::RateDecrease)?,
            max_error_increase: training.get(Parameter::MaxErrorIncrease)?,
            last_error: None,
        })
    }

    pub(super) fn rose_too_far(&self, old_error: f64, new_error: f64) -> bool {
        new_error.is_nan() || new_error > self.max_error_increase * old_error
    }

    pub(super) fn factor(&self, old_error: f64, new_error: f64) -> f64 {
        if self.rose_too_far(old_error, new_error) {
            self.decrease
        } else if new_error < old_error {
            self.increase
        } else {
            1.0
        }
    }

    /// The factor after an epoch that met this error. The first has nothing to compare with.
    pub(crate) fn after_epoch(&mut self, error: f64) -> f64 {
        self.last_error.replace(error).map_or(1.0, |last| self.factor(last, error))
    }
}
