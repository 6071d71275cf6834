//! Regression on plain matrices: scaling, the linear part, the repeats, and a grid chosen on validation
//! rows. Nothing here knows of time.

mod holdout;
mod predictor;
mod preprocessor;
mod problem;
mod search;

pub use holdout::Holdout;
pub use predictor::Predictor;
pub(crate) use preprocessor::{Prepared, Preprocessor};
pub(crate) use problem::Problem;
pub use search::{Fitted, Regressor};
