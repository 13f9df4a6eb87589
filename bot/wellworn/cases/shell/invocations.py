"""What a shell line did, without what only shaped its output. Equivalent commands get equal keys."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from wellworn.cases.shell.programs import (
    is_filter,
    is_scratch,
    is_switch,
    only_looks,
    same_program,
    without_wrappers,
)
from wellworn.cases.shell.scenes import can_be_repeated, sets_scene
from wellworn.cases.shell.syntax import Pipeline, Stage, parse, value_of

TEMPORARY = re.compile(
    r"(?<![\w./~-])(?:(?:/private)?/var/folders/[\w+-]+/[\w+-]+/T|(?:/private|/var)?/tmp|\$\{?TMPDIR\}?)/[\w.$-]+"
)
CONTROL_FLOW = frozenset("for while until if case function select { [[".split())
SHELLS = re.compile(r"(?:/[\w/]*/)?(?:ba|z)?sh")
LONGEST_STEP = 400
MOST_BEFORE = 50
ELSEWHERE = re.compile(r"""\.\./\w|/tmp/?$|"?\$\{?(?i:te?mp)""")


@dataclass(frozen=True)
class Invocation:
    """One pipeline of a line. `|` and redirections are words too."""

    words: tuple[str, ...]
    folder: str | None = None
    """Where in the repository a `cd` before it had gone."""
    place: int = 0
    """Which of the line's parts it is."""
    scene: tuple[str, ...] = ()
    """The parts before it on which it may depend, such as `git checkout main` or `export CI=1`."""

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def whole(self) -> str | None:
        """The text to publish after any `cd` into `folder`: with its scene. None if that cannot be repeated."""
        whole = " && ".join([*self.scene, self.text])
        return whole if len(whole) <= LONGEST_STEP and all(map(can_be_repeated, self.scene)) else None

    @cached_property
    def key(self) -> str:
        return key_of(self.words)


def invocations(line: str) -> tuple[Invocation, ...]:
    """The work in a line, in order. Looking around, one-off scripts and what may not have run are left out."""
    return _cached(line) if len(line) < 2000 else _read(line)


def pipelines_of(line: str) -> list[Pipeline]:
    """All of its pipelines, work or not."""
    return _unwrapped(parse(line))


def _read(line: str) -> tuple[Invocation, ...]:
    pipelines = pipelines_of(line)
    if any(stage.words[0] in CONTROL_FLOW for pipeline in pipelines for stage in pipeline.stages):
        return ()
    found, folder, root = [], None, None
    before: list[tuple[str, ...]] = []
    for place, pipeline in enumerate(pipelines):
        first = pipeline.stages[0].words
        if first[0] in ("cd", "pushd", "popd"):
            target = first[-1] if len(first) > 1 else "~"
            folder, root = _moved(folder, root, target)
            before = [words for words in before if words[0] != "cd"]
            if not folder and (ELSEWHERE.match(target) or TEMPORARY.match(target)):
                before.append(("cd", "<tmp>" if "tmp" in target.lower() or "/T/" in target else target))
            continue
        if not (place and pipelines[place - 1].then == "||") and (stages := _work(pipeline, root)):
            words = _words(stages)
            if sum(map(len, words)) <= LONGEST_STEP and not any("\n" in word for word in words):
                scene = tuple(" ".join(earlier) for earlier in before if sets_scene(earlier, words))
                found.append(Invocation(words, folder, place, scene))
        before = [*before[-MOST_BEFORE:], tuple(_tidied(pipeline.stages[0], root).words)]
    return tuple(found)


_cached = lru_cache(maxsize=50_000)(_read)


@lru_cache(maxsize=50_000)
def key_of(words: tuple[str, ...]) -> str:
    """Flags are sorted, each with its value. Other words keep their order, since `cp a b` is not `cp b a`."""
    if "|" in words:
        cut = words.index("|")
        return f"{key_of(words[:cut])} | {key_of(words[cut + 1 :])}"
    plain: list[str] = []
    flags: list[tuple[str, str]] = []
    rest = list(reversed(same_program(words)))
    while rest and rest[-1] != "--":
        word = rest.pop()
        if not word.startswith("-") or word == "-":
            plain.append(word.removeprefix("./").removesuffix("/") or word if plain else word)
        elif "=" in word:
            name, _, value = word.partition("=")
            flags.append((name, value))
        elif is_switch(word):
            flags += [(word, "")] if word.startswith("--") else [(f"-{letter}", "") for letter in word[1:]]
        else:
            flags.append((word, rest.pop() if rest and not rest[-1].startswith(("-", ">")) else ""))
    ordered = [f"{name}={value}" if value else name for name, value in sorted(flags, key=lambda flag: flag[0])]
    return " ".join([*plain, *ordered, *reversed(rest)])


def _unwrapped(pipelines: list[Pipeline]) -> list[Pipeline]:
    """Some agents run everything through `bash -lc`."""
    if len(pipelines) == 1 and len(pipelines[0].stages) == 1 and len(words := pipelines[0].stages[0].words) == 3:
        shell, flag, script = words
        if SHELLS.fullmatch(shell) and flag in ("-c", "-lc") and (inner := value_of(script)):
            return parse(inner)
    return pipelines


def _moved(folder: str | None, root: str | None, target: str) -> tuple[str | None, str | None]:
    """An absolute path is taken for the checkout, which differs on each machine."""
    target = target.removeprefix("./").rstrip("/")
    if re.match(r"""['"]?(?:[/~$]|[A-Za-z]:)""", target):
        return None, target
    if target in ("", "."):
        return folder, root
    if not re.fullmatch(r"\w[\w./-]*", target) or ".." in target:
        return None, root
    return f"{folder}/{target}" if folder else target, None


def _work(pipeline: Pipeline, root: str | None) -> list[Stage]:
    stages = [_tidied(stage, root) for stage in pipeline.stages]
    while len(stages) > 1 and is_filter(stages[-1].words) and not stages[-1].redirects:
        stages.pop()
    writes = any(">" in sign for stage in stages for sign, _ in stage.redirects)
    if any(is_scratch(stage.words) or any("<<" in sign for sign, _ in stage.redirects) for stage in stages):
        return []
    return stages if writes or not all(only_looks(stage.words) or is_filter(stage.words) for stage in stages) else []


def _tidied(stage: Stage, root: str | None) -> Stage:
    def tidy(word: str) -> str:
        if root and word.startswith(f"{root}/"):
            word = word[len(root) + 1 :] or "."
        return TEMPORARY.sub("<tmp>", word)

    redirects = [(sign, tidy(target)) for sign, target in stage.redirects if not sign.endswith("&")]
    kept = [(sign, target) for sign, target in redirects if not target.startswith(("/dev/null", "<tmp>"))]
    words = [tidy(word) for word in without_wrappers(stage.words)]
    # Sandboxed agents point caches at a temporary folder, as in `GOCACHE=/tmp/cache go test`.
    while len(words) > 1 and re.fullmatch(r"\w*CACHE\w*=<tmp>\S*", words[0]):
        del words[0]
    return Stage(words, kept)


def _words(stages: list[Stage]) -> tuple[str, ...]:
    words: list[str] = []
    for stage in stages:
        words += ["|", *stage.words, *(part for redirect in stage.redirects for part in redirect)]
    return tuple(words[1:])
