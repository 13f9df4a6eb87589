"""Finds the rules that history bears out. Conventions are made of them, and recipes are completed by them."""

from collections.abc import Mapping, Sequence

from wellworn.cases.evidence import Sessions
from wellworn.cases.independence import lineages
from wellworn.mining.conventions.exactness import weigh
from wellworn.mining.conventions.proving import Court
from wellworn.mining.conventions.registers import registers_of
from wellworn.mining.conventions.rule import Rule
from wellworn.mining.conventions.search import search
from wellworn.mining.conventions.sense import Facts
from wellworn.mining.conventions.weighed import Weighed
from wellworn.mining.ledger import Ledger
from wellworn.mining.proof.judge import Today
from wellworn.model.case import Case
from wellworn.model.shapes import unnamed
from wellworn.sources.generators import Generators
from wellworn.usecases.patterns.history import branch_cases
from wellworn.usecases.workspace import Workspace


def find_rules(
    workspace: Workspace, cases: Sequence[Case], commit: str, today: Today, generators: Generators
) -> tuple[Court, list[Weighed]]:
    """Only history is heard: what a session touched was never reviewed. `cases` are all that are known."""
    changes, arrivals = changes_in(workspace, cases, commit)
    ledger = Ledger(list(map(Sessions(cases).behind, changes)), today.tree, arrivals)
    rules = list(search(ledger))
    facts = _facts(rules, ledger, generators)
    return Court(ledger, today, lineages([*cases, *changes]), facts.texts), weigh(rules, ledger, facts)


def _facts(rules: Sequence[Rule], ledger: Ledger, generators: Generators) -> Facts:
    shapes = {unnamed(path) for rule in rules for path in (rule.when.path, rule.need.path)}
    samples = {shape: ledger.sample(shape) for shape in shapes}
    generated = generators.generated({path for own in samples.values() for path in own})
    outputs = {shape for shape, own in samples.items() if own and generated.issuperset(own)}
    mostly = {shape for shape, own in samples.items() if 2 * len(generated.intersection(own)) > len(own)}
    lists = generators.starts({path for rule in rules for path in registers_of(rule, ledger).values()} - generated)
    return Facts(outputs, mostly, {path: text.decode(errors="replace") for path, text in lists.items()})


def changes_in(workspace: Workspace, cases: Sequence[Case], commit: str) -> tuple[list[Case], Mapping[str, str]]:
    """History's successes, with each merge of a long-lived branch as the changes in it. And the merge of each."""
    settings = workspace.settings.mining
    commits = {case.id: case for case in cases if case.origin == "history"}
    behind = branch_cases(workspace, commit) if commits else {}
    failed = {case.id for case in commits.values() if not case.success or case.reward < settings.min_reward}
    arrivals = {case.id: merge for merge, own in behind.items() if merge not in failed for case in own}
    inner = (case for own in behind.values() for case in own if case.id in arrivals)
    outer = (case for case in commits.values() if case.id not in failed and case.id not in behind)
    return [*outer, *(case for case in inner if case.success)], arrivals
