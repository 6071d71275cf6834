//! The `[data]` section: which files to read, and how.

use std::path::Path;

use features::Date;
use market::{Dataset, Known, Mark, ReadError, ReadOptions, Source};
use toml::{Table, Value};

use super::{
    document::{BACKSLASH_HELP, Document, Entry},
    values::{flag, text, texts},
};
use crate::error::Result;

pub(super) const KEYS: [&str; 12] = [
    "data.source",
    "data.column",
    "data.start",
    "data.end",
    "data.symbols",
    "data.names",
    "data.encoding",
    "data.date_format",
    "data.timezone",
    "data.decimal",
    "data.sheet",
    "data.inputs.",
];

pub(crate) const RIVALS: &str = "rivals.";

/// A further file: another series, which `features.extra` may name, or a rival's forecasts.
#[derive(Clone, Debug)]
pub(crate) struct OtherSeries {
    pub(crate) name: String,
    pub(crate) source: Source,
    /// Whether a file named it, and not the command line.
    pub(crate) is_stored: bool,
    options: ReadOptions,
    known: Known,
}

/// Where the data is and how to read it.
#[derive(Clone)]
pub(crate) struct DataSettings {
    pub(crate) source: Source,
    pub(crate) inputs: Vec<OtherSeries>,
    pub(crate) rivals: Vec<OtherSeries>,
    pub(crate) options: ReadOptions,
}

impl DataSettings {
    /// From a document that may hold no other section.
    pub(crate) fn read_alone(document: &mut Document) -> Result<Self> {
        document.allow_only(&KEYS)?;
        Self::read(document)
    }

    pub(super) fn read(document: &mut Document) -> Result<Self> {
        let entry = document.entry("data.source").cloned().ok_or_else(|| {
            let help = "add a [data] section with source = \"prices.csv\" or source = \"builtin:csi300\"";
            document.place("data.source").error("`data.source` is missing", help)
        })?;
        let source = source_of(document, &entry)?;
        document.record("data.source", &source.name().into());
        let options = ReadOptions {
            column: document.optional("data.column", text)?,
            start: document.optional("data.start", date)?,
            end: document.optional("data.end", date)?,
            symbols: document.optional("data.symbols", texts)?.unwrap_or_default(),
            names: document.optional("data.names", texts)?.unwrap_or_default(),
            encoding: document.optional("data.encoding", text)?,
            date_format: document.optional("data.date_format", text)?,
            timezone: document.optional("data.timezone", text)?,
            decimal: document.optional("data.decimal", mark)?,
            sheet: document.optional("data.sheet", text)?,
            extra_columns: Vec::new(),
        };
        let (mut inputs, mut filled_in) = (Vec::new(), Table::new());
        for (name, entry) in document.entries_under("data.inputs.") {
            let (other, settings) = OtherSeries::read(
                document,
                &format!("data.inputs.{name}"),
                &name,
                &entry,
                &OtherSeries::FIELDS,
            )?;
            inputs.push(other);
            filled_in.insert(name, settings);
        }
        if !inputs.is_empty() {
            document.record("data.inputs", &filled_in.into());
        }
        let mut rivals = Vec::new();
        for (name, entry) in document.entries_under(RIVALS) {
            let key = format!("{RIVALS}{name}");
            let (rival, settings) =
                OtherSeries::read(document, &key, &name, &entry, &OtherSeries::FIELDS[1..])?;
            document.record(&key, &settings);
            rivals.push(rival);
        }
        Ok(Self { source, inputs, rivals, options })
    }

    /// Reads the series with the further `columns`, each from `inputs` or else from the same file.
    pub(crate) fn load(&self, columns: &[&str]) -> Result<Dataset, ReadError> {
        let is_own = |column: &&&str| self.inputs.iter().all(|other| other.name != **column);
        let extra_columns = columns.iter().filter(is_own).map(|&column| column.to_owned()).collect();
        let mut dataset = market::read(&self.source, &ReadOptions { extra_columns, ..self.options.clone() })?;
        for other in self.inputs.iter().filter(|other| columns.contains(&other.name.as_str())) {
            market::join(&mut dataset, &other.name, &other.source, &other.options, other.known)?;
        }
        for rival in &self.rivals {
            market::add_rival(&mut dataset, &rival.name, &rival.source, &rival.options)?;
        }
        Ok(dataset)
    }
}

impl OtherSeries {
    /// Beside its `source`. The first is for inputs only.
    const FIELDS: [&str; 8] =
        ["same_day", "column", "names", "encoding", "date_format", "timezone", "decimal", "sheet"];

    /// The series, and its settings filled in. They are read as a `[data]` section of their own.
    fn read(
        document: &Document,
        key: &str,
        name: &str,
        entry: &Entry,
        known: &[&str],
    ) -> Result<(Self, Value)> {
        let mut fields = document.convert(key, &entry.value, |value: &Value| {
            let fields = fields_of(value);
            let is_whole = fields.contains_key("source")
                && fields.keys().all(|field| field == "source" || known.contains(&field.as_str()));
            is_whole.then_some(fields).ok_or_else(|| {
                format!("a path, or {{ source = \"file.csv\" }} with any of {}", known.join(", "))
            })
        })?;
        let mut own = Document::empty(name);
        own.frames = document.frames.clone();
        for (field, value) in &fields {
            own.insert(&format!("data.{field}"), Entry { value: value.clone(), ..entry.clone() });
        }
        let DataSettings { source, options, .. } = DataSettings::read(&mut own)?;
        let same_day = own.read("data.same_day", false, flag)?;
        fields.insert("source".to_owned(), source.name().into());
        fields.extend(known.contains(&"same_day").then(|| ("same_day".to_owned(), same_day.into())));
        let known = if same_day { Known::SameDay } else { Known::DayBefore };
        Ok((
            Self { name: name.to_owned(), source, is_stored: entry.place.quote.is_some(), options, known },
            fields.into(),
        ))
    }
}

/// A bare path is short for `{ source = PATH }`.
pub(crate) fn fields_of(value: &Value) -> Table {
    value.as_table().cloned().unwrap_or_else(|| Table::from_iter([("source".into(), value.clone())]))
}

pub(super) fn date(value: &Value) -> Result<Date, String> {
    let date = text(value).ok().and_then(|text| text.parse().ok());
    date.ok_or_else(|| "a date such as \"2020-01-31\", or a row's number for a series without dates".into())
}

fn mark(value: &Value) -> Result<Mark, String> {
    match value.as_str() {
        Some("point" | ".") => Ok(Mark::Point),
        Some("comma" | ",") => Ok(Mark::Comma),
        _ => Err("\"point\" or \"comma\"".into()),
    }
}

fn source_of(document: &Document, entry: &Entry) -> Result<Source> {
    let path = document.convert("data.source", &entry.value, text)?;
    if let Some(frame) = document.frames.get(&path) {
        return Ok(frame.clone());
    }
    // "data\new.csv" is valid TOML, with a line break where the backslash and the n were.
    let was_escaped = path.contains(char::is_control);
    let is_foreign = path.contains('\\') && !cfg!(windows) && !entry.folder.join(Path::new(&path)).exists();
    if was_escaped || is_foreign {
        let help = if was_escaped {
            BACKSLASH_HELP
        } else {
            "write the path with forward slashes, which work everywhere"
        };
        return Err(entry.place.error(format!("there is no file {path:?}"), help));
    }
    Ok(Source::new(&path, &entry.folder))
}
