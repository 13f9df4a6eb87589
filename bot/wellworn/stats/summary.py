"""The figures as Markdown, to read in a terminal or to paste in an issue."""

from collections.abc import Iterable, Iterator, Sequence

from wellworn.stats.figures import Stats
from wellworn.text.markdown import plain

MAX_WEEKS = 12


def summary(stats: Stats) -> str:
    period = f"{stats.since:%Y-%m-%d} to {stats.until:%Y-%m-%d}" if stats.since else f"up to {stats.until:%Y-%m-%d}"
    sections = (_totals, _patterns, _calibration, _mistakes, _gaps)
    blocks = [block for section in sections for block in section(stats)]
    return "\n\n".join([f"# wellworn in {plain(stats.repository)}, {period}", *blocks]) + "\n"


def _totals(stats: Stats) -> Iterator[str]:
    proposals, recall = stats.proposals, stats.recall
    statuses = ", ".join(f"{count} {status}" for status, count in stats.statuses.items())
    yield (
        f"- Patterns: {statuses or 'none yet'}\n"
        f"- Proposals: {proposals.opened} opened, {proposals.merged} merged, {proposals.rejected} rejected; "
        f"{proposals.waiting} waiting now\n"
        f"- Requests that recall answered: {recall.hits if recall.hits.of else 'none were made'}\n"
        f"- Tokens, estimated: {recall.tokens:,} given to agents; {stats.entry_tokens:,} in the skills' entries"
    )


def _patterns(stats: Stats) -> Iterator[str]:
    if not stats.patterns:
        return
    yield "## Success with and without each pattern"
    rows = (
        (f"{p.id} {plain(p.title)}", p.status, p.deliveries, p.tokens, p.given, p.not_given, p.difference or "too few")
        for p in stats.patterns
    )
    yield _table(("Pattern", "Status", "Given", "Tokens", "With", "Without", "Difference"), rows)
    yield "Ranges are 95% intervals. Only a canary chooses sessions at random; elsewhere a difference shows no cause."


def _calibration(stats: Stats) -> Iterator[str]:
    found = stats.calibration
    if found.bands:
        yield "## How well confidence predicts success"
        yield _table(("Confidence", "Succeeded"), ((f"{band.confidence:.2f}", band.success) for band in found.bands))
        yield f"Brier score {found.brier:.3f}; always guessing the mean scores {found.baseline:.3f}. Lower is better."


def _mistakes(stats: Stats) -> Iterator[str]:
    found = stats.mistakes
    if found.weeks or found.errors or found.corrections:
        yield "## Repeated mistakes and corrections"
    if found.weeks:
        yield _table(
            ("Week of", "Sessions", "Repeated mistakes", "Corrections", "Repeated corrections"),
            (
                (week.start, week.sessions, week.repeated_mistakes, week.corrections, week.repeated_corrections)
                for week in found.weeks[-MAX_WEEKS:]
            ),
        )
    for heading, repeated in (("Error", found.errors), ("Correction", found.corrections)):
        if repeated:
            yield _table((heading, "Sessions"), ((plain(one.text), one.sessions) for one in repeated))


def _gaps(stats: Stats) -> Iterator[str]:
    if stats.gaps:
        yield "## Tasks that no skill covers"
        yield _table(("Such as", "Times", "Failed"), ((plain(g.task), g.times, g.failures) for g in stats.gaps))


def _table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    # A bar ends a cell even inside a code span.
    cells = [list(heading), *([str(cell).replace("\\|", "|").replace("|", "\\|") for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)
