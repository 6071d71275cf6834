//! Upper tails of the normal, chi-square and Student's t distributions, on libm for the same bits everywhere.

use std::f64::consts::SQRT_2;

/// `P(Z > z)` for a standard normal `Z`.
pub(crate) fn normal_tail(z: f64) -> f64 {
    0.5 * libm::erfc(z / SQRT_2)
}

/// `P(χ² > x) = exp(−x/2) Σₖ (x/2)ᵏ / k!` over `k` below half the degrees of `freedom`, which are even.
pub(crate) fn chi_square_tail(x: f64, freedom: usize) -> f64 {
    let terms = (0..freedom / 2).scan(1.0, |term, k| {
        let own = *term;
        *term *= x / 2.0 / (k + 1) as f64;
        Some(own)
    });
    libm::exp(-x / 2.0) * terms.sum::<f64>()
}

/// `P(T > t)` with `ν` degrees of freedom: for positive `t`, `½ Iₓ(ν/2, ½)` at `x = ν / (ν + t²)`.
pub(crate) fn student_tail(t: f64, freedom: f64) -> f64 {
    let (x, rest) = (freedom / (freedom + t * t), t * t / (freedom + t * t));
    let (a, b) = (freedom / 2.0, 0.5);
    // The continued fraction converges quickly on one side only; Iₓ(a, b) = 1 − I₁₋ₓ(b, a) serves the other.
    let both_tails = if x < (a + 1.0) / (a + b + 2.0) {
        incomplete_beta(a, b, x, rest)
    } else {
        1.0 - incomplete_beta(b, a, rest, x)
    };
    if t > 0.0 { both_tails / 2.0 } else { 1.0 - both_tails / 2.0 }
}

/// `Iₓ(a, b) = xᵃ (1 − x)ᵇ / (a B(a, b)) / (1 + d₁ / (1 + d₂ / (1 + …)))`, by Lentz's method.
/// `rest` is `1 − x`, computed by the caller without cancellation.
fn incomplete_beta(a: f64, b: f64, x: f64, rest: f64) -> f64 {
    let log_beta = libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b);
    let front = libm::exp(a * libm::log(x) + b * libm::log(rest) - log_beta) / a;
    let (mut fraction, mut upper, mut lower) = (1.0, 1.0, 0.0);
    for term in 1..2000_u32 {
        let m = f64::from(term / 2);
        let factor = if term % 2 == 1 { -(a + m) * (a + b + m) } else { m * (b - m) };
        let d = factor * x / ((a + f64::from(term) - 1.0) * (a + f64::from(term)));
        upper = 1.0 + d / upper;
        lower = 1.0 / (1.0 + d * lower);
        fraction *= upper * lower;
        if term % 2 == 1 && (upper * lower - 1.0).abs() < 1e-15 {
            break;
        }
    }
    front / fraction
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_tail_matches_scipy() {
        let scipy = [
            (0.0, 19.0, 0.5),
            (0.5, 1.0, 0.35241638234956674),
            (-3.0, 2.0, 0.9522670168666454),
            (1.729, 19.0, 0.05001212782191508),
            (1e-4, 19.0, 0.49996062701933985),
            (-1.2, 45.0, 0.8817904986259173),
            (8.0, 99.0, 1.2001519105284427e-12),
            (1.7, 999.0, 0.04472109910996571),
            (1.75, 999.0, 0.040212658184311634),
            (30.0, 999.0, 8.364136065585705e-142),
            (2.5, 1e6, 0.006209744751081627),
            (1e9, 19.0, 1.270517650622197e-160),
        ];
        for (t, freedom, expected) in scipy {
            let tail = student_tail(t, freedom);
            assert!((tail / expected - 1.0).abs() < 1e-8, "t = {t}, {freedom} degrees: {tail}");
        }
    }
}
