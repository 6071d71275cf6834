//! A genetic algorithm with a real-valued gene for each weight.

use std::iter::zip;
use std::ops::ControlFlow;

use rand_chacha::ChaCha8Rng;

use super::Search;
use super::flock::{Candidate, Flock, chance};
use crate::SearchParameter::{Crossover, Generations, Mutation, Population};
use crate::init::uniform;

/// The members that compete to be a parent.
const TOURNAMENT: usize = 3;

/// The best member survives unchanged, and the others give way to children.
pub(super) fn evolve(search: &Search, flock: &mut Flock) -> ControlFlow<()> {
    let (size, generations) = (search.value(Population) as usize, search.value(Generations));
    flock.draw(size)?;
    let ranges = flock.ranges();
    for generation in 1..generations as usize {
        let left = 1.0 - generation as f64 / generations;
        let Flock { members, random, best, .. } = flock;
        let mut children = vec![best.clone()];
        while children.len() < size {
            let mut pair = [(); 2].map(|()| tournament(members, random).weights.clone());
            if chance(random) < search.value(Crossover) {
                cross(&mut pair, chance(random));
            }
            for mut weights in pair.into_iter().take(size - children.len()) {
                mutate(&mut weights, &ranges, search.value(Mutation), left, random);
                children.push(Candidate { weights, error: f64::NAN });
            }
        }
        *members = children;
        flock.evaluate()?;
    }
    ControlFlow::Continue(())
}

fn tournament<'a>(members: &'a [Candidate], random: &mut ChaCha8Rng) -> &'a Candidate {
    let entrants =
        (0..TOURNAMENT).map(|_| &members[(chance(random) * members.len() as f64) as usize % members.len()]);
    entrants.min_by(|a, b| a.error.total_cmp(&b.error)).expect("there are entrants")
}

/// Arithmetic crossover: `x′ = a x + (1 − a) y` and `y′ = a y + (1 − a) x`.
fn cross([x, y]: &mut [Vec<f64>; 2], a: f64) {
    zip(x, y).for_each(|(x, y)| (*x, *y) = (a * *x + (1.0 - a) * *y, a * *y + (1.0 - a) * *x));
}

/// Each gene may move by up to half its first range, times the square of the share of generations `left`.
fn mutate(weights: &mut [f64], ranges: &[f64], rate: f64, left: f64, random: &mut ChaCha8Rng) {
    // The genes between two that move are geometric in number, so only those that move cost a draw.
    let (mut genes, log_spared) = (zip(weights, ranges), libm::log1p(-rate));
    while let Some((weight, range)) = genes.nth((libm::log(chance(random)) / log_spared) as usize) {
        *weight += uniform(random) * range / 2.0 * left * left;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_gene_mutates_at_the_rate() {
        for rate in [0.0, 0.1, 0.7, 1.0] {
            let (mut random, mut moved) = (crate::init::stream(1, 0), [0.0; 5]);
            for _ in 0..20_000 {
                let mut weights = [0.0; 5];
                super::mutate(&mut weights, &[1.0; 5], rate, 1.0, &mut random);
                (0..5).for_each(|at| moved[at] += f64::from(weights[at] != 0.0) / 20_000.0);
            }
            assert!(moved.iter().all(|share| (share - rate).abs() < 0.01), "{moved:?} at {rate}");
        }
    }
}
