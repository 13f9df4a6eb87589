import re
import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from wellworn.model.shapes import filled, matcher, values_in
from wellworn.model.tree import FileTree

PARTS = st.lists(st.sampled_from(["a", "b", ".", "*", "<x>"]), min_size=1, max_size=4).map("".join)
SHAPES = st.lists(PARTS.filter(lambda part: "**" not in part) | st.just("**"), min_size=1, max_size=4).map("/".join)
NAMES = st.text("ab.", min_size=1, max_size=3)
PATHS = st.lists(NAMES, min_size=1, max_size=4).map("/".join)


def fits_naively(shape, path):
    meanings = {"**/": "(?:[^/]+/)*", "**": ".+", "*": "[^/]*", "<x>": "[^/]+", ".": r"\."}
    return bool(re.fullmatch(re.sub(r"\*\*/?|\*|<x>|\.", lambda found: meanings[found[0]], shape), path))


@settings(max_examples=300)
@given(SHAPES, st.lists(PATHS, max_size=30))
def test_shape_stands_for_the_paths_that_a_naive_pattern_finds(shape, paths):
    expected = sorted({path for path in paths if fits_naively(shape, path)})

    assert sorted(set(filter(matcher(shape).fullmatch, paths))) == expected
    assert FileTree(set(paths)).matching(shape) == expected


@given(NAMES)
def test_name_that_fills_a_shape_is_read_back(name):
    shape = "db/<name>/test_<name>.sql"

    assert values_in(shape, filled(shape, {"<name>": name})) == {"<name>": name}


def test_no_shape_makes_matching_hang():
    """A pattern that backtracks would take years on these."""
    code = """
from wellworn.model.shapes import values_in
for piece in ("*a", "<x>a", "<x>", "**/", "**/a/", "**/*/", "**/*a*a/", "*a*/"):
    for path in ("a" * 4000, "a/" * 2000 + "a", "aaaaaaaaa/" * 400 + "a"):
        assert values_in(piece * 45 + "b", path) is None
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)
