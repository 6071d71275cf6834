//! Where results go as they are made: to a folder, to memory, or to both.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::PathBuf,
};

use market::{Cell, CellKind};

use super::{
    contents::{Contents, Table},
    folder::Staging,
    table::TableWriter,
};
use crate::{
    error::{AtPath, Result},
    experiment::Format,
};

pub(crate) struct Destination<'a> {
    pub(crate) staging: Option<&'a mut Staging>,
    pub(crate) memory: Option<&'a mut Contents>,
}

/// A file that is written piece by piece.
pub(crate) struct OpenFile {
    name: String,
    file: Option<(BufWriter<File>, PathBuf)>,
    bytes: Option<Vec<u8>>,
}

/// A table that is written row by row.
pub(crate) struct OpenTable {
    stem: String,
    file: Option<TableWriter>,
    table: Option<Table>,
}

impl Destination<'_> {
    pub(crate) fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut file = self.file(name)?;
        file.push(bytes)?;
        file.finish(self)
    }

    pub(crate) fn file(&mut self, name: &str) -> Result<OpenFile> {
        let create = |staging: &mut Staging| -> Result<_> {
            let path = staging.add(name)?;
            Ok((BufWriter::new(File::create(&path).writing(&path)?), path))
        };
        let file = self.staging.as_deref_mut().map(create).transpose()?;
        Ok(OpenFile { name: name.to_owned(), file, bytes: self.memory.is_some().then(Vec::new) })
    }

    pub(crate) fn table(
        &mut self,
        stem: &str,
        format: Format,
        columns: &[(&str, CellKind)],
    ) -> Result<OpenTable> {
        let create = |staging| TableWriter::create(staging, stem, format, columns);
        let file = self.staging.as_deref_mut().map(create).transpose()?;
        Ok(OpenTable {
            stem: stem.to_owned(),
            file,
            table: self.memory.is_some().then(|| Table::new(columns)),
        })
    }
}

impl OpenFile {
    pub(crate) fn push(&mut self, piece: &[u8]) -> Result<()> {
        self.bytes.iter_mut().for_each(|bytes| bytes.extend_from_slice(piece));
        self.file.iter_mut().try_for_each(|(file, path)| file.write_all(piece).writing(path))
    }

    pub(crate) fn finish(self, destination: &mut Destination) -> Result<()> {
        if let (Some(bytes), Some(memory)) = (self.bytes, &mut destination.memory) {
            memory.files.insert(self.name, bytes);
        }
        self.file.map_or(Ok(()), |(mut file, path)| file.flush().writing(&path))
    }
}

impl OpenTable {
    pub(crate) fn push(&mut self, row: &[Cell]) -> Result<()> {
        self.table.iter_mut().for_each(|table| table.push(row));
        self.file.iter_mut().try_for_each(|file| file.push(row))
    }

    pub(crate) fn finish(self, destination: &mut Destination) -> Result<()> {
        if let (Some(table), Some(memory)) = (self.table, &mut destination.memory) {
            memory.tables.insert(self.stem, table);
        }
        self.file.map_or(Ok(()), TableWriter::finish)
    }
}
