"""The report in a real browser, of a repository whose text is full of HTML."""

from datetime import timedelta

import pytest

from tests.support.browser import find_chromium, running_chromium
from tests.support.needs import need
from tests.support.repos import FORMATS, START, Repo
from tests.support.sessions_that_ran import fails, independent, ran
from wellworn.errors import InputError
from wellworn.model.proposal import Proposal, Subject
from wellworn.store import proposals
from wellworn.store.database import Database
from wellworn.usecases.opening import open_workspace
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.report import report
from wellworn.usecases.sessions.ingest import store_cases

HTML = "\"'></title></style></svg></pre><img src=x onerror=document.title=1><script>document.title=1</script>"
LINE = f"BANNER = {HTML}"
LONG_PATH = f"app/<b>{'long' * 30}.py"
CONTRAST = """() => {
  const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(v => v / 255)
    .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
    .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0) + 0.05;
  const paper = light(getComputedStyle(document.documentElement).backgroundColor);
  const inks = [...document.querySelectorAll('body *')].map(one => light(getComputedStyle(one).color));
  return [paper, Math.min(...inks.map(ink => Math.max(ink / paper, paper / ink)))];
}"""


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    files = {"app/registry.py": "EXPORTERS = {}\n", "docs/formats.md": "# Formats\n", "app/exporters/base.py": ""}
    repo = Repo(folder / "<i>project", files)
    for number, name in enumerate(FORMATS[:8]):
        files = repo.exporter_files(name)
        files["app/registry.py"] += f"{LINE}\n" * (number == 7)
        files |= {"docs/formats.md": repo.read("docs/formats.md"), LONG_PATH: "", "a\u202eb": ""} if number == 6 else {}
        repo.commit(f"Add {name} exporter{f' {HTML}' * (number == 7)}", files, author=f"dev-{number % 3}")
    database = Database(f"sqlite:///{folder}/store.db")
    workspace = open_workspace(repo.path, database)
    failure = fails("make site", "No module named 'yaml'")
    session = ran(failure, "pip install pyyaml", "make site TITLE='<img src=x>'", "make site", time=START)
    store_cases(workspace, independent([session.but(url="javascript:document.title=1")] * 5))
    exporter = next(pattern for pattern in detect(workspace).patterns if "exporter" in pattern.title)
    for number, state in enumerate(("rejected", "open"), 1):
        opened, subject = START + timedelta(30 * number), Subject(id=exporter.id, title=HTML, path="SKILL.md")
        times = {"opened_at": opened, "closed_at": opened + timedelta(2) if state == "rejected" else None}
        proposal = Proposal(subjects=[subject], path="SKILL.md", branch="b", base="trunk", title=HTML, **times)
        proposals.save(workspace.store, proposal.but(state=state, number=number, url="javascript:document.title=1"))
    path = report(workspace, folder / "report.html").path
    database.close()
    return path


@pytest.fixture(scope="module")
def browser():
    with running_chromium(need(find_chromium(), "Chromium")) as running:
        yield running


@pytest.fixture
def page(browser, written):
    context = browser.new_context(offline=True, viewport={"width": 1200, "height": 800})
    page = context.new_page()
    page.requested, page.complaints = [], []
    page.on("request", lambda request: page.requested.append(request.url))
    page.on("console", lambda message: page.complaints.append(message.text))
    page.goto(written.as_uri())
    yield page
    context.close()


def test_the_page_loads_nothing_but_itself_and_its_style_passes_its_policy(page, written):
    assert (page.requested, page.complaints) == ([written.as_uri()], [])
    assert page.locator(".first").evaluate("one => getComputedStyle(one).display") == "grid"


def test_mined_html_stays_text(page):
    assert page.title() == "<i>project · wellworn"
    assert page.locator("script, img, i, code > b, [onerror], a[href^=javascript]").count() == 0
    assert "make site TITLE='<img src=x>'" in "".join(page.locator("pre").all_text_contents())
    left_out = page.locator(".left-out .claim > code").all_text_contents()
    assert {LINE, "a[U+202E]b"} <= set(left_out)
    assert HTML in page.locator("#proposals").inner_text()


def test_the_policy_would_stop_a_script_that_got_in(page):
    page.evaluate("() => document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))")
    assert page.evaluate("() => window.ran") is None


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (390, 844)])
def test_the_first_screen_says_what_was_found_what_for_and_what_to_run(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    wanted = {"h1": "Found 2 patterns.", ".purpose": "skill: a file that coding agents read", "#next code": "wellworn "}
    for selector, words in wanted.items():
        part = page.locator(selector).first
        assert words in part.inner_text()
        assert part.bounding_box()["y"] + part.bounding_box()["height"] < height


def test_each_step_opens_to_as_many_commits_as_it_counts(page):
    page.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
    steps = page.locator("article", has_text="app/registry.py").locator("details.step").all()
    counts = [(step.locator(".support").inner_text(), step.locator(".cases .hash").count()) for step in steps]
    assert set(counts) == {("8 of 8 cases", 8), ("7 of 8 cases", 7), ("1 of 8 cases", 1)}
    assert page.locator(".left-out h4").first.inner_text() == "Too few independent cases did it."


def test_the_keyboard_reaches_a_pattern_and_a_steps_cases(page):
    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("wanted => document.activeElement.matches(wanted)", selector):
                assert page.evaluate("() => getComputedStyle(document.activeElement).outlineStyle") == "solid"
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reached {selector}")

    tab_to("nav li a")
    tab_to("article:target .step > summary")
    assert page.locator("article:target .cases").first.is_visible()


@pytest.mark.parametrize("width", [320, 390, 700, 1000])
def test_nothing_runs_off_a_narrow_screen(page, width):
    page.set_viewport_size({"width": width, "height": 700})
    page.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
    assert page.evaluate("() => document.documentElement.scrollWidth") == width


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_legible_in_light_and_dark(page, scheme):
    page.emulate_media(color_scheme=scheme)
    paper, least_contrast = page.evaluate(CONTRAST)
    assert (paper > 0.5) == (scheme == "light")
    assert least_contrast >= 4.5


def test_a_place_that_cannot_be_written_is_refused(workspace, tmp_path):
    with pytest.raises(InputError, match="there is no folder"):
        report(workspace, tmp_path / "absent" / "report.html")
