//! The update rules of `bp`, `bp-adaptive` and `adam`, in `f64` or on SIMD vectors.

use std::iter::zip;
use std::ops::{Add, Div, Mul, Sub};

use crate::{Algorithm, Job, Loss, Parameter};

/// A number, or a vector of them.
pub(crate) trait Number:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// So small a weight or change does nothing, and may soon be subnormal, which is slow on many CPUs.
    const TINY: f64;

    /// `value`, in the form of `self`.
    fn constant(self, value: f64) -> Self;

    /// `self · factor + addend`, which a vector rounds once.
    fn mul_add(self, factor: Self, addend: Self) -> Self;

    fn sqrt(self) -> Self;

    /// 0 in place of a value smaller than `below`.
    fn flushed(self, below: f64) -> Self;
}

impl Number for f64 {
    const TINY: f64 = 1e-150;

    fn constant(self, value: f64) -> Self {
        value
    }

    fn mul_add(self, factor: Self, addend: Self) -> Self {
        self * factor + addend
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
    pub(crate) loss: Loss,
    pub(crate) weights: Vec<N>,
    /// The last `ΔW`, or Adam's fading sum of gradients.
    pub(crate) velocities: Vec<N>,
    /// Adam's fading sum of squared gradients.
    squares: Vec<N>,
    pub(crate) rate: N,
    /// `α`, or Adam's `β₁`.
    pub(crate) momentum: N,
    pub(crate) weight_decay: N,
    beta2: N,
    epsilon: N,
    /// The same two sums of 1, which turn Adam's into means.
    warmth: [N; 2],
}

impl Learner<f64> {
    /// At the start of a job.
    pub(crate) fn new(Job { start, training }: &Job) -> Self {
        let is_adam = training.algorithm == Algorithm::Adam;
        let count = start.weights().len();
        Self {
            is_adam,
            loss: training.loss,
            weights: start.weights().to_vec(),
            velocities: vec![0.0; count],
            squares: vec![0.0; if is_adam { count } else { 0 }],
            rate: training.value(Parameter::LearningRate),
            momentum: training.value(if is_adam { Parameter::Beta1 } else { Parameter::Momentum }),
            weight_decay: training.value(Parameter::WeightDecay),
            beta2: training.value(Parameter::Beta2),
            epsilon: training.value(Parameter::Epsilon),
            warmth: [0.0; 2],
        }
    }
}

impl<N: Number> Learner<N> {
    /// One for the same rule on `count` weights, full of `zero`.
    pub(crate) fn blank<M: Number>(&self, count: usize, zero: M) -> Learner<M> {
        Learner {
            is_adam: self.is_adam,
            loss: self.loss,
            weights: vec![zero; count],
            velocities: vec![zero; count],
            squares: vec![zero; if self.is_adam { count } else { 0 }],
            rate: zero,
            momentum: zero,
            weight_decay: zero,
            beta2: zero,
            epsilon: zero,
            warmth: [zero; 2],
        }
    }

    /// The state of training that has a value for each weight.
    pub(crate) fn lists(&self) -> [&[N]; 3] {
        [&self.weights, &self.velocities, &self.squares]
    }

    pub(crate) fn lists_mut(&mut self) -> [&mut [N]; 3] {
        [&mut self.weights, &mut self.velocities, &mut self.squares]
    }

    /// The rest of it.
    pub(crate) fn settings(&self) -> [N; 7] {
        let Self { rate, momentum, weight_decay, beta2, epsilon, warmth: [first, second], .. } = *self;
        [rate, momentum, weight_decay, beta2, epsilon, first, second]
    }

    pub(crate) fn settings_mut(&mut self) -> [&mut N; 7] {
        let Self { rate, momentum, weight_decay, beta2, epsilon, warmth: [first, second], .. } = self;
        [rate, momentum, weight_decay, beta2, epsilon, first, second]
    }

    /// The factor that [`update`](Self::update) expects on the summed gradient of so many rows. The backward
    /// pass is linear in the deltas, so it can carry this along for nothing.
    #[inline(always)]
    pub(crate) fn gain(&self, rows: usize) -> N {
        let share = 1.0 / rows as f64;
        if self.is_adam { self.rate.constant(share) } else { self.rate * self.rate.constant(-share) }
    }

    /// `−η λ`.
    #[inline(always)]
    pub(crate) fn shrinkage(&self) -> N {
        self.gain(1) * self.weight_decay
    }

    /// One update, from a batch's summed gradient times its [`gain`](Self::gain).
    #[inline(always)]
    pub(crate) fn update(&mut self, sums: &[N]) {
        if self.is_adam { self.adam(sums) } else { self.delta_rule(sums) }
    }

    /// Equations (7) and (8): `ΔW(t) = −η ∂E/∂W + α ΔW(t − 1)`.
    #[inline(always)]
    fn delta_rule(&mut self, steps: &[N]) {
        let (momentum, shrinkage) = (self.momentum, self.shrinkage());
        for ((weight, change), &step) in zip(zip(&mut self.weights, &mut self.velocities), steps) {
            *change = momentum.mul_add(*change, shrinkage.mul_add(*weight, step));
            *weight = *weight + *change;
        }
    }

    /// `ΔW = −η m̂ / (√v̂ + ε)`, for the running means `m̂` of the gradient and `v̂` of its square.
    #[inline(always)]
    fn adam(&mut self, gradient: &[N]) {
        let Self { momentum: beta1, beta2, epsilon, weight_decay, rate, .. } = *self;
        let one = rate.constant(1.0);
        self.warmth = [beta1.mul_add(self.warmth[0], one), beta2.mul_add(self.warmth[1], one)];
        let root = self.warmth[1].sqrt();
        let (step, epsilon) = (rate.constant(0.0) - rate * root / self.warmth[0], epsilon * root);
        let sums = zip(&mut self.velocities, &mut self.squares);
        for ((weight, (sum, squares)), &slope) in zip(zip(&mut self.weights, sums), gradient) {
            let slope = weight_decay.mul_add(*weight, slope);
            (*sum, *squares) = (beta1.mul_add(*sum, slope), beta2.mul_add(*squares, slope * slope));
            *weight = step.mul_add(*sum / (squares.sqrt() + epsilon), *weight);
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
