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
    for study in hidden_sweep thesis_method ga_bp trainers forecast_modes walk_forward volatility panel_volatility sunspots placebo default; do \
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

# Make archives and wheels in target/dist; installs compilers, so it needs Debian and root
dist *targets:
    release/dist.sh "$@"

# Use what `just dist` made on each system, under Wine and qemu, and compare their bytes
dist-check:
    release/check.sh

# Measure the verdict's false wins, power and coverage on 1,000 simulated series
calibrate:
    cargo test --release --test end_to_end calibration -- --ignored --nocapture

# Set the default experiment's error beside R's nnetar; installs R, so it needs Debian and root
accuracy:
    cargo build --release
    dpkg --status r-cran-forecast python3-numpy >/dev/null 2>&1 || (apt-get update -q && apt-get install -qy r-cran-forecast python3-numpy)
    /usr/bin/python3 benches/accuracy.py target/release/bpcast

# Run a sharded sweep on a throwaway one-node Slurm; installs Debian's packages, so it needs root
slurm:
    cargo build --release
    cluster/try-locally.sh target/release/bpcast

# Fuzz `table` or `experiment`; needs `cargo install cargo-fuzz`
fuzz target seconds="600":
    cp Cargo.lock .ci/fuzz/
    mkdir -p .ci/fuzz/corpus/experiment .ci/fuzz/corpus/table
    head -n 20 crates/market/data/csi300.csv > .ci/fuzz/corpus/table/prices.csv
    cargo fuzz run --fuzz-dir .ci/fuzz --target-dir target/fuzz --sanitizer none --no-trace-compares $1 .ci/fuzz/corpus/$1 \
        {{ if target == "table" { "crates/market/tests/fixtures" } else { "experiments" } }} \
        -- -max_total_time=$2 -timeout=20 -max_len=8192

# Time bpcast beside its peers, then the library alone; installs the peers, so it needs Debian and root
bench *groups:
    cargo build --release
    dpkg --status libfann-dev >/dev/null 2>&1 || (apt-get update -q && apt-get install -qy libfann-dev)
    python3 -m venv target/peers
    target/peers/bin/pip install --quiet --requirement benches/requirements.txt
    target/peers/bin/python benches/speed.py target/release/bpcast "$@"
    [ $# -gt 0 ] || cargo bench --package bpcast-benches
