//! The engine's rules, in memory.

mod cache;
mod fixtures;
mod regressor;
mod selection;
mod spec;
