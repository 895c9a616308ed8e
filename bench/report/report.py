"""Prints the tables of a tuff_bench run, and saves them as Markdown, JSON and an SVG chart."""
import argparse
import json
import sys
from pathlib import Path

from chart import draw_chart
from measurements import BACKENDS, RIVALS, WORKLOADS, Measurements
from tables import make_tables


def save(path: Path, content: str) -> None:
    try:
        path.write_text(content, encoding="utf-8", errors="replace")
    except OSError as error:
        sys.exit(f"cannot write {path}: {error.strerror}")
    print(f"Wrote {path}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+",
                        help="what tuff_bench's --benchmark_out and simulate.py wrote")
    parser.add_argument("--world", default="terrain", help="the world's name, for the headings")
    parser.add_argument("--built", action="append", default=[], help="a further world's file")
    for form in ("json", "markdown", "svg"):
        parser.add_argument(f"--{form}", type=Path, required=True)
    options = parser.parse_args()

    run = Measurements(options.results)
    tables = make_tables(run, options.world, options.built)
    world = f"World: {Path(options.world).name}"
    targets = [target for table in tables for target in table.targets]
    heading = f"{world}. Machine: {run.machine}. Default back end: {run.backend}."
    summary = f"{sum(target.met for target in targets)} of {len(targets)} targets met."
    print("\n\n".join([heading, *(table.as_text() for table in tables), summary]), flush=True)

    times = {name: row for name in WORKLOADS if (row := run.times(name, RIVALS + BACKENDS))}
    save(options.json, json.dumps(times, indent=2) + "\n")
    save(options.markdown,
         "\n\n".join([heading, *(table.as_markdown() for table in tables), summary]) + "\n")
    save(options.svg, draw_chart(run, world))


if __name__ == "__main__":
    main()
