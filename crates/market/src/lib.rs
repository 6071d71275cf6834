//! Price files to series, features and scaled windows, without look-ahead.

mod series;

pub use series::{Column, Date, Series};
