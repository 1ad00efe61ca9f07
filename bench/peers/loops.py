"""Times each of NumPy's loops that elemtune could take, and chooses those that it takes."""

import importlib
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from .data import TAKEN_LOOPS
from .harness import Harness
from .in_python import FEWEST_ROUNDS, Contender, cases, gain, package
from .machine import Machine
from .options import IN_CACHE, Options, UsageError
from .results import Cases

HEADING = "# The ISA, the ufunc and its dtypes. Written by: bench/peers/run --cases loops --save\n"

NARROW, COMPLEX = ("bf16", "f16"), ("c64", "c128")
REAL = (*NARROW, "f32", "f64")

# Arithmetic must keep NumPy's bits, and on f32 and f64 only memory limits it.
CANDIDATES = {
    "sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh"
    " exp exp2 expm1 log log2 log10 log1p sqrt": (*REAL, *COMPLEX),
    "cbrt power arctan2 hypot logaddexp": REAL,
    "add subtract multiply divide square reciprocal": NARROW,
}

# Each case's length, and the least gain in it that a loop needs to be taken.
CASES = {
    "in cache": (IN_CACHE.amount, 1.2),
    "10 elements": (10, 0.9),
    "in place": (IN_CACHE.amount, 1.0),
    "stride 2": (IN_CACHE.amount, 0.9),
    "1% NaN": (IN_CACHE.amount, 0.9),
    "wide range": (IN_CACHE.amount, 0.9),  # past the domain, and into overflow
    "in memory": (1 << 20, 0.9),
}
# A loop that gains this much in cache does not wait for memory, and is not timed there.
SURE_GAIN = 4
CLOSE_CALL = 1.3  # within this factor of the gain that is needed, a case gets all rounds


def _candidates(options: Options) -> Iterator[tuple[str, str]]:
    for names, dtypes in CANDIDATES.items():
        for name, dtype in ((name, dtype) for name in names.split() for dtype in dtypes):
            if name in (options.op or [name]) and dtype in (options.dtype or [dtype]):
                yield name, dtype


def _input(span: tuple[float, float], dtype: Any, n: int, seed: int) -> Any:
    parts = np.random.default_rng(seed).uniform(*span, (2, n))
    return (parts[0] + 1j * parts[1] if dtype.kind == "c" else parts[0]).astype(dtype)


def _call(case: str, ufunc: Any, spans: tuple[tuple[float, float], ...], dtype: Any) -> Any:
    step = 2 if case == "stride 2" else 1
    if case == "wide range":
        spans = tuple((-2 * most, 2 * most) for most in np.abs(spans).max(axis=1))
    inputs = [_input(s, dtype, CASES[case][0] * step, k)[::step] for k, s in enumerate(spans)]
    if case == "1% NaN":
        inputs[0][::100] = np.nan
    if case != "in place":
        return partial(ufunc, *inputs)

    def in_place(x: Any) -> None:
        ufunc(x, *inputs[1:], out=x)

    return lambda: in_place(inputs[0].copy())


def _gain_in(case: str, theirs: Contender, ours: Contender, rounds: int) -> float:
    rough = gain(theirs, ours, min(rounds, FEWEST_ROUNDS))
    is_close = 1 / CLOSE_CALL < rough / CASES[case][1] < CLOSE_CALL
    return gain(theirs, ours, rounds) if is_close else rough


def _is_faster(gains: dict[str, float]) -> bool:
    return all(found >= CASES[case][1] for case, found in gains.items())


def _save(isa: str, chosen: dict[str, list[str]]) -> None:
    lines = TAKEN_LOOPS.read_text().splitlines(keepends=True)
    rows = [line for line in lines if line.split()[0] not in ("#", isa)]
    rows += [f"{isa} {name} {' '.join(dtypes)}\n" for name, dtypes in chosen.items()]
    TAKEN_LOOPS.write_text(HEADING + "".join(sorted(rows)))


def race(options: Options) -> Cases:
    elemtune, machine = package(options), Machine.detect(options.avx2)
    importlib.import_module("ml_dtypes")
    spans = {op.number: op.ranges for op in Harness(options.build).ops().values()}
    ratios: dict[str, dict[str, dict[str, float]]] = {}
    chosen: dict[str, list[str]] = {}
    for name, dtype in _candidates(options):
        take = partial(elemtune._numpy.accelerate.take_loops, {name: [dtype]})
        if not take():
            raise UsageError(
                f"{name} on {dtype} has no loop in NumPy, or no {machine.isa} kernel here"
            )
        ranges = spans[elemtune._ops.op.builtin_number(name)]
        gains: dict[str, float] = {}
        for case in CASES:
            if case == "in memory" and gains["in cache"] > SURE_GAIN:
                continue
            call = _call(
                case, getattr(np, name), ranges, np.dtype(elemtune._arrays.dtypes.LONG_NAMES[dtype])
            )
            gains[case] = _gain_in(case, (elemtune.restore, call), (take, call), options.rounds)
            ratios.setdefault(dtype, {}).setdefault(case, {})[name] = gains[case]
        if _is_faster(gains):
            chosen.setdefault(name, []).append(dtype)
    if not ratios:
        raise UsageError("no ufunc that could be taken has such a name and dtype")
    if options.save:
        _save(machine.isa, chosen)
    return cases(options, "a ufunc's time with its own loop over that with elemtune's", ratios)
