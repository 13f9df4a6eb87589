"""All that these tests, and the script that pins a release, know of wellworn's insides. When code moves, mend this."""

import json

from alembic import command, config
from typer.testing import CliRunner

from wellworn.cli.main import app
from wellworn.entries.identity import identify
from wellworn.entries.parse import parse
from wellworn.mining.claims import KINDS
from wellworn.model.pattern import Pattern
from wellworn.sources.casefile import case_from_json
from wellworn.store.database import Database
from wellworn.usecases.app.tokens import authenticate, workspace_for
from wellworn.usecases.rules import core_rules

__all__ = ["Database", "Wellworn", "create_schema", "mined_claims", "new_ids", "parsed_steps", "seen_with_token"]


class Wellworn:
    """The command, in this process."""

    def __init__(self, path):
        self.path = path

    def text(self, *args, stdin=None):
        done = CliRunner().invoke(app, ["-C", str(self.path), *map(str, args)], stdin, catch_exceptions=False)
        assert done.exit_code == 0, done.output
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
