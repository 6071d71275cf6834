//! Findings as the files of a results folder, and as the terminal shows them.

mod export;
mod screen;
mod summary;
pub(crate) mod tables;

pub(crate) use export::{EXPERIMENT, USUAL_FILES, write};
pub(crate) use screen::Screen;
pub(crate) use summary::verdict;
