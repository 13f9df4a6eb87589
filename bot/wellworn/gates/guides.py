"""Where a guide gives a recipe already, in whatever words: it names most of the files, or a command that makes them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from posixpath import basename

from wellworn.gates.passages import Passage
from wellworn.model.claim import Cause, Step
from wellworn.model.file_roles import INDEX
from wellworn.model.globs import expanded
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import fixed_folder, is_open, unnamed
from wellworn.skills.entry import blanking_entries
from wellworn.text.asking import ADD, action_in, speaks_of, things_in
from wellworn.text.mentions import PATH, PLACEHOLDER, Mention, fits, is_path, mentions, prose
from wellworn.text.outline import unparsed_outline
from wellworn.text.sections import Section, sections
from wellworn.text.sentences import CHECKBOX
from wellworn.text.words import root

MAX_UNTITLED = 4000
"""A longer section could name a recipe's files by chance, so its heading must name the task."""
ITEM, LISTED_STEPS = re.compile(r"^ {0,3}(?:[-*+]|\d+[.)]) ", re.MULTILINE), 3
IS_GENERATED = re.compile(r"\b(?:is|are|be) (?:\w+ |auto-?|re-?)?generated\b|\b(?:re-?)generat|generate[A-Z:_-]\w")
CHOICES = re.compile(r"/\{[\w.-]+(?:,[\w.-]+)+\}|\{[\w.-]+(?:,[\w.-]+)+\}[/.]")
SOURCE = re.compile(r"\b(?:from|after|when\w*|if|using|with|for|based on)\b")
OVERVIEW = re.compile(r"\b(?:layout|structure|architecture|overview|organi[sz]ation|tree|map)\b", re.IGNORECASE)
SCAFFOLDS = frozenset(map(root, "new create generate gen scaffold add make".split()))
COMMAND = re.compile(
    r"(?!(?:git|gh|cd|def|class|import|from|use|return|await|new|create|add)\b)[a-z./][\w./-]*(?: [^(){;=]*)?"
)


@dataclass(frozen=True)
class Guide:
    """The section that gives a recipe."""

    passage: Passage
    named: int
    of: int
    scaffolds: bool = False
    """Whether it names a command that writes the files."""

    @property
    def figure(self) -> str:
        if self.scaffolds:
            return "it names a command for this task"
        return f"it names {self.named} of its {self.of} files" if self.named else "it lists steps under such a heading"


def find_guide(recipe: Pattern, files: Iterable[Passage]) -> Guide | None:
    return next(iter(guides_to(recipe, files)), None)


def guides_to(recipe: Pattern, files: Iterable[Passage]) -> list[Guide]:
    """The best section of each file that gives it, best first: that which names most of its files, in fewest words."""
    if recipe.trigger.kind != "task" or not (steps := written_files(recipe)):
        return []
    telling = {*things_in(recipe.title), *(unnamed(step.path or "").rpartition("/")[2].lower() for step in steps)}
    found = [
        guide
        for file in files
        for section in guide_sections(file)
        if any(word in section.whole.lower() for word in telling) and (guide := _as_guide(recipe, file, section))
    ]
    best: dict[str, Guide] = {}
    for guide in sorted(found, key=lambda guide: (-guide.named, len(guide.passage.text))):
        best.setdefault(guide.passage.path, guide)
    return list(best.values())


def guide_sections(file: Passage) -> list[Section]:
    """A page on how to add something is one procedure, though its headings may all be of one level."""
    text = blanking_entries(file.text)
    found = list(sections(unparsed_outline(text).lines))
    first = next((section for section in found if section.heading), None)
    is_a_how_to = first and action_in(first.heading) == ADD and action_in(basename(file.path).replace("_", " ")) == ADD
    return [*found, replace(first, own=text, whole=text)] if first and is_a_how_to else found


def calling_generated(pattern: Pattern, files: Iterable[Passage]) -> tuple[Passage, str] | None:
    """Where a guide says that a tool writes a file which the pattern has a person write, and that file."""
    by_hand = (step for step in written_files(pattern) if not step.made_with)
    edited = [step for step in by_hand if step.action == "add" or not is_open(step.path or "")]
    for file in files if edited else ():
        for one in paths_in(file.text) if "generat" in file.text.lower() else ():
            step = next((step for step in edited if naming(step, [one], edited)), None)
            if step and IS_GENERATED.search(one.sentence) and (not is_open(step.path or "") or _is_output(one)):
                return Passage(file.path, file.line and one.line, one.sentence), step.path or ""
    return None


def _is_output(one: Mention) -> bool:
    """A sentence on generating may as well name the folder of the sources, or one generated file among them."""
    if "*" not in one.text and "." in basename(one.text):
        return False
    before, _, after = one.sentence.partition(one.written)
    clause = re.split(r"\bre-?generates? ", before, flags=re.IGNORECASE)[1:]
    is_subject = re.match(r"`* (?:is|are) (?:auto-?|automatically |re-?)generated\b", after)
    return bool(is_subject) or (bool(clause) and not SOURCE.search(clause[-1]))


