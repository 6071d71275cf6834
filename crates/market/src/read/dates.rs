//! One cell as a date.

use std::collections::HashMap;
use std::sync::LazyLock;

use chrono::format::{Item, Parsed, StrftimeItems};
use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};

use super::ReadOptions;
use super::error::{ReadError, Result, setting};
use super::table::plain;

pub(super) const SECOND: i64 = 1_000_000;
pub(super) const DAY: i64 = 86_400 * SECOND;

/// English, German, French, Spanish, Portuguese, Italian and Dutch. Three letters or more of a name will do.
const MONTHS: [&str; 12] = [
    "january januar janvier enero janeiro gennaio januari jänner",
    "february februar février fevrier febrero fevereiro febbraio februari",
    "march märz marz maerz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août aout agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dezembro dicembre",
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const FILLER_WORDS: [&str; 9] = ["t", "m", "st", "nd", "rd", "th", "of", "de", "at"];
const FILLER_CHARACTERS: &str = "年月份日号第星期周一二三四五六天上下午년월일";
/// Zones that are an hour ahead of the same place's winter time.
const SUMMER_TIMES: [&str; 9] = ["edt", "cdt", "mdt", "pdt", "bst", "cest", "mesz", "eest", "aedt"];

/// Each name of a month or weekday and its abbreviations, with the month's number.
static CALENDAR_WORDS: LazyLock<HashMap<&str, Option<u32>>> = LazyLock::new(|| {
    let lists = MONTHS.into_iter().zip((1..).map(Some)).chain([(WEEKDAYS, None)]);
    let names = lists.flat_map(|(names, month)| names.split(' ').map(move |name| (name, month)));
    names
        .flat_map(|(name, month)| (3..=name.len()).filter_map(move |end| Some((name.get(..end)?, month))))
        .collect()
});

/// A moment as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stamp {
    /// Microseconds since 1970 on the writer's clock.
    pub(super) local: i64,
    /// Minutes by which that clock is ahead of UTC, or of winter time where a zone is only named.
    pub(super) offset: i16,
}

impl Stamp {
    fn new(moment: NaiveDateTime, offset: i16) -> Self {
        Self { local: moment.and_utc().timestamp_micros(), offset }
    }
}

/// What leads in a date such as 01/02/03. Dates that show their own order read the same under all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Day,
    Month,
    Year,
}

pub(super) const ORDERS: [Order; 3] = [Order::Day, Order::Month, Order::Year];

/// The user's format, if there is one.
#[derive(Clone)]
pub(super) struct DateStyle {
    format: Option<Vec<Item<'static>>>,
}

impl DateStyle {
    pub(super) fn new(options: &ReadOptions) -> Result<Self> {
        let Some(format) = &options.date_format else { return Ok(Self { format: None }) };
        // Spreadsheets and MATLAB spell formats with letters alone.
        let letters = [("yyyy", "%Y"), ("yy", "%y"), ("mmm", "%b"), ("mm", "%m"), ("dd", "%d")];
        let strftime = match format.contains('%') {
            true => format.clone(),
            false => letters.iter().fold(format.to_lowercase(), |text, (from, to)| text.replace(from, to)),
        };
        let items = StrftimeItems::new(&strftime).parse_to_owned().ok().filter(|_| strftime.contains('%'));
        items.map(|items| Self { format: Some(items) }).ok_or_else(|| {
            let help = format!("set {} to a format such as %d/%m/%Y or %Y%m%d %H:%M", setting("date_format"));
            ReadError::new(format!("{format:?} is not a date format"), help)
        })
    }

    /// Alone, "Jan 20" and "20-Jan" may be days without their year. They are months if the column then
    /// steps month by month.
    pub(super) fn of_months<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Option<Self> {
        ["%b %y", "%y-%b"].into_iter().find_map(|format| {
            let style = Self { format: StrftimeItems::new(format).parse_to_owned().ok() };
            let format = style.format.as_ref()?;
            let days: Vec<i64> =
                cells.clone().filter_map(|cell| Some(formatted(cell, format)?.local / DAY)).collect();
            let months =
                days.windows(2).filter(|pair| (28..=31).contains(&(pair[1] - pair[0]).abs())).count();
            (2 * months > cells.clone().count()).then_some(style)
        })
    }

    pub(super) fn has_format(&self) -> bool {
        self.format.is_some()
    }

    /// ISO dates are read under any format, since a workbook's true dates arrive as such.
    #[inline]
    pub(super) fn parse(&self, text: &str, order: Order) -> Option<Stamp> {
        match &self.format {
            None => iso(text).or_else(|| written(&plain(text), order)),
            Some(format) => formatted(&plain(text), format)
                .or_else(|| text.get(..10).and_then(iso).and_then(|_| written(text, order))),
        }
    }

    pub(super) fn is_date(&self, text: &str) -> bool {
        ORDERS.iter().any(|&order| self.parse(text, order).is_some())
    }
}

