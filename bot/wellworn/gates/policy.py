"""Whether a project refuses work that AI wrote. Asking for disclosure, review or care is no refusal."""

import re
from collections.abc import Sequence

from wellworn.gates.passages import Passage
from wellworn.text.sentences import CHECKBOX, sentences

AI = r"(?:(?:generative )?(?-i:AI)|gen-?ai|llms?|large language models?)"
WORK = r"(?:contributions?|pull requests?|merge requests?|prs?|patch(?:es)?|code|content|changes|submissions?|work)"
MADE = r"(?:generated|written|created|produced|authored|assisted|made)"
LIST = r"(?:[\w-]+(?:,|,? or|,? and) ){0,4}"
AI_WORK = (
    rf"(?:{AI}(?:(?:/| or | and ){AI})?[- ](?:{LIST}{MADE} )?{LIST}{WORK}"
    r"(?! (?:review|comment|descri|title|summar))"
    rf"|{WORK}(?: [\w,-]+){{0,5}} {MADE}(?: [\w,-]+){{0,3}} (?:by|with|using)(?: [\w,-]+){{0,4}} {AI})"
)
AI_USE = rf"(?:the )?(?:use of|using) {AI}(?: (?:tools?|assistants?|agents?))?"
HERE = r"(?: (?:in|for|on|to|when) (?:this (?:project|repo\w*)|contribut\w+|writ\w+ code))?"
BANNED = (
    r"(?:(?:is|are|will be) (?:\w+ly )?(?:forbidden|prohibited|banned|rejected)"
    r"|(?:is|are|will) (?:not|never) (?:be )?(?:allowed|accepted|permitted|welcome|merged))"
)
NOT = r"(?:(?:do|does|will|can|must|may) ?not|don't|doesn't|won't|can't|never|no longer)"
ORDER = rf"(?:^|: |\bplease |\byou ){NOT}"
ANY_OF_IT = rf"{LIST}(?:{AI_WORK}\b|{AI_USE}{HERE}\W*$)"
REFUSES = re.compile(
    rf"\b(?:we|i|project|repo\w*|maintainers?|team)(?: \w+ly)? {NOT} (?:accept|allow|permit|merge) (?:any )?{ANY_OF_IT}"
    rf"|{ORDER} (?:submit|send|open|contribute) (?:any )?{ANY_OF_IT}"
    rf"|\b{WORK} (?:must|may) not (?:include|contain) (?:any )?{ANY_OF_IT}"
    rf"|\b(?:forbidden|prohibited) to (?:submit|contribute) (?:[\w-]+ ){{0,3}}{AI_WORK}\b"
    rf"|\b(?:we|i|project|policy is to) (?:will )?(?:forbid|prohibit|ban|decline|reject)s? (?:any |all )?{ANY_OF_IT}"
    rf"|\b(?:{AI_WORK}(?: tools?)?|{AI_USE}){HERE} {BANNED}\b(?! to\b)"
    rf"|{ORDER} use {AI}(?: tools?)?{HERE}\W*$"
    rf"|^(?:absolutely |strictly )?no (?:{AI} use|{AI}[- ]{MADE} {WORK}|{AI} contributions)"
    r"(?: (?:allowed|accepted))?\W*$"
    rf"|(?<!not )(?<!n't )\b(?:ha(?:ve|s)|follows?|enforces?) an? (?:\w+ )?no[- ]{AI} policy\b",
    re.IGNORECASE,
)
IN_PART = re.compile(
    r"\b(?:without|unless|until|before|lazy|except|if|only|but|mostly|entirely|primarily|fully|purely|solely|wholly|completely|largely"
    r"|exclusively|substantial\w*|predominantly|raw|blindly|bulk|mass|slop|spam|vibe|autonomous\w*|low[- ]\w+"
    r"|un(?:review|verifi|test|edit|supervis|disclos|check)ed|disclos\w+|underst(?:and|ood)\w*"
    r"|(?:that|which) (?:you|ha\w+ not|do\w* not|is not|are not)|you (?:ha|do|can)\w*(?:n't| not)"
    r"|explain|good first issues?|translations?|security"
    r"|(?:in|for|as) (?:\w+ )?(?:issues|comments|discussions|descriptions))\b",
    re.IGNORECASE,
)
ALLOWS = re.compile(
    rf"\b(?:you (?:may|can|are (?:free|welcome) to)|feel free to|we encourage you to) use {AI}\b"
    rf"|(?<!not )(?<!n't )\b(?:welcomes?|allows?|accepts?) (?:{AI_WORK}|{AI_USE})\b"
    rf"|(?<!no )\b(?:{AI_WORK}|{AI_USE}) (?:is|are) (?:very |also |\w+ly )?"
    r"(?:allowed|welcome|permitted|accepted|fine)\b",
    re.IGNORECASE,
)
NAMES_AI = re.compile(rf"\b{AI}\b", re.IGNORECASE)


def refusing_ai(files: Sequence[Passage]) -> Passage | None:
    """The first sentence that refuses it outright, unless another allows it. A box to tick only discloses."""
    said = [
        Passage(file.path, line, " ".join(re.sub(r"[*_]", "", sentence).replace("’", "'").split()))
        for file in files
        if NAMES_AI.search(file.text)
        for line, sentence in sentences(file.text)
        if NAMES_AI.search(sentence) and not CHECKBOX.match(sentence)
    ]
    if any(ALLOWS.search(one.text) and not REFUSES.search(one.text) for one in said):
        return None
    return next((one for one in said if REFUSES.search(one.text) and not IN_PART.search(one.text)), None)
