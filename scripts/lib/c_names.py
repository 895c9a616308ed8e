"""Finds and changes the file-scope names of C source, without preprocessing it."""
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

TOKEN = re.compile(r"""/\*.*?\*/ | //[^\n]* | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
                       | \#\s*include[^\n]* | \#\s*\w+ | \\\n | \n | -> | \w+ | \S""",
                   re.VERBOSE | re.DOTALL)
AGGREGATES = ("struct", "union", "enum")


@dataclass
class Name:
    """One use of an identifier."""
    text: str
    start: int
    is_definition: bool
    is_fixed: bool  # A member, or an argument that is pasted into another name.


def find_names(source: str) -> Iterator[Name]:
    tokens = [token for token in TOKEN.finditer(source)
              if not token[0].startswith(("/*", "//", "\\\n"))]
    lines = [*(token[0] for token in tokens), "", "", ""]
    brackets: list[str] = []  # Open ones. A brace that belongs to an aggregate goes by its keyword.
    directive_depth: int | None = None
    in_initializer = False
    before = ["", "", ""]
    for index, token in enumerate(tokens):
        text = token[0]
        if text == "\n":
            if directive_depth is not None:
                del brackets[directive_depth:]
                directive_depth = None
            continue
        after = lines[index + 1] if lines[index + 1] != "\n" else lines[index + 2]
        at_top = not brackets and directive_depth is None
        if text.startswith("#") and directive_depth is None:
            directive_depth = len(brackets)
        elif text == "{":
            brackets.append(next((word for word in before[-2:] if word in AGGREGATES), text))
        elif text in "([":
            brackets.append(text)
        elif text in ")]}":
            del brackets[max(len(brackets) - 1, directive_depth or 0):]
        elif at_top and text in "=,;":
            in_initializer = text == "="
        elif text.isidentifier() and text not in AGGREGATES:
            is_pointer = before[-2:] == ["(", "*"] and after == ")"
            scope = brackets[:-1] if is_pointer else brackets
            declares = is_pointer or after in tuple("[;,:=")
            is_member = declares and scope[-1:] in (["struct"], ["union"])
            is_macro_call = after == "(" and (text.isupper() or text.startswith("_"))
            is_forward = before[-1] in AGGREGATES and after == ";"
            is_global = (not scope and (declares or after in ("(", "{"))
                         and not is_macro_call and not is_forward)
            is_constant = brackets == ["enum"] and before[-1] in ("{", ",")
            in_code = directive_depth is None and not in_initializer
            yield Name(text, token.start(),
                       before[-1] == "#define" or (in_code and (is_global or is_constant)),
                       is_member or before[-1] in (".", "->") or before[-2] == "LANE_NAME")
        before = [*before[1:], text]


def defined_names(source: str) -> set[str]:
    return {name.text for name in find_names(source) if name.is_definition}


def rename(source: str, new_names: Mapping[str, str]) -> str:
    parts, copied = [], 0
    for name in find_names(source):
        if name.text in new_names and not name.is_fixed:
            parts += [source[copied:name.start], new_names[name.text]]
            copied = name.start + len(name.text)
    return "".join(parts) + source[copied:]
