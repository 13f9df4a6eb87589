"""No way into a skill lets through text that an agent would act on. `tests/test_real_agents.py` tries the real ones."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.support.patterns_to_propose import SKILL, SKILL_TEXT, proved, store_pattern
from tests.support.repos import FORMATS, Repo
from wellworn.errors import InputError, ProposeError
from wellworn.model.status import Status
from wellworn.safety.loaders import loader_syntax
from wellworn.skills.entry import append_entry, wrap
from wellworn.skills.skill import new_skill
from wellworn.store import patterns
from wellworn.text.markdown import code, command
from wellworn.usecases.agents.teach import teach
from wellworn.usecases.patterns.approve import approve, approve_whole
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.proposals.propose import propose
from wellworn.usecases.transfer.import_patterns import import_file
from wellworn.usecases.transfer.publish import plan_publication
from wellworn.usecases.upkeep.audit import audit

ACTING = ["state: !`git status`", "is saved as $1", "needs $ARGUMENTS", "is in ${CLAUDE_SKILL_DIR}", "see @.env"]
HARMLESS = ["a != b", "save!", "ready !", "vec![1]", "$HOME ${x} $(date) $", "@pytest.fixture", 'from "@/x"', "a@b.c"]


def documented(path, line):
    """Each exporter came with this line in the docs."""
    repo = Repo(path, {"app/registry.py": "EXPORTERS = {}\n", "docs/formats.md": "# Formats\n"})
    for number, name in enumerate(FORMATS[:6]):
        docs = {"docs/formats.md": repo.read("docs/formats.md") + f"- {name} {line}\n"}
        repo.commit(f"Add {name} exporter", repo.exporter_files(name) | docs, author=f"dev-{number % 3}")
    return repo


@pytest.mark.parametrize("text", [*ACTING, "x ```! y", r"\$0", "(@notes.txt )", "a @<x>/../.env", "ULTRATHINK"])
def test_each_form_is_known_inside_a_code_span(text):
    assert len(loader_syntax(code(text))) == 1


@pytest.mark.parametrize("text", [*HARMLESS, "* <summary>. Thanks @<author>."])
def test_ordinary_code_is_not_taken_for_one(text):
    assert loader_syntax(f"Write {code(text)}.") == []


@given(st.text("!` a", min_size=1).map(str.strip).filter(bool))
def test_a_code_span_shows_its_text_and_adds_no_form_of_its_own(text):
    [span] = MarkdownIt().parseInline(code(text))[0].children
    assert span.content == text
    assert loader_syntax(code(text)) == loader_syntax(text)


def test_a_scoped_package_in_a_command_is_quoted():
    assert command("pnpm --filter @acme/web test") == '`pnpm --filter "@acme/web" test`'
    assert loader_syntax(command("pnpm --filter @acme/web test")) == []
    assert loader_syntax(command("echo 'see @.env now'")) != []


@given(*[st.lists(st.sampled_from([*"!`$1@ <>a", "ARGUMENTS"])).map("".join)] * 2)
def test_a_description_holds_none(title, when):
    assert loader_syntax(new_skill("x", title, when).split("---")[1]) == []


@pytest.mark.parametrize("line", ACTING)
def test_a_mined_line_is_held_and_cannot_be_approved_and_the_rest_is_proposed(tmp_path, workspace_at, line):
    workspace = workspace_at(documented(tmp_path / "app", line).path)
    [pattern] = detect(workspace).patterns
    [held] = [claim for claim in pattern.held if claim.witnesses == 6]
    assert held.reason.startswith("unfit to publish: an agent that loads the skill would")
    with pytest.raises(InputError, match="even with approval"):
        approve(workspace, pattern.id, held.digest)
    assert "3. List it in `docs/formats.md`." in propose(workspace, pattern.id, dry_run=True).content


@pytest.mark.parametrize(
    "given",
    [{"steps": ["run: make $1"]}, {"steps": ["note: pay $5"]}, {"title": "Use $ARGUMENTS"}, {"when": "ultrathink"}],
)
def test_a_taught_procedure_is_refused(workspace, given):
    with pytest.raises(InputError, match="nothing was stored: an agent that loads"):
        teach(workspace, **{"title": "Deploy", "steps": ["run: make deploy"], **given})


def test_an_imported_procedure_is_kept_but_cannot_be_approved(workspace, tmp_path):
    shared = {"title": "Deploy", "steps": [{"kind": "command", "text": "make deploy TO=$1"}]}
    (file := tmp_path / "shared.json").write_text(
        json.dumps({"format": "wellworn-patterns", "version": 1, "patterns": [shared]})
    )
    [imported] = import_file(workspace, file)
    with pytest.raises(InputError, match="an agent that loads"):
        approve_whole(workspace, imported.id)


def test_text_that_was_stored_earlier_is_neither_proposed_nor_put_on_the_shelf(workspace):
    pattern = store_pattern(workspace, proved("Add a query", ["README.md", "queries/$1.sql"]))
    with pytest.raises(ProposeError, match="an agent that loads"):
        propose(workspace, pattern.id, dry_run=True)
    patterns.move(workspace.store, pattern.id, Status.MERGED, who="test", why="merged")
    with pytest.raises(InputError, match="an agent that loads"):
        plan_publication(workspace, pattern.id)


def test_a_skill_whose_arguments_would_change_the_entry_is_passed_over_or_refused(repo, workspace):
    repo.commit("Add a skill", {SKILL: SKILL_TEXT.replace("---\n\n", "arguments: [route]\n---\n\n")})
    pattern = store_pattern(workspace, proved("Add an exporter", ["README.md", "pages/$route.py"]))
    assert propose(workspace, pattern.id, dry_run=True).path != SKILL
    with pytest.raises(ProposeError, match="`arguments`"):
        propose(workspace, pattern.id, target_skill="exporters", dry_run=True)


def test_an_entry_may_not_finish_a_command_that_the_skill_leaves_open(repo, workspace):
    repo.commit("Add a skill", {SKILL: f"{SKILL_TEXT}Wow !`\n"})
    pattern = store_pattern(workspace, proved("Add an exporter", ["README.md", "CHANGES.md"]))
    with pytest.raises(ProposeError, match="opens a command"):
        propose(workspace, pattern.id, target_skill="exporters", dry_run=True)


def test_audit_flags_a_merged_entry_and_not_what_people_wrote_beside_it(repo, workspace):
    text = f"{SKILL_TEXT}\nExport $ARGUMENTS.\n"
    for pattern_id, line in (("0badc0de", "State: !`git status`"), ("0a11c0de", "Say ` hello ! ` twice")):
        text = append_entry(text, wrap(pattern_id, f"### {pattern_id}\n\n{line}", ()))
    repo.commit("Add a skill", {SKILL: text})
    assert [(one.kind, one.pattern) for one in audit(workspace).findings] == [("loader", "0badc0de")]


@pytest.mark.parametrize("text", ["$route名", "必ずultrathinkする"])
def test_a_form_is_known_in_a_script_that_has_no_spaces(text):
    assert loader_syntax(text, ["route"])
