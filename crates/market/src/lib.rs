//! Price files to series, features and scaled windows, without look-ahead.
//!
//! [`read`] gives each symbol's [`Series`], and a [`Split`] its [`Fold`]s. [`Inputs`] sees a series
//! through some [`Features`], and cuts each part into [`Windows`]. A [`Scaler`] fits on training
//! windows only.

mod builtin;
mod features;
mod parquet;
mod read;
mod scale;
mod series;
mod split;

pub use builtin::BUILTINS;
pub use features::{Extra, Features, Indicator, Inputs, MOST_LAGS, MissingColumn, Mode, Target, Windows};
pub use parquet::{Cell, CellKind, ParquetWriter};
pub use read::{
    Dataset, Finding, Known, Omission, ReadError, ReadOptions, Rejected, Source, decode_text, join, read,
    read_bytes,
};
pub use scale::{Scale, Scaler};
pub use series::{Column, Date, Series};
pub use split::{Fold, Rows, Size, Split, SplitError, Test, TestPeriod, Training, Validation};
