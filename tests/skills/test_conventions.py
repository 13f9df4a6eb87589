import pytest

from tests.support.conventions import convention
from wellworn.model.settings import Settings
from wellworn.safety.loaders import loader_syntax
from wellworn.skills.changes import with_change
from wellworn.skills.listings import CONVENTIONS
from wellworn.skills.skill import SkillFile, specification_faults
from wellworn.skills.target import has_room

EMPTY = SkillFile("skills/conventions/SKILL.md", CONVENTIONS.new_skill("conventions"))


def with_one(file, path):
    pattern = convention(path, "NEWS.md")
    return with_change("append", file, pattern.id, pattern.markdown)


@pytest.mark.parametrize(
    ("path", "named"),
    [
        ("*.proto", "**/*.proto"),
        ("@types/<name>.d.ts", "*types/*.d.ts"),
        ("a---b/#x:!y.md", "a*b/*x*y.md"),
        ("app/[id]/(shop)/页.tsx", "app/[id]/(shop)/页.tsx"),
        (f"src/{'long' * 30}/a.py", "src/**"),
    ],
)
def test_a_path_in_the_description_is_inert(path, named):
    file = with_one(EMPTY, path)
    assert file.description.endswith(f": {named}")
    assert specification_faults(file) == loader_syntax(file.text) == []


def test_a_skill_is_full_when_its_description_is():
    file, paths = EMPTY, [f"{'deep/' * 18}{number}.py" for number in range(11)]
    for path in paths:
        assert has_room(file, convention(path, "NEWS.md").markdown, Settings()) is (path != paths[-1])
        file = with_one(file, path)
    assert (CONVENTIONS.described(file.text), specification_faults(file)) == (paths[:-1], [])


def test_line_endings_stay_and_a_path_that_a_person_added_or_took_out_stays_so():
    text = with_one(EMPTY, "a.py").text.replace("  a.py\n", "  b.py\n").replace("\n", "\r\n")
    after = with_one(SkillFile(EMPTY.path, text), "c.py").text
    assert after.replace("  c.py\r\n", "", 1).startswith(text)
    assert CONVENTIONS.described(after) == ["b.py", "c.py"]
