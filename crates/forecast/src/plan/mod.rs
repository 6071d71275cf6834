//! What is to be trained on each pool of symbols, worked out once before any training.

mod applicable;
mod panel;
mod pool;
mod range;
mod rivals;
mod symbol;
mod units;

pub use panel::{Plan, Shard};
pub use pool::Pool;
pub use symbol::SymbolPlan;
pub use units::Unit;
