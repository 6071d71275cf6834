//! The crate through its public interface.

mod degenerate;
mod diagnoses;
mod error_rates;
mod intervals;
mod properties;
mod reference;
mod simulation;
