"""What one command line says that it writes, and which files of the repository it hands its work to."""

import re
from collections.abc import Iterator, Sequence

from wellworn.cases.shell.programs import INTERPRETER
from wellworn.mining.cited.files import Files, join, name_of
from wellworn.mining.cited.task import sounds_like_generating
from wellworn.mining.cited.writes.runs import Run
from wellworn.mining.cited.writes.write import Extent, Write, located
from wellworn.model.claim import Citation

OUTPUT_FLAG = re.compile(
    r"(?i)-o|--?(?:[\w-]{1,30}[_-])?(?:out|output|dest|destination)(?:[_-]?(?:file|dir|path|folder))?|output:[\w:]+"
)
INPUT_FLAG = re.compile(
    r"(?i)-[icf]|--?(?:in|input|file|source|src|config|from|spec|schema|template|exclude|ignore)\S*"
)
IN_PLACE = re.compile(r"-[wiar]|-i\S+|--(?:write|fix|in-?place|autocorrect)")
# What these put in a file is often a setting, a reset, or the file itself with a change.
ONLY_PASS_ON = frozenset("echo printf true : cat sed awk jq git".split())
BUNDLER = re.compile(
    r"(?:^|[ /])(?:ncc build|vite build|tsup|tsdown|rollup|webpack|unbuild|parcel build|microbundle)\b"
)
LAUNCHERS = frozenset("run exec npx bunx pnpm yarn uv poetry pdm pipenv hatch bundle go jiti esno vite-node".split())
SCRIPT = re.compile(r"\.(?:py|[cm]?[jt]s|rb|sh|bash|php|go|pl|rs|kts?|java|exs)$")
CONFIGURATION = re.compile(r"\.(?:ya?ml|json|toml)$|[.-](?:config|conf)(?:\.\w+)?\.[cm]?[jt]s$")
CONFIGURATION_FLAG = re.compile(r"-[cpf]|--?(?:config\S*|project|template)")
CONFIGURED_BY = {"tsc": "tsconfig", "graphql-codegen": "codegen", "buf": "buf.gen", "encore": "webpack"}
RUST_LAYOUTS = ("src/bin/{}.rs", "examples/{}.rs", "{}/src/main.rs", "crates/{}/src/main.rs", "tools/{}/src/main.rs")
MAX_PACKAGE_FILES = 8


def writes_of(run: Run, bases: Sequence[str], files: Files, at: Citation) -> Iterator[Write]:
    for target, extent in _targets(run):
        yield from located(target, bases, files, extent, at)


def _targets(run: Run) -> Iterator[tuple[str, Extent]]:
    program = name_of(run.words[0])
    for target in run.words[1:] if program == "tee" else run.into:
        yield target, Extent.FILE if program in ONLY_PASS_ON or program == "tee" else Extent.WHOLE
    if program in ("cp", "mv", "rsync"):
        yield run.words[-1], Extent.FILE
    elif run.may_write and run.words[:2] != ("go", "build"):
        arguments = _arguments(run)
        inputs = {value for flag, value in arguments if not OUTPUT_FLAG.fullmatch(flag)}
        for flag, value in arguments:
            if OUTPUT_FLAG.fullmatch(flag):
                # protoc puts a plugin's options before a colon.
                yield value.rpartition(":")[2], Extent.FILE if value in inputs else Extent.WHOLE
            elif not INPUT_FLAG.fullmatch(flag):
                yield value, Extent.MENTION
        if BUNDLER.search(" ".join(run.words)):
            yield "dist", Extent.FOLDER


def edits_or_runs(run: Run, path: str) -> bool:
    """Either shows that the file was there before."""
    places = [at for at, word in enumerate(run.words) if join(run.folder, word) == path]
    return bool(places) and (places[0] == 0 or any(map(IN_PLACE.fullmatch, run.words)))


def _arguments(run: Run) -> list[tuple[str, str]]:
    """Each value, with the flag before it."""
    found = []
    for before, word in zip(run.words, run.words[1:], strict=False):
        if not word.startswith(("-", "output:")):
            found.append((before if before.startswith("-") and "=" not in before else "", word))
        elif "=" in word:
            flag, _, value = word.partition("=")
            found.append((flag, value))
    return found


def scripts_of(run: Run, bases: Sequence[str], files: Files) -> list[str]:
    """The script that it runs, or the files of the Go program."""
    if run.words[:2] == ("cargo", "run"):
        return _rust_program(run, files)
    if run.words[:2] == ("cargo", "xtask") and sounds_like_generating(" ".join(run.words[2:3])):
        return _xtask(run, files)
    for before, word in zip(("", *run.words), run.words, strict=False):
        names = [word.removeprefix("*/")]
        if before == "-m":
            names = [word.replace(".", "/") + ending for ending in (".py", "/__main__.py")]
        elif before in ("node", "tsx", "ts-node"):
            names += [word + ending for ending in (".js", ".ts", "/index.js", "/index.ts")]
        for place in (join(base, name) for base in bases for name in names):
            if place in files and (SCRIPT.search(place) or ("/" in word and "." not in name_of(place))):
                return [place]
            if place in files.folders and run.words[:2] == ("go", "run") and word not in ("go", "run"):
                return [one for one in files.directly_in(place) if re.search(r"(?<!_test)\.go$", one)][
                    :MAX_PACKAGE_FILES
                ]
        if not (word in LAUNCHERS or word == "*" or INTERPRETER.fullmatch(word) or "-" in (word[0], before[:1])):
            break
    return []


def _rust_program(run: Run, files: Files) -> list[str]:
    names = [value for flag, value in _arguments(run) if flag in ("--bin", "--example", "-p", "--package")]
    places = (join(run.folder, layout.format(name)) for name in names for layout in RUST_LAYOUTS)
    return [place for place in places if place in files][:1]


def _xtask(run: Run, files: Files) -> list[str]:
    """By custom, an alias runs the crate of that name. The subcommand's own module comes first."""
    modules = files.directly_in(join(run.folder, "xtask/src"))
    own = [path for path in modules if name_of(path) == f"{run.words[2].replace('-', '_')}.rs"]
    return list(dict.fromkeys([*own, *modules]))[:MAX_PACKAGE_FILES] if own else []


def configurations_of(run: Run, files: Files) -> list[str]:
    """The file that is named after a flag such as `--config`, or else one that is named after the tool."""
    named = [join(run.folder, value) for flag, value in _arguments(run) if CONFIGURATION_FLAG.fullmatch(flag)]
    if found := [path for path in named if path in files and CONFIGURATION.search(path)]:
        return found[:1]
    tools = [name_of(word).partition("@")[0] for word in run.words[:4] if word not in LAUNCHERS and word[0] != "-"]
    stem = CONFIGURED_BY.get(tools[0], tools[0]) if tools else ""
    if stem == "buf.gen" and "generate" not in run.words:
        return []
    endings = (".yaml", ".yml", ".json", ".toml", ".ts", ".config.js", ".config.mjs", ".config.cjs", ".config.ts")
    names = (f"{dot}{stem}{ending}" for ending in endings for dot in ("", ".") if stem)
    return [path for name in names if (path := f"{run.folder}/{name}".lstrip("/")) in files][:1]
