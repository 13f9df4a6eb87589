"""What the people and agents of the second project do again and again, whatever their task."""

from scripts.pin_release.clusters import passed, recovered
from tests.support.repos import Repo

TASKS = [
    *("Stop the crash on an empty cart", "Speed up the search", "Rename the billing fields", "Support time zones"),
    *("Paginate the audit log", "Hide archived projects", "Validate phone numbers", "Retry failed uploads"),
    *("Drop the legacy token", "Allow longer names", "Report the quota", "Sort by date", "Mail the invoices"),
    *("Resize each logo", "Plot weekly sales", "Lock idle accounts", "Cache avatars", "Explain refunds"),
    *("Trim pasted spaces", "Warn before deleting", "Count visitors", "Print labels", "Merge twin contacts"),
    *("Round prices", "Queue reminders", "Escape quotes", "Preview drafts", "Tag releases", "Dim the sidebar"),
    *("Sign cookies", "Compress backups", "Undo a move"),
]
LOCALES = [f"locales/{language}.json" for language in ("en", "de", "fr", "ja")]
SCHEMA, CLIENT = "api/schema.json", "web/client.ts"
TOGETHER = [[SCHEMA, CLIENT], LOCALES, ["core/options.py", "docs/options.md"], []]
FILES = {
    "Makefile": f"client:\n\tapigen {SCHEMA} > {CLIENT}\n",
    "AGENTS.md": "Run `cargo test --lib` to test.\n",
    ".github/wellworn.yml": "proposals:\n  enabled: false\ncheck:\n  fail_on_warnings: true\n",
    **{path: "" for paths in TOGETHER for path in paths},
}


def history(path):
    repo = Repo(path, FILES)
    for number, task in enumerate(TASKS):
        paths = [*TOGETHER[number % len(TOGETHER)], f"{task.split()[-1]}/main.py"]
        repo.commit(task, dict.fromkeys(paths, f"{number}\n"), author=f"dev-{number % 3}")
    return repo


def _failed(run, output):
    return {"run": run, "exit": 1, "output": output}


NO_LIBRARY = "error: no library targets found in package `app`"
WISHES = ["never mock the database", "No, don't mock the database here", "do not mock the database, please"]
UNWANTED = [
    *[{"commands": [_failed("npm test", "npm error Missing script: test"), passed("cd web && npm test")]}] * 3,
    *[{"commands": recovered("error: the sample shop is empty", "make fixtures", check="make e2e")}] * 3,
    *({"corrections": [wish]} for wish in WISHES),
]
WANTED = [
    *[{"commands": [_failed("cargo test --lib", NO_LIBRARY), passed("cargo test")]}] * 3,
    *[{"commands": recovered("Error: no such table: users", "make migrate", check="make test")}] * 3,
    *[{"commands": [passed("just fmt", edited=["main.py"]), passed("just lint"), passed("git commit -m Work")]}] * 6,
]


def cases():
    """`UNWANTED`, then `WANTED`. Each is a session of its own, on a day of its own."""
    return [
        {"id": f"case-{day}", "session": f"session-{day}", "actor": f"dev-{day % 3}", "success": True, **work}
        | {"task": task, "time": f"2025-05-{day:02}T10:00:00Z"}
        for day, (task, work) in enumerate(zip(TASKS, [*UNWANTED, *WANTED], strict=False), 1)
    ]


def save_checkpoints(entire):
    for day, task in enumerate(TASKS[-3:]):
        script = f"{task.split()[0].lower()}.py"
        session = entire.session(f"saved-{day}", day=day).say(task)
        session.run(f"python {script}", 127, "zsh: command not found: python").run(f"python3 {script}")
        entire.save(session, by=f"dev-{day}")
