//! The sizes that a specification may have. [`bp::check`] has those of one network.

use std::ops::RangeInclusive;

use crate::error::Refusal;

/// Of the lags, and of the horizon.
pub const STEPS: RangeInclusive<usize> = 1..=features::MOST_LAGS;
/// Of the epochs.
pub const EPOCHS: RangeInclusive<usize> = 1..=1_000_000_000;
/// Of the repeats, and of the folds.
pub const REPEATS: RangeInclusive<usize> = 1..=10_000;
/// Of the configurations in a grid, and in a choice.
pub const CONFIGURATIONS: RangeInclusive<usize> = 1..=200_000;
/// Values beyond this are refused, so that no sum of squared errors can overflow.
pub const LARGEST_VALUE: f64 = 1e60;
pub(super) const MOST_GROUPS: usize = 1_000;
/// Configurations times repeats times folds.
pub(super) const MOST_NETWORKS: usize = 100_000_000;
/// A configuration's repeats are in memory together.
pub(super) const MOST_WEIGHTS_OVER_REPEATS: usize = 100_000_000;
/// A swarm holds three numbers for each.
pub(super) const MOST_WEIGHTS_IN_A_POPULATION: usize = 20_000_000;

pub(crate) fn check(setting: &str, count: usize, range: RangeInclusive<usize>) -> Result<(), Refusal> {
    let help = || format!("give a whole number from {} to {}", range.start(), range.end());
    match range.contains(&count) {
        true => Ok(()),
        false => Err(Refusal::new(setting, format!("`{setting}` cannot be {count}"), help())),
    }
}
