"""The reductions, and formulas that end in one, through Python beside the libraries."""

import importlib
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from .harness import Call
from .in_python import UNTUNED, best_times, package
from .machine import Machine
from .options import Options, UsageError
from .results import OURS, Cases

BFLOAT16 = importlib.import_module("ml_dtypes").bfloat16
LENGTHS = (50, 1000, 50_000)
PLACES = {"in cache": 100_000, "from memory": 12_000_000}  # elements
LAYOUTS = {  # in cache; the axis is the second
    "100 columns": (1, 1000, 100),
    "5 columns": (1, 20_000, 5),
    "a middle axis of 77": (16, 77, 81),
    "channels of images": (8, 64, 196),
    "rows of 10": (10_000, 10),
    "rows of 333": (300, 333),
}
DTYPES = {"f32": np.float32, "bf16": BFLOAT16, "f64": np.float64}
MODULES = {"PyTorch": "torch", "JAX": "jax", "NumPy": "numpy", "SciPy": "scipy"}
HOPELESS = 3  # a peer so much slower than the best in cache does not run from memory

EXPONENTIAL, NORMS, TOTALS, FORMULAS = "softmax family", "norms", "totals", "formulas"
INTERPRETED = "interpreted"
LIKELIHOOD = "sum(-0.5 * ((x - 0.3) / w)**2 - log(w), 1)"
CHI_SQUARED = "sum((x - y)**2 / y, 1)"
PAIRS = "sum(exp(-(c - w)**2), 1)"

# Every library is given these, on arrays x and y, a row w and a column c.
OPS: dict[str, dict[str, str]] = {
    EXPONENTIAL: {
        "softmax": "softmax(x, 1)",
        "log_softmax": "log_softmax(x, 1)",
        "logsumexp": "logsumexp(x, 1)",
    },
    NORMS: {"rms_norm": "rms_norm(x, w)", "layer_norm": "layer_norm(x, w, w)"},
    TOTALS: {name: f"{name}(x, 1)" for name in ("sum", "mean", "max", "min")}
    | {"dot": "dot(x, y, 1)"},
    FORMULAS: {"likelihood": LIKELIHOOD, "chi-squared": CHI_SQUARED, "all pairs": PAIRS},
}

METHOD = (
    "Each figure is the time of the fastest peer over ours, along rows of 50, 1,000 and 50,000"
    " elements: 100,000 in all in cache, and 12 million from memory. All are called from Python on"
    " one core, and allocate their results from memory that has been used before. JAX is compiled,"
    " and so are our formulas unless marked. The other shapes, all in cache, are "
    + ", ".join(LAYOUTS)
    + "."
)


def _normalised(xp: Any, x: Any) -> Any:
    return x / xp.sqrt(xp.mean(x * x, -1, keepdims=True) + 1e-5)


def _like_numpy(xp: Any, special: Any, logsumexp: Any) -> dict[str, Any]:
    return {
        **vars(xp),
        "softmax": special.softmax,
        "log_softmax": special.log_softmax,
        "logsumexp": logsumexp,
        "dot": lambda x, y, axis: xp.vecdot(x, y, axis=axis),
        "rms_norm": lambda x, w: _normalised(xp, x) * w,
        "layer_norm": lambda x, w, b: _normalised(xp, x - xp.mean(x, -1, keepdims=True)) * w + b,
    }


def _function(text: str, functions: dict[str, Any]) -> Callable[..., Any]:
    function: Callable[..., Any] = eval(f"lambda x, y, w, c: {text}", dict(functions))
    return function


def _contenders(text: str, is_formula: bool, arrays: list[Any]) -> dict[str, Call]:
    names = ("elemtune", "torch", "jax", "scipy.special")
    elemtune, torch, jax, special = map(importlib.import_module, names)
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    functional = torch.nn.functional
    of_torch = {name: getattr(torch, name) for name in ("sum", "mean", "exp", "log", "logsumexp")}
    of_torch |= {"softmax": torch.softmax, "log_softmax": torch.log_softmax}
    of_torch |= {"max": torch.amax, "min": torch.amin}
    of_torch["dot"] = lambda x, y, axis: torch.linalg.vecdot(x, y, dim=axis)
    of_torch["rms_norm"] = lambda x, w: functional.rms_norm(x, w.shape, w, 1e-5)
    of_torch["layer_norm"] = lambda x, w, b: functional.layer_norm(x, w.shape, w, b)
    is_bf16 = arrays[0].dtype == BFLOAT16
    tensors = [
        torch.from_numpy(x.view(np.int16)).view(torch.bfloat16) if is_bf16 else torch.from_numpy(x)
        for x in arrays
    ]
    compiled = jax.jit(_function(text, _like_numpy(jax.numpy, jax.nn, jax.nn.logsumexp)))
    on_device = jax.device_put(arrays)
    variables = dict(zip("xywc", arrays, strict=True))
    calls: dict[str, Call] = {
        OURS: partial(elemtune.evaluate, text, variables)
        if is_formula
        else partial(_function(text, vars(elemtune)), *arrays),
        "PyTorch": partial(_function(text, of_torch), *tensors),
        "JAX": lambda: compiled(*on_device).block_until_ready(),
    }
    if is_formula:
        calls[INTERPRETED] = partial(elemtune.evaluate, text + UNTUNED, variables)
    if not is_bf16:
        of_numpy = _like_numpy(np, special, special.logsumexp)
        calls["NumPy"] = partial(_function(text, of_numpy), *arrays)
    return calls


