use market::Mark;

use super::*;

fn file(header: &str, cells: &[&str]) -> String {
    let rows = cells.iter().zip(10..).map(|(cell, day)| format!("2024-01-{day}\t{cell}\n"));
    rows.fold(format!("date\t{header}\n"), |text, row| text + &row)
}

fn values(header: &str, cells: &[&str]) -> Vec<f64> {
    dataset(file(header, cells)).series.remove(0).values
}

#[test]
fn one_number_reads_the_same_in_every_spelling() {
    for cell in [
        "1234.5",
        "+1234.50",
        "1.2345E+03",
        "1,234.5",
        "1.234,5",
        "1234,5",
        "1 234,5",
        "1\u{a0}234,5",
        "1'234.5",
        "$1,234.50",
        "¥ 1234.5",
        "1234,5 €",
        "1234.5元",
        "1234.5 USD",
        "1.2345K",
        "0.12345万",
        "１２３４．５",
        "123450%",
        "=\"1234.5\"",
    ] {
        assert_eq!(values("close", &[cell]), [1234.5], "{cell}");
    }
    for cell in ["-1234.5", "−1234.5", "(1,234.50)", "1234.5-", "-$1234.5", "$-1234.5", "($1,234.50)"] {
        assert_eq!(values("x", &[cell]), [-1234.5], "{cell}");
    }
    assert_eq!(values("x", &["1,65,82,634", "7.7B", "1.5亿", ".25"]), [16_582_634.0, 7.7e9, 1.5e8, 0.25]);
}

#[test]
fn short_decimals_round_as_the_standard_library_does() {
    let mut dice = Dice::new(1);
    let cells: Vec<String> =
        (0..5000).map(|_| format!("{}.{:07}", dice.below(10_000_000), dice.below(10_000_000))).collect();
    let expected: Vec<f64> = cells.iter().map(|cell| cell.parse().unwrap()).collect();
    assert_eq!(dataset(cells.join("\n")).series[0].values, expected);
}

#[test]
fn the_decimal_mark_comes_from_the_cells_that_prove_it() {
    assert_eq!(values("close", &["1,234", "987.5"]), [1234.0, 987.5]);
    assert_eq!(values("close", &["1,234", "0,987"]), [1.234, 0.987]);
    assert_eq!(values("close", &["1.234", "987,5"]), [1234.0, 987.5]);
    assert_reads("date;close;change\n2024-01-02;1.234;0,5%", "2024-01-02 1234");
    assert_refused(file("close", &["1.5", "2.5", "3,5"]), &["prices.csv:4", "another decimal mark"]);
    assert_eq!(values("close", &["992", "1.006", "1.010"]), [992.0, 1006.0, 1010.0]);
    assert_eq!(values("close", &["1", "1,006", "1,010"]), [1.0, 1.006, 1.01]);
    assert_eq!(values("close", &["1.006", "1.010"]), [1.006, 1.01]);
}

#[test]
fn a_mark_that_nothing_proves_is_asked_for() {
    for text in
        ["date\tclose\n2024-01-02\t1,234", "date,close\n2024-01-02,\"1,234\"", "date;close\n2024-01-02;1.234"]
    {
        assert_refused(text, &["prices.csv:2", "decimals or for thousands", "data.decimal (--decimal)"]);
        let mut both = [Mark::Point, Mark::Comma].map(|mark| {
            dataset_with(text, &with(|options| options.decimal = Some(mark))).series[0].values[0]
        });
        both.sort_by(f64::total_cmp);
        assert_eq!(both, [1.234, 1234.0]);
    }
}

#[test]
fn the_decimal_mark_may_be_proved_by_the_last_row() {
    for (early, last, expected) in [
        ("12", "12,5", [12.0, 12.5]),
        ("1.234", "987,5", [1234.0, 987.5]),
        ("1,234", "987.5", [1234.0, 987.5]),
    ] {
        let rows: String = (1..1500).map(|row| format!("{row};{early}\n")).collect();
        assert_eq!(dataset(format!("t;close\n{rows}1500;{last}")).series[0].values[1498..], expected);
    }
}

#[test]
fn missing_values_are_dropped_and_counted() {
    let dataset =
        dataset(file("close", &["", "null", "1", "NaN", ".", "--", "#N/A", "n/a", "None", "停牌", "—", "2"]));
    assert_eq!(dataset.series[0].values, [1.0, 2.0]);
    assert_eq!(english(&dataset.findings("prices")[0]), "dropped 10 rows without a value");
}

#[test]
fn zero_is_dropped_only_where_it_cannot_be_a_price() {
    assert_eq!(values("close", &["5", "0", "0.00", "6"]), [5.0, 6.0]);
    assert_eq!(values("close", &["5", "0", "-3", "0"]), [5.0, -3.0, 0.0]);
    assert_eq!(
        values("price", &["40", "31", "19", "8", "0", "0", "12"]),
        [40.0, 31.0, 19.0, 8.0, 0.0, 0.0, 12.0]
    );
    assert_eq!(values("price", &["40", "36", "32.4", "29.2", "0", "26"]), [40.0, 36.0, 32.4, 29.2, 26.0]);
    assert_eq!(values("rate", &["5", "0", "6"]), [5.0, 0.0, 6.0]);
}

#[test]
fn a_stray_word_is_refused_wherever_it_stands() {
    for stray in ["about 12.5", "abc", "inf", "1e999", "1,23.5", "12..5"] {
        for line in 2..=5 {
            let mut cells = ["1.5", "2.5", "3.5", "4.5"];
            cells[line - 2] = stray;
            assert_refused(
                file("close", &cells),
                &[&format!("prices.csv:{line}: {stray:?}"), "not a number"],
            );
        }
    }
    assert_reads("date,close,high,low\n2024-01-02,2,oops,1\n2024-01-03,2,3,1", "2024-01-02 2, 2024-01-03 2");
}

#[test]
fn a_minus_is_a_flag_only_under_the_names_that_use_it_so() {
    assert_eq!(values("PRC", &["-29.5", "29.75", "-30"]), [29.5, 29.75, 30.0]);
    assert_eq!(values("close", &["18.27", "-37.63", "10.01"]), [18.27, -37.63, 10.01]);
}
