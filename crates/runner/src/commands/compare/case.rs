//! What is compared, and what each comparison shows.

use autodiff::{GradientStudy, Mismatch, Outcome, TwinRuns};
use bp::{Architecture, Job, Samples, Training};

use crate::{error::Result, store::Hashes};

/// The rows and the epoch limit of a case's training runs.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Size {
    pub(super) rows: usize,
    pub(super) epochs: usize,
}

/// One configuration to compare.
pub(super) struct Case<'a> {
    /// Counted from 1, as in the tables of `bpcast run`.
    pub(super) config: usize,
    pub(super) name: String,
    pub(super) architecture: Architecture,
    pub(super) training: &'a Training,
}

/// What is to be compared, whichever kind of file it came from.
pub(super) struct Subject<'a> {
    pub(super) title: &'a str,
    pub(super) cases: Vec<Case<'a>>,
    /// At least the rows of any case.
    pub(super) rows: usize,
    /// A case's job and rows, made when they are needed: there may be too many to keep.
    pub(super) prepare: &'a (dyn Fn(&Case) -> Result<(Job, Samples)> + Sync),
    pub(super) data: Hashes,
}

/// What one case showed.
pub(super) struct Finding<'a> {
    pub(super) case: &'a Case<'a>,
    pub(super) gradients: GradientStudy,
    pub(super) runs: TwinRuns,
    /// The rows and epoch limit of the runs.
    pub(super) size: Size,
    /// Whether that is less than the case asks for.
    pub(super) is_cut: bool,
}

impl Finding<'_> {
    /// What differs from the plain version, and where.
    pub(super) fn mismatch(&self) -> Option<(&'static str, Mismatch)> {
        self.gradients.mismatch().or(match self.runs.outcome {
            Outcome::Mismatch(what, mismatch) => Some((what, mismatch)),
            _ => None,
        })
    }
}

/// `10-8-1 sigmoid`.
pub(super) fn shape(architecture: &Architecture) -> String {
    let units: String = architecture.layers().map(|layer| format!("-{}", layer.units)).collect();
    let activation =
        if architecture.hidden.is_empty() { architecture.output } else { architecture.activation };
    format!("{}{units} {}", architecture.inputs, activation.name())
}
