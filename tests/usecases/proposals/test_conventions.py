"""Several conventions in one proposal. Each has its own fate."""

from datetime import timedelta

import pytest

from tests.support.conventions import convention, needed
from tests.support.patterns_to_propose import SKILL, SKILL_TEXT, proved
from tests.support.repos import Repo
from wellworn.errors import ProposeError
from wellworn.model.status import Status
from wellworn.skills.entry import append_entry, find_entries, remove_entry
from wellworn.skills.listings import CONVENTIONS
from wellworn.skills.skill import SkillFile, specification_faults
from wellworn.store import patterns, proposals
from wellworn.usecases.proposals.ignore import ignore, restore

HOME = "skills/conventions/SKILL.md"
PROTO = convention("proto/**/*.proto", needed("gen/**", generated=True, made_with="make proto")).but(rank=4)
DRIVERS = convention("db/sqlite/<name>.go", "db/mysql/<name>.go").but(rank=3)
LOCALES = convention("locales/en.json", needed("locales/*.json", every=True)).but(rank=2)
ALL = (PROTO, DRIVERS, LOCALES)
LATER = convention("schema.sql", "docs/schema.md")


@pytest.fixture
def team(team):
    patterns.remove(team.workspace.store, [team.pattern.id])
    team.pattern, *_ = [team.add(one) for one in ALL]
    team.configure(interval_days=0)
    return team


def ids(*conventions):
    return tuple(one.id for one in conventions)


def statuses(team):
    return [team.status(one) for one in ALL]


def description(text):
    return SkillFile(HOME, text).description.removeprefix(CONVENTIONS.lead).split()


def test_one_proposal_carries_them_best_first_into_a_skill_that_names_their_paths(team):
    proposal = team.propose(LOCALES)
    assert (proposal.path, proposal.title) == (HOME, "Tell coding agents which files change together (3 conventions)")
    assert proposal.model_dump()["patterns"] == ids(*ALL) == ids(*find_entries(proposal.content))
    assert description(proposal.content) == ["proto/**/*.proto", "db/sqlite/*.go", "locales/en.json"]
    assert specification_faults(SkillFile(HOME, proposal.content)) == []
    assert (statuses(team), team.propose(DRIVERS).number) == (["proposed"] * 3, 1)


def test_the_branch_is_named_for_all_that_it_carries_whichever_was_asked_for(team):
    first, second = (team.propose(one, dry_run=True).branch for one in (PROTO, LOCALES))
    alone = team.propose(PROTO, alone=True, dry_run=True)
    assert (alone.patterns, alone.branch) == (ids(PROTO), f"bot/learned-pattern/conventions-{PROTO.content_hash}")
    team.add(LATER)
    assert first == second != team.propose(dry_run=True).branch


def test_it_carries_eight_at_most_and_always_the_one_asked_for(team):
    more = [team.add(convention(f"src/{n}.c", f"src/{n}.h").but(rank=1 - n / 10)) for n in range(7)]
    assert team.propose(more[-1], dry_run=True).patterns == ids(*ALL, *more[:4], more[-1])


def test_one_that_is_unfit_is_left_out_and_blocks_nothing(team):
    weak = team.add(LATER.but(confidence=0.3, rank=9))
    repeat = team.add(convention("proto/api/*.proto", "gen/**"))
    acting = team.add(convention("routes/$1.ts", "routes/index.ts"))
    paced = team.due()
    assert [proposal.patterns for proposal in paced.opened] == [ids(*ALL)]
    assert set(paced.refused) == set(ids(weak, repeat, acting))
    assert "confidence" in paced.refused[weak.id]


def test_a_named_skill_takes_them_and_keeps_its_description(team):
    proposal = team.propose(target_skill="exporters", dry_run=True)
    assert (proposal.path, proposal.patterns) == (SKILL, ids(*ALL))
    assert proposal.content.startswith(SKILL_TEXT)
    assert "Name `proto/**/*.proto`" in proposal.body


@pytest.mark.parametrize("store", ["kept", "empty", "mined afresh"])
def test_deleting_one_before_merging_rejects_only_that_one(team, store):
    proposal = team.propose()
    team.hosted.push(proposal.branch, {HOME: remove_entry(proposal.content, PROTO.id)})
    team.hosted.merge(proposal.number)
    if store != "kept":
        team.new_store()
    for one in ALL if store == "mined afresh" else ():
        team.add(one)
    team.sync()
    assert statuses(team) == ["ignored", "merged", "merged"]
    assert team.propose(team.add(LATER)).patterns == ids(LATER)
    restore(team.workspace, PROTO.id)
    team.sync()
    assert team.status(PROTO) != "ignored"


def test_closing_rejects_all_and_counts_once_towards_the_pause(team):
    team.hosted.close(team.propose().number)
    team.new_store()
    team.add(LATER)
    assert [proposal.patterns for proposal in team.due().opened] == [ids(LATER)]
    assert statuses(team) == ["ignored"] * 3


def test_reopening_takes_all_up_again_with_their_texts(team):
    team.hosted.close(team.propose().number)
    team.new_store()
    team.sync()
    team.hosted.restore_branch(1)
    team.hosted.reopen(1)
    team.sync()
    assert [(team.status(one), team.stored(one).markdown) for one in ALL] == [("proposed", p.markdown) for p in ALL]


