//! Why data could not be read, and the wording that all such messages share.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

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
}

pub(super) type Result<T, E = ReadError> = std::result::Result<T, E>;

impl ReadError {
    pub(super) fn new(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self { place: String::new(), cause: cause.into(), help: help.into() }
    }

    pub(super) fn on_line(self, line: u32) -> Self {
        Self { place: format!(":{line}"), ..self }
    }

    pub(super) fn in_file(self, name: &str) -> Self {
        Self { place: format!("{name}{}", self.place), ..self }
    }
}

/// Both ways to give a setting: `data.date_format (--date-format)`.
pub(super) fn setting(key: &str) -> String {
    format!("data.{key} (--{})", key.replace('_', "-"))
}

/// The end of a fix, where `text` may have been decoded wrongly.
pub(super) fn if_garbled(text: &str) -> String {
    if text.is_ascii() { String::new() } else { format!(", or set {} if it is garbled", setting("encoding")) }
}

/// A file's text for a message: in quotes, short, and without control characters.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown: String = text.chars().take(LONGEST).collect();
    format!("{:?}", if shown.len() < text.len() { shown + "…" } else { shown })
}

/// The first few items, and how many more there are.
pub(super) fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(20).map(|item| quoted(item.as_ref())).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// `1 row`, `2 rows`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `did you mean "close"? ` if one of the names is near enough, else nothing.
pub(super) fn suggestion<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let wanted = wanted.to_lowercase();
    let likeness = |name: &str| strsim::jaro_winkler(&wanted, &name.to_lowercase());
    let nearest = names.into_iter().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    nearest
        .filter(|(likeness, _)| *likeness > 0.8)
        .map_or_else(String::new, |(_, name)| format!("did you mean {}? ", quoted(name)))
}

/// Runs a library's reader on a binary file, and gives its error or its panic as a cause.
pub(super) fn catching<T>(read: impl FnOnce() -> Result<T, Box<dyn std::error::Error>>) -> Result<T, String> {
    // The error says all that a user can act on, so the library's own message is kept off the terminal.
    static READERS: AtomicUsize = AtomicUsize::new(0);
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if READERS.load(SeqCst) == 0 {
                report(panic);
            }
        }));
    });
    READERS.fetch_add(1, SeqCst);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    READERS.fetch_sub(1, SeqCst);
    outcome.map_err(|_| "it is damaged".to_owned())?.map_err(|error| error.to_string())
}
