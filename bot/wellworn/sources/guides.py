"""Reads what people wrote for contributors: instruction files, CONTRIBUTING and the developers' docs."""

import re
from collections.abc import Iterable, Mapping

from wellworn.encoding import encoding_of
from wellworn.model.agents import instructed_folder
from wellworn.skills.layout import is_the_projects
from wellworn.skills.snapshot import is_regular
from wellworn.sources.git import Git, TreeEntry

FOR_DEVELOPERS = (
    r"(?:contribut(?:ing|e|ions?|ors?[-_]guide)|develop(?:ment|ers?|ing)|hacking|dev(?:[-_]?(?:guide|docs))?)"
)
NAMED = re.compile(rf"(?:^|/){FOR_DEVELOPERS}(?:[-_.][^/]*)?$", re.IGNORECASE)
INSIDE = re.compile(rf"(?:^|/){FOR_DEVELOPERS}(?:[-_][^/]*)?/", re.IGNORECASE)
HOW_TO = re.compile(
    r"(?:^|/)(?:docs?|guides?|book)/(?:.*/)?(?:how[-_]?to[-_])?(?:add(?:ing)?|writing|creating|new)[-_][^/]+$",
    re.IGNORECASE,
)
BESIDE_THE_CODE = re.compile(r"/readme\.\w+$", re.IGNORECASE)
DOCUMENT = re.compile(
    r"\.(?:md|mdx|markdown|qmd|rst|txt|adoc|asciidoc|org)$|(?:^|/)(?:contributing|hacking)$", re.IGNORECASE
)
POLICY = re.compile(
    r"(?:readme|code[-_]of[-_]conduct|pull_request_template|(?:\w+[-_])?(?:ai|llms?)[-_](?:\w+[-_])?(?:policy|usage))\.\w+",
    re.IGNORECASE,
)
TOP = ("", ".github", "doc", "docs")
MOST_GUIDES = 200
MAX_BYTES = 256 * 1024


def is_guide(path: str) -> bool:
    is_for_developers = DOCUMENT.search(path) and any(
        form.search(path) for form in (NAMED, INSIDE, HOW_TO, BESIDE_THE_CODE)
    )
    return bool(is_for_developers or instructed_folder(path) is not None) and is_the_projects(path)


def is_for_everyone(path: str) -> bool:
    """Whether a guide is the project's own CONTRIBUTING or the like, and not one for some part or task."""
    return bool(NAMED.search(path)) and path.rpartition("/")[0] in TOP


def read_guides(git: Git, commit: str) -> dict[str, str]:
    """Each one's text by its path, those nearest the top first, and the READMEs of folders last."""
    tree = git.tree(commit)
    paths = sorted(filter(is_guide, tree), key=lambda path: (bool(BESIDE_THE_CODE.search(path)), path.count("/"), path))
    return _read(git, tree, paths)


def read_policies(git: Git, commit: str) -> dict[str, str]:
    """Those that can say what work the whole project takes, with CONTRIBUTING first."""
    tree = git.tree(commit)
    return _read(git, tree, sorted(filter(_may_be_policy, tree), key=lambda path: (not is_for_everyone(path), path)))


def _may_be_policy(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    is_named = folder in TOP and DOCUMENT.search(path) and (is_for_everyone(path) or POLICY.fullmatch(name))
    return bool(is_named) or (folder in TOP and instructed_folder(path) == "")


def _read(git: Git, tree: Mapping[str, TreeEntry], wanted: Iterable[str]) -> dict[str, str]:
    paths = [path for path in wanted if is_regular(tree[path].mode)][:MOST_GUIDES]
    blobs = git.read_blobs(tree[path].blob for path in paths)
    contents = {path: blobs.get(tree[path].blob, b"")[:MAX_BYTES] for path in paths}
    return {path: content.decode(encoding_of(content), "replace") for path, content in contents.items()}
