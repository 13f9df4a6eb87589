"""Removing secrets and personal details, before anything is stored.

No line is added or removed, and a leading `+` or `-` stays, so a diff is still a diff.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from wellworn.model.case import Case
from wellworn.model.claim import Claim
from wellworn.model.hashes import digest
from wellworn.safety.assignments import Span, assigned_secrets
from wellworn.safety.tokens import TOKEN, shaped_secrets

MARK = "[redacted]"
MOST_PASSES = 4

DOMAIN = re.compile(r"@(?:[A-Za-z0-9-]{1,63}+\.){1,8}([A-Za-z]{2,24})(?![\w(-]|\.\w|:[\w~/])")
MAILBOX = re.compile(r"(?:(?<![\w\\])|(?<=\\[nrt])|(?<=[^\x00-\x7f]))[A-Za-z0-9][\w.%+-]{0,63}(?:\[bot\])?$", re.ASCII)
FILE_ENDINGS = frozenset(
    "css diff gif html ico jpeg jpg js json lock md patch png py rb service socket svg target tgz timer toml ts txt "
    "webp xml yaml yml".split()
)
HOME = re.compile(
    r"""(?:(?<![\w.~)}\]>])|(?<=\\[nrt]))(?:(?:/mnt)?/[a-z](?=/Users)|/var(?=/home))?/(?:home|Users)/(?P<user>\w[\w.-]{0,63}+)
    |(?<!\w)[A-Za-z]:(?:\\{1,4}|/)[Uu]sers(?:\\{1,4}|/)(?P<windows>\w[\w.~-]{0,63}+(?:(?:[ ]\w{1,30}+){1,2}(?=\\))?)""",
    re.VERBOSE,
)
# Accounts that images and CI services create. They name nobody, and the path is often part of the work.
SHARED_ACCOUNTS = frozenset("app appuser circleci jovyan linuxbrew node nonroot public runner shared vscode".split())


def redact(text: str) -> str:
    # Taking one secret out can lay another bare, so repeat until nothing changes.
    for _ in range(MOST_PASSES):
        cleaned = without_secrets(text)
        cleaned = _without_homes(_marked(cleaned, list(_addresses(cleaned))))
        if cleaned == text:
            break
        text = cleaned
    return text


def without_secrets(text: str) -> str:
    return _marked(text, secrets_in(text))


def secrets_in(text: str) -> list[Span]:
    return [*assigned_secrets(text), *shaped_secrets(text)]


def has_redaction(text: str) -> bool:
    return MARK in text


def is_redacted(claim: Claim) -> bool:
    """Part of such a claim is missing, so nobody could follow it, and two that look equal may not be."""
    return any(has_redaction(part) for part in (claim.path, claim.text, claim.trigger) if part)


def pseudonym(actor: str) -> str:
    """A name as it is stored. An e-mail address becomes the same short name on every machine."""
    if "@" in actor[1:] or TOKEN.search(actor):
        return f"dev-{digest('actor', actor.strip().lower(), length=8)}"
    return actor


def redact_case(case: Case) -> Case:
    def each(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(redact, texts))

    return case.but(
        id=_identifier(case.id),
        session=case.session and _identifier(case.session),
        parent_session=case.parent_session and _identifier(case.parent_session),
        actor=case.actor and pseudonym(case.actor),
        agent=case.agent and _identifier(case.agent),
        task=redact(case.task),
        diff=case.diff and redact(case.diff),
        url=case.url and redact(case.url),
        files=tuple(file if (path := _path(file.path)) == file.path else file.but(path=path) for file in case.files),
        commands=tuple(
            command.but(
                run=redact(command.run), output=redact(command.output), edited=tuple(map(_path, command.edited))
            )
            for command in case.commands
        ),
        sources=tuple(source.but(name=redact(source.name), text=redact(source.text)) for source in case.sources),
        signals=tuple(
            signal.but(kind=_identifier(signal.kind), detail=redact(signal.detail)) for signal in case.signals
        ),
        commits=tuple(map(_identifier, case.commits)),
        shown=tuple(map(_identifier, case.shown)),
        corrections=each(case.corrections),
        follow_ups=each(case.follow_ups),
        branch=case.branch and _identifier(case.branch),
        checkpoints=tuple(map(_identifier, case.checkpoints)),
        skills=each(case.skills),
        tools=each(case.tools),
        tags=each(case.tags),
    )


def _identifier(name: str) -> str:
    """Ids are random by nature and must stay distinct, so only a known token or an address is replaced."""
    return f"id-{digest('id', name)}" if TOKEN.search(name) or any(_addresses(name)) else name


@lru_cache(maxsize=8192)
def _path(path: str) -> str:
    return _without_homes(TOKEN.sub(MARK, path))


def _addresses(text: str) -> Iterator[Span]:
    for domain in DOMAIN.finditer(text):
        at = domain.start()
        mailbox = MAILBOX.search(text, max(0, at - 70), at)
        if not mailbox or mailbox[0] == "git" or domain[1].lower() in FILE_ENDINGS:
            continue
        is_code = not (domain[1].islower() or domain[0].isupper())
        if not is_code and not text.endswith("/", 0, mailbox.start()):
            yield mailbox.start(), domain.end()


def _without_homes(text: str) -> str:
    if "/home/" not in text and "sers/" not in text and "sers\\" not in text:
        return text
    return HOME.sub(lambda home: home[0] if (home["user"] or home["windows"]).lower() in SHARED_ACCOUNTS else "~", text)


def _marked(text: str, spans: list[Span]) -> str:
    parts, at = [], 0
    for start, end in sorted(spans):
        if start >= at:
            parts += [text[at:start], MARK]
        at = max(at, end)
    return "".join([*parts, text[at:]])
