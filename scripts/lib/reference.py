"""Prints the API reference, as Markdown, from the public headers.

usage: reference.py HEADER...
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

COMMENT = re.compile(r"/\*\*?(.*?)\*/\n", re.DOTALL)
PLUMBING = re.compile(r"#(include |ifndef TUFF_\w+_H$|define TUFF_\w+_H$).*\n|#endif\n\Z",
                      re.MULTILINE)
EXPORT_MACROS = re.compile(r"^#if defined\(_WIN32\).*?^#define TUFF_API TUFF_VISIBLE\n#endif\n",
                           re.DOTALL | re.MULTILINE)
FIRST_NAME = re.compile(r".*?\b(tuff_\w+(?=\)?\(| \{|;)|TUFF_\w+)")
INLINE_BODY = re.compile(r"^(static inline [^{]*) \{\n.*?^\}", re.DOTALL | re.MULTILINE)
# A comment that begins a line, outside any braces, describes what follows it.
LEADING_COMMENT = re.compile(r"^(?=/\*)", re.MULTILINE)


def prose(comment: str) -> str:
    text = re.sub(r"^ \* {0,2}", "", comment.strip(), flags=re.MULTILINE)
    # Markdown would take these for markup, outside code.
    return re.sub(r"(`[^`]*`)|([*<])", lambda found: found[1] or "\\" + found[2], text)


def describe(header: Path) -> Iterator[str]:
    yield f"## tuff/{header.name}"
    source = EXPORT_MACROS.sub("", header.read_text(encoding="utf-8"))
    source = INLINE_BODY.sub(r"\1;", PLUMBING.sub("", source))
    for section in LEADING_COMMENT.split(source.replace("TUFF_API ", "")):
        if comment := COMMENT.match(section):
            section = section[comment.end():]
            if name := FIRST_NAME.match(section):
                yield f"### `{name[1]}`"
            yield prose(comment[1])
        if section.strip():
            # The export macro is gone, so the lines that continue a declaration move left too.
            code = re.sub(r"^ {9}(?= {9})", "", section.strip(), flags=re.MULTILINE)
            yield f"```c\n{code}\n```"


def main() -> None:
    headers = sorted(map(Path, sys.argv[1:]), key=lambda path: (path.stem != "tuff", path.name))
    print("# API reference\n\n`scripts/reference` writes this page from the headers.\n")
    print(" ·\n".join(f"[{path.stem}](#tuff{path.stem}h)" for path in headers), end="")
    for header in headers:
        print("", *describe(header), sep="\n\n", end="")
    print()


if __name__ == "__main__":
    main()
