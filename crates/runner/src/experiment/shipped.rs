//! The files of `experiments/`, compiled in so that an installed program has them too.

macro_rules! shipped {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../../../experiments/", $name)))),*]
    };
}

/// Each file's name and text.
pub(crate) const FILES: &[(&str, &str)] = &shipped![
    "default.toml",
    "forecast_modes.toml",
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
