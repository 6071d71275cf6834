#!/bin/bash
# Submits a sweep to Slurm: a job array of shards, then one job that writes the results.
# Prints the two job ids. See docs/clusters.md.
set -euo pipefail

refuse() {
    cat >&2 <<END
error: $1
usage: $0 SHARDS[%AT_ONCE] [SBATCH_OPTION...] -- bpcast run EXPERIMENT [OPTION...]
 e.g.: $0 64 --cpus-per-task=8 --time=2:00:00 -- bpcast run study.toml --set seed=2
END
    exit 2
}

[[ ${1-} =~ ^([1-9][0-9]*)(%[1-9][0-9]*)?$ ]] || refuse "the number of shards comes first"
array=1-$1 shards=${BASH_REMATCH[1]}
shift
options=(--parsable --nodes=1 --ntasks=1)
while [[ $# -gt 0 && $1 != -- ]]; do
    [[ $1 != -a* && $1 != --array* ]] || refuse "SHARDS sets the array; leave $1 out"
    options+=("$1")
    shift
done
[[ $# -gt 1 ]] || refuse "the bpcast command follows --"
shift

# A mistake in the experiment shows now, and not after a night in the queue.
echo "One shard of $shards, on one core of this machine:" >&2
RAYON_NUM_THREADS=1 "$@" --shard "1/$shards" --dry-run >&2

# The command travels as the job's arguments, so no shell reads it a second time.
submit() {
    sbatch "$@" <<'END' | cut -d ';' -f 1
#!/bin/sh
# Not every site confines a job to the cores that it was given.
export RAYON_NUM_THREADS="$SLURM_CPUS_ON_NODE"
shards=$1
shift
exec "$@" ${shards:+--shard "$SLURM_ARRAY_TASK_ID/$shards"}
END
}

tasks=$(submit --job-name=bpcast-shard "${options[@]}" --array="$array" /dev/stdin "$shards" "$@")
# `afterany`, since this job also trains whatever a failed or cancelled task left undone.
if ! final=$(submit --job-name=bpcast-results "${options[@]}" --dependency="afterany:$tasks" /dev/stdin "" "$@"); then
    echo "error: the job that writes the results was refused, so the shards, job $tasks, are being cancelled" >&2
    scancel "$tasks" || echo "error: job $tasks is still queued. To stop it: scancel $tasks" >&2
    exit 1
fi
echo "Job $tasks trains the shards, then job $final writes the results. To stop: scancel $final $tasks" >&2
echo "$tasks $final"
