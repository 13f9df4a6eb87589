"""Claims that somebody wrote down, with the keys that mining would give the same work, so that cases can prove them."""

import re

from wellworn.cases.shell.errors import error_in
from wellworn.cases.shell.invocations import invocations
from wellworn.errors import InputError
from wellworn.mining.claims import line_forms
from wellworn.mining.claims.command import verifies
from wellworn.mining.claims.command_placeholders import key_with_placeholders
from wellworn.mining.claims.correction_phrases import phrases
from wellworn.model.case import Action
from wellworn.model.claim import NAMED_PLACEHOLDER, Claim
from wellworn.model.templates import SLOT

# To a shell, `<name>` is two redirections, so a word stands in for it while the command is parsed.
STAND_IN = "WELLWORNVALUE"
SEVERAL_COMMANDS = re.compile(r"&&|\|\||;")


def file_claim(action: Action, path: str) -> Claim:
    path = _inside(path)
    return Claim(kind="file", action=action, path=path, key=f"{action} {NAMED_PLACEHOLDER.sub(SLOT, path)}")


def line_claim(action: Action, path: str, line: str) -> Claim:
    path = _inside(path)
    key = f"{action} {NAMED_PLACEHOLDER.sub(SLOT, path)} {line_forms.key_of(line)}"
    return Claim(kind="line", action=action, path=path, text=line, key=key)


def command_claim(text: str) -> Claim:
    found = invocations(NAMED_PLACEHOLDER.sub(STAND_IN, text))
    # Mining drops parts of a line such as `a || b`. A written line must not pass for less than it runs.
    if len(found) != 1 or SEVERAL_COMMANDS.search(re.sub(r"^cd [\w./-]+ && ", "", text)):
        return Claim(kind="command", text=text, key=NAMED_PLACEHOLDER.sub(SLOT, " ".join(text.split())))
    words = tuple(word.replace(STAND_IN, "<name>") for word in found[0].words)
    return Claim(kind="command", text=text, key=key_with_placeholders(words))


def recovery_claim(trigger: str, fix: str) -> Claim:
    return Claim(kind="recovery", trigger=trigger, text=fix, key=f"{error_kind(trigger)} => {command_claim(fix).key}")


def correction_claim(text: str) -> Claim:
    said = phrases(text)
    key = " ".join(sorted(said[0].terms)) if len(said) == 1 else " ".join(text.lower().split())
    return Claim(kind="correction", text=text.removesuffix("."), key=key)


def error_kind(trigger: str) -> str:
    return error.kind if (error := error_in(trigger)) else trigger.lower()


def is_check(claim: Claim) -> bool:
    return claim.kind == "command" and verifies(NAMED_PLACEHOLDER.sub(STAND_IN, claim.text or ""))


def _inside(path: str) -> str:
    path = path.replace("\\", "/").removeprefix("./")
    if not path or re.match(r"[/~]|[A-Za-z]:", path) or {"..", ".git"} & set(path.lower().split("/")):
        raise InputError("give a path inside the repository, from its top")
    return path
