//! One cell as a date: every way in which it could be meant. The whole column later decides among them.

use std::collections::HashMap;
use std::sync::LazyLock;

use chrono::format::{Item, Parsed, StrftimeItems, parse_and_remainder};
use chrono::{Datelike, NaiveDate, NaiveTime};

use super::cell::{Cell, is_in, plain};
use super::clock::{is_digits, split_time, time_of_day};
use super::time::{SECOND, Stamp, moment};
use crate::read::error::{DATE_FORMAT, Result, refusal};
use crate::read::options::ReadOptions;

/// How a format names each era, and the year from which it counts short years. The last two are
/// Thailand's and Taiwan's.
pub(crate) const ERAS: [(&str, i32); 4] = [("20%y", 2000), ("19%y", 1900), ("25%y", 1957), ("%Ey", 1911)];

/// The programs that number days, and the number that each gives to 1970-01-01.
pub(crate) const EPOCHS: [(&str, i32); 5] =
    [("excel", 25_569), ("matlab", 719_529), ("python", 719_163), ("r", 0), ("stata", 3_653)];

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
const FILLER_WORDS: &str = "t m st nd rd th of de at";
const FILLER_CHARACTERS: &str = "年月份日号第星期周一二三四五六天上下午民國国년월일";

/// Each name of a month or weekday and its abbreviations, with the month's number.
static CALENDAR_WORDS: LazyLock<HashMap<&str, Option<u32>>> = LazyLock::new(|| {
    let lists = MONTHS.into_iter().zip((1..).map(Some)).chain([(WEEKDAYS, None)]);
    let names = lists.flat_map(|(names, month)| names.split(' ').map(move |name| (name, month)));
    names
        .flat_map(|(name, month)| (3..=name.len()).filter_map(move |end| Some((name.get(..end)?, month))))
        .collect()
});

/// The year as it was written, which may be short; the month; and the day.
pub(crate) type Ymd = (i32, u32, u32);

/// The ways to read a day.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Day {
    /// With the day, the month or the year first, and as a month without a day.
    pub(crate) by_order: [Option<Ymd>; 4],
    /// As a number from one of [`EPOCHS`].
    pub(crate) count: Option<i32>,
}

impl Day {
    fn known(ymd: Ymd) -> Self {
        Self { by_order: [Some(ymd); 4], count: None }
    }

    /// Whether it shows its own order.
    pub(crate) fn is_plain(&self) -> bool {
        self.by_order == [self.by_order[0]; 4] && self.count.is_none()
    }

    /// Without the readings that no calendar has, or `None` if that leaves none.
    fn possible(self) -> Option<Self> {
        let exists = |&(_, month, day): &Ymd| NaiveDate::from_ymd_opt(2000, month, day).is_some();
        let day = Self { by_order: self.by_order.map(|ymd| ymd.filter(exists)), ..self };
        (day != Self::default()).then_some(day)
    }
}

/// What the user has said of the dates.
#[derive(Default)]
pub(crate) struct DateStyle {
    format: Option<Vec<Item<'static>>>,
    pub(crate) era: Option<i32>,
    pub(crate) epoch: Option<i32>,
}

impl DateStyle {
    pub(crate) fn new(options: &ReadOptions) -> Result<Self> {
        let Some(given) = &options.date_format else { return Ok(Self::default()) };
        if let Some(&(_, epoch)) = EPOCHS.iter().find(|(name, _)| name.eq_ignore_ascii_case(given)) {
            return Ok(Self { epoch: Some(epoch), ..Self::default() });
        }
        // Spreadsheets and MATLAB spell formats with letters alone.
        let letters = [("yyyy", "%Y"), ("yy", "%y"), ("mmm", "%b"), ("mm", "%m"), ("dd", "%d")];
        let mut format = match given.contains('%') {
            true => given.clone(),
            false => letters.iter().fold(given.to_lowercase(), |text, (from, to)| text.replace(from, to)),
        };
        let era = ERAS.into_iter().find(|(name, _)| format.contains(name));
        if let Some((name, _)) = era {
            format = format.replace(name, if name == "%Ey" { "%Y" } else { "%y" });
        }
        let items = StrftimeItems::new(&format).parse_to_owned().ok().filter(|_| format.contains('%'));
        let style = |items| Self { format: Some(items), era: era.map(|era| era.1), epoch: None };
        items.map(style).ok_or_else(|| {
            refusal!("{given:?} is not a date format", "set {DATE_FORMAT} to one such as %d/%m/%Y")
        })
    }

    pub(crate) fn is_given(&self) -> bool {
        self.format.is_some() || self.epoch.is_some()
    }

