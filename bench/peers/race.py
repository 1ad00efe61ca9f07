"""Lines up the contenders, and measures each one's time and error on each cell."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Protocol

import numpy as np

from .accuracy import Reference
from .arrays import DISTINCT_INPUTS, DTYPES, Array, Cell, Dtype, Task, make_cell, tasks_of
from .frameworks import Allocating, NumPy, PyTorch
from .harness import Call, Harness, NativeCall
from .machine import Machine
from .native import Libm, Libmvec, Memcpy, Mkl, Sleef
from .options import TIERS, Options, UsageError, choose, peer_flag
from .ours import Elemtune, SinThenCos, Usual
from .results import Results, Row, Score

# Below this, a framework's own work is lost in the noise of its call overhead.
SHORTEST_FOR_PYTHON = 1024


class Contender(Protocol):
    name: str
    note: str

    def bind(self, cell: Cell) -> Call | None:
        """What computes the cell into its outputs, or None if this contender lacks it."""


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
        SinThenCos.name: lambda: [SinThenCos(options.build, options.tier, harness)],
    }
    if options.range or options.nan or options.tier != TIERS[0]:
        makers[Usual.name] = lambda: [Usual(options.build, harness.ops())]
    is_short = options.size.elements(max(d.bytes for d in DTYPES)) < SHORTEST_FOR_PYTHON
    peers = []
    flags = {peer_flag(name): name for name in makers}
    for name in choose(options.peer, flags, "--peer"):
        if name in (PyTorch.name, NumPy.name) and is_short:
            notes[name] = f"skipped: below {SHORTEST_FOR_PYTHON} elements it would time Python"
            continue
        try:
            peers += makers[name]()
            notes[name] = peers[-1].note
        except (OSError, ImportError) as error:
            notes[name] = f"skipped: {error}"
    return peers


def chosen_tasks(harness: Harness, options: Options) -> Iterator[Task]:
    ops = choose(options.op, harness.ops(), "--op")
    if options.range:
        ops = [replace(op, ranges=(options.range,) * len(op.ranges)) for op in ops]
    found = False
    for dtype in choose(options.dtype, {dtype.name: dtype for dtype in DTYPES}, "--dtype"):
        if tasks := [task for op in ops for task in tasks_of(harness, op, dtype)]:
            print(f"measuring {dtype.name}", file=sys.stderr)
            found = True
            yield from tasks
    if not found:
        raise UsageError("no selected op exists for a selected dtype")


def _error(head: Cell, call: Call, reference: Reference) -> float | None:
    for out in head.outputs:
        out.view(np.uint8).fill(0xFF)  # NaN, so that no one inherits another's results
    result = call()
    if isinstance(call, Allocating):
        call.keep(result)
    return reference.largest_error()


def net_of_overhead(ns: float, overhead_ns: float) -> float:
    return max(ns - overhead_ns, ns / 100)  # noise could leave nothing


def _measure(cell: Cell, contenders: list[Contender], harness: Harness) -> Row:
    calls = {c: call for c in contenders if (call := c.bind(cell))}
    overheads = {
        c: call
        for c in calls
        if not isinstance(calls[c], NativeCall) and (call := c.bind(cell.first(2)))
    }
    times = harness.best_times([*calls.values(), *overheads.values()])
    overhead_ns = dict(zip(overheads, times[len(calls) :], strict=True))
    fastest: dict[str, tuple[float, Contender]] = {}
    for c, ns in zip(calls, times, strict=False):
        net = net_of_overhead(ns, overhead_ns.get(c, 0)) / len(cell)
        if c.name not in fastest or net < fastest[c.name][0]:
            fastest[c.name] = net, c
    head = cell.first(DISTINCT_INPUTS)
    reference = Reference(head, harness)
    scores = {}
    for name, (net, c) in fastest.items():
        is_yardstick = isinstance(c, Memcpy | Usual | SinThenCos)
        scores[name] = Score(net, None if is_yardstick else _error(head, calls[c], reference))
    return Row(cell.label, cell.dtype.name, scores)


def _inputs(options: Options) -> str:
    span = "from {:g} to {:g}".format(*options.range) if options.range else "in each op's range"
    nans = f", {options.nan:.2%} of them NaN" if options.nan else ""
    return f"{options.size} a call, inputs uniform {span}{nans}"


def race(options: Options) -> Results:
    def add_nans(values: Array, _: Dtype, random: np.random.Generator) -> None:
        values[random.random(values.shape) < options.nan] = np.nan

    harness, machine = Harness(options.build, options.rounds), Machine.detect(options.avx2)
    choose(options.op, harness.ops(), "--op")  # before the peers, which are slow to load
    ours = Elemtune(options.build, options.tier)
    notes = {ours.name: ours.note}
    contenders = [ours, *_peers(harness, machine, options, notes)]
    rows = []
    for task in chosen_tasks(harness, options):
        cell = make_cell(task, options.size.elements(task.dtype.bytes), add_nans)
        rows.append(_measure(cell, contenders, harness))
        del cell  # before the next is made
    setup = f"{machine.name}, {machine.isa}, one thread"
    return Results(setup, f"{setup}, {_inputs(options)}.", notes, rows)