/// The fast path: `yyyy-mm-dd` or `yyyymmdd`, and nothing else.
#[inline(always)]
pub(super) fn iso(text: &str) -> Option<Stamp> {
    let digits = match *text.as_bytes() {
        [a, b, c, d, b'-', e, f, b'-', g, h] | [a @ (b'1' | b'2'), b, c, d, e, f, g, h] => {
            [a, b, c, d, e, f, g, h]
        }
        _ => return None,
    };
    let append =
        |number: u32, digit: &u8| digit.is_ascii_digit().then(|| 10 * number + u32::from(digit - b'0'));
    let number = digits.iter().try_fold(0, append)?;
    let day = NaiveDate::from_ymd_opt((number / 10_000) as i32, number / 100 % 100, number % 100)?;
    Some(Stamp { local: i64::from(day.to_epoch_days()) * DAY, offset: 0 })
}

pub(super) fn moment(local: i64) -> NaiveDateTime {
    DateTime::from_timestamp_micros(local).unwrap_or_default().naive_utc()
}

fn formatted(text: &str, format: &[Item]) -> Option<Stamp> {
    let mut parsed = Parsed::new();
    let rest = chrono::format::parse_and_remainder(&mut parsed, text, format.iter()).ok()?;
    if let Some(seconds) = parsed.timestamp() {
        return Some(Stamp::new(DateTime::from_timestamp(seconds, 0)?.naive_utc(), 0));
    }
    // Each of these is refused, as it should be, where the text has said otherwise.
    if parsed.to_naive_date().is_err() {
        let _ = (parsed.set_month(1), parsed.set_day(1));
    }
    let _ = parsed.set_minute(0);
    if let (Some(year), None) = (parsed.year_mod_100(), parsed.year()) {
        let _ = parsed.set_year_div_100((in_century(year) / 100).into());
    }
    // chrono's %Y also takes two digits, as a year of the first century.
    let day = parsed
        .to_naive_date()
        .ok()
        .filter(|_| parsed.year().is_none_or(|year| (1000..=9999).contains(&year)))?;
    let (time, offset) = match rest.trim_start_matches([' ', 'T']) {
        "" => (
            parsed.to_naive_time().unwrap_or_default() - NaiveTime::MIN,
            (parsed.offset().unwrap_or(0) / 60) as i16,
        ),
        _ if !rest.starts_with([' ', 'T']) => return None,
        rest => clock(&rest.to_lowercase(), "")?,
    };
    Some(Stamp::new(NaiveDateTime::from(day).checked_add_signed(time)?, offset))
}

fn in_century(short_year: i32) -> i32 {
    short_year + if short_year < 50 { 2000 } else { 1900 }
}

