//! A particle swarm, in which a place is a set of weights.

use std::iter::zip;
use std::ops::ControlFlow;

use super::Search;
use super::flock::{Flock, chance};
use crate::SearchParameter::{FinalInertia, Generations, Inertia, MaxSpeed, OwnPull, Population, SwarmPull};

/// `v = w v + c₁ r₁ (own best − x) + c₂ r₂ (swarm's best − x)`, then `x += v`, with `w` falling evenly.
pub(super) fn fly(search: &Search, flock: &mut Flock) -> ControlFlow<()> {
    let [generations, first, last, c1, c2] =
        [Generations, Inertia, FinalInertia, OwnPull, SwarmPull].map(|parameter| search.value(parameter));
    flock.draw(search.value(Population) as usize)?;
    let limits = Vec::from_iter(flock.ranges().iter().map(|range| range * search.value(MaxSpeed)));
    let mut own_bests = flock.members.clone();
    let mut speeds = vec![vec![0.0; limits.len()]; own_bests.len()];
    for generation in 1..generations as usize {
        let w = first + (last - first) * (generation - 1) as f64 / (generations - 2.0).max(1.0);
        let Flock { members, random, best, .. } = flock;
        for ((particle, own), speeds) in zip(zip(members, &mut own_bests), &mut speeds) {
            if particle.error < own.error {
                own.clone_from(particle);
            }
            for (at, (x, v)) in zip(&mut particle.weights, speeds).enumerate() {
                let to_own = c1 * chance(random) * (own.weights[at] - *x);
                let to_best = c2 * chance(random) * (best.weights[at] - *x);
                *v = (w * *v + to_own + to_best).min(limits[at]).max(-limits[at]);
                *x += *v;
            }
            particle.error = f64::NAN;
        }
        flock.evaluate()?;
    }
    ControlFlow::Continue(())
}
