"""What the cases share that set the Python package against its peers."""

import importlib
import math
import random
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
RACE_SAMPLE_SECONDS, RACE_SECONDS, FEWEST_RACE_ROUNDS = 200e-6, 0.6, 4

UNTUNED = "  # as first used, before the tuning"  # another text, and so another program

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


def best_times(calls: dict[str, Call], most_rounds: int) -> dict[str, float]:
    """In ns. The clock is the whole process's, since JAX may hand its work to another thread."""
    timers = {name: timeit.Timer(call, timer=time.process_time) for name, call in calls.items()}
    best = {name: min(timer.repeat(2, 1)) for name, timer in timers.items()}
    affordable = RACE_SECONDS / sum(max(seconds, RACE_SAMPLE_SECONDS) for seconds in best.values())
    for _ in range(min(most_rounds, max(int(affordable), FEWEST_RACE_ROUNDS))):
        for name in random.sample([*timers], len(timers)):
            repeats = math.ceil(RACE_SAMPLE_SECONDS / best[name])
            best[name] = min(best[name], timers[name].timeit(repeats) / repeats)
    return {name: seconds * 1e9 for name, seconds in best.items()}
