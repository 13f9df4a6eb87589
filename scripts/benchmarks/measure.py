"""What a row is given and gives back, and how work is timed."""

import math
import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Run:
    folder: Path
    quick: bool
    clones: Path | None = None
    """A folder of real repositories."""

    def size(self, full: int) -> int:
        return full // 10 if self.quick else full

    def use_store(self, name: str) -> Path:
        """For this process, and those that it starts from now on."""
        path = self.folder / f"{name}.db"
        os.environ["WELLWORN_DATABASE_URL"] = f"sqlite:///{path}"
        return path


@dataclass(frozen=True)
class Result:
    work: str
    ours: str
    baseline: str = ""
    target: str = ""
    met: bool | None = None
    right: bool = True
    """Whether the work gave the right answer, however long it took."""
    figures: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak resident memory of the whole process."""

    def __str__(self) -> str:
        return f"{duration(self.seconds)}, {self.megabytes:,.0f} MB"


def duration(seconds: float) -> str:
    return f"{seconds:.{2 if seconds < 2 else 1 if seconds < 100 else 0}f} s"


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[math.ceil(share * len(values)) - 1]


def timed(work: Callable[..., Any], *args: Any) -> tuple[Cost, Any]:
    started, cpu = time.perf_counter(), sum(os.times()[:4])
    value = work(*args)
    return Cost(time.perf_counter() - started, sum(os.times()[:4]) - cpu, _peak_megabytes()), value


def apart(work: Callable[..., Any], *args: Any) -> Any:
    """Calls the function in a new process, so that nothing is warm and its peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *args).result()


def command(*argv: object) -> Cost:
    """Of a program, from its start to its end."""
    # A child's peak is at least that of the process that started it, so a small one must.
    cost: Cost = apart(_command, [str(part) for part in argv])
    return cost


def wellworn(*args: object) -> Cost:
    return command(sys.executable, "-m", "wellworn", *args)


def _command(argv: list[str]) -> Cost:
    cost, done = timed(lambda: subprocess.run(argv, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True))
    if done.returncode and (done.returncode != 1 or done.stderr):  # An audit's findings are no failure.
        raise RuntimeError(f"{' '.join(argv)} failed: {done.stderr}")
    return Cost(cost.seconds, cost.cpu_seconds, _rusage_megabytes(resource.RUSAGE_CHILDREN))


def _peak_megabytes() -> float:
    if (status := Path("/proc/self/status")).exists():  # Linux's rusage would count the parent's memory too.
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024
    return _rusage_megabytes(resource.RUSAGE_SELF)


def _rusage_megabytes(who: int) -> float:
    return resource.getrusage(who).ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
