//! `bpcast run`: experiment → series → folds → trials → choice → forecasts → verdict → files.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use forecast::{Findings, Plan, Shard, Summary};
use market::Source;
use rayon::prelude::*;
use report::Study;

use super::explain::is_example;
use crate::{
    error::{Error, Result},
    estimate::Estimate,
    experiment::{Document, Experiment, shipped},
    options::{Overrides, Threads},
    progress::RunProgress,
    results::{self, Screen, USUAL_FILES},
    store::{Access, Folder, Journal, RUN_RECORD, RunRecord, hash_data, json},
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
    let Arguments { input, out, threads, dry_run, shard, overrides } = arguments;
    let began = Instant::now();
    let mut document = document_of(&input)?;
    if is_example(&document) {
        let cause = "this is an example with `inputs` and `targets`, and `run` takes an experiment with `data.source`";
        return Err(Error::input(input, cause, "give it to `bpcast explain` or `bpcast compare`"));
    }
    overrides.apply(&mut document)?;
    let experiment = Experiment::read(document)?;
    threads.start()?;
    let dataset = experiment.load()?;
    let (survey, plan) = Survey::new(&experiment, &dataset)?;
    survey.announce(&plan);
    if dry_run {
        return print(Estimate::measure(&survey, &plan, shard, began.elapsed()));
    }
    let path = Folder::path_for(out.as_deref(), &stem(&input));
    if matches!(&experiment.data.source, Source::Path(data) if data.is_dir() && data.canonicalize().ok() == path.canonicalize().ok())
    {
        let cause = "this is the data's own folder, so the next run would read the results as symbols";
        return Err(Error::input(path.display(), cause, "name another folder with --out"));
    }
    if let Some(shard) = shard {
        let folder = Folder::open(&path, Access::Shared)?;
        let journal = Journal::new(&folder, experiment.design.spec(), &hash_data(&dataset), shard);
        let progress = RunProgress::new(experiment.design.grid(), plan.work(Some(shard)));
        plan.train(shard, &journal, &progress).map_err(|error| journal.blame(error))?;
        drop(progress);
        return print(format!(
            "Shard {shard} is done. Once all are, the same command without --shard writes the results."
        ));
    }
    let study = complete(&survey, plan, &Folder::open(&path, Access::Alone)?, began)?;
    say(format!("Results are in {}; open report.html there.\n", path.display()));
    print(Screen(&study))
}

/// Does whatever the folder's journal lacks, and puts the results in place.
pub(super) fn complete(survey: &Survey, plan: Plan, folder: &Folder, began: Instant) -> Result<Study> {
    folder.check_free(USUAL_FILES)?;
    let (experiment, data) = (survey.experiment, hash_data(survey.dataset));
    let journal = Journal::new(folder, experiment.design.spec(), &data, Shard::WHOLE);
    let (read, work) = (began.elapsed(), plan.work(None));
    let findings = plan.run(&journal, &RunProgress::new(experiment.design.grid(), work));
    let findings = findings.map_err(|error| journal.blame(error))?;
    let gap_to_burn = gap_to_burn(&findings)?;
    let swept = began.elapsed();
    let mut staging = folder.stage()?;
    let study = results::write(survey, findings, &journal, &mut staging)?;
    let seconds = [("read", read), ("train", swept - read), ("write", began.elapsed() - swept)];
    let seconds = seconds.map(|(stage, time)| (stage, time.as_secs_f64()));
    tracing::info!(?seconds, gap_to_burn, "finished");
    staging
        .write(RUN_RECORD, &json(&RunRecord::new(&folder.path, &experiment.data, &seconds, gap_to_burn)))?;
    folder.publish(staging, data)?;
    journal.remove()?;
    Ok(study)
}

/// The largest gap between the kernel's gradient and burn's, for each pool's best configuration at its
/// starting weights. A mismatch is an error.
fn gap_to_burn(findings: &Findings) -> Result<f64> {
    let gap = |symbol: &Summary| {
        let (plan, best) =
            (&findings.plan.pools[symbol.pool], symbol.chosen[symbol.chosen.len() - 1][0].config);
        let (job, samples) = plan.first_job(best).expect("it was trained on these rows");
        autodiff::check_kernel(&job.start, &samples, &job.training).map_err(|mismatch| {
            let help = "do not trust this build's results; `bpcast compare` on this experiment shows more";
            Error::check(
                plan.design.grid().describe(best),
                format!("the gradient differs from burn's: {mismatch}"),
                help,
            )
        })
    };
    findings
        .symbols
        .par_iter()
        .filter(|symbol| symbol.place == 0)
        .map(gap)
        .try_reduce(|| 0.0, |one, other| Ok(one.max(other)))
}

/// The experiment file `input`, or the default experiment on the data `input`.
pub(super) fn document_of(input: &str) -> Result<Document> {
    let path = Path::new(input);
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
        return Document::open(path);
    }
    let mut document = Document::parse("the default experiment", shipped::DEFAULT, Path::new(""))?;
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