    /// The day, and the time within it. ISO dates are read under any format, since a spreadsheet turns
    /// only some cells of a column into dates.
    pub(crate) fn read(&self, cell: Cell) -> Option<(Day, Stamp)> {
        if let Cell::Moment(stamp) = cell {
            return Some(parted(stamp));
        }
        let text = cell.text();
        let (day, time) = match &self.format {
            Some(format) => self.formatted(&plain(&text), format).or_else(|| iso(&text))?,
            None if self.epoch.is_some() => counted(text.parse().ok()?)?,
            None => iso(&text).or_else(|| written(&plain(&text)))?,
        };
        Some((day.possible()?, time))
    }

    pub(crate) fn is_date(&self, cell: Cell) -> bool {
        self.read(cell).is_some()
    }

    fn formatted(&self, text: &str, format: &[Item]) -> Option<(Day, Stamp)> {
        let mut parsed = Parsed::new();
        let rest = parse_and_remainder(&mut parsed, text, format.iter()).ok()?;
        if let Some(seconds) = parsed.timestamp() {
            return unix(seconds.checked_mul(SECOND)?);
        }
        // chrono's %Y also takes two digits, as a year of the first century.
        let year = parsed.year().filter(|year| (1000..=9999).contains(year) || self.era.is_some());
        let ymd = match parsed.to_naive_date() {
            Ok(day) => (year.or(parsed.year_mod_100())?, day.month(), day.day()),
            Err(_) => {
                (year.or(parsed.year_mod_100())?, parsed.month().unwrap_or(1), parsed.day().unwrap_or(1))
            }
        };
        // This is refused, as it should be, where the text has given minutes.
        let _ = parsed.set_minute(0);
        let since_midnight = parsed.to_naive_time().unwrap_or_default() - NaiveTime::MIN;
        let offset = parsed.offset().map(|seconds| (seconds / 60) as i16);
        let time = match rest.strip_prefix([' ', 'T']) {
            Some(time) => time_of_day(time)?,
            None if rest.is_empty() => Stamp { offset, ..Stamp::at(since_midnight.num_microseconds()?) },
            None => return None,
        };
        Some((Day::known(ymd), time))
    }
}

fn parted(stamp: Stamp) -> (Day, Stamp) {
    let day = moment(stamp.local);
    (Day::known((day.year(), day.month(), day.day())), Stamp { local: stamp.time(), ..stamp })
}

fn unix(micros: i64) -> Option<(Day, Stamp)> {
    (micros.abs_diff(0) < 1 << 57).then(|| parted(Stamp { offset: Some(0), ..Stamp::at(micros) }))
}

fn counted(days: f64) -> Option<(Day, Stamp)> {
    let time = Stamp::at((days.rem_euclid(1.0) * 86_400.0).round() as i64 * SECOND);
    (days.abs() < 3e6).then(|| (Day { count: Some(days.floor() as i32), ..Day::default() }, time))
}

/// `yyyy-mm-dd`, perhaps with a time.
fn iso(text: &str) -> Option<(Day, Stamp)> {
    let (date, time) = text.split_at_checked(10).filter(|(date, _)| date.is_ascii())?;
    let number = |digits: &str| digits.parse::<u32>().ok().filter(|_| is_digits(digits));
    let year = number(&date[..4]).filter(|&year| year >= 1000 && [&date[4..5], &date[7..8]] == ["-"; 2])?;
    let time = if time.is_empty() { Stamp::default() } else { time_of_day(time.strip_prefix([' ', 'T'])?)? };
    Some((Day::known((year as i32, number(&date[5..7])?, number(&date[8..])?)), time))
}

fn written(text: &str) -> Option<(Day, Stamp)> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if text.len() > 64 {
        return None;
    } else if is_digits(whole) && (fraction.is_empty() || is_digits(fraction)) {
        return numeric(text, whole, fraction);
    }
    let text = text.to_lowercase().replace("-am", ":00 am").replace("-pm", ":00 pm");
    let (date, time) = split_time(&text);
    Some((calendar_day(date)?, if time.is_empty() { Stamp::default() } else { time_of_day(time)? }))
}

