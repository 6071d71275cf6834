//! The library through its public interface.

mod derivatives;
mod fixtures;
mod inputs;
mod least_squares;
mod released;
mod same_bits;
mod search;
mod stopping;
mod textbook;
mod trainers;
