"""What the tree itself says: which files are generated, and which command makes them. Nothing is ever run.

`builds/` reads the tasks, and `writes/` what each one writes. `verdict` says whether a file is generated, and
`makers` picks its command.
"""

from typing import NamedTuple

from wellworn.model.claim import Citation


class Maker(NamedTuple):
    command: str | None
    """As a contributor would type it at the top of the repository."""
    cited: tuple[Citation, ...]
    """Where the command is given, then where the tree says that the file is generated, unless only its name does."""
    partly: bool = False
    """The command fills marked regions, and people write the rest of the file."""
