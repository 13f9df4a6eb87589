"""The keys and digests of claims: mined, taught and imported."""

import os

from scripts.pin_release.clusters import CLUSTERS
from scripts.pin_release.wordings import COMMANDS, CORRECTIONS, ERRORS, WRITTEN_ONLY
from tests.released.product import Wellworn, mined_claims, new_ids
from tests.released.release import arrived, as_rows, identity
from tests.support.repos import Repo

MOST_STEPS = 40
ONE_LINE_ERRORS = [error for error in ERRORS if error.isprintable()]
TAUGHT = [
    *WRITTEN_ONLY,
    *(f"run: {command}" for command in COMMANDS),
    *(f"on: {error} => make setup{n} -q" for n, error in enumerate(ONE_LINE_ERRORS)),
    *(f"note: {text}" for text in CORRECTIONS),
]
IMPORTED = [
    *({"kind": "file", "action": action, "path": "birds/<name>/a.py"} for action in ("add", "modify", "delete")),
    *(
        {"kind": "line", "action": action, "path": "<name>.py", "text": "V = '<version>';"}
        for action in ("add", "delete")
    ),
    {"kind": "command", "text": "cd web && python3 -m pytest -xq <path>"},
    {"kind": "recovery", "trigger": "missing module: yaml", "text": "pip3 install -q pyyaml"},
    {"kind": "recovery", "trigger": "missing table or column", "path": "schema.sql"},
    {"kind": "recovery", "trigger": "the command fails", "text": "make clean"},
    {"kind": "recovery", "trigger": "Error: the Schema Cache is stale", "text": "make schema"},
    {"kind": "correction", "text": "use fixtures", "trigger": "mocking classes"},
    {"kind": "correction", "text": "keep imports sorted"},
    {"kind": "correction", "trigger": "editing generated files"},
]
STEP = {"kind": "command", "text": "make docs", "key": "make docs", "witnesses": 3, "of": 3}
UNUSUAL = [{"title": "Has no steps", "cases": ["newer", "older"]}, *[{"title": "Has twins", "steps": [STEP]}] * 3]


def record_claims(folder):
    wellworn = _in_new_project(folder)
    lessons = [TAUGHT[at : at + MOST_STEPS] for at in range(0, len(TAUGHT), MOST_STEPS)]
    taught = [{"steps": steps, "pattern": identity(wellworn.json("teach", "Work", *steps))} for steps in lessons]
    shared = [{"title": "Do the work", "steps": IMPORTED}, {"title": "Read this", "text": "Ask before a release."}]
    return {
        "mined.json": as_rows([{"cases": cases, "claims": mined_claims(cases)} for cases in CLUSTERS]),
        "ids.json": as_rows({"patterns": UNUSUAL, "ids": new_ids(UNUSUAL)}, depth=2),
        "taught.json": as_rows(taught, depth=3),
        "exports/every-step.json": as_rows({"format": "wellworn-patterns", "version": 1, "patterns": shared}, depth=4),
    }


def record_imports(folder, files):
    imported = {}
    for name in (name for name in files if name.startswith("exports/")):
        wellworn = _in_new_project(folder / name)
        wellworn.text("import", "-", stdin=files[name])
        imported[name] = list(map(arrived, wellworn.json("list")))
    return {"imported.json": as_rows(imported, depth=2)}


def _in_new_project(folder):
    os.environ["WELLWORN_DATABASE_URL"] = f"sqlite:///{folder}/store.db"
    return Wellworn(Repo(folder / "project", {"README.md": "# Project\n"}).path)
