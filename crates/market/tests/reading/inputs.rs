use chrono::{Months, NaiveDateTime, TimeDelta};
use market::{Known, ReadError, Source, join};

use super::*;

fn with_input(dates: &[&str], other: &str, column: Option<&str>, known: Known) -> Result<Dataset, ReadError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("other.csv"), other).unwrap();
    let mut dataset = dataset(format!("date,close\n{},1", dates.join(",1\n")));
    join(
        &mut dataset,
        "other",
        &Source::new("other.csv", folder.path()),
        &with(|options| options.column = column.map(Into::into)),
        known,
    )?;
    Ok(dataset)
}

fn joined(dates: &[&str], other: &str, column: Option<&str>, known: Known) -> Result<String, ReadError> {
    Ok(format!("{:?}", with_input(dates, other, column, known)?.series[0].columns[0].values))
}

#[track_caller]
fn assert_joins(dates: &[&str], other: &str, day_before: &str, same_day: &str) {
    assert_eq!(joined(dates, other, None, Known::DayBefore).unwrap(), day_before);
    assert_eq!(joined(dates, other, None, Known::SameDay).unwrap(), same_day);
}

const DAYS: [&str; 3] = ["2024-01-02", "2024-01-03", "2024-01-05"];
const HOURS: [&str; 3] = ["2024-01-02 10:00", "2024-01-02 15:00", "2024-01-03 10:00"];
const DAILY: &str = "2024-01-02,1\n2024-01-03,2\n2024-01-08,3";
const HOURLY: &str = "2024-01-02 10:00,1\n2024-01-02 16:00,2\n2024-01-03 09:00,3";

#[test]
fn an_input_is_known_only_after_its_date_unless_the_user_says_so() {
    assert_joins(&DAYS, DAILY, "[NaN, 1.0, 2.0]", "[1.0, 2.0, 2.0]");
    assert_joins(&DAYS, HOURLY, "[NaN, 2.0, 3.0]", "[2.0, 3.0, 3.0]");
    assert_joins(&HOURS, DAILY, "[NaN, NaN, 1.0]", "[1.0, 1.0, 2.0]");
    let hours = "2024-01-02 09:00,1\n2024-01-02 10:00,2\n2024-01-02 11:00,3";
    assert_joins(
        &["2024-01-02 09:00", "2024-01-02 10:00", "2024-01-02 11:00"],
        hours,
        "[NaN, 1.0, 2.0]",
        "[1.0, 2.0, 3.0]",
    );
    assert_joins(
        &["2024-01-02 10:00", "2024-01-02 10:20", "2024-01-02 10:40"],
        hours,
        "[1.0, 1.0, 1.0]",
        "[1.0, 1.0, 2.0]",
    );
}

#[test]
fn a_month_or_week_dated_by_its_first_day_is_known_only_at_its_end() {
    let monthly = "month,x\n2023-12,1\n2024-01,2\n2024-02,3";
    assert_joins(&["2024-01-30", "2024-01-31", "2024-02-01"], monthly, "[1.0, 1.0, 2.0]", "[1.0, 2.0, 2.0]");
    assert_joins(&["2024-01", "2024-02"], monthly, "[1.0, 2.0]", "[2.0, 3.0]");
    assert_joins(&DAYS, "2023-12-25,1\n2024-01-01,2\n2024-01-08,3", "[1.0, 1.0, 1.0]", "[1.0, 1.0, 1.0]");
}

#[test]
fn an_input_that_stops_early_or_looks_wrong_is_reported_but_a_holiday_is_not() {
    let findings = |dates: &[&str], other| -> Vec<String> {
        let dataset = with_input(dates, other, None, Known::DayBefore).unwrap();
        dataset.findings("prices").iter().map(english).collect()
    };
    assert_eq!(findings(&["2024-01-08", "2024-01-18"], DAILY), [""; 0]);
    assert_eq!(
        findings(&["2024-01-29", "2024-01-30", "2024-01-31"], DAILY),
        ["the input other stops or pauses: an old value stands in for it on 2 rows, from 2024-01-30"]
    );
    assert_eq!(
        findings(&DAYS, "date,high,low,close\n2024-01-02,3,2,4"),
        ["in the input other, the close on 2024-01-02 lies outside its high and low"]
    );
}

