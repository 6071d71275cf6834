//! The public table and text functions.

use report::{Cell, Table, spreadsheet_text};

fn example() -> Table {
    let mut table = Table::new(["Symbol", "RMSE", "p"]);
    table.push(["贵州茅台".into(), 31.4159.into(), Cell::PValue(0.0001)]);
    table.push(["a|b\x1b\n".into(), 2.5.into(), Cell::PValue(0.25)]);
    table.push(["c".into(), f64::NAN.into()]);
    table
}

#[test]
fn plain_text_lines_up_wide_characters_and_decimal_points() {
    let lines = [
        "Symbol      RMSE        p",
        "贵州茅台  31.416  < 0.001",
        "a|b        2.500    0.250",
        "c              –        –",
    ];
    assert_eq!(example().plain(), lines.join("\n") + "\n");
}

#[test]
fn markdown_sets_numbers_right_and_keeps_a_bar_inside_its_cell() {
    let lines = [
        "| Symbol   |   RMSE |          p |",
        "| -------- | -----: | ---------: |",
        "| 贵州茅台 | 31.416 | &lt; 0.001 |",
        "| a\\|b     |  2.500 |      0.250 |",
        "| c        |      – |          – |",
    ];
    assert_eq!(example().markdown(), lines.join("\n") + "\n");
}

#[test]
fn a_spreadsheet_gets_no_formula() {
    for formula in ["=1+1", "+1", "-1+1", "@SUM(A1)", "\tx", "\rx", " =1+1"] {
        assert_eq!(spreadsheet_text(formula), format!("'{formula}"));
    }
    for text in ["", "000001", "a=b", "BRK-B"] {
        assert_eq!(spreadsheet_text(text), text);
    }
}
