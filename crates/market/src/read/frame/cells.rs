//! A column of a DataFrame, read cell by cell.

use std::collections::BTreeMap;
use std::hash::Hash;

use polars::prelude::{Column, DataType, PlHashMap, PolarsResult, TimeUnit, polars_err};
use polars_arrow::array::{Float64Array, Int32Array, Int64Array, StaticArray, Utf8ViewArray};

use crate::read::notation::{Cell, DAY, Zone};

/// It shares the frame's arrays.
#[derive(Default)]
pub(super) struct Cells {
    chunks: Vec<Chunk>,
    /// The row after the last of each chunk.
    ends: Vec<u32>,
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
        let unreadable = || Column::new("".into(), [format!("<{}>", column.dtype())]);
        let cells =
            Self::typed(column).or_else(|_| Self::typed(&unreadable().new_from_index(0, column.len())));
        cells.unwrap_or_default()
    }

    fn typed(column: &Column) -> PolarsResult<Self> {
        let raw = column.to_physical_repr();
        let chunks = match column.dtype() {
            DataType::String => raw.str()?.downcast_iter().cloned().map(Chunk::Texts).collect(),
            DataType::Float64 => raw.f64()?.downcast_iter().cloned().map(Chunk::Floats).collect(),
            DataType::Int64 => raw.i64()?.downcast_iter().cloned().map(Chunk::Integers).collect(),
            DataType::Date => raw.i32()?.downcast_iter().cloned().map(Chunk::Days).collect(),
            DataType::Time => raw.i64()?.downcast_iter().cloned().map(Chunk::Times).collect(),
            DataType::Datetime(unit, zone) => {
                let known = |name: &str| Zone::parse(name).ok_or(polars_err!(ComputeError: "no such zone"));
                let zone = zone.as_ref().map(|zone| known(zone)).transpose()?;
                raw.i64()?.downcast_iter().map(|ticks| Chunk::Moments(ticks.clone(), *unit, zone)).collect()
            }
            // With so many places, polars' own conversion rounds twice.
            DataType::Decimal(_, 7..) => {
                return Self::typed(&column.cast(&DataType::String)?.cast(&DataType::Float64)?);
            }
            other if other.is_numeric() => return Self::typed(&column.cast(&DataType::Float64)?),
            _ => return Self::typed(&column.cast(&DataType::String)?),
        };
        let mut ends =
            Vec::from_iter(raw.as_materialized_series().chunk_lengths().map(|length| length as u32));
        (1..ends.len()).for_each(|at| ends[at] += ends[at - 1]);
        Ok(Self { chunks, ends, misfits: BTreeMap::new() })
    }

    /// Quick where each row lies near the one before.
    #[inline]
    pub(super) fn at(&self, rows: impl Iterator<Item = u32>) -> impl Iterator<Item = Cell<'_>> {
        let (mut chunk, mut span) = (0, 0..0);
        rows.map(move |row| {
            if !span.contains(&row) {
                chunk = self.ends.partition_point(|&end| end <= row);
                span = self.ends[..chunk].last().copied().unwrap_or(0)..self.ends[chunk];
            }
            let cell = self.chunks[chunk].get((row - span.start) as usize);
            cell.or_else(|| self.misfits.get(&row).map(|text| Cell::Text(text))).unwrap_or(Cell::Empty)
        })
    }

    pub(super) fn get(&self, row: u32) -> Cell<'_> {
        self.at(row..=row).next().unwrap_or(Cell::Empty)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Cell<'_>> {
        self.at(0..self.height())
    }

    pub(super) fn height(&self) -> u32 {
        self.ends.last().copied().unwrap_or(0)
    }

    pub(super) fn has_text(&self) -> bool {
        !self.misfits.is_empty() || matches!(self.chunks.first(), Some(Chunk::Texts(_)))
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
}

impl Chunk {
    #[inline(always)]
    fn get(&self, index: usize) -> Option<Cell<'_>> {
        Some(match self {
            Self::Texts(texts) => Cell::of_text(texts.get(index)?),
            Self::Floats(floats) => Cell::Number(floats.get(index).filter(|number| !number.is_nan())?),
            Self::Integers(integers) => Cell::Number(integers.get(index)? as f64),
            Self::Days(days) => Cell::of_moment(i64::from(days.get(index)?).saturating_mul(DAY), None),
            Self::Times(ticks) => Cell::Time(ticks.get(index)? / 1000),
            Self::Moments(ticks, unit, zone) => match (ticks.get(index)?, unit) {
                (ticks, TimeUnit::Nanoseconds) => Cell::of_moment(ticks.div_euclid(1000), *zone),
                (ticks, TimeUnit::Microseconds) => Cell::of_moment(ticks, *zone),
                (ticks, TimeUnit::Milliseconds) => Cell::of_moment(ticks.saturating_mul(1000), *zone),
            },
        })
    }
}

/// Items that repeat, as dates and symbols do, so that each is worked out only once.
pub(super) struct Distinct {
    /// For each item, an index into `firsts`.
    pub(super) ids: Vec<u32>,
    /// Where each different item first stands. Only so many are remembered, and the rest may be listed again.
    pub(super) firsts: Vec<u32>,
}

impl Distinct {
    pub(super) fn new<T: Copy + Eq + Hash>(items: impl Iterator<Item = T>) -> Self {
        let (mut ids, mut firsts) = (Vec::new(), Vec::new());
        let (mut known, mut seen, mut id) = (PlHashMap::default(), Vec::new(), 0);
        items.for_each(|item| {
            // Rows come symbol by symbol or date by date, so a lookup is rarely needed.
            let guess = [id, id + 1].into_iter().find(|&id| seen.get(id as usize) == Some(&item));
            id = guess.or_else(|| known.get(&item).copied()).unwrap_or_else(|| {
                if seen.len() < 1 << 18 {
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
