"""A procedure that somebody tells wellworn. It is a candidate until the proof or a person's `approve` passes it."""

from collections.abc import Sequence

from wellworn.entries.render import render
from wellworn.entries.taught import taught_steps
from wellworn.errors import InputError
from wellworn.mining.claims import describe
from wellworn.model.hashes import digest
from wellworn.model.pattern import Known, Pattern
from wellworn.model.status import Status
from wellworn.recall.query import ANYONE, Asker
from wellworn.safety.loaders import loader_syntax, unfit_for_a_skill
from wellworn.safety.redact import pseudonym, redact
from wellworn.safety.screen import screen
from wellworn.store import patterns
from wellworn.usecases.workspace import Workspace

MAX_STEPS = 40
MAX_TAGS = 20
MAX_LINE = 500
MAX_WAITING = 200
"""How many of one author's procedures may be candidates at once."""
LACKS = "it was taught, and needs 3 independent cases that reproduce it, or a person's `wellworn approve`"


def teach(
    workspace: Workspace,
    title: str,
    steps: Sequence[str],
    *,
    when: str = "",
    tags: Sequence[str] = (),
    only_for: str | None = None,
    asker: Asker = ANYONE,
) -> Pattern:
    """Returns the new candidate, or the pattern that already has just these steps. `only_for` names an agent."""
    if not title.strip() or not 0 < len(steps) <= MAX_STEPS or len(tags) > MAX_TAGS:
        raise InputError(f"A procedure needs a title and 1 to {MAX_STEPS} steps, and takes up to {MAX_TAGS} tags.")
    title, when = _clean("The title", title), _clean("`when`", when)
    read = taught_steps([_clean(f"Step {number}", step) for number, step in enumerate(steps, 1)])
    pattern_id = digest("taught", *sorted(step.digest for step in read), length=8)
    person = pseudonym(workspace.actor)
    author = f"{person} ({_clean('The agent', asker.agent)})" if asker.agent else person
    taught = Pattern(
        id=pattern_id,
        title=title,
        when=when,
        status=Status.CANDIDATE,
        markdown=render(pattern_id, title, when, read),
        steps=read,
        lacks=LACKS,
        origin="taught",
        author=author,
        tags=tuple(_clean("A tag", tag) for tag in tags),
        scope="agent" if only_for else "repository",
        agents=(_clean("The agent", only_for),) if only_for else (),
        last_seen=workspace.clock(),
    )
    for number, step in enumerate(read, 1):
        _refuse(f"Step {number}", loader_syntax(describe(step)))
    _refuse("The procedure", unfit_for_a_skill(taught.markdown))
    with workspace.store.write():
        stored = patterns.load(workspace.store)
        if known := _already_known(taught, stored):
            return known
        waiting = [one for one in stored if one.status is Status.CANDIDATE and one.origin == "taught"]
        if sum((one.author or "").partition(" (")[0] == person for one in waiting) >= MAX_WAITING:
            raise InputError(f"{MAX_WAITING} of your procedures are still candidates. Approve or ignore some first.")
        return patterns.add(workspace.store, taught, who=author, why="taught")


def describe_taught(pattern: Pattern) -> str:
    if pattern.status is not Status.CANDIDATE:
        return f"Pattern {pattern.id} already has these steps. Its status is {pattern.status}."
    return (
        f"Pattern {pattern.id} is a candidate. It can be proposed once independent cases reproduce it, "
        f"or a person runs `wellworn approve {pattern.id}`."
    )


def _already_known(taught: Pattern, stored: Sequence[Pattern]) -> Pattern | None:
    if rejected := Known(one for one in stored if one.status is Status.IGNORED).same_as(taught.fingerprint):
        raise InputError(f"People rejected this as pattern {rejected[0].id}. A person can `wellworn restore` it.")
    claims = taught.fingerprint.claims
    return next((one for one in stored if claims in [known.claims for known in one.selves]), None)


def _clean(what: str, text: str) -> str:
    text = text.strip()
    if len(text) > MAX_LINE or len(text.splitlines()) > 1:
        raise InputError(f"{what} must be one line of at most {MAX_LINE} characters.")
    text = redact(text)
    _refuse(what, screen(text))
    return text


def _refuse(what: str, reasons: Sequence[str]) -> None:
    if reasons:
        raise InputError(f"{what} was refused, and nothing was stored: {'; '.join(reasons)}.")
