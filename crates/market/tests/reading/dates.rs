use market::Date;

use super::*;

fn file(dates: &[&str]) -> String {
    let rows = dates.iter().zip(1..).map(|(date, value)| format!("\"{date}\",{value}\n"));
    rows.fold("date,close\n".to_owned(), |text, row| text + &row)
}

fn format(format: &str) -> ReadOptions {
    with(|options| options.date_format = Some(format.into()))
}

#[test]
fn one_day_reads_the_same_in_every_spelling() {
    for date in [
        "2024/1/31",
        "2024.01.31",
        "20240131",
        "20240131.0",
        "2024年1月31日 星期三",
        "2024-01-31,三",
        "２０２４－０１－３１",
        "31/01/2024",
        "1/31/2024",
        "31.01.2024",
        "31-Jan-24",
        "Jan 31, 2024",
        "Wed, 31st January 2024",
        "31JAN2024",
        "31. Januar 2024",
        "2024-01-31 00:00:00-05:00",
        "2024-01-31T23:30:00.000Z",
        "1/31/2024 4:00 PM",
        "2024-01-31 11-PM",
        "2024-01-30 24:00",
        "45322",
        "31/01/2567",
        "113/01/31",
        "1130131",
        "民國113年1月31日",
        "1706659200",
        "1706659200000",
        "1706659200000000000",
        "202401311500",
    ] {
        assert_reads(file(&[date]), "2024-01-31 1");
    }
}

#[test]
fn a_month_a_quarter_or_a_year_is_its_first_day() {
    for date in [
        "2024-04",
        "2024/4",
        "202404",
        "2024.04",
        "Apr 2024",
        "Apr-24",
        "04/2024",
        "2024年4月",
        "2024年04月份",
        "2024年第2季度",
        "2024M04",
        "2024Q2",
        "Q2 2024",
    ] {
        assert_reads(file(&[date]), "2024-04-01 1");
    }
    assert_reads("year,count\n1701,2\n1700,0", "1700-01-01 0, 1701-01-01 2");
    assert_reads("Year,Month,x\n2023,12,1\n2024,1,2", "2023-12-01 1, 2024-01-01 2");
    assert_reads("年,月,日,值\n2024,1,31,1", "2024-01-31 1");
}

#[test]
fn day_and_month_are_told_apart_by_the_whole_column_or_not_at_all() {
    let unclear = ["01/02/2024", "02/02/2024"];
    assert_refused(
        file(&unclear),
        &["prices.csv:2", "data.date_format (--date-format) to %d/%m/%Y or %m/%d/%Y"],
    );
    assert_reads_with(file(&unclear), &format("%d/%m/%Y"), "2024-02-01 1, 2024-02-02 2");
    assert_reads_with(file(&unclear), &format("MM/dd/yyyy"), "2024-01-02 1, 2024-02-02 2");
    assert_refused_with(file(&unclear), &format("%Y-%m-%d"), &["does not fit"]);
    assert_refused_with(file(&["01/02/24"]), &format("%d/%m/%Y"), &["does not fit"]);
    assert_refused(file(&["13/02/2024", "02/14/2024"]), &["prices.csv:3", "same order"]);

    let minutes = (0..1440).map(|minute| format!("01/02/2024 {}:{:02},1\n", minute / 60, minute % 60));
    let late_proof = dataset(format!("date,close\n{}13/02/2024 0:00,1", minutes.collect::<String>()));
    assert_eq!(late_proof.series[0].dates[0].to_string(), "2024-02-01T00:00:00");
}

#[test]
fn a_two_digit_year_is_the_part_that_changes_least() {
    assert_reads(file(&["30/01/24", "31/01/24", "01/02/24"]), "2024-01-30 1, 2024-01-31 2, 2024-02-01 3");
    assert_reads(file(&["24/01/30", "24/02/01", "24/03/05"]), "2024-01-30 1, 2024-02-01 2, 2024-03-05 3");
    assert_reads(file(&["12/31/99", "01/03/00"]), "1999-12-31 1, 2000-01-03 2");
    assert_refused(file(&["31/12/05", "31/12/06"]), &["date_format"]);
}

#[test]
fn several_rows_a_day_keep_their_times() {
    let expected = "2024-01-02T09:30:00 1, 2024-01-02T13:05:00 2";
    assert_reads("date,time,close\n2024-01-02 00:00:00,09:30,1\n2024-01-02 00:00:00,13:05,2", expected);
    assert_reads(file(&["2024-01-02 09:30", "2024/1/2 下午1:05"]), expected);
    assert_reads("日期,时间,收盘\n2024/01/02,1305,2\n2024/01/02,0930,1", expected);
    assert_reads("date,time,close\n2024-01-02,20240102093000000,1\n2024-01-02,20240102130500000,2", expected);
    assert_reads("2024.01.02,09:30,1\n2024.01.02,13:05,2", expected);
    assert_reads("1704200700000,2\n1704187800000,1", expected);
    assert_reads(
        "trade_date,trade_time,close\n20240102,2024-01-02 09:30,1\n20240102,2024-01-02 13:05,2",
        expected,
    );
    assert_reads(
        "year,month,day,hour,x\n2024,1,2,0,1\n2024,1,2,13,2",
        "2024-01-02T00:00:00 1, 2024-01-02T13:00:00 2",
    );
}

#[test]
fn a_time_written_as_a_number_gets_its_leading_zeros_back() {
    for (early, late) in [(5, 930), (500, 93_000)] {
        let text = format!("date,time,close\n20240102,{early},1\n20240102,{late},2");
        assert_reads(text, "2024-01-02T00:05:00 1, 2024-01-02T09:30:00 2");
    }
}

