//! Training and simulating, on the best instruction set.

use crate::{Error, Job, Network, Precision, Samples, Simd, Trained, Training};

impl Network {
    /// Trains a copy of this network on `samples`; MATLAB's `train`. With `validation` rows and a patience
    /// above 0 it stops early, and returns the weights that did best on them.
    pub fn train(
        &self,
        training: &Training,
        samples: &Samples,
        validation: Option<&Samples>,
    ) -> Result<Trained, Error> {
        let job = Job { start: self.clone(), training: training.clone() };
        Ok(train_many(&[job], samples, validation)?.remove(0))
    }

    /// The outputs for any number of rows of inputs, both row-major; MATLAB's `sim`.
    /// A row's outputs do not depend on the other rows, and are NaN if it holds a NaN.
    ///
    /// # Panics
    /// If `inputs` is not a whole number of rows.
    pub fn simulate(&self, inputs: &[f64]) -> Vec<f64> {
        Simd::best().simulate(self, inputs)
    }

    /// The mean squared error over all rows and outputs.
    pub fn mse(&self, samples: &Samples) -> Result<f64, Error> {
        samples.check_fit(&self.architecture)?;
        Ok(Simd::best().objective(&self.architecture, Precision::F64, samples, None).exact_mse(&self.weights))
    }
}

/// Trains any mix of networks on the calling thread, and returns the results in the order of `jobs`.
///
/// Jobs of one shape that update per sample or in mini-batches share SIMD vectors, where that is
/// faster. No result depends, even in its last bit, on the other jobs or on the CPU.
pub fn train_many(
    jobs: &[Job],
    training: &Samples,
    validation: Option<&Samples>,
) -> Result<Vec<Trained>, Error> {
    train_many_with(jobs, training, validation, &mut |_, _| {})
}

/// [`train_many`], calling `progress` with a job's index and the number of epochs that it has just added.
pub fn train_many_with(
    jobs: &[Job],
    training: &Samples,
    validation: Option<&Samples>,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Vec<Trained>, Error> {
    Simd::best().train_many_with(jobs, training, validation, progress)
}
