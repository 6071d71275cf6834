//! The series compiled into the program, as CSV text, so that they take every reading option.

use std::borrow::Cow;
use std::f64::consts::TAU;

use chrono::{Datelike, NaiveDate};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

/// What may follow `builtin:`.
pub const BUILTINS: [&str; 6] = ["csi300", "sp500", "sunspots", "random-walk", "mackey-glass", "panel"];

pub(crate) fn csv(name: &str) -> Option<Cow<'static, str>> {
    Some(match name {
        "csi300" => include_str!("../data/csi300.csv").into(),
        "sp500" => include_str!("../data/sp500.csv").into(),
        "sunspots" => include_str!("../data/sunspots.csv").into(),
        "random-walk" => column("close", random_walk().take(5000)).into(),
        "mackey-glass" => column("value", mackey_glass().skip(200).take(2000)).into(),
        "panel" => panel().into(),
        _ => return None,
    })
}

fn column(header: &str, values: impl Iterator<Item = f64>) -> String {
    values.fold(format!("{header}\n"), |text, value| text + &value.to_string() + "\n")
}

/// Standard normal draws, by the Box-Muller transform.
fn normals(seed: u64) -> impl FnMut() -> f64 {
    let mut generator = ChaCha8Rng::seed_from_u64(seed);
    let mut uniform = move || ((generator.next_u64() >> 11) + 1) as f64 / (1u64 << 53) as f64;
    move || (-2.0 * libm::log(uniform())).sqrt() * libm::cos(TAU * uniform())
}

/// `pₜ₊₁ = pₜ · exp(0.01 zₜ)` from 100, with `z` standard normal.
fn random_walk() -> impl Iterator<Item = f64> {
    let mut normal = normals(1);
    std::iter::successors(Some(100.0), move |price| Some(price * libm::exp(0.01 * normal())))
}

/// Twelve stocks whose prices cannot be forecast, and whose volatility can. Its logarithm is the sum of the
/// market's, which rises after a fall, and the stock's own. One lists late, one is halted and one ends early.
fn panel() -> String {
    const DAYS: usize = 1500;
    const TRADES: usize = 16;
    let absences = [0..0, 0..400, 700..760, 1350..DAYS];
    let (mut normal, mut market, mut text) =
        (normals(2), 0.0, "date,symbol,open,high,low,close,volume\n".to_owned());
    let mut stocks = Vec::from_iter((1..=12).map(|stock| (8.0 * f64::from(stock), 0.0)));
    let days = NaiveDate::from_ymd_opt(2018, 1, 1).into_iter().flat_map(|first| first.iter_days());
    for (row, day) in days.filter(|day| day.weekday().number_from_monday() < 6).take(DAYS).enumerate() {
        let shared: [f64; TRADES] = std::array::from_fn(|_| normal());
        for (stock, (price, own)) in stocks.iter_mut().enumerate() {
            let (open, size) = (*price, (0.002 + 0.0002 * stock as f64) * libm::exp(market + *own));
            let (mut high, mut low) = (open, open);
            for shared in shared {
                *price *= 1.0 + size * (0.6 * shared + 0.8 * normal());
                (high, low) = (high.max(*price), low.min(*price));
            }
            let volume = 1e8 * size * libm::exp(0.3 * normal());
            *own = 0.98 * *own + 0.04 * normal();
            if !absences.get(stock).is_some_and(|absence| absence.contains(&row)) {
                text += &format!(
                    "{day},SIM{:02},{open:.3},{high:.3},{low:.3},{price:.3},{volume:.0}\n",
                    stock + 1
                );
            }
        }
        market = 0.95 * market + 0.08 * normal() - 0.06 * shared.iter().sum::<f64>() / (TRADES as f64).sqrt();
    }
    text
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
