"""`file` claims: the case added, changed or deleted a path."""

from collections.abc import Sequence
from posixpath import basename

from wellworn.mining.claims.kind import ClaimKind, Proved
from wellworn.mining.claims.layout import lay_out
from wellworn.mining.thresholds import FILE_NEWS, MIN_WITNESSES
from wellworn.model.case import Case
from wellworn.model.claim import NAMED_PLACEHOLDER, Claim, Step
from wellworn.model.file_roles import CHANGELOG, LOCK_FILE, MANIFEST, PROSE, TEST
from wellworn.model.shapes import PLACEHOLDER, is_open, matcher
from wellworn.model.templates import SLOT
from wellworn.safety.risk import risk_of_file
from wellworn.text.forms import Form
from wellworn.text.words import letters


def records(case: Case) -> bool:
    return bool(case.files) or case.diff is not None


def claims(cases: Sequence[Case]) -> list[list[Claim]]:
    return [
        [Claim(kind="file", action=at.action, path=at.path, key=f"{at.action} {at.key}") for at in places.values()]
        for places in lay_out(cases)
    ]


def key(claim: Claim) -> str:
    path = (claim.path or "").replace("\\", "/").removeprefix("./")
    return f"{claim.action} {'every ' * claim.every}{NAMED_PLACEHOLDER.sub(SLOT, path)}"


def touched(claim: Claim, case: Case) -> list[str]:
    """The case's files that the claim stands for, under today's names."""
    fits = matcher(claim.path or "").fullmatch
    return [f.path for f in case.files if f.action == claim.action and (fits(f.path) or (f.was and fits(f.was)))]


def _wording(claim: Claim) -> list[str]:
    """Any guide names the files to edit. Only one particular new file can have been dictated."""
    is_one_new_file = claim.action == "add" and not PLACEHOLDER.search(claim.path or "")
    return [(claim.path or "").rpartition("/")[2]] if is_one_new_file else []


def _arranged(own: list[Step], proved: Proved) -> list[Step]:
    def flagged(step: Step) -> Step:
        is_generated = step.action != "delete" and step.path in proved.generated
        return step.but(generated=is_generated, routine=bool(CHANGELOG.search(step.path or "")))

    return sorted(map(flagged, own), key=editing_order)


def is_obvious(step: Step) -> bool:
    """Anyone keeps a module's test in step with it, and knows where dependencies are listed."""
    path = step.path or ""
    return bool((step.action == "modify" and TEST.search(path)) or LOCK_FILE.search(path) or MANIFEST.search(path))


def _news(own: list[Step]) -> float:
    """Anyone finds the one file that they came to change."""
    missable = [step for step in own if not is_obvious(step) or is_unlikely_test(step, own)]
    return FILE_NEWS * (max(0, len(missable) - 1) + sum(step.registers for step in own))


def is_unlikely_test(step: Step, own: Sequence[Step]) -> bool:
    """One particular test that is named after none of the other files, such as a snapshot of them all."""
    if not TEST.search(path := step.path or "") or is_open(path) or len(own) > MIN_WITNESSES:
        return False
    others = (basename(one.path or "").partition(".")[0] for one in own if one is not step)
    return not any(is_open(name) or letters(name) in letters(path) for name in others)


def editing_order(step: Step) -> tuple[object, ...]:
    path = step.path or ""
    is_prose, is_test = bool(PROSE.search(path)), bool(TEST.search(path))
    return (
        step.generated,
        step.routine,
        is_prose,
        step.action == "modify",
        is_test,
        not step.registers,
        path.count("/"),
        path,
    )


KIND = ClaimKind(
    "file",
    [
        Form("Regenerate {path} with {made_with:command}", generated=True),
        Form("Regenerate {path}", generated=True),
        Form("Create every one of {path}", action="add", every=True),
        Form("Edit every one of {path}", action="modify", every=True),
        Form("Create {path}", action="add"),
        Form("Register it in {path}", action="modify", registers=True),
        Form("Edit {path}", action="modify"),
        Form("Delete {path}", action="delete"),
    ],
    records,
    claims,
    key,
    made_by=lambda claim, case: bool(touched(claim, case)) if case.files else None,
    risk=lambda claim: risk_of_file(claim.path or "", claim.action),
    wording=_wording,
    arranged=_arranged,
    news=_news,
)
