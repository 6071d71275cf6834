//! Price files as people have them, to series.
//!
//! A file becomes a `table` of cells, whatever its format. From the table's first rows, `survey` finds
//! the header, `layout` names the columns, and `plan` settles which to read, with `calendar` for the
//! dates and `track` for each series. Then `collect` makes one pass over all rows, and `assemble` sorts
//! and checks each symbol's share.

mod assemble;
mod calendar;
mod collect;
mod columnar;
mod columns;
mod dataset;
mod date_columns;
mod dates;
mod delimited;
mod error;
mod findings;
mod folder;
mod join;
mod layout;
mod names;
mod numbers;
mod plan;
mod records;
mod redate;
mod source;
mod survey;
mod table;
mod track;
mod workbook;
mod xls;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

pub use dataset::{Dataset, Rejected};
pub use delimited::decode_text;
pub use error::ReadError;
pub use findings::{Finding, Omission};
pub use join::{Known, join};
pub use source::{ReadOptions, Source};

use crate::builtin;
use error::{Result, listed, setting, suggestion};
use table::Table;

const LARGEST_FILE: u64 = 4 << 30;

/// Reads a bundled series, a file or a folder.
///
/// ```
/// use market::{ReadOptions, Source, read};
///
/// let dataset = read(&Source::Builtin("sunspots".into()), &ReadOptions::default())?;
/// assert_eq!(dataset.series[0].values[..3], [5.0, 11.0, 16.0]);
/// # Ok::<(), market::ReadError>(())
/// ```
pub fn read(source: &Source, options: &ReadOptions) -> Result<Dataset> {
    let name = source.name();
    let reading = match source {
        Source::Path(path) if path.is_dir() => folder::read(path, options),
        Source::Path(path) => read_file(path, options),
        Source::Builtin(builtin) => {
            let text = builtin::csv(builtin).ok_or_else(|| {
                let help = suggestion(builtin, builtin::BUILTINS) + "there are " + &listed(builtin::BUILTINS);
                ReadError::new("no such series is built in", help).in_file(&name)
            })?;
            read_table(text.into_owned().into_bytes(), &name, builtin, options)
        }
    };
    finish(reading?, name, options)
}

/// Reads the contents of a file. Its `name` appears in messages and gives a lone series its symbol.
pub fn read_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Dataset> {
    let reading = read_table(bytes.to_vec(), name, &stem(Path::new(name)), options)?;
    finish(reading, name.to_owned(), options)
}

fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"))
}

/// The path without its `.gz`.
fn unpacked(path: &Path) -> PathBuf {
    if is_gzip(path) { path.with_extension("") } else { path.to_owned() }
}

fn stem(path: &Path) -> String {
    unpacked(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A dataset that may yet be empty, with the symbols that the options passed over.
#[derive(Default)]
struct Reading {
    dataset: Dataset,
    passed_over: Vec<String>,
}

fn read_file(path: &Path, options: &ReadOptions) -> Result<Reading> {
    let name = source::file_name(path);
    let bytes = load(path).map_err(|error| {
        let help = match error.kind() {
            io::ErrorKind::FileTooLarge | io::ErrorKind::OutOfMemory => {
                "split it into a folder of smaller files"
            }
            io::ErrorKind::NotFound if builtin::BUILTINS.contains(&name.as_str()) => {
                "for the bundled series, write builtin: before its name"
            }
            io::ErrorKind::NotFound => "check the path; in an experiment it starts from that file's folder",
            _ => "check that you may read it, and that no other program has locked it",
        };
        ReadError::new(format!("cannot read {}: {error}", path.display()), help).in_file(&name)
    })?;
    read_table(bytes, &name, &stem(path), options)
}

fn load(path: &Path) -> io::Result<Vec<u8>> {
    let within_limit = |size: u64| {
        let cause = format!("it is larger than the limit of {} GiB", LARGEST_FILE >> 30);
        if size <= LARGEST_FILE { Ok(size) } else { Err(io::Error::new(io::ErrorKind::FileTooLarge, cause)) }
    };
    let file = File::open(path)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(within_limit(file.metadata()?.len())? as usize)?;
    let contents: Box<dyn Read> =
        if is_gzip(path) { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    // A pipe or a compressed file tells its size only by ending.
    within_limit(contents.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

fn read_table(bytes: Vec<u8>, name: &str, stem: &str, options: &ReadOptions) -> Result<Reading> {
    let collect = || {
        let table = open(bytes, options)?;
        let plan = plan::Plan::new(&*table, options)?;
        Ok((collect::collect(&*table, &plan, options)?, plan))
    };
    let (collected, plan) = collect().map_err(|error: ReadError| error.in_file(name))?;
    Ok(assemble::assemble(collected, &plan, name, stem, options))
}

/// Tells the format from the contents, as exports often carry the wrong ending.
fn open(bytes: Vec<u8>, options: &ReadOptions) -> Result<Box<dyn Table>> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(xls::SIGNATURE) {
        Ok(Box::new(workbook::open(&bytes, options)?))
    } else if bytes.starts_with(b"PAR1") {
        Ok(Box::new(columnar::Parquet::open(bytes)?))
    } else {
        Ok(Box::new(delimited::Delimited::open(bytes, options)?))
    }
}

fn finish(reading: Reading, name: String, options: &ReadOptions) -> Result<Dataset> {
    let Reading { mut dataset, mut passed_over } = reading;
    dataset.series.sort_by(|a, b| a.symbol.cmp(&b.symbol));
    dataset.rejected.sort_by(|a, b| a.symbol.cmp(&b.symbol));
    let rejected = dataset.rejected.iter().map(|rejected| &rejected.symbol);
    let found: Vec<&String> = dataset.series.iter().map(|series| &series.symbol).chain(rejected).collect();
    let is_found = |wanted: &&String| found.iter().any(|symbol| symbol.eq_ignore_ascii_case(wanted));
    if let Some(absent) = options.symbols.iter().find(|wanted| !is_found(wanted)) {
        passed_over.extend(found.into_iter().cloned());
        passed_over.sort();
        let nearest = suggestion(absent, passed_over.iter().map(String::as_str));
        let help = format!("{nearest}set {} to some of {}", setting("symbols"), listed(&passed_over));
        return Err(ReadError::new(format!("there is no symbol {absent:?}"), help).in_file(&name));
    }
    if dataset.series.is_empty() {
        let first = dataset.rejected.into_iter().next();
        return Err(first.map_or_else(|| survey::no_rows().in_file(&name), |rejected| rejected.error));
    }
    Ok(Dataset { name, ..dataset })
}

impl ReadOptions {
    fn wants(&self, symbol: &str) -> bool {
        self.symbols.is_empty() || self.symbols.iter().any(|wanted| wanted.eq_ignore_ascii_case(symbol))
    }
}
