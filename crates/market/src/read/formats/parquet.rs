//! Parquet files, through polars.

use std::error::Error;
use std::io::Cursor;

use polars::prelude::*;

use super::arrow::{is_readable, unread};
use crate::read::error::{Result, catching, refusal};
use crate::read::table::{MOST_COLUMNS, Table};

/// The file is compressed, so its size does not bound its contents.
const MOST_CELLS: usize = 1_000_000_000;

pub(super) fn open(bytes: &[u8]) -> Result<Table> {
    let frame = catching(|| frame(bytes));
    let frame = frame.map_err(|cause| refusal!("cannot read this as Parquet: {cause}", "export it again"))?;
    Ok(Table::of_frame(frame, "Parquet"))
}

fn frame(bytes: &[u8]) -> Result<DataFrame, Box<dyn Error>> {
    use ArrowDataType::*;
    let mut reader = ParquetReader::new(Cursor::new(bytes)).read_parallel(ParallelStrategy::None);
    let (rows, schema) = (reader.num_rows()?, reader.schema()?);
    let types: Vec<&ArrowDataType> = schema.iter_values().map(|field| &field.dtype).collect();
    let is_period = |dtype: &&ArrowDataType| matches!(dtype, Extension(kind) if kind.name == "pandas.period");
    if types.len() > MOST_COLUMNS || rows.saturating_mul(types.len()) > MOST_CELLS {
        return Err(format!("the limits are {MOST_COLUMNS} columns and {MOST_CELLS} cells").into());
    } else if types.iter().any(is_period) && !types.iter().any(|one| matches!(one, Date32 | Timestamp(..))) {
        return Err("its dates are pandas' periods, which need `to_timestamp()` first".into());
    }
    let readable = (0..types.len()).filter(|&at| is_readable(types[at]));
    let read = reader.with_projection(Some(readable.collect())).finish()?;
    let column =
        |name: &PlSmallStr| read.column(name).cloned().unwrap_or_else(|_| unread(name.clone(), rows));
    Ok(DataFrame::new(rows, schema.iter_names().map(column).collect())?)
}
