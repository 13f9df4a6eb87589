"""Lessons as mining would give them, for tests of what comes after mining."""

from wellworn.entries.render import written
from wellworn.mining.claims import written_step
from wellworn.mining.triggers import always, error
from wellworn.model.hashes import digest
from wellworn.model.pattern import Pattern, Witness
from wellworn.model.status import Status
from wellworn.model.trigger import ERROR, Trigger


def lesson(title, trigger, *steps, status=Status.DETECTED, people=3, rank=1.0):
    names = [f"c{n}" for n in range(6)]
    pattern = Pattern(
        id="",
        markdown="",
        title=title,
        status=status,
        trigger=trigger,
        when=error.when(trigger) if trigger.kind == ERROR else always.WHEN[trigger],
        steps=tuple(written_step(**step).but(witnesses=6, of=7, cases=tuple(names)) for step in steps),
        cases=tuple(names),
        witnesses=tuple(
            Witness(case=name, digest=digest(name, length=8), task="A private prompt", actor=f"dev-{n % people}")
            for n, name in enumerate(names)
        ),
        confidence=0.857,
        rank=rank,
    )
    return written(pattern, pattern.content_hash)


def on(text, command=None):
    return Trigger(kind=ERROR, text=text, command=command)


def rewrite(failing, working):
    return {"kind": "rewrite", "trigger": failing, "text": working}


def remedy(command):
    return {"kind": "remedy", "text": command}


NO_LIB = lesson(
    "Run cargo test without --lib",
    on("error: no library targets found in package 'app'", "cargo test --lib …"),
    rewrite("cargo test --lib …", "cargo test …"),
)
NO_WRAPPER = lesson(
    "Run bun without wrap",
    on("error: unrecognized subcommand 'bun'", "wrap bun run …"),
    rewrite("wrap bun run …", "bun run …"),
)
NO_PYTHON = lesson(
    "Use python3 instead of python", on("command not found: python", "python …"), rewrite("python …", "python3 …")
)
UNFORMATTED = lesson(
    "Run cargo fmt when cargo fmt --check fails", on("Diff in …", "cargo fmt --check"), remedy("cargo fmt")
)
LINT_FIRST = lesson("Run make lint before committing", always.COMMITTING, {"kind": "command", "text": "make lint"})
DRAFTS = lesson(
    "Open a draft pull request",
    always.OPENING_A_PULL_REQUEST,
    {"kind": "correction", "text": "open a draft pull request"},
)
NO_SHIMS = lesson(
    "Avoid backwards compatibility", always.WORKING, {"kind": "correction", "trigger": "backwards compatibility"}
)
LESSONS = (NO_LIB, NO_WRAPPER, NO_PYTHON, UNFORMATTED, LINT_FIRST, DRAFTS, NO_SHIMS)
