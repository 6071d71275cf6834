//! Price files to series.
//!
//! [`read`] gives each symbol's [`Series`], and [`join`] adds another series to them as an input.

mod builtin;
mod parquet;
mod read;

pub use builtin::BUILTINS;
pub use features::{Column, Date, Series};
pub use parquet::{Cell, CellKind, ParquetWriter};
pub use read::{
    Dataset, Finding, Known, Omission, ReadError, ReadOptions, Rejected, Source, decode_text, join, read,
    read_bytes,
};
