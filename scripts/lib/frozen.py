#!/usr/bin/env python3
"""Checks that today's headers declare all that a release's did, unchanged.

usage: frozen.py RELEASE_SOURCE RELEASE_BUILD TODAY_SOURCE TODAY_BUILD
"""
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

MACROS_THAT_MAY_CHANGE = re.compile(r"TUFF_(VERSION.*|API|VISIBLE|.*_H)")


def run_clang(headers: list[str], folders: list[str], *options: str) -> str:
    includes = [f"-I{folder}/include" for folder in folders]
    text = "".join(f'#include "tuff/{header}"\n' for header in headers)
    done = subprocess.run(["clang", "-std=c11", "-fopenmp", *includes, *options, "-x", "c", "-"],
                          input=text, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        sys.exit(f"the headers of {folders[0]} do not compile")
    return done.stdout


def parts_of(node: Any) -> list[Any]:
    return [part for part in node.get("inner", []) if not part["kind"].endswith("Comment")]


def describe(node: Any) -> str:
    """A field's type and name, with any bit width or alignment."""
    name = node.get("name", node["kind"])
    words = [node.get("type", {}).get("qualType"), name, node.get("value")]
    return " ".join([*filter(None, words), *map(describe, parts_of(node))])


def enum_values(node: Any) -> Iterator[tuple[str, str]]:
    value = -1
    for constant in parts_of(node):
        given = parts_of(constant)
        while given and "value" not in given[0]:
            given = parts_of(given[0])
        value = int(given[0]["value"]) if given else value + 1
        yield constant["name"], str(value)


def declarations(headers: list[str], folders: list[str]) -> dict[str, str]:
    found = {}
    tree = json.loads(run_clang(headers, folders, "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    for node in tree["inner"]:
        if node["kind"] in ("FunctionDecl", "TypedefDecl"):
            found[node["name"]] = node["type"]["qualType"]
        elif node["kind"] == "RecordDecl" and node.get("completeDefinition"):
            found[f"struct {node.get('name')}"] = "; ".join(map(describe, parts_of(node)))
        elif node["kind"] == "EnumDecl":
            found.update(enum_values(node))
    macros = re.findall(r"^#define (\w+) (.*)", run_clang(headers, folders, "-E", "-dM"), re.M)
    found.update(macro for macro in macros if not MACROS_THAT_MAY_CHANGE.fullmatch(macro[0]))
    return {name: text for name, text in found.items() if "tuff_" in name.lower()}


def main() -> int:
    release, today = sys.argv[1:3], sys.argv[3:5]
    headers = sorted(path.name for path in Path(release[0], "include/tuff").glob("*.h"))
    before, now = declarations(headers, release), declarations(headers, today)
    changed = [name for name in before if now.get(name) != before[name]]
    for name in changed:
        print(f"{name} is frozen.\n  It was: {before[name]}\n  It is:  {now.get(name, 'gone')}",
              file=sys.stderr)
    print(f"{len(before) - len(changed)} of {len(before)} declarations are unchanged")
    return 1 if changed or not before else 0


if __name__ == "__main__":
    sys.exit(main())
