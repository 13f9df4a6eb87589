"""`correction` claims: a person said "do X, not Y".

People word one correction in many ways. Phrases are the same claim when most of what each says is a core that
they all have, and only the words that they all used are published.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

from wellworn.mining.claims.correction_phrases import Phrase, phrases
from wellworn.mining.claims.kind import ClaimKind
from wellworn.mining.thresholds import CONTRAST_SHARE, LONE_SHARE
from wellworn.model.case import Case
from wellworn.model.claim import Claim, Step
from wellworn.safety.risk import CHECK_OFF, risk_of_action
from wellworn.text.forms import Form
from wellworn.text.shared_words import GAP, shared_words
from wellworn.text.words import CORRECTION_FILLER, QUALIFIERS, stem

Terms = frozenset[str]

MOST_PER_CASE = 12
MOST_COMPARED = 40
A_CHECK = re.compile(
    r"\b(?:run|running|wait\w{0,3} for) (?:\w{1,20} ){0,3}(?:tests?|checks?|lint\w{0,3}|hooks?|ci|pytest)\b", re.I
)


def records(case: Case) -> bool:
    return bool(case.corrections) or case.origin == "session"


def claims(cases: Sequence[Case]) -> list[list[Claim]]:
    said = [[phrase for text in case.corrections for phrase in phrases(text)][:MOST_PER_CASE] for case in cases]
    speakers: dict[Phrase, set[int]] = defaultdict(set)
    for number, own in enumerate(said):
        for phrase in own:
            speakers[phrase].add(number)
    by_phrase: dict[Phrase, Claim | None] = {}
    for core, alike in _groups(speakers).items():
        by_phrase |= dict.fromkeys(alike, _claim(core, alike))
    return [list(dict.fromkeys(claim for phrase in own if (claim := by_phrase[phrase]))) for own in said]


def _groups(speakers: Mapping[Phrase, set[int]]) -> dict[Terms, list[Phrase]]:
    """The cores that most cases share take their phrases first. A phrase that none takes stands alone."""
    members = {core: [phrase for phrase in speakers if _says(phrase, core)] for core in _cores(speakers)}

    def strength(core: Terms) -> tuple[int, int, list[str]]:
        return len({case for phrase in members[core] for case in speakers[phrase]}), len(core), sorted(core)

    chosen = {phrase: phrase.terms for phrase in speakers}
    for core in sorted(members, key=strength):
        chosen |= dict.fromkeys(members[core], core)
    groups = defaultdict(list)
    for phrase, core in chosen.items():
        groups[core].append(phrase)
    return groups


def _cores(speakers: Mapping[Phrase, set[int]]) -> set[Terms]:
    counts = Counter(term for phrase, cases in speakers.items() for term in phrase.terms for _ in cases)
    repeated = {frozenset(term for term in phrase.terms if counts[term] > 1) for phrase in speakers}
    likeliest = sorted(repeated, key=lambda terms: (-sum(map(counts.__getitem__, terms)), sorted(terms)))[
        :MOST_COMPARED
    ]
    return {*likeliest, *(first & second for first, second in combinations(likeliest, 2))} - {frozenset()}


def _says(phrase: Phrase, core: Terms) -> bool:
    if not core <= phrase.terms or any(term[1:] in QUALIFIERS for term in phrase.terms - core):
        return False
    want, avoid = ({term[1:] for term in core if term[0] == sign} for sign in "+-")
    is_contrast = bool(want and avoid) and want != avoid
    if phrase.want and phrase.avoid and not is_contrast:
        return False
    return len(core) >= (CONTRAST_SHARE if is_contrast else LONE_SHARE) * len(phrase.terms)


def _claim(core: Terms, alike: Sequence[Phrase]) -> Claim | None:
    """None if the words that they share no longer say the core, as when each has them in another order."""
    want, avoid = _wording([phrase.want for phrase in alike]), _wording([phrase.avoid for phrase in alike])
    if not core <= Phrase(tuple(want), tuple(avoid)).terms:
        return None
    return Claim(
        kind="correction", text=" ".join(want) or None, trigger=" ".join(avoid) or None, key=" ".join(sorted(core))
    )


def _wording(sides: Sequence[Sequence[str]]) -> list[str]:
    words = [word for word in shared_words(sides, same=stem) if word != GAP]
    while len(words) > 1 and words[-1].lower() in CORRECTION_FILLER:
        words.pop()
    return words


def rules_out(command: str, steps: Sequence[Step]) -> bool:
    """Whether a correction among these steps says not to run the command."""
    words = set(command.lower().split())
    corrections = [step for step in KIND.of(steps) if step.trigger]
    avoided = (set((step.trigger or "").lower().replace("`", "").split()) - {"use", "run"} for step in corrections)
    wanted = {word for step in corrections for word in (step.text or "").lower().replace("`", "").split()}
    return any(avoid and avoid <= words and not (wanted - avoid) & words for avoid in avoided)


def _key(claim: Claim) -> str:
    said = phrases(text := " instead of ".join(filter(None, (claim.text, claim.trigger))))
    return " ".join(sorted(said[0].terms)) if len(said) == 1 else " ".join(text.lower().split())


def _risk(claim: Claim) -> str | None:
    skips_a_check = A_CHECK.search(claim.trigger or "") and not A_CHECK.search(claim.text or "")
    return CHECK_OFF if skips_a_check else risk_of_action(claim.text or "")


KIND = ClaimKind(
    "correction",
    [
        Form("Avoid: {trigger:prose}. Instead: {text:prose}"),
        Form("Avoid: {trigger:prose}"),
        Form("If users will notice the change, {text:prose}", if_noticed=True),
        Form("Remember: {text:prose}"),
    ],
    records,
    claims,
    _key,
    risk=_risk,
    can_be_reworded=False,
    is_note=True,
)
