//! A folder of files as one dataset.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use super::error::{ReadError, Result, listed};
use super::names::key;
use super::source::file_name;
use super::{ReadOptions, Reading, Rejected, read_file, stem, unpacked};

const ENDINGS: [&str; 11] =
    ["csv", "tsv", "tab", "txt", "dat", "xlsx", "xlsm", "xls", "ods", "parquet", "pq"];

pub(super) fn read(folder: &Path, options: &ReadOptions) -> Result<Reading> {
    let refuse = |cause: String, help: String| ReadError::new(cause, help).in_file(&file_name(folder));
    let (files, others): (Vec<_>, Vec<_>) = entries(folder)
        .map_err(|error| refuse(format!("cannot list the folder: {error}"), "check its permissions".into()))?
        .into_iter()
        .partition(|path| is_table(path));
    if files.is_empty() {
        let help = format!("put files that end in one of {} directly in it", listed(ENDINGS));
        return Err(refuse("the folder holds no data files".into(), help));
    }
    let mut whole = Reading::default();
    let mut homes: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for path in &files {
        match read_file(path, options) {
            Ok(part) => {
                let rejected = part.dataset.rejected.iter().map(|rejected| &rejected.symbol);
                for symbol in part.dataset.series.iter().map(|series| &series.symbol).chain(rejected) {
                    homes.entry(symbol.clone()).or_default().push(file_name(path));
                }
                absorb(&mut whole, part, options);
            }
            Err(error) if options.wants(&stem(path)) => {
                whole.dataset.rejected.push(Rejected { symbol: stem(path), error });
            }
            Err(_) => {}
        }
    }
    let dataset = &mut whole.dataset;
    homes.retain(|_, files| files.len() > 1);
    dataset.series.retain(|series| !homes.contains_key(&series.symbol));
    dataset.rejected.retain(|rejected| !homes.contains_key(&rejected.symbol));
    for (symbol, files) in homes {
        dataset.findings.remove(&symbol);
        let cause = format!("{symbol} is in several files: {}", listed(files));
        let error = refuse(cause, "keep one of them, or put their rows in one file".into());
        dataset.rejected.push(Rejected { symbol, error });
    }
    dataset.choices.extend(others.iter().map(|path| ("not read", file_name(path))));
    let mut seen = BTreeSet::new();
    dataset.choices.retain(|choice| seen.insert(choice.clone()));
    let topics: Vec<&str> = dataset.choices.iter().map(|(topic, _)| *topic).collect();
    dataset.choices.sort_by_cached_key(|(topic, _)| topics.iter().position(|first| first == topic));
    Ok(whole)
}

/// In a fixed order, and without hidden files or Excel's lock files.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths: Vec<PathBuf> =
        folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    paths.retain(|path| !file_name(path).starts_with(['.', '~']));
    paths.sort_by_cached_key(|path| file_name(path));
    Ok(paths)
}

fn is_table(path: &Path) -> bool {
    path.is_file()
        && unpacked(path)
            .extension()
            .is_some_and(|end| ENDINGS.iter().any(|one| end.eq_ignore_ascii_case(one)))
}

fn absorb(whole: &mut Reading, part: Reading, options: &ReadOptions) {
    let (dataset, more) = (&mut whole.dataset, part.dataset);
    if dataset.series.is_empty() {
        dataset.column = more.column;
    } else if !more.series.is_empty() && key(&more.column) != key(&dataset.column) {
        dataset.column = options.column.clone().unwrap_or_else(|| "value".to_owned());
    }
    dataset.series.extend(more.series);
    dataset.rejected.extend(more.rejected);
    dataset.findings.extend(more.findings);
    dataset.choices.extend(more.choices);
    whole.passed_over.extend(part.passed_over);
}
