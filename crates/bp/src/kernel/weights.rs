//! Per-sample arithmetic on a tile: a few neighbouring units of one layer, held in registers.

use super::activation::{below_one, times_slope};
use super::unroll::{tile_at, unrolled};
use super::vector::{Shared, Vector};
use crate::Layer;
use crate::update::Learner;

/// Weights that follow equations (7) and (8), with only the terms that are switched on.
pub(super) struct Weights<'a, V, const MOMENTUM: bool, const DECAY: bool> {
    values: &'a mut [V],
    /// Each one's last `ΔW`; empty without momentum.
    changes: &'a mut [V],
    momentum: V,
    /// `−η λ`.
    shrinkage: V,
}

impl<'a, V: Vector, const MOMENTUM: bool, const DECAY: bool> Weights<'a, V, MOMENTUM, DECAY> {
    #[inline(always)]
    pub(super) fn of(learner: &'a mut Learner<V>) -> Self {
        let shrinkage = learner.shrinkage();
        let Learner { weights, velocities, momentum, .. } = learner;
        let changes = &mut velocities[..if MOMENTUM { weights.len() } else { 0 }];
        Self { values: weights, changes, momentum: *momentum, shrinkage }
    }

    #[inline(always)]
    pub(super) fn split(self, index: usize) -> (Self, Self) {
        let values = self.values.split_at_mut(index);
        let changes = self.changes.split_at_mut(if MOMENTUM { index } else { 0 });
        (
            Self { values: values.0, changes: changes.0, ..self },
            Self { values: values.1, changes: changes.1, ..self },
        )
    }

    /// Updates and returns the weights from `first` on, each between one of `inputs` and one of `steps`.
    #[inline(always)]
    fn update<const SIZE: usize>(&mut self, first: usize, steps: [V; SIZE], inputs: [V; SIZE]) -> [V; SIZE] {
        let values = tile_at(self.values, first);
        let changes = if MOMENTUM { Some(tile_at(self.changes, first)) } else { None };
        update::<V, DECAY, SIZE>(values, changes, [self.momentum, self.shrinkage], steps, inputs)
    }

    /// Updates the biases of a layer on `width` inputs, which starts at the first of these weights.
    #[inline(always)]
    pub(super) fn update_biases(&mut self, width: usize, steps: &[V]) {
        for (unit, &step) in steps.iter().enumerate() {
            self.update(unit * (width + 1) + width, [step], [step.constant(1.0)]);
        }
    }

    /// Equation (5) for the units from `first` on of the layer `below` such a layer, given their `outputs`.
    /// Each weight is updated once it has been used.
    #[inline(always)]
    pub(super) fn send_back<const SIZE: usize>(
        &mut self,
        below: &Layer,
        first: usize,
        outputs: [V; SIZE],
        steps: &[V],
    ) -> [V; SIZE] {
        if let &[step] = steps {
            let deltas = below_one(below.activation, step, *tile_at(self.values, first), &outputs);
            self.update(first, [step; SIZE], outputs);
            return deltas;
        }
        // Adding to -0 changes nothing, so the compiler drops the first addition.
        let mut blame = [outputs[0].constant(-0.0); SIZE];
        for (unit, &step) in steps.iter().enumerate() {
            let first = unit * (below.units + 1) + first;
            let weights = tile_at::<V, SIZE>(self.values, first);
            blame = unrolled!(step; SIZE, |input| step.mul_add(weights[input], blame[input]));
            self.update(first, [step; SIZE], outputs);
        }
        times_slope(below.activation, blame, &outputs)
    }

    /// For the first layer's tile from unit `first` on: updates it for the inputs that are `done`, and with
    /// the new weights forms equation (1) for the `next` ones.
    #[inline(always)]
    pub(super) fn update_and_sum<const SIZE: usize>(
        &mut self,
        first: usize,
        steps: [V; SIZE],
        [done, next]: [&[Shared<V::Real>]; 2],
    ) -> [V; SIZE] {
        let (one, width, rule) = (steps[0].constant(1.0), done.len(), [self.momentum, self.shrinkage]);
        let biases = first * (width + 1);
        let mut sums = self.update(biases, steps, [one; SIZE]);
        let values = &mut self.values[biases + SIZE..].as_chunks_mut().0[..width];
        let changes =
            if MOMENTUM { &mut self.changes[biases + SIZE..].as_chunks_mut().0[..width] } else { &mut [] };
        for row in 0..width {
            let changes = if MOMENTUM { Some(&mut changes[row]) } else { None };
            let weights = update::<V, DECAY, SIZE>(
                &mut values[row],
                changes,
                rule,
                steps,
                [one.splat(done[row].0); SIZE],
            );
            let input = one.splat(next[row].0);
            sums = unrolled!(one; SIZE, |unit| weights[unit].mul_add(input, sums[unit]));
        }
        sums
    }
}

#[inline(always)]
fn update<V: Vector, const DECAY: bool, const SIZE: usize>(
    values: &mut [V; SIZE],
    mut changes: Option<&mut [V; SIZE]>,
    [momentum, shrinkage]: [V; 2],
    steps: [V; SIZE],
    inputs: [V; SIZE],
) -> [V; SIZE] {
    unrolled!(momentum; SIZE, |index| {
        let (value, mut change) = (values[index], steps[index] * inputs[index]);
        if DECAY {
            change = shrinkage.mul_add(value, change);
        }
        if let Some(changes) = &mut changes {
            change = momentum.mul_add(changes[index], change);
            changes[index] = change;
        }
        values[index] = value + change;
        value + change
    })
}
