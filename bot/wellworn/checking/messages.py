"""A finding's two lines of plain text: the cause and what is missing, then what to do."""

from wellworn.model.duty import Change, Lack, When
from wellworn.model.shapes import is_open
from wellworn.model.tree import FileTree
from wellworn.text.markdown import one_line
from wellworn.wording import listed

NAMED_MEMBERS = 3


def message(lack: Lack, change: Change, tree: FileTree, doubt: str = "") -> str:
    lines = (_what_is_missing(lack, change, tree), f"{_what_to_do(lack, tree)} {doubt}")
    return "\n".join(map(one_line, lines))


def awaiting_title(when: When) -> str:
    types = " or ".join(f'"{word}"' for word in when.titled)
    return f"That holds only for a change titled {types}, and this one has no title yet."


def out_of_date(gone: str) -> str:
    return f"But the repository has no {gone}, so the entry may be out of date."


def _what_is_missing(lack: Lack, change: Change, tree: FileTree) -> str:
    is_new = change.files[lack.because] == "add"
    cause, did_not = (f"{lack.because} is new", "did not change") if is_new else (f"{lack.because} changed", "did not")
    if len(lack.members) > 1:
        named, rest = lack.members[:NAMED_MEMBERS], len(lack.members) - NAMED_MEMBERS
        return f"{cause}, but {listed([*named, f'{rest:,} more'] if rest > 0 else named)} {did_not}."
    if is_open(lack.path):
        return f"{cause}, but no file that matches {lack.path} {'was added' if lack.need.adds else 'changed'}."
    return f"{cause}, but {lack.path} {did_not if _exists(lack, tree) else 'is missing'}."


def _what_to_do(lack: Lack, tree: FileTree) -> str:
    need, is_shape = lack.need, is_open(lack.path)
    if need.generated:
        verb = f"run `{need.made_with}` to regenerate" if need.made_with else "regenerate"
        step = f"{verb} {'them' if is_shape else 'it'}"
    elif len(lack.members) > 1:
        step = f"update every one of {lack.path}"
    elif is_shape:
        step = "create one" if need.adds else "update one"
    else:
        step = "update it" if _exists(lack, tree) else "create it"
    return f"Usually, {step}." if need.usually else f"{step[0].upper()}{step[1:]}."


def _exists(lack: Lack, tree: FileTree) -> bool:
    return lack.path in tree.files if tree.files else not lack.need.adds
