"""Secrets that are known by their place: given to a name, a flag, a header or a URL."""

import re
import string
from collections.abc import Iterator

from wellworn.safety.randomness import looks_random

Span = tuple[int, int]

# `str.lower` can change a text's length, and a case-blind search is several times slower.
LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
KEYWORD = re.compile(
    rb"pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|auth(?:orization)?|cookie|sig(?:nature)?"
)
NAME_BEFORE = re.compile(r"[\w.-]{0,40}$", re.ASCII)
SECRET_KEY = re.compile(
    r"(?:api|access|secret|private|signing|encryption|master|auth|account|licen[cs]e|app)[_.-]?$", re.I
)
VALUE = re.compile(
    r"""(?:_?(?:value|base|\d{1,2}))?(?:\\?["'`])?\]?
    (?P<sign>[ \t]{0,40}(?::[ ]?(?:str|string)[ ]?=|:=|=>|=(?!=)|:(?!:))[ \t]{0,40}|>|[ ]is:?[ ]|[ ]{1,4})
    (?:[bru]?(?P<quote>\\?["'`])(?:(?:bearer|basic|token)[ ])?(?P<quoted>(?>(?!(?P=quote))[^\r\n]){1,500}+)(?P=quote)
      |(?P<scheme>(?:bearer|basic|token)[ ])?(?P<bare>[^\s"'`,;<\\]{1,500}+))""",
    re.VERBOSE | re.IGNORECASE,
)
STAND_IN = re.compile(
    r"^[{<(\[~/]|^\$[A-Za-z_]\w*$|^%\w+%$|^\^\d|^\.\.?/|\x1b|^ ?[+,] |^[&?]\w+=|^\.\*|\[redacted|\$[{(]|\{\w*\}|\{\{|%[sdv(]|://|\.\.\.|xxx|\*\*\*|^(.)\1*$"
    r"|^(?:true|false|none|null|nil|undefined|yes|no|on|off|required|optional|string|str|text|test|\d{1,3})$",
    re.IGNORECASE,
)
DESCRIPTION = re.compile(
    r"(?i:.*(?:pass|secret|token|key|example|your|dummy|change))[A-Za-z_ .:-]*|[A-Z]+(?:_[A-Z0-9]+)+"
)
CODE = re.compile(r"[A-Za-z_][\w.]*\)*[(\[{].*|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+[)\]}:]*|[a-z]+(?:_[a-z]+)+\d*[)\]}:]*")
BARE_STRING = re.compile(r"[a-z-]{10,}|\w+[!@#$%^&*][\w!@#$%^&*]*")
HEX_KEY = re.compile(r"(?=.*[a-f])(?=.*\d)[0-9a-f-]{16,}", re.IGNORECASE)

URL_PASSWORD = re.compile(r"://(?:[^\s/:@\"'<>]{0,200}+:(?P<password>[^\s/?\"'<>]{1,200})|(?P<token>[\w-]{20,200}+))@")
ELSEWHERE = {
    "curl ": re.compile(r"""curl [^\n|;]{0,300}?(?<= )(?:-u ?|--user[ =])["']?[^\s:"']{0,100}+:([^\s"']{1,200})"""),
    "mysql": re.compile(r"""mysql\w{0,5} [^\n|;]{0,200}?(?<= )-p["']?([^\s"']{1,200})"""),
    "sshpass": re.compile(r"""sshpass -p ?["']?([^\s"']{1,200})"""),
    " login ": re.compile(r""" login [^\n|;]{0,200}?(?<= )-p ["']?([^\s"']{1,200})"""),
    "Bearer ": re.compile(r"Bearer (?=[\w.+/-]{0,40}\d)([\w.+/=-]{12,})"),
    "hooks.slack.com": re.compile(r"hooks\.slack\.com/services/(T[\w/]{20,})"),
}


def assigned_secrets(text: str) -> Iterator[Span]:
    for keyword in KEYWORD.finditer(text.encode("ascii", "replace").translate(LOWER)):
        if (value := VALUE.match(text, keyword.end())) and (span := _secret_value(text, keyword.span(), value)):
            yield span
    for url in URL_PASSWORD.finditer(text):
        part = "password" if url["password"] else "token"
        if not STAND_IN.search(url[part]):
            yield url.span(part)
    for sign, place in ELSEWHERE.items():
        if sign in text:
            yield from (found.span(1) for found in place.finditer(text) if not STAND_IN.search(found[1]))


def _secret_value(text: str, keyword: Span, match: re.Match[str]) -> Span | None:
    part = "quoted" if match["quoted"] else "bare"
    value, word = match[part], text[keyword[0] : keyword[1]]
    if STAND_IN.search(value):
        return None
    name = NAME_BEFORE.search(text, max(0, keyword[0] - 40), keyword[0])
    before = name[0] if name else ""
    is_flag = before.startswith("--")
    is_variable = word.isupper() and match["sign"] == "="
    if word.lower() == "cookie":
        return _cookies(text, match.start(part)) if ":" in match["sign"] and "=" in value else None
    if part == "bare" and not is_variable:
        value = value.partition("&")[0] if text[keyword[0] - len(before) - 1] in "?&" else value
        value = value.rstrip(")]}.:")
        if CODE.fullmatch(value) and not looks_random(value.replace(".", "")):
            return None
    is_literal = is_flag or is_variable or bool(match["scheme"]) or (part == "quoted" and bool(match["sign"].strip()))
    is_prose = match["sign"].isspace() and not is_flag
    # In YAML a string needs no quotes. In code a name would be followed by a comma or a bracket.
    ends_line = text[match.end() : match.end() + 1] in "\r\n"
    is_literal |= match["sign"].strip() == ":" and ends_line and bool(BARE_STRING.fullmatch(match[part]))
    secret = _is_secret(value, _strength(before, word), is_literal=is_literal, is_prose=is_prose)
    return (match.start(part), match.start(part) + len(value)) if secret else None


def _strength(before: str, word: str) -> str:
    """How surely the name means a secret. A `token` is as often a lexer's, and a `key` a dictionary's."""
    lower = word.lower()
    if lower in ("password", "passwd", "passphrase", "secret") or (lower in ("pass", "pwd") and before.endswith("_")):
        return "sure"
    if lower == "key" and before.lower().rstrip("_.-").endswith("secret"):
        return "sure"
    if lower == "key":
        return "likely" if SECRET_KEY.search(before) else "possible"
    return "possible" if lower in ("pass", "sig", "signature") else "likely"


def _is_secret(value: str, strength: str, *, is_literal: bool, is_prose: bool) -> bool:
    is_password = strength == "sure" and is_literal and value.isalpha() and len(value) > len("password")
    if len(value) < 4 or (DESCRIPTION.fullmatch(value) and not is_password):
        return False
    one_word = " " not in value and value.isascii()
    if one_word and looks_random(value, shortest=16 if strength == "possible" else 10):
        return True
    mixed = one_word and any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    if strength == "possible":
        return is_literal and len(value) >= 32 and bool(HEX_KEY.fullmatch(value))
    if strength == "likely":
        return (
            mixed and len(value) >= 8 and (is_literal or bool(HEX_KEY.fullmatch(value))) and not CODE.fullmatch(value)
        )
    if is_literal:
        return one_word or value.islower()
    return mixed and len(value) >= (8 if is_prose else 6)


def _cookies(text: str, start: int) -> Span:
    line = re.split(r"""[\r\n"']""", text[start : start + 4096], maxsplit=1)[0]
    return start, start + len(line)
