#!/bin/bash
# Packs a built program with its libraries, their loader and their licences, to run on any Linux of its architecture.
# It asks dpkg whose the libraries are, so it runs on Debian or Ubuntu.
#
#   packaging/portable.sh build/loopscope build/loopscope-1.0.0-x86_64.tar.gz
set -euo pipefail
program=$1 tarball=$2
sources=$(cd "$(dirname "$0")/.." && pwd)
LOCALE=/usr/lib/locale/C.utf8/LC_CTYPE

die() {
    echo "portable: $*" >&2
    exit 1
}

# dpkg knows a file by one of its two paths where /lib is a link to /usr/lib.
package_of() {
    local path
    path=$(realpath "$1")
    dpkg-query --search "$path" 2>/dev/null || dpkg-query --search "${path#/usr}" 2>/dev/null ||
        die "$1 is not from a package, so its licence is not known."
}

# Copies the file $1 to lib/$2, and notes its package.
carry() {
    local package
    package=$(package_of "$1" | sed -n '$s/: .*//p')
    install -D -m "${3:-644}" "$1" "$top/lib/$2"
    install -m 644 "/usr/share/doc/${package%:*}/copyright" "$licences/${package%:*}.txt"
    dpkg-query --show --showformat="$2"'\t${Package}\t${source:Package}=${source:Version}\n' "$package" >>"$licences/README"
}

command -v dpkg-query >/dev/null || die "this needs Debian or Ubuntu, whose packages give the libraries' licences."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022
top=$work/$(basename "$tarball" "-$(uname -m).tar.gz")
licences=$top/share/doc/loopscope/licences

install -D "$sources/packaging/portable-launcher.sh" "$top/bin/loopscope"
install -D -s "$program" "$top/lib/program"
install -D -m 644 "$sources/packaging/loopscope.1" "$top/share/man/man1/loopscope.1"
install -D -m 644 "$sources/packaging/loopscope.bash" "$top/share/bash-completion/completions/loopscope"
mkdir -p "$licences"
cp -RL "$sources"/{LICENSE,README.md,docs} "$top/share/doc/loopscope"
cp -RL /usr/share/common-licenses "$licences"
cat >"$licences/README" <<END
The files of lib/ below are unchanged copies from $(sed -n 's/^PRETTY_NAME=//p' /etc/os-release), and may be replaced.
PACKAGE.txt has each one's copyright and licence; the texts that it refers to are in common-licenses/.
"apt-get source SOURCE" on that system gives its source code.

FILE	PACKAGE	SOURCE
END

libraries=$(ldd "$program")
while read -r name arrow path _; do
    if [ "$arrow" = '=>' ]; then
        carry "$path" "$name"
    elif [[ $name == /* ]]; then
        carry "$name" loopscope 755
    fi
done <<<"$libraries"
carry "$LOCALE" "${LOCALE#/usr/lib/}"

chmod -R u+w,go+rX "$top"
tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner --file "$work/packed" -C "$work" "${top##*/}"
mv "$work/packed" "$tarball"
