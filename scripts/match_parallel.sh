#!/usr/bin/env bash
# Plays a match as shards under GNU parallel, and merges them. Run it again to resume.
#
#   match_parallel.sh SHARDS OUT_DIR MATCH_ARGUMENTS...
#
# The arguments must include --seed. Options for parallel go in $PARALLEL; for other machines, which
# must share this folder, use PARALLEL='--sshloginfile hosts --workdir .'. $TICTAC names the binary.
set -euo pipefail

if [[ $# -lt 3 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS OUT_DIR MATCH_ARGUMENTS..." >&2
    exit 2
fi
shards=$1 out=$2 tictac=${TICTAC:-tictac}
shift 2

# Each job is a whole quoted command, so that parallel never reads a name as a pattern of its own.
folders=() jobs=()
for ((shard = 1; shard <= shards; shard++)); do
    folders+=("$out/shard-$shard")
    jobs+=("$(printf '%q ' "$tictac" match --shard "$shard/$shards" --out "$out/shard-$shard" "$@")")
done
if ! printf '%s\0' "${jobs[@]}" | PARALLEL_SHELL=bash parallel --null >/dev/null; then
    echo "error: a shard failed; run this again to resume" >&2
    exit 2
fi
exec "$tictac" report "${folders[@]}" --html "$out/report.html" --pgn "$out/games.pgn"
