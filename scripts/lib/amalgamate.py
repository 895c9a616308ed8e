"""Writes the kernel as one header, one plain C file and a C file for each back end.

usage: amalgamate.py CHECKOUT FOLDER
"""
import re
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from c_names import defined_names, rename

INCLUDE = re.compile(r'^#include "([^"]+)".*\n', re.MULTILINE)
X86 = "defined(__x86_64__)"
BACKENDS = {"sse4": X86, "avx2": X86, "avx512": f"{X86} && !defined(TUFF_NO_AVX512)",
            "neon": "defined(__aarch64__)"}
NOTICE = "/* Tuff, under the MIT licence. Written by scripts/amalgamate: change the sources. */\n"

root = Path(sys.argv[1])


def locate(name: str) -> Path:
    if name == "tuff/config.h":
        name += ".in"
    return root / ("include" if name.startswith("tuff/") else "kernel") / name


def is_public(file: Path) -> bool:
    return file.is_relative_to(root / "include")


def is_alternative(file: Path) -> bool:
    """These are included under an #if, and define the same names on purpose."""
    return file.parent.name == "isa"


@cache
def read(file: Path) -> str:
    return file.read_text(encoding="utf-8")


@cache
def included(file: Path) -> frozenset[Path]:
    direct = {locate(name) for name in INCLUDE.findall(read(file))}
    return frozenset(direct.union(*map(included, direct)))


@cache
def own_names(file: Path) -> frozenset[str]:
    """The private names that this file is the first to declare."""
    if is_public(file) or is_alternative(file):
        return frozenset()
    # A header may define a primitive for the instruction sets that lack it.
    earlier = (defined_names(read(other)) if is_alternative(other) else own_names(other)
               for other in included(file))
    names = defined_names(read(file)).difference(*earlier)
    return frozenset(name for name in names if not name.startswith(("tuff_", "TUFF_", "_")))


def join(sources: list[Path], skipped: frozenset[Path]) -> str:
    """One file's worth of text. A name that two files define gains each file's name."""
    files = set(sources).union(*map(included, sources))
    counts = Counter(name for file in files for name in own_names(file))
    counts.update({name for file in files if is_alternative(file)
                   for name in defined_names(read(file))})
    written = set(skipped)

    def expand(file: Path) -> str:
        if file in written:
            return ""
        if not is_alternative(file):
            written.add(file)
        new_names = {name: f"{name}_of_{owner.parent.name}_{owner.name.replace('.', '_')}"
                     for owner in included(file) | {file}
                     for name in own_names(owner) if counts[name] > 1}
        return INCLUDE.sub(lambda found: expand(locate(found[1])), rename(read(file), new_names))

    return "\n".join(map(expand, sources))


def fill_in_config(header: str) -> str:
    version: str = re.findall(r"project\(tuff VERSION ([\d.]+)", read(root / "CMakeLists.txt"))[0]
    parts = zip(("MAJOR", "MINOR", "PATCH"), version.split("."))
    values = {"PROJECT_VERSION": version, "TUFF_CHUNK_DIM": "16",
              **{f"PROJECT_VERSION_{part}": number for part, number in parts}}
    return re.sub(r"@(\w+)@", lambda found: values[found[1]], header)


def if_built(backend: str, text: str) -> str:
    return f"#if !defined(TUFF_NO_SIMD) && {BACKENDS[backend]}\n{text}#endif\n"


def main() -> None:
    header = locate("tuff/tuff.h")
    in_header = included(header) | {header}
    sources = sorted((root / "kernel").rglob("*.c"))
    lane_sources = [file for file in sources if file.name.endswith("_lanes.c")]
    plain_sources = [file for file in sources if file not in lane_sources]
    present = "".join(if_built(name, f"#define TUFF_HAS_{name.upper()}\n") for name in BACKENDS)
    texts = {"tuff.h": fill_in_config(join([header], frozenset())),
             "tuff.c": f'{present}#include "tuff.h"\n{join(plain_sources, in_header)}',
             "tuff_lanes.inc": f'#include "tuff.h"\n{join(lane_sources, in_header)}',
             "tuff_scalar.c": '#include "tuff_lanes.inc"\n'}
    for name in BACKENDS:
        text = f'#define TUFF_LANES_{name.upper()}\n#include "tuff_lanes.inc"\n'
        texts[f"tuff_{name}.c"] = '#include "tuff.h"\n' + if_built(name, text)
    folder = Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(NOTICE + text, encoding="utf-8")
    (folder / "LICENSE").write_text(read(root / "LICENSE"), encoding="utf-8")
    print(f"Wrote {', '.join(texts)} to {folder}")


if __name__ == "__main__":
    main()
