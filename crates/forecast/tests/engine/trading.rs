//! Whether trading's verdict can be trusted.

use forecast::{Memory, Series, Setting, Spec};
use rayon::prelude::*;

use crate::fixtures::noise;

/// Prices whose return is `drift`, noise, and this share of the last one's noise.
fn prices(seed: u64, drift: f64, memory: f64) -> Series {
    let next = |(price, last): &mut (f64, f64), shock: f64| {
        (*price, *last) = (*price * (1.0 + drift + 0.01 * (shock + memory * *last)), shock);
        Some(*price)
    };
    Series::numbered(&seed.to_string(), noise(seed).scan((100.0, 0.0), next).take(1500).collect())
}

/// On how many of so many runs a real gain is claimed, without any costs to hide behind.
fn claims(runs: u64, panel: impl Fn(u64) -> Vec<Series> + Sync) -> usize {
    let grid = vec![Setting::Lags(2), Setting::Hidden(vec![2]), Setting::Epochs(5)];
    let design = Spec { grid, repeats: 1, trading_cost: Some(0.0), ..Spec::default() }.check().unwrap();
    let is_claimed = |&run: &u64| {
        forecast::run(&design, &panel(run), &Memory::default(), &()).unwrap().trading.unwrap().is_real()
    };
    (0..runs).into_par_iter().filter(is_claimed).count()
}

#[test]
fn on_200_random_walks_rising_level_or_falling_few_gains_are_called_real() {
    for drift in [0.0, 0.002, -0.002] {
        let claims = claims(200, |run| vec![prices(run, drift, 0.0)]);
        println!("drift {drift}: {claims} of 200 walks");
        assert!(claims <= 14, "{claims} with drift {drift}");
    }
    let claims = claims(200, |run| (0..10).map(|symbol| prices(10 * run + symbol, 0.001, 0.0)).collect());
    println!("{claims} of 200 panels");
    assert!(claims <= 14, "{claims} panels");
}

#[test]
fn a_strong_signal_is_found_to_pay() {
    assert!(claims(20, |run| vec![prices(run, 0.0, 0.8)]) >= 16);
    assert!(claims(20, |run| (0..10).map(|symbol| prices(10 * run + symbol, 0.0, 0.3)).collect()) >= 16);
}
