//! `manifest.json`: what a run read and wrote, by SHA-256.

use std::{
    collections::BTreeMap,
    fmt::Write,
    fs::{self, File},
    io,
    path::Path,
};

use features::{Prediction, Rival};
use market::Dataset;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::json::read_versioned;
use crate::{
    error::{AtPath, Error, Result},
    experiment::RIVALS,
};

pub(crate) const MANIFEST: &str = "manifest.json";
pub(crate) const PROGRAM_VERSION: &str = env!("CARGO_PKG_VERSION");
const FORMAT_VERSION: u32 = 1;

/// Names with their hashes.
pub(crate) type Hashes = BTreeMap<String, String>;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format_version: u32,
    pub(crate) program_version: String,
    /// By symbol, and by rival.
    pub(crate) data: Hashes,
    /// By path within the folder, with forward slashes.
    pub(crate) files: Hashes,
}

impl Manifest {
    pub(super) fn new(data: Hashes, files: Hashes) -> Self {
        Self { format_version: FORMAT_VERSION, program_version: PROGRAM_VERSION.into(), data, files }
    }

    pub(crate) fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let manifest: Self =
            read_versioned(&path, &fs::read(&path).reading(&path)?, "manifest", FORMAT_VERSION, |_| ())?;
        // Its files get read and moved, so none may lie outside the folder.
        let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']);
        match manifest.files.keys().find(|name| !name.split('/').all(is_plain)) {
            Some(name) => {
                let cause = format!("the manifest is damaged: \"{name}\" is no file of a results folder");
                Err(Error::input(path.display(), cause, "run the experiment again into another folder"))
            }
            None => Ok(manifest),
        }
    }
}

pub(crate) fn hash_file(path: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

/// Each symbol's hash, and each rival's. It is of what was read, not of the file's bytes, so that saving the same
/// numbers with other line ends or separators does not count as changed data.
pub(crate) fn hash_data(dataset: &Dataset) -> Hashes {
    let hash = |series: &features::Series| {
        let mut text = String::new();
        series.dates.iter().for_each(|date| _ = writeln!(text, "{date}"));
        // Findings reach the report, and some rest on columns that are not loaded, such as high and low.
        // They count by their fields, not by their wording.
        dataset.findings(&series.symbol).iter().for_each(|finding| _ = writeln!(text, "{finding:?}"));
        let columns =
            std::iter::once(&series.values).chain(series.columns.iter().map(|column| &column.values));
        // A NaN's bits vary by platform.
        let bits = |value: &f64| if value.is_nan() { u64::MAX } else { value.to_bits() };
        let numbers: Vec<u8> = columns.flatten().flat_map(|value| bits(value).to_le_bytes()).collect();
        (
            series.symbol.clone(),
            format!("{:x}", Sha256::new().chain_update(text).chain_update(numbers).finalize()),
        )
    };
    let rejected =
        dataset.rejected.iter().map(|bad| (bad.symbol.clone(), format!("{:x}", Sha256::digest("rejected"))));
    let of_rival = |rival: &Rival| {
        let mut hasher = Sha256::new();
        for (symbol, own) in &rival.predictions {
            own.iter().for_each(|Prediction { date, step, value }| {
                hasher.update(format!("{symbol:?} {date} {step} {value:?}\n"))
            });
        }
        (format!("{RIVALS}{}", rival.name), format!("{:x}", hasher.finalize()))
    };
    dataset.series.iter().map(hash).chain(rejected).chain(dataset.rivals.iter().map(of_rival)).collect()
}
