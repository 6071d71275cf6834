//! Workbooks as their writers make them.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::*;

/// Cells are parted by spaces. `d`, `t` and `z` before a number give it the format of a date, of a Chinese
/// time and of six digits. `#` starts an error, `=` a formula without a result, and `_` is empty.
fn sheet(rows: &str, merged: &[&str]) -> String {
    let cell = |text: &str| match (text.split_at(1), text.parse::<f64>()) {
        (("_", _), _) => "<c/>".to_owned(),
        (("#", _), _) => format!("<c t='e'><v>{text}</v></c>"),
        (("=", formula), _) => format!("<c><f>{formula}</f><v/></c>"),
        ((style, number), Err(_)) if "dtz".contains(style) && number.parse::<f64>().is_ok() => {
            format!("<c s='{}'><v>{number}</v></c>", "_dtz".find(style).unwrap())
        }
        (_, Ok(_)) => format!("<c><v>{text}</v></c>"),
        _ => format!("<c t='inlineStr'><is><t>{text}</t></is></c>"),
    };
    let rows: String = rows
        .lines()
        .map(|row| format!("<row>{}</row>", row.split(' ').map(cell).collect::<String>()))
        .collect();
    let merged: String = merged.iter().map(|cells| format!("<mergeCell ref='{cells}'/>")).collect();
    format!("<worksheet><sheetData>{rows}</sheetData><mergeCells>{merged}</mergeCells></worksheet>")
}

/// With a hidden sheet before the one given.
fn workbook(visible: String, program: &str) -> Vec<u8> {
    let sheets = "<sheet name='Old' state='hidden' r:id='a'/><sheet name='New' r:id='b'/>";
    let links = "<Relationship Id='a' Type='/worksheet' Target='worksheets/a.xml'/><Relationship Id='b' Type='/worksheet' Target='worksheets/b.xml'/>";
    let styles = "<numFmts><numFmt numFmtId='164' formatCode=\"000000\"/></numFmts>\
        <cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='32'/><xf numFmtId='164'/></cellXfs>";
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("_rels/.rels", "<Relationships><Relationship Id='w' Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument' Target='xl/workbook.xml'/></Relationships>".into()),
        ("xl/workbook.xml", format!("<workbook><fileVersion appName=\"{program}\"/><sheets>{sheets}</sheets></workbook>")),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        ("xl/styles.xml", format!("<styleSheet>{styles}</styleSheet>")),
        ("xl/worksheets/a.xml", sheet(&dated("date close", 20, |day, row| format!("{day} {row}")), &[])),
        ("xl/worksheets/b.xml", visible),
    ] {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn read(rows: &str, merged: &[&str]) -> Vec<String> {
    let dataset = dataset(workbook(sheet(rows, merged), "xl"));
    dataset.series.iter().map(|series| format!("{} {}", series.symbol, super::rows(series))).collect()
}

#[test]
fn merged_cells_hold_for_all_their_rows_and_columns() {
    let both = ["AA 2024-01-02 1.5, 2024-01-03 2.5", "BB 2024-01-02 3.5, 2024-01-03 4.5"];
    let wide = "Price Close _ High _\nTicker AA BB AA BB\nDate\nd45293 1.5 3.5 9 9\nd45294 2.5 4.5 9 9";
    assert_eq!(read(wide, &["B1:C1", "D1:E1"]), both);
    let by_symbol = "ticker date close\nAA d45293 1.5\n_ d45294 2.5\nBB d45293 3.5\n_ d45294 4.5";
    assert_eq!(read(by_symbol, &["A2:A3", "A4:A5"]), both);
    let by_date = "date ticker close\nd45293 AA 1.5\n_ BB 3.5\nd45294 AA 2.5\n_ BB 4.5";
    assert_eq!(read(by_date, &["A2:A3", "A4:A5"]), both);
}

#[test]
fn errors_are_missing_and_formats_are_heeded() {
    let rows = "code date time close\nz1 d45293 t0.4375 1.5\nz1 d45293 t0.5 #SPILL!\nz1 d45293 t0.5625 2.5";
    assert_eq!(read(rows, &[]), ["000001 2024-01-02T10:30:00 1.5, 2024-01-02T13:30:00 2.5"]);
    assert_eq!(
        read("date close\nd45293 1.5\n2024/1/3 2,5\n45295 #N/A\nTotal 4", &[]),
        ["prices 2024-01-02 1.5, 2024-01-03 2.5"]
    );
    assert_refused(
        workbook(sheet("date close adjclose\nd45293 1.5 =B2/2", &[]), "xl"),
        &["\"adjclose\" is empty", "formulas"],
    );
}

#[test]
fn days_before_1900_are_counted_as_their_writer_counts_them() {
    let ends = read("date close\nd-31 1\nd0 2\nd31 3", &[]);
    assert_eq!(ends, ["prices 1899-11-30 1, 1899-12-31 2, 1900-01-31 3"]);
    let firsts = read("date close\nd-30 1\nd0 2\nd32 3", &[]);
    assert_eq!(firsts, ["prices 1899-12-01 1, 1900-01-01 2, 1900-02-01 3"]);
    for (program, number) in [("xl", -10_591), ("Calc", -10_590)] {
        assert_reads(workbook(sheet(&format!("date close\nd{number} 1.5"), &[]), program), "1871-01-01 1.5");
    }
}
