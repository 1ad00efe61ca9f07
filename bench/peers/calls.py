"""The cost of a call: elemtune.sin(x) beside np.sin(x), on short arrays."""

from functools import partial
from itertools import product

import numpy as np

from .in_python import cases, gain, package
from .options import Options, choose
from .results import Cases

SIZES = (1, 10, 100, 1000)
OPS = {name: name for name in ("sin", "exp", "add")}
DTYPES = {name: name for name in ("f32", "f64")}


def race(options: Options) -> Cases:
    elemtune = package(options)
    dtypes, ops = choose(options.dtype, DTYPES, "--dtype"), choose(options.op, OPS, "--op")
    ratios: dict[str, dict[str, dict[str, float]]] = {}
    for dtype, n, op in product(dtypes, SIZES, ops):
        x = np.random.default_rng(1).uniform(-10, 10, n).astype(dtype.replace("f", "float"))
        inputs = [x] * getattr(np, op).nin
        theirs, ours = ((lambda: None, partial(getattr(m, op), *inputs)) for m in (np, elemtune))
        by_op = ratios.setdefault(dtype, {}).setdefault(f"n = {n}", {})
        by_op[op] = gain(theirs, ours, options.rounds)
    return cases(options, "NumPy's time over elemtune's", ratios)
