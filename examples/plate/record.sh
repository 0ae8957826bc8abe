#!/bin/sh
# Records the example run of plate.c again, with a rank on each core.
# Usage: examples/plate/record.sh [LOOPSCOPE]
# It needs perf, GCC and Open MPI.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
loopscope=$(realpath "${1:-$here/../../build/loopscope}")
ranks=$(nproc)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
cp "$here/plate.c" "$here/cflags" .

# The debug data names the source by a relative path, so that the run says nothing of this machine's folders.
mpicc @cflags -fdebug-prefix-map="$PWD"=. plate.c -o plate -lm

mpirun --allow-run-as-root --use-hwthread-cpus --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo -n "$ranks" \
    "$loopscope" record --no-host --listings program --project "Plate (MPI imbalance)" --name "$ranks ranks" \
    --notes "Rank 0 has the costly rows. Recorded by examples/plate/record.sh." -o job/ -- ./plate >/dev/null

"$loopscope" import --data data job/
"$loopscope" export --data data 1 | gzip -9 -n >"$here/../runs/plate.loopscope.json.gz"
