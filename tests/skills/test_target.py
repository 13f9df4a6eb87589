import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.patterns_to_propose import SKILL, SKILL_TEXT, exporter_pattern
from wellworn.errors import ProposeError
from wellworn.model.settings import Settings
from wellworn.skills.skill import SkillFile, name_for, new_skill, specification_faults
from wellworn.skills.snapshot import paths_to_read, snapshot_of
from wellworn.skills.target import choose_target, named_target
from wellworn.usecases.measures.similarity import similarity_in

PATTERN = exporter_pattern()
DEPLOY = ".claude/skills/deploy/SKILL.md"
DEPLOY_TEXT = "---\nname: deploy\ndescription: Use when shipping the site to production.\n---\n"
SHARED, CLAUDES = ".agents/skills", ".claude/skills"
NEW = "add-exporter/SKILL.md"


def snapshot(files, links=()):
    """`links` maps each symlink to where it points."""
    contents = {
        path: text if isinstance(text, bytes) else text.encode() for path, text in (files | dict(links)).items()
    }
    modes = dict.fromkeys(files, "100644") | dict.fromkeys(links, "120000")
    return snapshot_of("trunk", "0" * 40, modes, {path: contents[path] for path in paths_to_read(modes)})


def with_field(line):
    return SKILL_TEXT.replace("---\n\n", f"{line}\n---\n\n")


@pytest.fixture
def target(workspace):
    def choose(files, pattern=PATTERN, links=(), **settings):
        return choose_target(pattern, snapshot(files, links), Settings(**settings), similarity_in(workspace))

    return choose


@pytest.fixture
def chosen(target):
    return lambda *given, **more: target(*given, **more).file.path


def test_the_skill_that_the_cases_used_comes_before_the_nearest(chosen):
    files = {SKILL: SKILL_TEXT, DEPLOY: DEPLOY_TEXT}
    assert (chosen(files), chosen(files, PATTERN.but(skills=("gone", "ops:deploy")))) == (SKILL, DEPLOY)


@pytest.mark.parametrize(
    ("files", "links", "folder", "linked"),
    [
        ({}, {}, SHARED, [CLAUDES]),
        ({"CLAUDE.md": "", "AGENTS.md": ""}, {}, SHARED, [CLAUDES]),
        ({"CLAUDE.md": "", "web/AGENTS.md": ""}, {}, SHARED, [CLAUDES]),
        ({DEPLOY: DEPLOY_TEXT, ".cursor/mcp.json": ""}, {}, SHARED, [CLAUDES]),
        ({".github/copilot-instructions.md": ""}, {}, SHARED, [CLAUDES]),
        ({"examples/deploy/SKILL.md": DEPLOY_TEXT, f"web/{DEPLOY}": DEPLOY_TEXT}, {}, SHARED, [CLAUDES]),
        ({"CLAUDE.md": "", "vendor/lib/AGENTS.md": "", ".github/workflows/ci.yml": ""}, {}, CLAUDES, []),
        ({DEPLOY: DEPLOY_TEXT}, {}, CLAUDES, []),
        ({"CLAUDE.md": ""}, {CLAUDES: "../.agents/skills"}, SHARED, []),
        ({"AGENTS.md": ""}, {SHARED: "../.claude/skills/"}, CLAUDES, []),
        ({"AGENTS.md": ""}, {".claude": ".agents"}, SHARED, []),
        ({"AGENTS.md": ""}, {SHARED: "../tools/ai"}, "tools/ai", [CLAUDES]),
        ({"skills/deploy/SKILL.md": DEPLOY_TEXT}, {}, "skills", [SHARED, CLAUDES]),
        ({"skills/ship/SKILL.md": DEPLOY_TEXT, DEPLOY: DEPLOY_TEXT, "AGENTS.md": ""}, {}, SHARED, [CLAUDES]),
    ],
)
def test_with_no_near_skill_a_new_one_goes_where_the_repositorys_agents_look(target, files, links, folder, linked):
    found = target(files, links=links)
    assert (found.file.path, found.missed) == (f"{folder}/{NEW}", ())
    assert "Claude Code" in [agent.name for agent in found.reach.agents]
    assert found.links == {f"{other}/add-exporter": f"../../{folder}/add-exporter" for other in linked}


@pytest.mark.parametrize(
    ("files", "links", "settings", "folder"),
    [
        ({"CLAUDE.md": ""}, {}, {"skills_folder": ".agents/skills/"}, SHARED),
        ({"CLAUDE.md": "", "AGENTS.md": ""}, {CLAUDES: "../../outside"}, {}, SHARED),
        ({".rulesync/skills/deploy/SKILL.md": DEPLOY_TEXT, DEPLOY: DEPLOY_TEXT}, {}, {}, ".rulesync/skills"),
        ({"skills/deploy/SKILL.md": DEPLOY_TEXT}, {}, {"skill_repository": "acme/skills"}, "skills"),
    ],
)
def test_no_link_is_added_where_people_chose_the_folder_or_it_cannot_be(target, files, links, settings, folder):
    found = target(files, links=links, proposals=settings)
    assert (found.file.path, found.links) == (f"{folder}/{NEW}", {})


