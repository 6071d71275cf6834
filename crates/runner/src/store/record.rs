//! `run.json`: all that may differ between two runs of one experiment.

use std::{collections::BTreeMap, fs, path::Path};

use market::Source;
use serde::{Deserialize, Serialize};

use super::manifest::PROGRAM_VERSION;
use crate::{
    experiment::{DataSettings, RIVALS},
    terminal::say,
};

pub(crate) const RUN_RECORD: &str = "run.json";

/// Timings, the machine, and where the data was.
#[derive(Serialize)]
pub(crate) struct RunRecord {
    program_version: &'static str,
    machine: BTreeMap<&'static str, &'static str>,
    threads: usize,
    seconds: BTreeMap<&'static str, f64>,
    gap_to_burn: f64,
    #[serde(flatten)]
    paths: Paths,
}

/// Relative to the results folder, so that they hold when it moves together with the data.
#[derive(Default, Serialize, Deserialize)]
struct Paths {
    data: Option<String>,
    /// By name; a rival's has its section before it.
    inputs: BTreeMap<String, String>,
}

impl RunRecord {
    pub(crate) fn new(
        folder: &Path,
        data: &DataSettings,
        seconds: &[(&'static str, f64)],
        gap_to_burn: f64,
    ) -> Self {
        use std::env::consts::{ARCH, OS};
        let inputs = data
            .inputs
            .iter()
            .map(|input| ("", input))
            .chain(data.rivals.iter().map(|rival| (RIVALS, rival)));
        let inputs = inputs.filter_map(|(section, other)| {
            Some((format!("{section}{}", other.name), relative(&other.source, folder)?))
        });
        Self {
            program_version: PROGRAM_VERSION,
            machine: [("os", OS), ("architecture", ARCH), ("simd", bp::Simd::best().name())].into(),
            threads: rayon::current_num_threads(),
            seconds: seconds.iter().copied().collect(),
            gap_to_burn,
            paths: Paths { data: relative(&data.source, folder), inputs: inputs.collect() },
        }
    }
}

fn relative(source: &Source, folder: &Path) -> Option<String> {
    let Source::Path(path) = source else { return None };
    let path = path.canonicalize().ok()?;
    let path = pathdiff::diff_paths(&path, folder.canonicalize().ok()?).unwrap_or(path);
    Some(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

/// Finds the files that stored settings name without their folders: where the run in `folder` found
/// them, or else nearby. With `given` as the main data, other series are first sought beside it.
/// A file that shares its name with another is never sought by name.
pub(crate) fn relocate(data: &mut DataSettings, folder: &Path, given: Option<Source>) {
    // `run.json` is only a hint: it may be left behind when results are shared.
    let record = fs::read(folder.join(RUN_RECORD)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let Paths { data: recorded, inputs } = record.unwrap_or_default();
    let names =
        data.inputs.iter().chain(&data.rivals).map(|other| &other.source).chain([&data.source]).chain(&given);
    let names: Vec<String> = names.map(Source::name).collect();
    let (inputs_names, main_names) = names.split_at(data.inputs.len() + data.rivals.len());
    let find = |source: &mut Source, first: Option<&Path>, recorded: Option<&String>, is_unique: bool| {
        let name = source.name();
        let Source::Path(path) = source else { return };
        let by_name = |folder: &Path| is_unique.then(|| folder.join(&name));
        let recorded = recorded.map(|recorded| folder.join(recorded));
        let candidates = [
            first.and_then(by_name),
            recorded.clone(),
            by_name(folder),
            by_name(&folder.join("..")),
            by_name(Path::new("")),
        ];
        let found = candidates.into_iter().flatten().find(|candidate| candidate.exists());
        // Failing that, a path at which it is missing: the bare name could lead to its namesake.
        *path = found.or(recorded).unwrap_or_else(|| folder.join("inputs").join(name));
    };
    let beside = match &given {
        Some(source @ Source::Path(path)) if relative(source, folder) != recorded => path.parent(),
        _ => None,
    };
    let others = data
        .inputs
        .iter_mut()
        .map(|input| ("", input))
        .chain(data.rivals.iter_mut().map(|rival| (RIVALS, rival)));
    for ((section, other), name) in others.zip(inputs_names).filter(|((_, other), _)| other.is_stored) {
        let key = format!("{section}{}", other.name);
        let is_unique =
            !main_names.contains(name) && inputs_names.iter().filter(|each| *each == name).count() == 1;
        find(&mut other.source, beside, inputs.get(&key), is_unique);
        if let Source::Path(path) = &other.source {
            say(format!("The input {key} is read from {}", path.display()));
        }
    }
    match given {
        Some(given) => data.source = given,
        None => find(&mut data.source, None, recorded.as_ref(), !inputs_names.contains(&main_names[0])),
    }
}
