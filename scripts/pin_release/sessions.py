"""The agents' work in the story: case files, and a transcript from each agent."""

from scripts.pin_release.clusters import diff, filled, passed, recovered
from tests.support.transcripts import RECORDERS

TABLES = ["orders", "invoices", "refunds", "parcels", "coupons", "baskets"]
MIGRATION = {
    "task": "Add a database migration for the {name} table",
    "diff": diff("db/{name}.sql", ["BEGIN TRANSACTION;"], action="add") + diff("db/order.txt", ["apply {name}"]),
    "commands": recovered("OperationalError: no such table: {name}", "make schema", check="python3 -m pytest -xq db"),
    "corrections": ["No, use timestamps instead of dates"],
}
TRANSLATION = {
    "task": "Refresh the translations of the {name} page",
    "commands": [passed("make extract"), passed("scripts/translate {name} --all"), passed("make check-locales")],
    "corrections": ["Never edit compiled catalogues"],
}
RESET = {
    "task": "Reset the staging cluster after the {name} outage",
    "commands": [passed("make drain"), passed("make wipe"), passed("make seed")],
}
FORGOTTEN = [
    {"task": "Tidy the logo", "success": True, "id": "unwanted-case"},
    {"task": "Shrink the icons", "success": True, "id": "of-session", "session": "unwanted-session"},
    {"task": "Rename the fonts", "success": True, "id": "of-actor", "actor": "Unwanted@example.com"},
]
UNNAMED = {"task": "Answer a question about licences", "success": False, "actor": "dev-2@example.com"}


def cases():
    made = []
    for day, name in enumerate(TABLES, 1):
        for kind, work in {"migration": MIGRATION, "translation": TRANSLATION, "reset": RESET}.items():
            who = {"id": f"{kind}-{day}", "session": f"{kind}-session-{day}", "actor": f"dev-{day % 3}"}
            made.append({**filled(work, {"name": name}), **who, "success": True, "time": f"2025-02-0{day}T10:00:00Z"})
    made[1]["commands"].append(passed("make glossary"))  # Too rare to be proved, so a person approves it.
    return [*made, *FORGOTTEN, UNNAMED]


def transcripts(clone):
    """Writes each where its agent would, and returns the files."""
    tasks = ["Explain the registry", "Speed up the build", "Check the spelling"]
    sessions = [recorder(clone, f"chat-{number}") for number, recorder in enumerate(RECORDERS)]
    for session, task in zip(sessions, tasks, strict=True):
        session.say(task)
        session.run("make test", output="3 passed")
    return [session.file for session in sessions]
