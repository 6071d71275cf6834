//! Intervals cover what they should, and know nothing of the future.

use skill::{Calibration, Forecasts, Intervals, intervals};

use crate::simulation::{NO_SIGNAL, Process, Random, Sample};

/// Intervals round the random walk, with the `validation` rows up to `first_origin` held out.
fn walk_intervals(series: &[f64], validation: usize, first_origin: usize, steps: usize) -> Intervals {
    let held_out = Forecasts::random_walk(series, first_origin - validation..first_origin + 1 - steps, steps);
    intervals(series, &held_out, &Forecasts::random_walk(series, first_origin..series.len() - steps, steps))
}

#[test]
fn coverage_is_near_ninety_percent_at_every_step() {
    for process in NO_SIGNAL {
        let series = Sample::new(process, 5000, &mut Random::new(1)).series;
        for coverage in walk_intervals(&series, 500, 2000, 5).coverage {
            assert!((0.88..0.92).contains(&coverage.unwrap()), "{process:?}: {coverage:?}");
        }
    }
}

#[test]
fn nine_validation_rows_or_none_are_enough() {
    for (validation, steps) in [(9, 1), (9, 3), (0, 1)] {
        let coverage = (0..500).map(|seed| {
            let series = Sample::new(Process::Garch, 60, &mut Random::new(seed)).series;
            walk_intervals(&series, validation, 50, steps).coverage[steps - 1].unwrap()
        });
        let mean = coverage.sum::<f64>() / 500.0;
        assert!((0.86..0.96).contains(&mean), "{validation} rows, step {steps}: {mean}");
    }
}

#[test]
fn a_trading_halt_does_not_shrink_the_intervals() {
    let mut series = Sample::new(Process::Walk, 400, &mut Random::new(2)).series;
    series.splice(300..300, [series[299]; 500]);
    for (lower, upper) in walk_intervals(&series, 600, 799, 1).bounds.into_iter().map(Option::unwrap) {
        assert!((2.0..5.5).contains(&(upper - lower)), "{lower} to {upper}, where 3.3 wide is right");
    }
}

#[test]
fn no_bound_depends_on_a_later_row() {
    let random = &mut Random::new(3);
    for _ in 0..100 {
        let mut series = Sample::new(Process::Garch, 200, random).series;
        let (steps, cut) = (1 + random.below(5), 100 + random.below(90));
        let before = walk_intervals(&series, 30, 100, steps).bounds;
        let size = [1e-250, 1.0, 1e250][random.below(3)];
        series[cut + 1..].fill_with(|| size * random.normal());
        let after = walk_intervals(&series, 30, 100, steps).bounds;
        let known = (cut + 1 - 100) * steps;
        assert_eq!(before[..known], after[..known]);
        assert_ne!(before[known], after[known]);
    }
}

#[test]
fn the_calibration_gives_the_interval_that_a_longer_test_would() {
    let series = Sample::new(Process::Garch, 1500, &mut Random::new(4)).series;
    let calibration = walk_intervals(&series[..1499], 100, 200, 1).calibration;
    let expected = walk_intervals(&series, 100, 200, 1).bounds.pop().unwrap().unwrap();
    assert_eq!(calibration.bounds(&series[..1499], 1, series[1498], f64::NEG_INFINITY), Some(expected));
}

#[test]
fn a_calibration_that_does_not_apply_gives_no_interval() {
    let calibration = Calibration { half_widths: vec![2.0, -1.0, f64::NAN, f64::MAX] };
    assert_eq!(calibration.bounds(&[1.0, 4.0], 1, 4.0, f64::NEG_INFINITY), Some((-2.0, 10.0)));
    for step in [0, 2, 3, 4, 5, usize::MAX] {
        assert_eq!(calibration.bounds(&[1.0, 4.0], step, 4.0, f64::NEG_INFINITY), None);
    }
    for series in [&[][..], &[1.0], &[1.0, 1.0]] {
        assert_eq!(calibration.bounds(series, 1, 1.0, f64::NEG_INFINITY), None);
    }
}
