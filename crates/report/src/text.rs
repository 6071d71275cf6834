//! Keeps the user's text from acting as anything but text.

use std::borrow::Cow;

/// Makes text inert in a CSV cell: a spreadsheet would run it as a formula if it started with
/// `=`, `+`, `-`, `@`, a tab or a carriage return.
///
/// ```
/// assert_eq!(report::spreadsheet_text("=1+1"), "'=1+1");
/// assert_eq!(report::spreadsheet_text("沪深300"), "沪深300");
/// ```
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    // Some spreadsheets trim a cell before they look at it.
    if text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']) {
        Cow::Owned(format!("'{text}"))
    } else {
        Cow::Borrowed(text)
    }
}

/// Puts a space for each character that would steer a terminal, break a line, reverse the text
/// around it or be illegal in XML.
pub fn printable(text: &str) -> String {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.replace(steers, " ")
}

/// Makes the user's text inert in Markdown.
pub fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            // Entities, since not every dialect honours a backslash before these.
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '^' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
