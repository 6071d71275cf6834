//! Seeded series, a quick specification, and a run's results by value.

use chrono::{NaiveDate, TimeDelta};
use forecast::{
    Activation, Algorithm, Combine, Date, Detail, Memory, Model, Parameter, Series, Setting, Spec, Summary,
    Target, Top,
};
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{RngCore, SeedableRng},
};

/// Close to standard normal draws.
pub(crate) fn noise(seed: u64) -> impl Iterator<Item = f64> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    std::iter::repeat_with(move || {
        (0..12).map(|_| f64::from(random.next_u32()) / 4_294_967_296.0).sum::<f64>() - 6.0
    })
}

/// Prices that move about 1% a day.
pub(crate) fn walk(rows: usize, seed: u64) -> Series {
    let next = |price: &mut f64, shock: f64| {
        *price *= 1.0 + 0.01 * shock;
        Some(*price)
    };
    Series::numbered(&format!("walk {seed}"), noise(seed).scan(100.0, next).take(rows).collect())
}

pub(crate) fn hidden(sizes: &[usize]) -> Vec<Setting> {
    sizes.iter().map(|&units| Setting::Hidden(vec![units])).collect()
}

pub(crate) fn rates(rates: &[f64]) -> Vec<Setting> {
    rates.iter().map(|&rate| Setting::Parameter(Parameter::LearningRate, rate)).collect()
}

/// Four configurations, three times each.
pub(crate) fn small() -> Spec {
    let fixed = vec![Setting::Lags(3), Setting::Epochs(12), Setting::Patience(4)];
    Spec { grid: [fixed, hidden(&[2, 5]), rates(&[0.003, 0.03])].concat(), repeats: 3, ..Spec::default() }
}

pub(crate) fn run(spec: &Spec, series: &Series) -> (Summary, Detail, Model) {
    let (design, cache) = (spec.clone().check().unwrap(), Memory::default());
    let findings = forecast::run(&design, std::slice::from_ref(series), &cache, &()).unwrap();
    let (mut details, model) = findings.open(0).unwrap().forecasts().unwrap().unwrap();
    (findings.symbols[0].clone(), details.next().unwrap(), model)
}

/// Like the program's default experiment, with fewer lags.
pub(crate) fn robust(more: &[Setting]) -> Spec {
    use Setting::{Epochs, Hybrid, Lags, Patience};
    let networks =
        [Setting::Activation(Activation::Tanh), Setting::Hidden(vec![4]), Hybrid(false), Hybrid(true)];
    let training = [Setting::Algorithm(Algorithm::Trainbr), Epochs(30), Patience(0)];
    let grid =
        [&Target::ALL.map(Setting::Target)[..], &[Lags(2), Lags(13)], &networks, &training, more].concat();
    Spec { grid, repeats: 2, top: Top::Auto, combine: Combine::Robust, ..Spec::default() }
}

/// `series` with a row every so many days.
pub(crate) fn dated(series: Series, days: i64) -> Series {
    let first = NaiveDate::from_ymd_opt(1990, 1, 15).unwrap();
    let dates = (0..).map(|row| Date::Day(first + TimeDelta::days(row * days))).take(series.values.len());
    Series { dates: dates.collect(), ..series }
}