/// A number as a date, told by its count of digits.
fn numeric(text: &str, whole: &str, fraction: &str) -> Option<(Day, Stamp)> {
    let (number, exact): (i64, f64) = (whole.parse().ok()?, text.parse().ok()?);
    let is_whole = fraction.bytes().all(|digit| digit == b'0');
    let is_calendar = is_whole && ["18", "19", "20"].iter().any(|century| whole.starts_with(century));
    let day = |digits: &str| Some((calendar_day(digits)?, Stamp::default()));
    match whole.len() {
        4 | 7 | 8 if is_whole => day(whole),
        // A spreadsheet drops the last zero of 2024.10, but no month is written without its first.
        4 if fraction.len() == 2 || fraction == "1" => day(&format!("{whole} {fraction:0<2}")),
        5 if (10_000..80_000).contains(&number) => {
            // As a number, 050601 loses its first zero.
            let ((day, time), ymd) = (counted(exact)?, [number / 10_000, number / 100 % 100, number % 100]);
            let year_first = is_whole.then_some((ymd[0] as i32, ymd[1] as u32, ymd[2] as u32));
            Some((Day { by_order: [None, None, year_first, None], ..day }, time))
        }
        6 => {
            let (by_count, time) = counted(exact).filter(|_| (650_000..780_000).contains(&number)).unzip();
            let by_order = calendar_day(whole).filter(|_| is_whole).unwrap_or_default().by_order;
            Some((Day { by_order, ..by_count.unwrap_or_default() }, time.unwrap_or_default()))
        }
        10 | 12 | 14 | 17 if is_calendar && (whole.len() > 10 || !whole.starts_with("18")) => {
            Some((calendar_day(&whole[..8])?, time_of_day(&format!("{:0<6.6}", &whole[8..]))?))
        }
        9 | 10 => unix((exact * 1e6).round() as i64),
        12 | 13 => unix(number * 1000),
        15 | 16 => unix(number),
        18 | 19 => unix((number / 100 + 5) / 10),
        _ => None,
    }
}

fn calendar_day(text: &str) -> Option<Day> {
    if !text.chars().all(|c| c.is_alphanumeric() || " -/.,'()_".contains(c)) || text.starts_with('-') {
        return None;
    }
    let (mut month_name, mut is_quarter) = (None, false);
    for word in text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
        if word == "q" || word == "季度" {
            is_quarter = true;
        } else if !is_in(FILLER_WORDS, word) && !word.chars().all(|c| FILLER_CHARACTERS.contains(c)) {
            month_name = (*CALENDAR_WORDS.get(word)?).or(month_name);
        }
    }
    let runs: Vec<&str> = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    let small = |run: &str| run.parse::<u32>().ok().filter(|_| run.len() <= 2);
    let ymd = |year: &str, month: Option<u32>, day: &str| match (year.len(), year.parse().ok()?) {
        (2, year) | (3, year @ ..140) | (4, year @ 1000..3000) => Some((year, month?, small(day)?)),
        _ => None,
    };
    let orders = |a, b, c| [ymd(c, small(b), a), ymd(c, small(a), b), ymd(a, small(b), c), None];
    let known = |ymd: Option<Ymd>| [ymd; 4];
    let by_order = match (month_name, &runs[..]) {
        (None, &[year, quarter] | &[quarter, year]) if is_quarter && year.len() == 4 => {
            known(ymd(year, (3 * small(quarter)?).checked_sub(2), "1"))
        }
        _ if is_quarter => return None,
        // "Jan-20" is how spreadsheets show a month, whereas "Jan 20" may be a day without its year.
        (Some(_), &[year]) if year.len() == 4 || (text.contains('-') && text.ends_with(year)) => {
            known(ymd(year, month_name, "1"))
        }
        (Some(_), &[year]) => [None, None, None, ymd(year, month_name, "1")],
        (Some(_), &[year, day] | &[day, year]) if year.len() == 4 => known(ymd(year, month_name, day)),
        (Some(_), &[a, b]) if !text.starts_with(a) => known(ymd(b, month_name, a)),
        (Some(_), &[a, b]) => [ymd(b, month_name, a), ymd(b, month_name, a), ymd(a, month_name, b), None],
        (None, &[year]) if year.len() == 4 && (year == text || text.ends_with('年')) => {
            known(ymd(year, Some(1), "1"))
        }
        (None, &[run]) if run.len() == 6 && run == text => {
            let [day, month, year, _] = orders(&run[..2], &run[2..4], &run[4..]);
            [day, month, year, ymd(&run[..4], small(&run[4..]), "1").filter(|ymd| ymd.0 < 2100)]
        }
        (None, &[run]) if run.len() == 7 || run.len() == 8 => {
            let (year, rest) = run.split_at(run.len() - 4);
            known(ymd(year, small(&rest[..2]), &rest[2..]))
        }
        (None, &[year, month] | &[month, year]) if year.len() == 4 && !text.contains(',') => {
            known(ymd(year, small(month), "1"))
        }
        (None, &[year, month]) if year.len() == 3 && text.contains(['/', '年']) => {
            known(ymd(year, small(month), "1"))
        }
        (None, &[a, b, c]) if a.len() == 4 || text.contains('年') => known(ymd(a, small(b), c)),
        (None, &[a, b, c]) => orders(a, b, c),
        _ => return None,
    };
    Some(Day { by_order, count: None })
}
