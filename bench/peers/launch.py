"""Runs each race in a process of its own, as the libraries read their settings only once."""

import ctypes
import importlib
import multiprocessing
import os
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import replace
from typing import Any, cast

from .options import Options, UsageError, environment
from .results import Cases, Results


def _keep_freed_memory() -> None:
    """Spares page faults to long arrays, and to the frameworks' temporaries."""
    trim_threshold, mmap_max = -1, -4  # from malloc.h
    ctypes.CDLL(None).mallopt(trim_threshold, -1)
    ctypes.CDLL(None).mallopt(mmap_max, 0)


def _race_here(module: str, options: Options) -> Any:
    os.environ.update(environment(options))
    _keep_freed_memory()
    importlib.import_module("numpy").seterr(all="ignore")  # only now that it has its settings
    return importlib.import_module(f".{module}", __package__).race(options)


def _launch(module: str, options: Options) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        try:
            return pool.submit(_race_here, module, options).result()
        except BrokenExecutor:
            raise UsageError("a library crashed or ran out of memory; --peer narrows it") from None


def launch(options: Options) -> Results:
    return cast(Results, _launch("race", options))


def launch_cases(kind: str, options: Options) -> Cases:
    """Some cases take other paths on AVX2, so a CPU with AVX-512 times them on both."""
    cases: Cases = _launch(kind, options)
    if kind in ("awkward", "loops", "losses", "unchanged") and "avx512" in cases.ratios:
        cases.ratios.update(_launch(kind, replace(options, avx2=True)).ratios)
    return cases
