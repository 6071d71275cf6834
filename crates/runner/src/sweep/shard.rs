//! `--shard I/N`: a balanced share of the units, which every process works out alone.

use std::{cmp::Reverse, collections::BinaryHeap, fmt, str::FromStr};

use crate::plan::{Plan, Unit};

const MOST_SHARDS: usize = 100_000;

/// One of several processes that share a sweep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    /// From 1.
    pub(crate) number: usize,
    pub(crate) count: usize,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { number: 1, count: 1 };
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

/// Deals each unit to the shard with the least work so far. Plans must come in the data's order.
pub(crate) struct Dealer {
    number: usize,
    loads: BinaryHeap<Reverse<(u128, usize)>>,
}

impl Dealer {
    /// Without a shard, every unit is this process's.
    pub(crate) fn new(shard: Option<Shard>) -> Self {
        let Shard { number, count } = shard.unwrap_or(Shard::WHOLE);
        Self { number, loads: (1..=count).map(|shard| Reverse((0, shard))).collect() }
    }

    /// This process's units of `plan`.
    pub(crate) fn deal(&mut self, plan: &Plan) -> Vec<Unit> {
        let is_ours = |unit: &Unit| {
            let mut least = self.loads.peek_mut().expect("there is at least one shard");
            let Reverse((load, shard)) = &mut *least;
            *load += plan.work(*unit).ceil() as u128;
            *shard == self.number
        };
        plan.units().filter(is_ours).collect()
    }
}
