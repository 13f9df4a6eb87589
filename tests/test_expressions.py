"""Before Python 3.11.5, as in Debian 12, `(?:ab)*+` keeps a part of a round that failed. `(?>ab)*+` is right on all."""

import ast
import re
from pathlib import Path

import wellworn

TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?>|\(|\)(?:[*+?]|\{[\d,]+\})\+|\)", re.DOTALL)


def has_a_plain_possessive_group(expression):
    opened = []
    for token in TOKEN.findall(expression):
        if token[0] == "(":
            opened.append(token)
        elif token[0] == ")" and (opened.pop() if opened else "") != "(?>" and token != ")":
            return True
    return False


def test_every_group_that_repeats_possessively_is_atomic():
    assert list(map(has_a_plain_possessive_group, ["(?:a[)]b)*+", "(?>a(b))++", r"\)*+"])) == [True, False, False]
    sources = {path: path.read_text("utf-8") for path in Path(wellworn.__file__).parent.rglob("*.py")}
    found = [
        f"{path.name}:{node.lineno}"
        for path, source in sources.items()
        if re.search(r"[*+?}]\+", source)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and has_a_plain_possessive_group(node.value)
    ]
    assert found == []
