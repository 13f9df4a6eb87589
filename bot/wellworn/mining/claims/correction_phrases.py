"""Reading "do X, not Y" out of what a person typed. The forms are English; other text is taken whole."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from wellworn.text.words import CORRECTION_FILLER as FILLER
from wellworn.text.words import stem

LONGEST = 1000
MOST_WORDS = 16
SENTENCE = re.compile(r"(?<=[.!?])\s+|\n+")
OPENING = re.compile(
    r"(?>(?:no+|nope|wait|hmm+|ok(?:ay)?|actually|sorry|again|wrong|stop|hey|oops|ugh|remember)\s*[,.:!;—–-]+\s*"
    r"|(?:please|actually|but|and|just|always|(?:that's|that is|this is) (?:wrong|not right)[,.:;]?"
    r"|i (?:said|told you)(?: to)?"
    r"|(?:you|we) (?:should|must|need to|have to)(?! not| never)|(?:can|could) you|let's|make sure (?:to|you)"
    r"|remember to"
    r"|in this (?:repo|project|codebase),?|(?:we|you|this (?:repo|project))(?= \w))\s+)*+",
    re.IGNORECASE,
)
CLOSING = re.compile(
    r"(?:,? (?:because|since|otherwise|as (?:it|we|that)|so that)\b|[,;] (?:it|that|they|which|so)\b| \().*"
    r"|(?:,? (?:instead|please|here|again|thanks|anymore|directly|from now on"
    r"|(?:in|for) this (?:repo\w*|project|codebase)))+$",
    re.IGNORECASE,
)
DONT = r"(?:(?:do|does|should|must) ?n[o']?t(?: ever)?|never|stop|avoid|no more|not)"
BREAK = r"(?: ?[,;:—–]| -+|\.| but)"
FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?:instead of|rather than) (?P<avoid>.+?)(?:,| (?=use ))\s*(?P<want>.+)",
        rf"{DONT} (?P<avoid>.+?)(?:{BREAK} | (?=use ))(?!(?:because|since|it|it's|that|they|they're|or|and"
        r"|unless|if)\b)(?P<want>.+)",
        rf"{DONT} (?P<avoid>.+)",
        r"(?:switch|change|move) (?:over )?from (?P<avoid>.+?) to (?P<want>.+)",
        r"(?:replace|swap) (?P<avoid>.+?) (?:with|for|by) (?P<want>.+)",
        r"prefer (?P<want>.+?) (?:over|to) (?P<avoid>.+)",
        rf"(?P<want>.+?){BREAK}? (?:instead of|rather than|in place of) (?P<avoid>.+)",
        rf"(?P<want>.+?)(?:{BREAK}| and) {DONT} (?P<avoid>.+)",
        r"(?P<want>(?:use|run|edit|call|put) .+?) (?:not|never) (?P<avoid>.+)",
        rf"(?P<avoid>.+?) is (?:wrong|deprecated|banned|not allowed){BREAK} (?P<want>.+)",
    )
]
WORD = re.compile(r"[^\s,;`\"“”]+")


@dataclass(frozen=True)
class Phrase:
    want: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()

    @cached_property
    def terms(self) -> frozenset[str]:
        """The words that carry its meaning, signed by their side."""
        sides = (("+", self.want), ("-", self.avoid))
        return frozenset(sign + stem(word) for sign, words in sides for word in words if word.lower() not in FILLER)


@lru_cache(maxsize=4096)
def phrases(correction: str) -> tuple[Phrase, ...]:
    sentences = [_trimmed(sentence) for sentence in SENTENCE.split(correction[:LONGEST].replace("’", "'"))]
    found = [phrase for sentence in sentences if (phrase := _read(sentence)).terms]
    joined: list[Phrase] = []
    for phrase in found:
        # "Don't use npm. Use pnpm." is one correction.
        last = joined[-1] if joined else None
        if last and not (last.want and phrase.want) and not (last.avoid and phrase.avoid):
            joined[-1] = Phrase(last.want or phrase.want, last.avoid or phrase.avoid)
        else:
            joined.append(phrase)
    return tuple(phrase for phrase in joined if phrase.avoid or len(phrase.terms) > 1 or not phrase.want[0].isascii())


def _read(sentence: str) -> Phrase:
    sides = next((found.groupdict() for form in FORMS if (found := form.fullmatch(sentence))), {"want": sentence})
    want, avoid = (_words(sides.get(side, "")) for side in ("want", "avoid"))
    return Phrase(want, avoid) if max(len(want), len(avoid)) <= MOST_WORDS else Phrase()


def _words(side: str) -> tuple[str, ...]:
    words = [word.strip("'").rstrip("!?:") for word in WORD.findall(CLOSING.sub("", _trimmed(side)))]
    return tuple(filter(None, words)) if any(word.lower() not in FILLER for word in words) else ()


def _trimmed(sentence: str) -> str:
    sentence = " ".join(sentence.split())
    opening = OPENING.match(sentence)
    return re.sub(r"(?<=[^\s./])[.!?]{1,5}$", "", sentence[opening.end() if opening else 0 :])
