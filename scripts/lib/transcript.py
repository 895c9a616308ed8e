#!/usr/bin/env python3
"""Replays the `tuff query` transcripts of a manual's page, and checks the answers that it shows.

usage: transcript.py PAGE COMMAND

An answer may have new fields, an error may be reworded, and numbers may differ within the accuracy.
"""
import json
import subprocess
import sys
from pathlib import Path

ACCURACY = 1e-4


def matches(expected: object, got: object) -> bool:
    if isinstance(expected, dict) and isinstance(got, dict):
        return all(key in got and (key == "error" or matches(value, got[key]))
                   for key, value in expected.items())
    if isinstance(expected, list) and isinstance(got, list):
        return len(expected) == len(got) and all(map(matches, expected, got))
    if isinstance(expected, (int, float)) and isinstance(got, (int, float)):
        return abs(expected - got) <= ACCURACY
    return expected == got


def main() -> int:
    page = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
    questions = "".join(f"{line[2:]}\n" for line in page if line.startswith("> "))
    expected = [json.loads(line[2:]) for line in page if line.startswith("< ")]
    done = subprocess.run([sys.argv[2], "query"], input=questions, capture_output=True, text=True)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    if not expected or len(answers) != len(expected):
        sys.exit(f"{len(answers)} answers came, of {len(expected)}\n{done.stderr}")
    wrong = [(shown, got) for shown, got in zip(expected, answers) if not matches(shown, got)]
    for shown, got in wrong:
        print(f"expected {json.dumps(shown)}\n but got {json.dumps(got)}", file=sys.stderr)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
