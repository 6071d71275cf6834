//! Experiment files: TOML that remembers its lines, to the engine's types.

pub(crate) mod axes;
mod data;
mod document;
mod file;
pub(crate) mod shipped;
pub(crate) mod values;

pub(crate) use data::RIVALS;
pub(crate) use data::{DataSettings, fields_of};
pub(crate) use document::{Document, bare};
pub use file::Experiment;
pub(crate) use file::{Format, size};
