//! Text cut into records, with the line numbers and field counts that polars does not report.

use std::borrow::Cow;

use memchr::{memchr2, memchr3};

use super::table::Width;

/// As a separator, a space stands for any run of spaces.
pub(super) const SPACES: char = ' ';

pub(super) struct Record<'a> {
    pub(super) line: u32,
    text: &'a str,
    separator: char,
    has_quotes: bool,
}

/// The records that are not blank. Lines end in LF, CR or both, and a quoted field may span them.
pub(super) fn records(mut rest: &str, separator: char) -> impl Iterator<Item = Record<'_>> {
    let mut next_line = 1u32;
    std::iter::from_fn(move || {
        while !rest.is_empty() {
            let line = next_line;
            let mut end = memchr3(b'\n', b'\r', b'"', rest.as_bytes()).unwrap_or(rest.len());
            let has_quotes = rest.as_bytes().get(end) == Some(&b'"');
            let mut lines = 1;
            if has_quotes {
                let mut fields = Fields::new(rest, separator);
                fields.by_ref().for_each(drop);
                end = rest.len() - fields.rest.len();
                lines += rest[..end].bytes().filter(|&byte| byte == b'\n').count() as u32;
            }
            let (text, after) = rest.split_at(end);
            rest = after.strip_prefix('\r').unwrap_or(after);
            rest = rest.strip_prefix("\r\n").or(rest.strip_prefix('\n')).unwrap_or(rest);
            next_line = next_line.saturating_add(lines);
            if !text.trim_ascii_start().is_empty() {
                return Some(Record { line, text, separator, has_quotes });
            }
        }
        None
    })
}

impl<'a> Record<'a> {
    pub(super) fn fields(&self) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        let unescape = |(text, is_quoted): (&'a str, bool)| {
            if is_quoted && text.contains('"') { text.replace("\"\"", "\"").into() } else { text.into() }
        };
        Fields::new(self.text, self.separator).map(unescape)
    }

    /// Appends the record as a line of strict CSV, parted by [`strict_separator`].
    pub(super) fn write_strict(&self, out: &mut String) -> Width {
        let separator = strict_separator(self.separator);
        let mut width = Width::default();
        if !self.has_quotes && char::from(separator) == self.separator {
            let bytes = self.text.as_bytes();
            let fields =
                |bytes: &[u8]| 1 + bytes.iter().map(|&b| u32::from(b == separator)).sum::<u32>() as usize;
            width.fields = fields(bytes);
            if let Some(last) = bytes.iter().rposition(|&byte| byte > b' ' && byte != separator) {
                width.filled = width.fields + 1 - fields(&bytes[last..]);
            }
            out.push_str(self.text);
        } else {
            for field in self.fields() {
                if width.fields > 0 {
                    out.push(separator.into());
                }
                width.fields += 1;
                if !field.trim_ascii().is_empty() {
                    width.filled = width.fields;
                }
                let escaped = if field.contains('"') { field.replace('"', "\"\"").into() } else { field };
                out.extend(["\"", &escaped, "\""]);
            }
        }
        out.push('\n');
        width
    }
}

/// The one byte that stands for `separator` in strict CSV.
pub(super) fn strict_separator(separator: char) -> u8 {
    if separator.is_ascii() && separator != SPACES { separator as u8 } else { b'\t' }
}

/// The fields of the first record in `rest`, and whether each was quoted. Spaces may surround the
/// quotes, and a quote that does not enclose a whole field is an ordinary character.
struct Fields<'a> {
    rest: &'a str,
    separator: char,
    ended: bool,
}

impl<'a> Fields<'a> {
    fn new(rest: &'a str, separator: char) -> Self {
        Self { rest, separator, ended: false }
    }

    fn is_boundary(&self, c: char) -> bool {
        c == self.separator || c == '\n' || c == '\r'
    }

    fn take_quoted(&mut self) -> Option<&'a str> {
        let inside = self.rest.strip_prefix('"')?;
        let mut end = inside.find('"')?;
        while inside[end + 1..].starts_with('"') {
            end += 2 + inside[end + 2..].find('"')?;
        }
        let after = &inside[end + 1..];
        let after = if self.separator == SPACES { after } else { after.trim_start_matches(' ') };
        // Two stray quotes far apart must not swallow the rows between them.
        let is_whole = after.chars().next().is_none_or(|c| self.is_boundary(c))
            && (memchr2(b'\n', b'\r', &inside.as_bytes()[..end]).is_none() || end < 500);
        is_whole.then(|| {
            self.rest = after;
            &inside[..end]
        })
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = (&'a str, bool);

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        self.rest = self.rest.trim_start_matches(' ');
        let field = self.take_quoted().map(|text| (text, true)).unwrap_or_else(|| {
            let (text, after) =
                self.rest.split_at(self.rest.find(|c| self.is_boundary(c)).unwrap_or(self.rest.len()));
            self.rest = after;
            (text, false)
        });
        match self.rest.strip_prefix(self.separator) {
            Some(after) if self.separator == SPACES => {
                self.rest = after.trim_start_matches(' ');
                self.ended = self.rest.is_empty() || self.rest.starts_with(['\n', '\r']);
            }
            Some(after) => self.rest = after,
            None => self.ended = true,
        }
        Some(field)
    }
}
