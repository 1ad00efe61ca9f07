"""The gradient of each op: a formula for each input, and with two outputs, first for one of them.

A formula's parameters say what it needs, and only that is saved:

    g           the gradient of the output
    x; a, b, c  the only input; or the first, second and third
    op          our ops, in the tier of the call, and the steps of mending.Ops

An op's params go by their own names. The output is not among them, as it may have overflowed or
lost the digits that count. Formulas are differentiable in turn, as they use only our ops and
PyTorch's. A real input takes the real part of a complex formula.

A formula is given f32 in place of 16 bits. If a step of it can still leave the dtype's range, it
passes a value that shows this to `op.checked`, and mending.py computes those elements again.
"""

import importlib
import math
from collections.abc import Callable
from typing import Any

from elemtune._torch import slopes
from elemtune._torch.slopes import nonzero, plus

torch: Any = importlib.import_module("torch")

Gradient = Callable[..., Any]

_LN_2, _LN_10, _ERF_SLOPE = math.log(2), math.log(10), 2 / math.sqrt(math.pi)


def _zero(g: Any) -> Any:
    return g.new_zeros(()).expand_as(g)


def _only(is_chosen: Any, g: Any) -> Any:
    return g.where(is_chosen, 0)


def _along(op: Any, g: Any, slope: Any) -> Any:
    """g times a derivative that may itself be out of range."""
    return op.times(g, op.checked(slope))


def _unless_beaten(g: Any, is_beaten: Any, is_tied: Any) -> Any:
    return _only(~is_beaten, (g / 2).where(is_tied, g))


def _finite_parts(g: Any, x: Any) -> Any:
    real = _only(x.real.isfinite(), g.real)
    return torch.complex(real, _only(x.imag.isfinite(), g.imag)) if x.is_complex() else real


def _tanh(op: Any, g: Any, x: Any) -> Any:
    cosh = op.checked(op.cosh(x))
    return g / cosh / cosh


def _tan(op: Any, g: Any, x: Any) -> Any:
    y = op.tan(x)
    return g * (1 + y * y)


def _cbrt(op: Any, g: Any, x: Any) -> Any:
    y = op.cbrt(x)
    return g / (3 * y * y)


def _complex_atan(op: Any, g: Any, x: Any) -> Any:
    turned = op.imag_backward(x)
    return _along(op, g, ((1 - turned) * (1 + turned)).reciprocal())


# PyTorch's gradient of an analytic f is g conj(f'(x)), and conj(f'(x)) is f'(conj x). So these are
# the formulas of f', and are given the conjugates of x, a and b.
ON_CONJUGATES: dict[str, list[Gradient]] = {
    "sin": [lambda op, g, x: g * op.cos(x)],
    "tan": [_tan],
    "asin": [lambda op, g, x: g * slopes.arcsine(op, x)],
    "acos": [lambda op, g, x: -g * slopes.arcsine(op, x)],
    "atan": [lambda op, g, x: _along(op, g, (1 + x * x).reciprocal())],
    "sinh": [lambda op, g, x: _along(op, g, op.cosh(x))],
    "cosh": [lambda op, g, x: _along(op, g, op.sinh(x))],
    "tanh": [_tanh],
    "asinh": [lambda op, g, x: _along(op, g, op.rsqrt(1 + x * x))],
    "acosh": [lambda op, g, x: _along(op, g, op.rsqrt(x - 1) * op.rsqrt(x + 1))],
    "atanh": [lambda op, g, x: _along(op, g, ((1 - x) * (1 + x)).reciprocal())],
    "sinc": [lambda op, g, x: _along(op, g, slopes.sinc(op, x))],
    "cis": [lambda op, g, x: op.times(g, op.conj(op.imag_backward(op.cis(x))))],
    "exp": [lambda op, g, x: _along(op, g, op.exp(x))],
    "exp2": [lambda op, g, x: _along(op, g, op.exp2(x) * _LN_2)],
    "expm1": [lambda op, g, x: _along(op, g, op.exp(x))],
    "log": [lambda op, g, x: op.over(g, x)],
    "log2": [lambda op, g, x: op.over(g, op.checked(x * _LN_2))],
    "log10": [lambda op, g, x: op.over(g, op.checked(x * _LN_10))],
    "log1p": [lambda op, g, x: op.over(g, 1 + x)],
    "sqrt": [lambda op, g, x: op.over(g, 2 * op.sqrt(x))],
    "rsqrt": [lambda op, g, x: _along(op, g, -0.5 * op.rsqrt(x) / x)],
    "square": [lambda op, g, x: op.times(g, x) * 2],
    "reciprocal": [lambda op, g, x: op.over(g, op.checked(-x * x))],
    "negative": [lambda g: -g],
    "add": [lambda g: g, lambda g: g],
    "subtract": [lambda g: g, lambda g: -g],
    "multiply": [lambda op, g, b: op.times(g, b), lambda op, g, a: op.times(g, a)],
    "divide": [
        lambda op, g, b: op.over(g, b),
        lambda op, g, a, b: _along(op, g, op.over(op.over(a, b), -b)),
    ],
}

