//! The commands as calls: settings and DataFrames in, values out, and no terminal.

mod calls;
mod control;
mod regression;
mod settings;

pub use calls::{Base, Results, predict, read, run};
pub use control::Control;
pub use regression::{Regression, check_numbers, regress, regression_keys, unknown_key};
pub use settings::Settings;
