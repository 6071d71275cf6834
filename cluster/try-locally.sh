#!/bin/bash
# Tries sweep.sh on a throwaway one-node Slurm: one task is cancelled in mid-run, and the results
# must still be the bytes of one uninterrupted run. Needs root on Debian or Ubuntu.
set -euo pipefail

fail() {
    echo "error: $1" >&2
    exit 1
}

[[ $# -eq 1 && -x $1 ]] || fail "usage: $0 PATH/TO/bpcast"
[[ $EUID -eq 0 ]] || fail "installing and starting Slurm needs root"
bpcast=$(realpath "$1")
sweep=$(dirname "$(realpath "$0")")/sweep.sh

if ! hash munged slurmctld slurmd sbatch 2>/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends munge slurmctld slurmd slurm-client
fi

scratch=$(mktemp -d)
chmod 755 "$scratch"
# From here on, Slurm's commands know of no other cluster.
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SCANCEL_@}" "${!SQUEUE_@}"
export SLURM_CONF=$scratch/slurm.conf
daemons=() jobs=()

# Waits up to $1 seconds for a command to succeed.
await() {
    local deadline=$((SECONDS + $1))
    shift
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.1
    done
}
node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

stop() {
    local status=$?
    set +e
    ((${#jobs[@]})) && scancel --quiet "${jobs[@]}" && await 20 queue_is_empty
    for pid in "${daemons[@]}"; do
        kill "$pid" && wait "$pid"
    done
    if ((status == 0)); then rm -r "$scratch"; else echo "The logs are in $scratch" >&2; fi
}
trap stop EXIT

# Runs a daemon in the background. The last one started is the first one stopped.
start() {
    "$@" &>"$scratch/$1.log" &
    daemons=("$!" "${daemons[@]}")
}

# The ports are not Slurm's usual ones, which an installed service may hold. The node claims three
# cores whatever it has, so that the shards run side by side.
cat >"$SLURM_CONF" <<END
ClusterName=bpcast
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=3
PartitionName=local Nodes=ALL Default=YES
END
mkdir "$scratch/state" "$scratch/spool"
mungekey --create --keyfile="$scratch/munge.key"
start munged --foreground --key-file="$scratch/munge.key" --socket="$scratch/munge.socket" \
    --pid-file="$scratch/munged.pid" --seed-file="$scratch/munged.seed"
await 10 test -S "$scratch/munge.socket" || fail "munged did not start"
start slurmctld -D
start slurmd -D
await 30 node_is_idle || fail "Slurm did not start"

mkdir "$scratch/a user's folder"
cd "$scratch/a user's folder"
cat >"my study.toml" <<'END'
data.source = "builtin:csi300"
split.folds = 6
features.lags = [5, 10]
training = { learning_rate = [0.001, 0.003], epochs = 800, patience = 0 }
END
run=("$bpcast" run "my study.toml" --set 'network.hidden=[4, 8, 12]' --set "title=沪深 300's \$HOME *")

ids=$("$sweep" 3 --cpus-per-task=1 --time=10 --output='job %j.log' -- "${run[@]}" --out "on slurm" --verbose)
read -r tasks final <<<"$ids"
jobs=("$final" "$tasks")
has_trained() { grep -qs "trained a unit" "job $1.log"; }
second_has_trained() { second=$(squeue --noheader --states=R --jobs="${tasks}_2" --format=%A) && has_trained "$second"; }
await 60 second_has_trained || fail "the second task trained nothing"
scancel "${tasks}_2"
await 600 queue_is_empty || fail "the jobs did not end"

grep -q CANCELLED "job $second.log" && ! grep -q "is done" "job $second.log" || fail "the task ended too soon"
grep -q "Carrying on" "job $final.log" || fail "the final job did not use the shards' work"
has_trained "$final" || fail "the final job did not make up for the cancelled task"
grep -c "trained a unit" job*.log | sed 's/:/ trained this many units: /'

"${run[@]}" --out "in one go" &>"in one go.log"
diff --recursive --brief --exclude=run.json "in one go" "on slurm" || fail "the results differ"
echo "With one task cancelled, Slurm gave the same bytes as one uninterrupted run."
