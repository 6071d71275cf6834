//! How much room text takes. No font is read, so a figure is laid out the same on every machine.

use unicode_width::UnicodeWidthChar;

use crate::number::typeset;

/// The size of all text, in dots: 8.6 points at full size.
pub(crate) const FONT: f64 = 36.0;
pub(crate) const EXPONENT: f64 = 25.0;
/// From one line of text to the next.
pub(crate) const LINE: f64 = 52.0;

/// A little more than the character's width in Arial, in dots.
fn advance(c: char) -> f64 {
    let ems = match c {
        'i' | 'j' | 'l' | 'I' | 'f' | 't' | ' ' | '.' | ',' | ':' | ';' | '\'' | '!' | '|' | '/' => 0.30,
        'r' | '-' | '(' | ')' | '[' | ']' => 0.37,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 1.02,
        'A'..='Z' | '&' => 0.76,
        _ if c.width() == Some(2) => 1.02,
        _ if c.is_alphabetic() && !c.is_ascii() => 0.76,
        _ => 0.60,
    };
    ems * FONT
}

pub(crate) fn width(text: &str) -> f64 {
    text.chars().map(advance).sum()
}

/// The text, or if it is wider than `room` its two ends: labels often differ only at one of them.
pub(crate) fn shortened(text: &str, room: f64) -> String {
    if width(text) <= room {
        return text.to_owned();
    }
    let half = (room - advance('…')) / 2.0;
    let fitting = |chars: &mut dyn Iterator<Item = char>| {
        let mut used = 0.0;
        let fits = |&c: &char| {
            used += advance(c);
            used <= half
        };
        chars.take_while(fits).map(char::len_utf8).sum::<usize>()
    };
    let (head, tail) = (fitting(&mut text.chars()), fitting(&mut text.chars().rev()));
    format!("{}…{}", &text[..head], &text[text.len() - tail..])
}

/// What stands at a tick: text, perhaps with a raised exponent.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    pub(crate) text: String,
    pub(crate) exponent: Option<String>,
}

impl From<String> for Label {
    fn from(text: String) -> Self {
        Self { text, exponent: None }
    }
}

impl Label {
    /// Sets `-2.5e9` as −2.5×10⁹, and `1e9` as 10⁹.
    pub(crate) fn number(number: &str) -> Self {
        let number = typeset(number);
        match number.split_once('e') {
            None => number.into(),
            Some((mantissa, exponent)) => Self {
                text: if mantissa == "1" { "10".to_owned() } else { format!("{mantissa}×10") },
                exponent: Some(exponent.to_owned()),
            },
        }
    }

    pub(crate) fn exponent_width(&self) -> f64 {
        self.exponent.as_deref().map_or(0.0, width) * EXPONENT / FONT
    }

    pub(crate) fn width(&self) -> f64 {
        width(&self.text) + self.exponent_width()
    }
}
