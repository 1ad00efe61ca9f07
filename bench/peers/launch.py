"""Runs each race in a process of its own, as the libraries read their settings only once."""

import multiprocessing
import os
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

from .options import Options, UsageError, environment
from .results import Results


def _race_here(options: Options) -> Results:
    os.environ.update(environment(options))
    from .race import race  # only now, since it loads NumPy

    return race(options)


def launch(options: Options) -> Results:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        try:
            return pool.submit(_race_here, options).result()
        except BrokenExecutor:
            raise UsageError("a library crashed or ran out of memory; --peer narrows it") from None
