"""Errors in ULPs, against long double. Its 11 or more spare bits settle two decimal places."""

import ctypes as c
from collections.abc import Callable

import numpy as np

from .arrays import FILL_VALUE, Array, Cell, Dtype
from .harness import Harness

PI = np.arccos(np.longdouble(-1))


def _sinc(x: Array) -> Array:
    nearest = np.rint(x.real)
    sine = (1 - 2 * (nearest % 2)) * np.sin(PI * (x - nearest))
    return np.where(x == 0, 1, sine / (PI * x))


def _times_i(x: Array) -> Array:
    """By parts, since a product would spread a NaN to both."""
    turned = np.empty(len(x), np.clongdouble)
    turned.real, turned.imag = -x.imag, x.real
    return turned


_FORMULAS: dict[str, Callable[[Array, Array], Array]] = {
    "angle": lambda _, x: np.angle(x if np.iscomplexobj(x) else x + 0),  # -0 counts as 0
    "cos_backward": lambda g, x: -g * np.conj(np.sin(x)),
    "fill": lambda _, x: np.full_like(x, FILL_VALUE),
    "imag_backward": lambda _, x: _times_i(x),
    "real_backward": lambda _, x: x + 0j,
    "rsqrt": lambda _, x: 1 / np.sqrt(x),
    "sinc": lambda _, x: _sinc(x),
    "tanh_backward": lambda g, y: g * np.conj((1 - y) * (1 + y)),
}


def exact_results(cell: Cell, harness: Harness) -> Array:
    g, x = cell.dtype.decode(cell.g), cell.dtype.decode(cell.x)
    if cell.op.name == "erfc":
        harness.library.peers_erfc(c.c_size_t(len(x)), c.c_void_p(x.ctypes.data))
        return x
    if cell.op.name in _FORMULAS:
        return _FORMULAS[cell.op.name](g, x)
    return np.asarray(getattr(np, cell.op.name)(x))


def _errors(got: Array, exact: Array, scale: Array, dtype: Dtype) -> Array:
    overflow = np.ldexp(np.longdouble(1), 2 - dtype.min_exponent)  # stands in for infinity
    got, exact, scale = (np.clip(a, -overflow, overflow) for a in (got, exact, scale))
    exponent = np.where(scale == 0, dtype.min_exponent, np.frexp(scale)[1] - 1)
    ulp = np.ldexp(np.longdouble(1), np.maximum(exponent, dtype.min_exponent) + 1 - dtype.precision)
    errors = np.nan_to_num(np.abs(got - exact) / ulp, nan=np.inf)
    return np.where(np.isnan(got) & np.isnan(exact), 0, errors)


def largest_error(got: Array, exact: Array, dtype: Dtype, by_magnitude: bool) -> float:
    """Over both parts; `by_magnitude` counts in ULPs of the larger. A wrong NaN is infinite."""
    larger = np.fmax(np.abs(exact.real), np.abs(exact.imag))
    return max(
        float(_errors(part(got), part(exact), larger if by_magnitude else part(exact), dtype).max())
        for part in (np.real, np.imag)
    )
