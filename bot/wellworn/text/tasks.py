"""A task's text with what varies from case to case masked, so that tasks of one kind read alike."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

from wellworn.model.case import Case

MAX_CHARACTERS = 1000
VERSION = re.compile(r"(?<!\w)(?<!\w\.)(v?)\d+(?:\.\d+)+(?:[-.+]?(?:a|b|rc|alpha|beta|dev|post|pre)\.?\d*)?(?!\w)")
DATE = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
REFERENCE = re.compile(r"\(?(?:[#!]|\bGH-)\d+\)?|https?://\S+|\b(?=[a-f]*\d)[0-9a-f]{7,64}\b|(?<!\S):[a-z_]+:(?!\S)")
NUMBER = re.compile(r"(?<![\w.])\d+(?![\w.])")
WORD = re.compile(r"[^\W_]+")


@lru_cache(maxsize=32768)
def task_text(task: str) -> str:
    text = REFERENCE.sub(" ", task[:MAX_CHARACTERS])
    text = NUMBER.sub("1", DATE.sub("date", VERSION.sub(r"\g<1>1.0", text)))
    return " ".join(text.split()) or task[:MAX_CHARACTERS]


def case_text(case: Case) -> str:
    """Also without the name of what the case added or deleted: "Add csv exporter" reads "Add exporter"."""
    text = task_text(case.task)
    names = {_stem(file.path) for file in case.files if file.action != "modify"}
    unnamed = re.sub(r"\w+", lambda word: "" if word[0].lower() in names else word[0], text) if names else text
    return " ".join(unnamed.split()) if WORD.search(unnamed) else text


@lru_cache(maxsize=20_000)
def _stem(path: str) -> str:
    return PurePosixPath(path).stem.lower()