# In place of the above, for complex numbers.
OF_COMPLEX: dict[str, list[Gradient]] = {
    "sin": [lambda op, g, x: _along(op, g, op.cos(x))],
    "tan": [lambda op, g, x: _along(op, g, slopes.inverse_square(op.cos(x)))],
    "asin": [lambda op, g, x: _along(op, g, slopes.arcsine(op, x))],
    "acos": [lambda op, g, x: _along(op, g, -slopes.arcsine(op, x))],
    "atan": [_complex_atan],
    "tanh": [lambda op, g, x: _along(op, g, slopes.inverse_square(op.cosh(x)))],
    "asinh": [lambda op, g, x: _along(op, g, slopes.arcsine(op, op.imag_backward(x)))],
    "acosh": [
        lambda op, g, x: _along(op, g, op.rsqrt(plus(op, x, -1)) * op.rsqrt(plus(op, x, 1))),
    ],
    # Not analytic, so x is as given.
    "abs": [lambda op, g, x: g * (x / nonzero(op.checked(op.abs(x))))],
    "angle": [
        lambda op, g, x: _along(op, g, slopes.over_squared_radius(op.imag_backward(x), op.abs(x))),
    ],
}

AS_GIVEN: dict[str, list[Gradient]] = {
    # Through the backward kernels.
    "cos": [lambda op, g, x: op.cos_backward(g, x)],
    "conj": [lambda op, g: op.conj(g)],
    "real": [lambda op, g: op.real_backward(g)],
    "imag": [lambda op, g: op.imag_backward(g)],
    "sigmoid": [lambda op, g, x: op.fused(slopes.SIGMOID, g, x)],
    "softplus": [lambda op, g, x: op.fused(slopes.SOFTPLUS, g, x)],
    "silu": [lambda op, g, x: op.fused(slopes.SILU, g, x)],
    "gelu": [lambda op, g, x: op.fused(slopes.GELU, g, x)],
    "gelu_tanh": [lambda op, g, x: op.fused(slopes.GELU_TANH, g, x)],
    "leaky_relu": [lambda op, g, x, slope: op.leaky_relu_backward(g, x, slope=slope)],
    "elu": [lambda op, g, x, alpha: op.fused(slopes.ELU, g, x, alpha)],
    "sincos": [lambda op, g, x: g * op.cos(x), lambda op, g, x: op.cos_backward(g, x)],
    # Of the backward kernels, whose a is a gradient itself.
    "tanh_backward": [
        lambda op, g, b: op.tanh_backward(g, op.conj(b)),
        lambda op, g, a, b: _along(op, op.conj(g), a * op.conj(b) * -2),
    ],
    "cos_backward": [
        lambda op, g, b: op.cos_backward(g, op.conj(b)),
        lambda op, g, a, b: _along(op, op.conj(g), -a * op.cos(op.conj(b))),
    ],
    "real_backward": [lambda g: g],
    "imag_backward": [lambda op, g: -op.imag_backward(g)],
    "sigmoid_backward": [
        lambda op, g, b: op.sigmoid_backward(g, b),
        lambda op, g, a, b: _along(op, g, a * (1 - 2 * b)),
    ],
    "softplus_backward": [
        lambda op, g, b: op.fused(slopes.SOFTPLUS, g, b),
        lambda op, g, a, b: _along(op, g, a * op.checked(slopes.sigmoid(op, b))),
    ],
    "silu_backward": [
        lambda op, g, b: op.fused(slopes.SILU, g, b),
        lambda op, g, a, b: _along(op, g, a * op.checked(slopes.silu_curvature(op, b))),
    ],
    "gelu_backward": [
        lambda op, g, b: op.fused(slopes.GELU, g, b),
        lambda op, g, a, b: _along(op, g, a * op.checked(slopes.gelu_curvature(op, b))),
    ],
    "gelu_tanh_backward": [
        lambda op, g, b: op.fused(slopes.GELU_TANH, g, b),
        lambda op, g, a, b: _along(op, g, a * op.checked(slopes.gelu_tanh_curvature(op, b))),
    ],
    "relu_backward": [lambda op, g, b: op.relu_backward(g, b), _zero],
    "leaky_relu_backward": [
        lambda op, g, b, slope: op.leaky_relu_backward(g, b, slope=slope),
        _zero,
    ],
    "elu_backward": [
        lambda op, g, b, alpha: op.fused(slopes.ELU, g, b, alpha),
        lambda op, g, a, b, alpha: _only(
            b <= 0, _along(op, g, a * op.checked(alpha * op.exp(b.where(b <= 0, 0))))
        ),
    ],
    # Not analytic.
    "abs": [lambda g, x: g * x.sgn()],
    "angle": [_zero],
    "nan_to_num": [_finite_parts],
    "where": [_zero, lambda g, a: _only(a, g), lambda g, a: _only(~a, g)],
    "cast": [lambda g: g],
    "fill": [_zero],
    # Real only. Ties and NaN are as in PyTorch.
    # Unlike relu_backward this selects, so the infinite g of sqrt(relu(x)) gives 0 below zero.
    "relu": [lambda g, x: torch.ops.aten.threshold_backward(g, x, 0)],
    "erf": [lambda op, g, x: _along(op, g, _ERF_SLOPE * slopes.gaussian(op, x, 1))],
    "erfc": [lambda op, g, x: _along(op, g, -_ERF_SLOPE * slopes.gaussian(op, x, 1))],
    "cbrt": [_cbrt],
    "exp10": [lambda op, g, x: _along(op, g, op.exp10(x) * _LN_10)],
    "pow": [
        lambda op, g, a, b: _along(op, g, slopes.power_by_base(op, a, b)),
        lambda op, g, a, b: _along(op, g, slopes.power_by_exponent(op, a, b)),
    ],
    "atan2": [
        lambda op, g, a, b: _along(op, g, slopes.over_squared_radius(b, op.hypot(a, b))),
        lambda op, g, a, b: _along(op, g, slopes.over_squared_radius(-a, op.hypot(a, b))),
    ],
    "hypot": [
        lambda op, g, a, b: _along(op, g, a / nonzero(op.checked(op.hypot(a, b)))),
        lambda op, g, a, b: _along(op, g, b / nonzero(op.checked(op.hypot(a, b)))),
    ],
    "logaddexp": [
        lambda op, g, a, b: _along(op, g, slopes.share(op, a, b)),
        lambda op, g, a, b: _along(op, g, slopes.share(op, b, a)),
    ],
    "maximum": [
        lambda g, a, b: _unless_beaten(g, a < b, a == b),
        lambda g, a, b: _unless_beaten(g, b < a, a == b),
    ],
    "minimum": [
        lambda g, a, b: _unless_beaten(g, a > b, a == b),
        lambda g, a, b: _unless_beaten(g, b > a, a == b),
    ],
    "clip": [
        lambda g, a, b, c: _only((b <= a) & (a <= c), g),
        lambda g, a, b, c: _only((a < b) & (b <= c), g),
        lambda g, a, b, c: _only((a > c) | (b > c), g),
    ],
    **{name: [_zero] for name in ("floor", "ceil", "trunc", "rint", "sign")},
}

