//! Arrow's columns as a DataFrame.

use std::collections::BTreeSet;

use polars::prelude::{ArrowDataType, Column, DataFrame, DataType, PlSmallStr, PolarsResult, Series};
use polars_arrow::array::ArrayRef;

use crate::read::error::{Result, catching, quoted, refusal};
use crate::read::table::MOST_COLUMNS;

/// A frame of these named columns, each in chunks of one type. They are taken as those of a Parquet file are, and
/// `name` appears in messages.
pub fn frame_of_arrow(name: &str, columns: Vec<(String, Vec<ArrayRef>)>) -> Result<DataFrame> {
    let mut seen = BTreeSet::new();
    if let Some((twice, _)) = columns.iter().find(|(label, _)| !seen.insert(label)) {
        let twice = quoted(twice);
        return Err(refusal!("two columns are named {twice}", "rename one, or leave it out").in_file(name));
    } else if columns.len() > MOST_COLUMNS {
        return Err(
            refusal!("there are over {MOST_COLUMNS} columns", "give a row for each date").in_file(name)
        );
    }
    let frame = catching(|| {
        let columns = columns.into_iter().map(|(label, chunks)| column(label.into(), chunks));
        let columns = columns.collect::<PolarsResult<Vec<_>>>()?;
        Ok(DataFrame::new(columns.first().map_or(0, Column::len), columns)?)
    });
    frame.map_err(|cause| {
        refusal!("cannot read this table: {cause}", "give dates, numbers and text").in_file(name)
    })
}

fn column(name: PlSmallStr, chunks: Vec<ArrayRef>) -> PolarsResult<Column> {
    if !chunks.first().is_some_and(|chunk| is_readable(chunk.dtype())) {
        return Ok(unread(name, chunks.iter().map(|chunk| chunk.len()).sum()));
    }
    let series = Series::from_arrow_chunks(name, chunks)?;
    // Categories belong to the process, and so would not be saved the same each time.
    let is_coded = series.dtype().is_categorical() || series.dtype().is_enum();
    Ok(if is_coded { series.cast(&DataType::String)? } else { series }.into())
}

/// polars is built without the other types. They do no harm in a column that is not used.
pub(super) fn is_readable(dtype: &ArrowDataType) -> bool {
    use ArrowDataType::*;
    match dtype {
        Float16 | UInt128 | Duration(_) | Interval(_) | Decimal256(..) | Extension(_) => false,
        other => !other.is_nested() || matches!(other, Dictionary(..)),
    }
}

pub(super) fn unread(name: PlSmallStr, rows: usize) -> Column {
    Column::new_scalar(name, PlSmallStr::from("<nested or unknown type>").into(), rows)
}
