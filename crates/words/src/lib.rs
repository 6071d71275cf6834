//! How bpcast says things. Each phrase stands beside its translation where it is used, so neither can
//! be left out, and whatever has something to say stays data until it is asked for a [`Language`].
//!
//! ```
//! use words::{Language, say};
//!
//! let step = 3;
//! assert_eq!(say!(Language::Chinese, "Step {step}", "第 {step} 步"), "第 3 步");
//! assert_eq!(words::counted(12_345, "network"), "12,345 networks");
//! ```

/// The language of a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    /// English.
    #[default]
    English,
    /// Simplified Chinese.
    Chinese,
}

/// `format!` in the given language.
#[macro_export]
macro_rules! say {
    ($language:expr, $english:literal, $chinese:literal $(,)?) => {
        match $language {
            $crate::Language::English => std::fmt::format(format_args!($english)),
            $crate::Language::Chinese => std::fmt::format(format_args!($chinese)),
        }
    };
}

impl Language {
    /// The one of two that is in this language.
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }

    /// "a, b or c".
    pub fn alternatives(self, items: &[String]) -> String {
        self.joined(items, self.pick(" or ", "或"))
    }

    /// "a, b and c".
    pub fn listed(self, items: &[String]) -> String {
        self.joined(items, self.pick(" and ", "和"))
    }

    fn joined(self, items: &[String], word: &str) -> String {
        match items {
            [others @ .., last] if !others.is_empty() => others.join(self.pick(", ", "、")) + word + last,
            _ => items.concat(),
        }
    }

    /// Joins sentences, leaving out the empty ones.
    pub fn paragraph(self, sentences: impl IntoIterator<Item = String>) -> String {
        let sentences: Vec<_> = sentences.into_iter().filter(|sentence| !sentence.is_empty()).collect();
        sentences.join(self.pick(" ", ""))
    }
}

/// A count with its thousands marked: 12,345.
pub fn count(number: usize) -> String {
    let mut text = number.to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// `12,345 networks`, `1 network`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_in_threes() {
        assert_eq!(
            [0, 999, 1000, 123_456, 1_234_567].map(count),
            ["0", "999", "1,000", "123,456", "1,234,567"]
        );
    }
}
