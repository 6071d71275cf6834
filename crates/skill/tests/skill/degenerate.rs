//! Awkward input gives no panic, no NaN and no false win.

use skill::{Assessment, Forecasts, Intervals, Verdict, assess, diagnose, intervals};

use crate::simulation::{Process, Random, Sample, grid_p_value};

/// Runs everything, and says whether either test claims a win.
fn wins(series: &[f64], forecasts: &Forecasts) -> bool {
    let validation = Forecasts::random_walk(series, 0..forecasts.first_origin / 2, 1);
    let results =
        (assess(series, None, forecasts, Some(forecasts)), intervals(series, &validation, forecasts));
    // JSON writes NaN and infinity as null, so they would not come back.
    let json = serde_json::to_string(&results).unwrap();
    assert_eq!(serde_json::from_str::<(Assessment, Intervals)>(&json).unwrap(), results);
    assert!(diagnose(series, forecasts).len() <= 2);
    let grid = grid_p_value(series, std::slice::from_ref(forecasts), 1);
    [results.0.p_value, results.0.p_value_linear, grid].map(Verdict::of).contains(&Verdict::BeatsRandomWalk)
}

fn perfect(series: &[f64], steps: usize) -> Forecasts {
    Forecasts::from_fn(100..series.len() - steps, steps, |origin, step| series[origin + step])
}

fn walk() -> Vec<f64> {
    Sample::new(Process::Walk, 200, &mut Random::new(1)).series
}

#[test]
fn a_perfect_forecast_does_not_win_where_a_baseline_is_perfect_too() {
    let mut halted = walk();
    let last = halted[100];
    halted[100..].fill(last);
    let line = (0..200).map(|row| 1e6 + 0.1 * f64::from(row)).collect();
    let interest = (0..200).map(|row| libm::pow(1.01, f64::from(row))).collect();
    for series in [vec![0.0; 200], vec![0.1; 200], halted, line, interest] {
        for steps in [1, 3] {
            assert!(!wins(&series, &perfect(&series, steps)), "{:?}", &series[..3]);
        }
    }
}

#[test]
fn a_perfect_forecast_wins_elsewhere_even_if_its_gain_never_varies() {
    let zigzag = (0..200).map(|row| f64::from(row % 2)).collect();
    for series in [walk(), zigzag] {
        assert!(wins(&series, &perfect(&series, 1)));
    }
}

#[test]
fn an_edge_the_size_of_rounding_is_no_win() {
    let series = walk();
    for edge in [0.0, 1e-12, 1e-8] {
        let nudged = |at: usize, step: usize| series[at] + edge * (series[at + step] - series[at]);
        assert!(!wins(&series, &Forecasts::from_fn(100..198, 2, nudged)));
    }
}

#[test]
fn one_lucky_date_is_no_win() {
    let jump: Vec<f64> =
        (0..200).map(|row| if row < 150 { f64::from(row % 2) * 1e-9 } else { 5.0 }).collect();
    let mut forecasts = Forecasts::random_walk(&jump, 100..199, 1);
    forecasts.values[49] = 5.0;
    assert!(!wins(&jump, &forecasts));
}

#[test]
fn forecasts_that_are_huge_or_not_numbers_lose() {
    let series = walk();
    for broken in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, -1e200] {
        for every in [1, 2, 1000] {
            let mut forecasts = perfect(&series, 1);
            forecasts.values.iter_mut().step_by(every).for_each(|value| *value = broken);
            assert!(!wins(&series, &forecasts), "{broken} every {every}");
            assert!(forecasts.rmse(&series) > 1e190);
        }
    }
}

#[test]
fn short_series_of_extreme_values_are_survived() {
    let values = [0.0, 1.0, -1.0, 5e-324, 1e-200, 1e200, f64::MAX, f64::MIN];
    let random = &mut Random::new(2);
    for _ in 0..300 {
        let (first_origin, origins, steps) = (random.below(4), random.below(30), 1 + random.below(3));
        let kinds = 1 + random.below(values.len());
        let series: Vec<f64> =
            (0..first_origin + origins + steps).map(|_| values[random.below(kinds)]).collect();
        let copy = Forecasts::random_walk(&series, first_origin..first_origin + origins, steps);
        assert!(!wins(&series, &copy), "{series:?}");
    }
}
