//! Tables, written a row at a time.

use std::{
    fmt::Write as _,
    fs::File,
    io::{self, Write},
    path::PathBuf,
};

use market::{Cell, CellKind, ParquetWriter};

use super::folder::Staging;
use crate::{
    error::{AtPath, Result},
    experiment::Format,
};

/// Without it, Excel reads UTF-8 in the system's own encoding.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// CSV in which numbers read back to the same bits, and text stays text in a spreadsheet.
pub(crate) struct CsvWriter<W: Write> {
    csv: csv::Writer<W>,
    digits: String,
}

impl<W: Write> CsvWriter<W> {
    pub(crate) fn new<'a>(out: W, header: impl IntoIterator<Item = &'a str>) -> io::Result<Self> {
        let mut csv = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(out);
        csv.write_record(header).map_err(io_error)?;
        Ok(Self { csv, digits: String::new() })
    }

    pub(crate) fn push(&mut self, row: &[Cell]) -> io::Result<()> {
        for cell in row {
            let written = match cell {
                Cell::Text(text) => self.csv.write_field(report::spreadsheet_text(text).as_bytes()),
                Cell::Number(number) if number.is_finite() => {
                    self.csv.write_field(ryu::Buffer::new().format_finite(*number))
                }
                Cell::Integer(integer) => {
                    self.digits.clear();
                    _ = write!(self.digits, "{integer}");
                    self.csv.write_field(&self.digits)
                }
                Cell::Flag(flag) => self.csv.write_field(if *flag { "true" } else { "false" }),
                Cell::Number(_) | Cell::Empty => self.csv.write_field(""),
            };
            written.map_err(io_error)?;
        }
        self.csv.write_record(None::<&[u8]>).map_err(io_error)
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.csv.flush()
    }
}

/// Keeps the error's kind, by which a closed pipe is known.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}

enum Sink {
    Csv(Box<CsvWriter<File>>),
    Parquet(Box<ParquetWriter>),
}

/// One table of a results folder.
pub(crate) struct TableWriter {
    path: PathBuf,
    sink: Sink,
}

impl TableWriter {
    pub(crate) fn create(
        staging: &mut Staging,
        stem: &str,
        format: Format,
        columns: &[(&str, CellKind)],
    ) -> Result<Self> {
        let path = staging.add(&format!("{stem}.{}", format.name()))?;
        let open = |mut file: File| match format {
            Format::Csv => {
                file.write_all(BYTE_ORDER_MARK)?;
                Ok(Sink::Csv(CsvWriter::new(file, columns.iter().map(|&(name, _)| name))?.into()))
            }
            Format::Parquet => {
                let columns: Vec<_> = columns.iter().map(|&(name, kind)| (name.to_owned(), kind)).collect();
                Ok(Sink::Parquet(ParquetWriter::new(file, &columns)?.into()))
            }
        };
        Ok(Self { sink: File::create(&path).and_then(open).writing(&path)?, path })
    }

    pub(crate) fn push(&mut self, row: &[Cell]) -> Result<()> {
        match &mut self.sink {
            Sink::Csv(csv) => csv.push(row),
            Sink::Parquet(parquet) => parquet.push(row),
        }
        .writing(&self.path)
    }

    pub(crate) fn finish(self) -> Result<()> {
        match self.sink {
            Sink::Csv(csv) => csv.finish(),
            Sink::Parquet(parquet) => parquet.finish(),
        }
        .writing(&self.path)
    }
}
