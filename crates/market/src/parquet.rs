//! Large result tables as Parquet, written a row at a time.

use std::fs::File;
use std::io;

use polars::io::parquet::write::{self, BatchedWriter, ParquetCompression, StatisticsOptions};
use polars::prelude::{Column, DataFrame, DataType, Field, Schema};

/// Bounds memory, and is fixed so that the bytes depend on the rows alone.
const ROWS_PER_GROUP: usize = 1 << 16;

/// One value of a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Text.
    Text(String),
    /// A whole number.
    Integer(i64),
    /// Any number.
    Number(f64),
    /// True or false.
    Flag(bool),
    /// No value, in a column of any kind.
    Empty,
}

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    /// [`Cell::Text`].
    Text,
    /// [`Cell::Integer`].
    Integer,
    /// [`Cell::Number`], or a [`Cell::Integer`] to convert.
    Number,
    /// [`Cell::Flag`].
    Flag,
}

impl CellKind {
    fn data_type(self) -> DataType {
        match self {
            Self::Text => DataType::String,
            Self::Integer => DataType::Int64,
            Self::Number => DataType::Float64,
            Self::Flag => DataType::Boolean,
        }
    }

    fn holds(self, cell: &Cell) -> bool {
        matches!(
            (self, cell),
            (_, Cell::Empty)
                | (Self::Text, Cell::Text(_))
                | (Self::Integer | Self::Number, Cell::Integer(_))
                | (Self::Number, Cell::Number(_))
                | (Self::Flag, Cell::Flag(_))
        )
    }

    fn column(self, name: &str, cells: &[Cell]) -> Column {
        fn pick<'a, T>(cells: &'a [Cell], value: impl Fn(&'a Cell) -> Option<T>) -> Vec<Option<T>> {
            cells.iter().map(value).collect()
        }
        let name = name.into();
        match self {
            Self::Text => Column::new(
                name,
                pick(cells, |cell| if let Cell::Text(text) = cell { Some(text.as_str()) } else { None }),
            ),
            Self::Integer => Column::new(
                name,
                pick(cells, |cell| if let Cell::Integer(integer) = cell { Some(*integer) } else { None }),
            ),
            Self::Flag => Column::new(
                name,
                pick(cells, |cell| if let Cell::Flag(flag) = cell { Some(*flag) } else { None }),
            ),
            Self::Number => Column::new(
                name,
                pick(cells, |cell| match *cell {
                    // The sign and payload of a computed NaN vary by processor.
                    Cell::Number(number) => Some(if number.is_nan() { f64::NAN } else { number }),
                    Cell::Integer(integer) => Some(integer as f64),
                    _ => None,
                }),
            ),
        }
    }
}

fn batched(file: File, schema: &Schema) -> io::Result<BatchedWriter<File>> {
    // Statistics are left out because the minimum of 0 and -0 depends on the order of comparison.
    write::ParquetWriter::new(file)
        .with_compression(ParquetCompression::Snappy)
        .with_statistics(StatisticsOptions::empty())
        .set_parallel(false)
        .batched(schema)
        .map_err(io::Error::other)
}

/// Writes a whole frame. The bytes do not depend on how its columns are cut into chunks.
pub fn write_parquet(file: File, frame: &DataFrame) -> io::Result<()> {
    let mut writer = batched(file, frame.schema())?;
    for first in (0..frame.height()).step_by(ROWS_PER_GROUP) {
        let mut group = frame.slice(first as i64, ROWS_PER_GROUP);
        writer.write_batch(group.rechunk_mut()).map_err(io::Error::other)?;
    }
    writer.finish().map(drop).map_err(io::Error::other)
}

/// Writes the same bytes for the same rows on any machine. The file is whole only after
/// [`finish`](Self::finish).
pub struct ParquetWriter {
    writer: BatchedWriter<File>,
    columns: Vec<(String, CellKind)>,
    waiting: Vec<Vec<Cell>>,
}

impl ParquetWriter {
    /// Starts a table of at least one column. Names must differ.
    pub fn new(file: File, columns: &[(String, CellKind)]) -> io::Result<Self> {
        let schema: Schema =
            columns.iter().map(|(name, kind)| Field::new(name.into(), kind.data_type())).collect();
        if columns.is_empty() || schema.len() != columns.len() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "a table needs distinct column names"));
        }
        let writer = batched(file, &schema)?;
        Ok(Self { writer, columns: columns.to_vec(), waiting: vec![Vec::new(); columns.len()] })
    }

    /// Adds a row, which must have one cell of the right kind for each column.
    pub fn push(&mut self, row: &[Cell]) -> io::Result<()> {
        let fits = self.columns.iter().zip(row).all(|((_, kind), cell)| kind.holds(cell));
        if !fits || row.len() != self.columns.len() {
            let cause = format!("the row {row:?} does not fit the columns {:?}", self.columns);
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        for (cells, cell) in self.waiting.iter_mut().zip(row) {
            cells.push(cell.clone());
        }
        if self.waiting[0].len() == ROWS_PER_GROUP { self.write_group() } else { Ok(()) }
    }

    /// Writes the remaining rows and the footer.
    pub fn finish(mut self) -> io::Result<()> {
        self.write_group()?;
        self.writer.finish().map(drop).map_err(io::Error::other)
    }

    fn write_group(&mut self) -> io::Result<()> {
        let columns = self.columns.iter().zip(&self.waiting);
        let columns = columns.map(|((name, kind), cells)| kind.column(name, cells)).collect();
        let frame = DataFrame::new(self.waiting[0].len(), columns).map_err(io::Error::other)?;
        self.waiting.iter_mut().for_each(Vec::clear);
        self.writer.write_batch(&frame).map_err(io::Error::other)
    }
}
