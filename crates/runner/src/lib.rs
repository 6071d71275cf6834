//! The `bpcast` program: files and a terminal around the engine. Each module imports only those above it:
//!
//! | Module | Holds |
//! |---|---|
//! | `error`, `terminal` | Faults with their place and fix; printing |
//! | `experiment`, `options` | A TOML file and the flags, as a checked design |
//! | `progress`, `survey`, `estimate` | What is said before and during a run |
//! | `store` | The results folder, and the journal that is the engine's cache |
//! | `results` | Findings as tables, a summary and a report |
//! | `pipeline`, `saved` | A whole run, and a saved model's forecast |
//! | `commands`, `explorer`, `cli` | Each command; a file dropped on the program; the command line |
//! | `library` | The same as calls, with values in and out; the Python package is made of them |
//!
//! For typed settings and findings, use the `forecast` crate (`bpcast-forecast`), and for networks alone `bp`.

mod cli;
mod commands;
mod error;
mod estimate;
mod experiment;
mod explorer;
mod library;
mod options;
mod pipeline;
mod progress;
mod results;
mod saved;
mod store;
mod survey;
mod terminal;

pub use cli::{hide_caught_panics, main};
pub use error::{Error, Fault};
pub use experiment::Experiment;
pub use library::{
    Base, Control, Regression, Results, Settings, check_numbers, predict, read, regress, regression_keys,
    run, unknown_key,
};
pub use saved::SavedModel;
pub use store::{Contents, Table, Values};
pub use toml;
