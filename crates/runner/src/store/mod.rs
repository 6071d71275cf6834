//! The results folder: its lock, its journal, and files that appear whole or not at all.

mod contents;
mod destination;
mod folder;
mod frames;
mod journal;
mod json;
mod logs;
mod manifest;
mod model;
mod record;
mod table;

pub use self::contents::{Contents, Table, Values};
pub(crate) use self::{
    destination::{Destination, OpenTable},
    folder::{Access, Folder, Staging},
    frames::{is_saved_frame, save_frames, saved_name},
    journal::Journal,
    json::json,
    manifest::{Hashes, MANIFEST, Manifest, PROGRAM_VERSION, hash_data, hash_file},
    model::{MODEL, ModelFile, ModelWriter},
    record::{RUN_RECORD, RunRecord, relocate},
    table::{CsvWriter, TableWriter},
};
