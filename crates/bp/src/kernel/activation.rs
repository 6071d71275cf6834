//! The activations and their slopes, on vectors.

use std::f64::consts::{LN_2, LOG2_E};

use super::vector::{Real, Vector, tiles, unrolled};
use crate::Activation;

/// The parts of `eˣ = scale · (even + r · odd) / (even − r · odd)`. Leaving the quotient unformed lets the
/// logistic function and tanh share their one division with it.
#[derive(Clone, Copy)]
struct Exponential<V> {
    scale: V,
    r: V,
    even: V,
    odd: V,
}

impl<V: Vector> Exponential<V> {
    #[inline(always)]
    fn of(x: V) -> Self {
        let x = x.within(V::Real::SATURATION);
        let rounder = x.constant(V::Real::ROUNDER);
        let rounded = x.mul_add(x.constant(LOG2_E), rounder);
        let r = (rounded - rounder).mul_add(x.constant(-LN_2), x);
        let square = r * r;
        let (mut even, mut odd) = (r.mul_add(r, x.constant(V::Real::EVEN[0])), x.constant(V::Real::ODD[0]));
        for term in 1..V::Real::EVEN.len() {
            even = even.mul_add(square, x.constant(V::Real::EVEN[term]));
            odd = odd.mul_add(square, x.constant(V::Real::ODD[term]));
        }
        Self { scale: rounded.power_of_two(), r, even, odd }
    }

    /// `eˣ / (eˣ + 1)`.
    #[inline(always)]
    fn logistic(self) -> V {
        let (above, below) = (self.r.mul_add(self.odd, self.even), self.r.mul_add(-self.odd, self.even));
        let above = self.scale * above;
        above / (above + below)
    }

    /// `(eˣ − 1) / (eˣ + 1)`, which is `tanh(x / 2)`, arranged so that nothing cancels near 0.
    #[inline(always)]
    fn half_tanh(self) -> V {
        let one = self.r.constant(1.0);
        let (less, more, odd) = (self.scale - one, self.scale + one, self.r * self.odd);
        less.mul_add(self.even, more * odd) / more.mul_add(self.even, less * odd)
    }
}

/// Equation (2), in place.
#[inline(always)]
pub(super) fn activate<V: Vector>(activation: Activation, values: &mut [V]) {
    // Several at a time, because each is one long chain of dependent instructions.
    macro_rules! each {
        (|$x:ident| $exponent:expr, $finish:ident) => {
            tiles!(V, values.len(), [4], |first, SIZE| {
                let values = &mut values[first..][..SIZE];
                let results = unrolled!(values[0]; SIZE, |index| {
                    let $x = values[index];
                    Exponential::of($exponent).$finish()
                });
                values.copy_from_slice(&results);
            })
        };
    }
    match activation {
        Activation::Sigmoid => each!(|x| x, logistic),
        Activation::Tanh => each!(|x| x + x, half_tanh),
        Activation::Relu => {
            for x in values {
                *x = x.zero_where_less(*x, x.constant(0.0));
            }
        }
        Activation::Linear => {}
    }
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
            unrolled!(zero; N, |i| values[i] * (-outputs[i]).mul_add(outputs[i], outputs[i]))
        }
        Activation::Tanh => unrolled!(zero; N, |i| values[i] * (-outputs[i]).mul_add(outputs[i], one)),
        Activation::Relu => unrolled!(zero; N, |i| values[i].only_where_less(zero, outputs[i])),
        Activation::Linear => values,
    }
}
