//! A symbol's work, cut into pieces. They depend on the design and the series alone, so every run and
//! shard finds the same ones.

use bp::Architecture;

use crate::spec::Design;

/// The networks in a bundle, unless that is too large a share of the work.
const FULL_BUNDLE: usize = 64;
/// Fewer would make their samples too often.
const SMALLEST_BUNDLE: usize = 8;
/// A bundle is made smaller until it is at most this share of a symbol's work, so that threads end together.
const LARGEST_SHARE: f64 = 1.0 / 12.0;
/// Under early stopping, a small bundle soon has empty lanes, which costs more than an uneven end.
const LARGEST_SHARE_STOPPING_EARLY: f64 = 0.6;
/// Scoring a network costs about as much as this many epochs.
const SCORING_EPOCHS: f64 = 2.0;

/// What is trained, cached and sharded as one: a bundle of like configurations on one fold.
#[derive(Clone, Copy, Debug)]
pub struct Unit<'a> {
    /// From 0.
    pub fold: usize,
    /// They share their samples, shape and trainer.
    pub configs: &'a [usize],
}

impl Unit<'_> {
    pub(crate) fn name(self) -> String {
        format!("unit-{}-{}-{}", self.fold, self.configs[0], self.configs.len())
    }
}

/// The relative cost of like configurations on so many rows, if no repeat stops early.
pub(super) fn work(design: &Design, configs: &[usize], architecture: &Architecture, rows: usize) -> f64 {
    let scoring =
        SCORING_EPOCHS * bp::work_per_epoch(architecture, &design.grid().configs[configs[0]].training, rows);
    let each = configs.iter().map(|&config| design.grid().configs[config].work(architecture, rows));
    each.map(|(search, training)| search + training + scoring).sum::<f64>() * design.spec().repeats as f64
}

/// Each family of like configurations with the size of its bundles, the costliest bundles first.
pub(super) fn bundled<'a>(
    design: &Design,
    families: Vec<(&'a [usize], Architecture)>,
    rows: usize,
) -> Vec<(&'a [usize], usize)> {
    let (repeats, folds) = (design.spec().repeats, design.spec().split.folds);
    let works: Vec<f64> =
        families.iter().map(|(configs, shape)| work(design, configs, shape, rows)).collect();
    let total = folds as f64 * works.iter().sum::<f64>();
    let mut bundled = Vec::new();
    for ((configs, architecture), work) in families.into_iter().zip(works) {
        let (training, per_config) =
            (&design.grid().configs[configs[0]].training, work / configs.len() as f64);
        let largest =
            total * if training.patience > 0 { LARGEST_SHARE_STOPPING_EARLY } else { LARGEST_SHARE };
        let smallest = SMALLEST_BUNDLE.max(*bp::networks_per_call(&architecture, training, rows).start());
        let mut networks = FULL_BUNDLE;
        while networks > smallest && networks as f64 * per_config / repeats as f64 > largest {
            networks /= 2;
        }
        let size = (networks / repeats).clamp(1, configs.len());
        bundled.push((size as f64 * per_config, configs, size));
    }
    bundled.sort_by(|a, b| b.0.total_cmp(&a.0));
    bundled.into_iter().map(|(_, configs, size)| (configs, size)).collect()
}
