use super::*;

/// `header` above three rows, in which `D` stands for the date and `C` for the close.
fn table(header: &str, row: &str) -> String {
    let days = [("2024-01-02", "10.5"), ("2024-01-03", "11"), ("2024-01-04", "1234.25")];
    let rows = days.map(|(date, close)| row.replace('D', date).replace('C', close) + "\n");
    format!("{header}\n{}", rows.concat())
}

#[test]
fn separators_and_quotes_make_no_difference() {
    for (header, row) in [
        ("date;close", "D;C"),
        ("date\tclose\t", "D\tC\t"),
        ("date|close", "D|C"),
        ("日期\t  开盘\t  收盘", "D,9,C"),
        ("  date     close", "  D   C  "),
        ("日期，收盘", "D，C"),
        ("date, close", "D, C"),
        ("date,close", "D,C,"),
        ("date,close,", "D,C"),
        ("\"date\", \"note\", \"close\"", "\"D\", \"a, \"\"b\"\"\nc\", \"C\" "),
        ("date,note,close", "D,5\" disk,C"),
        ("date,note,close", "D,a;b;c,C"),
        ("date,code,close", "D\t,600519\t,C"),
        ("sep=;\ndate;close", "D;C"),
        ("", "D,C"),
    ] {
        for line_end in ["\n", "\r\n", "\r", "\r\r\n"] {
            assert_reads(table(header, row).replace('\n', line_end), THREE_DAYS);
        }
    }
}

#[test]
fn the_close_is_found_under_any_usual_name_and_among_its_lookalikes() {
    for name in [
        "CLOSE",
        "Close/Last",
        "<CLOSE>",
        "4. close",
        "收盘价（元）",
        "收盘价(元)_Clpr",
        "Close 收盘",
        "Closing Price",
        "AAPL.Close",
        "贵州茅台收盘价",
        "Schlusskurs",
        "Şimdi",
        "Lần cuối",
        "Close Close price adjusted for splits.",
        "Price",
    ] {
        let header =
            format!("Prev Close,前收盘价(元),close_lag1,Close %,Date,Open Price,52W High,{name},昨收");
        assert_reads(table(&header, "1.5,2.5,3.5,4.5,D,5.5,6.5,C,7.5"), THREE_DAYS);
    }
}

#[test]
fn a_previous_close_or_an_open_never_stands_in_for_a_missing_close() {
    for header in ["date,open,pre_close", "date,high,Previous Closing Price", "date,low,change"] {
        assert_refused(table(header, "D,9.5,C"), &["close", "data.column (--column)"]);
    }
}

#[test]
fn titles_units_and_further_header_rows_are_passed_over() {
    for (header, row) in [
        ("600519 贵州茅台 日线\n\n日期,收盘", "D,C"),
        ("Symbol,AAPL\nExported,2024-02-01\nRows,3\n\nDate,Close", "D,C"),
        ("# Exported: 2024-02-01\n# date,close", "D,C"),
        ("Price,Close,High\nTicker,^X,^X\nDate,,", "D,C,2000"),
        ("Trddt,Opnprc,Clsprc\n交易日期,日开盘价,日收盘价\n没有单位,元/股,元/股", "D,9,C"),
        ("指标名称,某指数\n频率,日\n单位,点", "D,C"),
        (",Prices,\ndate,open,close\n,USD,USD", "D,9,C"),
        ("open,close", "D,9,C"),
        ("\"date\" \"close\"", "\"7\" D C"),
        ("Title: Some 500 shares\nLast Updated: 2024-02-01\n\nDATE VALUE", "D C"),
        ("PERMNO,date,AAA,BBB,CCC,RET,PRC", "7,D,1.5,2.5,3.5,0.1,C"),
        ("date,listed,close", "D,1999-01-01,C"),
    ] {
        assert_reads(table(header, row), THREE_DAYS);
    }
}

#[test]
fn a_first_row_without_a_date_is_no_row_of_units() {
    assert_refused("date,close\n,10.0\n2024-01-03,11\n2024-01-04,12", &["prices.csv:2", "no date"]);
}

#[test]
fn years_of_empty_rows_may_come_before_the_first_price() {
    for (header, row, empty) in [("date,close", "D,C", ""), ("code,date,open,close", "A,D,C,C", "NaN")] {
        let unlisted =
            (1000..2020).map(|year| row.replace('D', &format!("{year}-01-01")).replace('C', empty));
        let top = unlisted.fold(header.to_owned(), |text, row| text + "\n" + &row);
        assert_reads(table(&top, row), THREE_DAYS);
    }
}

