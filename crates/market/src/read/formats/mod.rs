//! A file of any format to a [`Table`].

mod arrow;
mod blocks;
mod grid;
mod parquet;
mod records;
mod survey;
mod text;
mod workbook;
mod xls;

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

pub use arrow::frame_of_arrow;
use flate2::read::MultiGzDecoder;
pub use text::decode_text;

use super::error::{Result, refusal};
use super::options::{ReadOptions, file_name};
use super::table::Table;
use crate::BUILTINS;

const LARGEST_FILE: u64 = 4 << 30;

/// Tells the format from the contents, as exports often carry the wrong ending.
pub(crate) fn open(bytes: Vec<u8>, options: &ReadOptions) -> Result<Table> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(xls::SIGNATURE) {
        workbook::open(&bytes, options)
    } else if bytes.starts_with(b"PAR1") {
        parquet::open(&bytes)
    } else if bytes.starts_with(b"MATLAB") && bytes.get(10..19) == Some(b" MAT-file") {
        Err(refusal!(
            "this is a MAT-file of MATLAB, not a table",
            "export it there, with writetable(T, 'prices.csv') or writematrix(A, 'prices.csv')"
        ))
    } else {
        text::open(bytes, options)
    }
}

pub(crate) fn open_file(path: &Path, options: &ReadOptions) -> Result<Table> {
    let bytes = load(path).map_err(|error| {
        let help = match error.kind() {
            ErrorKind::FileTooLarge | ErrorKind::OutOfMemory => "split it into a folder of smaller files",
            ErrorKind::NotFound if BUILTINS.contains(&&*file_name(path)) => "write builtin: before its name",
            ErrorKind::NotFound => "check the path; in an experiment it starts from that file's folder",
            _ => "check that you may read it, and that no other program has locked it",
        };
        let path = path.display();
        refusal!("cannot read {path}: {error}", "{help}")
    })?;
    open(bytes, options)
}

fn load(path: &Path) -> io::Result<Vec<u8>> {
    let within_limit = |size: u64| {
        let cause = format!("it is larger than the limit of {} GiB", LARGEST_FILE >> 30);
        if size <= LARGEST_FILE { Ok(size) } else { Err(io::Error::new(ErrorKind::FileTooLarge, cause)) }
    };
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    bytes.try_reserve_exact(within_limit(file.metadata()?.len())? as usize)?;
    // A pipe or a compressed file tells its size only by ending.
    let size = match unpacked(path) == path {
        true => file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?,
        false => MultiGzDecoder::new(file).take(LARGEST_FILE + 1).read_to_end(&mut bytes)?,
    };
    within_limit(size as u64).map(|_| bytes)
}

/// The path without its `.gz`.
pub(crate) fn unpacked(path: &Path) -> PathBuf {
    let is_gzip = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
    if is_gzip { path.with_extension("") } else { path.to_owned() }
}

pub(crate) fn stem(path: &Path) -> String {
    unpacked(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
