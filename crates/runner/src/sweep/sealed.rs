//! Keeps what was learned from test rows away from selection.

use serde::{Deserialize, Serialize};

use crate::select::Selection;

/// A value that opens only once a [`Selection`] exists, and so cannot take part in making it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sealed<T>(T);

impl<T> Sealed<T> {
    pub(super) fn new(value: T) -> Self {
        Self(value)
    }

    pub(crate) fn open(&self, _made: &Selection) -> &T {
        &self.0
    }
}
