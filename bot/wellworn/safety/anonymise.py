"""Replacing a project's names and private identifiers, in text that is about to leave it."""

import re
from collections.abc import Iterable
from functools import partial

from wellworn.safety.redact import redact
from wellworn.text.spans import rewritten

PROJECT = "<project>"
SHORTEST_NAME = 3
# Replacing these would hide nothing, and would spoil every path and command that has the word.
ORDINARY_WORD = re.compile(
    "admin|api|apps?|backend|bot|build|cli|client|code|commit|config|core|data|date|dev|docs|file|folder|frontend|git"
    "|lib|locale?|main|mono(repo)?|name|number|path|projects?|repo(sitory)?|root|scripts|server|service|site|source|src"
    "|tests?|text|tmp|tools|user|version|web|work"
)
PUBLIC_HOSTS = (
    *("github.com", "githubusercontent.com", "gitlab.com", "bitbucket.org", "python.org"),
    *("golang.org", "go.dev", "apache.org", "w3.org", "example.com"),
    *("example.org", "localhost", "127.0.0.1", "0.0.0.0"),
)
STANDARDS = "AES|CVE|CWE|ECMA|ES|FIPS|GHSA|GPL|AGPL|LGPL|BSD|HTTP|IEEE|ISO|MD|PEP|RFC|RSA|SHA|TLS|UCS|UTF|ARM|MPL|CP"
LABEL = r"[a-z0-9][a-z0-9-]{0,62}+"
IDENTIFIERS = {
    "host": rf"(?:(?<=://)|(?<=git@)|(?<=\[redacted\]@)){LABEL}(?:\.{LABEL}){{0,8}}(?![\w:]{{0,80}}(?:\[redacted\])?@)"
    rf"|(?<![\w.-])(?:{LABEL}\.){{1,8}}(?:internal|corp|intranet|lan|cluster\.local|amazonaws\.com|ts\.net)(?![\w(/-]|\.\w)"
    rf"|(?<![\w.-])(?:{LABEL}\.){{2,8}}(?:com|net|org|io|dev|cloud|internal|corp|local)(?=[/:\s\"'`]|$)"
    r"|(?<![\w.])(?:10\.\d{1,3}|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d{1,3}\.\d{1,3}(?!\w|\.\d)",
    "id": r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|(?<![\w.])(?:\d{12}|[0-9a-f]{40})(?!\w)",
    "ticket": rf"(?-i:\b(?!(?:{STANDARDS})-)[A-Z][A-Z0-9]{{1,9}}-\d{{1,6}}(?![\w\]]))",
}
IDENTIFIER = re.compile("|".join(f"(?P<{kind}>{rule})" for kind, rule in IDENTIFIERS.items()), re.IGNORECASE)
# A name is whole where no letter joins it, or where camel case starts a new word.
STARTS, ENDS = r"(?:(?<![A-Za-z0-9])|(?<=[a-z0-9])(?=[A-Z]))", r"(?:(?![A-Za-z])|(?<=[a-z0-9])(?=[A-Z])|(?=[A-Z][a-z]))"
JOINT = r"(?:\\?[^\w\n\x00\x01]|\\?_){0,3}?"


class Anonymiser:
    def __init__(
        self,
        projects: Iterable[str] = (),
        owners: Iterable[str] = (),
        people: Iterable[str] = (),
        words: Iterable[str] = (),
    ) -> None:
        """`words` are those that the user asked to hide, so they go even if they are short or ordinary."""
        self.replaced: dict[str, str] = {}
        """What has been taken out so far, and what stands for it."""
        groups = {"person": people, "owner": owners, "project": projects}
        kinds = {name: kind for kind, names in groups.items() for name in names if _is_telling(name)}
        kinds |= dict.fromkeys(filter(_parts, words), "private")
        longest_first = sorted(kinds, key=lambda name: (-len(name), kinds[name] != "project", name))
        self._rules = [(_parts(name)[0].lower(), name, kinds[name]) for name in longest_first]

    def text(self, text: str) -> str:
        return self._marked(text).replace("\0", "<").replace("\1", ">")

    def markdown(self, text: str) -> str:
        """Outside code, a placeholder is escaped: it would otherwise be read as HTML, and vanish."""
        escaped = rewritten(self._marked(text), lambda prose: prose.replace("\0", r"\<").replace("\1", r"\>"))
        return escaped.replace("\0", "<").replace("\1", ">")

    def _marked(self, text: str) -> str:
        """With each placeholder between two control characters, so that no later rule takes it for a name."""
        text = IDENTIFIER.sub(self._identifier, redact(text.replace("\0", "").replace("\1", "")))
        lowered = text.lower()
        for first_word, name, kind in self._rules:
            if first_word in lowered:
                text = _spellings(name).sub(partial(self._replace, kind), text)
        return text

    def _identifier(self, found: re.Match[str]) -> str:
        is_public = found["host"] and f".{found[0].lower()}".endswith(tuple(f".{host}" for host in PUBLIC_HOSTS))
        return found[0] if is_public else self._replace(found.lastgroup or "private", found)

    def _replace(self, kind: str, found: re.Match[str]) -> str:
        self.replaced[found[0]] = f"<{kind}>"
        return f"\0{kind}\1"


def _is_telling(name: str) -> bool:
    shortest = SHORTEST_NAME if name.isascii() else 2
    return len("".join(_parts(name))) >= shortest and not ORDINARY_WORD.fullmatch(name.lower())


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))


def _spellings(name: str) -> re.Pattern[str]:
    """Matches `acme-pay`, `acme_pay`, `AcmePay` and `ACME PAY`, also with Markdown's escapes."""
    words = JOINT.join(map(re.escape, _parts(name)))
    return re.compile(rf"(?<!\x00){STARTS}(?i:{words}){ENDS}")
