//! Price files to series, features and scaled windows, without look-ahead.

mod builtin;
mod parquet;
mod read;
mod series;

pub use builtin::BUILTINS;
pub use parquet::{Cell, CellKind, ParquetWriter};
pub use read::{
    Dataset, Finding, Known, Omission, ReadError, ReadOptions, Rejected, Source, join, read, read_bytes,
};
pub use series::{Column, Date, Series};
