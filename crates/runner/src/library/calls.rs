//! `run`, `data` and `predict`. Each works on the rayon pool from which it is called.

use std::{path::Path, time::Instant};

use market::Dataset;
use words::Language;

use super::{control::Control, settings::Settings};
use crate::{
    commands::run::{experiment_of, names_experiment},
    error::{Error, Result},
    experiment::{DataSettings, Document, Experiment, shipped},
    pipeline::{complete, open_folder},
    results::{self, Screen, tables::NEXT},
    saved::SavedModel,
    store::{Access, Contents, Table, saved_name},
    survey::{MOST_MENTIONS, Survey, mention, mention_rejected, unreadable},
};

/// What a run's settings are laid over.
pub enum Base {
    /// Every key at its default, as in an empty file.
    Empty,
    /// The default experiment, without its data.
    Default,
    /// What `bpcast run` takes: an experiment file, or data for the default experiment.
    Input(String),
}

/// All that a run gives.
pub struct Results {
    /// The verdict on the whole run, in the report's language.
    pub verdict: String,
    /// What the command prints at the end.
    pub screen: String,
    /// What it writes.
    pub contents: Contents,
}

/// Runs an experiment. Nothing is written unless `out` names a results folder, which then keeps a copy of each frame.
///
/// ```
/// use bpcast::{Base, Control, Settings};
///
/// let prices = Vec::from_iter((0..400).map(|day| 100.0 + f64::from(day * day % 11)));
/// let mut settings = Settings::default();
/// let data = settings.frame("data.source", market::polars::df!("close" => prices)?);
/// settings.set("data.source", data, "data");
/// let (remarks, _) = std::sync::mpsc::channel();
/// let results = bpcast::run(&Base::Default, &settings, None, &Control::new(remarks))?;
/// assert!(results.contents.tables.contains_key("forecasts"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn run(base: &Base, settings: &Settings, out: Option<&Path>, control: &Control) -> Result<Results> {
    control.govern(|| {
        let began = Instant::now();
        let mut document = match base {
            Base::Empty => Document::empty("experiment"),
            Base::Default => shipped::default()?,
            Base::Input(input) if !names_experiment(input) && settings.has("data.source") => {
                let cause = "this is no experiment file, and the data is given too";
                return Err(Error::input(
                    input,
                    cause,
                    "give a file whose name ends in .toml, or the data alone",
                ));
            }
            Base::Input(input) => experiment_of(input)?,
        };
        settings.apply(&mut document, if out.is_some() { saved_name } else { str::to_owned });
        let mut experiment = Experiment::read(document)?;
        let dataset = experiment.load()?;
        let (survey, plan) = Survey::new(&experiment, &dataset)?;
        survey.announce(&plan);
        let folder = out.map(|path| open_folder(&experiment, path, Access::Alone)).transpose()?;
        let (observer, mut contents) = (control.observer(plan.work(None)), Contents::default());
        let study = complete(&survey, plan, observer, folder.as_ref(), Some(&mut contents), began)?;
        Ok(Results {
            verdict: results::verdict(&study, study.language),
            screen: Screen(&study).to_string(),
            contents,
        })
    })
}

/// Reads the data that the `[data]` keys of `settings` describe.
pub fn read(settings: &Settings, control: &Control) -> Result<Dataset> {
    control.govern(|| {
        let mut document = Document::empty("data");
        settings.apply(&mut document, str::to_owned);
        let dataset = DataSettings::read_alone(&mut document)?.load(&[])?;
        let notes = dataset.series.iter().filter_map(|series| {
            let findings = dataset.findings(&series.symbol).iter().map(|one| one.text(Language::English));
            let notes = String::from_iter(findings.map(|text| format!("note: {}: {text}\n", series.symbol)));
            (!notes.is_empty()).then_some(notes)
        });
        mention(notes, MOST_MENTIONS, Language::English);
        mention_rejected(&unreadable(&dataset), usize::MAX);
        Ok(dataset)
    })
}

/// The table `next` for new data, which is read as the model's own was unless `settings` say otherwise.
pub fn predict(model: &SavedModel, settings: &Settings, control: &Control) -> Result<Table> {
    control.govern(|| {
        let (mut document, mut table) = (model.document()?, Table::new(NEXT));
        settings.apply(&mut document, str::to_owned);
        model.forecast(document)?.iter().for_each(|row| table.push(row));
        Ok(table)
    })
}
