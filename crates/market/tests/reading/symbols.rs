use std::fs;

use market::{Source, read};

use super::*;

const BOTH: [&str; 2] = ["AA: 2024-01-02 1.5, 2024-01-03 2.5", "BB: 2024-01-02 3.5, 2024-01-03 4.5"];

fn all(dataset: &Dataset) -> Vec<String> {
    dataset.series.iter().map(|series| format!("{}: {}", series.symbol, rows(series))).collect()
}

fn symbols(dataset: &Dataset) -> Vec<&str> {
    dataset.series.iter().map(|series| series.symbol.as_str()).collect()
}

#[test]
fn long_and_wide_tables_give_the_same_series_and_a_column_name_that_selects_them_again() {
    let body = "2024-01-02,3.5,1.5,9,8\n2024-01-03,4.5,2.5,9,8";
    for file in [
        "ticker,date,close\nBB,2024-01-03,4.5\naa,2024-01-03,2.5\nBB,2024-01-02,3.5\nAA,2024-01-02,1.5"
            .to_owned(),
        "日期Date,指数代码Index Code,收盘Close\n20240102,BB,3.5\n20240103,BB,4.5\n20240102,AA,1.5\n20240103,AA,2.5".to_owned(),
"Date,BB,AA\n2024-01-01,,\n2024-01-02,3.5,1.5\n2024-01-03,4.5,2.5".to_owned(),
        format!("Price,Close,Close,Volume,Volume\nTicker,BB,AA,BB,AA\nDate,,,,\n{body}"),
        format!("Date,BB.Adjusted,AA.Adjusted,BB.Close,AA.Close\n{body}"),
        format!("Date,Close_BB,Close_AA,Volume_BB,Volume_AA\n{body}"),
        ",BB,,AA,\n,Open,Close,Open,Close\n2024-01-02,9,3.5,8,1.5\n2024-01-03,9,4.5,8,2.5".to_owned(),
    ] {
        let read = dataset(&file);
        assert_eq!(all(&read), BOTH, "{file}");
        assert_eq!(all(&dataset_with(&file, &column(&read.column))), BOTH, "{file}");
        assert_eq!(all(&dataset_with(&file, &with(|options| options.symbols = words("bb")))), BOTH[1..]);
        assert_refused_with(
            &file,
            &with(|options| options.symbols = words("AA,CC")),
            &["no symbol \"CC\"", "\"BB\""],
        );
    }
}

#[test]
fn each_symbol_of_a_wide_table_has_its_own_extra_columns() {
    let file = "Price,Close,Close,Volume,Volume\nTicker,BB,AA,BB,AA\n2024-01-02,3.5,1.5,9,8";
    let dataset = dataset_with(file, &with(|options| options.extra_columns = words("volume")));
    assert_eq!([0, 1].map(|index| dataset.series[index].columns[0].values[0]), [8.0, 9.0]);
}

#[test]
fn a_symbol_that_lacks_a_column_gets_an_empty_one() {
    let options = with(|options| options.extra_columns = words("volume"));
    let volumes =
        |dataset: &Dataset| format!("{:?}", [0, 1].map(|at| dataset.series[at].columns[0].values[0]));
    for header in [
        "Date,AA.Close,AA.Volume,BB.Close",
        "Price,Close,Volume,Close\nTicker,AA,AA,BB",
        ",AA,,BB\n,Close,Volume,Close",
    ] {
        let file = format!("{header}\n2024-01-02,1.5,9,3.5");
        assert_eq!(volumes(&dataset_with(&file, &options)), "[9.0, NaN]", "{header}");
        let alone = ReadOptions {
            column: Some(if header.contains('.') { "BB.Close" } else { "BB" }.into()),
            ..options.clone()
        };
        assert_refused_with(&file, &alone, &["no column \"volume\""]);
    }
    let folder =
        folder_of(&[("AA.csv", "date,close,成交量\n2024-01-02,1,9"), ("BB.csv", "date,close\n2024-01-02,3")]);
    let dataset = read(&Source::Path(folder.path().into()), &options).unwrap();
    assert_eq!((&*volumes(&dataset), dataset.header("volume")), ("[9.0, NaN]", Some("成交量")));
    assert!(dataset.summary(words::Language::English).contains("volume is \"成交量\""));
}

#[test]
fn another_symbols_column_may_be_asked_for_by_its_whole_name() {
    for (header, name) in [("Date,AA.Close,BB.Close", "BB.Close"), ("Date,AA,BB", "BB")] {
        let options = with(|options| options.extra_columns = words(name));
        assert_eq!(
            dataset_with(format!("{header}\n2024-01-02,1.5,3.5"), &options).series[0].columns[0].values,
            [3.5]
        );
    }
}

