//! A folder as one dataset: its files side by side, or the parts of one table.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use super::dataset::{Reading, Rejected};
use super::error::{Result, listed, no_rows, refusal};
use super::formats::{open_file, stem, unpacked};
use super::frame::interpret;
use super::notation::{is_in, key};
use super::options::{ReadOptions, file_name};
use super::parallel;
use super::table::Table;

const ENDINGS: &str = "csv tsv tab txt dat xlsx xlsm xls ods parquet pq";

pub(crate) fn read(folder: &Path, options: &ReadOptions) -> Result<Reading> {
    let unlisted = |error| refusal!("cannot list the folder: {error}", "check its permissions");
    let ending =
        |path: &Path| unpacked(path).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let paths = entries(folder, 0).map_err(unlisted)?.into_iter();
    let (files, others): (Vec<_>, Vec<_>) = paths.partition(|it| it.is_file() && is_in(ENDINGS, &ending(it)));
    // Spark, Dask and Arrow write part-0, part.1 and so on.
    let is_part = |path: &PathBuf| matches!(stem(path).get(..5), Some("part-" | "part."));
    let is_partitioned = files.iter().all(|path| is_part(path) || path.parent() != Some(folder));
    let mut whole = if files.is_empty() {
        return Err(refusal!("the folder holds no data files", "put in files that end in one of: {ENDINGS}"));
    } else if is_partitioned || folder.join("_SUCCESS").exists() {
        let name = file_name(folder);
        interpret(stack(folder, &files, options)?, &name, &stem(Path::new(&name)), options)?
    } else {
        side_by_side(folder, files, options)
    };
    whole.dataset.choices.extend(others.iter().map(|path| ("not read", file_name(path))));
    Ok(whole)
}

/// With those in Hive's partitions, such as `year=2024`, and without hidden files, Excel's lock files or
/// Spark's marker. Short names come first, so that 2 comes before 10.
fn entries(folder: &Path, depth: usize) -> io::Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| !file_name(path).starts_with(['.', '~']) && file_name(path) != "_SUCCESS");
    paths.sort_by_cached_key(|path| (file_name(path).len(), file_name(path)));
    let is_partition = |path: &Path| depth < 10 && file_name(path).contains('=') && path.is_dir();
    let within = |path: PathBuf| if is_partition(&path) { entries(&path, depth + 1) } else { Ok(vec![path]) };
    Ok(paths.into_iter().map(within).collect::<io::Result<Vec<_>>>()?.concat())
}

/// The parts one below the other, with a column for each key of their partitions.
fn stack(folder: &Path, files: &[PathBuf], options: &ReadOptions) -> Result<Table> {
    let mut whole: Option<Table> = None;
    for path in files {
        let steps =
            Vec::from_iter(path.strip_prefix(folder).unwrap_or(path).iter().map(OsStr::to_string_lossy));
        let name = steps.join("/");
        let mut part = match open_file(path, options) {
            Err(error) if error == no_rows() => continue,
            part => part.map_err(|error| error.in_file(&name))?,
        };
        part.origin.files.push((0, name.clone()));
        for (key, value) in steps[..steps.len() - 1].iter().filter_map(|step| step.split_once('=')) {
            let value = percent_encoding::percent_decode_str(value).decode_utf8_lossy();
            part.add_constant(key, &value.replace("__HIVE_DEFAULT_PARTITION__", ""))?;
        }
        match &mut whole {
            Some(whole) => whole.append(part, 0).map_err(|error| error.in_file(&name))?,
            None => whole = Some(part),
        }
    }
    whole.ok_or_else(no_rows)
}

fn side_by_side(folder: &Path, files: Vec<PathBuf>, options: &ReadOptions) -> Reading {
    let bytes = files.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len() as usize).sum();
    let readings = parallel::map(files, bytes, |path| {
        let (name, stem) = (file_name(&path), stem(&path));
        let reading = open_file(&path, options).and_then(|table| interpret(table, &name, &stem, options));
        (reading.map_err(|error| error.in_file(&name)), name, stem)
    });
    let (mut whole, mut homes) = (Reading::default(), BTreeMap::<String, Vec<String>>::new());
    let dataset = &mut whole.dataset;
    for (reading, name, symbol) in readings {
        let error = reading.as_ref().err().filter(|_| options.wants(&symbol)).cloned();
        dataset.rejected.extend(error.map(|error| Rejected { symbol, error }));
        let Ok(Reading { dataset: more, passed_over, lacking }) = reading else { continue };
        more.symbols().for_each(|symbol| homes.entry(symbol.clone()).or_default().push(name.clone()));
        if dataset.series.is_empty() {
            dataset.column = more.column;
        } else if !more.series.is_empty() && key(&more.column) != key(&dataset.column) {
            dataset.column = options.column.clone().unwrap_or_else(|| "value".to_owned());
        }
        dataset.series.extend(more.series);
        dataset.rejected.extend(more.rejected);
        dataset.findings.extend(more.findings);
        dataset.choices.extend(more.choices);
        more.headers.into_iter().for_each(|(name, header)| dataset.add_headers(&name, [header]));
        whole.passed_over.extend(passed_over);
        whole.lacking.extend(lacking);
    }
    homes.retain(|_, files| files.len() > 1);
    dataset.series.retain(|series| !homes.contains_key(&series.symbol));
    dataset.rejected.retain(|rejected| !homes.contains_key(&rejected.symbol));
    for (symbol, files) in homes {
        dataset.findings.remove(&symbol);
        let files = listed(files);
        let error = refusal!("{symbol} is in several files: {files}", "keep one, or merge them");
        dataset.rejected.push(Rejected { symbol, error: error.in_file(&file_name(folder)) });
    }
    let mut seen = BTreeSet::new();
    dataset.choices.retain(|choice| seen.insert(choice.clone()));
    let topics: Vec<&str> = dataset.choices.iter().map(|(topic, _)| *topic).collect();
    dataset.choices.sort_by_cached_key(|(topic, _)| topics.iter().position(|first| first == topic));
    whole
}
