"""Errors in ULPs, against long double. Its 11 or more spare bits settle two decimal places."""

import ctypes as c
from collections.abc import Callable
from typing import Any

import numpy as np

from .arrays import FILL_VALUE, Array, Cell, Dtype
from .groups import ACTIVATION_GRADIENTS
from .harness import Harness, symbol

PI = np.arccos(np.longdouble(-1))
ROOT_HALF = np.sqrt(np.longdouble(0.5))
GELU_SCALE, GELU_CUBIC = 2 * np.sqrt(2 / PI), np.longdouble(44715) / 10**6


def _sinc(x: Array) -> Array:
    nearest = np.rint(x.real)
    sine = (1 - 2 * (nearest % 2)) * np.sin(PI * (x - nearest))
    return np.where(x == 0, 1, sine / (PI * x))


def _times_i(x: Array) -> Array:
    """By parts, since a product would spread a NaN to both."""
    turned = np.empty(len(x), np.clongdouble)
    turned.real, turned.imag = -x.imag, x.real
    return turned


def _sigmoid(x: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-x)))


def _gelu_argument(x: Array) -> Array:
    """gelu_tanh(x) is x times the sigmoid of this."""
    return np.asarray(GELU_SCALE * (x + GELU_CUBIC * x * x * x))


def _gelu_tanh_slope(x: Array) -> Array:
    u = _gelu_argument(x)
    return np.asarray(
        _sigmoid(u) * (1 + x * _sigmoid(-u) * GELU_SCALE * (1 + 3 * GELU_CUBIC * x**2))
    )


def _formulas(harness: Harness) -> dict[str, Callable[..., Any]]:
    """For the ops that NumPy lacks under our name. Each takes the inputs, and then the params."""

    def from_libm(name: str, x: Array) -> Array:
        y, function = x.copy(), symbol(c.CDLL("libm.so.6"), name)
        harness.library.peers_map_long_double(
            *map(c.c_size_t, (len(y), y.ctypes.data, function or 0))
        )
        return y

    def phi(x: Array) -> Array:
        return from_libm("erfcl", -x * ROOT_HALF) / 2

    return {
        "angle": lambda x: np.angle(x if np.iscomplexobj(x) else x + 0),  # -0 counts as 0
        "cast": lambda x: x,
        "cis": lambda x: np.cos(x) + _times_i(np.sin(x)),
        "cos_backward": lambda g, x: -g * np.conj(np.sin(x)),
        "elu": lambda x, alpha: np.where(x > 0, x, alpha * np.expm1(x)),
        "elu_backward": lambda g, x, alpha: g * np.where(x > 0, 1, alpha * np.exp(x)),
        "erf": lambda x: from_libm("erfl", x),
        "erfc": lambda x: from_libm("erfcl", x),
        "exp10": lambda x: from_libm("exp10l", x),
        "fill": lambda: np.longdouble(FILL_VALUE),
        "gelu": lambda x: x * phi(x),
        "gelu_backward": lambda g, x: g * (phi(x) + x * np.exp(-x * x / 2) / np.sqrt(2 * PI)),
        "gelu_tanh": lambda x: x * _sigmoid(_gelu_argument(x)),
        "gelu_tanh_backward": lambda g, x: g * _gelu_tanh_slope(x),
        "imag_backward": _times_i,
        "leaky_relu": lambda x, slope: np.where(x > 0, x, slope * x),
        "leaky_relu_backward": lambda g, x, slope: np.where(x > 0, g, slope * g),
        "nan_to_num": lambda x, *_: np.nan_to_num(x),
        "real_backward": lambda x: x + 0j,
        "relu": lambda x: np.maximum(x, 0),
        "relu_backward": lambda g, x: np.where(x > 0, g, 0),
        "rsqrt": lambda x: 1 / np.sqrt(x),
        "sigmoid": _sigmoid,
        "sigmoid_backward": lambda g, y: g * y * (1 - y),
        "silu": lambda x: x * _sigmoid(x),
        "silu_backward": lambda g, x: g * _sigmoid(x) * (1 + x * _sigmoid(-x)),
        "sinc": _sinc,
        "sincos": lambda x: (np.sin(x), np.cos(x)),
        "softplus": lambda x: np.logaddexp(0, x),
        "softplus_backward": lambda g, x: g * _sigmoid(x),
        "tanh_backward": lambda g, y: g * np.conj((1 - y) * (1 + y)),
    }


def _errors(got: Array, exact: Array, scale: Array, dtype: Dtype) -> Array:
    overflow = np.ldexp(np.longdouble(1), 2 - dtype.min_exponent)  # stands in for infinity
    got, exact, scale = (np.clip(a, -overflow, overflow) for a in (got, exact, scale))
    exponent = np.where(scale == 0, dtype.min_exponent, np.frexp(scale)[1] - 1)
    ulp = np.ldexp(np.longdouble(1), np.maximum(exponent, dtype.min_exponent) + 1 - dtype.precision)
    errors = np.nan_to_num(np.abs(got - exact) / ulp, nan=np.inf)
    return np.where(np.isnan(got) & np.isnan(exact), 0, errors)


class Reference:
    """The exact results of a cell, if there is a formula for its op."""

    def __init__(self, cell: Cell, harness: Harness) -> None:
        self._cell, name = cell, cell.op.name
        inputs = [d.decode(x) for d, x in zip(cell.input_dtypes, cell.inputs, strict=True)]
        rounded = np.float64 if cell.dtype.precision > 24 else np.float32
        formula = _formulas(harness).get(name) or getattr(np, name, None)
        exact = formula(*inputs, *map(rounded, cell.op.params)) if formula else ()
        self._exact = [
            y * np.longdouble(1) for y in (exact if isinstance(exact, tuple) else [exact])
        ]
        # Where the contract counts in ULPs of an input, if that is larger than the result.
        self._least_scale = np.zeros(1)
        if name in ACTIVATION_GRADIENTS:
            self._least_scale = np.abs(inputs[0])
        elif name == "logaddexp":
            self._least_scale = np.abs(np.maximum(*inputs))

    def largest_error(self) -> float | None:
        """Of what the cell's outputs now hold, over both parts. A wrong NaN is infinite."""
        errors = []
        cell = self._cell
        for dtype, out, exact in zip(cell.output_dtypes, cell.outputs, self._exact, strict=False):
            got, least = dtype.decode(out), self._least_scale
            if cell.op.by_magnitude:
                least = np.fmax(np.abs(exact.real), np.abs(exact.imag))
            for part in (np.real, np.imag) if dtype.is_complex else (np.real,):
                scale = np.fmax(np.abs(part(exact)), least)
                errors.append(float(_errors(part(got), part(exact), scale, dtype).max()))
        return max(errors, default=None)
