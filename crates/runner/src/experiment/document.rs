//! A TOML file as dotted keys that remember their lines, with the command line's values laid over.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use market::Source;
use serde::{Deserialize, de::IntoDeserializer};
use toml::{
    Value,
    de::{DeTable, DeValue},
};

use super::values::{self, Convert, nearest};
use crate::error::{AtPath, Error, Place, Result};

const LARGEST_FILE: u64 = 4 << 20;
const LONGEST_QUOTE: usize = 160;

pub(super) const BACKSLASH_HELP: &str = "a backslash in double quotes starts an escape: write the path with forward slashes, as in \"C:/data/prices.csv\"";

/// One key's value.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) value: Value,
    pub(crate) place: Place,
    /// What a relative path in the value starts from.
    pub(crate) folder: PathBuf,
}

/// The settings as written, and a record of those read so far with their defaults filled in.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    name: String,
    entries: BTreeMap<String, Entry>,
    /// Those that were written as tables, even empty ones.
    sections: BTreeSet<String>,
    /// Each key of the filled-in file with its value, or else with a comment.
    filled_in: Vec<(String, Result<Value, String>)>,
    /// Data in memory, by the text that stands for it where a path would.
    pub(crate) frames: BTreeMap<String, Source>,
}

impl Document {
    pub(crate) fn empty(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            entries: BTreeMap::new(),
            sections: BTreeSet::new(),
            filled_in: Vec::new(),
            frames: BTreeMap::new(),
        }
    }

    pub(crate) fn open(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
            .reading(path)?;
        if bytes.len() as u64 > LARGEST_FILE {
            let help = "keep the data in a file of its own, and name it in data.source";
            return Err(Error::input(path.display(), "a TOML file may have at most 4 MiB", help));
        }
        Self::parse(&path.display().to_string(), &market::decode_text(&bytes), path.parent().unwrap_or(path))
    }

    pub(crate) fn parse(name: &str, text: &str, folder: &Path) -> Result<Self> {
        let lines = Lines::new(name, text);
        let table = DeTable::parse(text).map_err(|error| lines.syntax_error(&error))?;
        let mut document = Self::empty(name);
        document.add_table("", table.into_inner(), &lines, folder)?;
        Ok(document)
    }

    fn add_table(&mut self, prefix: &str, table: DeTable, lines: &Lines, folder: &Path) -> Result<()> {
        for (name, value) in table {
            let key = format!("{prefix}{}", name.get_ref());
            match value.get_ref() {
                DeValue::Table(table) if holds_keys(&key) => {
                    self.sections.insert(key.clone());
                    self.add_table(&format!("{key}."), table.clone(), lines, folder)?
                }
                _ => {
                    let value = Value::deserialize(value.into_deserializer());
                    let value = value.map_err(|error| lines.syntax_error(&error))?;
                    self.insert(
                        &key,
                        Entry { value, place: lines.place(name.span().start), folder: folder.into() },
                    );
                }
            }
        }
        Ok(())
    }

    pub(crate) fn insert(&mut self, key: &str, mut entry: Entry) {
        match entry.value {
            Value::Table(table) if holds_keys(key) => {
                self.sections.insert(key.to_owned());
                for (name, value) in table {
                    let entry = Entry { value, place: entry.place.clone(), folder: entry.folder.clone() };
                    self.insert(&format!("{key}.{name}"), entry);
                }
                return;
            }
            Value::Datetime(date) => entry.value = date.to_string().into(),
            _ => {}
        }
        self.entries.insert(key.to_owned(), entry);
    }

    /// Lays a value from the command line over the file's.
    pub(crate) fn set(&mut self, key: &str, value: impl Into<Value>, argument: &str) {
        self.insert(
            key,
            Entry { value: value.into(), place: Place::named(argument), folder: PathBuf::new() },
        );
    }

    /// Applies `--set KEY=VALUE`, where the value is TOML or else a bare string.
    pub(crate) fn assign(&mut self, assignment: &str) -> Result<()> {
        let argument = format!("--set {assignment}");
        let (key, text) = assignment.split_once('=').ok_or_else(|| {
            Error::input(&argument, "there is no `=`", "write it as in --set split.test=250")
        })?;
        let value = text.trim().parse::<Value>().unwrap_or_else(|_| text.trim().into());
        self.set(key.trim(), value, &argument);
        Ok(())
    }

    pub(super) fn has_section(&self, section: &str) -> bool {
        self.sections.contains(section) || !self.entries_under(&format!("{section}.")).is_empty()
    }

    /// As it was before anything was read from it.
    pub(super) fn unread(&self) -> Self {
        Self { filled_in: Vec::new(), ..self.clone() }
    }

    pub(crate) fn remove(&mut self, key: &str) {
        self.entries.remove(key);
    }

    pub(crate) fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.get(key)
    }

    /// The entries whose keys start with `prefix`, by the rest of their keys.
    pub(super) fn entries_under(&self, prefix: &str) -> Vec<(String, Entry)> {
        let under =
            |(key, entry): (&String, &Entry)| Some((key.strip_prefix(prefix)?.to_owned(), entry.clone()));
        self.entries.iter().filter_map(under).collect()
    }

    /// Where `key` was set, or else the file that leaves it at its default.
    pub(crate) fn place(&self, key: &str) -> Place {
        self.entry(key).map_or_else(|| Place::named(&self.name), |entry| entry.place.clone())
    }

    /// Refuses any key outside `known`, where a name that ends in a dot stands for all keys under it.
    pub(crate) fn allow_only(&self, known: &[&str]) -> Result<()> {
        let is_known =
            |key: &str| known.iter().any(|name| *name == key || name.ends_with('.') && key.starts_with(name));
        let Some((key, entry)) = self.entries.iter().find(|(key, _)| !is_known(key)) else { return Ok(()) };
        // The bare name counts most, since a right name in the wrong section is the commonest slip.
        let names = || known.iter().map(|name| name.trim_end_matches('.'));
        let alike = nearest(values::from_matlab(bare(key)), names().map(bare))
            .and_then(|best| names().find(|name| bare(name) == best));
        let section = |key: &str| key.split_once('.').map(|(section, _)| section.to_owned());
        let beside: Vec<&str> = names().filter(|name| section(name) == section(key)).map(bare).collect();
        let help = match alike.or_else(|| nearest(key, names())) {
            Some(name) => format!("did you mean `{name}`?"),
            None if beside.is_empty() => format!("the keys are {}", names().collect::<Vec<_>>().join(", ")),
            None => format!("the keys here are {}", beside.join(", ")),
        };
        Err(entry.place.error(format!("unknown key `{key}`"), help))
    }

    /// The value of `key`, if it is set.
    pub(crate) fn optional<T>(&mut self, key: &str, convert: impl Convert<T>) -> Result<Option<T>> {
        let value = self.entry(key).map(|entry| entry.value.clone());
        value.map(|value| self.read(key, value, convert)).transpose()
    }

    /// The value of `key`, or else `default`.
    pub(crate) fn read<T>(
        &mut self,
        key: &str,
        default: impl Into<Value>,
        convert: impl Convert<T>,
    ) -> Result<T> {
        let value = self.entry(key).map_or_else(|| default.into(), |entry| entry.value.clone());
        self.record(key, &value);
        self.convert(key, &value, convert)
    }

    /// Converts `value`, which is all or part of `key`'s.
    pub(crate) fn convert<T>(&self, key: &str, value: &Value, convert: impl Convert<T>) -> Result<T> {
        convert(value).map_err(|mut expected| {
            if value.as_str().and_then(|text| text.parse().ok()).is_some_and(|bare| convert(&bare).is_ok()) {
                expected += ", without the quotes";
            }
            self.place(key).error(
                format!("`{key}` cannot be {}", shortened(&value.to_string())),
                format!("give {expected}"),
            )
        })
    }

    /// Puts `key = value` into the filled-in file.
    pub(super) fn record(&mut self, key: &str, value: &Value) {
        self.filled_in.push((key.to_owned(), Ok(value.clone())));
    }

    pub(super) fn record_comment(&mut self, key: &str, comment: String) {
        self.filled_in.push((key.to_owned(), Err(comment)));
    }

    /// What was recorded in one section, by bare name.
    pub(super) fn section(&self, section: &str) -> impl Iterator<Item = (&str, &Result<Value, String>)> {
        let is_under = move |key: &str| key.split_once('.').map_or("", |(section, _)| section) == section;
        self.filled_in
            .iter()
            .filter(move |(key, _)| is_under(key))
            .map(|(key, value)| (key.split_once('.').map_or(&**key, |(_, name)| name), value))
    }

    /// The settings read so far as a TOML file, with `sections` in this order.
    pub(super) fn filled_in(&self, sections: &[&str]) -> String {
        let mut text = String::new();
        for section in
            std::iter::once(&"").chain(sections).filter(|section| self.section(section).next().is_some())
        {
            if !section.is_empty() {
                text += &format!("\n[{section}]\n");
            }
            text.extend(self.section(section).map(|line| match line {
                (name, Ok(value)) => format!("{} = {value}\n", as_key(name)),
                (name, Err(comment)) => format!("# {name}: {comment}\n"),
            }));
        }
        text
    }
}

