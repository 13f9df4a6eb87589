from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.repos import FORMATS, START
from wellworn.cases import independence
from wellworn.cases.diffs import files_of
from wellworn.mining.proof.judge import Today, prove
from wellworn.model.case import Case, Command, Source
from wellworn.model.tree import FileTree

TODAY = Today(FileTree({"app/core.py", "app/plugins/old.py", "CHANGES", "docs/index.md", ".github/workflows/ci.yml"}))
FIX = "timeout = max(timeout, 30)"


def edit(path, *lines, new=False):
    header = f"--- {'/dev/null' if new else f'a/{path}'}\n+++ b/{path}\n@@\n"
    return header + "".join(f"+{line}\n" for line in lines)


def case(number, diff=None, **fields):
    known = {"id": f"c{number}", "session": f"s{number}", "actor": f"dev-{number}", "task": "Fix the timeout"}
    known |= {"time": START + timedelta(days=3 * number), "diff": diff, "files": files_of(diff or "")}
    return Case(success=True, reward=1, **known | fields)


def fixes(count, *lines, path="app/core.py", **fields):
    return [case(number, edit(path, *(lines or [FIX])), **fields) for number in range(count)]


def witnesses(cases):
    groups = independence.join_same_patches(independence.group(cases, independence.lineages(cases)))
    return [independence.testimony(group) for group in groups]


def proof(cases, today=TODAY):
    return prove(witnesses(cases), today)


def lines(cases, today=TODAY):
    return [step.text for step in proof(cases, today).steps if step.kind == "line"]


def paths(cases):
    return {step.path for step in proof(cases).steps if step.kind == "file"}


def reasons(cases, today=TODAY):
    return {held.reason for held in proof(cases, today).held}


@pytest.mark.parametrize(
    ("having", "of", "passes"), [(2, 2, 0), (3, 3, 1), (3, 4, 1), (3, 5, 0), (8, 12, 0), (9, 12, 1)]
)
def test_a_claim_needs_three_witnesses_and_seven_in_ten(having, of, passes):
    others = [case(number, edit("app/core.py", f"other_{FORMATS[number]}(now)")) for number in range(having, of)]
    assert (FIX in lines(fixes(having) + others)) == passes


def test_only_the_recent_cases_count():
    newer = [case(number, edit("app/core.py", "retry(request)")) for number in range(30, 42)]
    assert lines(fixes(30) + newer) == ["retry(request)"]


def test_commits_do_not_speak_against_commands():
    sessions = [case(number, commands=[Command(run="make ship", exit=0)]) for number in range(3)]
    commits = [case(n, edit("CHANGES", f"entry {n}"), origin="history", session=None) for n in range(3, 15)]
    assert [(s.text, s.witnesses, s.of) for s in proof(sessions + commits).steps if s.text] == [("make ship", 3, 3)]


@pytest.mark.parametrize(
    "tie",
    [
        {"session": "s"},
        {"parent_session": "s"},
        {"pull_request": 4},
        {"commits": ("a" * 40,)},
        {"session": None, "actor": "a"},
    ],
    ids=str,
)
def test_cases_tied_by_session_pull_request_or_commit_are_one_witness(tie):
    assert (len(witnesses(fixes(5))), len(witnesses(fixes(5, **tie)))) == (5, 1)


@pytest.mark.parametrize(("hours_apart", "count"), [(1, 1), (13, 3), (24, 6)])
def test_one_authors_direct_commits_within_a_day_are_one_witness(hours_apart, count):
    run = {"origin": "history", "session": None, "actor": "dev-0"}
    commits = [
        case(n, edit("CHANGES", f"v{n}"), time=START + timedelta(hours=n * hours_apart), **run) for n in range(6)
    ]
    assert len(witnesses(commits)) == count


def test_a_session_and_the_commit_with_its_patch_are_one_witness():
    assert len(witnesses([*fixes(1), case(1, edit("app/core.py", f"  {FIX}"), origin="history", session=None)])) == 1


def test_what_witnesses_read_in_one_place_is_held_with_its_name():
    told = fixes(5, sources=[Source(name="AGENTS.md", text=f"Always write `{FIX}`.")])
    assert reasons(told) == {"one origin: 5 of its witnesses had read it in AGENTS.md"}


def test_ordinary_context_and_peoples_own_words_are_no_shared_origin():
    assert lines(fixes(3, sources=[Source(name="app/core.py", text=f"def other():\n    {FIX}\n")])) == [FIX]
    asks = [f"Could you put {FIX} in?", f"I think {FIX} would help", f"{FIX} is needed near the top"]
    assert lines([one.but(task=ask) for one, ask in zip(fixes(3), asks, strict=True)]) == [FIX]


def test_cases_that_were_shown_a_claim_neither_witness_it_nor_crowd_out_those_who_were_not():
    today = Today(TODAY.tree, claims_of={"p": {step.digest for step in proof(fixes(3)).steps}})
    shown = [case(number, edit("app/core.py", FIX, "log_timeout(url)"), shown=("p",)) for number in range(3, 20)]
    assert lines(shown, today) == ["log_timeout(url)"]
    assert reasons(shown, today) == {"one origin: its cases had been shown it"}
    assert (FIX, 3) in [(step.text, step.witnesses) for step in proof(fixes(3) + shown, today).steps]


