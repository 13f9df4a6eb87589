"""What a person typed, apart from what agents and the programs around them put in the same message."""

import re
from typing import NamedTuple

from wellworn.model.told import OPENING

OPENING_TAG = re.compile(r"\s*<([A-Za-z][\w-]{0,60})(?: [^<>\n]{0,500})?>")
CLOSING_TAG = re.compile(r"</([A-Za-z][\w-]{0,60})>$")
HOLDS_THE_WORDS = re.compile(r"user[-_]?(?:query|message|request|prompt|input)|task|request|prompt", re.IGNORECASE)
ONE_WORD_WRAPPERS = frozenset("system context instructions reminder environment attachments skill".split())
# These go on after their closing tag.
REPORT = re.compile(r"<(?:task-notification|local-command-|bash-|teammate-message|subagent_notification)")
NOT_SAID = re.compile(
    r"Caveat: The messages below|This session is being continued|Operation stopped by hook|\w+(?::\w+)? hook feedback:"
    r"|\w+ operation blocked by hook|Unknown (?:skill|slash command): |Tool loaded\.$|\{\"task_id\":"
    r"|The user (?:wants to clarify|doesn't want to proceed)|\[Request interrupted"
    rf"|{re.escape(OPENING)} "
)
NOTE = re.compile(
    r"\[(?:Image(?: #\d+)?(?::[^\]\n]{0,500})?|Pasted text #\d+[^\]\n]{0,40})\]"
    r"|^\S{0,300}\.context/attachments/.*$",
    re.MULTILINE,
)
PLAN = re.compile(r"(?:please )?implement (?:the following|this) plan:\s+(?:#+ +(?:(?:\w+ )?plan: +)?)?", re.IGNORECASE)
PLAN_ENDING = "If you need specific details from before exiting plan mode"
# A button or a shortcut sends these. They ask for something, in nobody's own words.
BUTTON = re.compile(
    r"(?:Continue from where you left off|Implement the plan|Commit and push all changes|Create a (?:draft )?PR"
    r"|.{0,80}\. I've attached the failure logs)\.?"
)
MOST_BLOCKS = 50


class Message(NamedTuple):
    words: str
    """What was asked. Empty if the message is all context."""
    context: tuple[str, ...] = ()
    stock: bool = False
    """Whether a program wrote the words, as with a plan that the person only accepted."""


def unwrapped(message: str) -> Message:
    words, context = _without_blocks(message.strip())
    if REPORT.match(message.lstrip()) or NOT_SAID.match(words):
        return Message("", (message,))
    if plan := PLAN.match(words):
        return Message(words[plan.end() :].partition(PLAN_ENDING)[0].strip() or words, context, stock=True)
    if words and not (bare := NOTE.sub("", words).strip()):
        return Message(words, context, stock=True)
    return Message(words and bare, context, stock=bool(BUTTON.fullmatch(words)) or _is_one_element(words))


def _without_blocks(text: str) -> tuple[str, tuple[str, ...]]:
    context: list[str] = []
    for _ in range(MOST_BLOCKS):
        opening, closing = OPENING_TAG.match(text), CLOSING_TAG.search(text[-64:])
        if opening and _is_wrapper(opening[1]):
            inside, closed, rest = text[opening.end() :].partition(f"</{opening[1]}>")
            if not closed and opening[0].endswith("/>"):
                inside, rest = opening[0], inside
        elif closing and _is_wrapper(closing[1]) and (start := text.rfind(f"\n<{closing[1]}")) >= 0:
            inside, rest = text[start:].partition(">")[2].removesuffix(closing[0]), text[:start]
            opening = closing
        else:
            break
        if HOLDS_THE_WORDS.fullmatch(opening[1]):
            rest = f"{inside.strip()}\n{rest}"
        else:
            context.append(inside)
        text = rest.strip()
    return text, tuple(context)


def _is_one_element(words: str) -> bool:
    """Schedulers start their turns with such."""
    opening = OPENING_TAG.match(words)
    return bool(opening and words.endswith(f"</{opening[1]}>"))


def _is_wrapper(tag: str) -> bool:
    """Markup that a person pastes, such as `<div>`, is theirs."""
    return "-" in tag or "_" in tag or tag.lower() in ONE_WORD_WRAPPERS or bool(HOLDS_THE_WORDS.fullmatch(tag))
