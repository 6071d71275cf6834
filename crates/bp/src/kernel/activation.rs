//! The activations and their slopes, on vectors.

use std::f64::consts::{LN_2, LOG2_E};
use std::iter::zip;

use super::unroll::unrolled;
use super::vector::{Operand, Real, Vector};
use crate::Activation;

/// The parts of `e⁻ˣ = scale · (even − r · odd) / (even + r · odd)`. Leaving the quotient unformed lets the
/// logistic function and tanh share their one division with it.
struct Exponential<V> {
    scale: V,
    r: V,
    even: V,
    odd: V,
}

impl<V: Vector> Exponential<V> {
    #[inline(always)]
    fn of(x: V) -> Self {
        let x = x.clamp(-V::Real::SATURATION, V::Real::SATURATION);
        let rounder = x.constant(V::Real::ROUNDER);
        let rounded = x.mul_add(x.constant(-LOG2_E), rounder);
        let r = (rounded - rounder).mul_add(x.constant(LN_2), x);
        let square = r * r;
        let (mut even, mut odd) = (r.mul_add(r, x.constant(V::Real::EVEN[0])), x.constant(V::Real::ODD[0]));
        for term in 1..V::Real::EVEN.len() {
            even = even.mul_add(square, x.constant(V::Real::EVEN[term]));
            odd = odd.mul_add(square, x.constant(V::Real::ODD[term]));
        }
        Self { scale: rounded.power_of_two(), r, even, odd }
    }
}

/// `1 / (1 + e⁻ˣ)`.
#[inline(always)]
fn logistic<V: Vector>(x: V) -> V {
    let Exponential { scale, r, even, odd } = Exponential::of(x);
    let (plus, minus) = (r.mul_add(odd, even), r.mul_add(-odd, even));
    plus / scale.mul_add(minus, plus)
}

/// `(1 − e⁻²ˣ) / (1 + e⁻²ˣ)`, arranged so that nothing cancels near 0.
#[inline(always)]
fn tanh<V: Vector>(x: V) -> V {
    let Exponential { scale, r, even, odd } = Exponential::of(x + x);
    let (less, more, odd) = (x.constant(1.0) - scale, x.constant(1.0) + scale, r * odd);
    less.mul_add(even, more * odd) / more.mul_add(even, less * odd)
}

/// Equation (2).
#[inline(always)]
pub(super) fn activated<V: Vector>(activation: Activation, net: V) -> V {
    match activation {
        Activation::Sigmoid => logistic(net),
        Activation::Tanh => tanh(net),
        // Adding 0 settles the sign of a zero.
        Activation::Relu => net.clamp(0.0, f64::INFINITY) + net.constant(0.0),
        Activation::Linear => net,
    }
}

/// Repeats code for each activation, as a constant, so that its loops do not have to choose.
macro_rules! with_constant {
    ($activation:expr, |$constant:ident| $code:expr) => {
        with_constant!($activation, |$constant| $code, Sigmoid Tanh Relu Linear)
    };
    ($activation:expr, |$constant:ident| $code:expr, $($variant:ident)*) => {
        match $activation {$(
            $crate::Activation::$variant => {
                const $constant: $crate::Activation = $crate::Activation::$variant;
                $code
            }
        )*}
    };
}

pub(super) use with_constant;

/// Equation (2), in place.
#[inline(always)]
pub(super) fn activate<V: Vector>(activation: Activation, values: &mut [V]) {
    with_constant!(activation, |ACTIVATION| for value in values {
        *value = activated(ACTIVATION, *value);
    })
}

/// Equation (2) in place, and equation (1) for the single unit that `values` feed. Its chain of multiply-adds
/// waits in the shadow of the activations.
#[inline(always)]
pub(super) fn activate_and_sum<V: Vector, W: Operand<V>>(
    activation: Activation,
    values: &mut [V],
    weights: &[W],
    bias: V,
) -> V {
    let mut sum = bias;
    with_constant!(activation, |ACTIVATION| for (value, weight) in zip(values, weights) {
        *value = activated(ACTIVATION, *value);
        sum = value.mul_add(weight.vector(bias), sum);
    });
    sum
}

/// Each of `values` times `f′(I)`, from the matching output `f(I)`.
#[inline(always)]
pub(super) fn times_slope<V: Vector, const N: usize>(
    activation: Activation,
    values: [V; N],
    outputs: &[V; N],
) -> [V; N] {
    let (zero, one) = (values[0].constant(0.0), values[0].constant(1.0));
    match activation {
        Activation::Sigmoid => {
            unrolled!(zero; N, |i| {
                let product = values[i] * outputs[i];
                (-product).mul_add(outputs[i], product)
            })
        }
        Activation::Tanh => unrolled!(zero; N, |i| values[i] * (-outputs[i]).mul_add(outputs[i], one)),
        Activation::Relu => unrolled!(zero; N, |i| values[i].only_where_less(zero, outputs[i])),
        Activation::Linear => values,
    }
}

/// Equation (5) for units that feed a single one. The slope comes first, since the sigmoid's starts with
/// the product `δ O` that the gradient of `weights` needs too.
#[inline(always)]
pub(super) fn below_one<V: Vector, const N: usize>(
    activation: Activation,
    delta: V,
    weights: [V; N],
    outputs: &[V; N],
) -> [V; N] {
    let sloped = times_slope(activation, [delta; N], outputs);
    unrolled!(delta; N, |i| weights[i] * sloped[i])
}
