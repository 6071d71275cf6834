//! The hand-written gradient against burn and central differences.

mod cases;
mod gradients;
mod mistakes;
mod rounding;
mod runs;
