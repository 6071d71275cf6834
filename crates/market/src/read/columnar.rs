//! Parquet files, through polars. A row's number stands for its line.

use std::error::Error;
use std::io::Cursor;

use chrono::DateTime;
use chrono_tz::Tz;
use polars::prelude::{ArrowDataType, Column, DataType, ParquetReader, PolarsResult, SerReader, TimeUnit};

use super::error::{ReadError, Result, catching};
use super::table::{Field, HeadRow, MOST_COLUMNS, Row, Table, Visit, Width, head_of, trimmed};

/// The file is compressed, so its size does not bound its contents.
const MOST_CELLS: usize = 1_000_000_000;
const CELLS_PER_PIECE: usize = 4_000_000;

pub(super) struct Parquet {
    bytes: Vec<u8>,
    rows: usize,
    types: Vec<ArrowDataType>,
    head: Vec<HeadRow>,
}

enum Values {
    Numbers(Vec<f64>),
    /// One after another, and where each ends.
    Texts(String, Vec<usize>),
}

fn guarded<T>(read: impl FnOnce() -> Result<T, Box<dyn Error>>) -> Result<T> {
    catching(read).map_err(|cause| {
        ReadError::new(format!("cannot read this as Parquet: {cause}"), "export it again, or as CSV")
    })
}

impl Parquet {
    pub(super) fn open(bytes: Vec<u8>) -> Result<Self> {
        let (rows, schema) = guarded(|| {
            let mut reader = ParquetReader::new(Cursor::new(&bytes));
            let (rows, schema) = (reader.num_rows()?, reader.schema()?);
            if schema.len() > MOST_COLUMNS || rows.saturating_mul(schema.len()) > MOST_CELLS {
                return Err(format!("the limits are {MOST_COLUMNS} columns and {MOST_CELLS} cells").into());
            }
            Ok((rows, schema))
        })?;
        let types = schema.iter_values().map(|field| field.dtype.clone()).collect();
        let mut table = Self { bytes, rows, types, head: Vec::new() };
        let columns: Vec<usize> = (0..schema.len()).collect();
        let count = rows.min(1000).min(CELLS_PER_PIECE / 4 / columns.len().max(1));
        let values = table.piece(0, count, &columns)?;
        let header =
            HeadRow { line: 0, cells: schema.iter_names().map(|name| trimmed(name).into()).collect() };
        let body = (0..count).map(|row| HeadRow {
            line: row as u32 + 1,
            cells: values.iter().map(|values| values.field(row).text().into_owned()).collect(),
        });
        table.head = head_of(std::iter::once(header).chain(body))?;
        Ok(table)
    }

    fn piece(&self, first: usize, count: usize, columns: &[usize]) -> Result<Vec<Values>> {
        guarded(|| {
            let projection = columns.iter().copied().filter(|&column| is_readable(&self.types[column]));
            let frame = ParquetReader::new(Cursor::new(&self.bytes))
                .with_projection(Some(projection.collect()))
                .with_slice(Some((first, count)))
                .finish()?;
            let mut read = frame.columns().iter();
            let values = columns.iter().map(|&column| match &self.types[column] {
                ArrowDataType::Null => Ok(Values::Numbers(Vec::new())),
                other if !is_readable(other) => Ok(Values::texts(std::iter::repeat_n(
                    format!("<type {:.40}>", format!("{other:?}")),
                    count,
                ))),
                readable => {
                    let zone =
                        if let ArrowDataType::Timestamp(_, zone) = readable { zone.as_deref() } else { None };
                    Values::of(read.next().ok_or("a column is lost")?, zone)
                }
            });
            values.collect()
        })
    }
}

/// polars is built without the other types. They do no harm in a column that is not used.
fn is_readable(data_type: &ArrowDataType) -> bool {
    use ArrowDataType::*;
    matches!(
        data_type,
        Int32 | Int64 | UInt32 | UInt64 | Float32 | Float64 | Boolean | Utf8 | LargeUtf8 | Utf8View
    ) || matches!(data_type, Dictionary(..) | Date32 | Date64 | Time32(_) | Time64(_) | Timestamp(..))
}

