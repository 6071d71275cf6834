//! What must hold for any series.

use skill::{Baseline, Forecasts, Verdict, assess, compact_errors, diagnose, intervals};

use crate::simulation::{Process, Random, Sample, grid_p_value};

#[test]
fn a_table_is_read_by_origin_and_step() {
    let series = [1.0, 2.0, 4.0, 8.0, 16.0];
    let walk = Forecasts::joined([
        Forecasts::random_walk(&series, 1..2, 2),
        Forecasts::random_walk(&series, 2..3, 2),
    ]);
    assert_eq!((walk.origins(), walk.get(2, 1)), (1..3, 4.0));
    assert_eq!(Vec::from_iter(walk.errors(&series)), [2.0, 6.0, 4.0, 12.0]);
    assert!((walk.rmse(&series) - 50.0_f64.sqrt()).abs() < 1e-14);
    let other = Forecasts { values: vec![0.0, 2.0, 6.0, 8.0], ..walk };
    assert_eq!(skill::moments::average([&walk.values, &other.values]), [1.0, 2.0, 5.0, 6.0]);
}

#[test]
fn the_units_of_the_series_change_no_conclusion() {
    let random = &mut Random::new(1);
    let sample = Sample::new(Process::Signal, 400, random);
    let [validation, test] = [200..298, 300..397].map(|origins| sample.forecast(origins, 3, 0.1, random));
    let conclusions = |unit: f64| {
        let scaled = |values: &[f64]| Vec::from_iter(values.iter().map(|value| value * unit));
        let series = scaled(&sample.series);
        let [validation, test] = [&validation, &test].map(|f| Forecasts { values: scaled(&f.values), ..*f });
        let (assessment, intervals) =
            (assess(&series, None, &test, None), intervals(&series, &validation, &test));
        let figures = [
            assessment.p_value,
            assessment.rmse_ratio,
            Some(assessment.rmse / unit),
            assessment.direction.map(|test| test.p_value),
            assessment.steps[2].forecast.postreg.map(|line| line.r),
            intervals.bounds[50].map(|(lower, _)| lower / unit),
            grid_p_value(&series, std::slice::from_ref(&test), 1),
        ];
        (figures.map(Option::unwrap), diagnose(&series, &test))
    };
    // Powers of two, about 1e-200 and 1e200, scale without rounding.
    for exponent in [-664, 664] {
        assert_eq!(conclusions(libm::ldexp(1.0, exponent)), conclusions(1.0));
    }
}

#[test]
fn the_mean_is_the_hardest_baseline_on_white_noise() {
    let random = &mut Random::new(2);
    let sample = Sample::new(Process::WhiteNoise, 5000, random);
    let assessment = assess(&sample.series, None, &sample.forecast(4000..4999, 1, 0.05, random), None);
    assert!((assessment.rmse_ratio.unwrap() - 0.71).abs() < 0.03);
    assert!((assessment.hardest_ratio.unwrap() - 1.0).abs() < 0.02);
    assert_eq!(
        (assessment.hardest, Verdict::of(assessment.p_value)),
        (Some(Baseline::Mean), Verdict::NoBetter)
    );
}

#[test]
fn compound_growth_is_not_skill() {
    let random = &mut Random::new(3);
    let sample = Sample::new(Process::Geometric, 20_000, random);
    let assessment = assess(&sample.series, None, &sample.forecast(15_000..19_999, 1, 0.0, random), None);
    for (baseline, scores) in &assessment.steps[0].naive {
        assert_eq!(scores.test.unwrap().p_value < 0.05, *baseline != Baseline::Growth, "{baseline:?}");
    }
}

#[test]
fn only_steps_with_enough_origins_are_tested() {
    let random = &mut Random::new(4);
    let sample = Sample::new(Process::Signal, 300, random);
    for (origins, tested) in [(1, 0), (19, 0), (20, 1), (59, 2), (60, 3)] {
        let forecasts = sample.forecast(sample.last_origins(origins, 3), 3, 0.1, random);
        let assessment = assess(&sample.series, None, &forecasts, None);
        assert_eq!(assessment.steps.iter().filter(|step| step.p_value.is_some()).count(), tested);
        assert_eq!(Verdict::of(assessment.p_value) == Verdict::CannotTell, tested == 0);
        assert_eq!(grid_p_value(&sample.series, &[forecasts], 1).is_none(), tested == 0);
    }
}

#[test]
fn neither_order_nor_copies_nor_broken_configurations_move_the_grids_p_value() {
    let random = &mut Random::new(5);
    let sample = Sample::new(Process::Signal, 600, random);
    let mut grid: Vec<_> = (0..21).map(|_| sample.forecast(500..598, 2, 0.2, random)).collect();
    let expected = grid_p_value(&sample.series, &grid, 1);
    assert!((0.01..0.99).contains(&expected.unwrap()), "{expected:?}");

    grid.reverse();
    grid.extend_from_within(3..9);
    grid.extend([f64::NAN, f64::INFINITY, -1e300].map(|value| Forecasts::from_fn(500..598, 2, |_, _| value)));
    grid.push(Forecasts::from_fn(500..550, 2, |origin, step| sample.series[origin + step]));
    assert_eq!(grid_p_value(&sample.series, &grid, 1), expected);
}

#[test]
fn the_compact_errors_of_blocks_join_into_those_of_the_whole() {
    let sample = Sample::new(Process::Garch, 300, &mut Random::new(6));
    let errors =
        |origins| compact_errors(&sample.series, &Forecasts::random_walk(&sample.series, origins, 2));
    assert_eq!([errors(200..240), errors(240..298)].concat(), errors(200..298));
}
