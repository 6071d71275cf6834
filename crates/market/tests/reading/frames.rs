//! Typed columns, and the threads that reading may use.

use market::read_frame;
use polars::prelude::*;

use super::{Dice, ReadOptions, THREE_DAYS, dataset, dated, read_bytes, rows};

fn cast<T, Phantom: ?Sized>(name: &str, values: T, dtype: DataType) -> Column
where
    Series: NamedFrom<T, Phantom>,
{
    Column::new(name.into(), values).cast(&dtype).unwrap()
}

#[test]
fn a_frame_and_its_parquet_file_read_alike_whatever_the_types() {
    let days = [19_724i64, 19_725, 19_726];
    let dates = [
        cast("date", days, DataType::Date),
        cast("date", days.map(|day| day * 86_400_000), DataType::Datetime(TimeUnit::Milliseconds, None)),
        cast("date", [20_240_102, 20_240_103, 20_240_104], DataType::UInt32),
        cast("date", ["2024-01-02", "2024-01-03", "2024-01-04"], DataType::Binary),
    ];
    let closes = [DataType::Float32, DataType::Decimal(10, 2), DataType::Decimal(38, 18), DataType::String];
    let codes =
        [DataType::Int8, DataType::UInt16, DataType::Binary, DataType::from_categories(Categories::global())];
    for ((date, close), code) in dates.into_iter().zip(closes).zip(codes) {
        let columns =
            vec![date, cast("close", ["10.5", "11", "1234.25"], close), cast("code", ["77"; 3], code)];
        let mut frame = DataFrame::new(3, columns).unwrap();
        let mut file = Vec::new();
        ParquetWriter::new(&mut file).finish(&mut frame).unwrap();
        for read in [dataset(file), read_frame("prices", frame, &ReadOptions::default()).unwrap()] {
            assert_eq!((&*read.series[0].symbol, &*rows(&read.series[0])), ("77", THREE_DAYS));
        }
    }
}

#[test]
fn a_header_of_two_levels_gives_each_symbol_its_own_columns_in_either_order() {
    let orders: [fn(&str, &str) -> String; 2] =
        [|what, whose| format!("('{what}', '{whose}')"), |what, whose| format!("('{whose}', '{what}')")];
    for name in orders {
        let frame = df!(
            "Date" => ["2024-01-02", "2024-01-03"],
            name("Close", "AAPL") => [10.5, 11.0],
            name("Close", "MSFT") => [70.5, 72.0],
            name("Volume", "AAPL") => [100, 200],
            name("Volume", "MSFT") => [300, 400],
        );
        let options = ReadOptions { extra_columns: vec!["volume".into()], ..ReadOptions::default() };
        let series = read_frame("prices", frame.unwrap(), &options).unwrap().series;
        let last = series.iter().map(|one| (&*one.symbol, one.values[1], one.columns[0].values[1]));
        assert_eq!(Vec::from_iter(last), [("AAPL", 11.0, 200.0), ("MSFT", 72.0, 400.0)]);
    }
}

#[test]
fn a_fault_in_a_frame_is_placed_by_its_row() {
    let frame = df!("date" => ["2024-01-02", "2024-01-03"], "close" => [1.0, f64::INFINITY]).unwrap();
    assert_eq!(read_frame("prices", frame, &ReadOptions::default()).unwrap_err().place, "prices:2");
    assert!(read_frame("prices", DataFrame::empty(), &ReadOptions::default()).is_err());
}

#[test]
fn strict_and_lenient_blocks_agree_on_any_number_of_threads() {
    let line = |day, row: usize| {
        let mut dice = Dice::new(row as u64 % 97);
        let close = dice.pick(&[
            "10.25",
            "\"11.5\"",
            "1e1",
            "12",
            "NA",
            "",
            "\"1,234.5\"",
            " 9.75",
            "10.5",
            "10.75",
            "11.25",
        ]);
        format!("{day},{},{close},{}", dice.pick(&["a", "\"b,\"\"c\"\"\"", ""]), dice.pick(&["NA", "007"]))
    };
    let plain =
        |day, row| line(day, row).replace("\"1,234.5\"", if row > 70_000 { "\"1,234.5\"" } else { "1234.5" });
    let strict = dated("date,note,close,code", 100_000, plain) + "\n";
    let read = |text: &str, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| read_bytes("prices.csv", text.as_bytes(), &ReadOptions::default())).unwrap().series
    };
    assert!(read(&strict, 3) == read(&strict.replace('\n', "\r"), 1));
}