#[test]
fn an_input_is_one_dated_series() {
    let long = "symbol,date,close\nAA,2024-01-01,1\nBB,2024-01-01,2";
    assert!(joined(&DAYS, long, None, Known::DayBefore).unwrap_err().cause.contains("\"AA\", \"BB\""));
    assert_eq!(joined(&DAYS, long, Some("BB"), Known::DayBefore).unwrap(), "[2.0, 2.0, 2.0]");
    assert!(joined(&DAYS, "1\n2", None, Known::DayBefore).unwrap_err().cause.contains("no dates"));
}

#[test]
fn a_week_or_month_dated_by_its_end_is_known_the_next_day() {
    let fridays = "2023-12-22,1\n2023-12-29,2\n2024-01-05,3";
    assert_joins(&DAYS, fridays, "[2.0, 2.0, 2.0]", "[2.0, 2.0, 3.0]");
    let months = "2023-10-31,1\n2023-11-30,2\n2023-12-29,3";
    assert_joins(&["2023-12-28", "2023-12-29", "2024-01-02"], months, "[2.0, 2.0, 3.0]", "[2.0, 3.0, 3.0]");
}

/// The first 60 starts of periods of one of several lengths, from one of several days.
fn starts(length: usize, dice: &mut Dice) -> Vec<NaiveDateTime> {
    let minutes = [5, 60, 240, 1440, 3 * 1440, 7 * 1440, 10 * 1440];
    let later = if length < minutes.len() { dice.below(4) as u64 } else { dice.pick(&[0, 14]) };
    let first = NaiveDateTime::from(monday()) + Days::new(later);
    let start = |period: u32| match minutes.get(length) {
        Some(minutes) => first + TimeDelta::minutes(minutes * i64::from(period)),
        None => first + Months::new([1, 3, 12][length - minutes.len()] * period),
    };
    (0..60).map(start).collect()
}

#[test]
fn a_bar_is_never_used_before_its_end_and_an_odd_or_later_row_changes_nothing() {
    for seed in 0..200 {
        let mut dice = Dice::new(seed);
        let bars = starts(dice.below(10), &mut dice);
        let rows = starts(dice.below(10), &mut dice);
        let shift = bars[20 + dice.below(20)] - rows[30];
        let rows: Vec<_> = rows.iter().map(|&row| row + TimeDelta::days(shift.num_days())).collect();
        let stamps: Vec<String> = rows.iter().map(ToString::to_string).collect();
        let stamps: Vec<&str> = stamps.iter().map(String::as_str).collect();
        let joined = |count: usize, odd: &str| {
            let file: String = (1..=count).map(|bar| format!("{},{bar}\n", bars[bar - 1])).collect();
            with_input(&stamps, &(file + odd), None, Known::DayBefore)
                .unwrap()
                .series
                .remove(0)
                .columns
                .remove(0)
                .values
        };
        let (whole, cut) = (joined(59, ""), joined(45, &format!("{},0", bars[44] + TimeDelta::minutes(1))));
        for (row, stamp) in rows.iter().enumerate() {
            let ended = bars[1..].partition_point(|end| end <= stamp) as f64;
            let used = if whole[row].is_nan() { 0.0 } else { whole[row] };
            assert!((ended - 1.0..=ended).contains(&used), "seed {seed}: bar {used} at {stamp}");
            assert!(
                *stamp > bars[44] || cut[row].to_bits() == whole[row].to_bits(),
                "seed {seed} at {stamp}"
            );
        }
    }
}
