"""Which patterns name a file."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np
from numpy.typing import NDArray

from wellworn.model.claim import PLACEHOLDER
from wellworn.model.templates import fixed_folder, matcher

MAX_PATH = 1000
MAX_PLACEHOLDERS = 4


class Paths:
    def __init__(self, templates_of_each: Iterable[Collection[str]]) -> None:
        # Grouping by the folder before the first placeholder leaves few templates to try on each file.
        self._by_start: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._count = 0
        for self._count, templates in enumerate(templates_of_each, 1):
            for template in templates:
                fixed, placeholders = PLACEHOLDER.subn("", template)
                if fixed.strip("/") and placeholders <= MAX_PLACEHOLDERS:
                    start = fixed_folder(template) if placeholders else template
                    self._by_start[start][template].append(self._count - 1)

    def share_named(self, files: Collection[str]) -> NDArray[np.float32]:
        """For each pattern, the share of these files that it names."""
        shares = np.zeros(self._count, np.float32)
        for file in files:
            shares[sorted(self._naming(file.replace("\\", "/").removeprefix("./")[:MAX_PATH]))] += 1 / len(files)
        return shares

    def _naming(self, path: str) -> set[int]:
        starts = ["", path, *(path[:end] for end, character in enumerate(path) if character == "/")]
        candidates = (item for start in starts for item in self._by_start.get(start, {}).items())
        return {row for template, rows in candidates if matcher(template).fullmatch(path) for row in rows}
