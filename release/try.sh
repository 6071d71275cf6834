#!/usr/bin/env bash
# try.sh COMMAND...: uses a bpcast as a newcomer would, in the working folder, and leaves the results in results/.
# Every system must leave the same bytes there, but for run.json.
set -euo pipefail
repository=$(dirname "$0")/..
head -n 300 "$repository/crates/market/data/csi300.csv" >"沪深300 日线.csv"
cp "$repository/.ci/emulated.toml" .
"$@" "沪深300 日线.csv" --set report.language=zh
echo "The first report took $SECONDS s"
"$@" init
"$@" run experiments/hidden_sweep.toml
"$@" run emulated.toml
