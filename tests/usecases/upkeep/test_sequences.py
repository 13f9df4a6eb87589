"""Whatever people and wellworn do, in whatever order, three promises hold."""

import tempfile
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.support.github import TOKEN, FakeGitHub
from tests.support.github_serving import under_respx
from tests.support.github_state import Refusal
from tests.support.patterns_to_propose import SKILL, SKILL_TEXT
from tests.support.repos import exporters_repo
from wellworn.errors import InputError, ProposeError
from wellworn.forge.api import Api
from wellworn.forge.forge import api_forge
from wellworn.model.settings import Settings
from wellworn.model.status import MOVES, Status
from wellworn.skills.entry import append_entry, find_entries, remove_entry, replace_entry, wrap
from wellworn.store import patterns, receipts, repositories
from wellworn.store.database import Database, Store
from wellworn.usecases.default_branch.entries import refresh_entries
from wellworn.usecases.opening import open_workspace
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.proposals.ignore import ignore
from wellworn.usecases.proposals.pacing import propose_due
from wellworn.usecases.proposals.propose import propose
from wellworn.usecases.proposals.sync import sync
from wellworn.usecases.upkeep.consolidate import consolidate
from wellworn.usecases.upkeep.pause import pause, pin, resume
from wellworn.usecases.upkeep.revise import propose_upkeep, retire, revise, rollback

SETTINGS = Settings(upkeep={"propose_changes": True}, proposals={"pause_after_rejections": 0})
BY_HAND = [
    "Prose.  ",
    "",
    "## Learned Patterns",
    "## Later",
    "```\n## Learned Patterns\n```",
    "- Item",
    "\t部署",
    "<!-- x -->",
]


def peoples_part(text):
    """All but the entries that nobody has edited."""
    for entry in reversed(find_entries(text)):
        text = text if entry.edited else text[: entry.span[0]] + text[entry.span[1] :]
    return text


def assert_peoples_bytes_stay(before, after):
    """wellworn may add its heading and line breaks, and take back only the blank line above an entry it removes."""
    old, new = peoples_part(before), peoples_part(after)
    filled = [[line for line in text.splitlines(True) if line.strip("\r\n")] for text in (old, new)]
    assert all(line in after for line in filled[0])
    remaining = iter(line.rstrip("\r\n") for line in filled[1])
    assert all(line.rstrip("\r\n") in remaining for line in filled[0])
    assert {line.strip() for line in filled[1]} <= {"## Learned Patterns", *map(str.strip, filled[0])}
    removed = len(find_entries(before)) - len(find_entries(after))
    assert new.count("\n") >= old.count("\n") - max(0, removed)
    assert after.startswith("\ufeff") == before.startswith("\ufeff")


@settings(max_examples=200)
@given(
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\ufeff"]),
    st.booleans(),
    st.lists(
        st.tuples(st.sampled_from(["append", "replace", "remove", "write", "write"]), st.integers(0, 99)), max_size=14
    ),
)
def test_no_sequence_of_edits_alters_what_a_person_wrote(newline, mark, ends_line, operations):
    text = mark + SKILL_TEXT.replace("\n", newline).removesuffix("" if ends_line else newline)
    for step, (operation, choice) in enumerate(operations):
        ids = [entry.id for entry in find_entries(text)]
        if operation == "write":
            lines = text.splitlines(True)
            at = 4 + choice % (len(lines) - 4)
            written = (BY_HAND[choice % len(BY_HAND)] + "\n").replace("\n", newline)
            text = "".join([*lines[:at], written, *lines[at:]])
            continue
        before, chosen = text, ids[choice % len(ids)] if ids else "none"
        with suppress(ProposeError):
            if operation == "append":
                text = append_entry(text, wrap(f"p{step}", f"### Task {step}\n\n1. Run `make {step}`.", []))
            elif operation == "replace":
                text = replace_entry(text, chosen, wrap(chosen, f"### Revised {step}", []))
            else:
                text = remove_entry(text, chosen)
        assert_peoples_bytes_stay(before, text)


