//! The results folder: its lock, its journal, and files that appear whole or not at all.

mod folder;
mod journal;
mod json;
mod logs;
mod manifest;
mod model;
mod record;
mod table;

pub(crate) use self::{
    folder::{Access, Folder, Staging},
    journal::Journal,
    json::json,
    manifest::{Hashes, MANIFEST, Manifest, PROGRAM_VERSION, hash_data, hash_file},
    model::{MODEL, ModelFile, ModelWriter},
    record::{RUN_RECORD, RunRecord, relocate},
    table::{CsvWriter, TableWriter},
};
