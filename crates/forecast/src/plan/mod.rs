//! What is to be trained on each symbol, worked out once before any training.

mod applicable;
mod panel;
mod range;
mod symbol;
mod units;

pub use panel::{Plan, Shard};
pub use symbol::SymbolPlan;
pub use units::Unit;
