//! What is too large to train.

/// The most weights in one network, biases included.
pub const MAX_WEIGHTS: usize = 1_000_000;
/// The most weights under `trainlm` and `trainbr`, whose memory grows with the square of this.
pub const MAX_JACOBIAN_WEIGHTS: usize = 4_096;
/// The most hidden layers in one network.
pub const MAX_HIDDEN_LAYERS: usize = 64;
