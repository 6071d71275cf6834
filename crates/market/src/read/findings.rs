//! What a user should know about a series. Nothing here changes a value.

use std::fmt;

use super::error::counted;
use crate::{Date, Series};

/// Findings of one kind beyond this many are only counted.
const MOST_OF_A_KIND: usize = 3;

/// Why rows were left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    /// The value is empty, or a spelling of "missing".
    Missing,
    /// A price of zero, which marks a suspension.
    ZeroPrice,
    /// The same date and values as another row.
    Duplicate,
    /// No range volatility exists, as the high is below the low or one is negative.
    ImpossibleRange,
}

impl Omission {
    fn reasons(self) -> (&'static str, &'static str) {
        match self {
            Self::Missing => ("without a value", "数值缺失"),
            Self::ZeroPrice => ("with a price of zero (no trading)", "价格为零，即停牌"),
            Self::Duplicate => ("repeating another row", "与其他行重复"),
            Self::ImpossibleRange => ("with an impossible high and low", "最高价与最低价不合理"),
        }
    }

    pub(super) fn english(self, rows: usize) -> String {
        format!("{} {}", counted(rows, "row"), self.reasons().0)
    }
}

/// Something dropped from a series, or suspicious in it. `Display` gives English.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the variants explain their fields")]
pub enum Finding {
    /// Rows were left out.
    Dropped { why: Omission, rows: usize },
    /// A move the size of a stock split, arriving on `date`.
    Jump { date: Date, from: f64, to: f64 },
    /// No rows between two dates far apart.
    Gap { from: Date, to: Date },
    /// A close above its high or below its low.
    OutsideRange { date: Date },
    /// The file ran neither forwards nor backwards, first on `line`, and was sorted.
    Unordered { line: u32 },
    /// Evening rows bore the date of the morning after them, and were moved back a day.
    NightSessions,
    /// Nothing in the file tells whether the mark in `text` groups thousands; it was read as `value`.
    AmbiguousNumber { text: String, value: f64 },
    /// On `rows` rows, the first on `date`, an input's latest value was long out of date.
    StaleInput { name: String, date: Date, rows: usize },
    /// Something suspicious in an input's own series.
    InInput { name: String, finding: Box<Finding> },
    /// There are `count` more of the kind of `like`.
    More { count: usize, like: Box<Finding> },
}

impl Finding {
    /// The same sentence in Chinese.
    pub fn chinese(&self) -> String {
        match self {
            Self::Dropped { why, rows } => format!("已剔除 {rows} 行（{}）", why.reasons().1),
            Self::Jump { date, from, to } => {
                format!("{} 数值由 {from} 跳至 {to}，可能是未复权的拆股、送转或录入错误", chinese_date(*date))
            }
            Self::Gap { from, to } => format!("{from} 至 {to} 之间没有数据"),
            Self::OutsideRange { date } => format!("{} 收盘价不在最高价与最低价之间", chinese_date(*date)),
            Self::Unordered { line } => {
                format!("日期自第 {line} 行起顺序混乱，已重新排序；请检查日与月是否颠倒")
            }
            Self::NightSessions => "夜盘记在下一交易日名下，已将 18:00 起的各行提前一天".into(),
            Self::AmbiguousNumber { text, value } => {
                format!("无法判断“{text}”中的符号是小数点还是千位分隔符，已按 {value} 读取")
            }
            Self::StaleInput { name, date, rows } => {
                format!("输入 {name} 长期没有新数据：自 {date} 起有 {rows} 行沿用了过时的数值")
            }
            Self::InInput { name, finding } => format!("输入 {name}：{}", finding.chinese()),
            Self::More { count, like } => format!("另有 {count} 处{}", like.kind().1),
        }
    }

    fn kind(&self) -> (&'static str, &'static str) {
        match self {
            Self::Jump { .. } => ("more jump", "跳变"),
            Self::Gap { .. } => ("more long gap", "较长的数据空缺"),
            _ => ("more such close", "收盘价超出最高价与最低价的范围"),
        }
    }
}

