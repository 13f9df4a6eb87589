import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellworn.model.globs import fits, globs_in


@pytest.mark.parametrize(
    ("glob", "fitting", "other"),
    [
        ("*.py", "app/deep/x.py", "app/x.pyi"),
        ("app/*.py", "app/x.py", "app/deep/x.py"),
        ("app/**/*.py", "app/x.py", "lib/app/x.py"),
        ("app", "lib/app/x.py", "application/x.py"),
        ("./src/**/*.{ts,tsx}", "src/a/b.tsx", "src/a/b.js"),
        ("{app,lib/{a,b}}/**", "lib/b/x", "lib/c/x"),
        ("app/**, !app/old", "app/new/x.py", "app/old/x.py"),
        ("app/exporters/*.py", "app/exporters/<name>.py", "app/<name>.py"),
    ],
)
def test_a_glob_fits_what_an_agent_would_take_it_to(glob, fitting, other):
    assert (fits(fitting, globs_in(glob)), fits(other, globs_in(glob))) == (True, False)


def test_globs_come_as_a_list_or_with_commas():
    assert globs_in("a/*.{x,y}, b") == globs_in(["a/*.{x,y}", "b", {"odd": "value"}]) == ("a/*.{x,y}", "b")


def test_a_glob_fits_the_paths_that_git_would_ignore_for_it(repo):
    paths = ["a/b/c.py", "a/c.py", "b/a/c.md", "c.py", "b/b/b/c.py"]

    @given(st.lists(st.sampled_from(["a", "b", "*", "**", "*.py", "c.??"]), min_size=1, max_size=4))
    def check(pieces):
        glob = "/".join(pieces if pieces[-1] != "**" else [*pieces, "*"])
        repo.write({".gitignore": glob})
        done = subprocess.run(["git", "-C", repo.path, "check-ignore", *paths], capture_output=True, text=True)
        assert [path for path in paths if fits(path, [glob])] == done.stdout.split()

    check()


@given(st.text("a/*{},[]!.", max_size=300))
def test_any_glob_gives_an_answer(glob):
    assert not fits("z", globs_in(f"a/{glob.replace(',', '')}"))
