//! Which of the kernel's code trains a network.

use crate::{Algorithm, Architecture, Loss, Parameter, Training};

/// How the kernel arranges a network's training. It follows from that network's own settings, never from
/// the other jobs, because the full batch has its own order of summation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layout {
    /// One row at a time. With a network in each lane, the update is fused into the passes.
    PerSample,
    /// A few rows at a time, with a network in each lane, or with the rows and units of a lone one.
    /// Only this layout knows the absolute loss, so it takes that at any size of batch.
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
            _ if training.loss != Loss::Squared => Self::MiniBatch,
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

/// The terms of equation (8) that are switched on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Terms {
    Gradient,
    Momentum,
    MomentumAndDecay,
}

/// The code that an epoch runs. Jobs can share vectors if they agree in this, in shape and in precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Routine {
    PerSample(Terms),
    MiniBatch { rows: usize, is_adam: bool, loss: Loss },
}

impl Routine {
    /// `None` for the full batch, where the trainer runs the epoch.
    pub(crate) fn of(training: &Training, rows: usize) -> Option<Self> {
        let uses = |parameter| training.value(parameter) != 0.0;
        Some(match Layout::of(training, rows) {
            Layout::FullBatch => return None,
            Layout::MiniBatch => Self::MiniBatch {
                rows: training.batch.size(rows),
                is_adam: training.algorithm == Algorithm::Adam,
                loss: training.loss,
            },
            Layout::PerSample if uses(Parameter::WeightDecay) => Self::PerSample(Terms::MomentumAndDecay),
            Layout::PerSample if uses(Parameter::Momentum) => Self::PerSample(Terms::Momentum),
            Layout::PerSample => Self::PerSample(Terms::Gradient),
        })
    }

    /// Whether a batch is summed like the full one. Narrow layers would leave lanes empty in a lone network,
    /// and in a long batch adding up the lanes costs little. This decides bits, so no cost model may tune it.
    pub(crate) fn has_rows_in_lanes(self, architecture: &Architecture) -> bool {
        self.batch() >= 192 && architecture.hidden.iter().all(|&units| units < 16)
    }

    /// The rows behind each update.
    pub(crate) fn batch(self) -> usize {
        match self {
            Self::PerSample(_) => 1,
            Self::MiniBatch { rows, .. } => rows,
        }
    }
}
