//! The kernel's answers to a trainer that takes all rows at once.

use std::mem::{replace, swap};
use std::ops::Range;

use super::forward::Values;
use super::normal::Normal;
use super::packed::{Batches, SHEET_LINES, Sheet, Sheets};
use super::rows::Rows;
use super::vector::Vector;
use crate::normal_equations::{NormalEquations, with_few_outputs};
use crate::objective::{Objective, Part};
use crate::{Architecture, Loss, Samples};

pub(super) struct FullBatch<'a, V: Vector> {
    zero: V,
    architecture: Architecture,
    rows: Rows<V>,
    training: Sheets<'a, V>,
    validation: Option<Sheets<'a, V>>,
    /// The same rows in `f64`, if these are not.
    exact: Option<Box<dyn Objective + 'a>>,
    normal: Option<Normal<V>>,
    /// The network behind `JᵀJ`, if that has fewer outputs.
    stand_in: Option<Rows<V>>,
    last_pass: LastPass<V>,
}

/// The outputs on each training sheet, and the weights behind them. The normal equations are next asked for
/// where a trial step has just succeeded, so they need no forward pass of their own.
struct LastPass<V> {
    weights: Vec<f64>,
    outputs: Vec<Values<V>>,
}

impl<V: Vector> LastPass<V> {
    /// More outputs than this would leave the caches, and are computed again.
    const MOST_VALUES: usize = 1 << 18;

    /// Notes these weights, and says whether they are the last ones.
    fn repeats(&mut self, weights: &[f64]) -> bool {
        let last = replace(&mut self.weights, weights.to_vec());
        last.iter().map(|weight| weight.to_bits()).eq(weights.iter().map(|weight| weight.to_bits()))
    }

    /// Visits each sheet with its outputs in `rows`.
    fn for_each(
        &mut self,
        rows: &mut Rows<V>,
        weights: &[f64],
        samples: &Batches<V>,
        mut visit: impl FnMut(&mut Rows<V>, &Sheet<V>),
    ) {
        let sheets = samples.sheets(0);
        let values = sheets.len() * V::LANES * rows.outputs.iter().map(Vec::len).sum::<usize>();
        if values <= Self::MOST_VALUES {
            self.outputs.resize_with(sheets.len(), || rows.outputs.clone());
        }
        let is_known = self.repeats(weights) && !self.outputs.is_empty();
        for (index, sheet) in sheets.enumerate() {
            let mut own = self.outputs.get_mut(index);
            own.iter_mut().for_each(|own| swap(*own, &mut rows.outputs));
            if !is_known {
                rows.forward(sheet.inputs, sheet.lines);
            }
            visit(rows, &sheet);
            own.iter_mut().for_each(|own| swap(*own, &mut rows.outputs));
        }
    }
}

impl<'a, V: Vector> FullBatch<'a, V> {
    pub(super) fn new(
        zero: V,
        architecture: &Architecture,
        training: &'a Samples,
        validation: Option<&'a Samples>,
        exact: Option<Box<dyn Objective + 'a>>,
    ) -> Self {
        Self {
            zero,
            architecture: architecture.clone(),
            rows: Rows::new(zero, architecture, SHEET_LINES),
            training: Sheets::new(zero, training),
            validation: validation.map(|samples| Sheets::new(zero, samples)),
            exact,
            normal: None,
            stand_in: None,
            last_pass: LastPass { weights: Vec::new(), outputs: Vec::new() },
        }
    }

    /// The mean squared error, from a pass that may also sum the gradient.
    fn pass(&mut self, weights: &[f64], part: Part, with_gradient: bool) -> f64 {
        let Some(sheets) = part.of(&mut self.training, self.validation.as_mut()) else { return f64::NAN };
        // These are asked for in every epoch.
        if with_gradient || matches!(part, Part::Validation) {
            sheets.keep();
        }
        self.rows.load(weights);
        let (gain, mut squares) = (with_gradient.then(|| self.zero.constant(1.0)), 0.0);
        if self.normal.is_some() && matches!(part, Part::Training) {
            self.last_pass.for_each(&mut self.rows, weights, sheets.keep(), |rows, sheet| {
                rows.finish_pass(sheet, Loss::Squared, gain, &mut squares);
            });
        } else {
            sheets.for_each(|sheet| self.rows.pass(&sheet, Loss::Squared, gain, &mut squares));
        }
        squares / sheets.samples.targets().len() as f64
    }
}

impl<V: Vector> Objective for FullBatch<'_, V> {
    fn samples(&self, part: Part) -> Option<&Samples> {
        part.of(&self.training, self.validation.as_ref()).map(|sheets| sheets.samples)
    }

    fn mse(&mut self, weights: &[f64], part: Part) -> f64 {
        self.pass(weights, part, false)
    }

    fn exact_mse(&mut self, weights: &[f64]) -> f64 {
        match &mut self.exact {
            Some(exact) => exact.exact_mse(weights),
            None => self.mse(weights, Part::Training),
        }
    }

    fn gradient(&mut self, weights: &[f64], rows: Range<usize>, gradient: &mut [f64]) -> f64 {
        assert_eq!(rows, 0..self.rows(), "smaller batches have other layouts");
        let mse = self.pass(weights, Part::Training, true);
        self.rows.gradient(1.0 / rows.len() as f64, gradient);
        mse
    }

    fn normal_equations(&mut self, weights: &[f64]) -> NormalEquations {
        self.rows.load(weights);
        let (matrix, rotation) = with_few_outputs(&self.architecture, weights, |shape, shape_weights| {
            let normal = self.normal.get_or_insert_with(|| Normal::new(self.zero, shape));
            let is_same = *shape == self.architecture;
            let mut stand_in = (!is_same)
                .then(|| self.stand_in.get_or_insert_with(|| Rows::new(self.zero, shape, SHEET_LINES)));
            stand_in.iter_mut().for_each(|rows| rows.load(shape_weights));
            self.last_pass.for_each(&mut self.rows, weights, self.training.keep(), |rows, sheet| {
                rows.finish_pass(sheet, Loss::Squared, Some(self.zero.constant(1.0)), &mut 0.0);
                stand_in.iter_mut().for_each(|rows| rows.forward(sheet.inputs, sheet.lines));
                normal.add(stand_in.as_deref_mut().unwrap_or(rows), sheet);
            });
            normal.take_matrix()
        });
        // Jᵀe is minus the gradient of the summed error.
        let mut vector = vec![0.0; weights.len()];
        self.rows.gradient(-1.0, &mut vector);
        NormalEquations { matrix, rotation, vector }
    }
}
