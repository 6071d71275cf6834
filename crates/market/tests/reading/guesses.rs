//! A guess about dates is checked against the dates.

use chrono::{Months, NaiveDateTime, TimeDelta};

use super::*;

fn file(dates: impl Iterator<Item = String>) -> String {
    dates.fold("date,close".to_owned(), |text, date| format!("{text}\n{date},1.5"))
}

fn first_date(file: &str, options: &ReadOptions) -> String {
    dataset_with(file, options).series[0].dates[0].to_string()
}

fn format(format: &str) -> ReadOptions {
    with(|options| options.date_format = Some(format.into()))
}

#[test]
fn a_reading_that_shuffles_the_rows_is_wrong() {
    let early = || working_days(monday()).filter(|day| day.day() <= 12).take(40);
    for form in ["%d/%m/%Y", "%m/%d/%Y"] {
        assert_eq!(
            dataset(file(early().map(|day| day.format(form).to_string()))).series[0].dates[1].to_string(),
            "2024-01-02"
        );
    }
    let swapped =
        |day: NaiveDate| day.format(if day.day() <= 12 { "%Y-%d-%m" } else { "%Y-%m-%d" }).to_string();
    assert_refused(
        file(working_days(monday()).take(80).map(swapped)),
        &["days and months have changed places"],
    );
}

#[test]
fn the_first_of_each_month_is_told_from_twelve_days_of_each_january() {
    let months = || (0..30).map(|month| monday() + Months::new(month));
    let texts = [
        file(months().map(|day| day.format("%d/%m/%Y").to_string())),
        file(months().map(|day| day.format("%-m/%-d/%y").to_string())),
        file(months().map(|day| (day.to_epoch_days() + 719_529).to_string())),
        file(months().map(|day| format!("{}/{:02}", day.year() - 1911, day.month()))),
    ];
    for text in texts {
        assert_eq!(dataset(&text).series[0].dates[1].to_string(), "2024-02-01", "{text}");
    }
}

#[test]
fn a_packed_date_that_lost_its_zero_is_no_day_number() {
    let days = working_days(NaiveDate::from_ymd_opt(2005, 6, 1).unwrap()).take(90);
    let text = file(days.map(|day| day.format("%-y%m%d").to_string()));
    assert_eq!(first_date(&text, &ReadOptions::default()), "2005-06-01");
}

#[test]
fn one_mistyped_date_does_not_turn_the_others_round() {
    let text = file(working_days(monday()).take(60).map(|day| day.format("%d/%m/%y").to_string()));
    assert_refused(text.replace("29/02/24", "30/02/24"), &["prices.csv:45", "30/02/24"]);
    let before =
        working_days(monday() - Days::new(364)).take(60).map(|day| day.format("%d/%m/%y").to_string());
    assert_refused(file(before).replace("28/02/23", "29/02/23"), &["29/02/23"]);
}

#[test]
fn the_century_is_told_by_the_weekdays_or_asked_for() {
    let start = NaiveDate::from_ymd_opt(1931, 1, 5).unwrap();
    let short = |day: NaiveDate| day.format("%m/%d/%y").to_string();
    assert_eq!(
        first_date(&file(working_days(start).take(60).map(short)), &ReadOptions::default()),
        "1931-01-05"
    );
    let monthly = file((0..40).map(|month| short(start + Days::new(15) + Months::new(month))));
    assert_refused(&monthly, &["2031-01-20 or 1931-01-20", "%m/%d/20%y or %m/%d/19%y"]);
    assert_eq!(first_date(&monthly, &format("%m/%d/19%y")), "1931-01-20");
    assert_eq!(first_date(&monthly, &format("mm/dd/20yy")), "2031-01-20");
}

#[test]
fn a_market_that_trades_from_sunday_to_thursday_is_never_moved_unasked() {
    let days = || working_days(monday()).take(60).map(|day| day - Days::new(1));
    let written = |form: &str| file(days().map(|day| day.format(form).to_string()));
    for form in ["%Y-%m-%d", "%d/%m/%Y", "%Y-%m-%d 07:00:00Z", "%Y-%m-%d 17:25"] {
        assert_eq!(first_date(&written(form), &ReadOptions::default()), "2023-12-31");
    }
    assert_refused(written("%d/%m/%y"), &["2023-12-31 or 1923-12-31"]);
    assert_refused(written("%Y-%m-%d 14:30Z"), &["data.timezone (--timezone)"]);
    assert_refused(written("%Y-%m-%d 15:00"), &["data.timezone (--timezone)"]);
}

#[test]
fn day_numbers_without_weekends_to_tell_by_need_their_program() {
    let text = file((739_282..739_322).map(|day| day.to_string()));
    assert_refused(&text, &["matlab or python"]);
    assert_eq!(
        ["matlab", "python"].map(|program| first_date(&text, &format(program))),
        ["2024-01-31", "2025-01-31"]
    );
    let of_r = file(working_days(monday()).take(40).map(|day| day.to_epoch_days().to_string()));
    assert_eq!(first_date(&of_r, &ReadOptions::default()), "2024-01-01");
}

#[test]
fn a_late_hour_in_utc_is_the_day_that_spares_the_weekends() {
    let at =
        |hours: i64| move |day| (NaiveDateTime::from(day) + TimeDelta::hours(hours)).and_utc().to_rfc3339();
    for hours in [-9, -8, -1, 0, 5, 21] {
        assert_eq!(
            first_date(&file(working_days(monday()).take(40).map(at(hours))), &ReadOptions::default()),
            "2024-01-01"
        );
    }
    let london = working_days(monday()).take(120).map(|day| at(-i64::from(day.month() > 3))(day));
    assert_eq!(dataset(file(london)).series[0].dates.last().unwrap().to_string(), "2024-06-14");
    let every_day = file(monday().iter_days().take(40).map(at(-8)));
    assert_refused(&every_day, &["2023-12-31 16:00", "2024-01-01", "data.timezone (--timezone)"]);
    let in_zone = |zone: &str| first_date(&every_day, &with(|options| options.timezone = Some(zone.into())));
    assert_eq!(["asia/shanghai", "+08:00", "UTC"].map(in_zone), ["2024-01-01", "2024-01-01", "2023-12-31"]);
    assert_refused_with(
        &every_day,
        &with(|options| options.timezone = Some("Mars".into())),
        &["not a time zone"],
    );
}
