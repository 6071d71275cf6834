//! The networks of bpcast on burn, to check hand-written gradients.
