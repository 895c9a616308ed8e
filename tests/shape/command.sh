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

exits 1 'with --repair' "$@" shape from-mesh open.obj -o repaired.bin
exits 0 'found 3 open edges, closed 1 hole' "$@" shape from-mesh open.obj -o repaired.bin --repair
"$@" shape from-mesh open.obj -o hull.bin --hull
for made in repaired.bin hull.bin; do
    exits 0 'inside outside' "$@" shape test "$made" 3 0.1 0.1 3 1 0.1
done
exits 0 'warning: open.obj is not closed' "$@" info open.obj
exits 0 'warning: open.obj is not closed' "$@" render open.obj -o open.png --width 16 --height 16
exits 2 'not both' "$@" shape from-mesh open.obj -o never.bin --repair --hull
exits 2 'needs --repair' "$@" shape from-mesh open.obj -o never.bin --thickness 1

{ cat closed.obj && printf 'v 5 0 0\nv 5 3 0\nv 5 0 3\nf 5 6 7\nf 7 6 5\n'; } >sheet.obj
exits 0 'warning: sheet.obj: 2 triangles' "$@" shape from-mesh sheet.obj -o sheet.bin
exits 0 'slabs 0.25 thick' "$@" shape from-mesh sheet.obj -o sheet.bin --repair --thickness 0.25
exits 0 'inside outside' "$@" shape test sheet.bin 5.2 1 1 5.3 1 1

"$@" shape transform shape.bin -o moved.bin --scale 2 --stretch 1,1,-1 --turn 90,90,0 --move 10,0,0
exits 0 'inside inside outside' "$@" shape test moved.bin 10.1 0.1 -7 13 0.1 -0.1 10.1 2.1 -0.1
exits 1 'scale along Y' "$@" shape transform shape.bin -o never.bin --stretch 1,0,1

echo 'bytes 0123' >unknown.txt
"$@" shape asm unknown.txt -o unknown.bin
exits 0 'unknown types  1' "$@" shape info unknown.bin
exits 1 'unknown type 0x0123' "$@" shape info --strict unknown.bin

exits 1 'open.obj: line 1' "$@" shape asm open.obj -o never.bin
test ! -e never.bin
exits 2 '-o FILE' "$@" shape from-mesh closed.obj
exits 2 'three numbers' "$@" shape test shape.bin 1 2 3 4
