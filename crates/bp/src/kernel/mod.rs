//! The SIMD kernel: the mathematics of `plain`, arranged for speed.
//!
//! | Module | Job |
//! |---|---|
//! | `vector`, `unroll`, `activation`, `across` | Arithmetic with the same bits on every CPU |
//! | `product`, `placement`, `forward`, `backward` | The two passes over a block of rows, whatever a lane holds |
//! | `packed`, `rows`, `pairs`, `normal`, `full_batch` | The full batch: errors, gradients and `JᵀJ` for the trainers |
//! | `algebra` | Cholesky's factorisation and `XᵀX` |
//! | `bundle`, `mini_batch`, `alone`, `weights`, `per_sample`, `lanes` | Smaller batches: whole epochs |
//!
//! All of it is generic over the vector type, and hidden behind [`Kernel`] so that nothing else is.

mod across;
mod activation;
mod algebra;
mod alone;
mod backward;
mod bundle;
mod forward;
mod full_batch;
mod lanes;
mod mini_batch;
mod normal;
mod packed;
mod pairs;
mod per_sample;
mod placement;
mod product;
mod rows;
mod unroll;
pub(crate) mod vector;
mod weights;

pub(crate) use bundle::Lane;
pub(crate) use lanes::Lanes;

use crate::layout::Routine;
use crate::matrix::Algebra;
use crate::objective::Objective;
use crate::{Architecture, Network, Precision, Samples};

/// The kernel for one instruction set.
pub(crate) trait Kernels {
    fn of(&self, precision: Precision) -> &dyn Kernel;
    fn algebra(&self) -> &dyn Algebra;
}

impl<Single: Kernel, Double: Kernel + Algebra> Kernels for (Single, Double) {
    fn of(&self, precision: Precision) -> &dyn Kernel {
        match precision {
            Precision::F32 => &self.0,
            Precision::F64 => &self.1,
        }
    }

    fn algebra(&self) -> &dyn Algebra {
        &self.1
    }
}

/// The kernel in one precision, for one instruction set.
pub(crate) trait Kernel {
    /// The lanes of its vectors.
    fn width(&self) -> usize;

    fn simulate(&self, network: &Network, inputs: &[f64]) -> Vec<f64>;

    /// `exact` answers for the error in `f64`, if this kernel cannot.
    fn objective<'a>(
        &self,
        architecture: &Architecture,
        training: &'a Samples,
        validation: Option<&'a Samples>,
        exact: Option<Box<dyn Objective + 'a>>,
    ) -> Box<dyn Objective + 'a>;

    fn lanes(
        &self,
        architecture: &Architecture,
        routine: Routine,
        lane: Lane,
        samples: &Samples,
    ) -> Box<dyn Lanes>;
}

/// A vector of zeros stands for its type.
impl<V: vector::Vector> Kernel for V {
    fn width(&self) -> usize {
        V::LANES
    }

    fn simulate(&self, network: &Network, inputs: &[f64]) -> Vec<f64> {
        rows::simulate(*self, network, inputs)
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

    fn lanes(
        &self,
        architecture: &Architecture,
        routine: Routine,
        lane: Lane,
        samples: &Samples,
    ) -> Box<dyn Lanes> {
        Box::new(lanes::Bundles::new(*self, architecture, routine, lane, samples))
    }
}
