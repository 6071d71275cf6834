//! Hand-written back-propagation for small networks, many at a time, with the same bits on every CPU.
