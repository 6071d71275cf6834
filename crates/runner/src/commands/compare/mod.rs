//! `bpcast compare`: hand-written back-propagation beside burn's autodiff.

mod budget;
mod case;
mod figures;
mod screen;
mod tables;
mod timing;

use std::path::PathBuf;

use autodiff::{GradientStudy, TwinRuns, spaced_rows};
use bp::{Job, Training};
use rayon::prelude::*;

use self::{
    budget::Budget,
    case::{Case, Finding, Size, Subject, shape},
    timing::Timing,
};
use super::{
    explain::{Example, is_example},
    run::{document_of, stem},
};
use crate::{
    error::{Error, Result},
    experiment::Experiment,
    options::{Overrides, Threads},
    progress::Progress,
    store::{Access, Folder, Hashes, hash_data},
    survey::Survey,
    terminal::{print, say},
};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// An experiment, an example that `explain` takes, or data for the default experiment
    #[arg(value_name = "EXPERIMENT.toml")]
    input: String,
    /// The results folder [default: results/<the file's name>-compare]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Train and time on every row, and train to the last epoch, however long burn takes
    #[arg(long)]
    full: bool,
    /// Say what it would cost, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    overrides: Overrides,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let mut document = document_of(&arguments.input)?;
    arguments.overrides.apply(&mut document)?;
    arguments.threads.start()?;
    if is_example(&document) {
        on_example(&Example::read(&mut document)?, &arguments)
    } else {
        on_experiment(Experiment::read(document)?, &arguments)
    }
}

fn on_example(Example { title, job, samples, .. }: &Example, arguments: &Arguments) -> Result<()> {
    let architecture = job.start.architecture().clone();
    let case = Case { config: 1, name: shape(&architecture), architecture, training: &job.training };
    let prepare = &|_: &Case| Ok((job.clone(), samples.clone()));
    compare(
        &Subject { title, cases: vec![case], rows: samples.len(), prepare, data: Hashes::new() },
        arguments,
    )
}

/// Each configuration's first repeat, on the training rows of the first symbol's last fold.
fn on_experiment(mut experiment: Experiment, arguments: &Arguments) -> Result<()> {
    let dataset = experiment.load()?;
    let experiment = &experiment;
    let (survey, plans) = Survey::new(experiment, &dataset)?;
    let (plan, grid) = (&plans.pools[0], experiment.design.grid());
    say(dataset.summary(words::Language::English));
    if plans.pools.len() > 1 {
        say(format!("Only {} is used; name another with --symbols.", plan.name()));
    }
    let mut configs = Vec::from_iter(plan.configs());
    configs.sort_unstable();
    if configs.len() < grid.configs.len() {
        survey
            .early_notes(plan, plan.symbols[0].series, words::Language::English)
            .iter()
            .for_each(|note| say(format!("note: {note}")));
    }
    let case = |config: usize| Case {
        config: config + 1,
        name: grid.describe(config),
        architecture: plan.architecture(config),
        training: &plan.config(config).training,
    };
    let rows = plan.training_rows(plan.folds.len() - 1);
    let prepare = &|case: &Case| {
        plan.first_job(case.config - 1).ok_or_else(|| {
            Error::input(
                &case.name,
                "the training rows hold no complete window",
                "use fewer lags, or more rows",
            )
        })
    };
    let cases = configs.into_iter().map(case).collect();
    compare(&Subject { title: &experiment.title, cases, rows, prepare, data: hash_data(&dataset) }, arguments)
}

fn compare(subject: &Subject, arguments: &Arguments) -> Result<()> {
    let budget = Budget::new(subject, arguments.full);
    if arguments.dry_run {
        return print(budget);
    }
    say(&budget);
    let path = Folder::path_for(arguments.out.as_deref(), &format!("{}-compare", stem(&arguments.input)));
    let folder = Folder::open(&path, Access::Alone)?;
    folder.check_free(tables::FILES.into_iter().chain(figures::FILES).chain([screen::FILE]))?;
    let (findings, timings) = measure(subject, &budget)?;
    let summary = screen::summary(subject.title, &findings, &timings);

    let mut staging = folder.stage()?;
    tables::write(&mut staging, &findings, &timings)?;
    figures::write(&mut staging, &findings)?;
    staging.write(screen::FILE, summary.as_bytes())?;
    folder.publish(staging, subject.data.clone())?;
    say(format!("Results are in {}.\n", path.display()));
    print(summary)?;
    let Some((case, (what, mismatch))) =
        findings.iter().find_map(|found| Some((found.case, found.mismatch()?)))
    else {
        return Ok(());
    };
    let help = match (mismatch.found - mismatch.expected).is_finite() {
        true => "do not trust this build's results",
        false => "the numbers overflow: use smaller inputs or weights",
    };
    let place = format!("configuration {} ({})", case.config, case.name);
    Err(Error::check(place, format!("{what} differs from the plain version's {mismatch}"), help))
}

fn measure<'a>(subject: &'a Subject, budget: &Budget) -> Result<(Vec<Finding<'a>>, Vec<Timing>)> {
    let progress = Progress::new(budget.seconds());
    let find = |case: &'a Case| {
        let (mut job, samples) = (subject.prepare)(case)?;
        let gradients = GradientStudy::of(&job.start, &samples, &job.training);
        let allowed = budget.size(case);
        let rows = spaced_rows(&samples, allowed.rows);
        let is_cut = rows.len() < samples.len() || allowed.epochs < job.training.epochs;
        job.training.epochs = allowed.epochs;
        let runs = TwinRuns::of(&job, &rows).expect("the job was checked, and is made for these rows");
        progress.advance(budget.seconds_of(case));
        progress.log();
        Ok(Finding { case, gradients, runs, size: Size { rows: rows.len(), ..allowed }, is_cut })
    };
    let findings = subject.cases.par_iter().map(find).collect::<Result<_>>()?;
    // One at a time, so that no other thread disturbs the clock.
    let time = |(case, training): &(&Case, Training)| {
        let (job, samples) = (subject.prepare)(case)?;
        let rows = spaced_rows(&samples, budget.timed_rows);
        let timing = Timing::measure(case.config, &Job { training: training.clone(), ..job }, &rows);
        progress.advance(budget::timing_seconds(&case.architecture, training, budget.timed_rows));
        Ok(timing)
    };
    Ok((findings, budget.timed.iter().map(time).collect::<Result<_>>()?))
}
