use chrono::{Datelike, Months, NaiveDate, TimeDelta};
use forecast::{Date, Memory, Series, Setting, SingleRepeats, Spec, Verdict};
use skill::Baseline;

use crate::fixtures::{noise, robust, run, small};

fn start() -> NaiveDate {
    NaiveDate::from_ymd_opt(1995, 3, 1).unwrap()
}

fn every_months(months: u32) -> impl Iterator<Item = Date> {
    (0..).map(move |row| Date::Day(start() + Months::new(months * row)))
}

#[test]
fn the_dates_give_the_season() {
    let days = || start().iter_days();
    let hours = (0..).map(|hour| Date::Time(start().and_hms_opt(7, 0, 0).unwrap() + TimeDelta::hours(hour)));
    let cases: [(Box<dyn Iterator<Item = Date>>, _); 8] = [
        (Box::new(every_months(1)), Some(12)),
        (Box::new(every_months(3)), Some(4)),
        (Box::new(every_months(12)), None),
        (Box::new(start().iter_weeks().map(Date::Day)), Some(52)),
        (Box::new(days().map(Date::Day)), Some(7)),
        (
            Box::new(
                days().filter(|day| day.weekday().number_from_monday() < 6 && day.day() != 9).map(Date::Day),
            ),
            Some(5),
        ),
        (Box::new(hours), Some(24)),
        (Box::new((1..).map(Date::Row)), None),
    ];
    for (dates, season) in cases {
        assert_eq!(features::season(&Vec::from_iter(dates.take(300))), season);
    }
}

#[test]
fn the_same_month_last_year_is_no_win_with_or_without_a_trend() {
    for (seed, growth) in [(1, 0.0), (2, 2.0)] {
        let mut values =
            Vec::from_iter((0..12).map(|month| 100.0 + 20.0 * libm::sin(f64::from(month) / 2.0)));
        (0..348).zip(noise(seed)).for_each(|(row, shock)| values.push(values[row] + growth + shock));
        let series = Series { dates: every_months(1).take(360).collect(), ..Series::numbered("", values) };
        let summary = run(&robust(&[]), &series).0;
        assert!(summary.assessment.rmse_ratio.unwrap() < 0.5 && summary.verdict() == Verdict::NoBetter);
        assert!(matches!(summary.assessment.hardest, Some(Baseline::Seasonal | Baseline::SeasonalDrift)));
    }
}

/// Prices whose returns have this autocorrelation.
fn trending(memory: f64, seed: u64) -> Series {
    let next = |(price, change): &mut (f64, f64), shock: f64| {
        *change = memory * *change + 0.01 * shock;
        *price *= libm::exp(*change);
        Some(*price)
    };
    Series::numbered(&seed.to_string(), noise(seed).scan((100.0, 0.0), next).take(700).collect())
}

#[test]
fn over_many_symbols_the_grid_test_passes_on_a_signal_and_not_on_none() {
    let design =
        Spec { grid: vec![Setting::Lags(2), Setting::Epochs(10)], repeats: 1, ..small() }.check().unwrap();
    let wins = [0.8, 0.0].map(|memory| {
        let (panel, cache) = (Vec::from_iter((0..120).map(|seed| trending(memory, seed))), Memory::default());
        let symbols = forecast::run(&design, &panel, &cache, &()).unwrap().symbols;
        symbols.iter().filter(|symbol| symbol.corrected.p_value_grid.unwrap() < 0.05).count()
    });
    assert!(wins[0] > 60 && wins[1] == 0, "{wins:?}");
}

#[test]
fn a_win_counts_the_repeats_that_would_have_won_alone() {
    assert_eq!(run(&small(), &trending(0.8, 1)).0.single_repeats, Some(SingleRepeats { wins: 3, of: 3 }));
    assert_eq!(run(&small(), &trending(0.0, 1)).0.single_repeats, None);
    // Barely trained, each network is mostly its random start, and only their mean finds the signal.
    let grid = vec![Setting::Epochs(1), Setting::Batch(forecast::Batch::Samples(8))];
    let SingleRepeats { wins, of } =
        run(&Spec { grid, repeats: 40, ..small() }, &trending(0.8, 1)).0.single_repeats.unwrap();
    assert!(of == 32 && wins < of, "{wins} of {of}");
}
