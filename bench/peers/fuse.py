"""Functions with and without @elemtune.fuse: some that suit it, and some that do not."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from .in_python import cases, gain, package
from .options import Options, choose
from .results import Cases

SIDES = (10, 320, 1500)  # of square arrays
DTYPES = {name: name for name in ("f32", "f64")}


def five_point_stencil(u: Any, _: Any) -> Any:
    return 0.25 * (u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2]) - u[1:-1, 1:-1]


def heat_step_into_a_view(u: Any, new: Any) -> None:
    new[1:-1] = u[1:-1] + 0.1 * (u[2:] - 2 * u[1:-1] + u[:-2])


def gaussian(x: Any, y: Any) -> Any:
    return np.exp(-0.5 * ((x - y) / 1.5) ** 2) / 3.76


def huber_loss(x: Any, y: Any) -> Any:
    d = abs(x - y)
    return np.where(d <= 0.5, 0.5 * d * d, 0.5 * (d - 0.25)).mean()


def updates_in_place(x: Any, y: Any) -> None:
    x *= 0.9
    x += 0.1 * y


def masked_assignment(x: Any, y: Any) -> Any:
    z = x * y
    z[z > 0.9] = 0
    return z


def rolled_sum(x: Any, _: Any) -> Any:
    return np.roll(x, 1, 0) + np.roll(x, -1, 0) + np.roll(x, 1, 1) + np.roll(x, -1, 1) - 4 * x


def loop_over_rows(x: Any, y: Any) -> None:
    for i in range(1, len(x)):
        x[i] = 0.5 * (x[i - 1] + y[i])


def one_addition(x: Any, y: Any) -> Any:
    return x + y


def one_sum(x: Any, _: Any) -> Any:
    return x.sum()


FUNCTIONS: list[Callable[[Any, Any], Any]] = [
    *(five_point_stencil, heat_step_into_a_view, gaussian, huber_loss, updates_in_place),
    *(masked_assignment, rolled_sum, loop_over_rows, one_addition, one_sum),
]


def race(options: Options) -> Cases:
    elemtune = package(options)
    ratios: dict[str, dict[str, dict[str, float]]] = {}
    for dtype, side, f in product(choose(options.dtype, DTYPES, "--dtype"), SIDES, FUNCTIONS):
        rng, numpy_dtype = np.random.default_rng(1), dtype.replace("f", "float")
        x, y = (rng.uniform(0.1, 1, (side, side)).astype(numpy_dtype) for _ in range(2))
        theirs, ours = ((lambda: None, partial(g, x, y)) for g in (f, elemtune.fuse(f)))
        by_name = ratios.setdefault(dtype, {}).setdefault(f"{side} x {side}", {})
        by_name[f.__name__.replace("_", " ")] = gain(theirs, ours, options.rounds)
    return cases(options, "a function's time without the decorator over that with it", ratios)
