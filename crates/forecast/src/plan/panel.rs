//! The plans of all symbols, and their shares for processes that work apart.

use std::{cmp::Reverse, collections::BinaryHeap, fmt, str::FromStr, sync::Arc};

use features::{PanelMeans, Series};
use rayon::prelude::*;

use super::{pool::Pool, symbol::SymbolPlan, units::Unit};
use crate::{error::Refusal, spec::Design};

const MOST_SHARDS: usize = 100_000;

/// A design on a panel. One series is a panel of one.
pub struct Plan<'a> {
    /// One for each series that can be run, in the panel's order; under `pooled`, one for all.
    pub pools: Vec<Pool<'a>>,
    /// The others, with the reason.
    pub refused: Vec<(&'a Series, Refusal)>,
}

impl<'a> Plan<'a> {
    /// Splits each series, and finds what of the grid it can bear.
    pub fn new(design: &'a Design, panel: &'a [Series]) -> Self {
        let checks: Vec<_> = panel.par_iter().map(|series| SymbolPlan::check(design, series)).collect();
        let (mut whole, mut refused) = (Vec::new(), Vec::new());
        for ((position, series), check) in panel.iter().enumerate().zip(checks) {
            match check {
                Ok(()) => whole.push((position, series)),
                Err(refusal) => refused.push((series, refusal)),
            }
        }
        let (positions, whole): (Vec<usize>, Vec<&Series>) = whole.into_iter().unzip();
        let means = Arc::new(PanelMeans::new(design.grid().features.iter().map(Arc::as_ref), &whole));
        let size = if design.spec().pooled { whole.len().max(1) } else { 1 };
        let pool = |(at, series): (usize, &[&'a Series])| {
            Pool::new(design, positions[at * size], series, means.clone())
        };
        let (planned, mut pools): (Vec<_>, _) =
            (whole.par_chunks(size).enumerate().map(pool).collect(), Vec::new());
        for (pool, series) in planned.into_iter().zip(whole.chunks(size)) {
            match pool {
                Ok(pool) => pools.push(pool),
                Err(refusal) => refused.extend(series.iter().map(|&series| (series, refusal.clone()))),
            }
        }
        Self { pools, refused }
    }

    /// Each pool with a shard's units of it; without a shard, with all. Each unit goes to the shard with
    /// the least work so far.
    pub fn share(&self, shard: Option<Shard>) -> impl Iterator<Item = (&Pool<'a>, Vec<Unit<'a>>)> {
        let Shard { number, count } = shard.unwrap_or(Shard::WHOLE);
        let mut loads: BinaryHeap<_> = (1..=count).map(|shard| Reverse((0_u128, shard))).collect();
        self.pools.iter().map(move |pool| {
            let is_ours = |unit: &Unit| {
                let mut least = loads.peek_mut().expect("there is at least one shard");
                let Reverse((load, shard)) = &mut *least;
                *load += pool.work(*unit).ceil() as u128;
                *shard == number
            };
            (pool, pool.units().filter(is_ours).collect())
        })
    }

    /// The relative cost of a shard, or without one, of the whole run: what its events will add up to.
    pub fn work(&self, shard: Option<Shard>) -> f64 {
        let of_pool = |(pool, units): (&Pool, Vec<Unit>)| {
            let retraining = if shard.is_none() { pool.retraining_work() } else { 0.0 };
            retraining + units.into_iter().map(|unit| pool.work(unit)).sum::<f64>()
        };
        self.share(shard).map(of_pool).sum()
    }
}

/// One of several processes that share a sweep, written `2/8`. Each works out its share alone.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    /// Every unit.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// Which it is, from 1, and of how many.
    pub fn place(self) -> (usize, usize) {
        (self.number, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text
            .split_once('/')
            .and_then(|(number, count)| Some((number.parse().ok()?, count.parse().ok()?)));
        match parts {
            Some((number, count)) if (1..=count).contains(&number) && count <= MOST_SHARDS => {
                Ok(Self { number, count })
            }
            _ => Err(format!("write I/N as in 2/8, with I from 1 to N, and N at most {MOST_SHARDS}")),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}
