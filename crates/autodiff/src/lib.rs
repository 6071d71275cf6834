//! The networks of bpcast on burn, to check hand-written gradients: ours, or yours.
//!
//! ```
//! use autodiff::{Cause, Fault, check_gradient};
//! use bp::{Architecture, Network, Samples};
//!
//! // One linear unit, O = Wx + b, shown x = 3 with the target 5.
//! let network = Network::new(Architecture::new(1, &[], 1), vec![2.0, 1.0])?;
//! let samples = Samples::from_rows([([3.0], [5.0])])?;
//!
//! let by_hand = |network: &Network, samples: &Samples| {
//!     let (x, d) = (samples.inputs()[0], samples.targets()[0]);
//!     let delta = d - (network.weights()[0] * x + network.weights()[1]); // should be O − d
//!     vec![delta * x, delta]
//! };
//! let fault = check_gradient(&network, &samples, by_hand).unwrap_err();
//! assert!(matches!(fault, Fault::Wrong { cause: Cause::Sign, .. }));
//! # Ok::<(), bp::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Check your own gradient, and find the fault | [`check_gradient`] |
//! | Check the SIMD kernel quickly | [`check_kernel`] |
//! | Set the plain version, the kernel, burn and central differences side by side | [`GradientStudy`] |
//! | Train on each gradient and follow the gap | [`TwinRuns`] |
//! | Get derivatives without writing a backward pass | [`Burn`], [`central_differences`] |
//!
//! burn takes `tanh` from the platform and picks its matrix code by CPU, so its last digits, and every gap
//! measured here, may differ between machines.

mod agreement;
mod check;
mod differences;
mod fair;
mod fault;
mod kinks;
mod place;
mod rows;
mod runs;
mod study;
mod twin;

pub use agreement::{Comparison, LayerGap, Mismatch, TOLERANCE};
pub use check::check_kernel;
pub use differences::{DIFFERENCE_TOLERANCE, central_differences};
pub use fair::Allowance;
pub use fault::{Cause, Fault, check_gradient};
pub use place::Place;
pub use rows::spaced_rows;
pub use runs::{EpochGap, Outcome, RUN_TOLERANCE, TwinRuns};
pub use study::{Differences, GradientStudy, Versions};
pub use twin::Burn;
