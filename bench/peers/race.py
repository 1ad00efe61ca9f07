"""Lines up the contenders, and measures each one's time and error on each cell."""

import ctypes
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Protocol, TypeVar

import numpy as np

from .accuracy import exact_results, largest_error
from .arrays import DISTINCT_INPUTS, DTYPES, Array, Cell, make_cell
from .frameworks import NumPy, PyTorch
from .harness import Call, Harness, NativeCall
from .native import Elemtune, Libm, Libmvec, Machine, Memcpy, Mkl, Sleef, Usual
from .options import TIERS, Options, UsageError
from .results import Results, Row, Score

# Below this, a framework's own work is lost in the noise of its call overhead.
SHORTEST_FOR_PYTHON = 1024

T = TypeVar("T")


class Contender(Protocol):
    name: str
    note: str

    def bind(self, cell: Cell) -> Call | None:
        """What computes the cell into cell.out, or None if this contender lacks it."""


def _peers(
    harness: Harness, machine: Machine, options: Options, notes: dict[str, str]
) -> list[Contender]:
    routes = (False,) if machine.is_intel or machine.isa == "other" else (False, True)
    makers: dict[str, Callable[[], list[Contender]]] = {
        "MKL HA": lambda: [Mkl("HA", machine, direct) for direct in routes],
        "MKL LA": lambda: [Mkl("LA", machine, direct) for direct in routes],
        "SLEEF": lambda: [Sleef(harness, machine)],
        "libmvec": lambda: [Libmvec(harness, machine)],
        "PyTorch": lambda: [PyTorch(machine)],
        "NumPy": lambda: [NumPy()],
        "libm": lambda: [Libm(harness)],
        "memcpy": lambda: [Memcpy()],
    }
    if options.range or options.nan or options.tier != TIERS[0]:
        makers[Usual.name] = lambda: [Usual(options.build, harness.ops())]
    is_short = options.size.elements(DTYPES[-1].bytes) < SHORTEST_FOR_PYTHON
    peers = []
    for name in _choose(options.peer, {n.lower().replace(" ", "-"): n for n in makers}, "--peer"):
        if name in (PyTorch.name, NumPy.name) and is_short:
            notes[name] = f"skipped: below {SHORTEST_FOR_PYTHON} elements it would time Python"
            continue
        try:
            peers += makers[name]()
            notes[name] = peers[-1].note
        except (OSError, ImportError) as error:
            notes[name] = f"skipped: {error}"
    return peers


def _choose(names: tuple[str, ...], known: Mapping[str, T], option: str) -> list[T]:
    for name in names:
        if name not in known:
            raise UsageError(f"{option}: '{name}' is none of {', '.join(known)}")
    return [value for name, value in known.items() if not names or name in names]


def _error(cell: Cell, call: Call, exact: Array) -> float:
    out = cell.out[: len(exact)]
    out.view(np.uint8).fill(0xFF)  # NaN, so that no one inherits another's results
    call()
    return largest_error(cell.result.decode(out), exact, cell.result, cell.op.by_magnitude)


def _measure(cell: Cell, contenders: list[Contender], harness: Harness) -> Row:
    calls = {c: call for c in contenders if (call := c.bind(cell))}
    overheads = {
        c: call
        for c in calls
        if not isinstance(calls[c], NativeCall) and (call := c.bind(cell.first(2)))
    }
    times = harness.best_times([*calls.values(), *overheads.values()])
    overhead_ns = dict(zip(overheads, times[len(calls) :], strict=True))
    exact = exact_results(cell.first(DISTINCT_INPUTS), harness)
    scores: dict[str, Score] = {}
    for (c, call), ns in zip(calls.items(), times, strict=False):
        net = max(ns - overhead_ns.get(c, 0), ns / 100) / len(cell.x)  # noise could leave nothing
        if c.name not in scores or net < scores[c.name].ns:
            is_yardstick = isinstance(c, Memcpy | Usual)
            scores[c.name] = Score(net, None if is_yardstick else _error(cell, call, exact))
    return Row(cell.op.name, cell.dtype.name, scores)


def _method(options: Options, machine: Machine) -> str:
    inputs = "from {:g} to {:g}".format(*options.range) if options.range else "in each op's range"
    nans = f", {options.nan:.2%} of them NaN" if options.nan else ""
    return (
        f"{machine.name}, {machine.isa}, one thread, {options.size} a call, inputs uniform"
        f" {inputs}{nans}. All contenders share the same arrays and take turns in random order; a"
        " time is the best of its samples. PyTorch and NumPy have the time of the same call on two"
        " elements taken off, so they pay nothing for Python or dispatch; the others pay in full."
        " Errors are the largest on these inputs, against long double."
    )


def _keep_freed_memory() -> None:
    """Spares page faults to long arrays, and to the frameworks' temporaries."""
    trim_threshold, mmap_max = -1, -4  # from malloc.h
    ctypes.CDLL(None).mallopt(trim_threshold, -1)
    ctypes.CDLL(None).mallopt(mmap_max, 0)


def race(options: Options) -> Results:
    _keep_freed_memory()
    np.seterr(all="ignore")
    harness, machine = Harness(options.build), Machine.detect(options.avx2)
    ops = _choose(options.op, harness.ops(), "--op")
    dtypes = _choose(options.dtype, {dtype.name: dtype for dtype in DTYPES}, "--dtype")
    if options.range:
        ops = [replace(op, low=options.range[0], high=options.range[1]) for op in ops]
    ours = Elemtune(options.build, options.tier)
    notes = {ours.name: ours.note}
    contenders = [ours, *_peers(harness, machine, options, notes)]
    rows = []
    for dtype in dtypes:
        print(f"measuring {dtype.name}", file=sys.stderr)
        for op in ops:
            if result := ours.result(op, dtype):
                cell = make_cell(op, dtype, result, options.size.elements(dtype.bytes), options.nan)
                rows.append(_measure(cell, contenders, harness))
                del cell  # before the next is made
    if not rows:
        raise UsageError("no selected op exists for a selected dtype")
    return Results(_method(options, machine), machine.isa, notes, rows)
