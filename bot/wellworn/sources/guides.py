"""Reads what people wrote for contributors: instruction files, CONTRIBUTING and the developers' docs."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping

from wellworn.encoding import encoding_of
from wellworn.model.agents import instructed_folder
from wellworn.model.file_roles import CHANGELOG, FRAGMENT, TEST
from wellworn.skills.layout import is_part_of_a_skill, is_the_projects
from wellworn.skills.snapshot import is_regular
from wellworn.sources.git import Git, TreeEntry
from wellworn.text.asking import is_named_for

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
TEMPLATE = re.compile(r"^(?:\.github/|docs/)?pull_request_template[./]", re.IGNORECASE)
LINKED = re.compile(r"[\w./-]+")
DOCUMENT = re.compile(
    r"\.(?:md|mdx|markdown|qmd|rst|txt|adoc|asciidoc|org)$|(?:^|/)(?:contributing|hacking)$", re.IGNORECASE
)
POLICY = re.compile(
    r"(?:readme|code[-_]of[-_]conduct|pull_request_template|(?:\w+[-_])?(?:ai|llms?)[-_](?:\w+[-_])?(?:policy|usage))\.\w+",
    re.IGNORECASE,
)
TOP = ("", ".github", "doc", "docs")
MOST_GUIDES = 200
MOST_PAGES = 30
MAX_BYTES = 256 * 1024


def is_guide(path: str) -> bool:
    is_for_developers = DOCUMENT.search(path) and any(
        form.search(path) for form in (NAMED, INSIDE, HOW_TO, BESIDE_THE_CODE, TEMPLATE)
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


class Pages:
    """The docs that are no guides by their paths, but may say how to do one task."""

    def __init__(self, git: Git, commit: str) -> None:
        self._git, self._tree = git, git.tree(commit)
        self._paths = sorted(filter(_is_a_page, self._tree), key=lambda path: (path.count("/"), path))
        front = _read(git, self._tree, filter(_may_be_policy, self._tree))
        wanted = {*front, *(target for path, text in front.items() for target in _linked_from(path, text))}
        self._linked = _read(git, self._tree, [path for path in self._paths if path in wanted][:MOST_PAGES])

    def about(self, title: str) -> dict[str, str]:
        """The README, the pages that it or CONTRIBUTING links, and those that are named for the task's thing."""
        named = [path for path in self._paths if is_named_for(title, posixpath.basename(path))]
        return _read(self._git, self._tree, named[:MOST_PAGES]) | self._linked


def _is_a_page(path: str) -> bool:
    is_other = not DOCUMENT.search(path) or any(role.search(path) for role in (CHANGELOG, FRAGMENT, TEST))
    return not is_other and is_the_projects(path) and not is_guide(path) and not is_part_of_a_skill(path)


def _linked_from(path: str, text: str) -> Iterator[str]:
    """By a path from its own folder or from the top, or by the address of the file's page."""
    for word in filter(DOCUMENT.search, (word.rstrip(".") for word in LINKED.findall(text))):
        yield posixpath.normpath(posixpath.join(posixpath.dirname(path), word))
        yield re.sub(r"^.*?/blob/[^/]+/|^/", "", word)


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
    blobs = git.read_blobs(tree[path].blob for path in paths) if paths else {}
    contents = {path: blobs.get(tree[path].blob, b"")[:MAX_BYTES] for path in paths}
    return {path: content.decode(encoding_of(content), "replace") for path, content in contents.items()}