#[test]
fn footers_blank_rows_and_repeated_headers_are_no_data() {
    let file = "date,close\n2024-01-02,10.5\n,\n\n# a note\ndate,close\n2024-01-03,11\n2024-01-04,1234.25\n";
    for footer in ["", "数据来源:某处", "Total,1255.75", "Saved on 2024-02-01, by hand, twice", "\u{1a}"]
    {
        assert_reads(format!("{file}{footer}"), THREE_DAYS);
    }
    assert!(
        dataset(format!("{file}Total,1255.75"))
            .summary(words::Language::English)
            .contains("1 footer line skipped")
    );
    assert_refused(
        format!("{file}Total,1255.75\n2024-01-05,3"),
        &["prices.csv:9", "\"Total\" is not a date"],
    );
}

#[test]
fn encodings_are_detected_or_given() {
    let file = table("日期,开盘价,收盘价", "D,9,C");
    assert_reads(encoding_rs::GBK.encode(&file).0, THREE_DAYS);
    for (encoding, header) in [
        (encoding_rs::BIG5, "日期,開盤價,收盤價,成交量"),
        (encoding_rs::SHIFT_JIS, "日付,始値,終値,出来高"),
        (encoding_rs::EUC_KR, "날짜,시가,종가,거래량"),
        (encoding_rs::WINDOWS_1252, "Date,Ouverture,Clôture,Volume"),
    ] {
        assert_reads(encoding.encode(&table(header, "D,9,C,7")).0, THREE_DAYS);
    }
    assert_reads(format!("\u{feff}{file}"), THREE_DAYS);
    let utf16: Vec<u8> = format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_reads(&utf16, THREE_DAYS);
    assert_refused(&utf16[2..], &["data.encoding (--encoding)"]);
    assert_reads_with(&utf16[2..], &with(|options| options.encoding = Some("utf-16le".into())), THREE_DAYS);
}

#[test]
fn a_ragged_row_is_refused_with_its_line() {
    for row in ["2024-01-03,1,234.5,7", "2024-01-03,11", "2024-01-03,1,234.5,"] {
        assert_refused(
            format!("date,close,volume\n2024-01-02,10,7\n{row}\n2024-01-04,12,7"),
            &["prices.csv:3", "fields"],
        );
    }
    assert_refused(
        "date,close,volume\n2024-01-02,10,7\n2024-01-03,11,7\n2024-01-04,1",
        &["prices.csv:4", "2 fields"],
    );
    assert_refused("date,close\n2024-01-02,10,5\n2024-01-03,11,5", &["prices.csv:2", "3 fields", "quotes"]);
    assert_refused("date,note,close\n2024-01-02,\"a\nb\",1\n2024-01-03,c,x\n", &["prices.csv:4"]);
}

#[test]
fn several_columns_without_a_header_need_names() {
    let file = table("", "D,00:00,9,C,100");
    assert_refused(&file, &["no header", "data.names (--names)"]);
    assert_reads_with(&file, &with(|options| options.names = words("date,time,open,close")), THREE_DAYS);
    assert_refused_with(
        &file,
        &with(|options| options.names = words("a,b,c,d,e,f")),
        &["no column 6", "column 5"],
    );
}

#[test]
fn a_bare_column_is_numbered_in_the_files_order() {
    for file in [
        "3.5\n-1\nnan\n0\n",
        "x\n3.5\n-1\n0",
        ",0\n0,3.5\n1,-1\n2,0",
        "open,close\n1,9,3.5\n2,9,-1\n3,9,0",
        "t,x\n3,0\n2,-1\n1,3.5",
        "name,x\na,3.5\na,-1\na,0",
    ] {
        assert_reads(file, "1 3.5, 2 -1, 3 0");
    }
    assert_reads("label,x\nfirst,1\nsecond,2\nTotal,3", "1 1, 2 2");
    assert_reads("2019\n2020\n2021", "1 2019, 2 2020, 3 2021");
    assert_refused("1.5\nabc\n2.5\n3.5", &["prices.csv:2", "\"abc\""]);
    assert_refused("1.5x\n2.5\n3.5", &["prices.csv:1"]);
    assert_refused("1.5\n2.5\n3.5x", &["prices.csv:3"]);
}

#[test]
fn an_undated_file_that_runs_backwards_is_refused() {
    assert_reads("close,pre_close\n11,10\n13,11\n12,13", "1 11, 2 13, 3 12");
    assert_refused("close,pre_close\n12,13\n13,11\n11,10", &["newest row comes first"]);
}

#[test]
fn the_adjusted_close_wins_and_other_prices_follow_it() {
    let file =
        "Date,High,Low,Close,Adj Close,Volume,PE\n2024-01-02,22,18,20,10,7,\n2024-01-03,12,8,10,10,9,3";
    let options = with(|options| options.extra_columns = words("high,最低,volume,pe"));
    let series = &dataset_with(file, &options).series[0];
    assert_eq!(series.values, [10.0, 10.0]);
    let columns: Vec<String> =
        series.columns.iter().map(|column| format!("{} {:?}", column.name, column.values)).collect();
    assert_eq!(columns, ["high [11.0, 12.0]", "最低 [9.0, 8.0]", "volume [7.0, 9.0]", "pe [NaN, 3.0]"]);
    assert_reads_with(file, &column("close"), "2024-01-02 20, 2024-01-03 10");
    for header in
        ["日期,收盘价,收盘价(后复权)", "日期,收盘价_Clpr,复权价1(元)_AdjClpr1", "date,close,adjClose"]
    {
        assert_reads(table(header, "D,9,C"), THREE_DAYS);
    }
    assert_refused_with(
        file,
        &with(|options| options.extra_columns = words("volme")),
        &["did you mean \"Volume\"", "\"PE\""],
    );
    assert_refused_with(file, &column("vwap"), &["no column \"vwap\"", "\"Adj Close\""]);
}

