//! `run.json`: all that may differ between two runs of one experiment.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use market::Source;
use serde::{Deserialize, Serialize};

use super::PROGRAM_VERSION;
use crate::experiment::DataSettings;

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
            .filter_map(|other| Some((other.name.clone(), relative(&other.source, folder)?)));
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
pub(crate) fn relocate(data: &mut DataSettings, folder: &Path, given: Option<Source>) {
    // `run.json` is only a hint: it may be left behind when results are shared.
    let record = fs::read(folder.join(RUN_RECORD)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let Paths { data: recorded, inputs } = record.unwrap_or_default();
    let find = |source: &mut Source, first: Option<&Path>, recorded: Option<&String>| {
        let name = source.name();
        let Source::Path(path) = source else { return };
        let known = first
            .map(|beside| beside.join(&name))
            .into_iter()
            .chain(recorded.map(|recorded| folder.join(recorded)));
        let nearby = [folder.join(&name), folder.join("..").join(&name), PathBuf::from(&name)];
        *path = known.chain(nearby).find(|candidate| candidate.exists()).unwrap_or_else(|| path.clone());
    };
    let beside = match &given {
        Some(source @ Source::Path(path)) if relative(source, folder) != recorded => path.parent(),
        _ => None,
    };
    for other in data.inputs.iter_mut().filter(|other| other.is_stored) {
        find(&mut other.source, beside, inputs.get(&other.name));
    }
    match given {
        Some(given) => data.source = given,
        None => find(&mut data.source, None, recorded.as_ref()),
    }
}
