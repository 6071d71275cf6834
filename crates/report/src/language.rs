//! Each phrase stands beside its translation where it is used, so neither can be left out.

/// The language of a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    /// English.
    #[default]
    English,
    /// Simplified Chinese.
    Chinese,
}

/// `format!` in the given language: `say!(language, "Step {step}", "第 {step} 步")`.
macro_rules! say {
    ($language:expr, $english:literal, $chinese:literal) => {
        match $language {
            $crate::Language::English => std::fmt::format(format_args!($english)),
            $crate::Language::Chinese => std::fmt::format(format_args!($chinese)),
        }
    };
}
pub(crate) use say;

impl Language {
    pub(crate) fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }

    /// "a, b or c".
    pub(crate) fn alternatives(self, items: &[String]) -> String {
        match items {
            [] => String::new(),
            [only] => only.clone(),
            [others @ .., last] => {
                let others = others.join(self.pick(", ", "、"));
                say!(self, "{others} or {last}", "{others}或{last}")
            }
        }
    }

    /// Joins sentences, leaving out the empty ones.
    pub(crate) fn paragraph(self, sentences: impl IntoIterator<Item = String>) -> String {
        let sentences: Vec<_> = sentences.into_iter().filter(|sentence| !sentence.is_empty()).collect();
        sentences.join(self.pick(" ", ""))
    }
}