impl Values {
    fn of(column: &Column, zone: Option<&str>) -> Result<Self, Box<dyn Error>> {
        let moments =
            |per_second: f64, write: &dyn Fn(DateTime<chrono::Utc>) -> String| -> PolarsResult<Self> {
                let ticks = column.to_physical_repr().cast(&DataType::Int64)?;
                let ticks = ticks.i64()?.downcast_iter().flat_map(|array| array.iter());
                let micros = |ticks: i64| match per_second {
                    1e9 => Some(ticks.div_euclid(1000)),
                    _ => ticks.checked_mul((1e6 / per_second).round() as i64),
                };
                let moment = |ticks: Option<&i64>| DateTime::from_timestamp_micros(micros(*ticks?)?);
                Ok(Self::texts(ticks.map(|ticks| moment(ticks).map(write).unwrap_or_default())))
            };
        Ok(match column.dtype() {
            DataType::Date => moments(1.0 / 86_400.0, &|moment| moment.date_naive().to_string())?,
            DataType::Time => moments(1e9, &|moment| moment.time().to_string())?,
            DataType::Datetime(unit, _) => {
                let per_second = match unit {
                    TimeUnit::Nanoseconds => 1e9,
                    TimeUnit::Microseconds => 1e6,
                    TimeUnit::Milliseconds => 1e3,
                };
                // The file holds UTC, but the local date is the one that counts.
                match (zone.unwrap_or("UTC").parse::<Tz>(), zone.unwrap_or("").parse::<chrono::FixedOffset>())
                {
                    (Ok(Tz::UTC), _) => moments(per_second, &|moment| moment.naive_utc().to_string())?,
                    (Ok(zone), _) => moments(per_second, &|moment| moment.with_timezone(&zone).to_rfc3339())?,
                    (_, Ok(zone)) => moments(per_second, &|moment| moment.with_timezone(&zone).to_rfc3339())?,
                    _ => return Err(format!("the time zone {:?} is unknown", zone.unwrap_or("")).into()),
                }
            }
            numeric if numeric.is_primitive_numeric() => {
                let numbers = column.cast(&DataType::Float64)?;
                let numbers = numbers.f64()?.downcast_iter().flat_map(|array| array.iter());
                Self::Numbers(numbers.map(|number| number.copied().unwrap_or(f64::NAN)).collect())
            }
            _ => {
                let texts = column.cast(&DataType::String)?;
                let texts = texts.str()?.downcast_iter().flat_map(|array| array.iter());
                Self::texts(texts.map(Option::unwrap_or_default))
            }
        })
    }

    fn texts(texts: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let (mut all, mut ends) = (String::new(), vec![0]);
        for text in texts {
            all.push_str(trimmed(text.as_ref()));
            ends.push(all.len());
        }
        Self::Texts(all, ends)
    }

    fn field(&self, row: usize) -> Field<'_> {
        let field = match self {
            Self::Numbers(numbers) => numbers.get(row).map(|&number| Field::Number(number)),
            Self::Texts(all, ends) => ends.get(row + 1).map(|&end| Field::Text(&all[ends[row]..end])),
        };
        field.unwrap_or(Field::EMPTY)
    }
}

impl Table for Parquet {
    fn head(&self) -> &[HeadRow] {
        &self.head
    }

    fn describe(&self) -> String {
        "Parquet".into()
    }

    fn scan(&self, first_line: u32, columns: &[usize], visit: &mut Visit) -> Result<()> {
        let step = CELLS_PER_PIECE / columns.len();
        for first in (first_line.saturating_sub(1) as usize..self.rows).step_by(step) {
            let count = step.min(self.rows - first);
            let piece = self.piece(first, count, columns)?;
            let mut cells = vec![Field::EMPTY; self.types.len()];
            for row in 0..count {
                columns.iter().zip(&piece).for_each(|(&column, values)| cells[column] = values.field(row));
                let line = (first + row + 1) as u32;
                if visit(&Row { line, width: Width::default(), cells: &cells }).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
