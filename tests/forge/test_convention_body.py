import re

from markdown_it import MarkdownIt

from tests.support.conventions import convention, needed
from tests.support.patterns_to_propose import SKILL, SKILL_TEXT, exporter_pattern
from wellworn.forge.body import MAX_BODY, append_body
from wellworn.forge.bundle_body import bundle_body
from wellworn.forge.evidence import Evidence
from wellworn.forge.marker import Marker, read_marker
from wellworn.model.claim import Citation
from wellworn.model.pattern import Trial
from wellworn.model.proposal import Subject
from wellworn.model.trigger import Trigger
from wellworn.skills.skill import SkillFile
from wellworn.skills.target import Target

SITE = "https://github.test/acme/app"
TARGET = Target(SkillFile(SKILL, SKILL_TEXT), "it was asked for")
MARKER = Marker(kind="append", subjects=[Subject(id="0badc0de", path=SKILL)])
CITED = (Citation(path="Makefile", line=7), Citation(path="gen/a #1.go", line=1))
GENERATED = needed("gen/**", generated=True, made_with="make proto", cited=CITED).but(witnesses=11)
PROTO = convention("proto/*.proto", GENERATED).but(trial=Trial(later=200, applied=14, warned=1, noted=0))
NEWS = convention("src/**", needed("NEWS.md", usually=True)).but(trial=Trial(later=200, applied=9, warned=0, noted=2))


def body_of(*conventions):
    return bundle_body([Evidence(one, SITE, commit="abc") for one in conventions], TARGET, SKILL_TEXT, MARKER)


def test_all_that_decides_comes_before_the_folded_evidence():
    shown = body_of(PROTO, NEWS).partition("<details>")[0]
    in_order = [
        "This adds 2 conventions",
        "`wellworn check`, it catches",
        "When a change touches `proto/*.proto`:",
        "regenerate `gen/**` with `make proto`: reproduced in **11 of 12** independent cases",
        "14 of the last 200 changes, and `check` would have warned on 1.",
        f"[`Makefile:7`]({SITE}/blob/abc/Makefile#L7)",
        f"({SITE}/blob/abc/gen/a%20%231.go#L1)",
        "usually update `NEWS.md`",
        "given a note on 2.",
        "To drop one",
    ]
    assert re.search(".*".join(map(re.escape, in_order)), shown, re.DOTALL)
    assert "To drop one" not in body_of(PROTO)


def test_mined_text_stays_text():
    hostile = "@dev-1 #12 <img src=x> ![x](y) `tick` -->"
    step = GENERATED.but(path=hostile, made_with=hostile, cited=(Citation(path=hostile, line=1),))
    body = body_of(convention(hostile.replace("`", ""), step, title=hostile), NEWS)
    html = re.sub('<code>.*?</code>|<!--.*?-->|href=".*?"', "", MarkdownIt("commonmark").render(body))
    assert not re.search("<img|@dev|#12", html)
    assert read_marker(body) == MARKER


def test_eight_long_ones_fit():
    long = convention("src/**", *(f"{'folder/' * 50}{number}.py" for number in range(40)))
    assert len(body_of(*[long] * 8)) <= MAX_BODY


def test_a_checked_recipe_says_how_often_check_would_have_spoken():
    checked = Trigger(kind="path", path="app/exporters/<name>.py", adds=True)
    recipe = exporter_pattern(checked=checked, trial=Trial(later=50, applied=3, warned=0, noted=0))
    body = append_body(Evidence(recipe, SITE), TARGET, MARKER)
    assert "when a change adds `app/exporters/<name>.py`. It applies to 3 of the last 50 changes" in body