fn chinese_date(date: Date) -> String {
    if let Date::Row(number) = date { format!("第 {number} 个观测") } else { date.to_string() }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let on = |date: &Date| format!("{} {date}", if date.day().is_some() { "on" } else { "at row" });
        formatter.write_str(&match self {
            Self::Dropped { why, rows } => format!("dropped {}", why.english(*rows)),
            Self::Jump { date, from, to } => {
                format!("jump from {from} to {to} {}: perhaps an unadjusted split or a typing error", on(date))
            }
            Self::Gap { from, to } => format!("gap with no rows between {from} and {to}"),
            Self::OutsideRange { date } => format!("the close {} lies outside its high and low", on(date)),
            Self::Unordered { line } => format!(
                "the dates are out of order from line {line} and were sorted: check for swapped days and months"
            ),
            Self::NightSessions => {
                "night sessions bear the next trading day's date: rows from 18:00 on were moved back a day".into()
            }
            Self::AmbiguousNumber { text, value } => {
                format!("the mark in {text} could be for decimals or thousands: it was read as {value}")
            }
            Self::StaleInput { name, date, rows } => format!(
                "the input {name} stops or pauses: an old value stands in for it on {}, from {date}",
                counted(*rows, "row")
            ),
            Self::InInput { name, finding } => format!("in the input {name}, {finding}"),
            Self::More { count, like } => format!("and {}", counted(*count, like.kind().0)),
        })
    }
}

/// The first few findings of one kind, then a count of the rest.
pub(super) fn a_few(mut all: impl Iterator<Item = Finding>) -> Vec<Finding> {
    let mut few: Vec<Finding> = all.by_ref().take(MOST_OF_A_KIND).collect();
    if let Some(next) = all.next() {
        few.push(Finding::More { count: 1 + all.count(), like: Box::new(next) });
    }
    few
}

/// The median of a few hundred evenly spread values of `measure` over neighbouring items.
pub(super) fn typical_step<T: Copy>(items: &[T], measure: impl Fn(T, T) -> Option<f64>) -> Option<f64> {
    let pairs = items.windows(2).step_by((items.len() / 256) | 1);
    let mut steps: Vec<f64> = pairs.filter_map(|pair| measure(pair[0], pair[1])).collect();
    let middle = steps.len().checked_sub(1)? / 2;
    Some(*steps.select_nth_unstable_by(middle, f64::total_cmp).1)
}

pub(super) fn days_between(from: Date, to: Date) -> Option<f64> {
    Some(f64::from(to.day()?.to_epoch_days() - from.day()?.to_epoch_days()))
}

/// In days: three weeks, which is longer than any holiday, or several usual steps.
pub(super) fn longest_pause(dates: &[Date]) -> f64 {
    f64::max(21.0, 3.5 * typical_step(dates, days_between).unwrap_or(0.0))
}

pub(super) fn gaps(dates: &[Date]) -> Vec<Finding> {
    let longest = longest_pause(dates);
    let long = dates.windows(2).filter(|pair| days_between(pair[0], pair[1]) > Some(longest));
    a_few(long.map(|pair| Finding::Gap { from: pair[0], to: pair[1] }))
}

/// Moves by a factor of 1.3 or more that dwarf the usual one. A series not known to be a price must
/// also be as calm as one, which returns, counts and volatility are not, and the move must be large
/// in its own units, which that of a rate near zero is not.
pub(super) fn jumps(series: &Series, is_price: bool) -> Vec<Finding> {
    let growth = |a: f64, b: f64| if a * b > 0.0 { f64::max(a / b, b / a) - 1.0 } else { f64::INFINITY };
    let usual = |size: &dyn Fn(f64, f64) -> f64| {
        typical_step(&series.values, |a, b| (a != b).then(|| size(a, b))).unwrap_or(f64::INFINITY)
    };
    let usual_growth = usual(&growth);
    if !is_price && usual_growth > 0.025 {
        return Vec::new();
    }
    let least_growth = f64::max(0.3, 12.0 * usual_growth);
    let least_change = if is_price { 0.0 } else { 12.0 * usual(&|a, b| (a - b).abs()) };
    let moves = series.values.windows(2).zip(&series.dates[1..]);
    let large = moves.filter(|(pair, _)| {
        growth(pair[0], pair[1]) > least_growth && (pair[0] - pair[1]).abs() > least_change
    });
    a_few(large.map(|(pair, &date)| Finding::Jump { date, from: pair[0], to: pair[1] }))
}
