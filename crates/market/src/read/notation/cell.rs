//! One cell, of whatever type its source gave it.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use super::time::{DAY, Stamp, Zone, moment};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cell<'a> {
    Empty,
    /// Already [`trimmed`], and not empty.
    Text(&'a str),
    /// Never NaN.
    Number(f64),
    Moment(Stamp),
    /// Microseconds since midnight.
    Time(i64),
}

impl<'a> Cell<'a> {
    #[inline]
    pub(crate) fn of_text(text: &'a str) -> Self {
        Some(trimmed(text)).filter(|text| !text.is_empty()).map_or(Self::Empty, Self::Text)
    }

    /// With a zone, the microseconds since 1970 count in UTC.
    pub(crate) fn of_moment(micros: i64, zone: Option<Zone>) -> Self {
        let stamp = || zone.map_or(Stamp::at(micros), |zone| zone.stamp(micros));
        if micros.abs_diff(0) < 1 << 58 { Self::Moment(stamp()) } else { Self::Text("<a date out of range>") }
    }

    pub(crate) fn text(self) -> Cow<'a, str> {
        match self {
            Self::Empty => "".into(),
            Self::Text(text) => text.into(),
            Self::Number(number) => number.to_string().into(),
            Self::Moment(Stamp { local, .. }) if local % DAY == 0 => moment(local).date().to_string().into(),
            Self::Moment(Stamp { local, .. }) => moment(local).to_string().into(),
            Self::Time(micros) => moment(micros).time().to_string().into(),
        }
    }
}

impl Eq for Cell<'_> {}

impl Hash for Cell<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match *self {
            Self::Empty => {}
            Self::Text(text) => text.hash(hasher),
            Self::Number(number) => (number + 0.0).to_bits().hash(hasher),
            Self::Moment(Stamp { local, .. }) | Self::Time(local) => local.hash(hasher),
        }
    }
}

/// Without the spaces and invisible characters around it, or the `'…` and `="…"` that keep a spreadsheet
/// from eating leading zeros.
#[inline]
pub(crate) fn trimmed(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if first.is_ascii_alphanumeric() && last.is_ascii_graphic() => text,
        _ => {
            let text = text.trim_matches(|c: char| {
                c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}')
            });
            let formula = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
            formula.unwrap_or(text).trim_matches('\'')
        }
    }
}

/// With full-width forms, typographic dashes and special spaces as their ASCII counterparts, and
/// without accents that are stored apart from their letters.
pub(crate) fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let ascii = |c: char| match c {
        '！'..='～' => char::from((c as u32 - 0xFEE0) as u8),
        '\u{2010}'..='\u{2015}' | '−' => '-',
        '’' => '\'',
        '。' => '.',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    text.chars().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).map(ascii).collect()
}

pub(crate) fn has_digit(text: &str) -> bool {
    text.chars().any(|c| matches!(c, '0'..='9' | '０'..='９'))
}

/// Whether a list of words, parted by spaces, has this one.
pub(crate) fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|one| one == word)
}