fn written(text: &str, order: Order) -> Option<Stamp> {
    if text.len() > 64 {
        return None;
    }
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if is_digits(whole) && (fraction.is_empty() || is_digits(fraction)) {
        return Some(Stamp::new(numeric(whole, fraction)?, 0));
    }
    let text = text.to_lowercase().replace("-am", ":00 am").replace("-pm", ":00 pm");
    let (date, time) = split_time(&text);
    let (time, offset) = if time.is_empty() { Default::default() } else { clock(time, date)? };
    Some(Stamp::new(NaiveDateTime::from(calendar_day(date, order)?) + time, offset))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A number as a date, told by its count of digits.
fn numeric(whole: &str, fraction: &str) -> Option<NaiveDateTime> {
    let number: i64 = whole.parse().ok()?;
    let part: f64 = format!("0.{fraction}").parse().ok()?;
    let days_from = |epoch: i64| (number - epoch) * DAY + (part * 86_400.0).round() as i64 * SECOND;
    let is_calendar = part == 0.0 && ["18", "19", "20"].iter().any(|century| whole.starts_with(century));
    let micros = match whole.len() {
        4 if part == 0.0 => return Some(calendar_day(whole, Order::Year)?.into()),
        4 if fraction.len() == 2 => {
            return Some(calendar_day(&format!("{whole} {fraction}"), Order::Year)?.into());
        }
        // Spreadsheets count days from 1900, and MATLAB from the year 0.
        5 if (10_000..80_000).contains(&number) => days_from(25_569),
        6 if (693_962..780_000).contains(&number) => days_from(719_529),
        6 | 8 if part == 0.0 => return Some(calendar_day(whole, Order::Year)?.into()),
        10 | 12 | 14 | 17 if is_calendar && (whole.len() > 10 || !whole.starts_with("18")) => {
            let time = format!("{:0<6}", &whole[8..whole.len().min(14)]);
            return Some(NaiveDateTime::from(calendar_day(&whole[..8], Order::Year)?) + clock(&time, "")?.0);
        }
        9 | 10 => number * SECOND + (part * 1e6).round() as i64,
        12 | 13 => number * 1000,
        15 | 16 => number,
        18 | 19 => (number / 100 + 5) / 10,
        _ => return None,
    };
    Some(DateTime::from_timestamp_micros(micros)?.naive_utc())
}

/// Parts a date from its time, which has colons, or else is a last run of digits after a whole date.
fn split_time(text: &str) -> (&str, &str) {
    let before_digits = |text: &str| text.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    if let Some(colon) = text.find(':') {
        return text.split_at(before_digits(&text[..colon]));
    }
    let (date, time) = text.split_at(before_digits(text));
    let is_whole = || {
        let runs: Vec<&str> =
            date.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
        runs.len() == 3 || matches!(runs[..], [run] if run.len() == 8)
    };
    if date.ends_with([' ', 't']) && is_whole() { (date, time) } else { (text, "") }
}

/// The time since midnight, and its offset. In Chinese the half of the day is told before it, with the `date`.
fn clock(text: &str, date: &str) -> Option<(TimeDelta, i16)> {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != ':' && c != '.').unwrap_or(text.len());
    let (digits, rest) = text.split_at(end);
    let (digits, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let parts: Vec<u32> = digits.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let (hour, minute, second) = match parts[..] {
        [hour, minute, second] => (hour, minute, second),
        [hour, minute] => (hour, minute, 0),
        [packed] if digits.len() <= 2 => (packed, 0, 0),
        [packed] if digits.len() <= 4 => (packed / 100, packed % 100, 0),
        [packed] => (packed / 10_000, packed / 100 % 100, packed % 100),
        _ => return None,
    };
    let (words, zone) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
    if !words.bytes().all(|byte| byte.is_ascii_alphabetic() || b" ./_".contains(&byte)) {
        return None;
    }
    let half = |word: &str, chinese| {
        words.replace('.', "").split(' ').any(|one| one == word) || date.contains(chinese)
    };
    let hour = match (half("am", "上午"), half("pm", "下午")) {
        (true, _) if hour == 12 => 0,
        (_, true) if hour < 12 => hour + 12,
        _ => hour,
    };
    let micros = format!("{fraction:0<6.6}").parse().ok()?;
    let time = match (hour, minute, second) {
        (24, 0, 0) => TimeDelta::days(1),
        _ => NaiveTime::from_hms_micro_opt(hour, minute, second, micros)? - NaiveTime::MIN,
    };
    let is_summer = zone.is_empty() && words.split(' ').any(|word| SUMMER_TIMES.contains(&word));
    Some((time, if is_summer { 60 } else { offset(zone)? }))
}

fn offset(zone: &str) -> Option<i16> {
    let Some(signed) = zone.split(' ').next().filter(|signed| !signed.is_empty()) else { return Some(0) };
    let digits = signed[1..].replace(':', "");
    let number = digits.parse::<u16>().ok().filter(|&number| number <= 2400)? as i16;
    let minutes = if digits.len() <= 2 { number * 60 } else { number / 100 * 60 + number % 100 };
    Some(if signed.starts_with('-') { -minutes } else { minutes })
}

fn calendar_day(text: &str, order: Order) -> Option<NaiveDate> {
    let is_tidy = |c: char| c.is_alphanumeric() || " -/.,'()_".contains(c);
    if !text.chars().all(is_tidy) || text.starts_with('-') {
        return None;
    }
    let (mut month_name, mut is_quarter) = (None, false);
    for word in text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
        if FILLER_WORDS.contains(&word) || word.chars().all(|c| FILLER_CHARACTERS.contains(c)) {
            continue;
        } else if word == "q" || word == "季度" {
            is_quarter = true;
        } else {
            month_name = (*CALENDAR_WORDS.get(word)?).or(month_name);
        }
    }
    let runs: Vec<&str> = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    let small = |run: &str| run.parse::<u32>().ok().filter(|_| run.len() <= 2);
    let (year, month, day) = match (month_name, &runs[..]) {
        (None, &[year, quarter] | &[quarter, year]) if is_quarter && year.len() == 4 => {
            (year, (3 * small(quarter)?).checked_sub(2)?, 1)
        }
        _ if is_quarter => return None,
        // "Jan-20" is how spreadsheets show a month, whereas "Jan 20" is a day without its year.
        (Some(month), &[year]) if year.len() == 4 || (text.contains('-') && text.ends_with(year)) => {
            (year, month, 1)
        }
        (Some(month), &[year, day]) if year.len() == 4 => (year, month, small(day)?),
        (Some(month), &[day, year]) => (year, month, small(day)?),
        (None, &[year]) if year.len() == 4 && (year == text || text.ends_with('年')) => (year, 1, 1),
        (None, &[run]) if run.len() == 6 && run == text => (&run[..4], small(&run[4..])?, 1),
        (None, &[run]) if run.len() == 8 => (&run[..4], small(&run[4..6])?, small(&run[6..])?),
        (None, &[year, month] | &[month, year]) if year.len() == 4 && !text.contains(',') => {
            (year, small(month)?, 1)
        }
        (None, &[a, b, c]) => match order {
            _ if a.len() == 4 || text.contains('年') => (a, small(b)?, small(c)?),
            Order::Year => (a, small(b)?, small(c)?),
            Order::Day => (c, small(b)?, small(a)?),
            Order::Month => (c, small(a)?, small(b)?),
        },
        _ => return None,
    };
    let year = match (year.len(), year.parse().ok()?) {
        (2, year) => in_century(year),
        (4, year @ 1000..3000) => year,
        _ => return None,
    };
    NaiveDate::from_ymd_opt(year, month, day)
}
