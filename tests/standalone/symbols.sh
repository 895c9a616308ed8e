#!/usr/bin/env bash
# usage: symbols.sh LIST SHARED_LIBRARY STATIC_LIBRARY
# Checks that the shared library exports exactly the listed names, and that the static one cannot
# clash with a host's. A released name is never taken off the list.
set -euo pipefail
export LC_ALL=C

# Names that begin with an underscore are the compiler's.
names() {
    nm --defined-only --extern-only --format=just-symbols "$@" | grep -v -e '^_' -e '^$' -e ':$' | sort -u
}

names --dynamic "$2" | diff -u "$1" -
if names "$3" | grep -v '^tuff_'; then
    echo "these external names do not begin with tuff_" >&2
    exit 1
fi
