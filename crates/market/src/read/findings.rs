//! What a user should know about a series.

use words::{Language, counted, say};

use crate::Date;

/// Why rows were left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    /// The value is empty, or a spelling of "missing".
    Missing,
    /// A price of zero that the prices before it do not lead to, which marks a suspension.
    ZeroPrice,
    /// The same date and values as another row.
    Duplicate,
    /// No range volatility exists, as the high is below the low or one is negative.
    ImpossibleRange,
    /// The high equals the low, as on a day locked at its limit, which says nothing of the volatility.
    NoRange,
}

impl Omission {
    pub(crate) fn text(self, language: Language) -> &'static str {
        match self {
            Self::Missing => language.pick("without a value", "数值缺失"),
            Self::ZeroPrice => language.pick("with a price of zero (no trading)", "价格为零，即停牌"),
            Self::Duplicate => language.pick("repeating another row", "与其他行重复"),
            Self::NoRange => {
                language.pick("without a range, as the high equals the low", "最高价等于最低价，没有振幅")
            }
            Self::ImpossibleRange => language.pick("with an impossible high and low", "最高价与最低价不合理"),
        }
    }
}

/// Something done to a series' rows, or suspicious in them.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the variants explain their fields")]
pub enum Finding {
    /// Rows were left out.
    Dropped { why: Omission, rows: usize },
    /// The file ran newest first.
    Reversed,
    /// The file ran neither forwards nor backwards, first on `line`, and was sorted.
    Unordered { line: u32 },
    /// Evening rows bore the date of the morning after them, and were moved back a day.
    NightSessions,
    /// The times were local midnights in UTC, and were moved on to the days that they begin.
    LocalMidnights,
    /// On `rows` rows a minus marked the midpoint of bid and ask, and was left out.
    Midpoints { rows: usize },
    /// Another table starts on `line`, and was not read.
    SecondTable { line: u32 },
    /// The price is zero or less, first on `date`.
    NotPositive { date: Date },
    /// A move the size of a stock split, arriving on `date`.
    Jump { date: Date, from: f64, to: f64 },
    /// No rows between two dates far apart.
    Gap { from: Date, to: Date },
    /// The last row, on `date`, comes after `days` days and not the `usual` number.
    PartOfPeriod { date: Date, days: u32, usual: u32 },
    /// A close above its high or below its low.
    OutsideRange { date: Date },
    /// On `rows` rows, the first on `date`, an input's latest value was long out of date.
    StaleInput { name: String, date: Date, rows: usize },
    /// Something suspicious in an input's own series.
    InInput { name: String, finding: Box<Finding> },
    /// The rest of a kind, of which the first few stand before this.
    More(Vec<Finding>),
}

impl Finding {
    /// Whether it calls for a look at the data. The others only tell what was done.
    pub fn is_warning(&self) -> bool {
        !matches!(self, Self::Dropped { .. } | Self::Reversed | Self::Midpoints { .. })
    }

    /// One sentence, without its capital and its full stop.
    pub fn text(&self, language: Language) -> String {
        let on = |date: &Date| match date {
            Date::Row(row) => say!(language, "at row {row}", "第 {row} 个观测"),
            _ => say!(language, "on {date}", "{date}"),
        };
        let count = |rows: &usize| language.pick(counted(*rows, "row"), format!("{rows} 行"));
        match self {
            Self::Dropped { why, rows } => {
                let (rows, why) = (count(rows), why.text(language));
                say!(language, "dropped {rows} {why}", "已剔除 {rows}（{why}）")
            }
            Self::Reversed => {
                say!(language, "the rows ran newest first, and were reversed", "各行原为倒序，已改为顺序")
            }
            Self::Unordered { line } => say!(
                language,
                "the dates are out of order from line {line} and were sorted: check for swapped days and months",
                "日期自第 {line} 行起顺序混乱，已重新排序；请检查日与月是否颠倒"
            ),
            Self::NightSessions => say!(
                language,
                "night sessions bear the next trading day's date: rows from 18:00 on were moved back a day",
                "夜盘记在下一交易日名下，已将 18:00 起的各行提前一天"
            ),
            Self::LocalMidnights => say!(
                language,
                "the times are local midnights in UTC, as the weekends show: each row was dated the next day",
                "由周末可知，时间是以 UTC 记录的当地零点，已将各行记为次日"
            ),
            Self::Midpoints { rows } => {
                let rows = count(rows);
                say!(
                    language,
                    "on {rows} a minus marks a bid-ask midpoint, and was left out",
                    "有 {rows}以负号标记买卖中间价，已取绝对值"
                )
            }
            Self::SecondTable { line } => {
                say!(language, "the table from line {line} on was not read", "第 {line} 行起的另一张表未读取")
            }
            Self::NotPositive { date } => {
                let on = on(date);
                say!(
                    language,
                    "the price reaches zero or less {on}, as forward-adjusted prices can: returns there mean nothing",
                    "{on} 价格不大于零（前复权价格可能如此），其附近的收益率没有意义"
                )
            }
            Self::Jump { date, from, to } => {
                let on = on(date);
                say!(
                    language,
                    "jump from {from} to {to} {on}: perhaps an unadjusted split or a typing error",
                    "{on} 数值由 {from} 跳至 {to}，可能是未复权的拆股、送转或录入错误"
                )
            }
            Self::Gap { from, to } => {
                say!(language, "gap with no rows between {from} and {to}", "{from} 至 {to} 之间没有数据")
            }
            Self::PartOfPeriod { date, days, usual } => say!(
                language,
                "the last row, on {date}, is only a part of a week or longer period: {days} of {usual} days",
                "最后一行（{date}）不是完整的一期：只有 {usual} 天中的 {days} 天"
            ),
            Self::OutsideRange { date } => {
                let on = on(date);
                say!(
                    language,
                    "the close {on} lies outside its high and low",
                    "{on} 收盘价不在最高价与最低价之间"
                )
            }
            Self::StaleInput { name, date, rows } => {
                let rows = count(rows);
                say!(
                    language,
                    "the input {name} stops or pauses: an old value stands in for it on {rows}, from {date}",
                    "输入 {name} 长期没有新数据：自 {date} 起有 {rows}沿用了过时的数值"
                )
            }
            Self::InInput { name, finding } => {
                let finding = finding.text(language);
                say!(language, "in the input {name}, {finding}", "输入 {name}：{finding}")
            }
            Self::More(rest) => {
                let (english, chinese) = match rest.first() {
                    Some(Self::Jump { .. }) => ("more jump", "跳变"),
                    Some(Self::Gap { .. }) => ("more long gap", "较长的数据空缺"),
                    _ => ("more such close", "收盘价超出最高价与最低价的范围"),
                };
                language.pick(
                    format!("and {}", counted(rest.len(), english)),
                    format!("另有 {} 处{chinese}", rest.len()),
                )
            }
        }
    }
}

/// The first three findings of one kind, and then the rest as one.
pub(crate) fn a_few(mut all: impl Iterator<Item = Finding>) -> Vec<Finding> {
    let few: Vec<Finding> = all.by_ref().take(3).collect();
    few.into_iter()
        .chain(Some(all.collect::<Vec<_>>()).filter(|rest| !rest.is_empty()).map(Finding::More))
        .collect()
}
