#!/usr/bin/env python3
"""Checks that each folder of the kernel includes only itself and the folders before it.

usage: includes.py FILE...
"""
import re
import sys
from pathlib import Path

FOLDERS = ("base", "simd", "layers", "batch", "geometry", "shape", "world", "entity", "broad",
           "query", "motion", "api")
INCLUDE = re.compile(r'#\s*include "(\w+)/')


def find_faults(file: Path) -> list[str]:
    folder = file.parts[1]
    if folder not in FOLDERS:
        return [f"{file}: kernel/{folder} has no place in the order of folders"]
    allowed = ("tuff", *FOLDERS[:FOLDERS.index(folder) + 1])
    return [f"{file}:{number}: {folder}/ may not include {found[1]}/"
            for number, line in enumerate(file.read_text().splitlines(), 1)
            if (found := INCLUDE.match(line)) and found[1] not in allowed]


def main() -> int:
    files = [Path(name) for name in sys.argv[1:]]
    faults = [fault for file in files if file.parts[0] == "kernel" for fault in find_faults(file)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
