//! Price files as people have them, to series.
//!
//! `formats` turns text, a workbook or Parquet into a DataFrame, which a `table` holds with its header and
//! its lines. `frame` turns any table into series. Both draw on `notation` for what a
//! header or a cell means.

mod dataset;
mod entry;
mod error;
mod findings;
mod folder;
mod formats;
mod frame;
mod join;
mod notation;
mod options;
mod parallel;
mod spacing;
mod table;

pub use dataset::{Dataset, Rejected};
pub use entry::{add_rival, read, read_bytes, read_frame};
pub use error::{ReadError, is_catching_panics};
pub use findings::{Finding, Omission};
pub use formats::{decode_text, frame_of_arrow};
pub use join::{Known, join};
pub use notation::Mark;
pub use options::{ReadOptions, Source, Volatility};
