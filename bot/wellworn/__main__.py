"""Starts the command, in a process that is set up to start and end quickly, and quietly on a signal."""

import atexit
import gc
import os
import signal
import sys

STOPS = (signal.SIGINT, signal.SIGTERM)


def main() -> None:
    try:
        try:
            _run()
        finally:
            # Nothing is left to tidy, and an exception in the interpreter's own exit would be printed.
            for number in STOPS:
                if callable(signal.getsignal(number)):
                    signal.signal(number, signal.SIG_DFL)
    except BaseException as error:
        if stop := _signal_behind(error):
            raise SystemExit(128 + stop) from None
        raise


def start_quickly() -> None:
    # Imports and mining make many objects that live on. By default the collector looks at them all again and again.
    gc.set_threshold(100_000, 20, 20)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Looking for them reads every installed package's metadata.


def _run() -> None:
    sys.unraisablehook = _repeat_lost_signal
    start_quickly()
    if sys.argv[1:] == ["hook", "run"]:  # An agent waits for this after every command, so the parser is not loaded.
        from wellworn.cli.hook_run import run_hook

        run_hook()
        return

    from wellworn.cli.main import main as run_command

    run_command()


def _signal_behind(error: BaseException | None) -> int | None:
    """A signal is raised wherever the program is, and may be wrapped there: as a failed import, for example."""
    while error is not None:
        if isinstance(error, KeyboardInterrupt):
            return signal.SIGINT
        if isinstance(error, SystemExit) and error.code == 128 + signal.SIGTERM:
            return signal.SIGTERM
        error = error.__context__ or error.__cause__
    return None


def _repeat_lost_signal(lost: "sys.UnraisableHookArgs") -> None:
    """Python prints and drops what is raised in a finaliser, and every import runs one. The command would go on."""
    if stop := _signal_behind(lost.exc_value):
        from threading import Timer

        again = Timer(0.01, os.kill, (os.getpid(), stop))
        again.daemon = True
        again.start()
    else:
        sys.__unraisablehook__(lost)


if __name__ == "__main__":
    main()
