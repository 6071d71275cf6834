//! `bpcast predict`: a saved model's forecast past the last date of some data.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use features::{Extra, Series};
use market::{Dataset, Source};

use crate::{
    cli::Overrides,
    error::{Error, Result},
    experiment::{DataSettings, Document},
    model::{
        Model,
        file::{self, ModelFile},
    },
    note::Note,
    results::tables::{NEXT, next_row},
    store::{CsvWriter, relocate},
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
        arguments.model.push(file::NAME);
    }
    let file = ModelFile::open(&arguments.model)?;
    let dataset = load(&arguments, &file)?;
    let (mut rows, mut rejected) = (Vec::new(), unreadable(&dataset));
    for (model, series) in paired(&file.models, &dataset, &arguments.data)? {
        match forecast(model, series) {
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
    let extras =
        file.models.iter().flat_map(|model| &model.members).flat_map(|member| &member.adapter.features.extra);
    let columns = Vec::from_iter(extras.filter_map(Extra::column).collect::<BTreeSet<_>>());
    let dataset = data.load(&columns)?;
    // Left to itself, the reader takes any lone column, even one that the model never saw the like of.
    if data.options.column.is_none() && ![dataset.column.as_str(), "value"].contains(&file.column.as_str()) {
        data.options.column = Some(file.column.clone());
        return data.load(&columns);
    }
    Ok(dataset)
}

/// Each series with the model of its symbol. A lone model also takes a lone series of another
/// name, since that name is often just the file's.
fn paired<'a>(
    models: &'a [Model],
    dataset: &'a Dataset,
    place: &str,
) -> Result<Vec<(&'a Model, &'a Series)>> {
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

fn forecast(model: &Model, series: &Series) -> Result<Vec<report::NextRow>> {
    let rows = series.values.len();
    if rows < model.reach() {
        let cause =
            format!("too few rows: the model's inputs reach back {}, and there are {rows}", model.reach());
        return Err(Error::input(&series.symbol, cause, "give a longer series"));
    }
    if model.lacks_input_at(series, rows - 1) {
        say(format!("note: {}: {}", series.symbol, Note::walked_instead(1, series.dates[rows - 1]).english));
    }
    model.next(series).map_err(|missing| {
        Error::input(&series.symbol, missing, "give data with the columns that the model was trained on")
    })
}
