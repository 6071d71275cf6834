//! Training on derivatives from elsewhere: the plain version, autodiff or a student's own code.

use std::iter::zip;
use std::ops::Range;

use crate::check::check_job;
use crate::error::check_finite;
use crate::matrix::{Algebra, Matrix, add_multiple};
use crate::objective::{Objective, Part};
use crate::trainers::train_alone;
use crate::{Error, Job, Loss, Network, NormalEquations, Samples, Simd, Trained, plain};

/// A way to differentiate a network. Only [`gradient`](Self::gradient) has to be written.
///
/// Inputs and targets are row-major, and derivatives are in the order of [`Network::weights`].
pub trait Derivatives {
    /// The loss, which is the mean over the rows of `E = ½ Σₖ (dₖ − Oₖ)²`, and its gradient.
    fn gradient(&mut self, network: &Network, inputs: &[f64], targets: &[f64]) -> (f64, Vec<f64>);

    /// The network's outputs for each row. By default, those of the plain version.
    fn outputs(&mut self, network: &Network, inputs: &[f64]) -> Vec<f64> {
        plain::outputs(network, inputs)
    }

    /// The loss alone. By default, from [`outputs`](Self::outputs).
    fn loss(&mut self, network: &Network, inputs: &[f64], targets: &[f64]) -> f64 {
        plain::error(&self.outputs(network, inputs), targets)
            / (inputs.len() / network.architecture.inputs) as f64
    }

    /// The gradient of the mean over the rows of [`Loss::Absolute`].
    /// By default, the usual gradient for targets that are 1 away from the outputs, on the same side.
    fn absolute_gradient(&mut self, network: &Network, inputs: &[f64], targets: &[f64]) -> Vec<f64> {
        let moved =
            |(output, &target): (f64, &f64)| output + f64::from(target > output) - f64::from(target < output);
        let targets = Vec::from_iter(zip(self.outputs(network, inputs), targets).map(moved));
        self.gradient(network, inputs, &targets).1
    }

    /// `∂Oₖ/∂W`: for each row and each of its outputs `k`, a value for every weight.
    /// By default, the gradient for a target that is 1 below output `k` and equal to the others.
    fn jacobian(&mut self, network: &Network, inputs: &[f64]) -> Vec<f64> {
        let mut jacobian = Vec::new();
        for input in inputs.chunks_exact(network.architecture.inputs) {
            let outputs = self.outputs(network, input);
            for k in 0..outputs.len() {
                let mut target = outputs.clone();
                target[k] -= 1.0;
                jacobian.extend(self.gradient(network, input, &target).1);
            }
        }
        jacobian
    }
}

impl Derivatives for plain::Plain {
    fn outputs(&mut self, network: &Network, inputs: &[f64]) -> Vec<f64> {
        plain::outputs(network, inputs)
    }

    fn gradient(&mut self, network: &Network, inputs: &[f64], targets: &[f64]) -> (f64, Vec<f64>) {
        plain::gradient(network, inputs, targets)
    }

    fn jacobian(&mut self, network: &Network, inputs: &[f64]) -> Vec<f64> {
        plain::jacobian(network, inputs)
    }
}

/// Trains one network with the usual trainers, but on `derivatives` in place of the SIMD kernel, and in
/// `f64` whatever the job's precision. `observer` sees each epoch's number, from 1, and its weights.
///
/// ```
/// use bp::{Algorithm, Architecture, Init, Job, Loss, Network, Samples, Training, plain::Plain};
///
/// let samples = Samples::from_rows([([0.0], [1.0]), ([1.0], [3.0])])?;
/// let start = Network::random(&Architecture::new(1, &[2], 1), Init::Xavier, &samples, 1, 0);
/// let job = Job { start, training: Training::new(Algorithm::Bp) };
/// let mut history = Vec::new();
/// let trained = bp::train_with(&mut Plain, &job, &samples, None, &mut |_, weights| {
///     history.push(weights.to_vec());
/// })?;
/// assert_eq!(history[999], trained.network.weights());
/// # Ok::<(), bp::Error>(())
/// ```
///
/// # Panics
/// If `derivatives` returns a gradient or a Jacobian of the wrong length.
pub fn train_with(
    derivatives: &mut dyn Derivatives,
    job: &Job,
    training: &Samples,
    validation: Option<&Samples>,
    observer: &mut dyn FnMut(usize, &[f64]),
) -> Result<Trained, Error> {
    check_job(job, training, validation)?;
    validation.into_iter().chain([training]).try_for_each(|rows| check_finite("target", rows.targets()))?;
    let kernels = Simd::best().kernels();
    let algebra = kernels.algebra();
    let (network, loss) = (job.start.clone(), job.training.loss);
    let mut objective = Supplied { derivatives, algebra, network, loss, training, validation };
    Ok(train_alone(job, &mut objective, algebra, observer))
}

struct Supplied<'a> {
    derivatives: &'a mut dyn Derivatives,
    algebra: &'a dyn Algebra,
    /// Holds the weights that were last asked about.
    network: Network,
    loss: Loss,
    training: &'a Samples,
    validation: Option<&'a Samples>,
}

impl Supplied<'_> {
    fn mse_of(&self, loss: f64) -> f64 {
        2.0 * loss / self.training.output_count() as f64
    }
}

impl Objective for Supplied<'_> {
    fn samples(&self, part: Part) -> Option<&Samples> {
        part.of(self.training, self.validation)
    }

    fn mse(&mut self, weights: &[f64], part: Part) -> f64 {
        let Some(samples) = part.of(self.training, self.validation) else { return f64::NAN };
        self.network.weights.copy_from_slice(weights);
        let loss = self.derivatives.loss(&self.network, samples.inputs(), samples.targets());
        self.mse_of(loss)
    }

    fn exact_mse(&mut self, weights: &[f64]) -> f64 {
        self.mse(weights, Part::Training)
    }

    fn gradient(&mut self, weights: &[f64], rows: Range<usize>, gradient: &mut [f64]) -> f64 {
        self.network.weights.copy_from_slice(weights);
        let (inputs, targets) = self.training.rows(rows);
        let Self { derivatives, network, .. } = self;
        let (loss, supplied) = match self.loss {
            Loss::Squared => derivatives.gradient(network, inputs, targets),
            Loss::Absolute => (
                derivatives.loss(network, inputs, targets),
                derivatives.absolute_gradient(network, inputs, targets),
            ),
        };
        gradient.copy_from_slice(&supplied);
        self.mse_of(loss)
    }

    fn normal_equations(&mut self, weights: &[f64]) -> NormalEquations {
        /// Rows of the Jacobian held at once.
        const BLOCK: usize = 256;
        self.network.weights.copy_from_slice(weights);
        let (size, rows) = (weights.len(), self.training.len());
        let (mut matrix, mut vector) = (Matrix::zeros(size), vec![0.0; size]);
        for first in (0..rows).step_by(BLOCK) {
            let (inputs, targets) = self.training.rows(first..rows.min(first + BLOCK));
            let outputs = self.derivatives.outputs(&self.network, inputs);
            let jacobian = self.derivatives.jacobian(&self.network, inputs);
            assert_eq!(jacobian.len(), targets.len() * size, "the Jacobian has the wrong length");
            self.algebra.add_gram(&mut matrix, &jacobian);
            for (row, (target, output)) in zip(jacobian.chunks_exact(size), zip(targets, outputs)) {
                add_multiple(&mut vector, target - output, row);
            }
        }
        NormalEquations { matrix, rotation: None, vector }
    }
}
