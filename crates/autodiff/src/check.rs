//! The quick check that every run makes: the kernel's gradient against burn's.

use bp::{Batch, Init, Layout, Network, NormalEquations, Precision, Samples, Simd, Training};

use crate::agreement::largest;
use crate::fair::fairly;
use crate::kinks::rows_off_kinks;
use crate::{Burn, Comparison, Mismatch, TOLERANCE, spaced_rows};

/// Odd, so that the last SIMD vector is partly empty.
const MOST_ROWS: usize = 259;
/// Fewer rows are used where rows x weights would pass this.
const MOST_WORK: usize = 1 << 20;
/// [`TOLERANCE`] and the width of a ReLU's kink, for `f32`.
const SINGLE_TOLERANCE: f64 = 1e-3;
const SINGLE_KINK_WIDTH: f64 = 1e-5;

/// Checks the gradient of the SIMD kernel against burn's, from every routine that `training` runs, on up to
/// 259 evenly spaced rows. Returns the largest gap in `f64`, in units of `max(1, norm)`, which is at most
/// [`TOLERANCE`]. Training in `f32` is also checked in `f32`, to 1e-3. Rounding alone never fails it: see
/// [`Allowance`](crate::Allowance).
///
/// # Panics
/// If the samples do not fit the network, or [`bp::check`] refuses the training.
pub fn check_kernel(start: &Network, samples: &Samples, training: &Training) -> Result<f64, Mismatch> {
    check(start, &few_rows(start, samples), &Kernel::of(training, samples))
}

fn check(start: &Network, rows: &Samples, kernel: &Kernel) -> Result<f64, Mismatch> {
    let against_burn = |network: &Network, rows: &Samples, precision| {
        kernel.compare(network, rows, precision, &Burn.gradient_on(network, rows))
    };
    let in_f64 = |network: &Network, rows: &Samples| against_burn(network, rows, Precision::F64);
    let (comparison, _) = fairly(start, rows, in_f64, Comparison::agrees);
    let in_f32 = || {
        let (network, rows) = (kernel.training.precision == Precision::F32).then(|| tame(start, rows))??;
        against_burn(&network, &rows, Precision::F32).mismatch()
    };
    comparison.mismatch().or_else(in_f32).map_or(Ok(comparison.relative_gap()), Err)
}

/// The same shape on numbers within ±1, since `f32` can lose every digit of a right gradient on others.
fn tame(start: &Network, rows: &Samples) -> Option<(Network, Samples)> {
    let [inputs, targets] = [rows.inputs(), rows.targets()].map(|values| {
        let size = largest(values.iter().copied()).max(1.0);
        values.iter().map(|value| value / size).collect()
    });
    let rows = Samples::new(inputs, targets, rows.input_count(), rows.output_count()).ok()?;
    let network = Network::random(start.architecture(), Init::Xavier, &rows, 0, 0);
    rows_off_kinks(&network, &rows, SINGLE_KINK_WIDTH).map(|rows| (network, rows))
}

pub(crate) fn few_rows(network: &Network, samples: &Samples) -> Samples {
    spaced_rows(samples, (MOST_WORK / network.weights().len()).clamp(3, MOST_ROWS))
}

/// The part of the SIMD kernel from which a trainer gets its gradient.
pub(crate) struct Kernel {
    training: Training,
    gradients: fn(&Network, &Samples, &Training) -> Vec<Vec<f64>>,
}

impl Kernel {
    pub(crate) fn of(training: &Training, samples: &Samples) -> Self {
        let mut training = training.clone();
        if Layout::of(&training, samples.len()) == Layout::FullBatch {
            training.batch = Batch::Full;
        }
        let gradients = |network: &Network, rows: &Samples, training: &Training| {
            Simd::best().gradients(network, rows, training).expect("the network can be trained on the rows")
        };
        Self { training, gradients }
    }

    /// The routine that is furthest from the `expected` gradient.
    pub(crate) fn compare(
        &self,
        network: &Network,
        rows: &Samples,
        precision: Precision,
        expected: &[f64],
    ) -> Comparison {
        let mut training = self.training.clone();
        training.precision = precision;
        let tolerance = if precision == Precision::F32 { SINGLE_TOLERANCE } else { TOLERANCE };
        let compare =
            |found: Vec<f64>| Comparison::between(network.architecture(), &found, expected, tolerance);
        let comparisons = (self.gradients)(network, rows, &training).into_iter().map(compare);
        comparisons.max_by(|a, b| a.relative_gap().total_cmp(&b.relative_gap())).expect("some routine trains")
    }
}

pub(crate) fn normal_equations(network: &Network, rows: &Samples) -> NormalEquations {
    Simd::best().normal_equations(network, rows, Precision::F64).expect("the rows fit the network")
}

#[cfg(test)]
mod tests {
    use bp::{Algorithm, Architecture, Parameter};

    use super::*;

    #[test]
    fn a_fault_in_one_f32_routine_fails_the_training_that_runs_it_and_no_other() {
        let rows = Samples::from_rows((0..9).map(|row| ([f64::from(row) / 9.0], [0.5]))).unwrap();
        let start = Network::random(&Architecture::new(1, &[3], 1), Init::NguyenWidrow, &rows, 1, 0);
        let gradients = |network: &Network, rows: &Samples, training: &Training| {
            let mut gradients = Simd::best().gradients(network, rows, training).unwrap();
            if training.precision == Precision::F32 && training.get(Parameter::Momentum) == Some(0.0) {
                gradients.last_mut().unwrap()[0] += 0.01;
            }
            gradients
        };
        let passes = |training: &Training| {
            check(&start, &rows, &Kernel { training: training.clone(), gradients }).is_ok()
        };
        let mut training = Training::new(Algorithm::Bp);
        assert!(!passes(&training));
        assert!(passes(&training.clone().with(Parameter::Momentum, 0.9).unwrap()));
        training.precision = Precision::F64;
        assert!(passes(&training));
    }
}
