"""All that these tests, and the script that pins a release, know of wellworn's insides. When code moves, mend this."""

import json
import sys
from contextlib import closing
from pathlib import Path

from alembic import command, config
from typer.testing import CliRunner

import wellworn
from wellworn.cli.main import app
from wellworn.entries.identity import identify
from wellworn.entries.parse import parse
from wellworn.entries.triggers import trigger_of
from wellworn.mining.claims import KINDS
from wellworn.model.pattern import Pattern
from wellworn.server.events import jobs_for
from wellworn.server.queue import Queue
from wellworn.skills.entry import find_entries, wrap
from wellworn.sources.casefile import case_from_json
from wellworn.store.database import Database
from wellworn.usecases.app.tokens import authenticate, workspace_for
from wellworn.usecases.rules import core_rules

INSTALLATION = {"python": sys.executable, "package": Path(wellworn.__file__).parent}
"""The places of this wellworn that agents' settings name."""


class Wellworn:
    """The command, in this process."""

    def __init__(self, path):
        self.path = path

    def text(self, *args, stdin=None, exits=(0,)):
        done = CliRunner().invoke(app, ["-C", str(self.path), *map(str, args)], stdin, catch_exceptions=False)
        assert done.exit_code in exits, done.output
        return done.stdout

    def json(self, *args, stdin=None):
        return json.loads(self.text(*args, "--json", stdin=stdin))


def mined_claims(cluster):
    """Each case's claims before the proof, as `DIGEST KIND KEY`. The cases are in the form that `ingest` reads."""
    cases = [case_from_json({"task": "Do the work", "success": True, **case}) for case in cluster]
    by_kind = [kind.claims(cases) for kind in KINDS]
    return [sorted({f"{c.digest} {c.kind} {c.key}" for own in by_kind for c in own[n]}) for n in range(len(cases))]


def new_ids(found):
    """The ids that these patterns get, when one run finds them all."""
    patterns = [Pattern(id="", markdown="", status="candidate", **pattern) for pattern in found]
    return [pattern.id for pattern in identify(patterns, [])]


def parsed_steps(markdown):
    return [step.model_dump() for step in parse(markdown)]


def read_entry(text):
    """Its trigger, its claims as `DIGEST KIND KEY`, and the hash that names a branch for them."""
    (entry,) = find_entries(wrap("3f9a1c2e", text, ()))
    steps, trigger = parse(entry.markdown), trigger_of(entry)
    pattern = Pattern(id="", title="", markdown="", status="candidate", steps=steps, trigger=trigger)
    claims = sorted(f"{step.digest} {step.kind} {step.key}" for step in steps)
    return {"trigger": trigger.model_dump(mode="json"), "claims": claims, "hash": pattern.content_hash}


def queue_jobs(*webhooks):
    """As a server does that has no worker."""
    with closing(Database()) as database, closing(Queue(database, 0.1)) as queue:
        for event, payload in webhooks:
            for job in jobs_for(event, json.dumps(payload).encode()):
                queue.ask(job)


def seen_with_token(database, token):
    """What a server, which has no clone, knows of the token's repository."""
    workspace = workspace_for(database, authenticate(database, token))
    return {
        "repository": workspace.name,
        "settings": workspace.settings.model_dump(mode="json", exclude_defaults=True),
        "rules": [rule.text for rule in core_rules(workspace)],
    }


def create_schema(connection, revision):
    settings = config.Config()
    settings.set_main_option("script_location", "wellworn.store:migrations")
    settings.attributes["connection"] = connection
    command.upgrade(settings, revision)
