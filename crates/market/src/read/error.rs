//! Why data could not be read, and the wording that all such messages share.

use std::cell::Cell;
use std::error::Error;
use std::panic::{self, AssertUnwindSafe};

// Both ways to give each setting.
pub(crate) const COLUMN: &str = "data.column (--column)";
pub(crate) const BOUNDS: &str = "data.start (--start) and data.end (--end)";
pub(crate) const SYMBOLS: &str = "data.symbols (--symbols)";
pub(crate) const NAMES: &str = "data.names (--names)";
pub(crate) const ENCODING: &str = "data.encoding (--encoding)";
pub(crate) const DATE_FORMAT: &str = "data.date_format (--date-format)";
pub(crate) const TIMEZONE: &str = "data.timezone (--timezone)";
pub(crate) const DECIMAL: &str = "data.decimal (--decimal)";
pub(crate) const SHEET: &str = "data.sheet (--sheet)";

/// The place, the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}\n help: {help}")]
pub struct ReadError {
    /// The file's name without its folders, and the line if one is to blame: `prices.csv:212`.
    pub place: String,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub help: String,
    /// The column that was asked for, if the cause is that there is none such.
    pub missing_column: Option<String>,
}

pub(crate) type Result<T, E = ReadError> = std::result::Result<T, E>;

/// A [`ReadError`] from the format strings of its cause and its fix. Its place is added on the way up.
macro_rules! refusal {
    ($cause:literal, $help:literal $(,)?) => {
        $crate::ReadError {
            place: String::new(),
            cause: std::fmt::format(format_args!($cause)),
            help: std::fmt::format(format_args!($help)),
            missing_column: None,
        }
    };
}
pub(crate) use refusal;

impl ReadError {
    pub(crate) fn on_line(self, line: u32) -> Self {
        Self { place: format!(":{line}"), ..self }
    }

    /// Unless it names a file already.
    pub(crate) fn in_file(self, name: &str) -> Self {
        let lacks_file = self.place.is_empty() || self.place.starts_with(':');
        if lacks_file { Self { place: format!("{name}{}", self.place), ..self } } else { self }
    }
}

const FORMULAS: &str = "a sheet's formulas must be saved with their results";

pub(crate) fn no_rows() -> ReadError {
    refusal!("there are no rows of numbers", "give dates and closes, or a column of numbers; {FORMULAS}")
}

pub(crate) fn empty_column(title: &str) -> ReadError {
    refusal!("the column {title:?} is empty, or all zeros", "fill it in, or set {COLUMN}; {FORMULAS}")
}

/// The end of a fix, where `text` may have been decoded wrongly.
pub(crate) fn if_garbled(text: &str) -> String {
    if text.is_ascii() { String::new() } else { format!(", or set {ENCODING} if it is garbled") }
}

/// A file's text for a message: in quotes, short, and without control characters.
pub(crate) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(60).collect();
    format!("{:?}", if shown.len() < text.len() { shown + "…" } else { shown })
}

/// The first few items, and how many more there are.
pub(crate) fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(20).map(|item| quoted(item.as_ref())).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// `did you mean "close"? ` if one of the names is near enough, else nothing.
pub(crate) fn suggestion<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let likeness = |name: &str| strsim::jaro_winkler(&wanted.to_lowercase(), &name.to_lowercase());
    let near = names.into_iter().map(|name| (likeness(name), name)).filter(|near| near.0 > 0.8);
    let nearest = near.max_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map_or_else(String::new, |(_, name)| format!("did you mean {}? ", quoted(name)))
}

thread_local!(static IS_CATCHING: Cell<bool> = const { Cell::new(false) });

/// Whether a panic on this thread would become a [`ReadError`]. The libraries that open workbooks and
/// Parquet panic on some damaged files; a program's own panic hook may ask, and then stay silent.
pub fn is_catching_panics() -> bool {
    IS_CATCHING.get()
}

/// Runs a library's reader on a binary file, and gives its error or its panic as a cause.
pub(crate) fn catching<T>(read: impl FnOnce() -> Result<T, Box<dyn Error>>) -> Result<T, String> {
    IS_CATCHING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    IS_CATCHING.set(false);
    outcome.map_err(|_| "it is damaged".to_owned())?.map_err(|error| error.to_string())
}
