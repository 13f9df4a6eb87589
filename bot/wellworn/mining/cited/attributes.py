"""`linguist-generated` in `.gitattributes`."""

import re
from functools import cache

from wellworn.mining.cited.files import Files, join, upwards
from wellworn.model.claim import Citation
from wellworn.model.globs import fits

RULE = re.compile(r"(\S+)(?:[ \t]+\S+){0,9}?[ \t]+([-!]?)linguist-generated(?:=(\w+))?(?!\S)")
# People also set it to keep a whole language or their tests out of GitHub's statistics.
TOO_WIDE = re.compile(
    r"/?(?:\*\*/)?(?:(?:docs?|tests?|specs?|examples?|src|lib|assets|static|public)/)?(?:\*\*/?)?"
    r"(?:\*(?:\.(?:[jt]sx?|s?css|html|md|json|ya?ml|xml|py|ipynb|go|rb|rs|java|php|[ch]|cpp|sql|txt|po))?)?"
)
MAX_RULES = 200


class Attributes:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._rules = cache(self._read)

    def says(self, path: str) -> tuple[bool, Citation] | None:
        """The nearest file's last line that fits decides."""
        for folder in upwards(path.rpartition("/")[0]):
            below = path.removeprefix(folder).lstrip("/")
            for glob, is_set, at in self._rules(folder):
                # Unlike in .gitignore, what fits a folder does not fit the files in it.
                if fits(below, [glob]) and (
                    glob.endswith("**") or not fits(below.rpartition("/")[0], [glob]) or _by_name(below, glob)
                ):
                    return is_set, at
        return None

    def _read(self, folder: str) -> list[tuple[str, bool, Citation]]:
        path, rules = join(folder, ".gitattributes"), []
        for number, line in enumerate(self._files.text(path).split("\n"), 1):
            if "linguist-generated" in line and (rule := RULE.match(line.strip()[:400])) and rule[1][0] not in "#!":
                is_set = not rule[2] and rule[3] in (None, "true")
                if not (is_set and not folder and TOO_WIDE.fullmatch(rule[1])) and not rule[1].endswith("/"):
                    rules.append((rule[1], is_set, Citation(path=path, line=number)))
        return rules[::-1][:MAX_RULES]


def _by_name(path: str, glob: str) -> bool:
    """Whether a glob with no folder, or none that is fixed, fits the file's own name."""
    last = glob.rpartition("/")[2]
    return ("/" not in glob or "**" in glob) and fits(path.rpartition("/")[2], [last])
