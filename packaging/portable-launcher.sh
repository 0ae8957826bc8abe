#!/bin/sh
# Starts loopscope with the loader and the libraries in ../lib. It needs nothing but a shell, and readlink if it is
# called through a link.
loopscope_lib=$0
if [ -L "$0" ]; then loopscope_lib=$(readlink -f "$0"); fi
case $loopscope_lib in
*/*) loopscope_lib=${loopscope_lib%/*}/../lib ;;
*) loopscope_lib=../lib ;;
esac

# These belong to this machine's C library, not ours. loopscope puts them back for the programs that it starts.
export LOOPSCOPE_OUTER_LD_PRELOAD="${LD_PRELOAD-}" LOOPSCOPE_OUTER_LD_AUDIT="${LD_AUDIT-}" LOOPSCOPE_OUTER_LOCPATH="${LOCPATH-}"
unset LD_PRELOAD LD_AUDIT
export LOCPATH="$loopscope_lib/locale"

# The loader has the program's name, which is the one that ps and top show.
# shellcheck disable=SC2016 # the loader expands $ORIGIN, whatever characters the folder's name has
exec "$loopscope_lib/loopscope" --inhibit-cache --library-path '$ORIGIN' "$loopscope_lib/program" "$@"
