"""The calls that are known to be slower under elemtune.accelerate()."""

import numpy as np

from .harness import Call
from .in_python import cases, gain, package
from .options import IN_CACHE, Options
from .results import Cases


def _calls() -> dict[str, Call]:
    random, n = np.random.default_rng(1), IN_CACHE.amount
    x, mask, index = random.uniform(-10, 10, n), random.random(n) < 0.5, random.integers(0, n, n)
    y, single, out = x.copy(), x.astype(np.float32), np.empty(n, np.float32)
    missing, impossible = np.full(n, complex(np.nan, 0)), np.full(n, -np.inf)
    return {
        "sin of a Python float": lambda: np.sin(0.7),
        "sin.at, f64": lambda: np.sin.at(y, index),
        "exp under a random mask, f32": lambda: np.exp(single, out=out, where=mask),
        "exp of NaNs, c128": lambda: np.exp(missing),
        "logaddexp with -inf, f64": lambda: np.logaddexp(impossible, x),
    }


def race(options: Options) -> Cases:
    elemtune = package(options)
    ratios = {
        name: gain((elemtune.restore, call), (elemtune.accelerate, call), options.rounds)
        for name, call in _calls().items()
    }
    ratio = "a call's time on plain NumPy over that under elemtune"
    return cases(options, ratio, {"calls": {"speed": ratios}})
