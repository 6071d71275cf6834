//! Interpolated values void the test; smooth and coarse ones do not.

use forecast::{Column, Note, Series, Setting, Verdict};

use crate::fixtures::{dated, noise, robust, run, walk};

const ROWS: usize = 1200;

/// A walk of which only some rows are known. `between` joins two of them, at a share of the way.
fn filled(seed: u64, is_known: impl Fn(usize) -> bool, between: fn(f64, f64, f64) -> f64) -> Vec<f64> {
    let values = walk(ROWS + 100, seed).values;
    let fill = |row: usize| {
        let (before, after) =
            ((0..=row).rfind(|&row| is_known(row)).unwrap(), (row + 1..).find(|&row| is_known(row)).unwrap());
        between(values[before], values[after], (row - before) as f64 / (after - before) as f64)
    };
    (0..ROWS).map(fill).collect()
}

fn line(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

fn cents(values: Vec<f64>) -> Vec<f64> {
    values.into_iter().map(|value| (100.0 * value).round() / 100.0).collect()
}

fn is_found(values: &[f64]) -> bool {
    features::is_interpolated(
        &dated(Series::numbered("", values.to_vec()), 1).dates,
        values,
        ROWS - 180..ROWS,
    )
}

fn curve(of: impl Fn(f64) -> f64) -> Vec<f64> {
    (0..ROWS).map(|row| of(row as f64)).collect()
}

#[test]
fn lines_growth_and_cubics_between_known_rows_are_found_however_they_are_rounded() {
    for seed in 0..10 {
        let every = |rows: usize| move |row: usize| row.is_multiple_of(rows);
        let cases = [
            filled(seed, every(2), line),
            filled(seed, every(63), line),
            filled(seed, |row| row % 7 < 5, line),
            filled(seed, every(5), |from, to, share| from * libm::pow(to / from, share)),
            filled(seed, every(10), |from, to, share| line(from, to, share * share * (3.0 - 2.0 * share))),
            cents(filled(seed, every(5), line)),
            cents(filled(seed, |row| row % 7 < 5, line)),
            filled(seed, every(5), line).into_iter().map(|value| f64::from(value as f32)).collect(),
        ];
        assert_eq!(cases.map(|values| is_found(&values)), [true; 8], "seed {seed}");
    }
}

#[test]
fn smooth_coarse_and_halted_series_are_not_taken_for_interpolated() {
    for seed in 0..10 {
        let (prices, period) = (walk(ROWS, seed).values, 12.0 + 9.3 * seed as f64);
        let wave = curve(|row| 100.0 + 10.0 * libm::sin(std::f64::consts::TAU * row / period));
        let ticks = cents(prices.iter().map(|price| price / 30.0).collect());
        let cases = [
            cents(wave.clone()),
            wave,
            ticks.iter().map(|price| price * 1.2345).collect(),
            ticks,
            filled(seed, |row| row.is_multiple_of(5), |from, _, _| from),
            filled(seed, |row| row % 50 != 7, line),
            cents(curve(|row| 1000.0 / (1.0 + libm::exp((600.0 - row) / (5.0 * period))))),
            curve(|row| 10.0 * (row % period.round())),
            noise(seed).take(ROWS).map(|draw| (3.0 * draw).round()).collect(),
        ];
        assert_eq!(cases.map(|values| is_found(&values)), [false; 9], "seed {seed}");
    }
}

#[test]
fn an_interpolated_series_or_input_gets_no_verdict_and_a_smooth_series_keeps_its_win() {
    let weekly = filled(1, |row| row.is_multiple_of(5), line);
    let summary = run(&robust(&[]), &Series::numbered("", weekly.clone())).0;
    assert!(
        summary.assessment.rmse_ratio.unwrap() < 0.9 && summary.notes.contains(&Note::Interpolated(None))
    );
    assert_eq!((summary.verdict(), summary.corrected.p_value_grid), (Verdict::CannotTell, None));

    let with_input = Series { columns: vec![Column { name: "gdp".into(), values: weekly }], ..walk(ROWS, 1) };
    let summary = run(&robust(&[Setting::Extra(vec!["return(gdp)".parse().unwrap()])]), &with_input).0;
    assert!(summary.notes.contains(&Note::Interpolated(Some("gdp".into()))));

    let smooth = Series::numbered("", cents(curve(|row| 100.0 + 10.0 * libm::sin(row / 9.0))));
    assert_eq!(run(&robust(&[]), &smooth).0.verdict(), Verdict::BeatsRandomWalk);
}
