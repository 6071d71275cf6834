//! The normal equations, at a cost that hardly grows with the outputs.
//!
//! Let `W` be the weights of `K` linear outputs on `H` inputs. If `K > H`, then `W = Q R`, where `Q` has `H`
//! orthonormal columns. Turning the outputs by `Q` changes neither squared errors nor squared weights, and
//! leaves `H` outputs with the weights `R`, and `K − H` that the hidden layers do not reach. So `JᵀJ` is that
//! of a network with `H` outputs, beside `K − H` copies of the small block of one output's weights.

use std::iter::zip;

use crate::matrix::{Algebra, Cholesky, Matrix, add_multiple, dot};
use crate::{Activation, Architecture, Layer};

/// `JᵀJ` and `Jᵀe`, summed over all rows and outputs, where `J = ∂O/∂W` and `e = d − O`.
#[derive(Clone, Debug)]
pub struct NormalEquations {
    /// `JᵀJ`, with the outputs turned if there is a `rotation`.
    pub(crate) matrix: Matrix,
    pub(crate) rotation: Option<Rotation>,
    pub(crate) vector: Vec<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Rotation {
    layer: Layer,
    /// The columns of `Q`. One is 0, with its row of `R`, where `W` lacks a direction.
    columns: Vec<Vec<f64>>,
}

impl Rotation {
    /// `Q`, and `R` as the weights of `H` units; by Gram and Schmidt's method.
    fn of(layer: Layer, weights: &[f64]) -> (Self, Vec<f64>) {
        let (mut columns, mut units) =
            (Vec::<Vec<f64>>::new(), vec![0.0; layer.inputs * layer.weights_per_unit()]);
        for input in 0..layer.inputs {
            let mut column: Vec<f64> =
                (0..layer.units).map(|unit| weights[layer.weight(unit, input)]).collect();
            // Twice is enough: what shrinks much in the second round is rounding.
            let [first, length] = [(); 2].map(|()| {
                for (earlier, unit) in zip(&columns, units.chunks_exact_mut(layer.weights_per_unit())) {
                    let share = dot(earlier, &column);
                    add_multiple(&mut column, -share, earlier);
                    unit[input] += share;
                }
                dot(&column, &column).sqrt()
            });
            let is_new = length > (first / 2.0).max(1e-150);
            units[input * layer.weights_per_unit() + input] = if is_new { length } else { 0.0 };
            columns.push(column.iter().map(|value| if is_new { value / length } else { 0.0 }).collect());
        }
        (Self { layer, columns }, units)
    }

    /// Adds `Qᵀ` times the values for the outputs' weights to those for the turned ones.
    fn add_turned(&self, outputs: &[f64], turned: &mut [f64]) {
        let width = self.layer.weights_per_unit();
        for (column, turned) in zip(&self.columns, turned.chunks_exact_mut(width)) {
            zip(column, outputs.chunks_exact(width)).for_each(|(&q, output)| add_multiple(turned, q, output));
        }
    }