def test_restoring_one_leaves_the_others_rejected_even_after_the_proposals_are_read_again(team):
    team.hosted.close(team.propose().number)
    team.sync()
    restore(team.workspace, DRIVERS.id)
    proposals.clear(team.workspace.store)
    team.sync()
    assert statuses(team) == ["ignored", "detected", "ignored"]
    assert [proposal.patterns for proposal in team.due().opened] == [ids(DRIVERS)]


def test_restoring_all_reopens_the_same_pull_request(team):
    team.hosted.close(team.propose().number)
    team.sync()
    for one in ALL:
        restore(team.workspace, one.id)
    assert (team.propose(LOCALES).number, statuses(team)) == (1, ["proposed"] * 3)


def test_ignoring_one_leaves_the_others_under_review(team):
    team.propose()
    warnings = team.hear_warnings()
    ignore(team.workspace, DRIVERS.id)
    team.sync()
    assert statuses(team) == ["proposed", "ignored", "proposed"]
    assert "Delete this entry from its branch" in warnings[0]
    assert restore(team.workspace, DRIVERS.id).status is Status.PROPOSED


def test_what_a_bot_closed_comes_back_whole_but_only_when_asked(team):
    team.hosted.close(team.propose().number, by="stale[bot]")
    assert (team.due().opened, statuses(team)) == ([], ["detected"] * 3)
    assert team.propose(DRIVERS).number == 1


def test_no_second_bundle_is_opened_unasked_and_a_later_one_only_adds_lines(team):
    first = team.propose()
    team.add(LATER)
    assert first.url in team.due().refused[LATER.id]
    team.hosted.merge(first.number)
    team.github.time += timedelta(hours=1)
    [second] = team.due().opened
    assert (second.path, description(second.content)[3:]) == (HOME, ["schema.sql"])
    assert not [line for line in second.diff.splitlines()[2:] if line.startswith("-")]


def test_a_description_that_a_person_reworded_is_left_alone(team):
    first = team.propose()
    reworded = first.content.replace(CONVENTIONS.lead, "Read this before any change to:")
    team.hosted.push(first.branch, {HOME: reworded})
    team.hosted.merge(first.number)
    assert team.propose(team.add(LATER)).content.startswith(reworded)


def test_two_that_make_the_same_skill_end_in_one_that_names_all_paths(team):
    first, second = team.propose(alone=True), team.propose(LOCALES)
    team.hosted.merge(first.number)
    assert "#2: rebuilt on trunk" in team.sync().changes
    team.hosted.merge(second.number)
    team.sync()
    assert (statuses(team), len(description(team.hosted.read(HOME)))) == (["merged"] * 3, 3)


def test_one_that_was_added_by_hand_is_taken_off_the_branch_and_the_rest_stay(team):
    proposal = team.propose()
    team.hosted.push("trunk", {SKILL: append_entry(SKILL_TEXT, PROTO.markdown)})
    team.sync()
    text = team.hosted.read(HOME, proposal.branch)
    assert (ids(*find_entries(text)), description(text)[0]) == (ids(DRIVERS, LOCALES), "db/sqlite/*.go")
    assert f"no longer adds {PROTO.id}" in team.hosted.pulls[1].body
    assert (team.sync().changes, statuses(team)) == ([], ["merged", "proposed", "proposed"])
    team.hosted.push("trunk", {SKILL: team.hosted.read(SKILL) + DRIVERS.markdown + LOCALES.markdown})
    assert "#1: withdrawn, since its entries are on trunk already" in team.sync().changes


def test_retiring_one_takes_out_its_entry_and_its_path_and_no_more(team):
    team.hosted.merge(team.propose().number)
    team.sync()
    team.hosted.merge(team.change("retire", team.stored(DRIVERS)).number)
    team.sync()
    assert statuses(team) == ["merged", "retired", "merged"]
    assert description(team.hosted.read(HOME)) == ["proto/**/*.proto", "locales/en.json"]


def test_the_one_asked_for_must_pass_its_own_gates(team):
    with pytest.raises(ProposeError, match="confidence"):
        team.propose(team.add(LATER.but(confidence=0.3)))


def test_a_new_default_branch_gets_them_all_with_the_new_skills_symlink(team_of, tmp_path, writer):
    team = team_of(Repo(tmp_path / "bare", {"AGENTS.md": "# Rules\n"}), writer)
    team.pattern, *_ = [team.add(one) for one in ALL]
    proposal = team.propose()
    team.hosted.push("develop", {"NOTES.md": "Notes\n"})
    team.hosted.change_default_branch("develop")
    team.new_store()
    assert "#1: moved to develop" in team.sync().changes
    assert team.hosted.git("diff", "--name-only", "develop", proposal.branch).split() == [
        proposal.path,
        *proposal.links,
    ]
    assert (team.hosted.read(proposal.path, proposal.branch), statuses(team)) == (proposal.content, ["proposed"] * 3)


def test_a_recipe_is_not_put_among_the_conventions(team):
    team.hosted.merge(team.propose().number)
    team.sync()
    recipe = team.add(proved("Update the conventions", ["a.md", "b.md"]))
    assert team.propose(recipe, dry_run=True).path == "skills/update-conventions/SKILL.md"
