//! From a pool's trials to its choice, forecasts, tests and model.

mod conclusion;
mod grid;
mod judge;
mod linear;
mod retrain;
mod test_period;

pub(crate) use conclusion::{Concluded, Conclusion, conclude};
pub(crate) use judge::Judged;
pub use judge::{Choice, SingleRepeats};
pub use retrain::Curve;
