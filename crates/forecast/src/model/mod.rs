//! Trained networks with all that they need to forecast a series.

mod ensemble;
mod member;
mod source;
mod vote;
mod worked;

pub use ensemble::{Model, NextStep};
pub(crate) use member::{Forecaster, Member};
pub(crate) use source::Source;
pub(crate) use vote::Ballot;
pub use worked::Worked;
