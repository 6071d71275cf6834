//! A column of a DataFrame, read cell by cell.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::hash::Hash;

use polars::prelude::{Column, DataType, PlHashMap, PolarsResult, TimeUnit, polars_err};
use polars_arrow::array::{Array, Float64Array, Int32Array, Int64Array, StaticArray, Utf8ViewArray};

use crate::read::cell::Cell;
use crate::read::time::{DAY, Stamp, Zone};

/// Microseconds either side of 1970 that the calendar covers.
const FURTHEST: i64 = 3_000_000 * DAY;

/// It shares the frame's arrays.
#[derive(Default)]
pub(super) struct Cells {
    chunks: Vec<Chunk>,
    /// The row at which each chunk starts, and the number of rows.
    bounds: Vec<u32>,
    pub(super) misfits: BTreeMap<u32, String>,
}

enum Chunk {
    Texts(Utf8ViewArray),
    Floats(Float64Array),
    Integers(Int64Array),
    Days(Int32Array),
    /// Nanoseconds since midnight.
    Times(Int64Array),
    /// With a zone, the ticks count in UTC.
    Moments(Int64Array, TimeUnit, Option<Zone>),
}

impl Cells {
    /// A column of any other type does no harm unless it is used, and is then refused by its cells.
    pub(super) fn new(column: &Column) -> Self {
        let chunks = chunks(column).unwrap_or_else(|_| {
            let cell = format!("<{}>", column.dtype());
            vec![Chunk::Texts(Utf8ViewArray::from_slice_values(vec![cell; column.len()]))]
        });
        let mut bounds = vec![0];
        chunks.iter().for_each(|chunk| bounds.push(bounds[bounds.len() - 1] + chunk.array().len() as u32));
        Self { chunks, bounds, misfits: BTreeMap::new() }
    }

    /// Quick where each row lies near the one before.
    #[inline]
    pub(super) fn at(&self, rows: impl IntoIterator<Item: Borrow<u32>>) -> impl Iterator<Item = Cell<'_>> {
        let (mut chunk, mut span) = (0, 0..0);
        rows.into_iter().map(move |row| {
            let row = *row.borrow();
            if !span.contains(&row) {
                chunk = self.bounds.partition_point(|&start| start <= row) - 1;
                span = self.bounds[chunk]..self.bounds[chunk + 1];
            }
            let cell = self.chunks[chunk].get((row - span.start) as usize);
            cell.or_else(|| self.misfits.get(&row).map(|text| Cell::Text(text))).unwrap_or(Cell::Empty)
        })
    }

    pub(super) fn get(&self, row: u32) -> Cell<'_> {
        self.at([row]).next().unwrap_or(Cell::Empty)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Cell<'_>> {
        self.at(0..self.bounds.last().copied().unwrap_or(0))
    }

    pub(super) fn distinct(&self) -> Distinct {
        // Where all texts are short, their views hold them whole, and compare as numbers.
        let views = self.chunks.iter().map(|chunk| match chunk {
            Chunk::Texts(texts) if texts.data_buffers().is_empty() => Some(&texts.views()[..]),
            _ => None,
        });
        match views.collect::<Option<Vec<_>>>().filter(|_| self.misfits.is_empty()) {
            Some(views) => Distinct::new(views.into_iter().flatten().map(|view| view.as_u128())),
            None => Distinct::new(self.all()),
        }
    }

    pub(super) fn has_text(&self) -> bool {
        !self.misfits.is_empty() || matches!(self.chunks.first(), Some(Chunk::Texts(_)))
    }
}

