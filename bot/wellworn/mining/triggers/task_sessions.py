"""What a recipe from sessions must have. Prompts are talk, so sessions often share words and busy files by chance."""

import re
from collections.abc import Sequence

from wellworn.mining.triggers.task_titles import Title
from wellworn.model.claim import Step
from wellworn.text.subjects import TOKEN
from wellworn.text.words import SMALL_WORDS

POINTING = frozenset("it this that these those them all again following plan issue issues change changes one".split())
ONE_FILE = re.compile(r"\w+ \S+\.\w+")
# Whatever the task, people tidy their work and hand it in.
HANDING_IN = re.compile(r"\b(?:git|gh) |\b(?:\w*fmt|format|prettier|black)\b|[:-]fix\b")
AT_HOME = re.compile(r"(?:^|[ =])(?:~|\$HOME)/")


def fault_of(title: Title | None, steps: Sequence[Step]) -> str | None:
    """`title` is None where the steps give the name."""
    if title and not _names_a_task(title):
        return "its prompts share words, but name no task such as adding or releasing something"
    if any(step.kind == "command" and AT_HOME.search(step.text or "") for step in steps):
        return "it runs something from one person's home folder"
    if not any(_tells_how(step) and (title or step.kind == "command") for step in steps):
        return "its sessions only edit the same files, run the usual checks or hand their work in"
    return None


def _names_a_task(title: Title) -> bool:
    things = {word.lower() for word in TOKEN.findall(title.text)[1:]}.difference(SMALL_WORDS, POINTING)
    return title.has_action and bool(things) and not ONE_FILE.fullmatch(title.text)


def _tells_how(step: Step) -> bool:
    if step.kind == "file":
        return step.action != "modify" and not step.optional
    if step.kind == "command":
        return not (step.optional or step.verifies or HANDING_IN.search(step.text or ""))
    return True