#[test]
fn range_volatility_is_parkinsons_estimate() {
    let file =
        "date,high,low,close\n2024-01-02,110,100,105\n2024-01-03,0,0,0\n2024-01-04,9,10,9\n2024-01-05,7,7,7";
    let values = &dataset_with(file, &column("range-volatility")).series[0].values;
    assert!((values[0] - 0.057_239_596_374_22).abs() < 1e-12, "{values:?}");
    assert_eq!(values.len(), 1, "a day without a range says nothing of the volatility");
    assert_eq!(dataset_with(file, &column("log-volatility")).series[0].values, [libm::log(values[0])]);
    assert_refused_with(table("date,close", "D,C"), &column("range-volatility"), &["needs a high and a low"]);
}

#[test]
fn what_is_no_table_is_named() {
    assert_refused("", &["no rows"]);
    assert_refused("date,close\n", &["no rows"]);
    assert_refused("date,close\n2024-01-02,5 apples", &["prices.csv:2", "\"5 apples\""]);
    assert_refused("<html><table><tr><td>1</td></tr></table>", &["web page"]);
    assert_refused("MATLAB 5.0 MAT-file, Platform: PCWIN64", &["MAT-file", "writetable"]);
    assert_refused("[{\"close\": 1}]", &["JSON"]);
    assert_refused("symbol,2024-01-02,2024-01-03,2024-01-04\nAA,1,2,3", &["transpose"]);
    assert_refused("1,".repeat(20_001), &["limit of 20000"]);
}

#[test]
fn a_flag_called_adjusted_is_not_the_close() {
    for [first, second] in [["1", "0"], ["yes", "no"]] {
        let file = format!("date,close,adjusted\n2024-01-02,10.5,{first}\n2024-01-03,11.5,{second}\n");
        assert_eq!(dataset(file).series[0].values, [10.5, 11.5]);
    }
}

#[test]
fn some_columns_may_be_renamed_and_the_rest_keep_their_headers() {
    let file = table("Päivä,Close,Päätös,Volume", "D,9,C,7");
    for names in ["päätös=close", "3=close", ",,close", "date,open,close"] {
        let options =
            with(|options| (options.names, options.extra_columns) = (words(names), words("volume")));
        assert_reads_with(&file, &options, THREE_DAYS);
    }
    assert_refused_with(&file, &with(|options| options.names = words("Päätos=close")), &["did you mean"]);
}

#[test]
fn a_column_that_would_be_used_but_cannot_be_read_is_refused_by_name() {
    for cell in ["", "#VALUE!", "12 lb"] {
        assert_refused(table("date,close,Adj Close", &format!("D,C,{cell}")), &["\"Adj Close\""]);
    }
    assert_refused(table("date,close", ",C"), &["\"date\" is empty"]);
    let wide = dataset(table("date,AA,BB,CC", "D,C,C,12 lb"));
    assert_eq!((wide.series.len(), &*wide.rejected[0].symbol), (2, "CC"));
}

#[test]
fn closes_that_mostly_lie_outside_their_range_show_that_columns_have_moved() {
    let file = dated("date,high,low,close", 20, |day, row| format!("{day},12.5,10.5,{}", 500 + row));
    assert_refused(&file, &["outside their high and low", "data.column (--column)"]);
    assert_eq!(dataset_with(&file, &column("close")).series[0].values.len(), 20);
    assert_refused(dated("date,close,", 20, |day, row| format!("{day},12,{row}")), &["decimal commas"]);
}

#[test]
fn a_second_table_is_left_but_a_second_page_is_read() {
    let first = "date,close\n2024-01-02,10.5\n2024-01-03,11\n";
    for second in
        ["\nYearly\ndate,close\n2023,7\n2024,8", "\nyear,mean,least\n2023,7,1", "\nwhat,value\nmean,3"]
    {
        let dataset = dataset(format!("{first}2024-01-04,1234.25\n{second}"));
        assert_eq!(rows(&dataset.series[0]), THREE_DAYS);
        assert!(dataset.findings("prices").iter().any(|found| matches!(found, Finding::SecondTable { .. })));
    }
    assert_reads(format!("{first}\nPage two\ndate,close\n2024-01-04,1234.25"), THREE_DAYS);
    assert_refused(format!("{first}\nNote,closed\n2024-01-04,1234.25"), &["prices.csv:5"]);
}
