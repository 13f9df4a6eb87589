"""Names a convention by what it asks for, and when."""

from collections.abc import Sequence
from posixpath import basename, commonpath

from wellworn.mining.conventions.sense import Kind
from wellworn.model.duty import When
from wellworn.model.file_roles import FRAGMENT, INDEX
from wellworn.model.shapes import WILDCARD, fixed_folder, is_open
from wellworn.wording import listed


def title_of(whens: Sequence[When], kind: Kind, need: str, is_mutual: bool, outputs: Sequence[str] = ()) -> str:
    paths = [when.path for when in whens]
    if is_mutual:
        return f"{'Add to' if whens[0].adds else 'Change'} {_told_apart(paths)} together"
    cause = _either([_files(path) for path in paths])
    place = _either([_place(path) for path in paths])
    doing = f"adding a file to {place}" if whens[0].adds else f"changing {cause}"
    match kind:
        case Kind.GENERATED:
            made = _either([_output(one, paths) for one in (need, *outputs)], "and")
            return f"Regenerate {made} after {doing if len(paths) == 1 else 'changing its sources'}"
        case Kind.REGISTRATION:
            return f"Register each new file in {place}"
        case Kind.CHANGELOG:
            entry = (
                "a changeset"
                if "changeset" in need
                else f"a changelog {'fragment' if FRAGMENT.search(need) else 'entry'}"
            )
            folder = commonpath([fixed_folder(path) for path in paths])
            code = f"changing code in {folder}" if folder else "changing code"
            return f"Add {entry} when {doing if whens[0].adds else code}"
        case Kind.MIGRATION:
            return f"Add a migration when {doing}"
        case Kind.TESTS | Kind.OWN_TEST:
            return f"Test each new file in {place}" if whens[0].adds else f"Test changes to {place}"
        case _ if _files(need) == cause and not whens[0].adds:
            return f"Update {need} when changing {_either(paths)}"
        case _:
            return f"Update {'all ' * (kind is Kind.SET)}{_files(need)} when {doing}"


def _either(names: Sequence[str], joined_by: str = "or") -> str:
    first, *others = dict.fromkeys(names)
    return f"{first} {joined_by} {others[0]}" if len(others) == 1 else f"{first} and the like" if others else first


def _files(shape: str) -> str:
    """Such as "util.ts", or ".proto files in proto/api"."""
    if not is_open(shape):
        return shape if INDEX.match(basename(shape)) else basename(shape)
    ending = WILDCARD.split(basename(shape))[-1]
    return f"{ending} files in {_place(shape)}".lstrip()


def _place(shape: str) -> str:
    return fixed_folder(shape) if is_open(shape) else basename(shape)


def _output(need: str, causes: Sequence[str]) -> str:
    """Such as "util.js", "proto/gen", or "the .yml files" beside their sources."""
    if not is_open(need):
        return _files(need)
    is_beside = fixed_folder(need) in ("", *map(fixed_folder, causes))
    return f"the {_files(need).partition(' in ')[0]}" if is_beside else fixed_folder(need)


def _told_apart(paths: Sequence[str]) -> str:
    """By their names, or else by their folders."""
    names = [basename(path) for path in paths]
    if len(set(names)) == len(names) and not any(map(is_open, names)):
        return listed(names)
    places = [fixed_folder(path) if is_open(path) else path for path in paths]
    if len(set(places)) < len(places):
        return listed([_files(path) for path in paths])
    parent = commonpath(places)
    inner = [place.removeprefix(f"{parent}/") for place in places]
    return f"{listed(inner)} in {parent}" if parent and parent not in places else listed(places)
