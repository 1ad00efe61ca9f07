"""Whole formulas through Python, interpreted and compiled, beside the libraries and a C loop."""

import importlib
import json
import os
import pickle
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from .harness import Call
from .in_python import UNTUNED, best_times, package
from .machine import Machine
from .options import Options, UsageError
from .programs import ARITHMETIC, GROUPS, WITH_FUNCTIONS, Program
from .results import OURS, Cases
from .spellings import C_FLAGS, C_LOOP, SPELLINGS, Values

SIZES = (20_000, 2_000_000, 20_000_000)
DTYPES = {"f32": np.float32, "f64": np.float64}
MODULES = {
    "NumPy": "numpy",
    "numexpr": "numexpr",
    "Numba": "numba",
    "PyTorch": "torch",
    "JAX": "jax",
}
INTERPRETED = "interpreted"

HOPELESS = 2  # a peer so much slower than the best, on millions of elements, runs no longer ones

METHOD = (
    "Each figure is the time of the fastest of those peers on that formula, over that of"
    " elemtune.evaluate. All are called from Python on one core, and allocate their results from"
    " memory that has been used before. The C loop is built with `{flags}`, and counts among the"
    " peers of compiled arithmetic. numexpr lacks erf, and so Black-Scholes."
)

RECORDER = """
import elemtune, numpy as np, pickle, sys
for text, values in pickle.load(sys.stdin.buffer):
    for n in {sizes}:
        arrays = {{k: np.repeat(x, n) for k, x in values.items() if np.ndim(x)}}
        elemtune.evaluate(text, values | arrays)
"""


def _values(program: Program, dtype: str, n: int) -> Values:
    draw = partial(np.random.default_rng(1).random, n, DTYPES[dtype])
    arrays = {k: draw() * (high - low) + low for k, (low, high) in program.arrays.items()}
    return arrays | {name: float(x) for name, x in program.numbers.items()}


def _tune(options: Options, runs: list[tuple[str, Values]], folder: Path) -> float:
    """As a user would, but for the formulas alone, so that the table stays. Gives the seconds."""
    workload = folder / "workload.jsonl"
    recording = {"ELEMTUNE_RECORD": str(workload), "PYTHONPATH": sys.path[0]}
    recorder = [sys.executable, "-c", RECORDER.format(sizes=SIZES)]
    subprocess.run(recorder, input=pickle.dumps(runs), env=os.environ | recording, check=True)
    records = [json.loads(line) | {"calls": []} for line in workload.read_text().splitlines()]
    workload.write_text("\n".join(map(json.dumps, records)))
    start = time.monotonic()
    tuner = [str(options.build / "bin/elemtune"), "tune", "--workload", str(workload)]
    subprocess.run(tuner, env=os.environ | {"XDG_CACHE_HOME": str(folder)}, stdout=2, check=True)
    return time.monotonic() - start


def _check_agreement(program: Program, calls: dict[str, Call]) -> None:
    ours = np.asarray(calls[OURS]())
    for name, call in calls.items():
        theirs = np.asarray(call())
        is_promoted = theirs.dtype != ours.dtype and name != "numexpr"  # whose maximum is f64
        if is_promoted or not np.allclose(theirs, ours, rtol=1e-3, atol=1e-3):
            raise UsageError(f"{name} and elemtune disagree on {program.text}")


def _times(program: Program, dtype: str, options: Options) -> dict[int, dict[str, float]]:
    able = [name for name in SPELLINGS if name != "numexpr" or "erf" not in program.text]
    by_size = {}
    for n in SIZES:
        values = _values(program, dtype, n)
        calls = {name: SPELLINGS[name](program.text, values) for name in able}
        calls[INTERPRETED] = SPELLINGS[OURS](program.text + UNTUNED, values)
        if n == SIZES[0]:
            _check_agreement(program, calls)
        times = by_size[n] = best_times(calls, options.rounds)
        if n > SIZES[0]:
            limit = HOPELESS * min(times[name] for name in able if name in MODULES)
            able = [name for name in able if name not in MODULES or times[name] < limit]
    return by_size


def _contests(group: str, times: dict[str, float]) -> dict[str, float]:
    in_python = min(ns for name, ns in times.items() if name in MODULES)
    if GROUPS[group] is ARITHMETIC:
        compiled = {f"compiled, {group}": min(in_python, times[C_LOOP])}
    else:
        compiled = {f"compiled, {group}": in_python, "compiled, against the C loop": times[C_LOOP]}
    compiled["compiled over interpreted"] = times[INTERPRETED]
    ratios = {contest: ns / times[OURS] for contest, ns in compiled.items()}
    return ratios | {f"interpreted, {group}": in_python / times[INTERPRETED]}


def _costs(options: Options) -> str:
    elemtune, native = (importlib.import_module(m) for m in ("elemtune", "elemtune._native"))
    program = WITH_FUNCTIONS["Black-Scholes"]
    types = dict.fromkeys(program.arrays, ("f32", 0)) | dict.fromkeys(program.numbers, ("f64", 2))
    compiling = partial(native.compile_formula, program.text, (*types.items(),), None, "accurate")
    calling = partial(elemtune.evaluate, program.text, _values(program, "f32", 10))
    ns = best_times({"compiling": compiling, "calling": calling}, options.rounds)
    return (
        f"Preparing Black-Scholes takes {ns['compiling'] / 1e3:.0f} us, with the look in the kernel"
        f" store, and a repeated call on 10 elements {ns['calling'] / 1e3:.1f} us."
    )


def _race(options: Options, folder: Path) -> Cases:
    elemtune, machine = package(options), Machine.detect(options.avx2)
    dtypes = [name for name in DTYPES if name in (options.dtype or DTYPES)]
    if not dtypes:
        raise UsageError(f"the formulas run on {' and '.join(DTYPES)}")
    programs = [(group, *named) for group in GROUPS for named in GROUPS[group].items()]
    runs = [(p.text, _values(p, dtype, 1)) for dtype in dtypes for *_, p in programs]
    for text, values in runs:
        elemtune.evaluate(text + UNTUNED, values)
    seconds = _tune(options, runs, folder)

    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    ratios: dict[str, dict[str, dict[str, float]]] = {dtype: {} for dtype in dtypes}
    for dtype, (group, name, program) in ((d, p) for d in dtypes for p in programs):
        for n, times in _times(program, dtype, options).items():
            shown = ", ".join(f"{who} {ns / n:.2f}" for who, ns in times.items())
            print(f"{name}, {dtype}, {n}: {shown} ns an element", file=sys.stderr)
            for contest, ratio in _contests(group, times).items():
                ratios[dtype].setdefault(f"{contest}, {n:,}", {})[name] = ratio
    versions = ", ".join(f"{name} {sys.modules[m].__version__}" for name, m in MODULES.items())
    method = (
        f"{machine.name}, one thread; {versions}. {METHOD.format(flags=C_FLAGS)} Tuning these"
        f" {len(runs)} formulas took {seconds:.0f} s. {_costs(options)}"
    )
    return Cases(
        method,
        {machine.isa: {d: dict(sorted(r.items(), key=_contest_of)) for d, r in ratios.items()}},
    )


def _contest_of(row: tuple[str, object]) -> str:
    return row[0].rsplit(", ", 1)[0]


def race(options: Options) -> Cases:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ELEMTUNE_KERNELS"] = f"{folder}/kernels"
        return _race(options, Path(folder))
