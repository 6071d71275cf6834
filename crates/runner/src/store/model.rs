//! `model.json`: each symbol's model, and how its data was read.

use std::path::Path;

use forecast::Model;
use serde::Deserialize;
use serde_json::Value;

use super::{
    destination::{Destination, OpenFile},
    json::read_versioned,
};
use crate::error::{Error, Result};

pub(crate) const MODEL: &str = "model.json";
const FORMAT_VERSION: u32 = 2;

/// A saved model.
#[derive(Deserialize)]
pub(crate) struct ModelFile {
    /// The `[data]` settings that hold for later data too.
    pub(crate) data: toml::Table,
    /// The header of the column that was forecast, or `value`.
    pub(crate) column: String,
    pub(crate) models: Vec<Model>,
}

impl ModelFile {
    pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let file: Self = read_versioned(path, bytes, "model", FORMAT_VERSION, quote_columns)?;
        if file.models.is_empty() || !file.models.iter().all(Model::is_whole) {
            let cause = "the model is damaged: its features, scalers and weights do not fit together";
            return Err(Error::input(path.display(), cause, "run the experiment again to write a new one"));
        }
        Ok(file)
    }
}

/// In format 1, any input but a few functions was a column, whatever it would mean today.
fn quote_columns(file: &mut Value) {
    fn items<'a>(value: &'a mut Value, path: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
        value.pointer_mut(path).and_then(Value::as_array_mut).into_iter().flatten()
    }
    let members = items(file, "/models").flat_map(|model| items(model, "/members"));
    for extra in members.flat_map(|member| items(member, "/adapter/features/extra")) {
        let text = extra.as_str().unwrap_or_default();
        let call = text.strip_suffix(')').and_then(|call| call.split_once('('));
        *extra = Value::String(
            match call.map(|(name, arguments)| (name, arguments, arguments.rsplit_once(", "))) {
                Some(("return", column, _)) => format!("return(\"{column}\")"),
                Some(("lags", _, Some((column, count)))) => format!("lags(\"{column}\", {count})"),
                Some(("ma" | "ema" | "rsi" | "volatility", ..)) => continue,
                _ if text == "macd" => continue,
                _ => format!("\"{text}\""),
            },
        );
    }
}

/// Writes the file one symbol at a time, a line each.
pub(crate) struct ModelWriter {
    file: OpenFile,
    separator: &'static str,
}

impl ModelWriter {
    pub(crate) fn create(destination: &mut Destination, data: &toml::Table, column: &str) -> Result<Self> {
        let (mut file, data, column) = (destination.file(MODEL)?, line(data), line(&column));
        file.push(format!("{{\n\"format_version\": {FORMAT_VERSION},\n\"data\": {data},\n").as_bytes())?;
        file.push(format!("\"column\": {column},\n\"models\": [").as_bytes())?;
        Ok(Self { file, separator: "\n" })
    }

    pub(crate) fn push(&mut self, model: &Model) -> Result<()> {
        self.file.push(std::mem::replace(&mut self.separator, ",\n").as_bytes())?;
        self.file.push(line(model).as_bytes())
    }

    pub(crate) fn finish(mut self, destination: &mut Destination) -> Result<()> {
        self.file.push(b"\n]\n}\n")?;
        self.file.finish(destination)
    }
}

fn line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("models have text keys only")
}
