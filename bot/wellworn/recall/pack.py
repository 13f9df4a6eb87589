"""A context pack: the core rules, then the patterns that fit, within a budget."""

from collections.abc import Sequence

from wellworn.model.base import Model
from wellworn.model.hashes import digest
from wellworn.model.rule import Rule
from wellworn.recall.recalled import Recalled, whole_text
from wellworn.text.markdown import code
from wellworn.text.tokens import count_tokens

MOST_NAMED = 3
HASH_LENGTH = 12


class Pack(Model):
    hash: str
    """Covers the rules and the entries that it holds, so it changes only when what they say does."""
    text: str
    """Empty when there is nothing to say."""
    tokens: int
    rules: tuple[Rule, ...] = ()
    patterns: tuple[Recalled, ...] = ()
    left_out: tuple[str, ...] = ()
    """The paths of rules, and the ids of patterns, that there was no room for."""


def pack(rules: Sequence[Rule], patterns: Sequence[Recalled], max_patterns: int, max_tokens: int) -> Pack:
    """Takes each in turn if it fits whole. Half a rule or half a procedure would mislead."""
    items: list[Rule | Recalled] = [*rules, *patterns]
    texts = [_text(item) for item in items]
    costs = [count_tokens(text + "\n\n") for text in texts]
    room = max_tokens - count_tokens(_closing("0" * HASH_LENGTH, ()))
    while True:
        taken = _taken(costs, len(rules), room, max_patterns)
        left_out = tuple(_name(item) for number, item in enumerate(items) if number not in taken)
        held = digest(
            *(_identity(items[number]) for number in sorted(taken, key=texts.__getitem__)), length=HASH_LENGTH
        )
        text = "\n\n".join([*(texts[number] for number in taken), _closing(held, left_out)]) if items else ""
        # Naming what was left out takes room too.
        if (excess := count_tokens(text) - max_tokens) <= 0:
            break
        if not taken:
            text = ""
            break
        room = sum(costs[number] for number in taken) - excess
    return Pack(
        hash=held,
        text=text,
        tokens=count_tokens(text),
        rules=tuple(rule for number, rule in enumerate(rules) if number in taken),
        patterns=tuple(pattern for number, pattern in enumerate(patterns, len(rules)) if number in taken),
        left_out=left_out,
    )


def _taken(costs: Sequence[int], first_pattern: int, room: int, max_patterns: int) -> list[int]:
    taken = []
    for number, cost in enumerate(costs):
        if cost <= room and max_patterns:
            taken.append(number)
            room -= cost
            max_patterns -= number >= first_pattern
    return taken


def _text(item: Rule | Recalled) -> str:
    return f"Core rule {code(item.id)}:\n{item.text}" if isinstance(item, Rule) else whole_text(item)


def _name(item: Rule | Recalled) -> str:
    return item.path if isinstance(item, Rule) else item.id


def _identity(item: Rule | Recalled) -> str:
    return _text(item) if isinstance(item, Rule) else f"{item.id} {item.text_hash}"


def _closing(held: str, left_out: Sequence[str]) -> str:
    more = f" and {len(left_out) - MOST_NAMED} more" if len(left_out) > MOST_NAMED else ""
    names = f" No room for {', '.join(map(code, left_out[:MOST_NAMED]))}{more}." if left_out else ""
    return f"Pack {held}.{names}"