#[test]
fn two_names_never_mean_one_column() {
    let asking = |names: &str| with(|options| options.extra_columns = words(names));
    let file = "日期,收盘,成交额,换手率\n2024-01-02,1.5,900,0.5";
    assert_refused_with(file, &asking("turnover"), &["\"成交额\", \"换手率\""]);
    assert_refused_with(file, &asking("amount,成交额"), &["both the column \"成交额\""]);
    assert_eq!(dataset_with(file, &asking("amount,turnover_rate")).header("turnover_rate"), Some("换手率"));
}

#[test]
fn columns_without_dates_are_symbols_only_if_the_user_says_so() {
    for file in ["cement,water,strength\n1.5,2.5,3\n4,5.5,6", "t,cement,water\n1,2.5,3\n2,5.5,6"] {
        assert_refused(file, &["without dates", "data.column (--column)", "data.symbols (--symbols)"]);
        assert_eq!(
            symbols(&dataset_with(file, &with(|options| options.symbols = words("cement,water")))),
            ["cement", "water"]
        );
    }
}

#[test]
fn a_weak_name_hides_no_other_series() {
    let of = |header: &str| symbols(&dataset(format!("{header}\n2024-01-02,1.5,2.5,3.5"))).join(",");
    assert_eq!(of("date,Gold price,Index,Rate"), "Gold price,Index,Rate");
    assert_eq!(of("date,Gold close,Money supply,Rate"), "Gold close,Money supply,Rate");
    assert_eq!(of("date,AA.Adjusted,AA.Close,BB.Close"), "AA,BB");
    assert_refused("tanggal,Harga,Kurs\n2024-01-02,1.5,2.5", &["\"Harga\", \"Kurs\""]);
    assert_eq!(of("date,AA.Open,AA.Close,mood"), "prices");
    assert_eq!(of("date,Price (USD/oz),mood,heat"), "prices");
}

#[test]
fn a_bar_is_told_by_its_behaviour_and_a_yield_curve_is_no_bar() {
    let close = |row: usize| 100.0 + (row * row % 7) as f64;
    let bar = |day, row| {
        format!(
            "{day},{},{},{},{}",
            close(row),
            close(row).max(close(row + 1)) + 0.5,
            close(row).min(close(row + 1)) - 0.5,
            close(row + 1)
        )
    };
    assert_refused(dated("date,Kurs otw,Kurs maks,Kurs najn,Kurs zamk", 40, bar), &["prices of one symbol"]);
    let curve = |day, row| {
        format!("{day},{},{},{},{}", close(row), close(row) + 10.0, close(row + 1) + 10.0, close(row) + 20.0)
    };
    assert_eq!(dataset(dated("date,one,two,five,ten", 40, curve)).series.len(), 4);
}

fn folder_of(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    folder
}

#[test]
fn parts_and_partitions_are_one_table() {
    let read = |files: &[_]| read(&Source::Path(folder_of(files).path().into()), &ReadOptions::default());
    let (early, late) = ("date,close\n2024-01-02,10.5\n2024-01-03,11", "date,close\n2024-01-04,1234.25");
    for [first, second] in
        [["part-0.csv", "part-1.csv"], ["year=2024/week=1/a.csv", "year=2024/week=1/b.csv"]]
    {
        let files = [(first, early), (second, late), ("part-2.csv", ""), ("_SUCCESS", "")];
        assert_eq!(rows(&read(&files).unwrap().series[0]), THREE_DAYS);
        assert_eq!(
            read(&[(first, early), (second, "date,close\n2024-01-04,5\n2024-01-05,x")]).unwrap_err().place,
            format!("{second}:3")
        );
    }
    let files = [("ticker=%5EAA/0.csv", early), ("ticker=000001/0.csv", late)];
    assert_eq!(symbols(&read(&files).unwrap()), ["000001", "^AA"]);
}

#[test]
fn tickers_stay_as_they_are_written() {
    assert_eq!(
        symbols(&dataset("code,date,close\n000001,2024-01-02,1\n'000002,2024-01-02,2\nNA,2024-01-02,2")),
        ["000001", "000002", "NA"]
    );
    assert_eq!(
        symbols(&dataset("date,600519,000001\n20240102,1.5,2.5\n20240103,1.5,2.5")),
        ["000001", "600519"]
    );
    assert_eq!(
        symbols(&dataset(",DT,HD,LOW,T,VZ,XOM\n2024-01-02,1.5,2.5,3.5,4.5,5.5,6.5")),
        ["DT", "HD", "LOW", "T", "VZ", "XOM"]
    );
    assert_eq!(symbols(&dataset("date,close\n2024-01-02,1")), ["prices"]);
}

