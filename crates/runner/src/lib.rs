//! The `bpcast` program. Data moves one way:
//!
//! | Module | From | To |
//! |---|---|---|
//! | `experiment` | a TOML file | a checked grid and split |
//! | `survey`, `plan` | each series | folds, and units of work |
//! | `sweep` | units | trials, in the journal |
//! | `select` | validation errors | a choice |
//! | `conclude` | the choice | test forecasts, tests and a `model` |
//! | `results` | the journal | tables, a summary and a report |
//! | `store` | staged files | the results folder |
//!
//! To train networks from your own code, use the `bp` crate (`bpcast-bp`).

mod cli;
mod commands;
mod conclude;
mod error;
mod experiment;
mod model;
mod note;
mod plan;
mod results;
mod select;
mod store;
mod survey;
mod sweep;
mod terminal;

pub use cli::main;
pub use error::{Error, Fault};
pub use experiment::Experiment;
