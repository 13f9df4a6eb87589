"""What a hook does at each moment of a session."""

import sys
from pathlib import Path

from wellworn.sources.hooks.events import Event, Moment
from wellworn.sources.hooks.notes import FOLDER, Marks, checkout_at, forget_old_sessions
from wellworn.usecases.hooks.lessons import lessons_at_start, lessons_for_output

BEGAN, STOPPED = "began", "stopped"


def answer(event: Event, served: Path, log: Path | None) -> str:
    """What to tell the agent, which is mostly nothing. `served` is the git folder that the hook is for."""
    if not (found := checkout_at(event.folder)):
        return ""
    checkout, git_folder = found
    marks = Marks(git_folder, event.session)
    if event.moment is Moment.END:
        # A submodule's git folder is inside its parent's.
        if git_folder.is_relative_to(served) and (not event.session or _is_first_to_end(marks)):
            _ingest_in_background(checkout, log or git_folder / FOLDER / "ingest.log")
        return ""
    # What an agent has cloned for its work, or checked out as a submodule, is somebody else's.
    if git_folder != served or not event.session:
        return ""
    if event.moment is Moment.COMMAND:
        return lessons_for_output(event, checkout, git_folder, marks)
    if event.moment is Moment.STOP:
        return _at_stop(event, checkout, marks)
    if marks.time_of(STOPPED) >= marks.time_of(BEGAN):  # The work of a turn that was interrupted is still unchecked.
        marks.set(BEGAN)
    if event.moment is Moment.PROMPT:
        return ""
    forget_old_sessions(git_folder)
    return lessons_at_start(event, checkout, git_folder, marks)


def _at_stop(event: Event, checkout: Path, marks: Marks) -> str:
    began = marks.time_of(BEGAN)
    marks.set(STOPPED)
    if event.was_sent_back:
        return ""
    from wellworn.usecases.hooks.warnings import new_warnings

    return new_warnings(checkout, began, marks)


def _is_first_to_end(marks: Marks) -> bool:
    try:
        return marks.claim_anew("ended")
    except OSError:
        return True  # To ingest twice does no harm.


def _ingest_in_background(checkout: Path, log: Path) -> None:
    import subprocess

    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("wb") as output:
        subprocess.Popen(
            # -P keeps a `wellworn` folder in the repository from being run instead.
            [sys.executable, "-P", "-m", "wellworn", "-C", str(checkout), "ingest"],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
