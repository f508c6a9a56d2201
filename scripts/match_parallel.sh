#!/usr/bin/env bash
# Plays a match as shards under GNU parallel, and merges them. Run it again to resume.
#
#   match_parallel.sh SHARDS OUT_DIR MATCH_ARGUMENTS...
#
# The arguments must include --seed. Options for parallel go in $PARALLEL; for other machines, which
# must have this folder at the same path, use PARALLEL='--sshloginfile hosts'. $TICTAC names the binary.
set -euo pipefail

if [[ $# -lt 3 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS OUT_DIR MATCH_ARGUMENTS..." >&2
    exit 2
fi
shards=$1 out=$2 tictac=${TICTAC:-tictac}
shift 2

# Without these, ssh would wait for ever for a machine that has gone.
export PARALLEL_SSH=${PARALLEL_SSH:-ssh -o ConnectTimeout=10 -o ServerAliveInterval=5 -o ServerAliveCountMax=4}
# Every machine works in this folder, and finds tictac and the bots' interpreters as this one does.
here=$(printf 'cd %q && export PATH=%q:"$PATH" && exec' "$PWD" "$PATH")

# Each job is a whole quoted command, so that parallel never reads a name as a pattern of its own.
folders=() jobs=()
for ((shard = 1; shard <= shards; shard++)); do
    folders+=("$out/shard-$shard")
    jobs+=("$here $(printf '%q ' "$tictac" match --shard "$shard/$shards" --out "$out/shard-$shard" "$@")")
done
if ! printf '%s\0' "${jobs[@]}" | PARALLEL_SHELL=bash parallel --null --filter-hosts >/dev/null; then
    echo "error: a shard failed; run this again to resume" >&2
    exit 2
fi
exec "$tictac" report "${folders[@]}" --html "$out/report.html" --pgn "$out/games.pgn"
