//! The `bpcast` program: files and a terminal around the engine. Each module imports only those above it:
//!
//! | Module | Holds |
//! |---|---|
//! | `error`, `terminal` | Faults with their place and fix; printing |
//! | `experiment`, `options` | A TOML file and the flags, as a checked design |
//! | `progress`, `survey`, `estimate` | What is said before and during a run |
//! | `store` | The results folder, and the journal that is the engine's cache |
//! | `results` | Findings as tables, a summary and a report |
//! | `commands`, `cli` | Each command, and the command line |
//!
//! To forecast from your own code, use the `forecast` crate (`bpcast-forecast`), and for networks alone `bp`.

mod cli;
mod commands;
mod error;
mod estimate;
mod experiment;
mod options;
mod progress;
mod results;
mod store;
mod survey;
mod terminal;

pub use cli::main;
pub use error::{Error, Fault};
pub use experiment::Experiment;
