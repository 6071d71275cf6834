//! Price files to series.
//!
//! [`read`] gives each symbol's [`Series`] from a file, and [`read_frame`] from a DataFrame. [`join`] adds
//! another series to them as an input.

mod builtin;
mod parquet;
mod read;

pub use builtin::BUILTINS;
pub use features::{Column, Date, Series};
pub use parquet::{Cell, CellKind, ParquetWriter, write_parquet};
pub use polars;
pub use polars_arrow as arrow;
pub use read::{
    Dataset, Finding, Known, Mark, Omission, ReadError, ReadOptions, Rejected, Source, Volatility, add_rival,
    decode_text, frame_of_arrow, is_catching_panics, join, read, read_bytes, read_frame,
};
