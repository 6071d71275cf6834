//! `bpcast verify`: do these results follow from this data and this experiment?

use std::{
    collections::BTreeSet,
    fs::File,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    time::Instant,
};

use market::{Dataset, Source};

use super::run::complete;
use crate::{
    cli::Threads,
    error::{AtPath, Error, Result},
    experiment::{Document, Experiment},
    results::EXPERIMENT,
    store::{Access, Folder, MANIFEST, Manifest, PROGRAM_VERSION, hash_data, hash_file, relocate},
    survey::Survey,
    terminal::{counted, print},
};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A folder that `bpcast run` wrote
    #[arg(value_name = "RESULTS_DIR")]
    folder: PathBuf,
    /// The data, if it is no longer where the run found it
    #[arg(long)]
    data: Option<String>,
    #[command(flatten)]
    threads: Threads,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let folder = &arguments.folder;
    let manifest = Manifest::open(folder)?;
    if !manifest.files.contains_key(EXPERIMENT) {
        let cause = format!("its manifest lists no {EXPERIMENT}, so `bpcast run` did not write it");
        return Err(Error::input(folder.display(), cause, "give the results folder of a run"));
    }
    let edited = edited_files(folder, &manifest);
    let mut faults: Vec<String> = edited.iter().map(|name| edit_of(folder, name)).collect();
    if manifest.program_version != PROGRAM_VERSION {
        let version = &manifest.program_version;
        faults.push(format!(
            "another program version: bpcast {version} made these results, and this is {PROGRAM_VERSION}"
        ));
    } else if !edited.contains(&EXPERIMENT) {
        arguments.threads.start()?;
        faults.extend(recompute(&arguments, &manifest, &edited)?);
    }
    if faults.is_empty() {
        let files = counted(manifest.files.len() as u64, "file");
        return print(format!(
            "Verified: the data is unchanged, and recomputing gives the same bytes in all {files}."
        ));
    }
    print(faults.join("\n"))?;
    let help = "restore what is named above, or run the experiment again for fresh results";
    Err(Error::check(folder.display(), format!("not verified: {}", faults[0]), help))
}

fn edited_files<'a>(folder: &Path, manifest: &'a Manifest) -> Vec<&'a str> {
    let is_edited =
        |(name, hash): &(&String, &String)| !hash_file(&folder.join(name)).is_ok_and(|found| found == **hash);
    manifest.files.iter().filter(is_edited).map(|(name, _)| name.as_str()).collect()
}

fn edit_of(folder: &Path, name: &str) -> String {
    match folder.join(name).exists() {
        true => format!("edited result: {name} is not the file that the run wrote"),
        false => format!("missing result: {name}"),
    }
}

/// The faults that show when the experiment is run again.
fn recompute(arguments: &Arguments, manifest: &Manifest, edited: &[&str]) -> Result<Vec<String>> {
    let folder = &arguments.folder;
    let mut experiment = Experiment::read(Document::open(&folder.join(EXPERIMENT))?)?;
    relocate(
        &mut experiment.data,
        folder,
        arguments.data.as_deref().map(|data| Source::new(data, Path::new(""))),
    );
    if matches!(&experiment.data.source, Source::Path(path) if !path.exists()) {
        let cause = format!("the data, {}, cannot be found", experiment.source_name);
        return Err(Error::input(folder.display(), cause, "say where it is with --data"));
    }
    let mut dataset = match experiment.load() {
        Ok(dataset) => dataset,
        Err(error) => return Ok(vec![format!("changed data: it can no longer be read: {error}")]),
    };
    // A lone series is named after its file, which may have been renamed.
    if let [symbol] = Vec::from_iter(manifest.data.keys())[..] {
        dataset.rename_lone_series(symbol);
    }
    let changed = changed_data(&dataset, manifest, &experiment.source_name);
    if !changed.is_empty() {
        return Ok(changed);
    }
    let scratch = tempfile::tempdir().writing(&std::env::temp_dir())?;
    complete(
        &Survey::new(&experiment, &dataset, None)?,
        &Folder::open(scratch.path(), Access::Alone)?,
        Instant::now(),
    )?;
    let recomputed = Manifest::open(scratch.path())?;
    // A PNG's pixels depend on the machine's fonts; its hash was checked, and so is the SVG that it shows.
    let names: BTreeSet<&String> =
        manifest.files.keys().chain(recomputed.files.keys()).filter(|name| !name.ends_with(".png")).collect();
    let fault = |name: &String| {
        let line = || first_difference(&folder.join(name), &scratch.path().join(name));
        match (edited.contains(&name.as_str()), manifest.files.get(name) == recomputed.files.get(name)) {
            (false, true) => None,
            (true, true) => {
                line().map(|line| format!("{name} first differs from its recomputation at line {line}"))
            }
            (_, false) => Some(format!(
                "edited result: {name} and its entry in {MANIFEST} differ from their recomputation{}",
                line().map(|line| format!(", first at line {line}")).unwrap_or_default()
            )),
        }
    };
    Ok(names.into_iter().filter_map(fault).collect())
}

fn changed_data(dataset: &Dataset, manifest: &Manifest, source: &str) -> Vec<String> {
    let found = hash_data(dataset);
    let symbols: BTreeSet<&String> = manifest.data.keys().chain(found.keys()).collect();
    let change = |symbol: &String| match (manifest.data.get(symbol), found.get(symbol)) {
        (before, now) if before == now => None,
        (None, _) => Some(format!("changed data: {source} has the new symbol {symbol}")),
        (_, None) => Some(format!("changed data: {source} no longer has {symbol}")),
        _ => Some(format!(
            "changed data: the dates or values of {symbol} in {source}, or of its inputs, are not those that the run read"
        )),
    };
    symbols.into_iter().filter_map(change).collect()
}

/// The number of the first line that differs; none if a file is missing.
fn first_difference(one: &Path, other: &Path) -> Option<usize> {
    let lines =
        |path| File::open(path).ok().map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok));
    Some(1 + lines(one)?.zip(lines(other)?).take_while(|(one, other)| one == other).count())
}
