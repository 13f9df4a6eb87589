"""A signal at an awkward moment of start-up. A `sitecustomize` sends it, so that the moment is the same each time."""

import os
import signal
import sys

import pytest

from tests.support.app import AppProcess, app_environment

SENDER = """
import os, signal, sys, time

# A shell starts its background jobs, such as a test run, with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)

def send(*_):
    os.killpg(0, {number})
    time.sleep(0.5)

class Finalised:
    __del__ = send

def in_a_finaliser():
    Finalised()

def in_a_library_that_wraps_errors():
    try:
        send()
    except BaseException as error:
        raise ImportError("initialization failed") from error

class Finder:
    def find_spec(self, name, *_):
        if name == {module!r} and ("--multiprocessing-fork" in sys.orig_argv) == {in_worker}:
            sys.meta_path.remove(self)
            {how}()

sys.meta_path.insert(0, Finder())
"""


@pytest.fixture
def interrupted(github, tmp_path):
    def run(args, number, module, how="send", in_worker=False):
        sender = SENDER.format(number=int(number), module=module, how=how, in_worker=in_worker)
        (tmp_path / "sitecustomize.py").write_text(sender)
        environment = app_environment(github.url) | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
        with AppProcess(args, environment, tmp_path / "log") as command:
            return command.process.wait(60), command.log.read_text()

    return run


@pytest.mark.parametrize("module", ["wellworn.server.sidecar", "wellworn.server.worker"])
def test_ctrl_c_while_the_servers_worker_starts_stops_both_quietly(interrupted, module):
    code, output = interrupted(["serve", "--port", "0"], signal.SIGINT, module, in_worker=True)
    assert (code, "Traceback" in output) == (0, False), output


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("how", ["in_a_finaliser", "in_a_library_that_wraps_errors"])
def test_a_signal_during_an_import_stops_the_command_quietly(interrupted, number, how):
    assert interrupted(["serve", "--port", "0"], number, "wellworn.server.settings", how) == (128 + number, "")
