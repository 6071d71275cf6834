//! Price files as people have them, to series.
//!
//! `formats` turns text, a workbook or Parquet into a DataFrame, which a `table` holds with its header and
//! its lines. `frame` turns any table into series. Both draw on `names`, `numbers` and `dates` for what a
//! header or a cell means.

mod cell;
mod clock;
mod content;
mod dataset;
mod dates;
mod entry;
mod error;
mod findings;
mod folder;
mod formats;
mod frame;
mod join;
mod names;
mod numbers;
mod options;
mod parallel;
mod spacing;
mod table;
mod time;

pub use dataset::{Dataset, Rejected};
pub use entry::{read, read_bytes, read_frame};
pub use error::{ReadError, is_catching_panics};
pub use findings::{Finding, Omission};
pub use formats::decode_text;
pub use join::{Known, join};
pub use numbers::Mark;
pub use options::{ReadOptions, Source};
