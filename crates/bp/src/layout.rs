//! The three ways in which the kernel fills a SIMD vector.

use crate::{Algorithm, Training};

/// How the kernel arranges a network's training. It follows from that network's own settings, never from
/// the other jobs, because each layout has its own order of summation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layout {
    /// One network in each lane, one row at a time, with the update fused into the passes.
    PerSample,
    /// One network in each lane, a few rows at a time.
    MiniBatch,
    /// One row in each lane, one network at a time.
    FullBatch,
}

impl Layout {
    /// Every layout.
    pub const ALL: [Self; 3] = [Self::PerSample, Self::MiniBatch, Self::FullBatch];

    /// The layout for this training on `rows` rows.
    pub fn of(training: &Training, rows: usize) -> Self {
        match training.batch.size(rows) {
            size if size == rows => Self::FullBatch,
            1 if training.algorithm != Algorithm::Adam => Self::PerSample,
            _ => Self::MiniBatch,
        }
    }

    /// A name for messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::PerSample => "per-sample",
            Self::MiniBatch => "mini-batch",
            Self::FullBatch => "full-batch",
        }
    }
}
