from tests.support.conventions import convention, needed
from wellworn.checking.findings import duties_in, findings
from wellworn.checking.summary import closing, described
from wellworn.entries.duties import duties_of
from wellworn.model.duty import Change
from wellworn.model.tree import FileTree
from wellworn.skills.snapshot import snapshot_of

LOCALES = [f"locales/{name}.json" for name in ("de", "en", "es", "fr", "it", "nl")]
TREE = FileTree({"api/memo.proto", "gen/memo.go", "src/a.js", "docs/api.md", "db/a.sql", "db/a.yml", *LOCALES})
PROTO = convention("api/*.proto", needed("gen/**", generated=True, made_with="make proto"), title="Regenerate gen")
CHANGESET = convention("src/**", needed(".changeset/*.md", "add"), titled=("fix",))
TWINS = convention("db/<name>.sql", "db/<name>.yml")


def found(patterns, *modified, added=(), titles=(), waivers=()):
    duties = [duty for one in patterns for duty in duties_of(one.id, one.title, one.markdown)]
    files = dict.fromkeys(modified, "modify") | dict.fromkeys(added, "add")
    return findings(duties, Change(files, titles), TREE, waivers)


def test_finding_names_the_cause_what_is_missing_and_the_command():
    [one] = found([PROTO], "api/memo.proto")

    assert (one.pattern, one.level, one.path, one.because) == (PROTO.id, "warning", "gen/**", "api/memo.proto")
    assert described([one]).splitlines() == [
        "warning: api/memo.proto changed, but no file that matches gen/** changed.",
        f"  Run `make proto` to regenerate them. ({PROTO.id}: Regenerate gen)",
    ]


def test_complete_or_unrelated_change_has_no_findings():
    assert found([PROTO], "api/memo.proto", "gen/memo.go") == found([PROTO], "src/a.js") == []


def test_usual_need_gives_a_note_that_needs_no_waiver():
    [one] = found([convention("src/**", needed("docs/api.md", usually=True))], "src/a.js")

    assert (one.level, one.message) == ("note", "src/a.js changed, but docs/api.md did not.\nUsually, update it.")
    assert closing([one]) == "1 note."


def test_rule_for_fixes_is_only_a_note_until_the_change_has_a_title():
    [untitled], [fix] = found([CHANGESET], "src/a.js"), found([CHANGESET], "src/a.js", titles=("fix: a crash",))

    assert (untitled.level, fix.level) == ("note", "warning")
    assert "no title yet" in untitled.message
    assert found([CHANGESET], "src/a.js", titles=("chore: tidy",)) == []


def test_usual_need_warns_for_a_title_that_always_needs_it():
    docs = convention("src/**", needed("docs/api.md", usually=True, always_for=("feat",)))

    assert [found([docs], "src/a.js", titles=(title,))[0].level for title in ("feat: x", "Tidy")] == ["warning", "note"]


def test_path_that_two_entries_ask_for_is_said_once_at_the_stronger_level():
    usual, sure = convention("src/**", needed("docs/api.md", usually=True)), convention("src/*.js", "docs/api.md")

    assert [(one.pattern, one.level) for one in found([usual, sure], "src/a.js")] == [(sure.id, "warning")]


def test_waiver_silences_only_the_rule_that_it_names():
    change = ("api/memo.proto", "db/a.sql")

    assert [one.pattern for one in found([PROTO, TWINS], *change, waivers={PROTO.id})] == [TWINS.id]
    assert found([PROTO, TWINS], *change, waivers={"all"}) == []


def test_need_for_a_file_that_is_gone_never_warns():
    [one] = found([convention("src/**", "docs/old.md")], "src/a.js")

    assert one.level == "note"
    assert "may be out of date" in one.message


def test_set_is_one_finding_that_names_a_few_of_its_files():
    [one] = found([convention("locales/en.json", needed("locales/*.json", every=True))], "locales/en.json")

    assert len(one.members) == 5
    assert "locales/de.json, locales/es.json, locales/fr.json and 2 more did not." in one.message


def test_many_twins_are_all_found_and_few_are_shown():
    many = found([TWINS], added=[f"db/new{number}.sql" for number in range(50)])

    assert many[0].message == "db/new0.sql is new, but db/new0.yml is missing.\nCreate it."
    assert (len(many), len(described(many).splitlines())) == (50, 11)
    assert closing(many).count("Wellworn-Skip") == 1


def test_line_break_in_a_path_adds_no_line():
    [one] = found([PROTO], added=["api/a\n::error::b.proto"])

    assert one.message.count("\n") == 1


def test_duties_come_from_every_skill_in_order():
    contents = {
        "skills/a/SKILL.md": f"{PROTO.markdown}\n{TWINS.markdown}".encode(),
        "skills/b/SKILL.md": CHANGESET.markdown.encode(),
    }
    snapshot = snapshot_of("main", "0" * 40, dict.fromkeys(contents, "100644"), contents)

    assert [duty.pattern for duty in duties_in(snapshot)] == [PROTO.id, TWINS.id, CHANGESET.id]
