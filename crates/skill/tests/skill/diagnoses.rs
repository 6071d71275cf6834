//! Each symptom shows where it should, and not on a sound forecast.

use skill::Symptom::{CopiesYesterday, PathExplodes, PathGoesFlat};
use skill::{Forecasts, diagnose};

use crate::simulation::{Process, Random, Sample};

#[test]
fn a_noisy_copy_is_a_copy_but_a_small_real_edge_is_not() {
    let cases = [
        (Process::Walk, 0.05, &[CopiesYesterday][..]),
        (Process::Garch, 0.3, &[CopiesYesterday]),
        (Process::Walk, 3.0, &[]),
        (Process::Signal, 0.05, &[]),
        (Process::WhiteNoise, 0.05, &[]),
    ];
    for (process, sloppiness, expected) in cases {
        let random = &mut Random::new(1);
        let sample = Sample::new(process, 2000, random);
        let forecasts = sample.forecast(1000..1999, 1, sloppiness, random);
        assert_eq!(diagnose(&sample.series, &forecasts), expected, "{process:?}, {sloppiness}");
    }
}

#[test]
fn a_clear_edge_is_no_copy_even_on_too_few_rows_to_test() {
    let series = Sample::new(Process::Walk, 100, &mut Random::new(1)).series;
    let symptoms = |share: f64| {
        let forecast = |origin: usize, _| series[origin] + share * (series[origin + 1] - series[origin]);
        diagnose(&series, &Forecasts::from_fn(84..99, 1, forecast))
    };
    assert_eq!(symptoms(0.01), [CopiesYesterday]);
    assert_eq!(symptoms(0.1), []);
}

#[test]
fn a_path_that_dies_out_or_runs_away_is_named() {
    let wave: Vec<f64> = (0..300).map(|row| libm::sin(0.6 * f64::from(row))).collect();
    let symptoms = |gain: f64, offset: f64| {
        let path = |origin, step| offset + libm::pow(gain, step as f64) * wave[origin + step];
        diagnose(&wave, &Forecasts::from_fn(200..280, 20, path))
    };
    assert_eq!(symptoms(1.0, 0.0), []);
    assert_eq!(symptoms(0.97, 0.0), []);
    assert_eq!(symptoms(1.0, 50.0), []);
    assert_eq!(symptoms(0.8, 0.0), [PathGoesFlat]);
    assert_eq!(symptoms(1.1, 0.0), [PathExplodes]);
    assert_eq!(symptoms(1e30, 0.0), [PathExplodes]);
}

#[test]
fn directions_are_foreseen_only_above_always_saying_the_commoner_one() {
    // Four moves in five are down. Every rise is called, and so are `wrong` of the four falls.
    let series: Vec<f64> = (0..500).map(|row| f64::from(-row + 2 * (row / 5))).collect();
    let assess = |wrong: usize| {
        let forecast = |origin: usize, _| series[origin] + if (origin + 1) % 5 <= wrong { 0.1 } else { -0.1 };
        skill::assess(&series, None, &Forecasts::from_fn(99..499, 1, forecast), None)
    };
    let (sharp, blunt) = (assess(0), assess(2));
    assert!(blunt.direction.unwrap().p_value < 1e-6 && blunt.steps[0].forecast.always_down == Some(0.8));
    assert!(sharp.foresees_direction && !blunt.foresees_direction);
}