def test_a_new_skill_takes_no_name_that_an_agent_knows_already(chosen):
    assert chosen({"AGENTS.md": ""}, links={f"{CLAUDES}/add-exporter": "/opt/x"}) == f"{SHARED}/add-exporter-2/SKILL.md"


@pytest.mark.parametrize(
    ("folder", "links", "is_chosen"),
    [
        ("examples", {}, False),
        ("web/.claude/skills", {}, False),
        ("app/.claude/skills", {}, True),
        (".github/skills", {}, True),
        ("tools/ai", {}, False),
        ("tools/ai", {f"{SHARED}/exporters": "../../tools/ai/exporters"}, True),
    ],
)
def test_a_near_skill_is_chosen_only_where_an_agent_at_this_work_finds_it(chosen, folder, links, is_chosen):
    path = f"{folder}/exporters/SKILL.md"
    assert (chosen({path: SKILL_TEXT}, links=links) == path) == is_chosen


@pytest.mark.parametrize(("paths", "is_chosen"), [("app/**/*.py", True), ("[web/**, app]", True), ("web/**", False)])
def test_a_skill_with_paths_takes_only_work_that_starts_in_them(chosen, paths, is_chosen):
    assert (chosen({SKILL: with_field(f"paths: {paths}")}) == SKILL) == is_chosen


@pytest.mark.parametrize(
    ("text", "files"),
    [
        (SKILL_TEXT, {"skills-lock.json": '\ufeff{"skills": {"exporters": {"sourceType": "github"}}}'}),
        (SKILL_TEXT, {"skills-lock.json": '{"skills": {"exporters": {"sourceType": "github"},}}'}),
        (SKILL_TEXT.replace("name: exporters", "name: Exporters"), {"skills-lock.json": '{"skills":{"Exporters":{}}}'}),
        (SKILL_TEXT, {f"{SHARED}/exporters/SKILL.md.tmpl": ""}),
        (SKILL_TEXT, {".ruler/skills/exporters/SKILL.md": ""}),
        (SKILL_TEXT, {f"{SHARED}/exporters/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n"}),
        (with_field("metadata:\n  github-repo: https://github.test/acme/skills"), {}),
        (with_field("# Generated by a script"), {}),
        (f"{SKILL_TEXT}\n> **Auto-generated** from docs/.\n", {}),
        (f"{SKILL_TEXT}\n<!-- Generated from docs/. DO NOT EDIT. -->\n", {}),
    ],
)
def test_a_skill_that_another_tool_writes_or_hides_is_passed_over_but_may_be_named(chosen, text, files):
    path = f"{SHARED}/exporters/SKILL.md"
    assert chosen({path: SKILL_TEXT, "skills-lock.json": "[broken"}) == path
    assert chosen({path: text, **files}) != path
    assert named_target(path, PATTERN, snapshot({path: text, **files}), Settings()).drawback


@pytest.mark.parametrize(
    ("line", "is_chosen"),
    [
        ("Generated by scripts/skills.py.", False),
        ("Code generated by a script. DO NOT EDIT.", False),
        ("> **Do not edit.** It comes from acme/skills.", False),
        ("_This skill is automatically generated._", False),
        ("Note: this file is managed by a script.", False),
        ("It is kept upstream, and local changes will be overwritten.", False),
        ("<!-- Do not modify -->", False),
        ("Do not edit the files in app/gen, which are generated by `make`.", True),
        ("Generated files are in app/gen. List those that you do not edit.", True),
    ],
)
def test_a_notice_is_known_in_other_words_but_advice_is_none(chosen, line, is_chosen):
    assert (chosen({SKILL: f"{SKILL_TEXT}\n{line}\n"}) == SKILL) == is_chosen


