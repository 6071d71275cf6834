//! `bpcast verify`: do these results follow from this data and this experiment?

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    time::Instant,
};

use market::{Dataset, Source};
use words::counted;

use crate::{
    error::{AtPath, Error, Result},
    experiment::{Document, Experiment, RIVALS},
    options::Threads,
    pipeline::complete,
    progress::RunProgress,
    results::EXPERIMENT,
    store::{
        Access, Folder, MANIFEST, Manifest, PROGRAM_VERSION, hash_data, hash_file, is_saved_frame, relocate,
    },
    survey::Survey,
    terminal::print,
};

/// Their folders are known to open here, but only they can recompute them.
const EARLIER_RELEASES: [&str; 1] = ["0.1.0"];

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
    let mut faults = mismatches(folder, &manifest);
    let (version, files) = (&manifest.program_version, counted(manifest.files.len(), "file"));
    if EARLIER_RELEASES.contains(&version.as_str()) {
        if faults.is_empty() {
            return print(format!(
                "Intact: all {files} match {MANIFEST}. They were not recomputed: that takes bpcast {version}, which made them, and this is {PROGRAM_VERSION}."
            ));
        }
    } else if version != PROGRAM_VERSION {
        let fault = format!(
            "another program version: bpcast {version} made these results, and this is {PROGRAM_VERSION}"
        );
        faults.insert(String::new(), fault);
    } else if !faults.contains_key(EXPERIMENT) {
        arguments.threads.start()?;
        faults.extend(recompute(&arguments, &manifest)?);
    }
    let faults: Vec<String> = faults.into_values().collect();
    if faults.is_empty() {
        return print(format!(
            "Verified: the values read are unchanged, and recomputing gives the same bytes in all {files}."
        ));
    }
    print(faults.join("\n"))?;
    let help = "restore what is named above, or run the experiment again for fresh results";
    Err(Error::check(folder.display(), format!("not verified: {}", faults[0]), help))
}

/// What is wrong, by the name of the file at fault; the name is empty for the data or the program.
type Faults = BTreeMap<String, String>;

/// The files that are not as the manifest records them.
fn mismatches(folder: &Path, manifest: &Manifest) -> Faults {
    let fault = |(name, recorded): (&String, &String)| match hash_file(&folder.join(name)) {
        Ok(found) if found == *recorded => None,
        Ok(_) => Some((name.clone(), format!("edited result: {name} does not match its hash in {MANIFEST}"))),
        Err(_) => Some((name.clone(), format!("missing result: {name}"))),
    };
    manifest.files.iter().filter_map(fault).collect()
}

/// The faults that show when the experiment is run again. They say more than a mismatch alone can.
fn recompute(arguments: &Arguments, manifest: &Manifest) -> Result<Faults> {
    let folder = &arguments.folder;
    let mut experiment = Experiment::read(Document::open(&folder.join(EXPERIMENT))?)?;
    // PNGs are not compared, so they are not drawn, and no fonts are needed.
    experiment.png = false;
    relocate(
        &mut experiment.data,
        folder,
        arguments.data.as_deref().map(|data| Source::new(data, Path::new(""))),
    );
    if matches!(&experiment.data.source, Source::Path(path) if !path.exists()) {
        let cause = format!(
            "the data, {}, cannot be found",
            arguments.data.as_ref().unwrap_or(&experiment.source_name)
        );
        return Err(Error::input(folder.display(), cause, "say where it is with --data"));
    }
    let mut dataset = match experiment.load() {
        Ok(dataset) => dataset,
        Err(error) => {
            return Ok([(
                String::new(),
                format!("changed data: {} can no longer be read: {}", error.place(), error.cause()),
            )]
            .into());
        }
    };
    // A lone series is named after its file, which may have been renamed.
    if let [symbol] = Vec::from_iter(manifest.data.keys().filter(|name| !name.starts_with(RIVALS)))[..] {
        dataset.rename_lone_series(symbol);
    }
    let changed = changed_data(&dataset, manifest, &experiment.source_name);
    if !changed.is_empty() {
        return Ok([(String::new(), changed.join("\n"))].into());
    }
    let scratch = tempfile::tempdir().writing(&std::env::temp_dir())?;
    let (survey, plan) = Survey::new(&experiment, &dataset)?;
    let progress = RunProgress::new(experiment.design.grid(), plan.work(None));
    complete(
        &survey,
        plan,
        progress,
        Some(&Folder::open(scratch.path(), Access::Alone)?),
        None,
        Instant::now(),
    )?;
    let recomputed = Manifest::open(scratch.path())?;
    // A PNG's pixels depend on the machine's fonts; its hash was checked, and so is the SVG that it shows.
    let names: BTreeSet<&String> = manifest
        .files
        .keys()
        .chain(recomputed.files.keys())
        .filter(|name| !name.ends_with(".png") && !is_saved_frame(name))
        .collect();
    let fault = |name: &String| {
        let (found, expected) = (hash_file(&folder.join(name)).ok(), recomputed.files.get(name));
        let fault = match (found.as_ref() == expected, manifest.files.get(name) == expected) {
            (true, true) => return None,
            (true, false) => {
                format!("edited result: {MANIFEST} has a wrong entry for {name}, which is itself intact")
            }
            (false, _) => match first_difference(&folder.join(name), &scratch.path().join(name)) {
                Some(line) => {
                    format!("edited result: {name} differs from its recomputation, first at line {line}")
                }
                None if found.is_none() => format!("missing result: {name}"),
                None => format!("edited result: recomputing gives no {name}"),
            },
        };
        Some((name.clone(), fault))
    };
    Ok(names.into_iter().filter_map(fault).collect())
}

fn changed_data(dataset: &Dataset, manifest: &Manifest, source: &str) -> Vec<String> {
    let found = hash_data(dataset);
    let symbols: BTreeSet<&String> = manifest.data.keys().chain(found.keys()).collect();
    let change = |symbol: &String| match (manifest.data.get(symbol), found.get(symbol)) {
        (before, now) if before == now => None,
        _ if let Some(rival) = symbol.strip_prefix(RIVALS) => Some(format!(
            "changed data: the forecasts of the rival {rival} are not those that {MANIFEST} records"
        )),
        (None, _) => Some(format!("changed data: {source} has the new symbol {symbol}")),
        (_, None) => Some(format!("changed data: {source} no longer has {symbol}")),
        _ => Some(format!(
            "changed data: the dates or values of {symbol} in {source}, or of its inputs, are not those that {MANIFEST} records"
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
