//! A random series, written in a random combination of forms, reads back as itself.

use chrono::{NaiveDateTime, TimeDelta};
use market::Date;

use super::*;

/// The date, symbol, previous close, open, close and volume.
const HEADERS: [[&str; 6]; 5] = [
    ["Date", "Symbol", "Prev Close", "Open", "Close", "Volume"],
    ["trade_date", "ts_code", "pre_close", "open", "close", "vol"],
    ["交易日期", "股票代码", "前收盘价(元)", "开盘价(元)", "收盘价(元)", "成交量(股)"],
    ["日期_Date", "代码_Code", "昨收_PrevClose", "开盘_Open", "收盘_Close", "成交量_Volume"],
    ["<DATE> ", "<TICKER> ", "PREV. CLOSE ", "<OPEN> ", "LAST ", "<VOL> "],
];
/// A word in braces is one of the forms of [`Form::date`].
const DATE_FORMATS: [&str; 21] = [
    "%Y-%m-%d",
    "%Y/%-m/%-d",
    "%Y%m%d",
    "%d/%m/%Y",
    "%-m/%-d/%Y",
    "%d.%m.%Y",
    "%m/%d/%y",
    "%d-%b-%y",
    "%B %-d, %Y",
    "%Y年%-m月%-d日",
    "%Y-%m-%d 00:00:00+08:00",
    "%Y.%m.%d 15:00",
    "%y-%b-%d",
    "%y%m%d",
    "%d/%m/{thai}",
    "{taiwanese}/%m/%d",
    "{excel}",
    "{matlab}",
    "{python}",
    "{unix}",
    "{utc}",
];

type Observations = (Vec<Date>, Vec<f64>);

struct Form {
    header: [&'static str; 6],
    /// Indices into the header, in the file's order.
    columns: Vec<usize>,
    first_day: NaiveDate,
    date_format: &'static str,
    /// The marks for thousands and decimals.
    marks: (&'static str, &'static str),
    currency: &'static str,
    separator: &'static str,
    quotes_all: bool,
}

impl Form {
    fn new(dice: &mut Dice, symbols: usize) -> Self {
        let mut columns: Vec<usize> = (0..6)
            .filter(|&column| [0, 4].contains(&column) || column == 1 && symbols > 1 || dice.one_in(2))
            .collect();
        for last in 1..columns.len() {
            columns.swap(last, dice.below(last + 1));
        }
        let date_format = dice.pick(&DATE_FORMATS);
        // Before its year 100, a Taiwanese date may be a sound date of the last century too.
        let age = dice.below(if date_format.contains("taiwanese") { 4_700 } else { 12_000 });
        Self {
            header: dice.pick(&HEADERS),
            columns,
            first_day: monday() - Days::new(age as u64),
            date_format,
            marks: dice.pick(&[("", "."), (",", "."), ("", ","), (".", ","), (" ", ","), ("'", ".")]),
            currency: dice.pick(&["", "", "$", "￥"]),
            separator: dice.pick(&[",", ", ", ";", "\t", "|"]),
            quotes_all: dice.one_in(3),
        }
    }

    /// The last two are midnight in Shanghai.
    fn date(&self, day: NaiveDate) -> String {
        let (days, midnight) =
            (day.to_epoch_days(), NaiveDateTime::from(day).and_utc() - TimeDelta::hours(8));
        let forms = [
            ("{thai}", (day.year() + 543).to_string()),
            ("{taiwanese}", (day.year() - 1911).to_string()),
            ("{excel}", (days + 25_569).to_string()),
            ("{matlab}", (days + 719_529).to_string()),
            ("{python}", (days + 719_163).to_string()),
            ("{unix}", midnight.timestamp().to_string()),
            ("{utc}", midnight.to_rfc3339()),
        ];
        forms
            .iter()
            .fold(day.format(self.date_format).to_string(), |text, (form, value)| text.replace(form, value))
    }

