"""`line` claims: the case added or removed a line. Each line takes the most exact form that enough cases share."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wellworn.cases.diffs import FileDiff, parse_diff
from wellworn.mining.claims import file as file_claims
from wellworn.mining.claims.kind import ClaimKind, Reading
from wellworn.mining.claims.layout import Place, lay_out
from wellworn.mining.claims.line_choice import chosen_lines
from wellworn.mining.claims.line_declarations import head_of
from wellworn.mining.claims.line_forms import (
    OPEN_VALUE,
    Forms,
    changelog_form,
    key_of,
    local_names,
    says_something,
    unwrapped,
    without_comments,
)
from wellworn.mining.claims.line_names import aliases_of, own_words_of
from wellworn.mining.thresholds import quorum
from wellworn.model.case import Action, Case
from wellworn.model.claim import Claim, Step
from wellworn.model.file_roles import CHANGELOG, MANIFEST, has_generated_name
from wellworn.safety.risk import AUTOMATION, AUTOMATION_FILE, risk_of_file, risk_of_text
from wellworn.text.forms import Form

MAX_LINES_PER_FILE = 400
INSTALL_HOOK = re.compile(r'"(?:(?:pre|post)install|prepare)" ?:')
ONE_WORD = re.compile(r"\W*([A-Za-z][a-z]*[(\[]|[A-Z]+[(\[])\W*")
DEPENDENCY = re.compile(r"(?!\W*version\b)\S+(?:\s[^\w<]*+(?:[\w./-]+[^\w<]+)?)?v?(?:<version>|\d)")
REMARK = re.compile(r'(?s:""".{0,2000}?""")|(?:#|//|/\*|<!--).*')


class Line(NamedTuple):
    action: Action
    place: Place
    forms: dict[str, str]
    """Text by key, most exact first."""
    covers: range
    """Which of the file's changed lines it is. Several, for a wrapped statement."""


def records(case: Case) -> bool:
    return case.diff is not None


def claims(cases: Sequence[Case]) -> list[list[Claim]]:
    needed = quorum(len(cases))
    layouts = lay_out(cases)
    players = Counter(key for places in layouts for key in {place.key for place in places.values()})
    has_named_paths = any(place.values.keys() & {"name", "locale"} for places in layouts for place in places.values())
    lines = []
    all_aliases = aliases_of(cases) if has_named_paths else [None] * len(cases)
    for case, places, own_words, aliases in zip(cases, layouts, own_words_of(cases), all_aliases, strict=True):
        at = {file.was or file.path: place for file, place in places.items()}
        names = {value: name for place in places.values() for name, value in place.values.items()}
        names = names if has_named_paths else dict.fromkeys(own_words, "name")
        files = [file for file in parse_diff(case.diff or "") if file.path in at and _may_teach(file)]
        # In a file that few cases touch no line can be proved, and the file's own claim is held for that.
        shared = [file for file in files if players[at[file.path].key] >= needed]
        lines.append([line for file in shared for line in _lines(file, at[file.path], names, aliases)])

    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for found in lines:
        for key, text in {key: text for line in found for key, text in line.forms.items()}.items():
            spellings[key][text] += 1
    enough = {key for key, texts in spellings.items() if texts.total() >= needed}
    return [list(_claims_of(found, enough, spellings)) for found in lines]


def _may_teach(file: FileDiff) -> bool:
    is_small = len(file.added) + len(file.removed) <= MAX_LINES_PER_FILE
    return file.action != "delete" and is_small and not has_generated_name(file.path)


def _lines(file: FileDiff, place: Place, names: dict[str, str], aliases: list[str] | None) -> Iterator[Line]:
    forms = Forms(names, local_names(file.added, file.removed + file.context), aliases)
    added, removed = without_comments(file.path, file.added), without_comments(file.path, file.removed)
    is_changelog = CHANGELOG.search(file.path)
    moved = set(map(key_of, added)) & set(map(key_of, removed)) if added and removed else set()
    sides: tuple[tuple[Action, list[str]], ...] = (("delete", removed), ("add", added))
    for action, texts in sides:
        single = [(range(index, index + 1), text) for index, text in enumerate(texts)]
        for covers, text in (*single, *unwrapped(texts)):
            if moved and key_of(text) in moved:
                continue
            keyed: dict[str, str] = {}
            own = [*forms.of(text), *filter(None, [is_changelog and changelog_form(text)])]
            for form in filter(says_something, own):
                keyed.setdefault(f"{action} {place.key} {key_of(form)}", form)
            if keyed:
                yield Line(action, place, keyed, covers)


def _claims_of(lines: list[Line], enough: set[str], spellings: dict[str, Counter[str]]) -> Iterator[Claim]:
    chosen = [(line, next((key for key in line.forms if key in enough), None)) for line in lines]
    reproduced = {
        (line.action, line.place.key, line.covers[0]) for line, key in chosen if key and len(line.covers) == 1
    }
    replaced = {key.replace("add", "delete", 1) for line, key in chosen if key and line.action == "add"}
    for line, key in chosen:
        if len(line.covers) > 1:
            if not key or any((line.action, line.place.key, index) in reproduced for index in line.covers):
                continue
        elif key in replaced or (key is None and line.place.values and line.place.action == "add"):
            continue  # The old value of a line that is set anew, or the ordinary content of a new file.
        key = key or next(iter(line.forms))
        usual = min(spellings[key].items(), key=lambda spelling: (-spelling[1], spelling[0]))[0]
        yield Claim(kind="line", action=line.action, path=line.place.path, text=usual, key=key)
        if line.place.action == "add" and (head := head_of(usual)):
            yield Claim(kind="line", action="add", path=line.place.path, text=head, key=key.removesuffix(" {"))


def _risk(claim: Claim) -> str | None:
    path, text = claim.path or "", " ".join((claim.text or "").split())
    if AUTOMATION_FILE.search(path) or INSTALL_HOOK.search(text):
        return AUTOMATION
    return risk_of_file(path, claim.action) or (risk_of_text(text) if claim.action != "delete" else None)


def _dictating(claim: Claim, reading: Reading) -> str:
    text = reading.text
    if reading.is_under_edit:
        # That file may hold the same line as ordinary context. A comment that dictates it is a source.
        text = "" if claim.action == "delete" else "\n".join(REMARK.findall(text))
    # A line of one plain word, such as `EXPORTERS["<name>"] = "<name>"`, is told from prose by its punctuation.
    one_word = ONE_WORD.fullmatch(OPEN_VALUE.sub("", claim.text or ""))
    return "" if one_word and one_word[1] not in text else text


def _is_obvious(step: Step) -> bool:
    """Anyone can bump a dependency. What else a manifest must say, such as the project's own version, is news."""
    return bool(DEPENDENCY.match(step.text or "")) if MANIFEST.search(step.path or "") else file_claims.is_obvious(step)


KIND = ClaimKind(
    "line",
    [Form("In {path}, write {text}", action="add"), Form("In {path}, remove {text}", action="delete")],
    records,
    claims,
    key=lambda claim: f"{file_claims.key(claim)} {key_of(claim.text or '')}",
    made_by=lambda claim, case: None,  # History is stored without its diffs, so the file's own step speaks for it.
    risk=_risk,
    wording=lambda claim: OPEN_VALUE.split(claim.text or ""),
    dictating=_dictating,
    arranged=chosen_lines,
    news=lambda own: sum(not _is_obvious(step) for step in own),
)
