//! Regression on plain matrices: scaling, the linear part, the repeats, and a grid chosen on validation
//! rows. Nothing here knows of time.

mod preprocessor;
mod problem;
mod search;

pub(crate) use preprocessor::{Prepared, Preprocessor};
pub(crate) use problem::Problem;
pub use search::{Fitted, Regressor};
