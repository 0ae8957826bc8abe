#!/bin/sh
# Records the example runs of drizzle.c again: as written, and with all the patches in fixes/.
# Usage: examples/drizzle/record.sh [LOOPSCOPE]
# It needs perf, GCC, llvm-mca, and a processor with AVX2.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
loopscope=$(realpath "${1:-$here/../../build/loopscope}")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
cp "$here/drizzle.c" "$here/cflags" .

# record NUMBER NAME NOTE
record() {
    # The debug data names the source by a relative path, so that the runs say nothing of this machine's folders.
    gcc @cflags -fdebug-prefix-map="$PWD"=. drizzle.c -o drizzle -lm
    "$loopscope" record --no-host --listings program --project "Drizzle (why loops are slow)" --name "$2" \
        --notes "$3 Recorded by examples/drizzle/record.sh." -o "drizzle-$1.loopscope.json" -- ./drizzle >/dev/null
}

record 1 "Six slow loops" "Its kernels wait for memory, a division, calls, square roots, a recurrence and a branch."
cat "$here"/fixes/*.patch | patch --quiet -p0
record 2 "All six fixed" "Each kernel has the fix that its finding suggests."

gzip -9 -n ./*.json
mv ./*.json.gz "$here/../runs/"