def written_files(recipe: Pattern) -> list[Step]:
    return [step for step in recipe.steps if step.kind == "file" and not step.generated]


def _as_guide(recipe: Pattern, file: Passage, section: Section) -> Guide | None:
    is_titled = speaks_of(recipe.title, section.heading)
    text, steps = section.whole if is_titled else section.own, written_files(recipe)
    said = list(paths_in(text))
    named = [step for step in steps if naming(step, said, steps)]
    guide = Guide(Passage(file.path, file.line and section.line, text), len(named), len(steps))
    if action_in(recipe.title) == ADD and any(_scaffolds(one, recipe.title) for one in mentions(text)):
        return replace(guide, scaffolds=True)
    made = next((step for step in steps if step.action == "add"), None)
    # A guide that is behind still gives the recipe. It wants mending, and no second version beside it.
    former = [one for one in recipe.held if one.kind == "file" and one.cause is Cause.OUT_OF_DATE]
    count, sure = (
        len(named) + sum(bool(naming(one, said, steps)) for one in former),
        [s for s in steps if not s.usually],
    )
    names_most = 2 * count > len(steps) or (bool(sure) and all(step in named for step in sure))
    if is_titled and made and len(ITEM.findall(text)) >= LISTED_STEPS:
        return guide  # Its heading names this task, whichever files it spells out.
    if count < 2 or not names_most or (made and made not in named):
        return None
    if is_titled:
        return guide
    says_to_make = made and not OVERVIEW.search(section.heading) and _is_made(naming(made, said, steps))
    if says_to_make and action_in(section.heading) == ADD:
        return guide  # It has another word for the same thing.
    return guide if len(text) <= MAX_UNTITLED and (says_to_make or speaks_of(recipe.title, prose(text))) else None


def _is_made(said: Sequence[Mention]) -> bool:
    """An item to tick needs no verb."""
    return any(one.verb == "add" or CHECKBOX.match(one.sentence) for one in said)


def _scaffolds(one: Mention, title: str) -> bool:
    """As `rake new_rule[Name]` and `cli migration generate` do."""
    if (
        not one.is_code
        or one.ruled_out
        or not COMMAND.fullmatch(one.text)
        or not re.search(r" |^\./|^(bin|scripts?)/", one.text)
    ):
        return False
    words, things = [root(word) for word in re.findall(r"[A-Za-z]+", one.text)], things_in(title)
    runs = (words[start : start + len(things) + 1] for start in range(len(words)))
    return bool(things) and any(
        (run[0] in SCAFFOLDS - {root("make")} and run[1:] == things)
        or (run[-1] in SCAFFOLDS and run[:-1] == things)
        or any(run[0] == verb + things[-1] for verb in ("make", "new", "create"))
        for run in runs
    )


def paths_in(text: str) -> Iterator[Mention]:
    """Those that it does not rule out, with those inside commands and links."""
    for one in mentions(text):
        spellings = expanded(one.written) if CHOICES.search(one.written) else [one.written]
        for word in dict.fromkeys(PATH.findall(" ".join(spellings))) if not one.ruled_out else ():
            if is_path(word):
                yield replace(one, text=re.sub(r"^(?:\.{0,2}/)+", "", PLACEHOLDER.sub("*", word)), written=word)


def naming(step: Step, said: Iterable[Mention], steps: Sequence[Step]) -> list[Mention]:
    """The mentions of the step's file. One that is exactly another step's is no example of this one's."""
    others = {other.path for other in steps if other.path != step.path}
    return [one for one in said if one.text not in others and _names(one.text, step.path or "")]


def _names(written: str, shape: str) -> bool:
    if not is_open(shape):
        is_vague = "/" not in written and INDEX.fullmatch(written)
        return not is_vague and (
            f"/{shape}".endswith(f"/{written}") or ("/" in shape and written.endswith(f"/{shape}"))
        )
    folder = written.rstrip("/")
    if folder and f"/{fixed_folder(shape)}".endswith(f"/{folder}"):
        return True
    return _ends_alike(written, unnamed(shape)) or _ends_alike(folder, unnamed(shape).rpartition("/")[0])


def _ends_alike(written: str, shape: str) -> bool:
    """A guide may start a path lower down, or higher up in a link. Some fixed part must be there."""
    pairs = list(zip(reversed(written.split("/")), reversed(shape.split("/")), strict=False))
    is_anchored = len(pairs) > 1 and any(theirs == ours and "*" not in ours for theirs, ours in pairs)
    return is_anchored and all(fits(ours, theirs) or fits(theirs, ours) for theirs, ours in pairs)
