//! The engine's rules, in memory.

mod cache;
mod fixtures;
mod interpolation;
mod panels;
mod regressor;
mod sanity;
mod selection;
mod short;
mod spec;
mod starts;
mod trading;
mod verdict;
