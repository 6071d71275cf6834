//! What is to be tried, and how it is judged.

mod config;
mod design;
mod grid;
pub mod limits;
mod setting;

pub use config::{Config, Recipe};
pub use design::{Combine, Design, Spec, Top};
pub use grid::Grid;
pub use setting::{Key, Setting, labelled};
