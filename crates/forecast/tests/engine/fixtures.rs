//! Seeded series, a quick specification, and a run's results by value.

use forecast::{Detail, Memory, Model, Parameter, Series, Setting, Spec, Summary};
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
    let (detail, model) = findings.open(0).unwrap().forecasts().unwrap().unwrap();
    (findings.symbols[0].clone(), detail, model)
}
