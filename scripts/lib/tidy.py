#!/usr/bin/env python3
"""Runs clang-tidy, on every core, on those of the files that a build compiles.

usage: tidy.py BUILD_FOLDER FILE...
"""
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Lane files have one source for all back ends, which differ only in the headers that this includes.
FILE_FOR_EVERY_BACKEND = "rows_lanes.c"
GCC_FLAGS = re.compile(r" -(mstringop-strategy=\w+|Wno-maybe-uninitialized)")


def choose_commands(build: Path, files: set[Path]) -> list[dict[str, str]]:
    """One compile command for each file, and for a kernel one for each linted back end."""
    chosen: dict[tuple[str, ...], dict[str, str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        backend = [word for word in entry["command"].split() if word.startswith("-DTUFF_LANES_")]
        file = Path(entry["file"]).resolve()
        if file in files and (backend in ([], ["-DTUFF_LANES_SCALAR"])
                              or file.name == FILE_FOR_EVERY_BACKEND):
            entry["command"] = GCC_FLAGS.sub("", entry["command"])
            chosen.setdefault((entry["file"], *backend), entry)
    return list(chosen.values())


def is_clean(database: Path, file: str) -> bool:
    result = subprocess.run(["clang-tidy", "--quiet", "-p", str(database), file],
                            capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    build = Path(sys.argv[1])
    commands = choose_commands(build, {Path(name).resolve() for name in sys.argv[2:]})
    database = build / "tidy"
    database.mkdir(exist_ok=True)
    (database / "compile_commands.json").write_text(json.dumps(commands))
    files = sorted({entry["file"] for entry in commands})
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda file: is_clean(database, file), files))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
