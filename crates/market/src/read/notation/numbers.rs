//! Numbers as people write them.

use super::cell::{Cell, has_digit, plain};

/// In lower case, parted by bars. So is any other error of a spreadsheet, such as `#DIV/0!`.
const MISSING: &str = "|.|..|-|--|---|?|/|na|n/a|n.a.|n.a|nan|-nan|nat|nd|null|(null)|none|nil|missing|<na>|\\n|\
    #n/a|#n/a n/a|#na|#nv|#name?|停牌|休市|无|空|缺失";

/// May stand before or after a number. One that ends or begins another comes after it.
const UNITS: &str = "US$ HK$ NT$ CN¥ R$ C$ A$ S$ $ ¥ ￥ € £ ₹ ₩ ₽ ₺ ฿ ₫ USD EUR GBP JPY CNY RMB HKD CHF CAD AUD INR \
    KRW PLN Rs. Rs Rp zł kr 美元 港元 港币 人民币 元 円 원 点 股 手";

/// Suffixes and their powers of ten.
const SCALES: &[(&str, i32)] = &[
    ("万亿", 12),
    ("亿", 8),
    ("万", 4),
    ("K", 3),
    ("k", 3),
    ("M", 6),
    ("Mio.", 6),
    ("B", 9),
    ("bn", 9),
    ("Mrd.", 9),
    ("T", 12),
    ("%", -2),
];

/// The decimal mark. The other of the two may group digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

pub(crate) fn is_missing(text: &str) -> bool {
    let text = plain(text);
    let is_error = text.starts_with('#') && text.ends_with('!') && !text.contains(' ');
    is_error || MISSING.split('|').any(|spelling| spelling.eq_ignore_ascii_case(&text))
}

/// The text's value under either mark, the point first.
pub(crate) fn any_number(text: &str) -> Option<f64> {
    Mark::Point.parse(text).or_else(|| Mark::Comma.parse(text))
}

/// A cell's value under either mark.
pub(crate) fn number(cell: Cell) -> Option<f64> {
    if let Cell::Number(number) = cell { Some(number) } else { any_number(&cell.text()) }
}

impl Mark {
    /// The only mark under which the text is a number.
    pub(crate) fn proved_by(text: &str) -> Option<Self> {
        match (Self::Point.parse(text), Self::Comma.parse(text)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }

    /// A finite number, NaN for a missing one, and `None` for anything else.
    #[inline]
    pub(crate) fn value(self, cell: Cell) -> Option<f64> {
        match cell {
            Cell::Empty => Some(f64::NAN),
            Cell::Number(number) => number.is_finite().then_some(number),
            Cell::Text(text) => self.parse(text).or_else(|| is_missing(text).then_some(f64::NAN)),
            Cell::Moment(_) | Cell::Time(_) => None,
        }
    }

    /// A finite number.
    #[inline]
    pub(crate) fn parse(self, text: &str) -> Option<f64> {
        let decimal = if self == Self::Point { b'.' } else { b',' };
        short_decimal(text.as_bytes(), decimal).or_else(|| self.parse_unusual(text))
    }

    fn parse_unusual(self, text: &str) -> Option<f64> {
        let simple = if self == Self::Point { text.parse().ok() } else { None };
        let decorated = || if has_digit(text) { self.parse_decorated(&plain(text)) } else { None };
        simple.or_else(decorated).filter(|number: &f64| number.is_finite())
    }

    fn parse_decorated(self, text: &str) -> Option<f64> {
        let text = without_unit(text);
        let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let negated = bracketed.or(text.strip_prefix('-')).or(text.strip_suffix('-'));
        let text = without_unit(negated.or(text.strip_prefix('+')).unwrap_or(text));
        let scaled = SCALES.iter().find_map(|(suffix, power)| Some((text.strip_suffix(suffix)?, *power)));
        let (digits, power) = scaled.or_else(|| with_exponent(text)).unwrap_or((text, 0));
        let (decimal, grouping) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let (whole, fraction) = digits.trim_end().split_once(decimal).unwrap_or((digits.trim_end(), ""));
        let whole = ungrouped(whole, [grouping, ' ', '\''])?;
        if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        // Scaling in the text rounds once, so that 7.7B is exactly 7700000000.
        format!("{}{whole}.{fraction}e{power}", if negated.is_some() { "-" } else { "" }).parse().ok()
    }
}

/// The fast path. Up to 15 digits and their power of ten are exact, so one division rounds correctly.
#[inline]
fn short_decimal(bytes: &[u8], decimal: u8) -> Option<f64> {
    if bytes.len() > 15 || !bytes.last()?.is_ascii_digit() {
        return None;
    }
    let (mut digits, mut scale) = (0i64, 0i64);
    for &byte in bytes {
        match byte {
            b'0'..=b'9' => (digits, scale) = (10 * digits + i64::from(byte - b'0'), 10 * scale),
            _ if byte == decimal && scale == 0 => scale = 1,
            _ => return None,
        }
    }
    Some(digits as f64 / scale.max(1) as f64)
}

fn without_unit(text: &str) -> &str {
    let text = text.trim();
    // Every unit has a sign of its own or two letters.
    if text.is_ascii() && !text.contains('$') && text.bytes().filter(u8::is_ascii_alphabetic).count() < 2 {
        return text;
    }
    let bare = UNITS.split(' ').find_map(|unit| text.strip_prefix(unit).or(text.strip_suffix(unit)));
    bare.unwrap_or(text).trim()
}

fn with_exponent(text: &str) -> Option<(&str, i32)> {
    let (digits, exponent) = text.split_once(['e', 'E'])?;
    Some((digits, exponent.parse().ok()?))
}

/// The digits, if any grouping is by thousands, or by lakhs and crores as in 1,65,82,634.
fn ungrouped(whole: &str, marks: [char; 3]) -> Option<String> {
    let groups: Vec<&str> = whole.split(marks).collect();
    let is_regular = match groups[..] {
        [first, ref middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && [3, 2].iter().any(|&size| middle.iter().all(|group| group.len() == size))
                && last.len() == 3
        }
        _ => true,
    };
    Some(groups.concat()).filter(|digits| is_regular && digits.bytes().all(|byte| byte.is_ascii_digit()))
}
