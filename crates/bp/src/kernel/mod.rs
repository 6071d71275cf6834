//! The SIMD kernel: the mathematics of `plain`, arranged for speed.
//!
//! | Module | Job |
//! |---|---|
//! | `vector`, `activation` | Arithmetic with the same bits on every CPU |
//! | `packed`, `layer`, `passes` | The two passes over a block of rows, for either meaning of a lane |
//! | `full_batch`, `normal` | One row in each lane: errors, gradients and `JᵀJ` for the trainers |
//! | `lanes`, `per_sample`, `weights`, `mini_batch` | One network in each lane |
//!
//! All of it is generic over the vector type, and hidden behind [`Kernel`] so that nothing else is.

mod activation;
mod full_batch;
mod lanes;
mod layer;
mod mini_batch;
mod normal;
mod packed;
mod passes;
mod per_sample;
pub(crate) mod vector;
mod weights;

pub(crate) use lanes::{Lanes, Routine};

use crate::objective::Objective;
use crate::{Architecture, Network, Samples};

/// The kernel in one precision, for one instruction set.
pub(crate) trait Kernel {
    fn simulate(&self, network: &Network, inputs: &[f64]) -> Vec<f64>;

    /// `exact` answers for the error in `f64`, if this kernel cannot.
    fn objective<'a>(
        &self,
        architecture: &Architecture,
        training: &'a Samples,
        validation: Option<&'a Samples>,
        exact: Option<Box<dyn Objective + 'a>>,
    ) -> Box<dyn Objective + 'a>;

    fn lanes(&self, architecture: &Architecture, routine: Routine, samples: &Samples) -> Box<dyn Lanes>;
}

/// A vector of zeros stands for its type.
impl<V: vector::Vector> Kernel for V {
    fn simulate(&self, network: &Network, inputs: &[f64]) -> Vec<f64> {
        full_batch::simulate(*self, network, inputs)
    }

    fn objective<'a>(
        &self,
        architecture: &Architecture,
        training: &'a Samples,
        validation: Option<&'a Samples>,
        exact: Option<Box<dyn Objective + 'a>>,
    ) -> Box<dyn Objective + 'a> {
        Box::new(full_batch::FullBatch::new(*self, architecture, training, validation, exact))
    }

    fn lanes(&self, architecture: &Architecture, routine: Routine, samples: &Samples) -> Box<dyn Lanes> {
        Box::new(lanes::Bundles::new(*self, architecture, routine, samples))
    }
}
