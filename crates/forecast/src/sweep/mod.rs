//! From a unit of work to its trials.

mod leaders;
mod scoring;
mod step;
mod trials;
mod windowed;

pub(crate) use leaders::Leaders;
pub(crate) use scoring::{Pooling, Validation};
pub(crate) use step::Step;
pub(crate) use trials::{Tried, read_fold, train, try_unit};
pub(crate) use windowed::{Span, Windowed};