def test_the_source_of_an_installed_skill_is_still_a_target(chosen):
    lock = '{"skills": {"exporters": {"sourceType": "local"}}}'
    assert chosen({SKILL: SKILL_TEXT, f"{SHARED}/exporters/SKILL.md": SKILL_TEXT, "skills-lock.json": lock}) == SKILL


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        (with_field("metadata:\n  pinned: true"), {}),
        (SKILL_TEXT, {"proposals": {"pinned": ["*/exporters"]}}),
        (with_field("disable-model-invocation: true"), {}),
        (SKILL_TEXT + "word " * 200, {"upkeep": {"max_tokens": 200}}),
        (SKILL_TEXT + PATTERN.markdown, {"upkeep": {"max_entries": 1}}),
        (new_skill("exporters", "Remove an exporter"), {}),
    ],
)
def test_a_skill_that_is_pinned_full_or_would_not_be_loaded_is_passed_over(chosen, text, settings):
    assert chosen({SKILL: text}, **settings) == f"skills/{NEW}"


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("Exporters", SKILL),
        ("./skills/exporters/", SKILL),
        ("skills\\exporters\\SKILL.md", SKILL),
        ("skills/exporters/references/more.md", "skills/exporters/references/more.md"),
        ("formats", "skills/formats/SKILL.md"),
    ],
)
def test_a_target_is_named_by_its_name_folder_or_file(name, path):
    assert named_target(name, PATTERN, snapshot({SKILL: SKILL_TEXT}), Settings()).file.path == path


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("agents/reviewer", "under agents/"),
        (".claude/Agents/x/SKILL.md", "under agents/"),
        ("agents", "under agents/"),
        ("CLAUDE.md", "instruction file"),
        ("skills/exporters/references/soul.md", "instruction file"),
        ("skills/../../x", "leaves the repository"),
        ("/etc/x", "leaves the repository"),
        ("C:\\x", "leaves the repository"),
        ("linked/x", "symlink"),
        ("skills/link", "symlink"),
        ("README.md", "in its way"),
        ("docs/x.md", "only a skill's"),
        ("README.md/x", "in its way"),
        ("My Skill", "lower-case"),
        ("", "names no skill"),
        ("pinned", "is pinned"),
        ("skills/pinned/references/x.md", "is pinned"),
        ("wide", "not UTF-8"),
        ("twice", "Several skills"),
    ],
)
def test_targets_that_are_not_the_bots_to_change_are_refused(name, cause):
    files = {"README.md": "", "skills/pinned/SKILL.md": with_field("pinned: true")}
    files |= {"skills/wide/SKILL.md": SKILL_TEXT.encode("utf-16"), "a/twice/SKILL.md": "", "b/twice/SKILL.md": ""}
    with pytest.raises(ProposeError, match=cause):
        named_target(
            name, PATTERN, snapshot(files, {"linked": "/etc", "skills/link/SKILL.md": "../../README.md"}), Settings()
        )


@given(st.text(), st.text())
def test_a_new_skill_is_valid_whatever_its_title_and_says_when_to_use_it(title, when):
    name = name_for(title)
    skill = SkillFile(f"skills/{name}/SKILL.md", new_skill(name, title, when))
    assert specification_faults(skill) == []
    assert "Use when" in skill.description


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("# No front matter", "does not start"),
        (SKILL_TEXT.replace("name: exporters", "name: other"), "differs from its folder"),
        (SKILL_TEXT.replace("name: exporters", "name: Ex--porters"), "lower-case"),
        ("---\nname: exporters\n---\n", "no `description`"),
        (SKILL_TEXT.replace("Use", "x" * 1024), "longer than 1024"),
        (with_field("a: [b"), "not valid YAML"),
    ],
)
def test_each_break_of_the_specification_is_named(text, fault):
    [found] = specification_faults(SkillFile(SKILL, text))
    assert fault in found


@pytest.mark.parametrize(
    ("lines", "is_chosen"),
    [
        ("paths: **/*.py", True),
        ("paths: **/*.ts", False),
        ("paths:\n  - **/*.ts\n  - 'app/**'", True),
        ("paths:\n  - **/*.ts", False),
        ("argument-hint: [a] [b]", True),
        ("argument-hint: [a] [b]\ndisable-model-invocation: true", False),
        ("when_to_use: as in: this\nmetadata:\n  pinned: true", False),
    ],
)
def test_front_matter_that_is_not_yaml_holds_as_it_does_for_claude_code(chosen, lines, is_chosen):
    assert (chosen({SKILL: with_field(lines)}) == SKILL) == is_chosen


def test_a_description_cannot_end_the_front_matter():
    assert new_skill("deploy", "Deploy --- by hand", "asked for a----b").count("---") == 2


@pytest.mark.parametrize(
    ("name", "description", "is_chosen"),
    [
        ("add-new-format", "Add a format to an exporter. Use when an exporter gains a format.", False),
        ("adding-an-exporter-option", "Use when adding an exporter option.", False),
        ("exporter-debugging", "Use when an exporter fails.", False),
        ("output", "Use when adding or changing an exporter.", True),
        ("new-exporter", "Use for exporters.", True),
    ],
)
def test_a_recipe_never_goes_to_a_skill_for_another_task(chosen, name, description, is_chosen):
    path = f"{SHARED}/{name}/SKILL.md"
    assert (chosen({path: f"---\nname: {name}\ndescription: {description}\n---\n"}) == path) == is_chosen


def test_a_new_skills_description_gives_the_task_once_and_its_folder(target):
    steps = (PATTERN.steps[0].but(action="add"), *PATTERN.steps[1:])
    recipe = PATTERN.but(steps=steps, when="asked to add an exporter, as in `feat: add … exporter`")
    assert target({}, recipe).file.description == (
        "Use when asked to add an exporter, or before creating a file in app/exporters/. "
        "Gives the steps that this repository follows."
    )
