//! How many rows make an update.

use serde::{Deserialize, Serialize};

/// The rows behind each update, which uses their mean gradient. Rows are taken in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Batch {
    /// This many rows; an epoch's last batch has those that are left.
    Samples(usize),
    /// All rows.
    Full,
}

impl Batch {
    /// The rows in a whole batch, out of `rows` in all.
    pub fn size(self, rows: usize) -> usize {
        match self {
            Self::Samples(samples) => samples.min(rows),
            Self::Full => rows,
        }
    }
}
