"""A name of several words is spelt one way in a path and another in code. A placeholder can say which way."""

import re
from collections.abc import Callable

from wellworn.model.templates import WORD_BREAK

NAMES = ("name", "locale")
INNER_BREAK = re.compile(r"(?<=[^\W_])[-_](?=[^\W_])")


def as_type_name(value: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in INNER_BREAK.split(value))


def spellings_of(name: str) -> dict[str, Callable[[str], str]]:
    """The other placeholders for the value of `name`, each with the way that it spells it."""
    return {
        f"camel{name.capitalize()}": lambda value: value[:1].lower() + as_type_name(value)[1:],
        f"snake_{name}": lambda value: WORD_BREAK.sub("_", value).lower(),
        f"kebab-{name}": lambda value: WORD_BREAK.sub("-", value).lower(),
    }


RESPELT = {placeholder: (name, spell) for name in NAMES for placeholder, spell in spellings_of(name).items()}
