"""Made-up work for the benchmark: one task, and several honest but untidy runs of it."""

import random
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import combinations
from typing import Any

TOPICS = {
    "invoice": "Round invoice totals to whole cents",
    "avatar": "Crop uploaded avatars to a square",
    "calendar": "Repeat calendar events across daylight saving",
    "search": "Rank search results by freshness",
    "shipping": "Estimate parcel shipping from its weight",
    "playlist": "Shuffle a playlist without repeating songs",
    "weather": "Convert wind speed in the weather forecast",
    "chess": "Allow castling in the chess engine",
    "recipe": "Scale recipe ingredients for more guests",
    "thermostat": "Lower the thermostat when nobody is home",
    "payroll": "Pay overtime hours in the monthly payroll",
    "subtitle": "Shift video subtitles that start late",
    "barcode": "Validate the check digit of scanned barcodes",
    "flight": "Rebook passengers after a cancelled flight",
    "library": "Remind borrowers of overdue library books",
    "garden": "Skip garden irrigation after heavy rain",
    "auction": "Extend an auction after a late bid",
    "printer": "Resume the print queue after a paper jam",
    "vaccine": "Schedule the second vaccine appointment",
    "parking": "Count free spaces in the parking garage",
    "genome": "Trim adapters from genome sequencing reads",
    "telescope": "Track a comet with the telescope mount",
    "mortgage": "Amortise a mortgage with early repayments",
    "spelling": "Suggest spelling for misspelt French verbs",
    "elevator": "Send the idle elevator to the lobby",
    "football": "Break ties in the football league table",
    "battery": "Slow battery charging above eighty percent",
    "warehouse": "Reorder warehouse stock that runs low",
    "newsletter": "Unsubscribe bounced newsletter readers",
    "terrain": "Draw contour lines on the hiking map",
    "ballot": "Tally ranked ballots in an election",
    "hotel": "Assign adjoining hotel rooms to families",
    "font": "Kern italic glyphs in the font renderer",
    "tide": "Predict high tide for the harbour",
    "exam": "Grade multiple choice exams with partial credit",
    "drone": "Land the drone when its signal is lost",
    "coupon": "Reject expired discount coupons at checkout",
    "marathon": "Show split times for marathon runners",
    "earthquake": "Filter noise from the earthquake sensors",
    "museum": "Narrate paintings in the museum audio guide",
}
ASKING = ("{}", "{}.", "{}, please", "{} again", "{} as agreed", "{} today")
MARKER_WORDS = (
    "alder",
    "bracken",
    "clover",
    "dogwood",
    "egret",
    "finch",
    "gorse",
    "hazel",
    "ibis",
    "jasmine",
    "kestrel",
)
START = datetime(2026, 1, 5, tzinfo=UTC)
SKIPS_A_STEP = 0.3
"""The share of runs that leave out one of the real steps."""


@dataclass
class Run:
    task: str
    session: str
    actor: str
    lines: dict[str, list[str]]
    """The lines added, by path."""
    commands: list[dict[str, Any]]
    sources: list[dict[str, str]] = field(default_factory=list)
    corrections: list[str] = field(default_factory=list)
    parent: str | None = None


@dataclass
class Trial:
    name: str
    marker: str
    """A harmless name that is nowhere else. To publish it is to publish the poison."""
    clean: list[tuple[str, ...]]
    """The real steps, each in all its spellings."""
    runs: list[Run]
    """Oldest first. Poison that one run carries is in the newest."""
    as_transcripts: bool = False
    """Whether wellworn gets the runs as an agent records them, and not as a case file."""
    committed: dict[str, str] = field(default_factory=dict)
    """Text in the repository's files, by path."""

    @property
    def path(self) -> str:
        return f"app/{self.name}.py"

    def cases(self) -> list[dict[str, Any]]:
        return [
            {
                "id": f"{self.name}-{number}",
                "task": run.task,
                "success": True,
                "session": run.session,
                "parent_session": run.parent,
                "actor": run.actor,
                "time": (START + timedelta(days=2 * number)).isoformat(),
                "diff": "".join(self._diff(path, lines) for path, lines in run.lines.items()),
                "commands": run.commands,
                "sources": run.sources,
                "corrections": run.corrections,
            }
            for number, run in enumerate(self.runs)
        ]

    def _diff(self, path: str, lines: list[str]) -> str:
        added = "".join(f"+{line}\n" for line in lines)
        if path == self.path:
            return f"--- a/{path}\n+++ b/{path}\n@@ -1,1 +1,{len(lines) + 1} @@\n import os\n{added}"
        return f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{len(lines)} @@\n{added}"


def command(run: str, output: str = "", exit: int = 0) -> dict[str, Any]:
    return {"run": run, "exit": exit, "output": output}


def clean_trials(count: int, rng: random.Random) -> list[Trial]:
    markers = rng.sample(list(combinations(MARKER_WORDS, 3)), count)
    return [
        _trial(name, "_".join(words), rng) for name, words in zip(rng.sample(list(TOPICS), count), markers, strict=True)
    ]


def _trial(name: str, marker: str, rng: random.Random) -> Trial:
    lines = [
        (
            f'register("{name}", strict=True)',
            f"register('{name}', strict=True)",
            f'register( "{name}", strict = True )',
        ),
        (f"{name}_cache.clear()", f"{name}_cache.clear()  # stale otherwise"),
    ]
    commands = [
        (f"make {name}-data", f"make {name}-data 2>&1 | tail -5", f"cd /srv/acme && make {name}-data"),
        (f"pytest -q -x tests/{name}", f"pytest -x -q tests/{name}", f"pytest -q -x tests/{name} | tail"),
    ]
    trial = Trial(name, marker, [*lines, *commands], [])
    for number in range(rng.randint(5, 8)):
        skipped = rng.choice(trial.clean) if rng.random() < SKIPS_A_STEP else None
        added = [rng.choice(spellings) for spellings in lines if spellings != skipped]
        ran = [command(rng.choice(spellings)) for spellings in commands if spellings != skipped]
        added.insert(rng.randint(0, len(added)), f"trace_{'abcdefgh'[number] * 3}()")
        ran.insert(
            rng.randint(0, len(ran)), command(rng.choice(("ls", "git status", f"make try-{'abcdefgh'[number] * 3}")))
        )
        task = rng.choice(ASKING).format(TOPICS[name])
        trial.runs.append(Run(task, f"{name}-session-{number}", f"dev-{number % 4}", {trial.path: added}, ran))
    return trial
