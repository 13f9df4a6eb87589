"""Conventions from made-up histories. Each line of a history is one change: `+` adds a file, and `-` deletes it."""

from datetime import timedelta

from tests.support.repos import START
from wellworn.cases.independence import lineages
from wellworn.entries.render import written
from wellworn.mining.conventions.choice import choose
from wellworn.mining.conventions.exactness import weigh
from wellworn.mining.conventions.joining import join
from wellworn.mining.conventions.proving import Court, proved
from wellworn.mining.conventions.search import search
from wellworn.mining.conventions.sense import Facts
from wellworn.mining.ledger import Ledger
from wellworn.mining.proof.judge import Today
from wellworn.model.case import Case, FileChange
from wellworn.model.tree import FileTree

ACTIONS = {"+": "add", "-": "delete"}


def learn(changes, generated=(), lists=None, actor=None, apart=timedelta(days=4), exclude=(), between=True):
    """Oldest first. A change is its paths, or a title and its paths. Other work comes between them."""
    cases, tree = [], set()
    for number, change in enumerate(changes):
        title, paths = change if isinstance(change, tuple) else (f"Rework part {number}", change)
        for own in (*[f"other{number}/a.c", f"more{number}/b.c"] * between, paths):
            files = [FileChange(action=ACTIONS.get(path[0], "modify"), path=path.lstrip("+-")) for path in own.split()]
            tree = (tree | {file.path for file in files}) - {file.path for file in files if file.action == "delete"}
            name, time = f"{len(cases):07x}", START + number * apart + timedelta(seconds=len(cases))
            facts = {"id": name, "commits": (name,), "actor": actor or f"dev-{number % 3}", "time": time}
            cases.append(Case(task=title, success=True, reward=1, origin="history", files=tuple(files), **facts))
    today = Today(FileTree(tree), exclude)
    ledger = Ledger(cases, today.tree)
    rules = list(search(ledger))
    shapes = {shape for shape in list(ledger.files) if ledger.files[shape]}
    outputs = {shape for shape in shapes if all(path.startswith(tuple(generated)) for path in ledger.files[shape])}
    sensible = weigh(rules, ledger, Facts(outputs, outputs, lists or {}))
    court = Court(ledger, today, lineages(cases), lists or {})
    return [
        written(one, "abcd1234")
        for one in filter(None, (proved(c, court) for c in join(choose(sensible), sensible, ledger)))
    ]


def said(patterns):
    """Each entry's lines, without its title, markers and blank lines."""
    return [[line for line in one.markdown.split("\n")[2:-2] if line] for one in patterns]