# These formulas round once, or nearly, so 16 bits gain nothing from f32. By op and input.
KEEP_16_BITS = {
    (name, 0)
    for name in """
        abs angle cast ceil conj cos divide elu fill floor gelu gelu_tanh imag leaky_relu log
        nan_to_num negative real relu rint sigmoid sign silu softplus square trunc
    """.split()
} | {
    (name, i)
    for name in "add clip maximum minimum multiply subtract where".split()
    for i in range(3)
}

# Where a derivative that came out as 0 is 0, or too small for any g. Masks and relu make many such
# elements, which would be slow to compute again. Given the inputs that the formula names.
VANISHES: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(["exp", "exp2", "exp10", "expm1"], lambda x: x.real < -2200),
    **dict.fromkeys(["erf", "erfc"], lambda x: x.abs() > 40),
    **dict.fromkeys(["abs", "angle", "cosh", "sinc"], lambda x: x == 0),
    **dict.fromkeys(["atan2", "divide", "hypot", "pow"], lambda a, b: (a == 0) | (b == 0)),
    "logaddexp": lambda a, b: (a - b).abs() > 1500,
}

# These formulas multiply the conjugate of g.
ANTILINEAR = {("tanh_backward", 1), ("cos_backward", 1)}


def formulas(name: str, is_complex: bool) -> list[Gradient]:
    return (is_complex and OF_COMPLEX.get(name)) or ON_CONJUGATES.get(name) or AS_GIVEN[name]


def needs(formula: Gradient) -> tuple[str, ...]:
    return formula.__code__.co_varnames[: formula.__code__.co_argcount]
