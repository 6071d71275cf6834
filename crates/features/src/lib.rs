//! Series to inputs, folds and scaled windows, without look-ahead.
//!
//! A [`Split`] divides a [`Series`] into [`Fold`]s. [`Inputs`] sees the series through some
//! [`Features`], and cuts each part into [`Windows`]. A [`Scaler`] fits on training windows only.

mod calendar;
mod channel;
mod domain;
mod extra;
mod formula;
mod frame;
mod function;
mod future;
mod inputs;
mod interpolation;
mod paths;
mod pca;
mod recipe;
mod rival;
mod scale;
mod series;
mod split;
mod target;
#[cfg(test)]
mod tests;

pub use calendar::{season, usual_step};
pub use channel::PanelMeans;
pub use domain::Domain;
pub use extra::{Extra, MOST_LAGS};
pub use frame::Framing;
pub use future::dates_after;
pub use inputs::{Inputs, Windows};
pub use interpolation::is_interpolated;
pub use pca::{Components, MOST_PCA_INPUTS, Pca};
pub use recipe::{Features, Mode};
pub use rival::{Prediction, Rival};
pub use scale::{Scale, Scaler};
pub use series::{Column, Date, MissingColumn, Series};
pub use split::{
    Fold, Rows, Size, Split, SplitError, Test, TestPeriod, Training, Validation, first_row_from,
};
pub use target::Target;
