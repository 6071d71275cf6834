//! The networks of bpcast on burn, to check hand-written gradients.

mod agreement;
mod check;
mod kinks;
mod place;
mod twin;

pub use agreement::{Mismatch, TOLERANCE};
pub use check::check_kernel;
pub use place::Place;
pub use twin::Burn;
