"""What a person wants done: something made, mended, removed or changed, or only an answer."""

import re
from enum import StrEnum
from typing import NamedTuple

from wellworn.text.subjects import verb_of
from wellworn.text.words import WORD, root

MAX_CHARACTERS = 600
"""People say what they want first. What follows is detail."""


class Aim(StrEnum):
    MAKE = "make"
    """An order to create something: "write a lexer"."""
    GAIN = "gain"
    """Something that the product cannot do yet: "people should be able to…", "send alerts by SMS"."""
    FIX = "fix"
    REMOVE = "remove"
    CHANGE = "change"
    LEARN = "learn"
    """A question or an investigation, which changes nothing."""
    REPORT = "report"
    """A statement of how things are, which is most often a complaint."""


class Request(NamedTuple):
    aim: Aim
    verb: str = ""
    """The root of the verb that gives the order, if one does."""
    thing: tuple[str, ...] = ()
    """The words for what is to be made, mended or removed, without where or why."""


NEW = (Aim.MAKE, Aim.GAIN)
VERBS = {
    root(verb): aim
    for aim, verbs in {
        Aim.MAKE: "add author build contribute create define develop draft give implement introduce new "
        "offer provide register scaffold ship write",
        Aim.GAIN: "accept alert allow bring catch connect deliver detect display emit enable expose export extend "
        "fetch filter flag forbid forward generate get handle highlight hook import include integrate let localise "
        "localize make notify parse persist plug port post publish push put recognise recognize record save send set "
        "show start store support sync teach track translate warn wire",
        Aim.FIX: "avoid correct fix mend patch prevent repair resolve solve stop",
        Aim.REMOVE: "delete drop remove retire rid",
        Aim.CHANGE: "adjust alter bump change clean cut deprecate document improve increase move optimise optimize "
        "phase reduce refactor refresh rename replace revert rewrite simplify speed split sunset tidy tweak update "
        "upgrade",
        Aim.LEARN: "analyse analyze assess audit benchmark bisect clarify compare debug describe diagnose estimate "
        "evaluate examine explain explore find inspect investigate know learn list locate measure profile read "
        "reproduce research review study summarise summarize tell trace troubleshoot understand verify wonder",
    }.items()
    for verb in verbs.split()
}
CLAUSE_BREAK = re.compile(r"[,;:.?!]\s+(?:(?:and|so|but|then)\s+)?|\s+(?:[-–—]+|and then)\s+|\n")
COURTESY = re.compile(
    r"(?:(?:please|pls|hi|hey|ok|okay|now|also|just|maybe|kindly|let's|lets|go ahead and|help(?: me| us)?(?: to)?"
    r"|(?:can|could|would|will|shall|should) (?:you|we|someone|somebody)(?: mind)?|(?:it's |it is )?time to|try to"
    r"|(?:(?:i|we)(?:'d| would)? )?(?:want|need|like|love|have|plan)(?: you)? to|(?:we|you) (?:should|must|ought to)"
    r"|(?:i'm|i am|we're|we are) (?:trying|going|looking) to|(?:is it|would it be) possible to|how about|what about"
    r"|how (?:to|(?:do|can|would|should) (?:i|we|you|one))|what (?:does it take|are the steps) to|why not"
    r"|any chance (?:of|to|you could|we could))\W+)+",
    re.I,
)
QUESTION = re.compile(
    r"(?:(?:in|at|on|for|from|by|under|since) )?(?:why|how|what|which|who|whose|where)\b"
    r"|(?:when )?(?:is|are|was|were|does|did|do(?! not)|has|can|could|will|would|should)(?:n't)? "
    r"|(?:look|dig) (?:into|at|for|through)|take a look|(?:work|figure) out|track down|(?:show|walk|point) (?:me|us)"
    r"|(?:check|see) (?:if|whether|that|why|how|what)|give (?:me|us) an? (?:overview|summary|list)|any idea",
    re.I,
)
WISH = re.compile(
    r"(?<!\bno )(?<!n't )(?<!not )\b(?:wants?|needs?|wish|should|ought to|must"
    r"|would (?:like|love|be (?:nice|great|good|useful|handy|helpful))"
    r"|ask(?:s|ed|ing)? for|requested|lacks?|(?:has|have|there is|there's) no)\b"
    r"|(?:n't|\bnot) (?:yet )?support(?:ed)?\b|'d (?:like|love)\b",
    re.I,
)
FAULT = re.compile(
    r"\b(?:bugs?|broken|breaks|crash\w*|hangs?|leaks?|panics?|wrong\w*|incorrect\w*|regress\w*|flaky|slow\w*|typos?"
    r"|false (?:positive|negative)s?|no longer)\b",
    re.I,
)
LABEL = re.compile(r"^(?:\[[^\]]*\]\s*)+|^(\w+)\([^)]*\)!?: |^\W+")
FIRST_WORD = re.compile(r"(?:get (?=rid))?([a-z]+)(?: (?:of|up|out|together))?(?![\w/.=(-])", re.I)
ABILITY = re.compile(r" (?:\w+ )?(?:support|ability|possibility)(?: (?:for|of|to))?\b", re.I)
END_OF_THING = re.compile(
    r" (?:about|after|and|at|because|before|but|by|called|for|from|if|in|inside|into|like|named|of|on|over|so|that"
    r"|through|to|via|when|where|which|while|with|without)\b.*|[(,;].*",
    re.I | re.S,
)


def request_of(task: str) -> Request:
    """The first clause that gives an order or asks a question decides. With none, a fault or a wish does."""
    text = task[:MAX_CHARACTERS].replace("’", "'").strip()
    clauses = [clause.strip() for clause in CLAUSE_BREAK.split(LABEL.sub(r"\1: ", text, count=1))]
    if order := next(filter(None, map(_order, clauses)), None):
        return order
    if FAULT.search(text):
        return Request(Aim.FIX)
    return next(filter(None, map(_wish, clauses)), Request(Aim.REPORT))


def _order(clause: str) -> Request | None:
    courtesy = COURTESY.match(clause)
    rest = clause[courtesy.end() :] if courtesy else clause
    if QUESTION.match(rest):
        return Request(Aim.LEARN)
    first = FIRST_WORD.match(rest)
    # "Loading the file takes long" is no order.
    if not first or (first[1].lower().endswith("ing") and first[1].lower() != "bring" and not courtesy):
        return None
    verb, rest = root(first[1]), rest[first.end() :]
    if ability := ABILITY.match(rest):
        return Request(Aim.GAIN, verb, _thing(rest[ability.end() :])) if VERBS.get(verb) in NEW else None
    aim = VERBS.get(verb) or (Aim.CHANGE if verb_of(first[1]) else None)
    return Request(aim, verb, _thing(rest)) if aim else None


def _wish(clause: str) -> Request | None:
    wish = WISH.search(clause)
    return Request(Aim.GAIN, thing=_thing(clause[wish.end() :])) if wish else None


def _thing(words: str) -> tuple[str, ...]:
    """Of "Zig as a lexer", the kind is what counts."""
    phrase = END_OF_THING.sub("", f" {words}")
    return tuple(WORD.findall(re.split(r" as (?=an? )", phrase)[-1].lower()))
