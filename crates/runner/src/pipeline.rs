//! A whole run, for the command and the library alike: trials → choice → forecasts → verdict → results.

use std::{path::Path, time::Instant};

use forecast::{Cache, Findings, Memory, Observer, Plan, Shard, Summary};
use market::Source;
use rayon::prelude::*;
use report::Study;

use crate::{
    error::{Error, Result},
    experiment::Experiment,
    results::{self, USUAL_FILES},
    store::{
        Access, Contents, Destination, Folder, Journal, RUN_RECORD, RunRecord, hash_data, json, save_frames,
    },
    survey::Survey,
};

/// Opens the results folder, unless results there would spoil the experiment's data.
pub(crate) fn open_folder(experiment: &Experiment, path: &Path, access: Access) -> Result<Folder> {
    let data = &experiment.data;
    let sources = || data.rivals.iter().chain(&data.inputs).map(|other| &other.source).chain([&data.source]);
    let files =
        Vec::from_iter(sources().filter_map(|source| {
            if let Source::Path(path) = source { path.canonicalize().ok() } else { None }
        }));
    let is_data = |other: &Path| other.canonicalize().is_ok_and(|other| files.contains(&other));
    let refusal = |cause| Err(Error::input(path.display(), cause, "name another folder with --out"));
    if path.is_dir() && is_data(path) {
        return refusal("this is the data's own folder, so the next run would read the results as symbols");
    }
    let folder = Folder::open(path, access)?;
    if folder.own_files()?.iter().any(|name| is_data(&path.join(name))) {
        return refusal("the data is among this folder's results, which new ones would replace");
    }
    Ok(folder)
}

/// Trains, and puts the results in `folder`, in `memory`, or in both. A folder's journal keeps finished work.
pub(crate) fn complete(
    survey: &Survey,
    plan: Plan,
    observer: impl Observer,
    folder: Option<&Folder>,
    memory: Option<&mut Contents>,
    began: Instant,
) -> Result<Study> {
    let experiment = survey.experiment;
    let Some(folder) = folder else {
        // Memory does not fail.
        let (cache, blame) = (Memory::default(), |_| Error::cancelled());
        let (findings, _) = train(plan, &cache, observer, &blame)?;
        return results::write(survey, findings, &blame, &mut Destination { staging: None, memory });
    };
    let frames = Vec::from_iter(experiment.frames().map(Source::name));
    folder.check_free(frames.iter().map(String::as_str).chain(USUAL_FILES))?;
    let data = hash_data(survey.dataset);
    let journal = Journal::new(folder, experiment.design.spec(), &data, Shard::WHOLE);
    let (read, blame) = (began.elapsed(), |error| journal.blame(error));
    let (findings, gap_to_burn) = train(plan, &journal, observer, &blame)?;
    let swept = began.elapsed();
    let mut staging = folder.stage()?;
    let study =
        results::write(survey, findings, &blame, &mut Destination { staging: Some(&mut staging), memory })?;
    save_frames(experiment.frames(), &mut staging)?;
    let seconds = [("read", read), ("train", swept - read), ("write", began.elapsed() - swept)];
    let seconds = seconds.map(|(stage, time)| (stage, time.as_secs_f64()));
    tracing::info!(?seconds, gap_to_burn, "finished");
    staging
        .write(RUN_RECORD, &json(&RunRecord::new(&folder.path, &experiment.data, &seconds, gap_to_burn)))?;
    folder.publish(staging, data)?;
    journal.remove()?;
    Ok(study)
}

/// With the gap to burn. The observer ends with the training, so that its bar is gone before anything is said.
fn train<'a>(
    plan: Plan<'a>,
    cache: &'a dyn Cache,
    observer: impl Observer,
    blame: &dyn Fn(forecast::Error) -> Error,
) -> Result<(Findings<'a>, f64)> {
    let findings = plan.run(cache, &observer).map_err(blame)?;
    let gap = gap_to_burn(&findings)?;
    Ok((findings, gap))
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
