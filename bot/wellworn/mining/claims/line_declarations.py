"""Tells the lines that declare something, in most languages, from the rest."""

import re

MODIFIERS = r"(?:(?:export|pub|public|internal|default|final|abstract|open|data|static|override|async) )*"
TYPE = re.compile(rf"{MODIFIERS}(?:class|struct|interface|enum|object|type) (?P<name>[A-Z<][\w<>]*)")
FUNCTION = re.compile(
    rf"{MODIFIERS}(?:def|func|fn|fun|function) (?:\([^()]*\) )?(?P<name>[\w<>.]+)"
    r"|(?:async |override |public (?:\S+ ){0,3})(?P<method>[\w<>]+) ?\("
)
CONSTRUCTOR = re.compile(r"__\w+|initialize|constructor|new")
ATTRIBUTE = re.compile(r"""(?:(?:const|let|var) )?[\w<>]+ ?(?::?=|: ) ?(?:\[?["'][^"']*["']\]?|[\w<>]+);?""")
"""Set to a plain value. One that is set by a call is a line from the middle of a function."""
IMPORT = re.compile(r"""(?:import|from|use|using|require\w*|#include)\b|.*\brequire\(|(?:\S+ )?"[^"]*/[^"]*"$""")


def head_of(line: str) -> str | None:
    """A declaration without the brace that opens its body, which a step would leave unclosed."""
    is_declaration = TYPE.match(line) or FUNCTION.match(line)
    return line.removesuffix("{").rstrip() if is_declaration and line.endswith("{") else None


def is_method(line: str) -> bool:
    found = FUNCTION.match(line)
    return found is not None and not CONSTRUCTOR.fullmatch(found["name"] or found["method"])
