//! The engine's rules, in memory.

mod cache;
mod fixtures;
mod interpolation;
mod regressor;
mod sanity;
mod selection;
mod spec;
mod verdict;