    /// The way back: adds `factor · Q` times the `turned` values.
    fn add_unturned(&self, factor: f64, turned: &[f64], outputs: &mut [f64]) {
        let width = self.layer.weights_per_unit();
        for (column, turned) in zip(&self.columns, turned.chunks_exact(width)) {
            for (q, output) in zip(column, outputs.chunks_exact_mut(width)) {
                add_multiple(output, factor * q, turned);
            }
        }
    }
}

/// `JᵀJ`, from `gram`, which sums it over the rows for a network: this one, or one with fewer outputs.
pub(crate) fn with_few_outputs(
    architecture: &Architecture,
    weights: &[f64],
    gram: impl FnOnce(&Architecture, &[f64]) -> Matrix,
) -> (Matrix, Option<Rotation>) {
    let layer = architecture.layers().last().expect("there is an output layer");
    if layer.units == 1 || layer.activation != Activation::Linear {
        return (gram(architecture, weights), None);
    }
    let (hidden, units) = weights.split_at(layer.weights().start);
    let (rotation, turned) = (layer.units > layer.inputs).then(|| Rotation::of(layer, weights)).unzip();
    let units = turned.as_deref().unwrap_or(units);
    let with_outputs = |units: &[f64]| {
        let outputs = units.len() / layer.weights_per_unit();
        gram(&Architecture { outputs, ..architecture.clone() }, &[hidden, units].concat())
    };
    if architecture.hidden.len() != 1 {
        return (with_outputs(units), rotation);
    }
    // A lone hidden layer's weights reach each output through one weight of that output. So one output
    // with weights of 1 has every sum over the rows, and the real weights are factors.
    let (width, shared) = (layer.weights_per_unit(), hidden.len());
    let sums = with_outputs(&vec![1.0; width]);
    let overlaps =
        Matrix::from_fn(layer.inputs, |i, j| units.chunks_exact(width).map(|unit| unit[i] * unit[j]).sum());
    // Each weight's unit in its own layer, and the weight that stands for it.
    let places: Vec<(usize, usize)> = (0..shared)
        .map(|weight| (weight / (architecture.inputs + 1), weight))
        .chain((0..units.len()).map(|weight| (weight / width, shared + weight % width)))
        .collect();
    let entry = |row: usize, column: usize| {
        let ((j, a), (k, b)) = (places[row], places[column]);
        let factor = match (row < shared, column < shared) {
            (true, true) => overlaps.get(j, k),
            (true, false) => units[k * width + j],
            (false, _) => f64::from(j == k),
        };
        factor * sums.get(a, b)
    };
    (Matrix::from_fn(places.len(), entry), rotation)
}

impl NormalEquations {
    /// `JᵀJ`: weights x weights, row-major.
    pub fn matrix(&self) -> Vec<f64> {
        let size = self.vector.len();
        let entry = |index: usize| {
            let (row, column) = ((index / size).min(index % size), (index / size).max(index % size));
            match &self.rotation {
                Some(Rotation { layer, columns }) if column >= layer.weights().start => {
                    let width = layer.weights_per_unit();
                    let place = |weight: usize| {
                        weight.checked_sub(layer.weights().start).map(|at| (at / width, at % width))
                    };
                    let (unit, input) = place(column).expect("it is an output's weight");
                    match place(row) {
                        Some((other, _)) if other != unit => 0.0,
                        Some((_, other)) => self.matrix.get(layer.weight(0, other), layer.weight(0, input)),
                        None => zip(0.., columns)
                            .map(|(turned, q)| q[unit] * self.matrix.get(row, layer.weight(turned, input)))
                            .sum(),
                    }
                }
                _ => self.matrix.get(row, column),
            }
        };
        (0..size * size).map(entry).collect()
    }

    /// `Jᵀe`: a value for each weight.
    pub fn vector(&self) -> &[f64] {
        &self.vector
    }
}

/// Room to factor `JᵀJ + ridge · I`: the part that the hidden layers reach, and the block of one output.
pub(crate) struct Solver([Box<dyn Cholesky>; 2]);

impl Solver {
    pub(crate) fn new(algebra: &dyn Algebra) -> Self {
        Self([algebra.cholesky(), algebra.cholesky()])
    }

    fn factor(&mut self, equations: &NormalEquations, ridge: f64) -> Option<()> {
        if let Some(Rotation { layer, .. }) = equations.rotation {
            let entry = |a, b| equations.matrix.get(layer.weight(0, a), layer.weight(0, b));
            self.0[1].factor(&Matrix::from_fn(layer.weights_per_unit(), entry), ridge)?;
        }
        self.0[0].factor(&equations.matrix, ridge)
    }

    /// The `x` of `(JᵀJ + ridge · I) x = b`, unless rounding has left that matrix singular.
    pub(crate) fn solve(&mut self, equations: &NormalEquations, ridge: f64, b: &[f64]) -> Option<Vec<f64>> {
        self.factor(equations, ridge)?;
        let [reached, apart] = &self.0;
        let Some(rotation) = &equations.rotation else { return Some(reached.solve(b)) };
        let shared = rotation.layer.weights().start;
        let (mut turned, mut rest) = (b[..shared].to_vec(), b[shared..].to_vec());
        turned.resize(equations.matrix.size(), 0.0);
        rotation.add_turned(&rest, &mut turned[shared..]);
        rotation.add_unturned(-1.0, &turned[shared..], &mut rest);

        let mut x = reached.solve(&turned);
        let turned = x.split_off(shared);
        x.extend(rest.chunks_exact(rotation.layer.weights_per_unit()).flat_map(|rest| apart.solve(rest)));
        rotation.add_unturned(1.0, &turned, &mut x[shared..]);
        Some(x)
    }

    /// `tr((JᵀJ + ridge · I)⁻¹)`, likewise.
    pub(crate) fn trace_of_inverse(&mut self, equations: &NormalEquations, ridge: f64) -> Option<f64> {
        self.factor(equations, ridge)?;
        let [reached, apart] = &mut self.0;
        let copies = |Rotation { layer, .. }: &Rotation| {
            (layer.units - layer.inputs) as f64 * apart.trace_of_inverse()
        };
        Some(reached.trace_of_inverse() + equations.rotation.as_ref().map_or(0.0, copies))
    }
}
