#!/bin/sh
# Runs `tuff shape` as a user would. The arguments are the command that starts tuff.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# exits STATUS WORDS COMMAND...: the command must exit so, and print the words.
exits() {
    wanted=$1 words=$2 status=0
    shift 2
    "$@" >output 2>&1 || status=$?
    if [ "$status" -ne "$wanted" ] || ! tr '\n' ' ' <output | grep -qF -- "$words"; then
        echo "$*: wanted status $wanted and '$words', but got $status and:" >&2
        cat output >&2
        exit 1
    fi
}

printf 'v 0 0 0\nv 4 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\n' >open.obj
{ cat open.obj && echo 'f 2 3 4'; } >closed.obj

"$@" shape from-mesh closed.obj -o shape.bin
exits 0 'inside outside' "$@" shape test shape.bin 3 0.1 0.1 -1 0.1 0.1
"$@" shape disasm shape.bin >shape.txt
"$@" shape asm shape.txt -o again.bin
exits 1 '3 open edges' "$@" shape from-mesh open.obj -o shape.bin
cmp shape.bin again.bin

"$@" shape from-mesh --fit-cell closed.obj -o fitted.bin
exits 0 '(0, 0, 0.375) to (1, 0.5' "$@" shape info fitted.bin

echo 'bytes 0123' >unknown.txt
"$@" shape asm unknown.txt -o unknown.bin
exits 0 'unknown types  1' "$@" shape info unknown.bin
exits 1 'unknown type 0x0123' "$@" shape info --strict unknown.bin

exits 1 'open.obj: line 1' "$@" shape asm open.obj -o never.bin
test ! -e never.bin
exits 2 '-o FILE' "$@" shape from-mesh closed.obj
exits 2 'three numbers' "$@" shape test shape.bin 1 2 3 4
