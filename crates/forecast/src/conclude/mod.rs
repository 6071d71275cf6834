//! From one symbol's trials to its choice, forecasts, tests and model.

mod conclusion;
mod grid;
mod linear;
mod retrain;
mod test_period;

pub(crate) use conclusion::{Concluded, Conclusion, conclude};
pub use test_period::{Choice, Curve, SingleRepeats};