class World:
    """People and wellworn on one repository. Each public method is something that one of them does."""

    def __init__(self, folder, source, stack):
        self.github = stack.enter_context(under_respx(FakeGitHub(folder)))
        self.hosted = self.github.add_repository("acme/app", source)
        self.database = stack.enter_context(closing(Database(f"sqlite:///{folder}/store.db")))
        workspace = open_workspace(self.hosted.path, self.database)
        self._workspace = replace(workspace, settings=SETTINGS, clock=lambda: self.github.time)
        self.forge = api_forge(Api(TOKEN, self.github.url), "acme/app", SETTINGS.proposals)
        self.id, self.steps = detect(self.workspace).patterns[0].id, 0
        self.rejected = self.only_here = False

    @property
    def workspace(self):
        """As an entry point gives it."""
        refresh_entries(self._workspace)
        return self._workspace

    def _open(self):
        return [pull for pull in self.hosted.pulls.values() if pull.state == "open"]

    def _write(self, text):
        self.hosted.push("trunk", {SKILL: text}, "Change the skill")

    def propose(self):
        propose(self.workspace, self.id, forge=self.forge)

    def unasked(self):
        self.github.time += timedelta(days=100)
        propose_upkeep(self.workspace, self.forge)
        propose_due(self.workspace, self.forge)

    def merge(self):
        for pull in self._open():
            before = self.hosted.read(SKILL)
            self.hosted.merge(pull.number)
            assert_peoples_bytes_stay(before, self.hosted.read(SKILL))
            self.rejected, self.only_here = pull.title.startswith("Roll back"), False

    def close(self):
        for pull in self._open():
            self.hosted.close(pull.number)
            if pull.title.startswith("Learn"):
                self.rejected, self.only_here = True, False

    def ignore(self):
        ignore(self.workspace, self.id)
        self.rejected, self.only_here = True, self.only_here or not self.rejected

    def edit_entry(self):
        self._write(self.hosted.read(SKILL).replace("<!-- /wellworn", f"Note {self.steps}.\r\n<!-- /wellworn"))

    def delete_entry(self):
        text = self.hosted.read(SKILL)
        for entry in find_entries(text):
            self._write(text[: entry.span[0]] + text[entry.span[1] :])
            self.rejected, self.only_here = True, False

    def write_prose(self):
        self._write(f"{self.hosted.read(SKILL)}\r\nProse {self.steps}.  ")

    def move_a_file(self):
        if listed := self.hosted.read("docs/formats.md"):
            self.hosted.push("trunk", {"docs/formats.md": None, "docs/list.md": listed}, "Move the list")
        self.detect()

    def lose_the_store(self):
        store = Store(self.database, repositories.ensure(self.database, f"new:{self.steps}", "acme/app").id)
        self._workspace, self.rejected = replace(self.workspace, store=store), self.rejected and not self.only_here
        self.detect()
        sync(self.workspace, self.forge)
        self.id = patterns.load(store)[0].id

    def detect(self):
        detect(self.workspace)

    def consolidate(self):
        consolidate(self.workspace)

    def revise(self):
        revise(self.workspace, self.id, forge=self.forge)

    def retire(self):
        retire(self.workspace, self.id, forge=self.forge)

    def rollback(self):
        rollback(self.workspace, 1, forge=self.forge)

    def pause(self):
        pause(self.workspace, self.id)

    def resume(self):
        resume(self.workspace, self.id)

    def pin(self):
        pin(self.workspace, self.id)

    def _check(self, pulls_before, was_rejected):
        store, last = self.workspace.store, {}
        for receipt in (receipt for receipt in receipts.load(store) if receipt.event == "moved"):
            if receipt.before:
                assert receipt.before == last[receipt.pattern]
                assert receipt.after in MOVES[receipt.before]
            last[receipt.pattern] = receipt.after
        assert all(pattern.status == last[pattern.id] for pattern in patterns.load(store))
        if was_rejected and self.rejected:
            assert len(self.hosted.pulls) == pulls_before


OPERATIONS = [name for name in vars(World) if not name.startswith("_") and name != "workspace"]
OPENINGS = [[], ["propose"], ["propose", "merge"], ["propose", "merge"], ["propose", "close"]]


def test_no_sequence_of_operations_alters_peoples_text_revives_a_rejection_or_leaves_the_table(tmp_path):
    source = exporters_repo(tmp_path / "app", files={SKILL: "\ufeff" + SKILL_TEXT.replace("\n", "\r\n")}).path

    @settings(max_examples=14)
    @given(
        st.sampled_from(OPENINGS), st.lists(st.sampled_from([*OPERATIONS, "merge", "merge"]), min_size=5, max_size=9)
    )
    @example(["propose", "merge"], ["write_prose", "move_a_file", "unasked", "merge", "rollback", "merge", "unasked"])
    @example(
        ["propose", "merge"], ["retire", "edit_entry", "merge", "pause", "delete_entry", "resume", "lose_the_store"]
    )
    @example(["propose", "close"], ["move_a_file", "lose_the_store", "unasked", "propose"])
    def run(opening, operations):
        with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
            world = World(Path(folder), source, stack)
            for world.steps, operation in enumerate([*opening, *operations]):
                before = len(world.hosted.pulls), world.rejected
                with suppress(InputError, Refusal):
                    getattr(world, operation)()
                world._check(*before)
            sync(world.workspace, world.forge)
            if world.rejected:
                statuses = {pattern.status for pattern in patterns.load(world.workspace.store)}
                assert statuses <= {Status.IGNORED, Status.RETIRED}

    run()
