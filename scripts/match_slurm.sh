#!/usr/bin/env bash
# Submits a match as a Slurm job array, and a job that merges it into OUT_DIR/summary.txt.
# Run it again, once those jobs have ended, to resume.
#
#   match_slurm.sh SHARDS OUT_DIR MATCH_ARGUMENTS...
#
# The arguments must include --seed, and the nodes must share this folder. $CPUS is the cores for
# each shard (1), and its games at once unless you set the concurrency. sbatch also reads
# $SBATCH_PARTITION, $SBATCH_TIMELIMIT and the like. $TICTAC names the binary.
set -euo pipefail

if [[ $# -lt 3 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS OUT_DIR MATCH_ARGUMENTS..." >&2
    exit 2
fi
shards=$1 out=$2 cpus=${CPUS:-1} tictac=$(command -v "${TICTAC:-tictac}")
shift 2
mkdir -p "$out"

# The user's own concurrency wins, whether it is a flag or a key of the config file.
concurrency=(--concurrency "$cpus") previous=
for word in "$@"; do
    flag=$word
    [[ $previous != --config ]] || flag=--config=$word
    if [[ $flag == --concurrency || $flag == --concurrency=* ]] ||
        { [[ $flag == --config=* ]] && tr -d '\0' <"${flag#*=}" | LC_ALL=C grep -aE '^[^#[:alnum:]]*concurrency.?[[:space:]]*=' >/dev/null; }; then
        concurrency=()
    fi
    previous=$word
done
set -- ${concurrency[@]+"${concurrency[@]}"} "$@"

# The values reach the jobs as arguments, so nothing in them is read as shell code.
array=$(sbatch --parsable --job-name tictac --array "1-$shards" --cpus-per-task "$cpus" \
    --output "$out/shard-%a.log" /dev/stdin "$tictac" "$shards" "$out" "$@" <<'JOB'
#!/usr/bin/env bash
exec "$1" match --shard "$SLURM_ARRAY_TASK_ID/$2" --out "$3/shard-$SLURM_ARRAY_TASK_ID" "${@:4}"
JOB
)
merge=$(sbatch --parsable --job-name tictac-report --dependency "afterany:${array%%;*}" \
    --output "$out/summary.txt" /dev/stdin "$tictac" "$out" <<'JOB'
#!/usr/bin/env bash
exec "$1" report "$2"/shard-*/ --html "$2/report.html" --pgn "$2/games.pgn"
JOB
)
echo "Submitted the array $array and the job $merge, which writes $out/summary.txt"
