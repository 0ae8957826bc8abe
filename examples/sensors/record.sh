#!/bin/sh
# Records the example runs of sensors.c again: as written, and after each patch in fixes/.
# Usage: examples/sensors/record.sh [LOOPSCOPE]
# It needs perf, GCC, Clang with libomp, and a processor with AVX2.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
loopscope=$(realpath "${1:-$here/../../build/loopscope}")
cores=$(nproc)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
cp "$here/sensors.c" .
mkdir runs
count=0

# The debug data names the source by a relative path, so that the runs say nothing of this machine's folders.
build() {
    case $1 in
    GCC) gcc @"$here/cflags" -fdebug-prefix-map="$PWD"=. sensors.c -o sensors ;;
    Clang) clang @"$here/cflags" -grecord-command-line -fdebug-compilation-dir=. sensors.c -o sensors ;;
    esac
}

# record COMPILER THREADS STAGE NOTE
record() {
    build "$1"
    count=$((count + 1))
    threads="$2 threads"
    [ "$2" -gt 1 ] || threads="1 thread"
    notes="$4 Recorded on $cores cores by examples/sensors/record.sh. Times are CPU time: waiting threads sleep, and are not sampled."
    [ "$2" -le "$cores" ] ||
        notes="$notes This run has more threads than cores, so its profiled time is what it would take with a core for each, and its wall time is longer."
    OMP_NUM_THREADS=$2 OMP_WAIT_POLICY=passive "$loopscope" record --no-host --listings program \
        --project "Sensors (OpenMP tuning)" --name "$3, $1, $threads" --notes "$notes" \
        --commit "$(sha1sum <sensors.c | cut -c1-7)" \
        -o "runs/sensors-$(printf %02d "$count").loopscope.json" -- ./sensors >/dev/null
}

# mend NUMBER STAGE
mend() {
    patch --quiet sensors.c "$here"/fixes/"$1"-*.patch
    record GCC 2 "$2" "$(head -n 1 "$here"/fixes/"$1"-*.patch)"
}

faults="The program as written, with a strided, a scalar and an unbalanced loop."
record GCC 1 Original "$faults"
record GCC 4 Original "$faults"
record Clang 2 Original "$faults"
record GCC 2 Original "$faults"
mend 1 "Stride fixed"
mend 2 "Sum vectorized"
mend 3 "All fixed"
mended="The program with all three faults mended."
record Clang 2 "All fixed" "$mended"
record GCC 1 "All fixed" "$mended"
record GCC 4 "All fixed" "$mended"

gzip -9 -n runs/*
mv runs/* "$here/../runs/"
