//! One row in each lane: errors, gradients and outputs of one network at the full rate of the CPU.

use std::iter::zip;
use std::ops::Range;

use super::normal::Normal;
use super::packed::{COLUMNS, Packed, Shared, pack};
use super::passes::Passes;
use super::vector::{Real, Vector, compiled};
use crate::objective::{NormalEquations, Objective, Part};
use crate::{Architecture, Network, Samples};

pub(super) struct FullBatch<'a, V: Vector> {
    zero: V,
    passes: Passes<V>,
    training: (&'a Samples, Packed<V>),
    validation: Option<(&'a Samples, Packed<V>)>,
    /// The same rows in `f64`, if these are not.
    exact: Option<Box<dyn Objective + 'a>>,
    weights: Vec<Shared<V::Real>>,
    /// Each weight's gradient, summed lane by lane.
    sums: Vec<V>,
    normal: Option<Normal<V>>,
}

fn rounded<R: Real>(weights: &[f64]) -> impl Iterator<Item = Shared<R>> {
    weights.iter().map(|&weight| Shared(R::round_from(weight)))
}

impl<'a, V: Vector> FullBatch<'a, V> {
    pub(super) fn new(
        zero: V,
        architecture: &Architecture,
        training: &'a Samples,
        validation: Option<&'a Samples>,
        exact: Option<Box<dyn Objective + 'a>>,
    ) -> Self {
        let packed = |samples: &'a Samples| (samples, Packed::new(zero, samples, samples.len()));
        Self {
            zero,
            passes: Passes::new(zero, architecture),
            training: packed(training),
            validation: validation.map(packed),
            exact,
            weights: Vec::new(),
            sums: Vec::new(),
            normal: None,
        }
    }

    fn load(&mut self, weights: &[f64]) {
        self.weights.clear();
        self.weights.extend(rounded(weights));
        self.sums.resize(weights.len(), self.zero);
    }

    /// Writes `scale` times each weight's sum, and leaves the sums at 0 for the next call.
    fn take_sums(&mut self, scale: f64, totals: &mut [f64]) {
        let zero = self.zero;
        compiled!(zero, {
            for (total, sum) in zip(totals, &mut self.sums) {
                (*total, *sum) = (scale * sum.total(), zero);
            }
        })
    }
}

impl<V: Vector> Objective for FullBatch<'_, V> {
    fn samples(&self, part: Part) -> Option<&Samples> {
        part.of(&self.training, self.validation.as_ref()).map(|(samples, _)| *samples)
    }

    fn mse(&mut self, weights: &[f64], part: Part) -> f64 {
        self.load(weights);
        let Some((samples, packed)) = part.of(&self.training, self.validation.as_ref()) else {
            return f64::NAN;
        };
        let mut squares = 0.0;
        compiled!(self.zero, {
            for block in packed.blocks(packed.chunks(), self.passes.block_size) {
                squares += self.passes.errors(&self.weights, block).total();
            }
        });
        squares / samples.targets().len() as f64
    }

    fn exact_mse(&mut self, weights: &[f64]) -> f64 {
        match &mut self.exact {
            Some(exact) => exact.exact_mse(weights),
            None => self.mse(weights, Part::Training),
        }
    }

    fn gradient(&mut self, weights: &[f64], rows: Range<usize>, gradient: &mut [f64]) -> f64 {
        assert_eq!(rows, 0..self.rows(), "smaller batches have other layouts");
        self.load(weights);
        let (samples, packed) = &self.training;
        let mut squares = 0.0;
        compiled!(self.zero, {
            for block in packed.blocks(packed.chunks(), self.passes.block_size) {
                squares += self.passes.add_gradient(&self.weights, block, &mut self.sums).total();
            }
        });
        let mse = squares / samples.targets().len() as f64;
        self.take_sums(1.0 / rows.len() as f64, gradient);
        mse
    }

    fn normal_equations(&mut self, weights: &[f64]) -> NormalEquations {
        self.load(weights);
        let normal = self.normal.get_or_insert_with(|| Normal::new(self.zero, &self.passes.layers));
        let packed = &self.training.1;
        for block in packed.blocks(packed.chunks(), normal.block_size()) {
            compiled!(self.zero, self.passes.add_gradient(&self.weights, block, &mut self.sums));
            normal.add(&mut self.passes, &self.weights, block);
        }
        let matrix = normal.take_matrix();
        // Jᵀe is minus the gradient of the summed error.
        let mut vector = vec![0.0; weights.len()];
        self.take_sums(-1.0, &mut vector);
        NormalEquations { matrix, vector }
    }
}

/// The network's outputs, row by row.
pub(super) fn simulate<V: Vector>(zero: V, network: &Network, inputs: &[f64]) -> Vec<f64> {
    let Architecture { inputs: width, outputs: units, .. } = network.architecture;
    let mut passes = Passes::new(zero, &network.architecture);
    let weights: Vec<Shared<V::Real>> = rounded(&network.weights).collect();
    let chunk_rows = COLUMNS * V::LANES;
    let mut results = vec![0.0; inputs.len() / width * units];
    let mut packed: Vec<[V; COLUMNS]> = Vec::new();
    let block_rows = passes.block_size * chunk_rows;
    for (inputs, results) in zip(inputs.chunks(block_rows * width), results.chunks_mut(block_rows * units)) {
        packed.clear();
        pack(zero, inputs, width, &mut packed);
        let outputs = passes.forward(&weights, &packed);
        for (row, results) in results.chunks_exact_mut(units).enumerate() {
            for (result, chunk) in zip(results, &outputs[row / chunk_rows * units..]) {
                let output: f64 = chunk[row / V::LANES % COLUMNS][row % V::LANES].into();
                // The bits of a computed NaN differ between CPUs.
                *result = if output.is_nan() { f64::NAN } else { output };
            }
        }
    }
    results
}
