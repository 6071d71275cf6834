//! From a unit of work to its trials.

mod leaders;
mod step;
mod trials;
mod windowed;

pub(crate) use leaders::Leaders;
pub(crate) use step::Step;
pub(crate) use trials::{read_fold, try_unit};
pub(crate) use windowed::Windowed;
