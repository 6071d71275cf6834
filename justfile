set positional-arguments

# List the recipes
default:
    @just --list

# Run an experiment file, or the default experiment on some data
run *arguments:
    cargo run --release -- run "$@"

# Hold hand-written BP against burn
compare experiment="experiments/manual_vs_autodiff.toml" *arguments:
    cargo run --release -- compare "$@"

# Rerun every shipped study into results/
paper:
    for study in hidden_sweep thesis_method trainers forecast_modes walk_forward volatility sunspots placebo default; do \
        cargo run --release --quiet -- run "experiments/$study.toml" || exit; \
    done
    cargo run --release --quiet -- compare experiments/manual_vs_autodiff.toml

# Run the tests; they share the release build
test *arguments:
    cargo test --release "$@"

# Check formatting and lints
lint:
    cargo fmt --all --check
    cargo clippy --workspace --all-targets -- -D warnings

# Measure the verdict's false wins, power and coverage on 1,000 simulated series
calibrate:
    cargo test --release --test end_to_end calibration -- --ignored --nocapture

# Run a sharded sweep on a throwaway one-node Slurm; installs Debian's packages, so it needs root
slurm:
    cargo build --release
    cluster/try-locally.sh target/release/bpcast
