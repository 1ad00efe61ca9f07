"""Strided inputs and a dense output, beside NumPy."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import as_strided

from .arrays import Array, Cell, make_cell
from .frameworks import NumPy
from .harness import Harness
from .machine import Machine
from .options import Options, UsageError
from .ours import Elemtune
from .race import chosen_tasks, net_of_overhead
from .results import Cases

SIDE = 256
COUNT = SIDE * SIDE

# Each is a view of COUNT elements, from an array of twice as many.
LAYOUTS: dict[str, Callable[[Array], Array]] = {
    "every other element": lambda x: x[::2],
    "reversed": lambda x: x[:COUNT][::-1],
    "broadcast column": lambda x: as_strided(x, (SIDE, SIDE), (x.itemsize, 0)),
    "sixteen 2s, transposed": lambda x: x[:COUNT].reshape((2,) * 16).T,
}

METHOD = (
    f"Each figure is NumPy's time over elemtune's, for {COUNT} elements of a strided input and a"
    " dense output. elemtune pays for all of elt_apply_tensors, and NumPy has the time of a call on"
    " two elements taken off."
)


def laid_out(cell: Cell, layout: Callable[[Array], Array]) -> Cell:
    inputs = tuple(map(layout, cell.inputs))
    outputs = tuple(out[:COUNT].reshape(inputs[0].shape) for out in cell.outputs)
    return replace(cell, inputs=inputs, outputs=outputs)


def race(options: Options) -> Cases:
    options = replace(options, op=options.op or ("abs",), dtype=options.dtype or ("f32", "f64"))
    harness, machine = Harness(options.build, options.rounds), Machine.detect(options.avx2)
    ours, numpy = Elemtune(options.build, options.tier), NumPy()
    ratios: dict[str, dict[str, dict[str, float]]] = {}
    for task in chosen_tasks(harness, options):
        dense = make_cell(task, 2 * COUNT)
        overhead = numpy.bind(dense.first(2))
        if not overhead or not dense.inputs:
            continue
        for name, layout in LAYOUTS.items():
            cell = laid_out(dense, layout)
            theirs = numpy.bind(cell)
            assert theirs
            our_ns, *their_ns = harness.best_times([ours.on_tensors(cell), theirs, overhead])
            by_op = ratios.setdefault(task.dtype.name, {}).setdefault(name, {})
            by_op[task.label] = net_of_overhead(*their_ns) / our_ns
    if not ratios:
        raise UsageError("no selected op has inputs, and exists in NumPy for a selected dtype")
    setup = f"{machine.name}, one thread, NumPy {np.__version__}; {ours.note}."
    return Cases(f"{setup} {METHOD}", {machine.isa: ratios})
