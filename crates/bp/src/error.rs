//! What can be wrong with a request.

use crate::{
    Algorithm, Init, MAX_HIDDEN_LAYERS, MAX_JACOBIAN_WEIGHTS, MAX_WEIGHTS, Parameter, SearchParameter,
};

/// A request that cannot be carried out. Divergence is not one: see [`Stop`](crate::Stop).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("a network needs at least one input, one output and one unit in each hidden layer")]
    EmptyLayer,
    #[error("{0} hidden layers are more than the limit of {MAX_HIDDEN_LAYERS}")]
    TooManyLayers(usize),
    #[error("a network of {0} weights is past the limit of {MAX_WEIGHTS}; use fewer units or inputs")]
    TooManyWeights(usize),
    #[error(
        "{algorithm} solves a matrix of weights x weights, and {weights} weights are past its limit of \
         {MAX_JACOBIAN_WEIGHTS}; use fewer units or inputs, or trainscg"
    )]
    MatrixTooLarge { algorithm: Algorithm, weights: usize },
    #[error("the architecture has {expected} weights, biases included, but {found} were given")]
    WeightCount { expected: usize, found: usize },
    #[error("{what} {index} (counting from 0) is not a finite number")]
    NotFinite { what: &'static str, index: usize },
    #[error(
        "{inputs} inputs and {targets} targets do not make one or more whole rows of {input_count} inputs \
         and {output_count} targets"
    )]
    RaggedSamples { inputs: usize, targets: usize, input_count: usize, output_count: usize },
    #[error(
        "the network has {} inputs and {} outputs, but the samples have {} and {}",
        network.0, network.1, samples.0, samples.1
    )]
    ShapeMismatch { network: (usize, usize), samples: (usize, usize) },
    #[error("{algorithm} does not use {parameter}")]
    UnusedParameter { algorithm: Algorithm, parameter: Parameter },
    #[error("the start {} does not use {parameter}", init.name())]
    UnusedSearchParameter { init: Init, parameter: SearchParameter },
    #[error("{setting} must be {expected}, not {value}")]
    OutOfRange { setting: &'static str, expected: &'static str, value: f64 },
    #[error("{0} always trains on the full batch; for smaller batches use bp, bp-adaptive or adam")]
    FullBatchOnly(Algorithm),
    #[error("{0} always minimises squared errors; for absolute ones use bp, bp-adaptive or adam")]
    SquaresOnly(Algorithm),
}

/// Refuses the first of `values` that is NaN or infinite.
pub(crate) fn check_finite(what: &'static str, values: &[f64]) -> Result<(), Error> {
    // Without an early exit, the usual case runs on vectors.
    if values.iter().fold(true, |finite, value| finite & value.is_finite()) {
        return Ok(());
    }
    Err(Error::NotFinite { what, index: values.iter().take_while(|value| value.is_finite()).count() })
}
