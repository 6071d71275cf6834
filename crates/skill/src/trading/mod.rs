//! Trading on one-step forecasts of prices, after costs.

mod account;
mod book;

pub use account::{Account, Period, Trading};
pub use book::Book;
