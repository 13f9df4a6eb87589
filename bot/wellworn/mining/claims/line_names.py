"""What each case calls the thing that it made, where its paths do not say."""

import re
from collections import Counter
from collections.abc import Sequence

from wellworn.cases.diffs import parse_diff
from wellworn.mining.claims.line_declarations import TYPE
from wellworn.mining.claims.line_forms import MAX_LINE, SUBWORD
from wellworn.mining.thresholds import MIN_WITNESSES
from wellworn.model.case import Case
from wellworn.model.file_roles import TEST

MAX_TASK_NAMES = 8


def own_words_of(cases: Sequence[Case]) -> list[list[str]]:
    """The words of each short task that no other has, such as the name of the thing added."""
    words = [list(dict.fromkeys(re.findall(r"[a-z][\w-]{2,40}", case.task[:200].lower()))) for case in cases]
    counts = Counter(word for found in words for word in found)
    own = [[word for word in found if counts[word] == 1] for found in words]
    return [found if len(found) <= MAX_TASK_NAMES else [] for found in own]


def aliases_of(cases: Sequence[Case]) -> list[list[str]]:
    """`sip-options.js` may declare `SIPMonitor`. Without the words that other cases' types have, that is `SIP`."""
    declared = [[SUBWORD.findall(name) for name in _new_types(case)] for case in cases]
    counts = Counter(word for types in declared for word in {word for words in types for word in words})
    own = [["".join(word for word in words if counts[word] < MIN_WITNESSES) for words in types] for types in declared]
    # A case that declares several has helpers among them, and nothing tells which is the thing.
    return [names if len(names := sorted({name for name in found if len(name) > 1})) == 1 else [] for found in own]


def _new_types(case: Case) -> list[str]:
    files = (file for file in parse_diff(case.diff or "") if file.action == "add" and not TEST.search(file.path))
    return [found["name"] for file in files for line in file.added if (found := TYPE.match(line[:MAX_LINE].strip()))]