/// Whether a table under this key is a section, and not one setting's value.
fn holds_keys(key: &str) -> bool {
    !key.contains('.') || key == "data.inputs"
}

/// In quotes, unless TOML takes it bare.
fn as_key(name: &str) -> String {
    let is_bare = !name.is_empty()
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
    if is_bare {
        name.to_owned()
    } else {
        serde_json::Value::from(name).to_string().replace('\u{7f}', "\\u007f")
    }
}

/// A key without its section.
pub(crate) fn bare(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or(key)
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// Turns byte offsets into places.
struct Lines<'a> {
    name: &'a str,
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    fn new(name: &'a str, text: &'a str) -> Self {
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(end, _)| end + 1)).collect();
        Self { name, text, starts }
    }

    fn place(&self, offset: usize) -> Place {
        let number = self.starts.partition_point(|&start| start <= offset);
        let line =
            &self.text[self.starts[number - 1]..self.starts.get(number).copied().unwrap_or(self.text.len())];
        Place { name: format!("{}:{number}", self.name), quote: Some(shortened(line).trim().to_owned()) }
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let place = error.span().map_or_else(|| Place::named(self.name), |span| self.place(span.start));
        let line = place.quote.as_deref().unwrap_or_default();
        let help = if line.contains('\\') {
            BACKSLASH_HELP
        } else if line
            .contains(['“', '”', '‘', '’', '，', '＝', '【', '】', '［', '］', '\u{3000}', '\u{a0}'])
        {
            "the line has full-width or curly punctuation, or a no-break space: type plain \" , = [ ] and spaces"
        } else {
            "write each setting once, as name = value, with text in quotes and lists in [brackets]"
        };
        place.error(format!("this is not valid TOML: {}", error.message()), help)
    }
}