@pytest.mark.parametrize(("count", "fields", "passes"), [(4, {}, 0), (6, {"actor": "dev-0"}, 0), (5, {}, 1)])
def test_a_high_risk_claim_needs_five_witnesses_from_two_actors(count, fields, passes):
    assert len(lines(fixes(count, "run: make upload", path=".github/workflows/ci.yml", **fields))) == passes


def test_one_person_known_to_git_and_to_a_session_is_one_actor():
    ci = {"path": ".github/workflows/ci.yml", "actor": "dev-0"}
    commits = [
        one.but(origin="history", diff=f"{one.diff}+step_{one.id}: x\n") for one in fixes(6, "run: make upload", **ci)
    ]
    assert lines([*commits, case(7, edit(ci["path"], "run: make upload"), actor="laptop")]) == []


def test_a_claim_on_a_path_that_is_gone_is_held():
    assert "out of date: the file no longer exists" in reasons(fixes(3, path="app/gone.py"))
    added = [case(number, edit(f"gone/{name}.py", "x", new=True)) for number, name in enumerate(FORMATS)]
    edited = [case(number, edit(f"docs/{name}.rst", "x")) for number, name in enumerate(FORMATS)]
    assert reasons(edited) == {"out of date: the file no longer exists"}
    assert reasons(added) == {"out of date: its folder no longer exists"}


@pytest.mark.parametrize(
    ("variants", "step"),
    [
        (["send(url, 'a')", 'send( url,"a" )', "send(url, 'a')  # why", "send(\nurl,\n'a',\n)"], "send(url, 'a')"),
        ([f"    {name} = fetch_rows(url)" for name in ("rows", "data", "found")], "<local> = fetch_rows(url)"),
        ([f'VERSION = "1.{minor}.0"' for minor in range(3)], 'VERSION = "<version>"'),
    ],
)
def test_edits_that_differ_in_form_comments_or_local_names_are_one_claim(variants, step):
    cases = [case(number, edit("app/core.py", *text.split("\n"))) for number, text in enumerate(variants)]
    assert lines(cases) == [step]


def test_a_changelog_keeps_the_form_of_its_entries():
    entries = ["* Faster start-up (#12)", "* Fix a crash on empty input (#40, #41)", "* New theme (#7)"]
    assert lines([case(n, edit("CHANGES", entry)) for n, entry in enumerate(entries)]) == ["* <summary> (#<number>)"]


def test_one_name_gets_one_placeholder_in_paths_and_lines():
    def plugin(name):
        module = edit(f"app/plugins/{name}/{name}.py", f"class {name.title().replace('_', '')}Plugin:", new=True)
        return module + edit(f"app/plugins/{name}/internal/client.py", new=True) + edit(f"docs/gen_{name}.md", new=True)

    cases = [case(number, plugin(name)) for number, name in enumerate(["big_query", "redis", "kafka", "sqs"])]
    assert paths(cases) == {
        "app/plugins/<name>/<name>.py",
        "app/plugins/<name>/internal/client.py",
        "docs/gen_<name>.md",
    }
    assert lines(cases) == ["class <Name>Plugin:"]


@pytest.mark.parametrize("name", ["a<b>.py", "caf\ufffd.py"])
def test_a_path_that_cannot_be_written_as_it_is_makes_no_step(name):
    assert paths([case(number, edit(f"app/{name}", new=True)) for number in range(3)]) == set()


def test_a_path_that_misses_the_quorum_does_not_pass_as_a_template():
    names = ["index"] * 7 + ["faq", "intro", "usage", "api", "tips"]
    cases = [case(number, edit(f"docs/{name}.md", "x")) for number, name in enumerate(names)]
    assert paths(cases[:10] + [case(n, edit("CHANGES", "x")) for n in (20, 21)]) == set()


CALLS = [f"call_{name}(state)" for name in FORMATS[:4]]
WORK = st.lists(st.tuples(st.integers(0, 7), st.sets(st.sampled_from(CALLS), min_size=1)), min_size=1, max_size=14)


@given(WORK, st.randoms(use_true_random=False))
def test_exactly_the_lines_that_enough_sessions_share_pass_in_any_order(work, chance):
    work = [one for index, one in enumerate(work) if [s for s, _ in work[:index]].count(one[0]) < 4]
    cases = [case(n, edit("app/core.py", *sorted(calls)), session=f"s{s}") for n, (s, calls) in enumerate(work)]
    sessions = {session for session, _ in work}
    having = {call: len({session for session, calls in work if call in calls}) for call in CALLS}
    expected = {call for call, count in having.items() if count >= 3 and count * 10 >= len(sessions) * 7}
    assert set(lines(cases)) == expected
    assert lines(chance.sample(cases, len(cases))) == lines(cases)


@pytest.mark.parametrize(("verified", "passes"), [(0, False), (1, False), (2, True)])
def test_cases_whose_actors_could_be_forged_add_no_actor_to_a_high_risk_claim(verified, passes):
    cases = fixes(6, "run: make lint", path=".github/workflows/ci.yml")
    assert bool(lines([one.but(unverified=n >= verified) for n, one in enumerate(cases)])) == passes