#[test]
fn prices_under_unknown_names_are_not_taken_for_symbols() {
    let file = "Päivä,Avaus,Ylin,Alin,Päätös\n2024-01-02,10.1,10.9,10,10.5\n2024-01-03,10.6,10.7,10.1,10.2";
    assert_refused(file, &["data.column (--column)", "\"Päätös\""]);
    assert_reads_with(file, &column("päätös"), "2024-01-02 10.5, 2024-01-03 10.2");
    assert_refused("date,AA,date,BB\n2024-01-02,1,2024-01-03,2", &["side by side"]);
}

#[test]
fn a_fault_costs_only_its_own_symbol() {
    for fault in ["BB,2024-01-03,oops", "BB,2024-01-02,9", "BB,2024-13-03,9", "BB,2024-01-03,1,234"] {
        let dataset = dataset(format!(
            "symbol,date,close\nAA,2024-01-02,1.5\nBB,2024-01-02,3\n{fault}\nAA,2024-01-03,2.5"
        ));
        assert_eq!(all(&dataset), BOTH[..1], "{fault}");
        assert_eq!((&*dataset.rejected[0].symbol, &*dataset.rejected[0].error.place), ("BB", "prices.csv:4"));
    }
}

#[test]
fn rows_keep_their_order_and_lines_across_the_pieces_of_a_large_file() {
    let mut file: String = (0..250_000).map(|row| format!("{row}\n")).collect();
    assert!(dataset(&file).series[0].values.iter().copied().eq((0..250_000).map(f64::from)));
    file += "1x\n";
    assert_refused(file, &["prices.csv:250001"]);
}

#[test]
fn a_folder_is_its_files_together_and_never_names_its_path() {
    let folder = tempfile::Builder::new().prefix("行情 data").tempdir().unwrap();
    let source = Source::Path(folder.path().to_owned());
    assert!(read(&source, &ReadOptions::default()).unwrap_err().cause.contains("no data files"));
    for (name, text) in [
        ("AA.csv", "date,close\n2024-01-02,1.5\n2024-01-03,2.5"),
        ("other.TXT", "代码;日期;收盘\nBB;20240103;4,5\nBB;20240102;3,5"),
        ("CC.csv", "date,close\n2024-01-02,1\n2024-01-03,oops"),
        ("DD.csv", "1\n2"),
        ("DD.txt", "3\n4"),
        (".hidden.csv", "1"),
        ("notes.md", "1"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let dataset = read(&source, &ReadOptions::default()).unwrap();
    assert_eq!(all(&dataset), BOTH);
    assert_eq!(dataset.rejected.iter().map(|rejected| &rejected.symbol).collect::<Vec<_>>(), ["CC", "DD"]);
    assert_eq!(all(&read(&source, &column(&dataset.column)).unwrap()), BOTH);
    assert!(
        dataset.details().contains("CC.csv:3")
            && !dataset.details().contains(folder.path().to_str().unwrap())
    );
}

#[test]
fn a_missing_or_oversized_file_is_refused_without_being_read() {
    let folder = tempfile::tempdir().unwrap();
    let source = Source::new("huge.csv", folder.path());
    assert!(read(&source, &ReadOptions::default()).unwrap_err().help.contains("check the path"));
    // Only where the file can be sparse.
    if cfg!(unix) {
        fs::File::create(folder.path().join("huge.csv")).unwrap().set_len(5 << 30).unwrap();
        assert!(read(&source, &ReadOptions::default()).unwrap_err().cause.contains("limit of 4 GiB"));
    }
}

#[test]
fn a_lasting_number_outranks_a_ticker_that_changes() {
    let file = "PERMNO,date,TICKER,PRC\n7,20240102,,10.5\n7,20240103,OLD,11\n7,20240104,NEW,1234.25";
    assert_reads(file, THREE_DAYS);
}

#[test]
fn an_index_column_gives_symbols_only_if_it_holds_words() {
    let series = dataset("Index,Date,Close\nAA,2024-01-02,1\nBB,2024-01-02,2").series;
    assert_eq!(series.iter().map(|series| &series.symbol).collect::<Vec<_>>(), ["AA", "BB"]);
    assert_reads("index,date,close\n0,2024-01-02,1\n1,2024-01-03,2", "2024-01-02 1, 2024-01-03 2");
}
