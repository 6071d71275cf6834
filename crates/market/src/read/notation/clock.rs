//! A time of day, as people write it.

use super::cell::is_in;
use super::time::{HOUR, MINUTE, SECOND, Stamp};

/// Zones that are an hour ahead of the same place's winter time.
const SUMMER_TIMES: &str = "edt cdt mdt pdt bst cest mesz eest aedt";

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Parts a date from its time, which has colons, or else is a last run of digits after a whole date.
pub(crate) fn split_time(text: &str) -> (&str, &str) {
    let before_digits = |text: &str| text.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    if let Some(colon) = text.find(':') {
        // In Chinese the half of the day is told before the time.
        let half = text[..colon].find(['上', '下']);
        return text.split_at(half.unwrap_or(before_digits(&text[..colon])));
    }
    let (date, time) = text.split_at(before_digits(text));
    let runs: Vec<&str> = date.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    let is_whole = runs.len() == 3 || matches!(runs[..], [run] if run.len() == 8);
    if date.ends_with([' ', 't']) && is_whole { (date, time) } else { (text, "") }
}

/// Its `local` counts from midnight. A spreadsheet's fraction of a day is a time too.
pub(crate) fn time_of_day(text: &str) -> Option<Stamp> {
    if let Some(fraction) = text.starts_with("0.").then(|| text.parse::<f64>().ok()).flatten() {
        return (fraction < 1.0).then(|| Stamp::at((fraction * 86_400.0).round() as i64 * SECOND));
    }
    let whole = text.to_lowercase();
    let text = whole.trim_start_matches(['上', '下', '午', ' ']);
    let (digits, rest) = text.split_at(text.find(|c| !matches!(c, '0'..=':' | '.')).unwrap_or(text.len()));
    let (digits, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let parts: Vec<i64> = digits.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let (hour, minute, second) = match parts[..] {
        [hour, minute, second] => (hour, minute, second),
        [hour, minute] => (hour, minute, 0),
        [packed] if digits.len() <= 2 => (packed, 0, 0),
        [packed] if digits.len() <= 4 => (packed / 100, packed % 100, 0),
        [packed] => (packed / 10_000, packed / 100 % 100, packed % 100),
        _ => return None,
    };
    let (words, zone) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
    let is_real = hour < 24 && minute < 60 && second < 60 || (hour, minute, second) == (24, 0, 0);
    if !is_real || !words.bytes().all(|byte| byte.is_ascii_alphabetic() || b" ./_".contains(&byte)) {
        return None;
    }
    let words = words.replace('.', "");
    let says = |list: &str| words.split(' ').any(|word| is_in(list, word));
    let hour = match hour {
        12 if says("am") || whole.starts_with('上') => 0,
        ..12 if says("pm") || whole.starts_with('下') => hour + 12,
        _ => hour,
    };
    let micros: i64 = if fraction.is_empty() { 0 } else { format!("{fraction:0<6.6}").parse().ok()? };
    Some(Stamp {
        local: hour * HOUR + minute * MINUTE + second * SECOND + micros,
        offset: if zone.is_empty() { says("z utc gmt").then_some(0) } else { Some(offset(zone)?) },
        is_summer: zone.is_empty() && says(SUMMER_TIMES),
    })
}

/// In minutes, from `+8`, `-0500` or `+05:30`.
fn offset(zone: &str) -> Option<i16> {
    let digits = zone[1..].split(' ').next()?.replace(':', "");
    let number = digits.parse::<u16>().ok().filter(|&number| number <= 2400)? as i16;
    let minutes = if digits.len() <= 2 { number * 60 } else { number / 100 * 60 + number % 100 };
    Some(if zone.starts_with('-') { -minutes } else { minutes })
}
