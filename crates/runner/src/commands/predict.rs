//! `bpcast predict`: a saved model's forecast past the last date of some data.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use forecast::{Model, NextStep, PanelMeans, Series};
use market::{Dataset, Source};
use words::{Language, counted};

use crate::{
    error::{Error, Result},
    experiment::{DataSettings, Document},
    options::Overrides,
    results::tables::{NEXT, next_row},
    store::{CsvWriter, MODEL, ModelFile, relocate},
    survey::{mention_rejected, unreadable},
    terminal::{say, write_results},
};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The model.json of a run, or its folder
    #[arg(value_name = "MODEL.json")]
    model: PathBuf,
    /// A file, a folder of files, or builtin:NAME
    data: String,
    #[command(flatten)]
    overrides: Overrides,
}

pub(crate) fn run(mut arguments: Arguments) -> Result<()> {
    if arguments.model.is_dir() {
        arguments.model.push(MODEL);
    }
    let file = ModelFile::open(&arguments.model)?;
    let dataset = load(&arguments, &file)?;
    if file.models.iter().any(Model::reads_the_panel) {
        say(format!(
            "note: the panel's means are taken over the {} in this data",
            counted(dataset.series.len(), "symbol")
        ));
    }
    let means = Model::panel_means(&file.models, &dataset.series);
    let (mut rows, mut rejected) = (Vec::new(), unreadable(&dataset));
    for (model, series) in paired(&file.models, &dataset, &arguments.data)? {
        for finding in dataset.findings(&series.symbol) {
            say(format!("note: {}: {}", series.symbol, finding.text(Language::English)));
        }
        match forecast(model, series, &means) {
            Ok(forecast) => rows.extend(forecast.iter().map(|row| next_row(series, row))),
            Err(error) => rejected.push((series.symbol.clone(), error)),
        }
    }
    if let (true, Some((_, error))) = (rows.is_empty(), rejected.last()) {
        return Err(error.clone());
    }
    mention_rejected(&rejected, usize::MAX);
    write_results(|out| {
        let mut csv = CsvWriter::new(out, NEXT.iter().map(|&(name, _)| name))?;
        rows.iter().try_for_each(|row| csv.push(row))?;
        csv.finish()
    })
}

/// Reads the data as the model's own was read, unless the command line says otherwise.
fn load(arguments: &Arguments, file: &ModelFile) -> Result<Dataset> {
    let settings = toml::Table::from_iter([("data".to_owned(), file.data.clone().into())]).to_string();
    let mut document =
        Document::parse(&format!("{} (data)", arguments.model.display()), &settings, Path::new(""))?;
    arguments.overrides.apply(&mut document)?;
    let mut data = DataSettings::read_alone(&mut document)?;
    let folder =
        arguments.model.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    relocate(&mut data, folder, Some(Source::new(&arguments.data, Path::new(""))));
    let columns = Vec::from_iter(BTreeSet::from_iter(file.models.iter().flat_map(Model::columns)));
    let dataset = data.load(&columns)?;
    // Left to itself, the reader takes any lone column, even one that the model never saw the like of.
    if data.options.column.is_none() && ![dataset.column.as_str(), "value"].contains(&file.column.as_str()) {
        data.options.column = Some(file.column.clone());
        return Ok(data.load(&columns)?);
    }
    Ok(dataset)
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
