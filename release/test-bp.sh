#!/usr/bin/env bash
# The tests of bp, which pin the kernel's bits, as built for Windows and for Arm.
source "$(dirname "$0")/toolchain.sh"
use_wine
use_qemu
for target in $windows $arm; do
    use_target "$target"
    cargo test --locked --release --target "$target" --package bpcast-bp --lib --tests
done
