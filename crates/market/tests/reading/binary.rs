//! The fixtures were written by openpyxl, xlwt pandas and Python's polars, and hold `THREE_DAYS`.

use std::fs::{self, File};

use market::{Cell, CellKind, ParquetWriter};
use polars::prelude::{AnyValue, ParquetReader, SerReader};

use super::*;

const XLSX: &[u8] = include_bytes!("../fixtures/sheets.xlsx");
const XLS: &[u8] = include_bytes!("../fixtures/old.xls");
const PARQUET: &[u8] = include_bytes!("../fixtures/plain.parquet");
/// Midnight in Shanghai, a categorical ticker, a 32-bit close, an 8-bit volume and a list.
const ZONED: &[u8] = include_bytes!("../fixtures/zoned.parquet");

fn sheet(name: &str) -> ReadOptions {
    with(|options| options.sheet = Some(name.into()))
}

#[test]
fn workbooks_and_parquet_read_like_text() {
    for file in [XLSX, XLS, PARQUET, ZONED] {
        assert_reads(file, THREE_DAYS);
    }
    assert_reads_with(XLS, &with(|options| options.date_format = Some("%d/%m/%Y".into())), THREE_DAYS);
    assert_eq!(dataset(ZONED).series[0].symbol, "AA");
    assert_eq!(dataset_with(ZONED, &column("volume")).series[0].values.len(), 2);
    assert_refused(include_bytes!("../fixtures/periods.parquet"), &["to_timestamp"]);
}

#[test]
fn a_sheet_is_chosen_by_name_or_number() {
    assert_reads_with(XLSX, &sheet("2"), THREE_DAYS);
    let merged = dataset_with(XLSX, &sheet("merged"));
    assert_eq!((rows(&merged.series[0]), merged.series[1].values[0]), (THREE_DAYS.to_owned(), 21.0));
    assert_refused_with(XLSX, &sheet("Volumes"), &["\"Notes\", \"Prices\", \"Merged\""]);
}

#[test]
fn a_truncated_file_is_refused() {
    assert_refused(&XLSX[..XLSX.len() / 2], &["as a workbook"]);
    assert_refused(&PARQUET[..PARQUET.len() / 2], &["as Parquet"]);
}

#[test]
fn a_written_table_comes_back_whole_and_has_the_same_bytes_each_time() {
    let folder = tempfile::tempdir().unwrap();
    let kinds = [
        ("name", CellKind::Text),
        ("row", CellKind::Integer),
        ("error", CellKind::Number),
        ("odd", CellKind::Flag),
    ];
    let write = |name: &str, rows: i64| {
        let path = folder.path().join(name);
        let mut writer = ParquetWriter::new(
            File::create(&path).unwrap(),
            &kinds.map(|(name, kind)| (name.to_owned(), kind)),
        )
        .unwrap();
        for row in 0..rows {
            let error = if row == 1 { Cell::Empty } else { Cell::Number(row as f64 / 8.0) };
            writer
                .push(&[
                    Cell::Text(format!("股{}", row % 7)),
                    Cell::Integer(row),
                    error,
                    Cell::Flag(row % 2 == 1),
                ])
                .unwrap();
        }
        assert!(writer.push(&[Cell::Flag(true), Cell::Empty, Cell::Empty, Cell::Empty]).is_err());
        writer.finish().unwrap();
        (fs::read(&path).unwrap(), ParquetReader::new(File::open(path).unwrap()).finish().unwrap())
    };
    let (bytes, frame) = write("first", 70_000);
    let last = [
        AnyValue::String("股6"),
        AnyValue::Int64(69_999),
        AnyValue::Float64(8749.875),
        AnyValue::Boolean(true),
    ];
    assert_eq!((frame.height(), frame.get(69_999).unwrap()), (70_000, last.to_vec()));
    assert_eq!(frame.get(1).unwrap()[2], AnyValue::Null);
    assert!(bytes == write("second", 70_000).0);
    assert_eq!(write("empty", 0).1.shape(), (0, 4));
}

#[test]
fn a_gzipped_file_reads_as_its_contents_alone_or_in_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let file = std::fs::File::create(folder.path().join("AAPL.csv.gz")).unwrap();
    let mut packed = flate2::write::GzEncoder::new(file, flate2::Compression::fast());
    std::io::Write::write_all(&mut packed, b"date,close\n2024-01-02,10.5\n2024-01-03,11.5\n").unwrap();
    packed.finish().unwrap();
    for name in ["AAPL.csv.gz", "."] {
        let read = market::read(&market::Source::new(name, folder.path()), &ReadOptions::default()).unwrap();
        assert_eq!((read.series[0].symbol.as_str(), &read.series[0].values[..]), ("AAPL", &[10.5, 11.5][..]));
    }
}

#[test]
fn no_size_or_link_in_an_xls_file_can_exhaust_memory_or_loop() {
    let (mut read, mut refused) = (0, 0);
    for (place, word) in
        (8..XLS.len() - 4).step_by(2).zip([[0; 4], [0xfe, 0xff, 0xff, 0x7f], [9, 0, 0, 0]].iter().cycle())
    {
        let mut damaged = XLS.to_vec();
        damaged[place..place + 4].copy_from_slice(word);
        match market::read_bytes("old.xls", &damaged, &ReadOptions::default()) {
            Ok(_) => read += 1,
            Err(_) => refused += 1,
        }
    }
    assert!(read > 100 && refused > 100, "{read} read, {refused} refused");
}
