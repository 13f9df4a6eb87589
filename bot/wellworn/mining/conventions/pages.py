"""Which pages a navigation file lists today."""

import re
from collections import defaultdict
from collections.abc import Sequence
from posixpath import dirname

from wellworn.mining.thresholds import ALWAYS, LISTED_SHARE, MIN_WITNESSES, PROPOSED_FROM

LINK = re.compile(r"[\w./-]{1,300}")
ENDING = re.compile(r"(?:(?:^|/)(?:index|readme))?(?:\.(?:mdx?|rst|txt|adoc|html))?/?$")


def listed_among(pages: Sequence[str], root: str, text: str) -> set[str]:
    """Lists give a page's path from the root of the site, with or without its ending."""
    links = [_bare(link).split("/") for link in set(LINK.findall(text))]
    names = {"/".join(link[start:]) for link in links for start in range(len(link) + 1)}
    return {page for page in pages if _bare(page[len(root) :]).removeprefix("/") in names}


def _bare(path: str) -> str:
    return ENDING.sub("", path.lower(), count=1)


def mostly(listed: set[str], pages: Sequence[str]) -> bool:
    return len(pages) >= MIN_WITNESSES and sum(page in listed for page in pages) >= LISTED_SHARE * len(pages)


def unlisted_folders(pages: Sequence[str], listed: set[str], root: str) -> list[str]:
    """The topmost folders whose pages are left out, such as a blog or snippets. The largest first."""
    inside: dict[str, list[str]] = defaultdict(list)
    for page in pages:
        folder = page
        while len(folder := dirname(folder)) > len(root):
            inside[folder].append(page)
    left_out = set(pages) - listed
    found = {folder for folder, own in inside.items() if mostly(left_out, own)}
    topmost = (folder for folder in found if not any(folder.startswith(f"{other}/") for other in found))
    return sorted(topmost, key=lambda folder: (-len(inside[folder]), folder))


def nearly_all(listed: set[str], pages: Sequence[str]) -> bool:
    """Then a change that did without it forgot it, and somebody put that right."""
    return len(listed) >= max(PROPOSED_FROM, ALWAYS.share * len(pages))
