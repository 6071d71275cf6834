//! The series compiled into the program, as CSV text, so that they take every reading option.

use std::borrow::Cow;
use std::f64::consts::TAU;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

/// What may follow `builtin:`.
pub const BUILTINS: [&str; 5] = ["csi300", "sp500", "sunspots", "random-walk", "mackey-glass"];

pub(crate) fn csv(name: &str) -> Option<Cow<'static, str>> {
    Some(match name {
        "csi300" => include_str!("../data/csi300.csv").into(),
        "sp500" => include_str!("../data/sp500.csv").into(),
        "sunspots" => include_str!("../data/sunspots.csv").into(),
        "random-walk" => column("close", random_walk().take(5000)).into(),
        "mackey-glass" => column("value", mackey_glass().skip(200).take(2000)).into(),
        _ => return None,
    })
}

fn column(header: &str, values: impl Iterator<Item = f64>) -> String {
    values.fold(format!("{header}\n"), |text, value| text + &value.to_string() + "\n")
}

/// `pₜ₊₁ = pₜ · exp(0.01 zₜ)` from 100, with `z` standard normal by the Box-Muller transform.
fn random_walk() -> impl Iterator<Item = f64> {
    let mut generator = ChaCha8Rng::seed_from_u64(1);
    let mut uniform = move || ((generator.next_u64() >> 11) + 1) as f64 / (1u64 << 53) as f64;
    std::iter::successors(Some(100.0), move |price| {
        let normal = (-2.0 * libm::log(uniform())).sqrt() * libm::cos(TAU * uniform());
        Some(price * libm::exp(0.01 * normal))
    })
}

/// `x′(t) = 0.2 x(t−17) / (1 + x(t−17)¹⁰) − 0.1 x(t)` with `x = 1.2` up to `t = 0`, at `t = 6, 12, …`,
/// by the trapezoidal rule in steps of 0.1.
fn mackey_glass() -> impl Iterator<Item = f64> {
    const STEP: f64 = 0.1;
    const DELAY_STEPS: usize = 170;
    const SAMPLE_STEPS: usize = 60;
    let production = |x: f64| {
        let fifth = x * x * x * x * x;
        0.2 * x / (1.0 + fifth * fifth)
    };
    let mut x = 1.2;
    let mut delayed = std::collections::VecDeque::from([production(x); DELAY_STEPS + 1]);
    std::iter::repeat_with(move || {
        for _ in 0..SAMPLE_STEPS {
            let half_decay = 0.1 * STEP / 2.0;
            x = (x * (1.0 - half_decay) + (delayed[0] + delayed[1]) * STEP / 2.0) / (1.0 + half_decay);
            delayed.pop_front();
            delayed.push_back(production(x));
        }
        x
    })
}
