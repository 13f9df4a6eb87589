"""Scores the duplicate gate on a file of model-labelled rewordings."""

from pathlib import Path

from wellworn.gates.duplicates import find_repeat
from wellworn.gates.passages import passages


def read_blocks(name):
    """Each entry as Markdown, with its duplicate and its near miss."""
    text = (Path(__file__).parent / "data" / name).read_text()
    for block in text.strip().split("\n\n")[1:]:
        entry, duplicate, near_miss = (line[2:].replace("\\n", "\n") for line in block.split("\n"))
        title, *steps = entry.split(" | ")
        yield f"### {title}\n\n" + "".join(f"- {step}\n" for step in steps), duplicate, near_miss


def mistakes(name, similarity):
    """How many blocks there are, the duplicates that were missed, and the near misses that were taken for one."""
    blocks = list(read_blocks(name))

    def repeats(entry, other):
        return find_repeat(entry, passages("SKILL.md", other), similarity) is not None

    missed = [duplicate for entry, duplicate, _ in blocks if not repeats(entry, duplicate)]
    return len(blocks), missed, [near_miss for entry, _, near_miss in blocks if repeats(entry, near_miss)]
