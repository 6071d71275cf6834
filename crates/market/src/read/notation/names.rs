//! The one table of column names, and how a header is matched against it.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::cell::{is_in, plain};

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Date,
    Time,
    Year,
    Month,
    Day,
    Symbol,
    Close,
    /// The series itself, but not known to be a price.
    Value,
    Open,
    High,
    Low,
    PreviousClose,
    Volume,
    Amount,
    TurnoverRate,
    /// Known, and never the series unless asked for.
    Other,
}

impl Role {
    /// A price, a volume or the like, as opposed to a key or a derived figure.
    pub(crate) fn is_measure(self) -> bool {
        (Self::Close..Self::Other).contains(&self)
    }
}

/// Names in lower case, without spaces or punctuation. Of two with one role, the earlier wins.
const NAMES: &[(Role, &str)] = &[
    (
        Role::Date,
        "tradedate tradingdate tradingday trddt 交易日期 交易日 date datetime dates 日期 日期时间 交易时间 净值日期 \
         timestamp opentime observationdate dlycaldt caldt idxtrd01 dtyyyymmdd yyyymmdd trdmnt yearmonth 年月 \
         navdate datadate traddt 年月日 資料日期 mthcaldt วันที่ datum fecha tarih tanggal ngày дата 日付 날짜 일자 ds dt unix epoch",
    ),
    (Role::Time, "time tradetime 时间 時間 uhrzeit zeit heure hora hour t period"),
    (Role::Year, "year yr 年 年份 年度 jahr"),
    (Role::Month, "month 月 月份 monat"),
    (Role::Day, "day 日"),
    (
        Role::Symbol,
        "permno symbol ticker tscode thscode windcode sinfowindcode stkcd indexcd stockcode indexcode 股票代码 证券代码 指数代码 \
         基金代码 合约代码 代码 證券代碼 證券代號 股票代碼 股票代號 代碼 代號 銘柄コード コード 종목코드 code tic secid seccode securitycode securitiescode securityid idxcd tckrsymb \
         orderbookid instrument symbols tickers stock security asset pair uniqueid name stockname company \
         股票名称 证券名称 证券简称 股票简称 指数名称 名称 简称 證券名稱 股票名稱 名稱 銘柄名 종목명",
    ),
    (
        Role::Close,
        "close closing closelast closeprice closingprice clsprc clpr clsindex idxtrd05 sdqclose 收盘 收盘价 \
         收盘价格 收盘指数 收盘点位 今收 今收盘 收市 收市价 收盤 收盤價 終値 종가 schluss schlusskurs zuletzt clôture \
         dernier cierre último fechamento chiusura ultimo zamkniecie zamknięcie закрытие цена clspric \
         wclsprc mclsprc prccd prccm şimdi terakhir lầncuối ostatnio laatste senaste 현재가 pxlast last \
         lastprice lasttraded ltp 最新价 price prices prc dlyprc mthprc kurs 价格 股价 settle settlement 结算价 nav 单位净值 净值",
    ),
    (Role::Value, "value values y 数值 值"),
    (
        Role::Open,
        "open opening opnprc oppr opnindex idxtrd02 sdqopen pxopen 开盘 开盘价 开盘指数 今开 今开盘 開盤 開盤價 始値 \
         시가 eröffn eröffnung erster ouverture ouv apertura abertura otwarcie откр openprc prcod",
    ),
    (
        Role::High,
        "high highest hiprc hipr hiindex idxtrd03 sdqhigh pxhigh 最高 最高价 最高指数 高 最高價 高値 고가 hoch \
         plushaut máximo máxima massimo najwyzszy najwyższy макс askhi prchd yüksek tertinggi hoog högst",
    ),
    (
        Role::Low,
        "low lowest loprc lopr loindex idxtrd04 sdqlow pxlow 最低 最低价 最低指数 低 最低價 安値 저가 tief plusbas \
         mínimo mínima minimo najnizszy najniższy мин bidlo prcld düşük terendah laag lägst",
    ),
    (
        Role::PreviousClose,
        "preclose prevclose previousclose priorclose lastclose yesterdayclose preclsprc prevclpr sdqpreclose \
         前收 前收盘 前收盘价 昨收 昨收盘 昨收价 昨收盘价 昨日收盘价",
    ),
    (
        Role::Volume,
        "volume tickvol tickvolume vol dnshrtrd trdvol idxtrd06 sdqvolume pxvolume sharestraded \
         totaltradedquantity 成交量 交易量 总手 成交股数 成交股數 成交数量 出来高 거래량 volumen wolumen объём",
    ),
    (
        Role::Amount,
        "amount amt money turnover dnvaltrd trdsum sdqamount 成交额 成交金额 金额 总金额 成交金額",
    ),
    (Role::TurnoverRate, "turnoverrate turnoverratio turn 换手率 换手 換手率 週轉率"),
    (
        Role::Other,
        "change chg pctchg pctchange changepercent pchange pricechange 涨跌 涨跌幅 涨跌额 涨幅 振幅 \
         vwap dividends dividend stocksplits capitalgains spread openint \
         openinterest 持仓量 marketcap 总市值 流通市值 adjfactor 复权因子 number no id 序号 编号 indexlevel0 unnamed0",
    ),
];