    fn price(&self, cents: usize) -> String {
        let (currency, (thousands, decimal), whole) = (self.currency, self.marks, cents / 100);
        match whole {
            ..1000 => format!("{currency}{whole}{decimal}{:02}", cents % 100),
            _ => {
                format!("{currency}{}{thousands}{:03}{decimal}{:02}", whole / 1000, whole % 1000, cents % 100)
            }
        }
    }

    fn line(&self, cells: [&str; 6]) -> String {
        let quote = |cell: &str| match self.quotes_all || cell.contains(&self.separator[..1]) {
            true => format!("\"{cell}\""),
            false => cell.to_owned(),
        };
        self.columns.iter().map(|&column| quote(cells[column])).collect::<Vec<_>>().join(self.separator)
    }
}

/// Adds one symbol's lines, some of them missing, suspended or repeated, and returns what they mean.
fn write_series(dice: &mut Dice, form: &Form, symbol: &str, lines: &mut Vec<String>) -> Observations {
    let days = working_days(form.first_day + Days::new(dice.below(20) as u64));
    let mut cents = dice.pick(&[2_000, 99_900, 350_000]);
    let (mut dates, mut values) = (Vec::new(), Vec::new());
    for day in days.take(35 + dice.below(30)) {
        let previous = form.price(cents);
        cents = cents * (980 + dice.below(41)) / 1000;
        let close = match dice.below(20) {
            0 => dice.pick(&["", "null", "NaN", "-", "#N/A"]).to_owned(),
            1 => form.price(0),
            _ => {
                dates.push(Date::Day(day));
                values.push(cents as f64 / 100.0);
                form.price(cents)
            }
        };
        let (date, volume) = (form.date(day), dice.below(10_000_000).to_string());
        let line = form.line([&date, symbol, &previous, &previous, &close, &volume]);
        lines.extend(std::iter::repeat_n(line, if dice.one_in(30) { 2 } else { 1 }));
    }
    (dates, values)
}

fn save(dice: &mut Dice, form: &Form, mut lines: Vec<String>) -> Vec<u8> {
    if dice.one_in(2) {
        lines.reverse();
    }
    lines.insert(dice.below(lines.len()), String::new());
    if dice.one_in(4) {
        lines.insert(0, form.line(["", "", "USD", "USD", "USD", "shares"]));
    }
    lines.insert(0, form.line(form.header));
    lines.insert(
        0,
        dice.pick(&["", "600519 贵州茅台 日线 前复权", "# Exported: 2024-02-01", "Prices, daily"]).into(),
    );
    lines.push(dice.pick(&["", "数据来源：某终端", "Saved in 2024, by hand"]).into());
    let text = lines.join(dice.pick(&["\n", "\r\n", "\r"]));
    // Any encoding could be meant by a few bytes.
    match dice.below(if form.header[0].is_ascii() { 3 } else { 4 }) {
        0 => text.into_bytes(),
        1 => format!("\u{feff}{text}").into_bytes(),
        2 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => encoding_rs::GBK.encode(&text).0.into_owned(),
    }
}

/// A file, and the dates and values of each of its symbols.
pub(super) fn random_file(dice: &mut Dice) -> (Vec<u8>, Vec<Observations>) {
    let symbols = &["000001", "600519.SH", "AAPL"][..1 + dice.below(3)];
    let form = Form::new(dice, symbols.len());
    let mut lines = Vec::new();
    let series = symbols.iter().map(|symbol| write_series(dice, &form, symbol, &mut lines)).collect();
    (save(dice, &form, lines), series)
}

#[test]
fn every_combination_of_forms_reads_back() {
    for seed in 0..400 {
        let (file, expected) = random_file(&mut Dice::new(seed));
        let read = dataset(&file);
        let found: Vec<_> = read.series.iter().map(|one| (one.dates.clone(), one.values.clone())).collect();
        assert!(found == expected, "seed {seed}: {}\n{}", read.details(), market::decode_text(&file));
    }
}
