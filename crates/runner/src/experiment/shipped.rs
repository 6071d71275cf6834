//! The files of `experiments/`, compiled in so that an installed program has them too.

use std::path::Path;

use super::document::Document;
use crate::error::Result;

macro_rules! shipped {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../../../experiments/", $name)))),*]
    };
}

/// Each file's name and text.
pub(crate) const FILES: &[(&str, &str)] = &shipped![
    "default.toml",
    "forecast_modes.toml",
    "ga_bp.toml",
    "hagan.toml",
    "han_kamber.toml",
    "hidden_sweep.toml",
    "manual_vs_autodiff.toml",
    "panel_volatility.toml",
    "placebo.toml",
    "pooled.toml",
    "sunspots.toml",
    "thesis_method.toml",
    "trainers.toml",
    "volatility.toml",
    "walk_forward.toml",
    "xor.toml",
];

/// What `bpcast run DATA` runs.
pub(crate) const DEFAULT: &str = FILES[0].1;

/// The default experiment, whose data is yet to be set.
pub(crate) fn default() -> Result<Document> {
    let mut document = Document::parse("the default experiment", DEFAULT, Path::new(""))?;
    document.remove("data.source");
    Ok(document)
}
