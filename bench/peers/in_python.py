"""What the cases share that set the Python package against plain NumPy."""

import importlib
import math
import statistics
import sys
import time
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np

from .harness import Call
from .machine import Machine
from .options import Options
from .results import Cases

SAMPLE_SECONDS = 100e-6
MOST_SECONDS = 4e-3  # of a round, on average; slower calls get fewer rounds
FEWEST_ROUNDS = 5

# What to do before a sample, untimed, and the call to time.
Contender = tuple[Callable[[], object], Call]


def package(options: Options) -> Any:
    sys.path.insert(0, str(options.build / "peers-python"))
    return importlib.import_module("elemtune")


def cases(options: Options, ratio: str, by_dtype: dict[str, Any]) -> Cases:
    machine = Machine.detect(options.avx2)
    method = (
        f"{machine.name}, one thread; NumPy {np.__version__}. Each figure is {ratio}:"
        " the median over pairs of neighbouring samples of the thread's CPU time."
    )
    return Cases(method, {machine.isa: by_dtype})


def _sample(contender: Contender, repeats: int) -> float:
    prepare, call = contender
    prepare()
    timer = timeit.Timer(call, timer=time.thread_time)
    timer.timeit(repeats - 1)  # refills the caches that `prepare` has emptied
    return timer.timeit(repeats) / repeats


def gain(theirs: Contender, ours: Contender, rounds: int) -> float:
    """Their time over ours."""
    seconds = [min(_sample(each, 1), _sample(each, 2)) for each in (theirs, ours)]
    repeats = [math.ceil(SAMPLE_SECONDS / each) for each in seconds]
    affordable = int(rounds * MOST_SECONDS / sum(seconds))
    return statistics.median(
        _sample(theirs, repeats[0]) / _sample(ours, repeats[1])
        for _ in range(min(rounds, max(affordable, FEWEST_ROUNDS)))
    )
