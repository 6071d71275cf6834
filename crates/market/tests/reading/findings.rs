use super::*;

/// Of 200 days of a price near 100, with `change` applied to each day's offset, close and high.
fn findings(header: &str, change: impl Fn(u64, &mut u64, &mut f64, &mut f64)) -> Vec<String> {
    let mut dice = Dice::new(1);
    let mut file = format!("date,{header},high,low\n");
    for row in 0..200 {
        let (mut offset, mut close, mut high) = (row, 100.0 + dice.below(3) as f64, 1e9);
        change(row, &mut offset, &mut close, &mut high);
        file += &format!("{},{close},{high},0.001\n", monday() + Days::new(offset));
    }
    let dataset = dataset_with(file, &column(header));
    assert!(dataset.findings("prices").iter().all(|finding| !finding.text(Language::Chinese).is_ascii()));
    dataset.findings("prices").iter().map(english).collect()
}

#[test]
fn a_split_is_reported_whatever_the_column_is_called() {
    for header in ["close", "AAPL"] {
        let found = findings(header, |row, _, close, _| *close /= if row >= 100 { 1.5 } else { 1.0 });
        assert!(
            found.len() == 1 && found[0].starts_with("jump") && found[0].contains("2024-04-10"),
            "{found:?}"
        );
    }
}

#[test]
fn returns_and_counts_raise_no_alarm() {
    assert_eq!(findings("return", |_, _, close, _| *close = (*close - 101.0) / 100.0), [""; 0]);
    assert_eq!(findings("visits", |row, _, close, _| *close = (row * row % 37) as f64), [""; 0]);
    assert_eq!(findings("rate", |row, _, close, _| *close = 0.01 * (200 - row) as f64), [""; 0]);
}

#[test]
fn a_gap_must_be_longer_than_any_holiday_and_than_the_usual_step() {
    let pause = |days: u64| findings("close", |row, offset, _, _| *offset += if row > 30 { days } else { 0 });
    assert_eq!(pause(19), [""; 0]);
    assert_eq!(pause(29), ["gap with no rows between 2024-01-31 and 2024-03-01"]);
    assert_eq!(findings("close", |_, offset, _, _| *offset *= 30), [""; 0]);
}

#[test]
fn many_of_a_kind_are_summarised() {
    let found = findings("close", |row, _, _, high| *high = if row < 10 { 99.0 } else { *high });
    assert_eq!(found[0], "the close on 2024-01-01 lies outside its high and low");
    assert_eq!(found[3..], ["and 7 more such closes"]);
    let rows: String = (10..20).map(|day| format!("2024-01-{day},3,1,{}\n", 2 + day % 2 * 2)).collect();
    let dataset = dataset(format!("date,high,low,close\n{rows}"));
    assert_eq!(
        [dataset.details(), dataset.all_details()].map(|text| text.matches("outside").count()),
        [3, 5]
    );
}

#[test]
fn rows_that_run_neither_way_are_reported() {
    assert_eq!(
        findings("close", |row, offset, _, _| *offset = 200 - row),
        ["the rows ran newest first, and were reversed"]
    );
    assert!(findings("close", |row, offset, _, _| *offset = row ^ 2)[0].contains("out of order from line 4"));
}

#[test]
fn the_details_of_a_thousand_symbols_fit_a_screen_or_two() {
    let rows = (0..1000).map(|symbol| format!("S{symbol},2024-01-02,1\nS{symbol},2024-01-03,\n"));
    let dataset = dataset(format!("symbol,date,close\n{}", rows.collect::<String>()));
    assert_eq!(
        dataset.summary(words::Language::English),
        "prices.csv: close, 1,000 symbols, 1,000 rows from 2024-01-02 to 2024-01-02, 1,000 rows dropped"
    );
    assert!(dataset.details().lines().count() < 30 && dataset.details().contains("and 980 more"));
}

#[test]
fn a_price_that_passes_through_zero_has_not_split() {
    let found =
        findings("close", |row, _, close, _| *close = (*close - 101.0) * 0.2 + 0.05 * row as f64 - 1.0);
    let found: Vec<_> =
        found.iter().filter(|text| !text.contains("outside") && !text.contains("more such")).collect();
    assert!(found.len() == 1 && found[0].contains("forward-adjusted"), "{found:?}");
}

#[test]
fn a_last_row_that_is_a_part_of_a_week_is_named() {
    let found = findings("close", |row, offset, _, _| *offset = 7 * row - 4 * (row / 199));
    assert!(found.len() == 1 && found[0].contains("3 of 7 days"), "{found:?}");
}
