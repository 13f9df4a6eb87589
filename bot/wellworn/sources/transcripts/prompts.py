"""What a prompt is to the task before it: a new task, more of the same, or a verdict on it.

A follow-up that is taken for a new task only splits one witness in two cases, so the rules lean that way.
"""

import re
from enum import Enum, auto

LONGEST_REPLY = 400


class Intent(Enum):
    NEW_TASK = auto()
    GO_ON = auto()
    """It says nothing of its own, like "yes" or "keep going"."""
    MORE = auto()
    """It adds to the task, or asks about it."""
    WRAP_UP = auto()
    APPROVAL = auto()
    CORRECTION = auto()
    COMPLAINT = auto()
    """The work is not right yet."""
    REJECTION = auto()
    """The work is not wanted."""


def _starting(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{words})(?![a-z'-])")


COURTESY = re.compile(
    r"(?>(?:ok(?:ay)?|alright|please|pls|so|hm+|sorry|now|then|just|let'?s|(?:can|could|would) (?:you|we)"
    r"|go ahead and)\b[\s,.!:]*)*+"
)
ASSENT = re.compile(r"(?:y|yes|yeah|yep|yup|sure|agreed|sounds good|好的?|是的?|はい)(?![a-z])[\s,.!，。]*")
PRAISE = re.compile(
    r"(?>(?:lgtm|looks (?:good|great|right)(?: to me)?|(?:that|it|this) work(?:s|ed)|works|perfect|great|nice|awesome"
    r"|excellent|thanks?(?: you)?|thx|(?:good|great|nice) (?:job|work)|well done|ship it|approved|谢谢|完美|ありがとう)"
    r"(?: now| a lot)?(?:$|[ ]*[\n,.!:;，。！—-]+\s*))++"
)
GO_ON = _starting(
    r"go (?:ahead|on|for it)|go$|do (?:it|that|this|both|so|\d)|continue|proceed|keep going|carry on|resume|next$"
    r"|no\W*$|try again|retry|make it so"
    r"|implement (?:it|that|this|the plan)\W*$|(?:option )?(?:\d{1,2}|[a-d])\W*$|继续|続けて"
)
WRAP_UP = _starting(
    r"(?:git )?(?:commit|push)|stage|amend|merge it|(?:open|create|make|raise|submit) (?:an? |the )?(?:draft )?"
    r"(?:pr|pull request|commit)|(?:re-?)?run (?:it|them|(?:all )?(?:the )?(?:tests?|lint(?:ers?)?|checks))|提交"
    r"|(?:do|make) (?:\w+ ){0,2}commits?"
)
REJECTION = _starting(
    r"(?:revert|undo|roll back|discard) (?:it|that|this|these|those|your|all|everything|the last|the changes?)"
    r"|(?:undo|revert|never ?mind|forget it)\W*$|start over|撤销"
)
COMPLAINT = _starting(
    r"(?:(?:no|nope)\W+)?(?:it'?s |it is |it |that'?s |that |this (?:is )?|(?:the )?tests? (?:are )?)?(?:not working"
    r"|still (?:fail\w*|broken|not|doesn'?t|does not|crash\w*|wrong|the same)|(?:does|did)(?:n'?t| not) work)"
    r"|(?:you|that|this) broke|还是不行"
)
CORRECTION = _starting(
    r"(?:no|nope|wait|stop|wrong)(?= ?[,.!:;—-]+ ?\w| (?:use|run|don|do|it|that|i|we|you)\b)|don'?t|do not"
    r"|(?:never|always)(?![^?]*\?)|instead|actually|stop \w+ing|not (?:like )?that"
    r"|(?:that'?s|th(?:at|is) is) (?:not|wrong)|i (?:said|meant|told you|asked)"
    r"|you (?:should|shouldn'?t|forgot|missed|must|need to|have to)"
    r"|we (?:don'?t|never|always|use)|(?:不对|不要|不是|别|いいえ|違う).*"
)
CONTRAST = re.compile(r"\binstead\b|\brather than\b|, not\b|, never\b|而不是")
ORDER = _starting(
    "add|audit|build|bump|create|debug|deploy|document|explain|find|fix|implement|investigate|migrate|refactor|release"
    "|remove|rename|review|update|upgrade|write"
)
REFERS_BACK = _starting(
    r"also|and|but|what about|how about|why (?:did|didn'?t) you|did you|it|that|it'?s|that'?s|those|they"
    r"|(?:\w+ ){1,2}(?:it|that|this|them|those|these|again|both)(?: (?:all|too|again|now|please|then))?\W*$"
)
QUOTED = re.compile(r'```.*?(?:```|$)|`[^`\n]*`|"[^"]{12,}"|“[^”]{12,}”|https?://\S*[^\s?]', re.DOTALL)
SENTENCE = re.compile(r"(?>[^\n.?!？]|[.?!]++(?!\s|$))++[.?!？]*")
MOST_SENTENCES = 3
QUESTION = re.compile(
    r"[?？]\W*$|\bdo you think\b|^(?:(?:no|wait|but|and|or|also|actually|question|q)\W+)*"
    r"(?:why|what|how|which|does|did|is|are|should|shouldn'?t|isn'?t|will|would"
    r"|do (?:you|we|i|they)|don'?t (?:you|we))\b"
)
SOOTHING = _starting(
    r"never ?mind|don'?t (?:worry|know)|no\W+(?:problem|worries|thanks|(?:it|that|this)(?:'?s| is) (?:fine|ok))"
    r"|wait\W+(?:i|some\w+)|actually\W+i"
)
OBJECTION = re.compile(
    r"(?:^|[,;:] | - |\b(?:and|but|please) |^also )(?:don'?t|do not|never(?! \w+ed\b)|stop \w+ing)"
    r"(?! (?:worry|know|see|mind|have|think|understand|remember|work|seem)\b) \w"
    r"|^(?:always|(?:it|this|that|they|these|those) should|(?:we|you|u) should(?: be \w+ing| use| always| have))\b"
    r"|\b(?:should(?:n'?t| not| never)|must(?:n'?t| not| never)|can'?t just|not supposed to|no need (?:to|for))\b"
    r"|\b(?:we|i) (?:don'?t|do not) (?:need|want|care|like|use|think (?:we|you|that'?s|this is))\b"
    r"|\b(?:you|u)(?:'ve)? (?:forgot|missed|didn'?t|did not|haven'?t|keep \w+ing|were supposed|don'?t (?:need|have))\b"
    r"|\bi (?:meant|told (?:you|u)|asked (?:you|for)|was talking about)\b|^i (?:also )?mean\b"
    r"|\b(?:that'?s|th(?:at|is) is) not (?:what|how|where|right|correct|the|an?)\b"
    r"|\b(?:is|are|that'?s|it'?s) (?:wrong|incorrect|unnecessary|redundant|overkill|not (?:needed|necessary))\b"
    r"|^(?:there'?s|there (?:is|are)|we) already\b"
)
REQUEST = _starting("(?:can|could) (?:you|we)")
STANDING_ORDER = re.compile(r"\b(?:agents|claude|gemini)\.md\b.*\b(?:always|never|must|don'?t|do not|no)\b")
DIRECTION = re.compile(
    r"^(?:use|keep|leave|put|move|drop|remove|rename|make|run|skip|only|call)\b|\b(?:first|should|needs? to)\b"
)
ONE_WORD = re.compile(r"[a-z]{1,20}\W*")


def intent_of(prompt: str) -> Intent:
    said = prompt[: 2 * LONGEST_REPLY].strip().lower().replace("’", "'")
    rest = _after(COURTESY, said)
    agreed = bool(ASSENT.match(rest))
    rest = _after(COURTESY, _after(ASSENT, rest))
    if PRAISE.match(rest):
        # "Thanks, now add a parser" also starts a task. `approves` tells of its first half.
        intent = intent_of(following) if (following := _after(PRAISE, rest)) else Intent.GO_ON
        return Intent.APPROVAL if intent in (Intent.GO_ON, Intent.WRAP_UP) else intent
    is_short = len(said) <= LONGEST_REPLY
    if REJECTION.match(rest):
        return Intent.REJECTION
    if COMPLAINT.match(rest):
        return Intent.COMPLAINT
    if CORRECTION.match(rest) or _contrasts(rest):
        return Intent.CORRECTION
    if is_short and WRAP_UP.match(rest):
        return Intent.WRAP_UP
    if not rest or (len(rest) <= 30 and GO_ON.match(rest)):
        return Intent.GO_ON
    follows = agreed or said.startswith(("sorry", "oops")) or GO_ON.match(rest) or REFERS_BACK.match(rest)
    return Intent.MORE if follows or (ONE_WORD.fullmatch(rest) and not ORDER.match(rest)) else Intent.NEW_TASK


def approves(prompt: str) -> bool:
    """Whether it opens with praise that it does not take back."""
    rest = _after(COURTESY, _after(ASSENT, _after(COURTESY, prompt[:LONGEST_REPLY].strip().lower())))
    return bool(PRAISE.match(rest)) and not _after(PRAISE, rest).startswith(("but", "however", "except"))


def corrects(prompt: str) -> bool:
    """Whether it says that the work should be done another way. It may start a new task all the same."""
    if len(prompt) > LONGEST_REPLY and intent_of(prompt) is not Intent.CORRECTION:
        return False
    statements = _statements(prompt)
    if not any(statements):
        return False
    first = statements[0]
    if ORDER.match(first) or (REQUEST.match(prompt.lower()) and not _contrasts(first)):
        # What a new request rules out is a part of that request.
        return bool(STANDING_ORDER.search(first))
    return bool(CORRECTION.match(first)) or any(OBJECTION.search(one) or _contrasts(one) for one in statements)


def redirects(prompt: str) -> bool:
    """Whether the words with which a person refused a tool call say what to do. They may only ask or inform."""
    return corrects(prompt) or any(DIRECTION.search(one) for one in _statements(prompt)[:1])


def _statements(prompt: str) -> list[str]:
    """Its first sentences, without what they quote. A question or a mere courtesy is left empty."""
    said = QUOTED.sub("x", prompt[: 2 * LONGEST_REPLY].strip().lower().replace("’", "'"))
    sentences = [_after(COURTESY, one.strip()) for one in SENTENCE.findall(said) if one.strip()][:MOST_SENTENCES]
    return ["" if QUESTION.search(one) or SOOTHING.match(one) else one for one in sentences]


def _contrasts(said: str) -> bool:
    """Like "pnpm, not npm". "Add an exporter for csv, not xml" is a task."""
    return len(said) <= LONGEST_REPLY // 2 and "?" not in said and bool(CONTRAST.search(said)) and not ORDER.match(said)


def _after(opening: re.Pattern[str], said: str) -> str:
    return said[found.end() :] if (found := opening.match(said)) else said
