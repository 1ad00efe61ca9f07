"""elemtune's speed on values that real data is full of, as a share of its usual speed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from .arrays import BOOL, Array, Dtype, Spoiler, Task, make_cell, make_inputs
from .harness import Harness
from .machine import Machine
from .options import Options, UsageError
from .ours import Elemtune
from .race import chosen_tasks
from .results import Cases

SHARE = 0.1
LARGEST_PHASE = 1e8

# A huge input of these is a phase, and no bound on the speed holds beyond LARGEST_PHASE.
PERIODIC = ("sin", "cos", "tan", "sinc", "sincos", "cis", "cos_backward")
PERIODIC_IF_COMPLEX = ("exp", "exp2", "expm1", "sinh", "cosh", "tanh")

# Each gives magnitudes, from the exponent e of the dtype's least normal number, its precision p,
# and numbers u that are uniform between 0 and 1.
Magnitudes = Callable[[int, int, Array], Array | float]
MAGNITUDES: dict[str, Magnitudes] = {
    "zeros": lambda e, p, u: 0.0,
    "nan": lambda e, p, u: np.nan,
    "infinities": lambda e, p, u: np.inf,
    "tails": lambda e, p, u: -e * (0.5 + u),
    "huge": lambda e, p, u: np.exp2(-e * (1 + u) / 2),
    "tiny": lambda e, p, u: np.exp2(e / 2 + u * (e / 2 + 1 - p)),
}

METHOD = (
    "Each figure is the speed on such inputs as a share of the speed on the op's usual ones. In all"
    f" cases but phases, {SHARE:.0%} of each input's elements are replaced, at random places, and"
    " keep their signs. Tails lie around where exp and exp2 overflow or underflow: 63 to 189 for"
    " f32. Huge numbers have squares that overflow; tiny ones have squares that underflow, and"
    " include subnormals. Periodic ops get no huge numbers, but on real dtypes phases: all inputs"
    f" uniform up to {LARGEST_PHASE:g}."
)


def _replace_some(magnitudes: Magnitudes, values: Array, dtype: Dtype, random: Generator) -> None:
    chosen = random.random(len(values)) < SHARE
    u = random.random(values[chosen].shape)
    values[chosen] = np.copysign(magnitudes(dtype.min_exponent, dtype.precision, u), values[chosen])


def _spread_phases(values: Array, _: Dtype, random: Generator) -> None:
    values[:] = random.uniform(-LARGEST_PHASE, LARGEST_PHASE, values.shape)


def _spoilers(task: Task) -> dict[str, Spoiler]:
    cases: dict[str, Spoiler] = {name: partial(_replace_some, m) for name, m in MAGNITUDES.items()}
    if task.op.name in PERIODIC + (PERIODIC_IF_COMPLEX if task.dtype.is_complex else ()):
        del cases["huge"]
        if not task.dtype.is_complex and task.dtype.name != "f16":  # which cannot hold them
            cases["phases"] = _spread_phases
    return cases


def race(options: Options) -> Cases:
    harness, machine = Harness(options.build, options.rounds), Machine.detect(options.avx2)
    ours = Elemtune(options.build, options.tier)
    shares: dict[str, dict[str, dict[str, float]]] = {}
    for task in chosen_tasks(harness, options):
        if task.dtype is BOOL or not task.input_dtypes:
            continue
        cell, spoilers = make_cell(task, options.size.amount), _spoilers(task)
        spoilt = [replace(cell, inputs=make_inputs(task, len(cell), s)) for s in spoilers.values()]
        usual, *times = harness.best_times([ours.call_for(each) for each in (cell, *spoilt)])
        for case, ns in zip(spoilers, times, strict=True):
            shares.setdefault(task.dtype.name, {}).setdefault(case, {})[task.label] = usual / ns
    if not shares:
        raise UsageError("no selected op takes floats")
    setup = f"{machine.name}, one thread, {options.size} a call, {ours.note}."
    return Cases(f"{setup} {METHOD}", {machine.isa: shares})
