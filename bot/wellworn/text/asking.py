"""Whether some words speak of the very task that a recipe's title names."""

import re

from wellworn.text.words import ACTIONS, root, word_key

ADD = "Add"
MAKES = frozenset(map(root, "write build contribute make develop define scaffold generate".split()))
"""Guides say these for "add", though a commit's title seldom does."""
ARTICLES = frozenset("a an the your own".split())
JOINTS = frozenset("to for in into of on with from by and or that which if when you is are as at so support".split())
"""A noun phrase ends before one of these."""
MOST_WORDS_BETWEEN = 5


def things_in(title: str) -> list[str]:
    """The roots of what a title is about: "notification" and "provider" in "Add a notification provider"."""
    words = re.findall(r"[^\W_]+", re.sub(r"<[^<>]*>", " ", title).lower())
    return [root(word) for word in words if word not in ARTICLES | JOINTS and root(word) not in ACTIONS]


def action_in(title: str) -> str | None:
    return next((ACTIONS[root(word)] for word in re.findall(r"[^\W_]+", title) if root(word) in ACTIONS), None)


def is_named_for(title: str, name: str) -> bool:
    """For "Add a lexer": `LexerDevelopment.md` is, and so is any text with the word "lexers"."""
    words = {root(word.lower()) for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}
    return not words.isdisjoint(things_in(title)[-1:])


def speaks_of(title: str, text: str) -> bool:
    """For "Add a provider": "New providers" does. "Add a provider flag" and "Add a model of a provider" do not."""
    first, _, rest = title.partition(" ")
    if not (things := things_in(rest)):
        return False
    action = word_key(first)
    for clause in re.split(r"[.,:;!?()`\n—]", text.lower()):
        words = re.findall(r"[^\W_]+", clause)
        for start, word in enumerate(words):
            if word_key(word) == action or (action == ADD and root(word) in MAKES):
                phrase = _object(words[start + 1 : start + 2 + MOST_WORDS_BETWEEN + len(things)])
                if phrase and phrase[-1] in things and (len(things) == 1 or set(things[:-1]) & set(phrase)):
                    return True
    return False


def _object(words: list[str]) -> list[str]:
    """What a verb acts on, given the words after it."""
    if words[:1] in (["or"], ["and"]) or words[:2] == ["support", "for"]:
        words = words[2:]
    end = next((index for index, word in enumerate(words) if word in JOINTS), len(words))
    return [root(word) for word in words[:end]]
