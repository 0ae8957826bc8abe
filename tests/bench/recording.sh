#!/bin/sh
# Prints the CPU time and peak memory of `perf script` and of `loopscope import` on one large recording.
# Usage: tests/bench/recording.sh [PERF_DATA]
# Without a recording, it makes one of about a million samples of python3.
set -eu

loopscope=${LOOPSCOPE_BIN:-$(dirname "$0")/../../build/loopscope}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
recording=${1:-$work/perf.data}

[ $# -gt 0 ] || perf record --quiet --no-bpf-event --no-buildid-cache -e cpu-clock -F 40000 -o "$recording" -- python3 -c '
import json, re, time
while time.process_time() < 26:
    table = {str(i): [i * i, i / 3] for i in range(20000)}
    re.findall(r"\d+\.\d", json.dumps(table))
    sorted(table, key=lambda key: key[::-1])'

# measure LABEL COMMAND...: the figures include the command's children.
measure() {
    label=$1
    shift
    env time -f '%U %S %M' -o "$work/cost" "$@" >/dev/null
    awk -v label="$label" '{ printf "%-17s %6.2f s of CPU %5d MB\n", label, $1 + $2, $3 / 1024 }' "$work/cost"
}

echo "$(perf script -i "$recording" -F tid | wc -l) samples"
measure "perf script" perf script -i "$recording"
measure "loopscope import" "$loopscope" import --data "$work/data" "$recording"