fn chunks(column: &Column) -> PolarsResult<Vec<Chunk>> {
    let ticks = |chunk: &dyn Fn(Int64Array) -> Chunk| -> PolarsResult<_> {
        Ok(column.to_physical_repr().i64()?.downcast_iter().cloned().map(chunk).collect())
    };
    Ok(match column.dtype() {
        DataType::String => column.str()?.downcast_iter().cloned().map(Chunk::Texts).collect(),
        DataType::Float64 => column.f64()?.downcast_iter().cloned().map(Chunk::Floats).collect(),
        DataType::Date => column.date()?.physical().downcast_iter().cloned().map(Chunk::Days).collect(),
        DataType::Int64 => ticks(&Chunk::Integers)?,
        DataType::Time => ticks(&Chunk::Times)?,
        DataType::Datetime(unit, zone) => {
            let known = |name: &str| Zone::parse(name).ok_or_else(|| polars_err!(ComputeError: "no zone"));
            let zone = zone.as_ref().map(|zone| known(zone)).transpose()?;
            ticks(&|ticks| Chunk::Moments(ticks, *unit, zone))?
        }
        // With so many places polars' own conversion rounds twice.
        DataType::Decimal(_, 7..) => chunks(&column.cast(&DataType::String)?.cast(&DataType::Float64)?)?,
        other if other.is_numeric() || other.is_null() => chunks(&column.cast(&DataType::Float64)?)?,
        _ => chunks(&column.cast(&DataType::String)?)?,
    })
}

impl Chunk {
    fn array(&self) -> &dyn Array {
        match self {
            Self::Texts(texts) => texts,
            Self::Floats(floats) => floats,
            Self::Days(days) => days,
            Self::Integers(ticks) | Self::Times(ticks) | Self::Moments(ticks, ..) => ticks,
        }
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Option<Cell<'_>> {
        let moment = |micros: i64, zone: Option<Zone>| match zone {
            _ if !(-FURTHEST..FURTHEST).contains(&micros) => Cell::Text("<a date out of range>"),
            Some(zone) => Cell::Moment(zone.stamp(micros)),
            None => Cell::Moment(Stamp::at(micros)),
        };
        Some(match self {
            Self::Texts(texts) => Cell::of_text(texts.get(index)?),
            Self::Floats(floats) => Cell::Number(floats.get(index).filter(|number| !number.is_nan())?),
            Self::Integers(integers) => Cell::Number(integers.get(index)? as f64),
            Self::Days(days) => moment(i64::from(days.get(index)?).saturating_mul(DAY), None),
            Self::Times(ticks) => Cell::Time(ticks.get(index)? / 1000),
            Self::Moments(ticks, unit, zone) => match (ticks.get(index)?, unit) {
                (ticks, TimeUnit::Nanoseconds) => moment(ticks.div_euclid(1000), *zone),
                (ticks, TimeUnit::Microseconds) => moment(ticks, *zone),
                (ticks, TimeUnit::Milliseconds) => moment(ticks.saturating_mul(1000), *zone),
            },
        })
    }
}

/// Items that repeat, as dates and symbols do, so that each is worked out only once.
pub(super) struct Distinct {
    /// For each item, an index into `firsts`.
    pub(super) ids: Vec<u32>,
    /// Where each different item first stands.
    pub(super) firsts: Vec<u32>,
}

impl Distinct {
    /// Beyond this many, new items are no longer remembered, and so may be listed again.
    const MOST_REMEMBERED: usize = 1 << 18;

    pub(super) fn new<T: Copy + Eq + Hash>(items: impl Iterator<Item = T>) -> Self {
        let (mut ids, mut firsts) = (Vec::new(), Vec::new());
        let (mut known, mut seen, mut id) = (PlHashMap::default(), Vec::new(), 0);
        items.for_each(|item| {
            // Rows come symbol by symbol or date by date, so a lookup is rarely needed.
            let guess = [id, id + 1].into_iter().find(|&id| seen.get(id as usize) == Some(&item));
            id = guess.or_else(|| known.get(&item).copied()).unwrap_or_else(|| {
                if seen.len() < Self::MOST_REMEMBERED {
                    known.insert(item, seen.len() as u32);
                    seen.push(item);
                }
                firsts.push(ids.len() as u32);
                firsts.len() as u32 - 1
            });
            ids.push(id);
        });
        Self { ids, firsts }
    }
}