/// Adjusted closes that are not spelled as a close with one of [`ADJUSTED`].
const ADJUSTED_CLOSES: &str = "adjclose adjustedclose closeadj adjusted adjprcwd adjprcnd adjclpr2 adjclpr1 \
    sdqadjclose 复权收盘价 复权价 复权单位净值 复权净值 調整後終値 終値調整値 修正終値 수정종가 수정주가 \
    考虑现金红利再投资的收盘价的可比价格";
const ADJUSTED: &str = "adj adjusted qfq hfq 前复权 后复权 复权 復權 還原 調整後 調整 调整后 调整 수정";

/// Prices of the CRSP databases, where a minus marks the midpoint of bid and ask.
const SIGNED_AS_QUOTES: &str = "prc dlyprc mthprc altprc openprc askhi bidlo";

/// Above words these name the symbol. Above numbers they may be a row count or the series itself.
const SYMBOL_IF_WORDS: &str = "index coin contract itemid 指数 合约 品种 股票";

/// Words that say nothing more about a column: units, and what is true of any.
const FILLER: &str = "price daily unadjusted raw usd cny rmb eur inr 不复权 未复权 元 点 股 手 万元 日";

/// Beside a name these make it another quantity: "prev close" is no close.
const MODIFIERS: &str = "pre prev previous prior yesterday next tomorrow lag lagged lead shift t change chg pct \
    percent diff return returns ret log ma sma ema avg average mean std ratio to time date week w wk year \
    predicted pred forecast target norm normalized scaled bid ask interest factor";
const CHINESE_MODIFIERS: [&str; 14] =
    ["前", "昨", "上一", "上日", "次日", "明日", "涨", "率", "均", "预测", "对数", "周", "时间", "差"];

/// What a header means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name {
    pub(crate) role: Role,
    /// Its place in the table.
    pub(crate) rank: usize,
    pub(crate) is_adjusted: bool,
    /// What else the header says, such as the ticker of `AAPL.Close`.
    pub(crate) qualifier: String,
    /// The qualifier stands in brackets, as a unit does.
    pub(crate) is_bracketed: bool,
}

static TABLE: LazyLock<HashMap<&str, (Role, usize, bool)>> = LazyLock::new(|| {
    let usual = NAMES.iter().flat_map(|(role, names)| names.split(' ').map(|name| (name, *role, false)));
    let adjusted = ADJUSTED_CLOSES.split(' ').map(|name| (name, Role::Close, true));
    let ranked = usual.chain(adjusted).enumerate();
    ranked.map(|(rank, (name, role, is_adjusted))| (name, (role, rank, is_adjusted))).collect()
});

pub(crate) fn may_head_symbols(header: &str) -> bool {
    is_in(SYMBOL_IF_WORDS, &key(header))
}

/// A share's price in German, but an exchange rate in other languages.
pub(crate) fn may_be_a_rate(header: &str) -> bool {
    key(header) == "kurs"
}

pub(crate) fn has_minus_as_flag(header: &str) -> bool {
    is_in(SIGNED_AS_QUOTES, &key(header))
}

