//! Text cut into fields leniently, for the head of a file and for rows that are not strict CSV.

use std::borrow::Cow;

use crate::read::table::MOST_COLUMNS;

/// As a separator, a space stands for any run of spaces.
pub(super) const SPACES: char = ' ';

/// A quoted field may span lines only if it is shorter, or two stray quotes would swallow many rows.
pub(super) const LONGEST_SPANNING: usize = 500;

/// Each record's line and fields. Lines end in LF, CR or both. Spaces may surround quotes, and a quote
/// that does not enclose a whole field is an ordinary character.
pub(super) struct Records<'a> {
    pub(super) rest: &'a str,
    /// The line on which `rest` starts, from 1.
    pub(super) line: u32,
    separator: char,
}

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a str, separator: char) -> Self {
        Self { rest: text.trim_start_matches('\u{feff}'), line: 1, separator }
    }

    fn is_boundary(&self, c: char) -> bool {
        c == self.separator || c == '\n' || c == '\r'
    }

    fn quoted(&mut self) -> Option<Cow<'a, str>> {
        let inside = self.rest.strip_prefix('"')?;
        let mut end = inside.find('"')?;
        while inside[end + 1..].starts_with('"') {
            end += 2 + inside[end + 2..].find('"')?;
        }
        let (field, after) = (&inside[..end], &inside[end + 1..]);
        let after = if self.separator == SPACES { after } else { after.trim_start_matches(' ') };
        let is_whole = after.chars().next().is_none_or(|c| self.is_boundary(c));
        (is_whole && (end < LONGEST_SPANNING || !field.contains(['\n', '\r']))).then(|| {
            (self.rest, self.line) = (after, self.line + field.matches('\n').count() as u32);
            if field.contains('"') { field.replace("\"\"", "\"").into() } else { field.into() }
        })
    }

    fn field(&mut self) -> Cow<'a, str> {
        self.rest = self.rest.trim_start_matches(' ');
        self.quoted().unwrap_or_else(|| {
            let (field, after) =
                self.rest.split_at(self.rest.find(|c| self.is_boundary(c)).unwrap_or(self.rest.len()));
            self.rest = after;
            field.into()
        })
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = (u32, Vec<Cow<'a, str>>);

    fn next(&mut self) -> Option<Self::Item> {
        let line = Some(self.line).filter(|_| !self.rest.is_empty())?;
        let mut fields = vec![self.field()];
        while let Some(after) = self.rest.strip_prefix(self.separator) {
            self.rest = after;
            let field = self.field();
            let is_padding = self.separator == SPACES
                && field.is_empty()
                && !after.trim_start_matches(' ').starts_with('"');
            fields.extend((!is_padding && fields.len() <= MOST_COLUMNS).then_some(field));
        }
        let rest = self.rest.strip_prefix('\r').unwrap_or(self.rest);
        self.rest = rest.strip_prefix("\r\n").or(rest.strip_prefix('\n')).unwrap_or(rest);
        self.line = self.line.saturating_add(1);
        Some((line, fields))
    }
}
