//! `bpcast run`: experiment → series → folds → trials → choice → forecasts → verdict → files.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use forecast::Shard;

use super::explain::is_example;
use crate::{
    error::{Error, Result},
    estimate::Estimate,
    experiment::{Document, Experiment, shipped},
    options::{Overrides, Threads},
    pipeline::{complete, open_folder},
    progress::RunProgress,
    results::Screen,
    store::{Access, Folder, Journal, hash_data},
    survey::Survey,
    terminal::{print, say},
};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// An experiment file, or data for the default experiment: a file, a folder or builtin:NAME
    #[arg(value_name = "EXPERIMENT.toml|DATA")]
    input: String,
    /// The results folder [default: results/<the file's name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Open the report when it is written
    #[arg(long, conflicts_with_all = ["dry_run", "shard"])]
    open: bool,
    #[command(flatten)]
    threads: Threads,
    /// Estimate time, memory and disk, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Train share I of N into the journal; a plain run then writes the results
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    overrides: Overrides,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let Arguments { input, out, open, threads, dry_run, shard, overrides } = arguments;
    let began = Instant::now();
    let mut document = experiment_of(&input)?;
    overrides.apply(&mut document)?;
    let mut experiment = Experiment::read(document)?;
    threads.start()?;
    let dataset = experiment.load()?;
    let (survey, plan) = Survey::new(&experiment, &dataset)?;
    survey.announce(&plan);
    if dry_run {
        return print(Estimate::measure(&survey, &plan, shard, began.elapsed()));
    }
    let path = Folder::path_for(out.as_deref(), &stem(&input));
    if let Some(shard) = shard {
        let folder = open_folder(&experiment, &path, Access::Shared)?;
        let journal = Journal::new(&folder, experiment.design.spec(), &hash_data(&dataset), shard);
        let progress = RunProgress::new(experiment.design.grid(), plan.work(Some(shard)));
        plan.train(shard, &journal, &progress).map_err(|error| journal.blame(error))?;
        drop(progress);
        return print(format!(
            "Shard {shard} is done. Once all are, the same command without --shard writes the results."
        ));
    }
    let folder = open_folder(&experiment, &path, Access::Alone)?;
    let progress = RunProgress::new(experiment.design.grid(), plan.work(None));
    let study = complete(&survey, plan, progress, Some(&folder), None, began)?;
    if open && let Err(error) = std::path::absolute(path.join("report.html")).and_then(open::that_detached) {
        say(format!("warning: the report could not be opened in a browser: {error}"));
    }
    let path = path.display();
    say(words::say!(
        study.language,
        "Results are in {path}; open report.html there.",
        "结果已写入 {path}，请打开其中的 report.html。"
    ));
    print(Screen(&study))
}

/// Refuses a worked example.
pub(crate) fn experiment_of(input: &str) -> Result<Document> {
    let document = document_of(input)?;
    if is_example(&document) {
        let cause = "this is an example with `inputs` and `targets`, and `run` takes an experiment with `data.source`";
        return Err(Error::input(input, cause, "give it to `bpcast explain` or `bpcast compare`"));
    }
    Ok(document)
}

pub(crate) fn names_experiment(input: &str) -> bool {
    Path::new(input).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
}

/// The experiment file `input`, or the default experiment on the data `input`.
pub(super) fn document_of(input: &str) -> Result<Document> {
    if names_experiment(input) {
        return Document::open(Path::new(input));
    }
    let mut document = shipped::default()?;
    document.set("data.source", input, input);
    Ok(document)
}

/// The name of the results folder of an experiment file or of some data.
pub(super) fn stem(input: &str) -> String {
    let stem = Path::new(input.trim_start_matches("builtin:").trim_end_matches(".gz"))
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    // A name that starts with a dot would be hidden, or lead out of `results`.
    Some(stem.trim_start_matches('.')).filter(|stem| !stem.is_empty()).unwrap_or("data").to_owned()
}
