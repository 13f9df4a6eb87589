"""`file` claims: the case added, changed or deleted a path."""

from collections.abc import Sequence

from wellworn.mining.claims.kind import ClaimKind, Proved
from wellworn.mining.claims.layout import lay_out
from wellworn.mining.thresholds import FILE_NEWS
from wellworn.model.case import Case
from wellworn.model.claim import NAMED_PLACEHOLDER, Claim, Step
from wellworn.model.file_roles import CHANGELOG, DOCUMENT, LOCK_FILE, MANIFEST, PROSE, TEST
from wellworn.model.shapes import PLACEHOLDER, matcher
from wellworn.model.templates import SLOT
from wellworn.safety.risk import risk_of_file
from wellworn.text.forms import Form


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
    missable = sum(not is_obvious(step) for step in own)
    return FILE_NEWS * (max(0, missable - 1) + any(step.registers or _is_a_page(step, own) for step in own))


def _is_a_page(step: Step, own: list[Step]) -> bool:
    """Nothing fails when a manual is left behind, so it is the step most often missed."""
    return len(own) > 1 and bool(DOCUMENT.search(step.path or "")) and not step.routine


def editing_order(step: Step) -> tuple[object, ...]:
    path = step.path or ""
    is_prose, is_test = bool(PROSE.search(path)), bool(TEST.search(path))
    role = (step.generated, step.routine, is_prose, step.action == "modify", is_test, not step.registers)
    return *role, path.count("/"), path.replace("down.", "up~.")  # A migration comes before its undoing.


KIND = ClaimKind(
    "file",
    [
        Form("Regenerate {path} with {made_with:command}", generated=True),
        Form("Regenerate {path}", generated=True),
        Form("Create every one of {path}", action="add", every=True),
        Form("Edit every one of {path}", action="modify", every=True),
        Form("Add {path} as a git submodule", action="add", submodule=True),
        Form("Create {path}", action="add"),
        Form("Update {path}, partly with {made_with:command}", action="modify"),
        Form("Register it in {path}", action="modify", registers=True),
        Form("List it in {path}", action="modify", lists=True),
        Form("Document it in {path}", action="modify", documents=True),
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