/// A header reduced to its letters and digits, in lower case.
pub(crate) fn key(header: &str) -> String {
    plain(header).chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A header's words and where each starts. A change of script or to upper case also parts them.
fn words(header: &str) -> Vec<(usize, &str)> {
    let is_chinese = |c: char| c >= '\u{2e80}';
    let mut words: Vec<(usize, &str)> = Vec::new();
    let mut previous = ' ';
    for (at, c) in header.char_indices() {
        let goes_on = previous.is_alphanumeric()
            && is_chinese(previous) == is_chinese(c)
            && !(previous.is_lowercase() && c.is_uppercase());
        if c.is_alphanumeric() {
            let start = words.pop_if(|_| goes_on).map_or(at, |(start, _)| start);
            words.push((start, &header[start..at + c.len_utf8()]));
        }
        previous = c;
    }
    words
}

impl Name {
    pub(crate) fn of(header: &str) -> Option<Self> {
        let header = plain(header);
        // Some services number their columns: "4. close".
        let header =
            header.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(". ").unwrap_or(&header);
        if header.len() > 200 {
            return None;
        }
        let whole = key(header);
        if let Some(name) = Self::exactly(&whole) {
            // "Close %" is a change, and "Turnover %" a rate.
            let is_other = header.contains('%') && name.role != Role::TurnoverRate;
            return Some(if is_other { Self { role: Role::Other, ..name } } else { name });
        }
        Self::among_words(header).or_else(|| Self::after_prefix(&whole)).filter(|_| !header.contains('%'))
    }

    fn exactly(key: &str) -> Option<Self> {
        let &(role, rank, is_adjusted) = TABLE.get(key)?;
        Some(Self { role, rank, is_adjusted, qualifier: String::new(), is_bracketed: false })
    }

    /// The longest run of words that is a name, with the other words as its qualifier.
    fn among_words(header: &str) -> Option<Self> {
        let words = words(header);
        let keys: Vec<String> = words.iter().map(|(_, word)| key(word)).collect();
        let runs = (0..keys.len())
            .flat_map(|start| (start + 1..=keys.len().min(start + 3)).map(move |end| start..end));
        let named = runs.filter_map(|run| Some((Self::exactly(&keys[run.clone()].concat())?, run)));
        // "Open price" is an open, and "LOW.Close" the close of a ticker.
        let is_vague = |name: &Self, run: &std::ops::Range<usize>| {
            name.role < Role::Close || name.role == Role::Value || is_in(FILLER, &keys[run.start])
        };
        let (mut name, run) = named.min_by_key(|(name, run)| {
            let is_capitals = words[run.start].1.chars().all(char::is_uppercase);
            (std::cmp::Reverse(run.len()), is_vague(name, run), name.is_adjusted, is_capitals, name.rank)
        })?;
        let mut qualifier: Option<(usize, usize)> = None;
        for (index, (word, &(start, text))) in keys.iter().zip(&words).enumerate() {
            let repeats_name = Self::exactly(word).is_some_and(|other| other.role == name.role)
                || word.parse::<u8>().is_ok() && keys[run.end - 1].ends_with(word);
            if run.contains(&index) || is_in(FILLER, word) {
                continue;
            } else if is_in(ADJUSTED, word) {
                name.is_adjusted = true;
            } else if is_modifier(word, text) && !repeats_name {
                return None;
            } else if !repeats_name {
                qualifier = Some((qualifier.map_or(start, |(first, _)| first), start + text.len()));
            }
        }
        // A sentence describes the name that it starts with, and Latin words translate a Chinese key.
        let is_description = words.len() > 5 && words.iter().any(|(_, word)| ["for", "of"].contains(word));
        let is_translated = matches!(name.role, Role::Date | Role::Symbol)
            && !keys[0].is_ascii()
            && run == (0..1)
            && keys[1..].iter().all(|word| word.is_ascii());
        if is_description {
            return Self::exactly(&keys[..1].concat()).or_else(|| Self::exactly(&keys[..2].concat()));
        } else if let Some((start, end)) = qualifier.filter(|_| !is_translated) {
            let start = if header[..start].ends_with('^') { start - 1 } else { start };
            name.qualifier = header[start..end].to_owned();
            name.is_bracketed = header[..start].contains(['(', '[']);
        }
        (name.qualifier.is_empty() || name.role.is_measure() && name.role != Role::Value).then_some(name)
    }

    /// Chinese has no spaces: 后复权收盘价, 贵州茅台收盘价.
    fn after_prefix(key: &str) -> Option<Self> {
        let mut splits = key.char_indices().map(|(at, _)| key.split_at(at));
        let (prefix, name) = splits.find_map(|(prefix, name)| {
            Some((prefix, Self::exactly(name).filter(|_| !name.is_ascii() && name.chars().count() > 1)?))
        })?;
        let adjusted = ADJUSTED.split(' ').find_map(|word| prefix.strip_suffix(word));
        let qualifier = Some(adjusted.unwrap_or(prefix)).filter(|rest| !is_in(FILLER, rest)).unwrap_or("");
        let is_measure = name.role.is_measure() && !is_modifier(qualifier, "");
        is_measure.then(|| Self {
            is_adjusted: name.is_adjusted || adjusted.is_some(),
            qualifier: qualifier.into(),
            ..name
        })
    }

    /// The name by which a user may ask for it in any language.
    pub(crate) fn usual(&self) -> Option<&'static str> {
        let (_, names) = NAMES.iter().find(|(role, _)| *role == self.role && role.is_measure())?;
        names.split(' ').next()
    }

    /// A word such as "price", which any series may bear in its title.
    pub(crate) fn is_weak(&self) -> bool {
        self.role == Role::Close && !self.is_adjusted && self.rank >= TABLE["last"].1
    }

    pub(crate) fn is_price(&self) -> bool {
        matches!(self.role, Role::Close | Role::Open | Role::High | Role::Low | Role::PreviousClose)
    }
}

/// `T`, `W` and `MA` in capitals are tickers.
fn is_modifier(key: &str, written: &str) -> bool {
    let letters = key.trim_matches(|c: char| c.is_ascii_digit());
    let is_ticker = ["T", "W", "MA"].contains(&written);
    (is_in(MODIFIERS, letters) && !is_ticker) || CHINESE_MODIFIERS.iter().any(|word| key.contains(word))
}
