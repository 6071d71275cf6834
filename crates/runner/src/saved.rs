//! A saved model, and its forecast past the last date of some data.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use forecast::{Model, NextStep, PanelMeans, Series, Worked};
use market::{Cell, Dataset, Source};
use toml::Value;
use words::{Language, counted};

use crate::{
    error::{AtPath, Error, Result},
    experiment::{DataSettings, Document, fields_of},
    results::tables::next_row,
    store::{MODEL, ModelFile, relocate},
    survey::{mention_rejected, unreadable},
    terminal::say,
};

/// A `model.json`, checked: each symbol's model, and how its data was read.
pub struct SavedModel {
    file: ModelFile,
    json: Vec<u8>,
    path: Option<PathBuf>,
}

impl SavedModel {
    /// Opens the file, or that of a results folder.
    pub fn open(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { path.join(MODEL) } else { path.to_owned() };
        Self::parse(fs::read(&path).reading(&path)?, Some(path))
    }

    /// From the file's bytes. Its `path`, if it has one, is where the files of `data.inputs` are sought from.
    pub fn parse(json: Vec<u8>, path: Option<PathBuf>) -> Result<Self> {
        let file = ModelFile::parse(path.as_deref().unwrap_or(Path::new(MODEL)), &json)?;
        Ok(Self { file, json, path })
    }

    /// The arguments with which [`Self::parse`] makes it again.
    pub fn parts(&self) -> (&[u8], Option<&Path>) {
        (&self.json, self.path.as_deref())
    }

    /// One for each symbol, or one for all if they were pooled.
    pub fn models(&self) -> &[Model] {
        &self.file.models
    }

    /// The settings by which its own data was read. Those of the new data are laid over them.
    pub(crate) fn document(&self) -> Result<Document> {
        let settings = toml::Table::from_iter([("data".to_owned(), self.file.data.clone().into())]);
        let name = format!("{} (data)", self.path.as_deref().unwrap_or(Path::new(MODEL)).display());
        Document::parse(&name, &settings.to_string(), Path::new(""))
    }

    /// The rows of `next` for the data that `document` names.
    pub(crate) fn forecast(&self, mut document: Document) -> Result<Vec<Vec<Cell>>> {
        let (models, dataset) = (self.models(), self.load(&mut document, true)?);
        if models.iter().any(Model::reads_the_panel) {
            say(format!(
                "note: the panel's means are taken over the {} in this data",
                counted(dataset.series.len(), "symbol")
            ));
        }
        let means = Model::panel_means(models, &dataset.series);
        let (mut rows, mut rejected) = (Vec::new(), unreadable(&dataset));
        for (model, series) in paired(models, &dataset, &document.place("data.source").name)? {
            for finding in dataset.findings(&series.symbol) {
                say(format!("note: {}: {}", series.symbol, finding.text(Language::English)));
            }
            match forecast(model, series, &means) {
                Ok(forecast) => rows.extend(forecast.iter().map(|row| next_row(series, row).to_vec())),
                Err(error) => rejected.push((series.symbol.clone(), error)),
            }
        }
        if let (true, Some((_, error))) = (rows.is_empty(), rejected.last()) {
            return Err(error.clone());
        }
        mention_rejected(&rejected, usize::MAX);
        Ok(rows)
    }

    /// The last row of the first symbol on its way through the model, with that symbol.
    pub(crate) fn work_through(&self, mut document: Document, is_given: bool) -> Result<(String, Worked)> {
        let (models, dataset) = (self.models(), self.load(&mut document, is_given)?);
        let (model, series) = paired(models, &dataset, &document.place("data.source").name)?[0];
        let worked = model.work_through(series, &Model::panel_means(models, &dataset.series));
        Ok((series.symbol.clone(), worked.map_err(|why| Error::input(&series.symbol, why.cause, why.help))?))
    }

    /// Another file for an input is aligned as the networks learnt it, unless its own settings say otherwise.
    fn keep_alignments(&self, document: &mut Document) {
        for (name, stored) in self.file.data.get("inputs").and_then(Value::as_table).into_iter().flatten() {
            let key = format!("data.inputs.{name}");
            let Some((mut entry, same_day)) = document.entry(&key).cloned().zip(stored.get("same_day"))
            else {
                continue;
            };
            let mut fields = fields_of(&entry.value);
            fields.entry("same_day").or_insert(same_day.clone());
            entry.value = fields.into();
            document.insert(&key, entry);
        }
    }

    /// Unless the data `is_given`, it is that of the run.
    fn load(&self, document: &mut Document, is_given: bool) -> Result<Dataset> {
        self.keep_alignments(document);
        let mut data = DataSettings::read_alone(document)?;
        let columns = Vec::from_iter(BTreeSet::from_iter(self.models().iter().flat_map(Model::columns)));
        if let Some(path) = &self.path {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            let given = is_given.then(|| data.source.clone());
            relocate(&mut data, folder.unwrap_or(Path::new(".")), given);
        } else if let Some(other) = data.inputs.iter().find(|other| {
            other.is_stored
                && matches!(other.source, Source::Path(_))
                && columns.contains(&other.name.as_str())
        }) {
            let (name, help) = (&other.name, format!("give it as data.inputs.{}", other.name));
            return Err(Error::input(MODEL, format!("the model also needs the series \"{name}\""), help));
        }
        let dataset = data.load(&columns)?;
        // Left to itself, the reader takes any lone column, even one that the model never saw the like of.
        let own = self.file.column.as_str();
        if data.options.column.is_none() && ![dataset.column.as_str(), "value"].contains(&own) {
            data.options.column = Some(own.to_owned());
            return Ok(data.load(&columns)?);
        }
        Ok(dataset)
    }
}

/// Each series with the model of its symbol, or with a pooled one. A lone model also takes a lone series of another
/// name, since that name is often just the file's.
fn paired<'a>(
    models: &'a [Model],
    dataset: &'a Dataset,
    place: &str,
) -> Result<Vec<(&'a Model, &'a Series)>> {
    if let [model @ Model { is_pooled: true, .. }] = models {
        return Ok(dataset.series.iter().map(|series| (model, series)).collect());
    }
    if let ([model], [series]) = (models, dataset.series.as_slice()) {
        if model.symbol != series.symbol {
            say(format!(
                "note: the model was trained on {}, and is applied to {}",
                model.symbol, series.symbol
            ));
        }
        return Ok(vec![(model, series)]);
    }
    let by_symbol: BTreeMap<&str, &Model> =
        models.iter().map(|model| (model.symbol.as_str(), model)).collect();
    let pairs: Vec<_> = dataset
        .series
        .iter()
        .filter_map(|series| Some((*by_symbol.get(series.symbol.as_str())?, series)))
        .collect();
    if pairs.is_empty() {
        let cause =
            format!("no symbol here has a model: there are models for symbols such as {}", models[0].symbol);
        return Err(Error::input(place, cause, "give data with the symbols that were trained on"));
    }
    if pairs.len() < models.len().max(dataset.series.len()) {
        say(format!(
            "note: {} of the data's {} symbols match one of the {} models",
            pairs.len(),
            dataset.series.len(),
            models.len()
        ));
    }
    Ok(pairs)
}

fn forecast(model: &Model, series: &Series, means: &PanelMeans) -> Result<Vec<NextStep>> {
    let (path, notes) =
        model.predict(series, means).map_err(|why| Error::input(&series.symbol, why.cause, why.help))?;
    notes.iter().for_each(|note| say(format!("note: {}: {}", series.symbol, note.text(Language::English))));
    Ok(path)
}
