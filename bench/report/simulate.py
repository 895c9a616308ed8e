"""Plays `tuff simulate` with release 1.0's command and today's in turn, and prints their times in
the form of tuff_bench's JSON. Only the stages that release 1.0 plays count."""
import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

# The rows of a few stages follow from earlier answers, which may differ within their accuracy.
ROW_TOLERANCE = 0.05


def play(command: str, arguments: list[str]) -> Any:
    done = subprocess.run([command, "simulate", "--json", *arguments], stdout=subprocess.PIPE)
    if done.returncode != 0:
        sys.exit(f"{command} simulate failed")
    return json.loads(done.stdout)


def require_same_work(before: Any, today: Any) -> None:
    for name, stage in before["stages"].items():
        rows = today["stages"].get(name, {}).get("rows")
        if rows is None or abs(rows - stage["rows"]) > max(5, ROW_TOLERANCE * stage["rows"]):
            sys.exit(f"simulate: {name} has {rows or 0} rows, and {stage['rows']} in release 1.0")


def as_turns(report: Any, stages: list[str], suffix: str, contender: str) -> list[dict[str, Any]]:
    times = {f"simulate.{name}": report["stages"][name]["backend_ms"] for name in stages}
    times["simulate"] = sum(times.values())
    return [{"name": f"{name}{suffix}/{contender}", "rows": 1, "best_ns": milliseconds * 1e6}
            for name, milliseconds in times.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", help="release 1.0's command")
    parser.add_argument("today", help="today's command")
    parser.add_argument("--world", action="append", default=[], help="a file to play in as well")
    parser.add_argument("--blocks", help="the block tables for a .schem")
    parser.add_argument("--brief", action="store_true", help="one short round")
    options = parser.parse_args()

    size = ["--entities=2000", "--frames=2"] if options.brief else []
    tables = [f"--blocks={options.blocks}"] if options.blocks else []
    worlds = {"": size} | {f"@{Path(file).name}": [*size, *tables, "--", file]
                           for file in options.world}
    turns = []
    for _ in range(1 if options.brief else 3):
        for suffix, arguments in worlds.items():
            before, today = play(options.release, arguments), play(options.today, arguments)
            require_same_work(before, today)
            stages, backend = list(before["stages"]), today["backend"]
            turns += as_turns(before, stages, suffix, f"release_{backend}")
            turns += as_turns(today, stages, suffix, backend)
    json.dump({"context": {"backend": backend}, "benchmarks": turns}, sys.stdout)


if __name__ == "__main__":
    main()