def _arrays(dtype: str, shape: tuple[int, ...]) -> list[Any]:
    draw = partial(np.random.default_rng(1).random, dtype=np.float32)
    drawn: list[Any] = [8 * draw(shape) - 4, draw(shape) + 0.5, draw(shape[-1]) + 0.5]
    return [x.astype(DTYPES[dtype]) for x in (*drawn, draw((*shape[:-1], 1)))]


def _check_agreement(text: str, calls: dict[str, Any]) -> None:
    ours = calls[OURS]().astype(np.float64)
    for name, call in calls.items():
        theirs = call().double().numpy() if name == "PyTorch" else np.asarray(call(), np.float64)
        if not np.allclose(theirs, ours, rtol=0.05, atol=0.01 * np.abs(ours).max()):
            raise UsageError(f"{name} and elemtune disagree on {text}")


def _ratios(
    options: Options, dtype: str, name: str, shape: tuple[int, ...], hopeless: dict[str, list[str]]
) -> Iterator[tuple[str, str, float]]:
    """Each with its case and its op. `hopeless` has each op's peers that need not run."""
    arrays = _arrays(dtype, shape)
    for group, ops in OPS.items():
        if (dtype != "f32" and group != EXPONENTIAL) or (group == NORMS and len(shape) > 2):
            continue
        for op, text in ((op, text) for op, text in ops.items() if op in (options.op or ops)):
            calls = _contenders(text, group == FORMULAS, arrays)
            if op not in hopeless:
                _check_agreement(text, calls)
            calls = {who: call for who, call in calls.items() if who not in hopeless.get(op, ())}
            times = best_times(calls, options.rounds)
            shown = ", ".join(f"{who} {ns / arrays[0].size:.3f}" for who, ns in times.items())
            print(f"{op}, {dtype}, {name}: {shown} ns an element", file=sys.stderr)
            peers = {who: ns for who, ns in times.items() if who in MODULES}
            best = min(peers.values())
            hopeless[op] = [who for who, ns in peers.items() if ns > HOPELESS * best]
            yield f"{group}, {dtype}", f"{op}, {name}", best / times[OURS]
            if INTERPRETED in times:
                yield f"{group}, {dtype}, {INTERPRETED}", f"{op}, {name}", best / times[INTERPRETED]


def _all_ratios(options: Options, dtype: str) -> Iterator[tuple[str, str, float]]:
    for n in LENGTHS:
        hopeless: dict[str, list[str]] = {}
        for place, elements in PLACES.items():
            shape = (math.ceil(elements / n), n)
            yield from _ratios(options, dtype, f"rows of {n:,}, {place}", shape, hopeless)
    for name, layout in LAYOUTS.items() if dtype == "f32" else ():
        for case, op, ratio in _ratios(options, dtype, name, layout, {}):
            yield f"other shapes: {case}", op, ratio


def _compile_formulas(options: Options) -> None:
    variables = dict(zip("xywc", _arrays("f32", (2, 2)), strict=True))
    tuner = [str(options.build / "bin/elemtune"), "tune", "--dtype", "f32"]
    for text in OPS[FORMULAS].values():
        package(options).evaluate(text + UNTUNED, variables)
        tuner += ["--formula", text]
    subprocess.run(tuner, stdout=2, check=True)


def race(options: Options) -> Cases:
    ratios: dict[str, dict[str, dict[str, float]]] = {}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ELEMTUNE_KERNELS"] = f"{folder}/kernels"
        _compile_formulas(options)
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        for dtype in (name for name in DTYPES if name in (options.dtype or DTYPES)):
            for case, op, ratio in _all_ratios(options, dtype):
                ratios.setdefault(dtype, {}).setdefault(case, {})[op] = ratio
    if not ratios:
        raise UsageError("no selected op is a reduction that is timed on a selected dtype")
    machine = Machine.detect(options.avx2)
    versions = ", ".join(f"{name} {sys.modules[m].__version__}" for name, m in MODULES.items())
    return Cases(f"{machine.name}, one thread; {versions}. {METHOD}", {machine.isa: ratios})
