"""Whole formulas through Python, beside NumPy, numexpr, Numba and eager PyTorch."""

import importlib
import sys
from functools import partial

import numpy as np

from .harness import Call, Harness
from .in_python import package
from .machine import Machine
from .options import Options, UsageError
from .programs import GROUPS, WITH_FUNCTIONS, Program
from .results import Cases
from .spellings import SPELLINGS, Values

SIZES = (20_000, 2_000_000)
DTYPES = {"f32": np.float32, "f64": np.float64}

METHOD = (
    "Each figure is the time of the fastest peer on that formula, over that of elemtune.evaluate."
    " All are called from Python, on the same arrays, and allocate their results from memory that"
    " has been used before. numexpr lacks erf, and so Black-Scholes."
)


def _values(program: Program, dtype: str, n: int) -> Values:
    uniform = np.random.default_rng(1).uniform
    arrays = {k: uniform(*span, n).astype(DTYPES[dtype]) for k, span in program.arrays.items()}
    return arrays | {name: float(x) for name, x in program.numbers.items()}


def _contenders(program: Program, values: Values) -> dict[str, Call]:
    """All that have the formula's functions. They must agree on its values and dtype."""
    able = [name for name in SPELLINGS if name != "numexpr" or "erf" not in program.text]
    calls = {name: SPELLINGS[name](program.text, values) for name in able}
    ours = np.asarray(calls["elemtune"]())
    for name, call in calls.items():
        theirs = np.asarray(call())
        is_promoted = theirs.dtype != ours.dtype and name != "numexpr"  # whose maximum is f64
        if is_promoted or not np.allclose(theirs, ours, rtol=1e-3, atol=1e-3):
            raise UsageError(f"{name} and elemtune disagree on {program.text}")
    return calls


def _costs(harness: Harness) -> str:
    elemtune, native = (importlib.import_module(m) for m in ("elemtune", "elemtune._native"))
    long, short = WITH_FUNCTIONS["Black-Scholes"], WITH_FUNCTIONS["GELU"]
    variables = [(k, ("f32", 0)) for k in long.arrays] + [(k, ("f64", 2)) for k in long.numbers]
    compiling, *calling = harness.best_times(
        [partial(native.compile_formula, long.text, tuple(variables), None, "accurate")]
        + [partial(elemtune.evaluate, p.text, _values(p, "f32", 10)) for p in (short, long)]
    )

    def on_threads(threads: int, values: Values) -> None:
        elemtune.set_threads(threads)
        elemtune.evaluate(long.text, values)

    values = _values(long, "f64", SIZES[-1])
    one, two = harness.best_times([partial(on_threads, threads, values) for threads in (1, 2)])
    elemtune.set_threads(1)
    return (
        f"Compiling Black-Scholes takes {compiling / 1e3:.0f} us. A repeated call on 10 elements"
        f" takes {calling[0] / 1e3:.1f} us for GELU, and {calling[1] / 1e3:.1f} us for"
        f" Black-Scholes with its five variables. On {SIZES[-1]:,} f64, two threads run it"
        f" {one / two:.2f} times as fast as one."
    )


def race(options: Options) -> Cases:
    package(options)
    harness, machine = Harness(options.build, options.rounds), Machine.detect(options.avx2)
    ratios: dict[str, dict[str, dict[str, float]]] = {}
    for dtype in (name for name in DTYPES if name in (options.dtype or DTYPES)):
        for group, programs in GROUPS.items():
            for name, n in ((name, n) for name in programs for n in SIZES):
                calls = _contenders(programs[name], _values(programs[name], dtype, n))
                times = dict(zip(calls, harness.best_times([*calls.values()]), strict=True))
                shown = ", ".join(f"{who} {ns / n:.2f}" for who, ns in times.items())
                print(f"{name}, {dtype}, {n}: {shown} ns an element", file=sys.stderr)
                ours = times.pop("elemtune")
                by_name = ratios.setdefault(dtype, {}).setdefault(f"{group}, {n:,}", {})
                by_name[name] = min(times.values()) / ours
    if not ratios:
        raise UsageError(f"the formulas run on {' and '.join(DTYPES)}")
    peers = zip([*SPELLINGS][1:], ("numpy", "numexpr", "numba", "torch"), strict=True)
    versions = ", ".join(f"{name} {sys.modules[module].__version__}" for name, module in peers)
    method = f"{machine.name}, one thread; {versions}. {METHOD} {_costs(harness)}"
    return Cases(method, {machine.isa: ratios})
