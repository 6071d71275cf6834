//! Why there are no findings.

use std::io;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A setting that cannot be used, at all or on some series.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cause}; {help}")]
pub struct Refusal {
    /// The setting, as an experiment file names it: `split.test`.
    pub setting: String,
    /// What is wrong.
    pub cause: String,
    /// What would put it right.
    pub help: String,
}

impl Refusal {
    pub(crate) fn new(setting: impl ToString, cause: impl ToString, help: impl ToString) -> Self {
        Self { setting: setting.to_string(), cause: cause.to_string(), help: help.to_string() }
    }

    pub(crate) fn all_diverged() -> Self {
        Self::new(
            "training.learning_rate",
            "no configuration is left to choose: in some fold, each had a network that diverged",
            "lower training.learning_rate or training.momentum",
        )
    }
}

/// What ended a run without findings.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The specification is at fault, or no series can bear it.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The cache could not be written or read.
    #[error(transparent)]
    Cache(#[from] io::Error),
    /// The observer asked for it. Finished work is in the cache.
    #[error("the run was cancelled")]
    Cancelled,
}
