//! The commands as calls: settings and DataFrames in, values out, and no terminal.

mod calls;
mod control;
mod settings;

pub use calls::{Base, Results, predict, read, run};
pub use control::Control;
pub use settings::Settings;