#[test]
fn the_hour_that_repeats_when_summer_time_ends_is_kept_and_moves_no_other_row() {
    for (summer, winter) in [("-04:00", "-05:00"), (" EDT", " EST")] {
        let rows = [("01:00", summer), ("01:30", summer), ("01:00", winter), ("02:00", winter)];
        let newest_first =
            (1..5).zip(rows).rev().map(|(value, (time, zone))| format!("2023-11-05 {time}{zone},{value}\n"));
        assert_reads(
            newest_first.collect::<String>(),
            "2023-11-05T01:00:00 1, 2023-11-05T01:30:00 2, 2023-11-05T01:30:00.000001 3, 2023-11-05T02:00:00 4",
        );
    }
}

#[test]
fn a_night_session_dated_by_the_next_day_stays_before_that_day() {
    let mut dates = ["2024-01-03 21:00", "2024-01-03 09:00", "2024-01-04 21:00", "2024-01-04 09:00"];
    let night = dataset(file(&dates));
    assert_eq!(
        rows(&night.series[0]),
        "2024-01-02T21:00:00 1, 2024-01-03T09:00:00 2, 2024-01-03T21:00:00 3, 2024-01-04T09:00:00 4"
    );
    assert_eq!(night.findings("prices"), [Finding::NightSessions]);
    dates.rotate_left(2);
    let newest_first = dataset(file(&dates));
    assert_eq!(newest_first.series[0].values, [4.0, 3.0, 2.0, 1.0]);
    assert_eq!(newest_first.findings("prices"), [Finding::Reversed]);
}

#[test]
fn two_digit_years_run_on_from_49_to_50() {
    let text = file(&["28-Dec-48", "30-Dec-49", "13-Jan-50"]);
    for options in [ReadOptions::default(), format("%d-%b-%y")] {
        assert_reads_with(&text, &options, "1948-12-28 1, 1949-12-30 2, 1950-01-13 3");
    }
    assert_reads(file(&["1950-01-13", "2049-12-30"]), "1950-01-13 1, 2049-12-30 2");
}

#[test]
fn a_month_with_two_digits_is_a_month_only_if_the_column_steps_by_months() {
    for dates in [["Jan 20", "Dec 19", "Nov 19"], ["20-Jan", "19-Dec", "19-Nov"]] {
        assert_reads(file(&dates), "2019-11-01 3, 2019-12-01 2, 2020-01-01 1");
    }
    assert_refused(file(&["Jan 20", "Jan 21", "Jan 22"]), &["\"Jan 20\" is not a date"]);
}

#[test]
fn fractions_of_years_order_the_rows() {
    assert_reads("time,value\n1949.16666666667,7\n1949.08333333333,6\n1949,5", "1 5, 2 6, 3 7");
}

#[test]
fn a_bad_date_is_refused_wherever_it_stands() {
    for line in 2..=4 {
        for bad in ["2024-02-30", "", "Jan 20"] {
            let mut dates = ["2024-01-02", "2024-01-03", "2024-01-04"];
            dates[line - 2] = bad;
            let text = file(&dates).replace(",1\n", ",1.5\n");
            if (line, bad) != (4, "") {
                assert_refused(text, &[&format!("prices.csv:{line}")]);
            }
        }
    }
    assert_refused("when,close\n2024w03,3\n2024w02,2\n2024w01,1", &["\"2024w03\" is not a date"]);
}

#[test]
fn a_repeated_row_is_dropped_and_a_contradiction_refused() {
    assert_reads("date,close\n2024-01-03,2\n2024-01-02,1\n2024-01-03,2.0", "2024-01-02 1, 2024-01-03 2");
    let cause = "prices.csv:4: 2024-01-03 appears twice, with close 2 (line 2) and 2.5";
    assert_refused("date,close\n2024-01-03,2\n2024-01-02,1\n2024-01-03,2.5", &[cause]);
}

#[test]
fn bounds_are_inclusive_and_cover_their_whole_day_or_year() {
    let between = |start: &str, end: &str| {
        with(|options| (options.start, options.end) = (start.parse().ok(), end.parse().ok()))
    };
    let text = file(&[
        "2023-12-29 15:00",
        "2024-01-02 09:30",
        "2024-01-02 15:00",
        "2024-12-31 15:00",
        "2025-01-02 09:30",
    ]);
    assert_eq!(dataset_with(&text, &between("2024/1/2", "20240102")).series[0].values, [2.0, 3.0]);
    assert_eq!(dataset_with(&text, &between("2024", "2024")).series[0].values, [2.0, 3.0, 4.0]);
    assert_refused_with(&text, &between("2030", ""), &["runs from 2023-12-29 to 2025-01-02"]);
    assert_refused_with(&text, &between("12", ""), &["neither a date nor a year"]);
    assert_reads_with("5\n6\n7\n8", &between("2", "3"), "2 6, 3 7");
    assert_refused_with("5\n6", &between("2024-01-02", ""), &["no dates"]);

    let series = &dataset(&text).series[0];
    let first_row = |bound: &str| features::first_row_from(&series.dates, bound.parse()?);
    assert_eq!(
        ["2024", "2024-01-02", "2024-01-02 10:00", "2026"].map(first_row),
        [Ok(1), Ok(1), Ok(2), Ok(5)]
    );
    assert!("01/02/24".parse::<Date>().is_err());
}
